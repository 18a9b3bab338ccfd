"""Texts from the command line, in the database and in Chroma, and quotations from them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.answers.question_answering import Answerer
from bot.answers.quoting import LONGEST_REPLY, length_of
from bot.intents.question_parser import parse_question
from bot.models.lazy_loading import Provider
from bot.papers.full_text import Block, BlockKind, FullText, Section
from bot.search.passages.index import PassageIndex
from bot.search.passages.texts import Texts
from bot.sources.texts.pdf import read_pdf
from bot.store.database import Database
from bot.store.texts import NoRoom, Origin, delete_texts, save_text, stored_texts
from tests.harness.archive import Archive
from tests.harness.command_line import run_paperbot
from tests.harness.library import NOW, WordEmbedder
from tests.harness.pdfs import TIDENET, another, pdf_of

ROOM = 10**9


def test_pdfs_join_their_papers_or_become_new_ones_and_go_with_their_last_source(tmp_path):
    def run(*arguments, **settings):
        finished = run_paperbot(tmp_path, *arguments, "--json", **settings)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    fetched = another("Fetched", "nets")
    listed = [
        {"title": p.title, "authors": p.authors, "abstract": f"{p.abstract} As listed."}
        for p in (TIDENET, fetched)
    ]
    (tmp_path / "list.json").write_text(json.dumps(listed))
    (tmp_path / "pdfs").mkdir()
    for name, content in (("a", pdf_of(TIDENET)), ("b", pdf_of(another("Newcomer"))), ("c", b"none")):
        (tmp_path / "pdfs" / f"{name}.pdf").write_bytes(content)
    loaded = run("ingest", "list.json", "pdfs")
    assert (loaded["added"], loaded["problems"]) == (3, ["c.pdf: it is no PDF."])
    paper = run("search", "TideNet")["papers"][0]
    assert paper["abstract"].endswith("As listed.")
    [citation, *_] = run("ask", "what is the daily error of SurgeGrid?", "--paper", paper["id"])["citations"]
    assert (citation["section"], citation["page"], citation["columns"]) == (
        "3.1 Setup",
        2,
        "Method | Hourly | Daily",
    )
    assert "SurgeGrid | 9.8 | 30.4" in citation["quote"]

    with Archive() as archive:
        archive.publish(fetched)
        counts = run("fetch", PAPERBOT_FETCH="true", PAPERBOT_SOURCE_MIRROR=archive.url)
    assert counts == {"fetched": 1, "present": 2, "failed": 0, "problems": []}
    run("sources", "remove", "list.json")
    with closing(sqlite3.connect(tmp_path / "paperbot.db")) as connection:
        assert connection.execute("SELECT count(*) FROM full_text").fetchone() == (1,)


@pytest.mark.both_databases
def test_fetched_texts_make_room_and_loaded_ones_do_not(database):
    text = FullText(sections=(Section("One", blocks=(Block("Some words."),)),))
    with database.write() as session:
        for name, origin in (("loaded", Origin.LOADED), ("fetched", Origin.FETCHED), ("new", Origin.LOADED)):
            save_text(session, name, text, origin, NOW, 450)
        assert {each.paper_id for each in stored_texts(session)} == {"loaded", "new"}
        with pytest.raises(NoRoom, match="PAPERBOT_TEXT_MEGABYTES"):
            save_text(session, "more", text, Origin.FETCHED, NOW, 450)


@pytest.mark.parametrize("where", ["embedded", "server"])
def test_passages_are_embedded_once_into_chroma_and_leave_it_with_their_text(
    where, request, database, shelf, tmp_path
):
    url = request.getfixturevalue("chroma_server").url if where == "server" else None
    snapshot, embedder = shelf.snapshot(), WordEmbedder()
    [paper] = snapshot.papers(snapshot.catalogue.names.by_title(TIDENET.title))
    with database.write() as session:
        save_text(session, paper.id, read_pdf(pdf_of(TIDENET)), Origin.LOADED, NOW, ROOM)
    for is_first_start in (True, False):
        with closing(PassageIndex(tmp_path / "passages", url, str(tmp_path))) as index:
            texts = Texts(database, index)
            assert texts.index_next(embedder) == is_first_start
            text = texts.of(snapshot, paper)
            [nearest] = index.similarity_search(
                text.stored.digest, embedder.embed_query("ice freezes").vector, 1
            )
            assert text.content.passages[nearest].section.heading == "Limitations"
            assert texts.vectors(embedder, text, [0, nearest])[1].words
    assert len(embedder.embedded) == len(text.content.passages)
    with database.write() as session:
        delete_texts(session, [paper.id])
    with closing(PassageIndex(tmp_path / "passages", url, str(tmp_path))) as index:
        Texts(database, index).prune()
        assert index.open(embedder.key)
        assert not index.indexed_texts()


WORDS = st.lists(
    st.sampled_from(["Adam", "tides", "3.5%", "e.g.", "rise.", "We", "GPU;", "é", "*", "x" * 500, "数据"])
    | st.text(max_size=6),
    min_size=1,
    max_size=120,
).map(lambda words: " ".join(" ".join(words).replace("\0", "").split()))
BLOCKS = st.builds(Block, WORDS) | st.builds(
    Block, WORDS, st.just(BlockKind.TABLE), heads=st.tuples(WORDS), rows=st.tuples(WORDS, WORDS)
)


@pytest.fixture(scope="module")
def own_database(tmp_path_factory):
    with closing(Database.in_file(tmp_path_factory.mktemp("texts") / "paperbot.db")) as database:
        yield database


@given(
    st.lists(BLOCKS, min_size=1, max_size=4),
    st.sampled_from(["which optimizer?", "do tides rise?", "how many GPUs?"]),
)
def test_quotations_are_verbatim_and_within_their_length(own_database, shelf, blocks, question):
    snapshot, texts = shelf.snapshot(), Texts(own_database, PassageIndex(Path("unopened")))
    [paper] = snapshot.papers([0])
    with own_database.write() as session:
        save_text(
            session,
            paper.id,
            FullText(sections=(Section("All", blocks=tuple(blocks)),)),
            Origin.LOADED,
            NOW,
            ROOM,
        )
    citations = (
        Answerer(Provider(lambda: None), texts=texts)
        .fact(snapshot, parse_question(question), paper)
        .citations
    )
    assert len(citations) <= 2
    assert sum(map(length_of, citations)) <= LONGEST_REPLY
    whole = "\n".join(part for block in blocks for part in (block.text, *block.heads, *block.rows))
    for citation in citations:
        assert all(part in whole for part in (citation.quote or "", citation.caption, citation.heads))
        start, end = citation.highlight or (0, 0)
        assert 0 <= start <= end <= len(citation.quote or "")
