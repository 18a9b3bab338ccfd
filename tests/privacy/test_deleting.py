"""After "delete my data" or an uninstall, nothing of theirs is left in the database or the indexes."""

import threading
from contextlib import closing

import numpy as np
import pytest
from sqlmodel import select

from bot.lists.erasing import forget_person
from bot.papers.record import Record
from bot.search.passages.index import PassageIndex, PassageVector
from bot.store.database_copy import all_tables
from bot.store.erasing import _OF_A_WORKSPACE
from bot.store.tables.library import PassageVectorRow, VectorRow
from bot.store.tables.tasks import TaskRow
from bot.tools.visibility import snapshot_of
from tests.harness.library import add
from tests.harness.pdfs import another, pdf_of
from tests.harness.replies import button_labelled, words
from tests.privacy.community import (
    ABROAD,
    ANN,
    BEN,
    DEE,
    ELI,
    GENERAL,
    LOBBY,
    NAMESAKE,
    OTHER_SERVER,
    REVIEWERS,
    dm_of,
)
from tests.privacy.remains import files_with, tables_with

DRAFT = another("Quillwort")


def push(lab, person, shown, label):
    return lab.push(person, shown, button_labelled(shown.reply, label))


def delete_data(lab, person):
    return push(lab, person, lab.command(person, dm_of(person), "/saved delete"), "Delete everything")


def finish_work(lab):
    with lab.database.read() as session:
        keys = session.exec(select(TaskRow.key)).all()
    lab.tasks.finish(keys)
    while lab.texts.index_next(lab.library.snapshot().embedder):
        pass


def stored_vectors(lab):
    with lab.database.read() as session:
        return {*session.exec(select(PassageVectorRow.vector)), *session.exec(select(VectorRow.vector))}


def use_everything(lab, person, room, colleague):
    """Returns the vectors that this stored."""
    before = stored_vectors(lab)
    card = lab.upload(person, room, DRAFT)
    finish_work(lab)
    push(lab, colleague, card, "Save")
    lab.mention(person, room, "papers on zyzzyva pottery")
    lab.mention(colleague, room, "thanks")
    for place in (room, dm_of(person)):
        lab.command(person, place, "/paper I work on zyzzyva")
        lab.command(person, place, "/daily subscribe 07:00 UTC lanterns")
        lab.command(person, place, "/daily follow kites")
    lab.command(colleague, room, f"/daily nominate {DRAFT.title}")
    lab.command(person, room, "/paper settings cooldown 1")
    lab.next_day([room, dm_of(person)])
    lab.upload(person, room, another("Latecomer"), waits=False)
    return stored_vectors(lab) - before


@pytest.mark.both_databases
def test_nothing_of_a_person_is_left(lab, tmp_path):
    vectors = use_everything(lab, ANN, GENERAL, BEN)
    assert len(vectors) > 5
    assert {"pick", "saved_paper", "full_text"} <= tables_with(lab.database, "Quillwort")
    delete_data(lab, ANN)
    finish_work(lab)
    for word in ("Quillwort", "zyzzyva", "Latecomer", f"'{ANN.id}'", f"/{ANN.id}"):
        assert not tables_with(lab.database, word)
    assert not vectors & stored_vectors(lab)
    for content in (b"Quillwort", b"zyzzyva", b"Latecomer", *vectors):
        assert not files_with(tmp_path, content)
    assert not (tmp_path / "index" / "passages").exists()
    assert "A paper that was removed" in words(lab.command(BEN, GENERAL, "/saved").reply)
    assert "07:00" in words(lab.command(BEN, GENERAL, "/daily status").reply)


@pytest.mark.both_databases
def test_nothing_of_a_workspace_is_left(lab, tmp_path):
    vectors = use_everything(lab, ANN, GENERAL, BEN)
    push(lab, ANN, push(lab, ANN, lab.upload(ANN, dm_of(ANN), another("Given")), "Abstract"), "Save")
    lab.command(NAMESAKE, ABROAD, "/paper I work on glaciers")
    lab.chat.uninstalled("slack", "T1", lab.now)
    finish_work(lab)
    assert not tables_with(lab.database, "'T1'") | tables_with(lab.database, "slack/T1")
    for content in (b"Quillwort", b"zyzzyva", b"Latecomer", *vectors):
        assert not files_with(tmp_path, content)
    assert "glaciers" in words(lab.command(NAMESAKE, ABROAD, "/saved interests").reply)


def test_an_uninstall_knows_every_table_that_names_a_workspace():
    named = {table.name for table in all_tables() if "workspace" in table.columns}
    assert named - {table.__tablename__ for table in _OF_A_WORKSPACE} == {"added_paper", "install"}


def test_leaving_a_server_keeps_peoples_own_lists_and_interests(lab):
    push(lab, DEE, lab.command(DEE, LOBBY, "/paper Violins1x"), "Save")
    lab.upload(DEE, dm_of(DEE), another("Homemade"))
    push(lab, DEE, push(lab, DEE, lab.command(DEE, LOBBY, "/paper Homemade"), "Share"), "Share with")
    use_everything(lab, DEE, LOBBY, DEE)
    lab.chat.uninstalled("discord", "900", lab.now)
    finish_work(lab)
    assert not tables_with(lab.database, "'900'") | tables_with(lab.database, "discord/900")
    assert not tables_with(lab.database, "Quillwort") | tables_with(lab.database, "Latecomer")
    own = dm_of(DEE)
    assert "Violins1x" in words(lab.command(DEE, own, "/saved").reply)
    assert "zyzzyva" in words(lab.command(DEE, own, "/saved interests").reply)
    assert "Homemade: Telling" in words(lab.command(DEE, own, "/paper Homemade").reply)


