"""People in channels of every kind, on the real router, tasks and posts, with all that each of them sees."""

from dataclasses import dataclass, field, replace

import httpx

from bot.answers.question_answering import Answerer
from bot.chat.reply import Placement
from bot.chat.request import Kind
from bot.jobs.late_replies import LateReplies
from bot.jobs.task_worker import TaskWorker
from bot.models.lazy_loading import Provider
from bot.search.passages.index import PassageIndex
from bot.search.passages.texts import Texts
from bot.sources.listing import Services
from bot.sources.live.archives import Archives
from bot.store.scope import Channel, Person, Readers
from bot.tasks.kinds import Attachment
from tests.harness import made_up
from tests.harness.library import library_of
from tests.harness.pdfs import pdf_of
from tests.harness.talk import Talk


@dataclass(frozen=True)
class Room:
    channel: Channel
    members: tuple
    readers: Readers
    parent: str = ""
    # Those who read along, and belong to another organisation.
    outsiders: tuple = ()

    @property
    def everyone(self):
        return {*self.members, *self.outsiders}


ANN, BEN, CAI = SLACKERS = tuple(Person("slack", "T1", name) for name in ("U1", "U2", "U3"))
NAMESAKE = Person("slack", "T2", "U1")
DEE, ELI, FAY = GAMERS = tuple(Person("discord", "", name) for name in ("77", "78", "79"))

GENERAL = Room(Channel("slack", "T1", "C1"), SLACKERS, Readers.WORKSPACE)
REVIEWERS = Room(Channel("slack", "T1", "C2"), (ANN, BEN), Readers.MEMBERS)
GROUP_DM = Room(Channel("slack", "T1", "G1"), (BEN, CAI), Readers.MEMBERS)
PARTNERS = Room(Channel("slack", "T1", "C3"), (ANN, CAI), Readers.OUTSIDERS, outsiders=(NAMESAKE,))
ABROAD = Room(Channel("slack", "T2", "C1"), (NAMESAKE,), Readers.WORKSPACE)
LOBBY = Room(Channel("discord", "900", "901"), GAMERS, Readers.WORKSPACE)
STAFF = Room(Channel("discord", "900", "902"), (DEE, ELI), Readers.MEMBERS)
STAFF_THREAD = Room(Channel("discord", "900", "903"), (DEE, ELI), Readers.PARENT_CHANNEL, parent="902")
PRIVATE_THREAD = Room(Channel("discord", "900", "904"), (DEE, FAY), Readers.MEMBERS, parent="901")
OTHER_SERVER = Room(Channel("discord", "800", "801"), (ELI, FAY), Readers.WORKSPACE)


def dm_of(person):
    return Room(Channel(person.platform, person.workspace, f"D{person.id}", True), (person,), Readers.MEMBERS)


SLACK_ROOMS = (GENERAL, REVIEWERS, GROUP_DM, PARTNERS, ABROAD, *map(dm_of, (*SLACKERS, NAMESAKE)))
DISCORD_ROOMS = (LOBBY, STAFF, STAFF_THREAD, PRIVATE_THREAD, OTHER_SERVER, *map(dm_of, GAMERS))


@dataclass
class Shown:
    reply: object
    room: Room
    thread: str
    to: set
    is_private: bool
    asked: str = ""


@dataclass
class _Files:
    by_name: dict = field(default_factory=dict)
    is_ready: bool = True

    def download(self, channel, address):
        return self.by_name[address]


class Community(Talk):
    def __init__(self, database, folder, archive):
        library = library_of(database, folder, made_up.papers(2))
        self.texts = Texts(database, PassageIndex(folder / "index" / "passages"))
        super().__init__(database, library)
        answerer = Answerer(Provider(lambda: None), None, self.texts)
        self.backend = replace(self.backend, answerer=answerer, fetches=True)
        self.restart()
        self.shown, self.files, self._http = [], _Files(), httpx.Client()
        archives = Archives(self._http, Services(mirror=archive.url), database, self.backend.clock)
        senders = dict.fromkeys(("slack", "discord"), self.files)
        self.tasks = TaskWorker(self.backend, archives, 10**9, senders)
        self.late = LateReplies(self.backend, self.chat, senders)

    def close(self):
        self.tasks.stop()
        self._http.close()
        self.texts.index.close()

    def mention(self, person, room, text, thread="1", **more):
        return self.act(Kind.MESSAGE, person, room, thread, text=text, **more)

    def command(self, person, room, line):
        command, _, text = line.removeprefix("/").partition(" ")
        return self.act(Kind.COMMAND, person, room, "", command=command, text=text)

    def push(self, person, shown, button):
        where = shown.room, shown.thread
        return self.act(Kind.CLICK, person, *where, button=button, on_private_message=shown.is_private)

    def upload(self, person, room, manuscript, text="", **more):
        name = f"{manuscript.title.partition(':')[0]}.pdf"
        self.files.by_name[name] = pdf_of(manuscript)
        return self.mention(person, room, text, attachments=(Attachment(name, name),), **more)

    def act(self, kind, person, room, thread, *, waits=True, **fields):
        """The last reply, once any slow work is done."""
        self.wait(seconds=5)
        thread = "" if room.channel.direct else thread
        if kind is Kind.MESSAGE and room.outsiders:
            fields["has_outsiders"] = True
        reply = self.send(
            kind,
            room.channel,
            person,
            anchor=thread,
            parent_channel=room.parent,
            readers=room.readers,
            **fields,
        )
        shown = self._show(reply, kind, person, room, thread, fields)
        while waits and reply.waiting:
            reply = self.late.wait_for(reply.waiting, self.tasks)
            shown = self._show(reply, kind, person, room, thread, fields)
        return shown

    def next_day(self, rooms):
        by_channel = {room.channel: room for room in rooms}
        for channel, post in self.after(days=1):
            room = by_channel[channel]
            self.shown.append(Shown(post, room, str(len(self.posts[channel])), room.everyone, False))

    def _show(self, reply, kind, person, room, thread, fields):
        """Where the adapters put it."""
        is_open = {
            Placement.PUBLIC: True,
            Placement.USUAL: kind is Kind.MESSAGE,
            Placement.REPLACE: not fields.get("on_private_message"),
        }.get(reply.placement, False)
        if is_open and thread:
            self.chat.posted(room.channel, thread, reply)
        shown = Shown(reply, room, thread, room.everyone if is_open else {person}, not is_open)
        shown.asked = (
            f"{person.id} in {room.channel.id}/{thread}: {fields.get('text') or fields.get('button')}"
        )
        self.shown.append(shown)
        return shown
