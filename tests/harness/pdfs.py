"""Writes small PDFs that are set like papers, and has an invented paper to set."""

import textwrap
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Manuscript:
    title: str
    authors: tuple
    abstract: str
    # Each page is a list of "# headings", "| table | rows", and paragraphs.
    pages: tuple


TIDENET = Manuscript(
    "TideNet: Forecasting Harbour Floods",
    ("Inês Falcão", "Omar Brandt"),
    "Harbours flood with little warning. We propose TideNet, a recurrent network that forecasts water "
    "levels. We train it on the Baltic Gauges data set. TideNet makes a forecast in 12 seconds on a "
    "laptop.",
    (
        [
            "# 1 Introduction",
            "Quays and warehouses are lost every winter because the water rises faster than anyone can "
            "move the goods. A harbour master needs a warning some hours ahead, and needs it from a "
            "machine that fits in the office. Our code is available at "
            "https://github.com/harbours/tidenet for anyone to use.",
            "# 2 Related Work",
            "Earlier forecasts solve the equations of shallow water on a grid, which takes a large "
            "computer most of a night. MossGAN has been tried on pictures of waves, but it does not "
            "predict their height.",
        ],
        [
            "# 3 Experiments",
            "# 3.1 Setup",
            "We evaluate on the Baltic Gauges data set and on the Lisbon Quays benchmark, which together "
            "cover forty years. We compare against two baselines, namely Persistence and the SurgeGrid "
            "simulator.",
            "We train the network with the Adafactor optimizer and a learning rate of 0.003, until the "
            "error on the last winter stops falling. Training takes 9 hours on two Radeon GPUs that the "
            "harbour lent to us.",
            "Table 1: Error of the forecast in centimetres, by horizon.",
            "| Method | Hourly | Daily",
            "| Persistence | 14.2 | 51.7",
            "| SurgeGrid | 9.8 | 30.4",
            "| TideNet | 6.1 | 22.9",
        ],
        [
            "# 4 Limitations",
            "Our network fails when the harbour freezes over, since the gauges then report the ice and "
            "not the water under it. We have only tested it on harbours with small tides in northern and "
            "western Europe.",
            "# References",
            "Vera Quill and Anton Reed. A grid for storm surges in the shallow seas of the north. 1999.",
        ],
    ),
)


def another(name, subject="lanterns"):
    """A paper that no library has, and whose name no other paper uses."""
    abstract = (
        f"Little is known about how {subject} wear out. We propose {name}, a method that tells the age of "
        f"{subject} from the sound that they make. It halves the error of the best earlier method."
    )
    pages = tuple([each.replace("TideNet", name) for each in page] for page in TIDENET.pages)
    title = f"{name}: Telling the Age of {subject.title()}"
    return replace(
        TIDENET, title=title, authors=(f"Petra {name}sen", "Ivo Marsh"), abstract=abstract, pages=pages
    )


def pdf_of(paper, *, line_numbers=False):
    front = [f"= {paper.title}", f"@ {', '.join(paper.authors)}", "# Abstract", paper.abstract]
    pages = [[*front, *paper.pages[0]], *paper.pages[1:]]
    return pdf_with([_drawn(page, number, line_numbers) for number, page in enumerate(pages, 1)])


def pdf_with(streams):
    fonts = "".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in (("R", "Times-Roman"), ("B", "Times-Bold"))
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(streams)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(streams)} >>",
    ]
    for stream in streams:
        page = f"/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
        objects.append(f"<< {page} /Resources << /Font << {fonts} >> >> >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body, places = "%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        places.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{content}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(places)}"
    trailer = f"trailer << /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode("cp1252")


def _drawn(items, page, line_numbers):
    drawn, y = [], 690

    def put(words, x=100, at=None, font="R", size=10):
        escaped = words.replace("(", r"\(").replace(")", r"\)")
        drawn.append(f"BT /{font} {size} Tf {x} {at or y} Td ({escaped}) Tj ET")

    put("Proceedings of the Harbour Workshop", at=750, size=8)
    for item in items:
        mark, _, rest = item.partition(" ")
        if mark == "|":
            for column, cell in enumerate(rest.split(" | ")):
                put(cell, 150 + 90 * column, size=9)
            y -= 12
        elif mark in "=@#":
            y -= 10
            put(rest, font="B", size={"=": 16, "@": 10, "#": 11 if "." in rest else 12}[mark])
            y -= 20
        else:
            for line in (line for part in item.split("\n") for line in textwrap.wrap(part, 95)):
                put(line)
                y -= 12
            y -= 8
    for number in range(40 * line_numbers):
        put(f"{40 * page + number:03}", 60, 690 - 12 * number, size=7)
    put(str(page), 300, 40)
    return "\n".join(drawn)
