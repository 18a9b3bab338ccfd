from datetime import timedelta

import pytest

from bot.ingest.loading import load, remove_source
from bot.ingest.source_refresh import follow_settings, refresh_followed
from bot.sources.listing import ReadOptions, Services
from bot.store.sources import list_sources
from tests.harness.archive import Reply
from tests.harness.library import NOW
from tests.ingest.records import papers_in
from tests.sources.mirror import Mirror
from tests.sources.samples import client
from tests.sources.test_tables import OBJECTS

DAILY = "/huggingface.co/api/daily_papers"
DAY = timedelta(days=1)


class Followed:
    def __init__(self, database, mirror):
        self.database, self.mirror = database, mirror
        mirror.routes[DAILY] = OBJECTS[:2]
        note = follow_settings("hf:daily", ReadOptions(venue="ICML"), only_completing=False)
        load(database, mirror.read("hf:daily"), NOW, follow=note)

    def refresh(self, reply, after):
        """Returns how many requests it made."""
        self.mirror.routes[DAILY] = reply
        self.mirror.requests.clear()
        services = Services(mirror=self.mirror.url, sleep=self.mirror.pauses.append)
        refresh_followed(self.database, client(), services, lambda: NOW + after)
        return len(self.mirror.requests)

    @property
    def source(self):
        with self.database.read() as session:
            return list_sources(session)[0].row


@pytest.fixture
def followed(database):
    with Mirror() as mirror:
        yield Followed(database, mirror)


@pytest.mark.both_databases
def test_a_source_is_read_once_a_day_with_its_options(followed, database):
    assert [followed.refresh(OBJECTS[2:], DAY * part) for part in (0.5, 1, 1.5)] == [0, 1, 0]
    assert [paper.venue for paper in papers_in(database)].count("ICML") == 2
    assert len(papers_in(database)) == 4


@pytest.mark.parametrize(
    "reply",
    [[], {"count": 9, "results": OBJECTS[:1]}, OBJECTS[:1], Reply(status=500), "<html><title>Log in</title>"],
    ids=["empty", "cut off", "fewer", "error", "login page"],
)
def test_a_poor_refresh_deletes_nothing(followed, database, reply):
    ids = [paper.id for paper in papers_in(database)]
    assert followed.refresh(reply, DAY)
    assert [paper.id for paper in papers_in(database)] == ids


def test_a_failed_refresh_is_shown_and_tried_again_later(followed):
    followed.refresh(Reply(status=403), DAY)
    assert "HTTP 403" in followed.source.refresh_problem
    assert [followed.refresh(OBJECTS, DAY + timedelta(hours=hours)) for hours in (1, 3)] == [0, 1]
    assert followed.source.refresh_problem is None


def test_a_source_that_is_removed_during_its_download_stays_away(followed, database):
    assert followed.refresh(lambda request: remove_source(database, "hf:daily") and OBJECTS, DAY) == 1
    assert (papers_in(database), followed.refresh(OBJECTS, 3 * DAY)) == ([], 0)