def test_late_news_of_an_uninstall_leaves_what_came_after_it(lab):
    uninstalled_at = lab.now
    lab.upload(ANN, GENERAL, DRAFT)
    lab.command(ANN, GENERAL, "/paper I work on glaciers")
    lab.chat.uninstalled("slack", "T1", uninstalled_at)
    assert {"added_paper", "interest"} <= tables_with(lab.database, "'T1'")


def test_someone_with_nothing_but_queued_work_can_delete_it(lab):
    lab.upload(ANN, REVIEWERS, DRAFT, waits=False)
    assert "Deleted" in words(delete_data(lab, ANN).reply)
    finish_work(lab)
    assert not tables_with(lab.database, "Quillwort")


@pytest.mark.both_databases
def test_a_file_that_is_being_read_is_not_stored_afterwards(lab, monkeypatch):
    def download_while_they_delete(channel, address):
        forget_person(lab.library, ANN)
        return pdf_of(DRAFT)

    monkeypatch.setattr(lab.files, "download", download_while_they_delete)
    lab.upload(ANN, GENERAL, DRAFT, waits=False)
    finish_work(lab)
    for thread in threading.enumerate():
        if thread.name == "task":
            thread.join()
    assert not tables_with(lab.database, "Quillwort")


def test_a_colleagues_save_stays_if_the_library_has_the_paper_too(lab):
    card = lab.upload(ANN, GENERAL, DRAFT)
    push(lab, BEN, card, "Save")
    lab.command(BEN, GENERAL, f"/daily nominate {DRAFT.title}")
    add(lab.database, [Record(title=DRAFT.title, authors=DRAFT.authors, venue="ICML", year=2031)], "later")
    lab.library.refresh()
    delete_data(lab, ANN)
    for line in ("/saved", "/daily queue"):
        assert "ICML 2031" in words(lab.command(BEN, GENERAL, line).reply).split("\n")[1]


def test_an_added_text_is_searched_by_meaning_without_chroma(lab):
    [paper] = lab.upload(ANN, dm_of(ANN), DRAFT).reply.papers()
    finish_work(lab)
    snapshot = snapshot_of(lab.request(None, dm_of(ANN).channel, ANN).actor(lab.backend))
    embedder, text = snapshot.embedder, lab.texts.of(snapshot, paper)
    [nearest] = lab.texts.nearest(embedder, text, embedder.embed_query("ice freezes").vector, 1)
    assert text.content.passages[nearest].section.heading == "Limitations"
    embedded = len(embedder.embedded)
    assert lab.texts.vectors(embedder, text, [nearest])[0].words
    assert len(embedder.embedded) == embedded


def test_a_chroma_server_drops_the_passages_that_an_earlier_release_gave_it(
    chroma_server, tmp_path, monkeypatch
):
    with monkeypatch.context() as earlier, closing(PassageIndex(tmp_path, chroma_server.url, "lab")) as index:
        earlier.setattr("bot.search.passages.index._FORMAT", 1)
        index.open("model")
        index.add("paper", "digest", [PassageVector(np.ones(8, np.float32), b"")])
    with closing(PassageIndex(tmp_path, chroma_server.url, "lab")) as index:
        index.open("model")
        ours = [each for each in index._client.list_collections() if each.name.startswith(index._prefix)]
        assert [collection.count() for collection in ours] == [0]


def test_a_colleague_who_has_a_copy_keeps_their_save_and_place_in_the_queue(lab):
    lab.upload(ANN, GENERAL, DRAFT)
    push(lab, BEN, lab.upload(BEN, GENERAL, DRAFT), "Save")
    lab.command(BEN, GENERAL, f"/daily nominate {DRAFT.title}")
    delete_data(lab, ANN)
    for line in ("/saved", "/daily queue"):
        assert f"1. {DRAFT.title}" in words(lab.command(BEN, GENERAL, line).reply)


def test_a_search_that_a_colleague_went_on_with_can_be_deleted(lab):
    lab.mention(ANN, GENERAL, "Violins1x")
    lab.mention(BEN, GENERAL, "thanks")
    delete_data(lab, ANN)
    assert not tables_with(lab.database, f"'{ANN.id}'")


def test_removing_a_dm_paper_leaves_strangers_threads_about_its_author(lab):
    lab.upload(ELI, OTHER_SERVER, another("Reedmace"))
    lab.mention(ELI, OTHER_SERVER, "papers by Ivo Marsh")
    lab.upload(DEE, dm_of(DEE), DRAFT)
    delete_data(lab, DEE)
    assert "Reedmace" in words(lab.mention(ELI, OTHER_SERVER, "cite the first one").reply)


@pytest.mark.both_databases
def test_posts_of_papers_like_a_deleted_one_keep_no_title(lab):
    lab.upload(ANN, GENERAL, DRAFT)
    for word in ("subscribe 07:00 UTC", "follow"):
        assert "Quillwort" in words(lab.command(BEN, GENERAL, f"/daily {word} like: {DRAFT.title}").reply)
    lab.next_day([GENERAL])
    assert {"subscription", "follow", "pick"} <= tables_with(lab.database, "Quillwort")
    delete_data(lab, ANN)
    assert not tables_with(lab.database, "Quillwort")
    assert "like: a paper that was removed" in words(lab.command(BEN, GENERAL, "/daily status").reply)
