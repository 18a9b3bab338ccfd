"""Each invented or listed paper's card and abstract keep within both platforms' limits."""

import asyncio
import re

import pytest
from discord.http import handle_message_parameters

from adapters.discord import render as for_discord
from adapters.slack import render as for_slack
from bot.chat.paper.paper_cards import abstract, show
from bot.chat.request import Kind, Request
from bot.intents.intent import Abstract, ById, Show
from bot.store.scope import Channel, Person
from tests.harness import discord_rules, discord_world, slack_rules, slack_state
from tests.harness.discord_api import MESSAGES
from tests.harness.discord_user import DiscordSeen

# Checking a body against Discord's OpenAPI file is slow, and bodies differ only in their text.
SCHEMA_EVERY = 99


@pytest.fixture(scope="module", params=["invented", "listings"])
def replies(request):
    """Each reply, and the words that it must show."""
    listings = request.getfixturevalue(request.param)
    request = Request(kind=Kind.CLICK, person=Person("test", "", "1"), channel=Channel("test", "", "1"))
    papers = listings.library.papers(list(listings.library.snapshot().catalogue.ids)).values()
    assert len(papers) > 300
    return [
        (handler(listings.operator, request, intent), words)
        for paper in papers
        for handler, intent, words in (
            (show, Show((ById(paper.id),)), paper.label),
            (abstract, Abstract(ById(paper.id)), paper.abstract),
        )
    ]


def letters(text):
    """Without the marks that escaping may change."""
    return re.sub(r"[\W_]+", "", text)


def test_on_slack(replies):
    for reply, words in replies:
        body = for_slack.render(reply).message
        slack_rules.check_message(body)
        assert not slack_rules.pings(body)
        assert letters(words) in letters(slack_state.Message("T1", "C1", "1.0", body).words)


def test_on_discord(replies):
    async def render_all():
        rendered = (for_discord.render(reply, for_discord.MessageLimits()) for reply, _ in replies)
        return [handle_message_parameters(**page.arguments()).payload for (page,) in rendered]

    bodies = asyncio.run(render_all())
    for body, (_, words) in zip(bodies, replies, strict=True):
        discord_rules.check_message(body)
        seen = DiscordSeen([discord_world.Message(None, body)])
        assert not seen.pings
        assert letters(words) in letters(seen.text)
    for body in bodies[::SCHEMA_EVERY]:
        discord_rules.check_schema("POST", MESSAGES, body)
