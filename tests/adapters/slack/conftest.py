import pytest

from bot.chat.button_ids import button
from bot.chat.reply import Buttons, Card, Reply, text
from bot.intents.conversation import Conversation
from tests.harness.slack import SlackStandIn
from tests.harness.slack_bot import running_bot

CARD = Reply(
    (
        Card("Sorting Socks", "https://example.org/socks", "Ada Example · SOCK 2031", text("We sort socks.")),
        Buttons((button("Abstract", "abstract", "p1"), button("Ask", "ask", "p1"))),
    ),
    conversation=Conversation(("p1",), "p1"),
)


class ScriptedChat:
    """Answers with `reply`, or with what it returns if it is a function."""

    def __init__(self):
        self.reply = CARD
        self.requests = []
        self.anchors = []
        self.left = []

    def handle(self, request):
        self.requests.append(request)
        return self.reply(request) if callable(self.reply) else self.reply

    def uninstalled(self, platform, workspace, when):
        self.left.append(workspace)

    def posted(self, channel, anchor, reply):
        self.anchors.append((channel.id, anchor))


@pytest.fixture
def slack():
    with SlackStandIn() as stand_in:
        yield stand_in
    assert stand_in.malformed == []


@pytest.fixture
def chat():
    return ScriptedChat()


@pytest.fixture
def bot(slack, chat, database):
    with running_bot(slack, chat, database) as running:
        yield running
