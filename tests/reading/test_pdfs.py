import io
from dataclasses import replace

import pypdf
import pypdfium2
import pytest

from bot.papers.full_text import BlockKind
from bot.sources.document import Document
from bot.sources.texts.errors import UnreadableText
from bot.sources.texts.markup import read_markup
from bot.sources.texts.pdf import read_pdf
from bot.sources.texts.pdf_lines import lines_of
from tests.harness.pdfs import TIDENET, pdf_of, pdf_with


def words_of(text):
    return " ".join(block.text for block in text.blocks())


@pytest.mark.parametrize("line_numbers", [False, True])
def test_a_paper_comes_out_in_sections_without_its_furniture(line_numbers):
    text = read_pdf(pdf_of(TIDENET, line_numbers=line_numbers))
    assert (text.title, text.authors, text.abstract) == (TIDENET.title, TIDENET.authors, TIDENET.abstract)
    names = ["Abstract", "1 Introduction", "2 Related Work", "3 Experiments", "3.1 Setup", "4 Limitations"]
    assert [section.name for section in text.sections] == names
    assert [block.text for block in text.sections[4].blocks] == TIDENET.pages[1][2:5]
    assert text.code == "https://github.com/harbours/tidenet"
    assert not any(words in words_of(text) for words in ("Workshop", "Vera Quill", "081"))
    [table] = [block for block in text.blocks() if block.kind is BlockKind.TABLE]
    assert (table.page, table.heads, table.rows[-1]) == (
        2,
        ("Method | Hourly | Daily",),
        "TideNet | 6.1 | 22.9",
    )


def test_a_paragraph_runs_over_the_page_and_its_hyphens_are_mended():
    start = "The gauges of every har-\nbour report to one well-\nknown office, whose clerks copy the numbers"
    end = "into a book that is kept under the stairs and read once a year."
    pages = [[*TIDENET.pages[0], start], [end, *TIDENET.pages[1]]]
    block = read_pdf(pdf_of(replace(TIDENET, pages=pages))).sections[2].blocks[-1]
    assert block.text.startswith("The gauges of every harbour report to one well-known office")
    assert (block.page_at(0), block.page_at(block.text.index("stairs"))) == (1, 2)


def encrypted():
    writer, content = pypdf.PdfWriter(io.BytesIO(pdf_of(TIDENET))), io.BytesIO()
    writer.encrypt("secret")
    writer.write(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: pdf_with(["0 0 100 100 re f"]), "scan"),
        (lambda: pdf_with([f"BT /R 10 Tf 50 700 Td ({'#$% q7@ zx9 ' * 20}) Tj ET"]), "gibberish"),
        (lambda: pdf_with([""] * 301), "301 pages"),
        (encrypted, "encrypted"),
        (lambda: pdf_of(TIDENET)[:400], "damaged"),
        (lambda: b"<!DOCTYPE html><html>Sign in</html>", "login page"),
        (lambda: b"%PDF-" + bytes(50_000_000), "50 MB"),
    ],
)
def test_what_cannot_be_read_names_its_cause(content, cause):
    with pytest.raises(UnreadableText, match=cause):
        read_pdf(content())


def test_parsing_is_stopped_at_its_time_limit():
    with pytest.raises(UnreadableText, match="longer than the limit"):
        read_pdf(pdf_of(TIDENET), seconds=0.001)


MARKDOWN = """# Counting Bees

## 1 Method

We listen to the *hive*, <b>twice</b>.

Table 1: Bees counted.

| Hive | Bees |
|---|---|
| north | 812 |

## References

Someone Else. 1999.
"""
LATEXML = """<!DOCTYPE html><html><body><nav><h2>Contents</h2></nav><article class="ltx_document">
<h1>Counting Bees</h1><section><h2><span>1 </span>Method</h2>
<p>We listen to the hive, &lt;b&gt;twice&lt;/b&gt;.</p><figure><table><tr><th>Hive</th><th>Bees</th></tr>
<tr><td>north</td><td><math alttext="812"><mn>812</mn><annotation>812</annotation></math></td></tr></table>
<figcaption>Table 1: Bees counted.</figcaption></figure></section>
<section class="ltx_bibliography"><h2>References</h2><p>Someone Else. 1999.</p></section></article>
</body></html>"""


def test_markdown_and_latexml_give_the_same_text():
    text = read_markup(Document(MARKDOWN.encode()))
    assert text == read_markup(Document(LATEXML.encode()))
    assert text == read_markup(Document(MARKDOWN.replace(" ", "\xa0").encode()))
    [section] = text.sections
    assert (text.title, section.name) == ("Counting Bees", "1 Method")
    assert section.blocks[0].text == "We listen to the hive, <b>twice</b>."
    assert (section.blocks[1].text, section.blocks[1].rows) == ("Table 1: Bees counted.", ("north | 812",))


@pytest.mark.parametrize(("raised", "read"), [(4, "10^4"), (0, "104")])
def test_an_exponent_is_not_run_into_its_base(raised, read):
    power = "BT /R 10 Tf 100 300 Td (We stop after 10) Tj "
    power += f"/R 7 Tf {raised} Ts (4) Tj 0 Ts /R 10 Tf ( steps.) Tj ET"
    [page] = pypdfium2.PdfDocument(pdf_with([power]))
    assert [line.text for line in lines_of(page, 1)] == [f"We stop after {read} steps."]


@pytest.mark.parametrize(
    ("line", "authors"),
    [("Tomas Ruiz and Lotte Varga", ("Tomas Ruiz", "Lotte Varga")), ("Bees hum, and we listen.", ())],
)
def test_names_under_a_markdown_title_are_its_authors(line, authors):
    assert read_markup(Document(MARKDOWN.replace("\n", f"\n\n{line}\n", 1).encode())).authors == authors
