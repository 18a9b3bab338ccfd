"""A PDF is quoted only as the paper that it is."""

from dataclasses import replace

import pytest

from bot.ingest.full_texts import fetch_text
from bot.ingest.loading import recompute_if_rules_changed
from bot.papers.text_matching import is_text_of
from bot.sources.texts.pdf import read_pdf
from bot.store.papers import library_state
from bot.store.texts import Origin, save_text, stored_texts
from tests.harness.library import NOW
from tests.harness.pdfs import TIDENET, another, pdf_of
from tests.reading.desk import listed, record

LINK = "https://aclanthology.org/2024.acl-long.1.pdf"
ROUTE = LINK.removeprefix("https:/")
OTHER = another("Kelpwise", "anchors")
REWRITTEN = (
    "Harbours flood with little warning, and goods are lost. Our recurrent network forecasts water levels "
    "hours ahead. It learns from the Baltic Gauges and runs on an office machine."
)


@pytest.fixture(scope="module")
def text():
    return read_pdf(pdf_of(TIDENET))


@pytest.mark.parametrize(
    ("in_record", "in_text"),
    [
        ({"title": "Seeing Surges Coming"}, {}),
        ({"title": "Warning Harbours of Floods", "abstract": REWRITTEN}, {}),
        ({"title": "Warning Harbours of Floods", "abstract": None}, {}),
        ({"title": None}, {}),
        ({"title": "TideNet", "abstract": None, "authors": ()}, {}),
        ({"abstract": "Wir sagen Fluten in Häfen mit einem kleinen Netz voraus."}, {}),
        ({"abstract": None}, {"authors": ("Anonymous authors",)}),
        ({"abstract": None}, {"title": "Journal of Quays", "authors": ()}),
        ({}, {"title": "Uncorrected", "authors": ("Port Authority",)}),
    ],
)
def test_a_version_a_thin_record_and_a_misread_first_page_are_taken(text, in_record, in_text):
    assert is_text_of(replace(listed(TIDENET), **in_record), replace(text, **in_text))


@pytest.mark.parametrize(
    "change",
    [{}, {"title": None}, {"abstract": None}, {"authors": TIDENET.authors}, {"title": TIDENET.title}],
)
def test_another_paper_is_not_though_it_has_the_same_authors_or_title(text, change):
    assert not is_text_of(replace(listed(OTHER), **change), text)


def test_nor_is_one_written_to_the_same_pattern():
    assert not is_text_of(listed(OTHER), read_pdf(pdf_of(another("Brinewise", "buoys"))))


def test_the_reply_names_the_cause_and_quotes_nothing_of_it(mirror, desk_with):
    mirror.routes[ROUTE] = pdf_of(OTHER)
    said = desk_with([record(TIDENET, pdf=LINK)]).answer_to("which optimizer does TideNet use?")
    assert f"the PDF at its link is another paper (“{OTHER.title}”)" in said
    assert "Adafactor" not in said


def test_a_wrong_link_or_arxiv_id_gives_way_to_the_next_address_or_a_search(mirror, replica):
    mirror.routes[ROUTE] = pdf_of(OTHER)
    wrong, right = mirror.publish(OTHER), mirror.publish(TIDENET)
    for links in ({"pdf": LINK, "arxiv_id": right}, {"pdf": LINK}, {"arxiv_id": wrong}):
        assert fetch_text(replica(), listed(TIDENET, **links))[1].endswith(right)


def test_a_wrong_text_that_an_earlier_release_fetched_goes_at_the_upgrade(database, desk_with, text):
    loaded = another("Brinewise", "buoys")
    desk = desk_with([record(paper) for paper in (TIDENET, OTHER, loaded)])
    origins = {TIDENET.title: Origin.FETCHED, OTHER.title: Origin.FETCHED, loaded.title: Origin.LOADED}
    with database.write() as session:
        for paper in (TIDENET, OTHER, loaded):
            save_text(session, desk.paper(paper).id, text, origins[paper.title], NOW, 10**9)
        library_state(session, lock=True).rules_version = 2
    recompute_if_rules_changed(database)
    with database.read() as session:
        kept = {each.paper_id for each in stored_texts(session)}
    assert kept == {desk.paper(TIDENET).id, desk.paper(loaded).id}
