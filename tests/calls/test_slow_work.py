"""Slow work says "pending", and the same call again gives its result without doing it twice."""

from threading import Event

import pytest

from bot.calls.caller import CallFailed
from bot.papers.record import Record
from bot.tasks.kinds import Lane
from tests.harness.library import add
from tests.harness.pdfs import another

QUERY = "/export.arxiv.org/api/query"


class Idle:
    """As when another process's worker is always quicker."""

    def start_next(self, lane, keys=None):
        return False


def test_it_is_pending_until_the_archive_answers_and_asks_only_once(archive, call):
    links = [f"arxiv.org/abs/{archive.publish(another('Slowcoach'))}"]
    answer, may_answer = archive.routes[QUERY], Event()
    archive.routes[QUERY] = lambda request: may_answer.wait(60) and answer(request)
    for _ in range(2):
        pending = call("add_papers", links=links, patience=0)
        assert pending["status"] == "pending"
        assert "same call again" in pending["notice"]
    may_answer.set()
    for _ in range(2):
        [paper] = call("add_papers", links=links)["papers"]
        assert paper["title"].startswith("Slowcoach")
    assert len(archive.asked_for(QUERY)) == 1


def test_another_process_may_do_the_work(lab, archive, call):
    links = [archive.publish(another("Elsewhere"))]
    assert call("add_papers", links=links, patience=0, worker=Idle())["status"] == "pending"
    assert lab.tasks.start_next(Lane.PAPERS)
    assert len(call("add_papers", links=links, worker=Idle())["papers"]) == 1


def test_a_failure_is_told_again_without_another_attempt(archive, call):
    archive.publish(another("Other"))
    first = call("add_papers", links=["2501.09999"])
    requests = len(archive.requests)
    assert first["failures"]
    assert call("add_papers", links=["2501.09999"]) == first
    assert len(archive.requests) == requests


def test_a_removed_paper_can_be_added_again_at_once(lab, archive, call):
    links = [archive.publish(another("Boomerang"))]
    [paper] = call("add_papers", links=links)["papers"]
    call("remove_paper", id=paper["id"])
    lab.wait(seconds=10)
    assert len(call("add_papers", links=links)["papers"]) == 1


def test_a_text_is_fetched_once_and_a_missing_one_has_its_cause(lab, archive, call):
    manuscript = another("Fetched")
    present = Record(title=manuscript.title, arxiv_id=archive.publish(manuscript))
    add(lab.database, [present, Record(title="A Paper Whose Text Was Lost", arxiv_id="2501.09999")], "texts")
    ids = [call("lookup_paper", name=name)["papers"][0]["id"] for name in (present.arxiv_id, "2501.09999")]

    found = call("search_text", ids=ids[:1], question="which optimizer is used?")
    assert any("Adafactor" in passage["text"] and passage["page"] for passage in found["passages"])
    assert call("read_section", id=ids[0], section="Introduction")["passages"]
    assert len(archive.asked_for(f"pdf/{present.arxiv_id}")) == 1

    lab.wait(seconds=10)
    with pytest.raises(CallFailed, match="couldn't read the full text, as"):
        call("read_section", id=ids[1])
    requests = len(archive.requests)
    assert call("search_text", ids=ids[1:], question="which optimizer?")["unread"][0]["cause"]
    assert len(archive.requests) == requests
