"""Summaries, comparisons, overviews and trends, as asked for in plain words."""

import re

import pytest

from bot.chat.reply import SideBySide, plain
from bot.search.passages.index import PassageIndex
from bot.search.passages.texts import Texts
from tests.harness import made_up
from tests.harness.library import add_for, library_of
from tests.harness.pdfs import another
from tests.harness.replies import words
from tests.harness.talk import ANN, DM, Talk


@pytest.fixture
def reading(database, tmp_path, reader):
    talk = Talk(
        database,
        library_of(database, tmp_path, made_up.papers(2)),
        reader,
        texts=Texts(database, PassageIndex(tmp_path / "passages")),
    )
    for name, subject in (("Kelpwise", "anchors"), ("Brinewise", "buoys")):
        add_for(talk.library, DM, ANN, another(name, subject))
    return talk


def test_a_summary_has_problem_idea_and_result_and_more_from_the_text(reading):
    said = words(reading.hear("summarize Kelpwise"))
    parts = (
        "Problem.*Little is known",
        "Idea.*We propose Kelpwise",
        "halves the error",
        "Data.*Lisbon Quays",
        "Baselines.*SurgeGrid",
        "Limitations.*freezes over.*p. 3",
        "Code.*github.com/harbours",
    )
    assert [part for part in parts if not re.search(part, said)] == []


@pytest.mark.parametrize(
    ("asked", "has", "lacks"),
    [("how does it work", "We propose", "freezes over"), ("what's the catch", "freezes over", "We propose")],
)
def test_one_part_can_be_asked_for(reading, asked, has, lacks):
    reading.hear("Kelpwise")
    said = words(reading.hear(asked))
    assert (has in said, lacks in said) == (True, False)


def test_a_comparison_keeps_every_paper_and_leaves_blanks(reading):
    reply = reading.hear("compare Kelpwise, Brinewise and Cheese1x")
    rows = {block.heading: block for block in reply.blocks if isinstance(block, SideBySide)}
    assert rows["Idea"].names == ("Kelpwise", "Brinewise", "Cheese1x")
    assert all(name in plain(cell) for name, cell in zip(rows["Idea"].names, rows["Idea"].cells, strict=True))
    assert ["freezes over" in plain(cell) for cell in rows["Limitations"].cells] == [True, True, False]


def test_a_name_in_the_text_of_the_paper_under_discussion_is_no_absent_paper(reading):
    reading.hear("Kelpwise")
    assert "30.4" in words(reading.hear("what daily error does SurgeGrid get?"))
    assert "not in this library" in words(reading.hear("what daily error does WaveMesh get?"))


def conference(year, sailing):
    sizes = {"sailing": sailing, "cheese": 20, "pottery": 100 - sailing}
    return [
        made_up.paper(field, 1000 * year + n, year=year) for field, size in sizes.items() for n in range(size)
    ]


def test_a_trend_is_claimed_beyond_chance_and_only_then(database, tmp_path):
    talk = Talk(database, library_of(database, tmp_path, conference(2021, 4) + conference(2024, 50)))
    assert "rose from 3.3% in 2021 to 41.7% in 2024" in words(talk.hear("is interest in sailing rising?"))
    assert "could be chance" in words(talk.hear("is interest in cheese rising?"))


def test_an_overview_exports_an_outline_whose_keys_are_in_its_bibtex(database, invented):
    talk = Talk(database, invented.library)
    overview = talk.hear("overview of federated learning")
    outline, bibliography = (file.content.decode() for file in talk.click(overview, "Export as LaTeX").files)
    cited = {key for keys in re.findall(r"\\cite\w*\{(.*?)\}", outline) for key in keys.split(",")}
    assert cited == set(re.findall(r"@\w+\{(.*?),", bibliography))
    assert len(cited) >= 4
