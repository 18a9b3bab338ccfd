"""Uploads never leave by themselves, so each person, each owner and all of them together have a share."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.papers.full_text import Block, FullText, Section
from bot.search.passages.index import PassageIndex
from bot.search.passages.texts import Texts
from bot.store.added_papers import added_by
from bot.store.erasing import Copies, erase_papers
from bot.store.scope import Person, Viewer
from bot.store.tables.library import AddedPaper, FullTextRow
from bot.store.texts import NoRoom, Origin, save_text, stored_texts
from tests.harness.library import NOW, add_for, library_of
from tests.harness.pdfs import another
from tests.harness.talk import ANN, BEN, HERE

TEXT = FullText(sections=(Section("One", blocks=(Block("Some words."),)),))


class Store:
    """It has room for 40 texts, and starts full of fetched ones."""

    def __init__(self, database):
        self.database, self.made, self.room = database, 0, 10**9
        self.save(Origin.FETCHED)
        with database.read() as session:
            self.room = 40 * session.get(FullTextRow, "1").size
        for _ in range(39):
            self.save(Origin.FETCHED)

    def save(self, origin, owner="", person=""):
        self.made += 1
        with self.database.write() as session:
            if owner:
                place = {"owner": owner, "platform": "discord", "workspace": owner, "person": person}
                session.add(
                    AddedPaper(
                        id=str(self.made), data={"id": str(self.made)}, text_hash="", added_at=NOW, **place
                    )
                )
            save_text(session, str(self.made), TEXT, origin, NOW, self.room)

    def upload_until_refused(self, owner, person):
        """A {} in a name makes it another for each upload. Returns the refusal."""
        for number in range(41):
            try:
                self.save(Origin.UPLOADED, owner.format(number), person.format(number))
            except NoRoom as refusal:
                return str(refusal)
        return pytest.fail("no upload was refused")

    def count(self, origin):
        with self.database.read() as session:
            return sum(text.origin == origin for text in stored_texts(session))


@pytest.fixture
def store(database):
    return Store(database)


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("owner", "person", "uploads", "told"),
    [
        ("lab", "ann", 4, "your uploads"),
        ("server {}", "ann", 4, "your uploads"),
        ("lab", "member {}", 8, "the uploads here"),
        ("server {}", "member {}", 20, "everyone's uploads"),
    ],
)
def test_uploads_stop_at_their_share_and_fetched_texts_keep_the_rest(store, owner, person, uploads, told):
    refusal = store.upload_until_refused(owner, person)
    assert refusal.startswith(told)
    assert "PAPERBOT_TEXT_MEGABYTES" in refusal
    assert (store.count(Origin.UPLOADED), store.count(Origin.FETCHED)) == (uploads, 40 - uploads)


def test_a_full_share_stops_nobody_else_and_removing_frees_it(store):
    store.upload_until_refused("lab", "ann")
    store.save(Origin.UPLOADED, "lab", "ben")
    with store.database.write() as session:
        row = added_by(session, Person("discord", "", "ann"))[0]
        erase_papers(session, [row], {row.id: Copies(None, ())})
    store.save(Origin.UPLOADED, "lab", "ann")
    assert store.count(Origin.UPLOADED) == 5


def test_uploads_leave_room_for_fetched_texts_beside_many_loaded_ones(store):
    for _ in range(30):
        store.save(Origin.LOADED)
    store.upload_until_refused("server {}", "member {}")
    assert [store.count(origin) for origin in Origin] == [5, 30, 5]


def test_uploads_that_are_over_their_share_already_all_stay(store):
    store.room *= 10
    for _ in range(30):
        store.save(Origin.UPLOADED, "lab", "ann")
    store.room //= 10
    store.upload_until_refused("lab", "ann")
    store.save(Origin.FETCHED)
    assert (store.count(Origin.UPLOADED), store.count(Origin.FETCHED)) == (30, 10)


def test_a_fetch_that_ends_late_does_not_replace_an_upload(store):
    store.save(Origin.UPLOADED, "lab", "ann")
    with store.database.write() as session:
        save_text(session, str(store.made), TEXT, Origin.FETCHED, NOW, store.room)
    assert store.count(Origin.UPLOADED) == 1


def test_a_refused_file_adds_no_paper_and_keeps_the_earlier_version(database, tmp_path):
    library, draft = library_of(database, tmp_path), another("Draft")
    add_for(library, HERE, ANN, replace(draft, pages=draft.pages[:1]))
    with database.read() as session:
        before = stored_texts(session)
    for manuscript in (draft, another("Other", "nets")):
        with pytest.raises(NoRoom, match="remove this paper from the library"):
            add_for(library, HERE, ANN, manuscript, room=10_000)
    with database.read() as session:
        assert (stored_texts(session), len(added_by(session, ANN))) == (before, 1)


def test_a_file_for_anothers_paper_counts_against_its_sender_and_is_the_one_read(database, tmp_path):
    library, draft = library_of(database, tmp_path), another("Draft")
    [paper_id] = add_for(library, HERE, ANN, replace(draft, pages=draft.pages[:1])).papers
    add_for(library, HERE, BEN, draft, now=NOW + timedelta(hours=1))
    with database.read() as session:
        [anns], [bens] = (
            stored_texts(session, [row.id for row in added_by(session, person)]) for person in (ANN, BEN)
        )
    assert anns.digest != bens.digest
    view = library.seen_by(Viewer(HERE))
    texts = Texts(database, PassageIndex(tmp_path / "passages", None, ""))
    assert texts.of(view.snapshot(), view.paper(paper_id)).stored == bens
