"""The one chat driver: people type and click through the real router, on a clock that tests turn."""

from datetime import timedelta

from adapters.discord.channel_permissions import CONVENTIONS as ON_A_SERVER
from adapters.slack.listeners import CONVENTIONS as IN_A_WORKSPACE
from bot.answers.question_answering import Answerer
from bot.chat.request import Kind, Request
from bot.chat.router import Chat
from bot.jobs.delivery import DeliveryWorker
from bot.models.lazy_loading import Provider
from bot.request_priority import Foreground
from bot.store.scope import Channel, Person, Readers
from bot.tools.actor import Lookups
from bot.tools.backend import Backend
from tests.harness.channels import Channels
from tests.harness.library import NOW
from tests.harness.replies import button_labelled, words

HERE, THERE = Channel("slack", "T1", "C1"), Channel("slack", "T1", "C2")
DM = Channel("slack", "T1", "D1", direct=True)
ANN, BEN, CAI = (Person("slack", "T1", name) for name in ("U1", "U2", "U3"))
ON_DISCORD = Person("discord", "", "77")


class Asker(Lookups):
    def __init__(self, zone=None, problem=None, manager=True, moderator=True, readers=Readers.WORKSPACE):
        self.readers = lambda: readers
        self.timezone, self.posting_problem = lambda: zone, lambda: problem
        self.may_manage_channel, self.is_moderator = lambda: manager, lambda: moderator


class Talk:
    """`channel`, `person` and `asker` hold unless a call names others."""

    def __init__(
        self,
        database,
        library,
        reader=None,
        *,
        gate=None,
        writer=None,
        texts=None,
        foreground=None,
        now=NOW,
        channel=DM,
    ):
        self.database, self.library, self.now, self._gate = database, library, now, gate
        self.channel, self.person, self.asker = channel, ANN, {}
        self.channels = Channels()
        self.posts = self.channels.posts
        answerer = Answerer(Provider(lambda: reader), writer, texts)
        self.backend = Backend(self.database, library, answerer, lambda: self.now, foreground or Foreground())
        self.restart()

    def restart(self):
        self.chat, self.worker = Chat(self.backend, self._gate), self.replica()

    def replica(self):
        return DeliveryWorker(
            self.backend,
            dict.fromkeys(("slack", "discord"), self.channels),
            per_second=10_000,
            admission=self._gate and self._gate.admission,
        )

    def hear(self, text, *where, kind=Kind.MESSAGE, **more):
        """A mention, or a line in a DM."""
        return self.send(kind, *where, text=text, **more)

    def ask(self, typed, *where, **more):
        command, _, text = typed.removeprefix("/").partition(" ")
        return self.send(Kind.COMMAND, *where, command=command, text=text, **more)

    def say(self, *arguments, **more):
        return words(self.ask(*arguments, **more))

    def press(self, packed, *where, private=False, **more):
        return self.send(Kind.CLICK, *where, button=packed, **{"on_private_message": private, **more})

    def click(self, reply, label, *where, **more):
        return self.press(button_labelled(reply, label), *where, **more)

    def send(self, *arguments, **more):
        return self.chat.handle(self.request(*arguments, **more))

    def request(self, kind, channel=None, person=None, **fields):
        """`fields` are a Request's, or an Asker's."""
        asker = {
            name: fields.pop(name) for name in ("zone", "problem", "manager", "readers") if name in fields
        }
        channel = channel or self.channel
        person = person or (ON_DISCORD if channel.platform == "discord" else self.person)
        fields.setdefault("conventions", ON_A_SERVER if channel.platform == "discord" else IN_A_WORKSPACE)
        fields["options"] = fields.get("options") or {}
        return Request(
            kind=kind, person=person, channel=channel, lookups=Asker(**self.asker | asker), **fields
        )

    def wait(self, **span):
        self.now += timedelta(**span)

    def after(self, **span):
        """Waits, runs what is due, and returns the new posts, each with its channel."""
        before = {channel: len(made) for channel, made in self.posts.items()}
        self.wait(**span)
        self.library.refresh()
        self.worker.run_due()
        return [
            (channel, post) for channel, made in self.posts.items() for post in made[before.get(channel, 0) :]
        ]
