"""`paperbot ingest`, `sources` and `export` as typed, with a tiny embedder."""

import gzip
import json
import logging
from pathlib import Path

import pytest

from adapters.cli import wiring
from bot.models.graph_cache import ModelUnavailable
from bot.papers.export import FORMATS
from tests.harness.command_line import run_paperbot
from tests.harness.library import WordEmbedder
from tests.sources.layouts import page
from tests.sources.mirror import Mirror
from tests.sources.samples import PAPERS
from tests.sources.test_tables import HEADER, OBJECTS, PLAIN, ROWS, table


def counts(ran):
    [report] = ran.json
    return [report[name] for name in ("added", "updated", "unchanged", "skipped")]


@pytest.fixture
def embedder(monkeypatch):
    embedder = WordEmbedder()
    monkeypatch.setattr(wiring, "load_embedder", lambda *arguments, **options: embedder)
    return embedder


@pytest.fixture
def paperbot(tmp_path, monkeypatch, embedder):
    """Runs in a folder that holds papers.csv."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])
    Path("papers.csv").write_text(PLAIN, encoding="utf-8")

    def run(line, stdin=b""):
        data_dir = str(tmp_path / "data")
        return run_paperbot(tmp_path, *line.split(), stdin=stdin, in_process=True, PAPERBOT_DATA_DIR=data_dir)

    return run


def test_a_folder_is_loaded_embedded_and_counted_by_paper(paperbot, embedder):
    Path("lists").mkdir()
    Path("lists/README.md").write_text("These are our lists.")
    Path("lists/a-feed.csv").write_text(table([HEADER, *ROWS[:2]]), encoding="utf-8")
    decided = [row | {"decision": "Reject" if row is OBJECTS[3] else "Oral"} for row in OBJECTS]
    Path("lists/icml2024.json").write_text(json.dumps(decided))

    first = paperbot("ingest lists")
    assert (first.returncode, first.stdout) == (0, "3 added, 0 updated, 0 unchanged, 1 skipped.\n")
    assert "Left out: README.md: " in first.stderr
    assert "skipped 1 rejected" in first.stderr
    assert (
        "ICML 2024: 3 without a link. To fill them in: paperbot ingest --complete icml:2024" in first.stderr
    )
    assert counts(paperbot("ingest lists --json")) == [0, 0, 3, 1]
    assert len(embedder.embedded) == 3


def test_a_dry_run_shows_what_was_understood_and_stores_nothing(paperbot, embedder):
    shown = paperbot("ingest papers.csv --dry-run --venue nips --year 2020").stdout
    assert shown.startswith(f"papers.csv (Table (CSV)): 4 papers\n  title:    {PAPERS[0].title}\n")
    assert "  venue:    NeurIPS\n  year:     2020\n  track:    (unknown)\n" in shown
    assert shown.endswith("Dry run, nothing stored: 4 added, 0 updated, 0 unchanged, 0 skipped.\n")
    twice = paperbot("ingest papers.csv - --dry-run --json", PLAIN.encode())
    assert counts(twice) == [4, 0, 0, 0]
    assert twice.json[0]["sources"][1]["first_papers"][0]["authors"] == list(PAPERS[0].authors)
    assert (paperbot("export").stdout, paperbot("sources").stdout, embedder.embedded) == ("", "", [])


def test_a_doubtful_page_is_loaded_with_a_warning_and_its_first_papers(paperbot):
    Path("page.md").write_text(
        page("- **{title}**\n  {names}\n", after="- **Sailing without a Rudder**\n"), "utf-8"
    )
    [source] = json.loads(paperbot("ingest page.md --format md --json").stdout)["sources"]
    assert "doubtful: no authors for 1" in source["notes"][0]
    assert [paper["title"] for paper in source["first_papers"]] == [paper.title for paper in PAPERS[:3]]
    assert "The formats are" in paperbot("ingest page.md --format pdf").stderr


def test_standard_input_with_a_map_and_a_bad_row(paperbot):
    text = table([["A", "B", "title"], *ROWS, ["too", "many", "cells", "here"]])
    finished = paperbot(
        "ingest - --json --map title=A,authors=2 --map abstract=title", gzip.compress(text.encode())
    )
    assert (finished.returncode, counts(finished)) == (0, [4, 0, 0, 1])
    assert finished.json[0]["problems"][0].startswith("standard input: line 6: ")
    assert {(paper["title"], paper["abstract"]) for paper in paperbot("export").json} == {
        (paper.title, paper.abstract) for paper in PAPERS
    }


def test_a_url_completes_is_followed_and_is_removed(paperbot):
    paperbot("ingest -", table([HEADER[1:], *(row[1:] for row in ROWS[:2])]).encode())
    with Mirror() as mirror:
        mirror.routes["/all.csv"] = PLAIN
        url = f"{mirror.url}/all.csv"
        assert counts(paperbot(f"ingest {url} --complete --follow --json")) == [0, 2, 0, 2]
    assert [(row["name"], row["papers"], row["followed"]) for row in paperbot("sources --json").json] == [
        ("standard input", 2, False),
        (url, 2, True),
    ]
    assert paperbot("sources").stdout.endswith(" UTC; followed)\n")
    assert paperbot("sources remove 2").stdout == f"Removed {url}, and 0 papers that no other source gave.\n"
    assert [paper["title"] for paper in paperbot("export").json] == [None, None]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("ingest gone.csv", 1, "gone.csv: there is no such file"),
        ("ingest notes.txt", 1, "notes.txt: it is not a list of papers"),
        ("ingest papers.csv --map title=Name", 1, "'Name'"),
        ("ingest neurips:soon", 1, "neurips:2024"),
        ("sources remove papers.csv", 1, "No source is called papers.csv"),
        ("ingest", 2, "PATH_OR_SOURCE"),
        ("ingest papers.csv --map title", 2, "FIELD=COLUMN"),
        ("ingest papers.csv --map colour=title", 2, "colour"),
        ("ingest papers.csv --follow", 2, "no URL"),
        ("ingest papers.csv --year 24", 2, "--year"),
        ("export --format docx", 2, "docx"),
    ],
)
def test_a_failure_names_its_cause_and_stores_nothing(paperbot, line, status, cause):
    Path("notes.txt").write_text("Buy milk.")
    finished = paperbot(line)
    assert (finished.returncode, finished.stdout) == (status, "")
    assert cause in finished.stderr
    assert paperbot("sources --json").stdout == ""


def test_a_bad_file_fails_the_command_and_the_rest_is_loaded(paperbot):
    finished = paperbot("ingest gone.csv papers.csv --json")
    assert (finished.returncode, counts(finished)) == (1, [4, 0, 0, 0])
    assert finished.json[0]["problems"] == ["gone.csv: there is no such file or folder."]


def test_without_the_model_papers_are_stored_and_the_next_run_embeds(paperbot, embedder, monkeypatch):
    def unavailable(*arguments, **options):
        raise ModelUnavailable("The model cannot be downloaded.")

    with monkeypatch.context() as offline:
        offline.setattr(wiring, "load_embedder", unavailable)
        finished = paperbot("ingest papers.csv --json")
    assert (finished.returncode, counts(finished)) == (1, [4, 0, 0, 0])
    assert "found by keywords" in finished.stderr
    assert (paperbot("ingest papers.csv").returncode, len(embedder.embedded)) == (0, 4)


def test_an_export_changes_nothing_when_it_is_loaded_again(paperbot):
    paperbot("ingest papers.csv --venue ICML --year 2024")
    for kind in FORMATS:
        Path(kind).write_text(paperbot(f"export --format {kind}").stdout, encoding="utf-8")
    assert counts(paperbot(f"ingest {' '.join(FORMATS)} --json")) == [0, 0, 4, 0]
