import gzip
import io
import json
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.sources import document
from bot.sources.listing import Listing, SourceError
from bot.sources.pages import list_detection
from bot.sources.reading import is_remote
from bot.sources.scrubbing import scrub
from bot.sources.venues import parse_venue, venue_mentioned
from tests.sources.layouts import LAYOUTS
from tests.sources.samples import PAPERS, as_samples, cleaned, read_all, read_one
from tests.sources.test_bibliographies import BIBTEX, note
from tests.sources.test_tables import HEADER, OBJECTS, PLAIN, ROWS, SAME_PAPERS, table


def test_a_folder_goes_on_past_a_bad_file(tmp_path):
    for name in ("more", "page_files", ".git"):
        (tmp_path / name).mkdir()
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n")
    (tmp_path / "more/b.gz").write_bytes(gzip.compress(PLAIN.encode()))
    (tmp_path / "page.html").write_text(LAYOUTS["HTML cards"], encoding="utf-8")
    (tmp_path / "page_files/site.css").write_text("p {}")
    (tmp_path / ".git/HEAD").write_text("main")
    image, packed, page = read_all(tmp_path)
    assert str(image) == "a.png: it is an image."
    assert as_samples(packed) == as_samples(page) == PAPERS
    assert packed.key == read_one(tmp_path / "more/../more/b.gz").key != page.key
    assert tmp_path.name not in packed.key + packed.name


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(PLAIN.encode()))))
    assert as_samples(read_one("-")) == PAPERS


def test_what_is_missing_is_named(tmp_path):
    assert "no such file" in str(read_all(tmp_path / "gone.csv")[0])
    assert "holds no files" in str(read_all(tmp_path)[0])
    assert "neurips:" in str(read_all("nuerips:2024")[0])


def test_is_remote():
    assert all(map(is_remote, ["https://example.org/a.csv", "NeurIPS:2024", "hf:daily"]))
    assert not any(map(is_remote, ["-", "papers.csv", "C:\\papers.csv", "arxiv", "file:///a.csv"]))


def test_venue_and_year_come_from_flags_then_content_then_name(load):
    def found(content, name, **flags):
        return {(record.venue, record.year) for record in load(content, name, **flags).records}

    stated = [row | {"venue": "ICLR 2021"} for row in OBJECTS]
    assert found(stated, "icml2024.json", venue="neurips", year=2020) == {("NeurIPS", 2020)}
    assert found(stated, "icml2024.json") == {("ICLR", 2021)}
    assert found(OBJECTS, "icml2024.json") == {("ICML", 2024)}
    assert found([stated[0], OBJECTS[1]], "icml.json") == {("ICLR", 2021), (None, None)}
    assert "--venue and --year" in load(OBJECTS, "export-2024-05-01.json").notes[0]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Advances in Neural Information Processing Systems 33", ("NeurIPS", None)),
        ("NeurIPS 2023 Datasets and Benchmarks Spotlight", ("NeurIPS", 2023)),
        ("robot-learning.org/CoRL/2024/Conference", ("CoRL", 2024)),
        ("ICML.cc/2024/Workshop/Sheep", ("ICML Workshop", 2024)),
        ("2019 IEEE/CVF Conference on Computer Vision and Pattern Recognition (CVPR)", ("CVPR", 2019)),
        (
            "International Conference on Machine Learning and Applications",
            ("International Conference on Machine Learning and Applications", None),
        ),
        ("CoRR", (None, None)),
    ],
)
def test_venue_spellings(written, expected):
    assert parse_venue(written) == expected


def test_venues_in_file_names():
    assert venue_mentioned("CVPR23_accepted.csv") == ("CVPR", 2023)
    assert venue_mentioned("oracle-rss-log.txt") == (None, None)
    assert venue_mentioned("icml-iclr-2020-2024.csv") == (None, None)


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("Bo Chen <bo.chen@cs.example.org>", "Bo Chen"),
        ("Ask {ada,bo}@example.org", "Ask"),
        ("See /Users/ada/My Papers/a.pdf now", "See  now"),
        ("In C:\\Users\\ada\\notes", "In"),
        ("a\x00b\ud800c", "abc"),
        (
            "Pass@k.We get mAP@0.5 at https://example.org/home/a",
            "Pass@k.We get mAP@0.5 at https://example.org/home/a",
        ),
    ],
)
def test_private_text_is_taken_out(written, kept):
    assert scrub(written) == kept


