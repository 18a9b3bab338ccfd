import csv
import io
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import PaperbotError
from bot.papers.bibliography_entries import bibtex
from bot.papers.cleaning import clean
from bot.papers.export import FORMATS, export, paper_json
from bot.papers.latex import escape
from bot.papers.record import Paper, Record, Session
from tests.sources.samples import cleaned, read_one, real_listings

FULL = Paper(
    id="a1",
    title="=Sheep & Goats: 100% of {x_i} for $5 or $x$ \\o/ #1 ~ a^b",
    authors=("Ada Müller", "Carl van Dijk Jr.", "Dax", "Sheep and Goats Lab"),
    abstract='We count "all" sheep, \\textbf{really}. See https://example.org/~a_b?c=%20&d#e for {more.',
    venue="Sheep & Wool Letters",
    year=2024,
    track="oral",
    award="Best Paper & Prize",
    url="https://example.org/a_b?c=%20",
    pdf="https://example.org/a.pdf",
    code="https://github.com/lab/sheep_dog",
    arxiv_id="2101.00010",
    doi="10.1000/a_b",
    openreview_id="-Sheep_01",
    keywords=("sheep, tired",),
    topics=("farms", "sleep, deep"),
    session=Session(name="Oral 1", room="2", starts="2024-07-21T10:00:00+02:00", position="#3"),
    feed="arXiv",
)
PAPERS = [
    FULL,
    Paper(id="a2", authors=("Bo Chen",), abstract="Untitled, and cut off …", venue="ICML", year=2024),
    Paper(id="a3", title="1984"),
    Paper(id="a4", title="'Tis a kite", abstract="A summary.", is_summary=True),
]


def assert_reads_back(papers, kind, folder):
    path = folder / "exported"
    path.write_bytes("".join(export(papers, kind)).encode())
    listing = read_one(path)
    held = papers if kind in ("jsonl", "csv") else [replace(paper, session=None) for paper in papers]
    assert [record.to_json() | {"id": ""} for record in cleaned(listing)] == [
        p.to_json() | {"id": ""} for p in held
    ]
    assert listing.problems == []


@pytest.mark.parametrize("kind", FORMATS)
def test_every_field_reads_back(kind, tmp_path):
    assert_reads_back(PAPERS, kind, tmp_path)


@pytest.mark.parametrize("kind", FORMATS)
def test_one_paper_with_a_title_alone_reads_back(kind, tmp_path):
    assert_reads_back([PAPERS[2]], kind, tmp_path)


@pytest.mark.parametrize("kind", FORMATS)
@settings(max_examples=30)
@given(text=st.text("ab1 $%\\{}&#_^~\"',;=@é", max_size=25))
def test_odd_characters_read_back(kind, tmp_path, text):
    title = " ".join(f"{text} sheep {text}".split())
    assert clean(Record(title=escape(title))).title == title
    assert_reads_back([Paper(id="a", title=title, year=2020)], kind, tmp_path)


@pytest.mark.parametrize("kind", FORMATS)
def test_the_real_listings_read_back(kind, shared, tmp_path):
    records = [record for listing in real_listings(shared) for record in cleaned(listing)]
    assert_reads_back([Paper.from_json(record.to_json() | {"id": "a"}) for record in records], kind, tmp_path)


def test_csv_cells_stay_text():
    rows = list(csv.DictReader(io.StringIO("".join(export(PAPERS, "csv")))))
    assert (rows[0]["title"][:3], rows[0]["openreview_id"], rows[2]["title"]) == (
        "'=S",
        "'-Sheep_01",
        "'1984",
    )
    assert (rows[0]["arxiv_id"], rows[0]["year"]) == ("arXiv:2101.00010", "2024")


def test_an_export_that_was_edited_in_a_spreadsheet_reads_back(tmp_path):
    header, rows = "".join(export(PAPERS[1:3], "csv")).split("\n", 1)
    (tmp_path / "edited").write_text(f"{header.upper()}\n{rows.replace('ICML', 'icml')}", encoding="utf-8")
    assert [(r.title, r.venue) for r in cleaned(read_one(tmp_path / "edited"))] == [
        (None, "ICML"),
        ("1984", None),
    ]


def test_bibtex_keys_are_unique():
    keys = re.findall(r"(?m)^@\w+\{(.*),$", "".join(export([FULL] * 3, "bibtex")))
    assert keys == ["muller2024sheep", "muller2024sheep-2", "muller2024sheep-3"]


def test_a_citation_invents_no_title_and_has_no_abstract():
    assert (
        bibtex(PAPERS[1])
        == "@inproceedings{chen2024and,\n  author = {Chen, Bo},\n  booktitle = {ICML},\n  year = {2024},\n}"
    )


def test_json_has_every_key_and_null_for_unknown():
    values = paper_json(PAPERS[2])
    assert [values[key] for key in ("abstract", "venue", "year", "track", "award", "url")] == [None] * 6
    assert (values["id"], values["authors"]) == ("a3", [])


def test_an_unknown_format_is_named():
    with pytest.raises(PaperbotError, match="jsonl, csv, bibtex, ris"):
        export([], "docx")
