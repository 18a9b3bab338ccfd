"""Chat with its task worker and late replies, in this process and on a clock that tests turn."""

from dataclasses import replace

from bot.jobs.late_replies import LateReplies
from bot.jobs.task_worker import TaskWorker
from bot.papers.record import Paper, Record
from bot.search.passages.index import PassageIndex
from bot.search.passages.texts import Texts
from bot.sources.live.archives import Archives
from bot.tasks.kinds import Lane
from tests.harness.library import library_of
from tests.harness.replies import words
from tests.harness.talk import Talk


def listed(manuscript, **links):
    return Paper(
        id="a", title=manuscript.title, authors=manuscript.authors, abstract=manuscript.abstract, **links
    )


def record(manuscript, **links):
    return Record(title=manuscript.title, authors=manuscript.authors, abstract=manuscript.abstract, **links)


class Desk(Talk):
    """It is its own platform too, which has `files` and keeps the `late` replies."""

    is_ready = True

    def __init__(self, database, folder, reader, records, http, services):
        texts = Texts(database, PassageIndex(folder / "passages", None, database.name))
        super().__init__(database, library_of(database, folder, records), reader, texts=texts)
        self.backend = replace(self.backend, fetches=True)
        self.restart()
        self.files, self.late = {}, []
        services = replace(services, sleep=lambda seconds: self.wait(seconds=seconds))
        archives = Archives(http, services, database, self.backend.clock)
        self.tasks = TaskWorker(self.backend, archives, 10**9, {"slack": self})
        self.replies = LateReplies(self.backend, self.chat, {"slack": self})

    def answer(self, channel, address, reply):
        self.late.append(words(reply))

    def download(self, channel, address):
        return self.files[address]

    def start_tasks(self):
        while self.tasks.start_next(Lane.PAPERS):
            pass

    def answer_to(self, text, **more):
        """The last reply, for which it waits as the terminal does."""
        reply = self.hear(text, **more)
        while reply.waiting:
            reply = self.replies.wait_for(reply.waiting, self.tasks)
        return words(reply)

    def paper(self, manuscript):
        snapshot = self.library.snapshot()
        [found] = snapshot.papers(snapshot.catalogue.names.by_title(manuscript.title))
        return found
