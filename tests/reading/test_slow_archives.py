"""Every request ends, and one archive holds up no other."""

import threading

import pytest

from bot.chat.dispatch import run
from bot.chat.request import Kind
from bot.intents.intent import ById, Compare
from bot.jobs.bulk_fetching import fetch_all
from bot.sources.listing import SourceError
from bot.sources.live import archives as live
from bot.sources.live import fetching
from bot.sources.live.archives import Unavailable, Urgency
from bot.store.tables.tasks import WaitingReply
from bot.tasks import queue
from bot.tasks.kinds import Attachment, FetchText
from tests.harness.archive import Reply, Trickle
from tests.harness.pdfs import TIDENET, another, pdf_of
from tests.harness.replies import words
from tests.harness.servers import wait_until
from tests.reading.desk import record

STUCK = [another(f"Stuck{name}", name) for name in ("oars", "ropes", "sails", "masts")]
ACL = [f"https://aclanthology.org/2024.acl-long.{number}.pdf" for number in range(len(STUCK))]
HEALTHY = "https://proceedings.mlr.press/v1/tide24a/tide24a.pdf"


def route(address):
    return address.removeprefix("https:/")


@pytest.fixture
def desk(mirror, desk_with):
    """Its papers at the ACL Anthology hang, and TideNet's archive answers."""
    mirror.routes |= {route(address): mirror.hang for address in ACL}
    mirror.routes[route(HEALTHY)] = pdf_of(TIDENET)
    stuck = [record(paper, pdf=address) for paper, address in zip(STUCK, ACL, strict=True)]
    return desk_with([*stuck, record(TIDENET, pdf=HEALTHY)])


def compare(desk, papers):
    """As the button "Read their full texts" does."""
    intent = Compare(tuple(ById(desk.paper(paper).id) for paper in papers), "which optimizer?", whole=True)
    request = desk.request(Kind.MESSAGE)
    reply = run(request.actor(desk.backend), request, [intent])
    desk.chat.shown(reply)
    return reply


def test_a_text_a_link_and_an_upload_are_answered_while_another_archive_hangs(mirror, desk):
    compare(desk, STUCK)
    desk.start_tasks()
    wait_until(lambda: mirror.asked_for("aclanthology"))
    assert "Adafactor" in desk.answer_to("which optimizer does TideNet use?")
    assert "Added 1 paper" in desk.answer_to(f"arxiv.org/abs/{mirror.publish(another('Linked', 'nets'))}")
    desk.files["here"] = pdf_of(another("Dropped", "kettles"))
    assert "Added 1 paper" in desk.answer_to("", attachments=(Attachment("a.pdf", "here"),))
    keys = {FetchText(desk.paper(paper).id).key for paper in STUCK}
    with desk.database.read() as session:
        assert queue.unfinished(session, keys) == keys
    assert len(mirror.asked_for("aclanthology")) == 1


def test_paperbot_fetch_does_not_wait_for_one_archive_either(desk):
    fetched = fetch_all(desk.tasks, [desk.paper(paper) for paper in (*STUCK, TIDENET)])
    assert next(fetched) == (desk.paper(TIDENET), None)
    fetched.close()


@pytest.mark.parametrize("how", ["silent", Trickle(), Trickle(b"HTTP/1.0 200 OK\r\nServer: ")])
def test_a_request_for_many_texts_waits_for_a_stuck_archive_once(mirror, desk, monkeypatch, how):
    monkeypatch.setattr(live, "_DOWNLOAD_SECONDS", 0.3)
    if how != "silent":
        mirror.routes |= {route(address): how for address in ACL}
    assert not desk.replies.wait_for(compare(desk, STUCK).waiting, desk.tasks).waiting
    assert len(mirror.asked_for("aclanthology")) == 1
    assert "the ACL Anthology does not answer in time" in desk.answer_to(
        "which optimizer does Stuckoars use?"
    )

    monkeypatch.undo()
    mirror.routes[route(ACL[0])] = pdf_of(STUCK[0])
    desk.wait(minutes=6)
    assert "Adafactor" in desk.answer_to("which optimizer does Stuckoars use?")


