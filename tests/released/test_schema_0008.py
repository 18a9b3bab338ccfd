"""What became of the added papers, threads and unfinished work that schema 0008 stored."""

import pytest
from sqlmodel import select

from bot.chat.store.deferred_requests import taken_up
from bot.jobs.late_replies import LateReplies
from bot.jobs.task_worker import TaskWorker
from bot.sources.listing import Services
from bot.sources.live.archives import Archives
from bot.store.scope import Channel
from bot.store.tables.tasks import TaskRow, WaitingReply
from bot.stored_values import decode
from tests.harness.pdfs import another, pdf_of
from tests.harness.replies import controls
from tests.harness.talk import BEN, CAI, DM
from tests.operating.world import ADA, BO, CLUB, LAB, text_of
from tests.privacy.remains import tables_with

pytestmark = [
    pytest.mark.both_databases,
    pytest.mark.parametrize("folder", ["0.1.0-schema-0008"], indirect=True),
]
SEMINAR = Channel("slack", "T1", "C7")


def sees(bot, name, *where):
    return f"{name}: Telling" in bot.say(f"/paper Petra {name}sen", *where)


class LateFile:
    is_ready = True

    def download(self, channel, address):
        return pdf_of(another("Latecomer"))


def test_an_upload_stays_with_whoever_added_it_and_a_link_with_its_workspace(bot):
    for name in ("QueuedDraft", "SavedDraft", "PersonalDraft"):
        assert sees(bot, name, LAB, ADA)
        assert not sees(bot, name, LAB, BEN)
        assert not sees(bot, name, SEMINAR, CAI)
    assert sees(bot, "LinkedPreprint", LAB, BEN)
    assert sees(bot, "ClubbedDraft", Channel("discord", "", "555", direct=True), BO)


def test_lists_and_queues_keep_the_uploads_that_they_held(bot):
    queue, saved = bot.ask("/daily queue", SEMINAR, CAI), bot.ask("/saved", DM, BEN)
    for listing, name, where in ((queue, "QueuedDraft", (SEMINAR, CAI)), (saved, "SavedDraft", (DM, BEN))):
        card = bot.click(listing, f"Open a paper 1. {name}", *where, private=True)
        assert "Little is known" in text_of(bot.click(card, "Abstract", *where, private=True))
    assert "no longer" in text_of(bot.click(queue, "Open a paper 1.", LAB, CAI))


def test_one_click_shares_an_upload_again(bot):
    card = bot.ask("/paper Petra SavedDraftsen", LAB, ADA)
    assert "with this workspace" in text_of(bot.click(card, "Share here again", LAB, ADA, private=True))
    assert sees(bot, "SavedDraft", SEMINAR, CAI)
    for name in ("SavedDraft", "PersonalDraft"):
        assert "Share here again" not in controls(bot.ask(f"/paper Petra {name}sen", LAB, ADA))
    assert "Share here again" in controls(bot.ask("/paper Petra ClubbedDraftsen", CLUB, BO))


def test_a_thread_that_took_a_private_list_keeps_it_for_its_owner_alone(bot):
    assert "Moss Maps" not in text_of(bot.hear("the first one", SEMINAR, BEN, anchor="whispered"))
    assert "Moss Maps" in text_of(bot.hear("the first one", SEMINAR, ADA, anchor="whispered"))
    assert "Bees" in text_of(bot.hear("the first one", LAB, BEN, anchor="listed"))


def test_unfinished_work_goes_on_for_its_channel_alone(bot, known):
    bot.wait(minutes=1)
    worker = TaskWorker(
        bot.backend, Archives(None, Services(), bot.database, bot.backend.clock), 10**9, {"slack": LateFile()}
    )
    reply = LateReplies(bot.backend, bot.chat, {}).wait_for(known["waiting"]["upload"], worker)
    assert "Added 1 paper for this channel" in text_of(reply)
    assert sees(bot, "Latecomer", SEMINAR, CAI)
    assert not sees(bot, "Latecomer", LAB, BEN)


def test_unfinished_work_is_deleted_with_its_person(bot):
    assert tables_with(bot.database, "late.pdf") == {"task", "waiting_reply"}
    bot.click(bot.ask("/saved delete", LAB, BEN), "Delete everything", LAB, BEN)
    assert not tables_with(bot.database, "late.pdf") | tables_with(bot.database, BEN.id + "'")


def test_buttons_that_stored_an_intent_work_and_an_old_undo_has_expired(bot, known):
    buttons = known["buttons"]
    assert "Forecasting Swarms" in text_of(bot.press(buttons["share"]))
    assert bot.press(buttons["export"]).files[0].content.count(b"Bees") >= 3
    assert "It is by" in text_of(bot.press(buttons["shareanswer"]))
    assert "has expired" in text_of(bot.press(buttons["undo"], SEMINAR))


def test_a_conversation_goes_on_with_its_search(bot):
    assert "orals" in text_of(bot.hear("only orals", DM))


def test_every_waiting_request_and_its_task_can_be_read(bot, known):
    with bot.database.read() as session:
        tasks = {row.key: decode(row.data) for row in session.exec(select(TaskRow))}
        waiting = [session.get(WaitingReply, key) for key in known["waiting"].values()]
    assert all(task.key == key for key, task in tasks.items())
    for row in waiting:
        request, intents = taken_up(bot.backend, row)
        assert (request.person, len(intents)) == (BEN, 1)
        assert set(row.tasks) <= tasks.keys()
