"""The sign that the bot is at work comes, and goes again."""

from dataclasses import replace

import pytest

from bot.chat.reply import say
from tests.adapters.slack.conftest import CARD

pytestmark = [pytest.mark.usefixtures("bot"), pytest.mark.filterwarnings("error:.*deprecated:UserWarning")]


@pytest.fixture(params=["agent", "plain app"])
def busy(request, slack):
    """Gives the messages that show the sign now."""
    slack.is_agent = request.param == "agent"
    if slack.is_agent:
        return lambda: [place for place, status in dict(slack.statuses).items() if status == "processing"]
    return lambda: list(slack.reactions)


@pytest.mark.parametrize(
    "ending", [lambda: CARD, lambda: None, lambda: 1 / 0], ids=["reply", "silence", "crash"]
)
def test_it_lasts_as_long_as_a_slow_request(slack, chat, busy, ending):
    seen = []

    def slowly(request):
        seen.extend(slack.wait(busy, 10))
        return ending()

    chat.reply = slowly
    asked = slack.mention("socks").payload["event"]["ts"]
    slack.wait(lambda: seen and not busy(), 10)
    assert seen == [("C1", asked)]


def test_it_stays_until_the_late_reply(slack, chat, bot, busy):
    announced = []
    chat.reply, chat.shown = replace(say("Reading…"), waiting="w1"), announced.append
    slack.mention("socks").answer()
    slack.wait(lambda: announced)
    assert busy()
    bot.platform.late.answer(chat.requests[0].channel, chat.requests[0].address, CARD)
    assert not busy()