@pytest.mark.both_databases
def test_a_waiting_reply_keeps_an_outcome_that_is_forgotten_and_asked_for_again(mirror, desk):
    mirror.routes[route(ACL[0])] = Reply(status=503)
    early, late = (FetchText(desk.paper(paper).id) for paper in (STUCK[0], TIDENET))
    compare(desk, [STUCK[0], TIDENET])
    desk.tasks.finish([early.key])
    desk.wait(minutes=30)
    with desk.database.write() as session:
        queue.forget_old_tasks(session, desk.now)
        queue.enqueue(session, early, desk.now)
    desk.tasks.finish([late.key])
    desk.replies.send_ready()
    [reply] = desk.late
    assert "and the full texts that I have" in reply
    assert "couldn't read the full text of 1 paper, as the ACL Anthology is down (HTTP 503)" in reply


def test_a_reply_that_an_earlier_release_left_waiting_is_sent(desk):
    waiting = desk.hear("which optimizer does TideNet use?").waiting
    with desk.database.write() as session:
        row = session.get_one(WaitingReply, waiting)
        row.data = {name: value for name, value in row.data.items() if name != "outcomes"}
    assert "Adafactor" in words(desk.replies.wait_for(waiting, desk.tasks))


def test_an_upload_whose_download_hangs_is_given_up(mirror, desk, monkeypatch):
    monkeypatch.setattr("bot.jobs.task_worker._UPLOAD_SECONDS", 0.05)
    monkeypatch.setattr(desk, "download", lambda channel, address: mirror.closing.wait())
    assert "its download is too slow" in desk.answer_to("", attachments=(Attachment("a.pdf", "here"),))


def test_a_task_that_is_out_of_time_leaves_the_line(mirror, replica, monkeypatch):
    archives = replica()
    mirror.routes[route(ACL[0])] = mirror.hang
    threading.Thread(target=pytest.raises, args=(SourceError, archives.get, ACL[0])).start()
    wait_until(lambda: mirror.requests)
    monkeypatch.setattr(live, "_TASK_SECONDS", 0.05)
    with pytest.raises(Unavailable, match="my time ran out before my turn at the ACL Anthology"):
        archives.for_task(Urgency.AWAITED).get(ACL[1])


def test_an_archives_own_papers_go_before_second_choices_and_prefetching(mirror, replica):
    archives, go_on = replica(), threading.Event()
    mirror.routes |= {route(address): lambda request: go_on.wait() and b"" for address in ACL}
    awaited = archives.for_task(Urgency.AWAITED)
    clients = [awaited, archives.for_task(Urgency.AHEAD_OF_TIME), awaited.as_second_choice(), awaited]
    threads = [
        threading.Thread(target=each.get, args=[link]) for each, link in zip(clients, ACL, strict=True)
    ]
    threads[0].start()
    wait_until(lambda: mirror.requests)
    for thread in threads[1:]:
        thread.start()
    wait_until(lambda: len(archives.locks["the ACL Anthology"]._waiting) == 3)
    go_on.set()
    for thread in threads:
        thread.join()
    assert [request.path for request in mirror.requests] == [route(ACL[n]) for n in (0, 3, 2, 1)]


def test_restarts_in_good_order_use_up_no_attempts(mirror, desk_with):
    mirror.routes[route(ACL[0])] = mirror.hang
    desk = desk_with([record(STUCK[0], pdf=ACL[0])])
    waiting = desk.hear("which optimizer does Stuckoars use?").waiting
    for restart in range(1, 4):
        desk.start_tasks()
        wait_until(lambda restart=restart: len(mirror.requests) == restart)
        desk.tasks.stop()
        desk = desk_with()
        desk.wait(seconds=10 * restart)
    mirror.routes[route(ACL[0])] = pdf_of(STUCK[0])
    assert "Adafactor" in words(desk.replies.wait_for(waiting, desk.tasks))


def test_a_listing_that_trickles_is_given_up(mirror, replica, monkeypatch):
    monkeypatch.setattr(fetching, "_DOWNLOAD_SECONDS", 0.1)
    mirror.routes["/neurips.cc/list"] = Trickle()
    archives = replica()
    with pytest.raises(SourceError, match=r"the reply of neurips\.cc took over"):
        fetching.Fetcher(archives.http, archives.services).service("neurips.cc", "/list")
