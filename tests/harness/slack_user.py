"""A User of the Slack stand-in."""

import itertools
import re
from dataclasses import dataclass, field, replace

from tests.harness import slack_rules as rules
from tests.harness.slack import SlackStandIn
from tests.harness.slack_state import TEAM, dm_channel
from tests.harness.users import Seen, User

_serial = itertools.count(100)


def _new_id(kind):
    return f"{kind}{next(_serial)}"


class SlackSeen(Seen):
    def __init__(self, user, message, files_before=0):
        self.message, self._user, self._files_before = message, user, files_before

    text = property(lambda self: self.message.words)
    labels = property(lambda self: list(self.actions))
    private = property(lambda self: bool(self.message.only_for))
    deleted = property(lambda self: self.message.deleted)
    links = property(lambda self: rules.links(self.message.blocks))
    pings = property(lambda self: rules.pings(self.message.body))

    @property
    def actions(self):
        found = {}
        for label, action in self.message.controls:
            found.setdefault(
                f"{action['placeholder']['text']} {label}" if "placeholder" in action else label, action
            )
        return found

    @property
    def markup(self):
        return "\n".join(map(rules.markup_of, rules.text_objects(self.message.blocks)))

    @property
    def files(self):
        """Those that came since the request: by DM for a private reply, else in the channel."""
        place = dm_channel(self._user.id) if self.private else self.message.channel
        return [file for file in self._user.slack.files[self._files_before :] if file.channel == place]

    def is_bold(self, words):
        return any(words in passage for passage in re.findall(r"\*([^*\n]+)\*", self.markup))


@dataclass
class SlackUser(User):
    slack: SlackStandIn = field(repr=False)
    workspace: str = TEAM
    channel: str = field(default_factory=lambda: _new_id("C"))
    id: str = field(default_factory=lambda: _new_id("U"))
    moderator: bool = True

    def __post_init__(self):
        self.slack.users[self.id]["is_admin"] = self.moderator

    def start_command(self, line, **options):
        name, _, words = line.partition(" ")
        typed = [f"{key}:{value}" if key in ("count", "which") else value for key, value in options.items()]
        files = len(self.slack.files)
        sent = self.slack.command(name, " ".join([words, *typed]).strip(), **self._where)

        def reply():
            sent.ack_seconds()
            own = self.wait(lambda: [each for each in sent.answers() if each.response_id])
            return SlackSeen(self, own[0], files)

        return reply

    def click(self, seen, label):
        action = seen.actions[seen.label(label)]
        return self._answer(lambda: self.slack.click_action(seen.message, action, user=self.id))

    def ask(self, seen, question):
        action = seen.actions[seen.label("Ask")]
        click = self.slack.click_action(seen.message, action, user=self.id)
        return self._answer(lambda: self.slack.fill_form(click, question))

    def write(self, words, *, under=None, as_bot=False, file=None):
        fields = {"thread_ts": under.message.thread_ts or under.message.ts} if under else {}
        fields |= {"files": [self.slack.file(*file, self.workspace, channel=self.channel)]} if file else {}
        fields |= {"bot_id": "BOTHER"} if as_bot else {}
        if self.channel == dm_channel(self.id):
            return self.slack.dm(words, user=self.id, team=self.workspace, **fields)
        return self.slack.mention(words, **self._where, **fields)

    def whisper_after(self, words):
        return self._answer(lambda: self.write(words))

    def preview(self, link):
        return self._answer(lambda: self.slack.paste_links(link, **self._where))

    def shortcut(self, words):
        self.slack.shortcut(words, **self._where)

    @property
    def replies(self):
        here = (self.workspace, self.channel)
        shown = (each for each in list(self.slack.shown) if (each.team, each.channel) == here)
        return [SlackSeen(self, each) for each in shown if each.only_for in (None, self.id)]

    @property
    def posts(self):
        return [SlackSeen(self, message) for message in self.slack.history(self.channel, self.workspace)]

    def close_channel(self, closed=True):
        self.slack.room(self.channel, self.workspace).archived = closed

    def wait(self, condition):
        return self.slack.wait(condition, 180)

    def colleague(self, *, moderator=False):
        return replace(self, id=_new_id("U"), moderator=moderator)

    def next_door(self):
        return replace(self, channel=_new_id("C"))

    def in_dm(self):
        return replace(self, channel=dm_channel(self.id))

    def abroad(self):
        """With this person's id and channel id, so that only the workspace tells the two apart."""
        return replace(self, workspace=_new_id("T"))

    def copy_of(self, seen):
        body = dict(seen.message.body)
        return SlackSeen(self, self.slack.add_message(self.workspace, self.channel, body, only_for=self.id))

    @property
    def _where(self):
        return {"user": self.id, "channel": self.channel, "team": self.workspace}

    def _answer(self, send):
        files = len(self.slack.files)
        return SlackSeen(self, self.wait(send().answers)[0], files)
