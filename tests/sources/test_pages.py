from dataclasses import replace

import pytest

from bot.papers.record import Session
from bot.sources.listing import SourceError
from tests.sources.layouts import LAYOUTS, WITHOUT_ABSTRACTS, page
from tests.sources.samples import PAPERS, as_samples, cleaned


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_papers(load, layout):
    assert as_samples(load(LAYOUTS[layout])) == PAPERS


@pytest.mark.parametrize("layout", WITHOUT_ABSTRACTS)
def test_lists_of_titles_and_authors(load, layout):
    assert as_samples(load(WITHOUT_ABSTRACTS[layout])) == tuple(replace(p, abstract=None) for p in PAPERS)


@pytest.mark.parametrize(
    ("entry", "missing"),
    [
        ("{title}\n\n{abstract}\n\n", {"authors": ()}),
        ("Oral\n{dotted}\nAbstract\n\n{abstract}\n\n", {"title": None}),
        ("{title}\n{names}\n\n", {"abstract": None}),
        ("{names}\n**{title}**\n\n", {"abstract": None}),
    ],
)
def test_a_part_that_the_page_lacks_stays_unknown(load, entry, missing):
    assert as_samples(load(page(entry))) == tuple(replace(paper, **missing) for paper in PAPERS)


def test_one_paper_without_an_abstract_does_not_shift_the_rest(load):
    papers = (PAPERS[0], replace(PAPERS[2], abstract=""), PAPERS[1], PAPERS[3])
    found = as_samples(load(page("{title}\n\n{names}\n\n{abstract}\n\n", papers=papers)))
    assert found == tuple(replace(paper, abstract=paper.abstract or None) for paper in papers)


def test_badges_award_and_session_of_a_conference_page(load):
    header = "Poster Session\n\nPoster Session 5\n\nEast Hall\nFri 13 Dec 11 a.m. PST — 2 p.m. PST\n\n"
    text = page("{title}\n\n{dotted}\n\n{abstract}\n\n", header)
    text = text.replace(PAPERS[1].title, f"Spotlight Poster\n{PAPERS[1].title}")
    text = text.replace(PAPERS[3].title, f"Oral Poster\nBest Paper\n{PAPERS[3].title}")
    records = load(text, "NeurIPS_2024.txt").records
    assert [(record.track, record.award) for record in records] == [
        ("poster", None),
        ("spotlight", None),
        ("poster", None),
        ("oral", "Best Paper"),
    ]
    assert {record.session for record in records} == {
        Session(
            name="Poster Session 5",
            room="East Hall",
            starts="2024-12-13T11:00:00-08:00",
            ends="2024-12-13T14:00:00-08:00",
        )
    }
    assert load(text, year=2023).records[0].session.starts is None


def test_headings_give_track_venue_and_rejection(load):
    entry = "### {title}\n{names}\n\n{abstract}\n\n"
    text = "".join(
        page(entry, heading, papers=[paper])
        for heading, paper in zip(
            ["# ICML 2023\n## Orals\n", "## Posters\n", "# ICLR 2024\n", "## Rejected papers\n"],
            PAPERS,
            strict=True,
        )
    )
    listing = load(text)
    assert [(record.venue, record.year, record.track) for record in listing.records] == [
        ("ICML", 2023, "oral"),
        ("ICML", 2023, "poster"),
        ("ICLR", 2024, None),
    ]
    assert listing.skipped == {"rejected": 1}


def test_links_go_to_their_own_paper(load):
    entry = "## {title}\n\n{names}\n\n{abstract}\n\n[PDF](https://example.org/{n}.pdf) | [Code](https://github.com/lab/p{n})\n\n"
    assert [(record.pdf, record.code) for record in load(page(entry)).records] == [
        (f"https://example.org/{n}.pdf", f"https://github.com/lab/p{n}") for n in range(1, 5)
    ]


def test_a_line_with_title_and_authors_keeps_its_links(load):
    text = page("- {linked}. [{title}](https://example.org/{n}) [[pdf]](https://example.org/{n}.pdf)\n")
    assert [(record.title, record.url, record.pdf) for record in load(text).records] == [
        (paper.title, f"https://example.org/{n}", f"https://example.org/{n}.pdf")
        for n, paper in enumerate(PAPERS, 1)
    ]


def test_titles_that_open_with_names_are_not_parted(load):
    papers = (*PAPERS * 4, *(replace(PAPERS[0], title=f"Tom Cat and Jerry Mouse: Chase {n}") for n in "AB"))
    papers = [
        replace(paper, title=f"{paper.title} {n}", abstract=f"{n}: {paper.abstract}")
        for n, paper in enumerate(papers)
    ]
    listing = load(page("{title}\n\n{abstract}\n\n", papers=papers))
    assert [record.title for record in listing.records] == [paper.title for paper in papers]


def test_a_heading_gives_the_track_of_its_table(load):
    listing = load(WITHOUT_ABSTRACTS["Markdown tables, the first without a header"])
    assert [record.track for record in listing.records] == ["oral", "oral", "poster", "poster"]


def test_relative_links_need_the_address_of_the_page(load):
    text = LAYOUTS["HTML cards"]
    assert cleaned(load(text))[0].url is None
    saved = text.replace("<html>", "<!-- saved from url=(0020)https://example.org/a/ --><html>")
    assert cleaned(load(saved))[0].url == "https://example.org/p/1"


PROSE = (
    "It was late when the last ferry left, and nobody on the pier could say when the next one would come "
    "or why the lights were off."
)


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join([PROSE] * 5),
        "".join(f"Chapter {n}: The Night of the Long Wait\n\n{PROSE} {n}.\n\n" for n in range(5)),
        f"# Tool\n\n{PAPERS[0].abstract}\n\n## Install\n\n{PROSE}\n\n## Citation\n"
        f"\n```\n@article{{a,\n title={{A tool}}\n}}\n```\n",
        "import os\n\n\ndef main(a, b):\n    return os.path.join(a, b)\n",
        "Ada Müller\nBo Chen\nDana Okafor\nFay Nakamura\n",
        "".join(f"2024-01-0{n} 10:00:00,123 INFO started, all is well\n" for n in range(1, 9)),
        "<html><body><h1>Shop</h1><h2>Red kettle with a lid</h2><p>Boils water.</p></body></html>",
    ],
)
def test_other_text_is_refused(load, text):
    with pytest.raises(SourceError, match=r"notes\.txt: it (is|does)"):
        load(text, "notes.txt")


def test_a_login_page_is_named_as_one(load):
    with pytest.raises(SourceError, match="login page"):
        load("<html><head><title>Verifying your browser</title></head><body>One moment</body></html>")


def test_a_byline_outside_its_list_stops_nothing(load):
    at = "Sheep Lab, University of Oslo, North Cape, Norway"
    titles = ["Counting Sheep with Sparse Attention", "Teapot Origin Kernels", "Learning to Fold Maps Once"]
    entries = [
        f"<h4>{title}</h4><ul><li>Ada Müller, {at}</li><li>Bo Chen, {at}</li></ul>" for title in titles
    ]
    stray = f"<h4>Do kites generalize beyond wind?</h4><ul></ul>Émile Roux, {at}<li>Fay Ito, {at}</li>"
    listing = load(f"<html><body>{''.join(entries)}{stray}</body></html>")
    assert [record.title for record in listing.records][:3] == titles