def zipped(**members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "damaged"),
        (bytes(range(256)) * 4, "not a text file"),
        (gzip.compress(PLAIN.encode())[:-20], "gzip data is damaged or cut off"),
        (json.dumps(OBJECTS, indent=1)[:-40], "broken or cut off at line"),
        ("[" * 100_000, "nested deeper"),
        ('{"a":' * 70 + "1" + "}" * 70, "nested deeper"),
        ("<collection>" + "<a>" * 1000, "nested too deeply"),
        ("<html><body>" + "<div>" * 5000 + "text", "nested too deeply"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "bbb">]><collection>&b;</collection>', "entities"),
        (zipped(**{"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "bbb">]><a/>'}), "entities"),
        (zipped(**{"xl/workbook.xml": "<a/>"}), "damaged workbook"),
        (zipped(a="text"), "zip archive"),
        ("- title: &a Sheep\n- title: *a\n", "aliases"),
        ("- title: " + "[" * 100, "nested deeper"),
        ("@misc{a,\n title = {Sheep\n", "none of its entries could be read. The first: line 1"),
        ({"name": "ChallengeRequiredError", "message": "Log in first", "status": 403}, "Log in first"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_files_that_cannot_be_read_name_the_cause(load, content, cause):
    with pytest.raises(SourceError, match=cause):
        load(content)


def test_the_size_limit_holds_for_unpacked_data(load, monkeypatch):
    monkeypatch.setattr(document, "MAX_BYTES", 10_000)
    with pytest.raises(SourceError, match="more than the limit"):
        load(gzip.compress(b" " * 10_001))


def test_blank_lines_are_not_held_one_by_one(load):
    padded = PLAIN.replace("\r\n", "\n" * 1_000_000, 1)
    assert len(document.Document(padded.encode()).text) < len(PLAIN) + 2
    assert as_samples(load(gzip.compress(padded.encode()))) == PAPERS


def test_a_long_text_is_refused_by_a_sample_of_its_lines(load, monkeypatch):
    seen, prepared = [], list_detection.prepared
    monkeypatch.setattr(list_detection, "prepared", lambda lines: seen.append(len(lines)) or prepared(lines))
    with pytest.raises(SourceError, match="not a list of papers"):
        load("".join(f"item {n}\n" for n in range(100_000)))
    assert 0 < sum(seen) < 40_000


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Aleš Kašpar", "cp1252"),
        ("Émile Lefèvre", "cp1252"),
        ("Zoë O’Neill", "cp1252"),
        ("Иван Петров", "cp1251"),
        ("éé Roux", "utf-8"),
    ],
)
def test_names_keep_their_letters_and_a_guessed_encoding_is_named(load, name, encoding):
    listing = load(table([HEADER, [PAPERS[1].title, name, PAPERS[1].abstract]]).encode(encoding))
    assert listing.records[0].authors == (name,)
    assert any(encoding in note for note in listing.notes) == (encoding != "utf-8")


def test_a_format_that_is_named_is_the_only_one_tried(load):
    bibliography = "# Notes\n```\n@misc{a,\n title={Counting Sheep}}\n```\n"
    with pytest.raises(SourceError, match="not a list of papers"):
        load(bibliography)
    assert load(bibliography, format="bibtex").records[0].title == "Counting Sheep"
    with pytest.raises(SourceError, match="no papers when read as ris"):
        load(PLAIN, format="ris")


def test_an_overlong_field_costs_only_its_record(load):
    listing = load(table([HEADER, ["Long", "Bo Chen", "word " * 50_000], *ROWS]))
    assert as_samples(listing) == PAPERS
    assert listing.problems == ["line 2: its abstract field is longer than the limit of 30,000 characters"]


def survives(path, content):
    path.write_bytes(content)
    [result] = read_all(path)
    if isinstance(result, Listing):
        for record in result.records:
            assert record.title or record.abstract
            assert "\\u0000" not in json.dumps(
                record.to_json(), ensure_ascii=False
            ).encode().decode().replace("\\\\", "")
        cleaned(result)


WHOLE_FILES = {
    "CSV": PLAIN,
    "JSON": json.dumps(OBJECTS),
    "BibTeX": BIBTEX,
    "YAML": SAME_PAPERS["YAML"],
    "RIS": "TY  - JOUR\nTI  - Sheep\nAU  - Chen, Bo\nER  - \n" * 3,
    "arXiv": "<feed><id>arxiv.org</id><entry><id>2101.00001</id><title>Sheep</title></entry></feed>",
    **{
        name: LAYOUTS[name]
        for name in ("blank lines", "copied from EasyChair", "details", "Markdown table", "HTML cards")
    },
}


@pytest.mark.parametrize("kind", WHOLE_FILES)
@settings(max_examples=30)
@given(data=st.data())
def test_a_damaged_file_gives_papers_or_an_error(tmp_path, kind, data):
    content = WHOLE_FILES[kind].encode()
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        patch = data.draw(st.text('"{}[]()<>\\\n,;|@#*-:$ a\0é', max_size=6)).encode()
        content = content[:start] + patch + content[start + data.draw(st.sampled_from([0, 1, 20, 5000])) :]
    survives(tmp_path / "damaged", content)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_subnormal=False) | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["value", "name", "author", "replies"]), inner)
    ),
    max_leaves=4,
)
ROWS_OF_EACH_SITE = [
    OBJECTS[0]
    | dict.fromkeys(["year", "venue", "url", "pdf", "doi", "keywords", "session", "starttime"], ""),
    note("sheep0001", "sheep0001", "Blind_Submission", title="Sheep") | {"details": {}, "pdate": 1},
    {
        "name": "Sheep",
        "virtualsite_url": "/a",
        "eventtype": "Oral",
        "authors": [],
        "sourceurl": "",
        "url": "",
    },
    OBJECTS[0] | dict.fromkeys(["openreview_id", "feed", "is_summary", "session", "track", "year"]),
]


@given(data=st.data(), row=st.sampled_from(ROWS_OF_EACH_SITE))
def test_json_values_of_any_type_give_papers_or_an_error(tmp_path, data, row):
    odd = data.draw(st.dictionaries(st.sampled_from(list(row)), VALUES, min_size=1))
    survives(tmp_path / "odd", json.dumps([row, row | odd]).encode())


@given(
    papers=st.lists(st.sampled_from(range(4)), min_size=1, max_size=4, unique=True),
    columns=st.permutations(range(3)),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_way_of_saving_a_table_gives_its_papers(load, papers, columns, delimiter, encoding, line_end):
    rows = [[row[column] for column in columns] for row in [HEADER, *(ROWS[number] for number in papers)]]
    saved = table(rows, delimiter=delimiter, lineterminator=line_end).encode(encoding)
    assert as_samples(load(saved)) == tuple(PAPERS[number] for number in papers)
