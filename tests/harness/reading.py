"""A lab that reads made-up papers, for tests of picks, posts, lists and queues."""

from datetime import datetime, timedelta

import pytest

from bot.store.scope import Channel, Person
from tests.harness import made_up
from tests.harness.library import add, library_of
from tests.harness.replies import words
from tests.harness.talk import DM, HERE, Talk

# The same ids, in another workspace.
ELSEWHERE, NAMESAKE = Channel("slack", "T2", "C1"), Person("slack", "T2", "U1")


class Lab(Talk):
    """It starts on Monday 2 March 2026 at 08:00 UTC."""

    def __init__(self, database, folder, records=None, foreground=None, **options):
        library = library_of(database, folder, made_up.papers(8) if records is None else records, **options)
        super().__init__(database, library, foreground=foreground, channel=HERE)

    def load(self, records, name="more"):
        add(self.database, records, name)
        self.library.embed()
        self.library.refresh()

    def id_of(self, name):
        catalogue = self.library.snapshot().catalogue
        return next(i for i, label in zip(catalogue.ids, catalogue.labels, strict=True) if name in label)

    def titles(self, reply):
        return [self.library.paper(paper_id).label for paper_id in reply.conversation.papers]

    def hear(self, text, channel=DM, *person, **more):
        """In a DM, where the conversation goes on."""
        return super().hear(text, channel, *person, **more)

    def save(self, name, *arguments):
        return self.press(f"1:save:{self.id_of(name)}", *arguments)

    def at(self, moment):
        """Runs what is due at this UTC time, as in "03-02 09:00"."""
        self.now = datetime.fromisoformat(f"2026-{moment}Z")
        self.worker.run_due()

    def days(self, count):
        """Runs at 09:00 UTC, `count` times."""
        for _ in range(count):
            nine = self.now.replace(hour=9, minute=0, second=0)
            self.now = nine + timedelta(days=nine <= self.now)
            self.worker.run_due()

    def send(self, *arguments, **more):
        reply = super().send(*arguments, **more)
        assert "went wrong on my side" not in words(reply)
        ids = [one.id for block in reply.blocks for one in getattr(block, "buttons", ())]
        assert len(ids) == len(set(ids))
        return reply


@pytest.fixture
def lab(database, tmp_path):
    return Lab(database, tmp_path)
