"""Looking a paper up by its name, among papers that mention or echo it."""

import pytest

from bot.intents.understanding import name_query
from bot.papers.record import Record
from bot.store.database import Database
from bot.tools.actor import Actor
from bot.tools.lookup import Match, lookup_paper
from bot.tools.refusals import InvalidArgument
from bot.tools.visibility import snapshot_of
from tests.harness.library import add_for, library_of
from tests.harness.pdfs import another
from tests.harness.shelf import SHELF
from tests.harness.talk import ANN, BEN, DM, HERE, Talk

TIDENET = "TideNet: Forecasting Harbour Floods"
KELP_MAPS = "Kelp: Mapping Reefs by Sonar"
KELP_SPEECH = "KELP: A Benchmark for Whistled Speech"
DUNES = "Counting Dunes with Kites and Cheap Cameras at Dusk"
SIEVE = "Sorting Gravel Without Labels"
FILTERS = "Show Me Orals from ICLR 2021 by Brandt"


def paper(title, abstract, author="Ada Quill", year=2024):
    return Record(title=title, abstract=abstract, authors=(author,), venue="ICML", year=year)


PAPERS = (
    *SHELF,
    paper(KELP_MAPS, "We propose Kelp, which maps reefs.", "Nils Haraldsen", 2021),
    paper(KELP_SPEECH, "We introduce KELP, a collection of whistles.", "Rosa Ibarra"),
    paper(DUNES, "Dunes wander. We count them from kites."),
    paper(SIEVE, "Gravel is mixed. We propose Gradual Sieve Learning (GSL), which sorts it."),
    paper(FILTERS, "We study how people ask for talks."),
    paper("FernFormer 2: Longer Fronds", "FernFormer is slow. We propose FernFormer 2, which is quick."),
    paper("BarkNet+: Thicker Bark", "BarkNet is thin. We propose BarkNet+, which is thick."),
    paper("OTTER: Rules for Rivers", "We propose OTTER, a set of rules."),
    paper("MOTH: Lamps at Night", "We propose MOTH, a lamp."),
    paper("Pruning Sequence Models", "Models such as Otter are large. We prune them."),
    paper("Probing Sequence Models", "Little is known about Otter and its kin. We probe them."),
    paper("Faster Lantern Sampling Networks", "Lantern sampling networks are popular. We speed them up."),
    paper("Driftwise Sorts Flotsam", "Beaches are untidy. We tidy them.", "Una Strand"),
    paper("Robust Pottery", "Lantern sampling networks break on clay. We mend that."),
    paper("Wet Sand Is All You Need", "We build castles of wet sand."),
)


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lookup")
    database = Database.in_file(folder / "paperbot.db")
    yield Talk(database, library_of(database, folder, PAPERS))
    database.close()


def look_up(talk, name, person=ANN, channel=DM):
    actor = Actor(backend=talk.backend, person=person, channel=channel)
    return lookup_paper(actor, name_query(name, snapshot_of(actor)))


@pytest.mark.parametrize(
    ("name", "title"),
    [
        (TIDENET, TIDENET),
        ("the tidenet paper", TIDENET),
        ("TideNte", TIDENET),
        ("TideNet (Falcão et al., 2020)", TIDENET),
        ("Brandt's TideNet", TIDENET),
        ("DeepMind's TideNet", TIDENET),
        ("Falcão & Brandt, TideNet", TIDENET),
        ("https://arxiv.org/abs/2101.00001v2", TIDENET),
        ("doi:10.1234/river.7", "Forecasting River Floods from Radar"),
        ("countign dunes with kites and cheep cameras", DUNES),
        (f"Quill, A. (2024). {DUNES}. In Proceedings.", DUNES),
        ("Counting Dunes at Dusk with Cheap Cameras and Kites", DUNES),
        ("Counting Dunes with Kites and Little Cameras at Dusk", DUNES),
        ("GSL", SIEVE),
        ("GSL @", SIEVE),
        ("Driftwise", "Driftwise Sorts Flotsam"),
        ("the gravel paper by Quill", SIEVE),
        ("Kelp by Haraldsen", KELP_MAPS),
        ("Ibarra Kelp", KELP_SPEECH),
        ("Kelp 2021", KELP_MAPS),
        ("Kelp, the one on whistled speech", KELP_SPEECH),
        ("fernformer v2", "FernFormer 2: Longer Fronds"),
        ("BarkNet+", "BarkNet+: Thicker Bark"),
        ("OTTER", "OTTER: Rules for Rivers"),
        (FILTERS, FILTERS),
        (f"the paper “{FILTERS}”", FILTERS),
    ],
)
def test_a_paper_is_found_however_it_is_cited(talk, name, title):
    result = look_up(talk, name)
    assert (result.match, [found.title for found in result.papers]) == (Match.EXACT, [title])


def test_namesakes_are_all_given(talk):
    result = look_up(talk, "the kelp paper")
    assert result.match is Match.SEVERAL
    assert {found.title for found in result.papers} == {KELP_MAPS, KELP_SPEECH}


@pytest.mark.parametrize(
    "name",
    [
        "FernFormer",
        "FernFormer 3",
        "TideNet 2",
        "BarkNet",
        "Otter",
        "MoTH",
        "Lantern Sampling Networks",
        "Sand Is All You Want",
        "Counting Gravel with Kites and Cheap Cameras at Dusk",
        "Dry Sand Is All You Need",
        "TideNet: A Survey of Medieval Poetry",
        "TideNet by Haraldsen",
        "TideNet by Nobodyson et al.",
        "Kelp 2015",
        "arXiv:2101.99999",
    ],
)
def test_a_paper_that_is_only_mentioned_or_echoed_is_absent(talk, name):
    result = look_up(talk, name)
    assert (result.match, result.papers) == (Match.ABSENT, ())


def test_the_papers_that_mention_an_absent_one_are_near(talk):
    near = look_up(talk, "FernFormer").near
    assert [found.title for found in near] == ["FernFormer 2: Longer Fronds"]


@pytest.mark.parametrize("name", ["", "  ", "(.*)+ ["])
def test_a_name_without_words_is_refused(talk, name):
    with pytest.raises(InvalidArgument, match="title"):
        look_up(talk, name)


def test_a_private_paper_is_absent_for_others(database, tmp_path):
    talk = Talk(database, library_of(database, tmp_path, SHELF))
    manuscript = another("Wickworth")
    add_for(talk.library, DM, ANN, manuscript)
    assert look_up(talk, manuscript.title).match is Match.EXACT
    for_ben = look_up(talk, manuscript.title, BEN, HERE)
    assert for_ben.match is Match.ABSENT
    assert manuscript.title not in [found.title for found in for_ben.near]
