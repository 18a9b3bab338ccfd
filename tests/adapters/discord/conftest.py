import threading

import pytest

from bot.chat.reply import say
from tests.harness.discord import DiscordStandIn
from tests.harness.discord_bot import RunningBot


class ScriptedChat:
    """Gives `reply` to everything, once `open` is set, and notes what it was asked."""

    def __init__(self):
        self.open = threading.Event()
        self.reset()

    def reset(self):
        self.reply, self.suggestions = say("an answer"), []
        self.requests, self.anchors, self.completions = [], [], []
        self.open.set()

    def handle(self, request):
        self.requests.append(request)
        self.open.wait(60)
        if isinstance(self.reply, Exception):
            raise self.reply
        return self.reply

    def posted(self, channel, anchor, reply):
        self.anchors.append((channel.id, anchor))

    def suggest(self, channel, command, option, typed, person):
        self.completions.append((command, option, typed))
        self.open.wait(60)
        return self.suggestions


@pytest.fixture(scope="module")
def running():
    chat = ScriptedChat()
    with DiscordStandIn() as discord, RunningBot(discord, chat) as bot:
        yield discord, chat, bot


@pytest.fixture
def discord(running):
    stand_in = running[0]
    yield stand_in
    stand_in.heal()
    refused, stand_in.refused = stand_in.refused, []
    assert not refused


@pytest.fixture
def chat(running):
    running[1].reset()
    return running[1]


@pytest.fixture
def room(discord):
    return discord.room()
