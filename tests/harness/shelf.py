"""A few invented papers that between them have everything that search and answers deal with."""

from bot.papers.record import Record, Session

_POSTERS = Session(
    name="Poster Session 1",
    room="Hall C",
    starts="2023-12-12T10:00:00-06:00",
    ends="2023-12-12T12:00:00-06:00",
)


def _paper(title, authors, abstract, venue="ICLR", year=2021, track="poster", **more):
    names = tuple(filter(None, authors.split(", ")))
    return Record(title=title, authors=names, abstract=abstract, venue=venue, year=year, track=track, **more)


SHELF = (
    _paper(
        "TideNet: Forecasting Harbour Floods",
        "Inês Falcão, Omar Brandt",
        "Harbours flood with little warning. We propose TideNet, a recurrent network that forecasts water "
        "levels. We train it on the Baltic Gauges data set. "
        "TideNet makes a forecast in 12 seconds on a laptop.",
        track="oral",
        award="Best Paper",
        arxiv_id="2101.00001",
        code="https://example.org/tidenet",
    ),
    _paper(
        "Forecasting River Floods from Radar",
        "Omar Brandt, Wen Okafor",
        "Rivers rise after rain. We present a convolutional network that forecasts floods from radar images.",
        track="spotlight",
        doi="10.1234/river.7",
    ),
    _paper(
        "Flood Maps by Diffusion",
        "Wen Okafor",
        "Flood maps are slow to draw. We introduce a diffusion model that draws flood maps from elevation.",
        "NeurIPS",
        2023,
        session=_POSTERS,
    ),
    _paper(
        "MossGAN: Growing Textures",
        "Lotte Varga, Omar Brandt",
        "Textures repeat. We propose MossGAN, a generative adversarial network (GAN) that grows textures.",
        "NeurIPS",
        2023,
        "oral",
        session=_POSTERS,
    ),
    _paper(
        "Counting Bees with Sparse Kernel Sketches",
        "Tomas Ruiz",
        "Hives are noisy. We develop sparse kernel sketches (SKS) that count bees from sound.",
        "ICML",
        2024,
        "oral",
    ),
    _paper(
        "Weighing Whales from the Air",
        "Lotte Varga",
        "Whales cannot be put on scales. "
        "We show that sparse kernel sketches weigh whales from drone pictures.",
        "ICML",
        2022,
    ),
    _paper(
        None,
        "Priya Lindqvist",
        "Glaciers creak before they calve. We propose Icepick, which hears calving glaciers an hour ahead.",
        "ICML",
        2024,
        "oral",
    ),
    _paper(
        "Patience is All You Need", "Tomas Ruiz", "Optimizers stop early. We show that waiting helps them."
    ),
    _paper("Do Kettles Dream Since 2019?", "Wen Okafor", "We study idle kettles, and find that they do not."),
    _paper("Knitting Graph Patterns", "Priya Lindqvist", None),
)
