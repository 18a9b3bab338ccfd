from dataclasses import replace

import pytest

from bot.chat.button_ids import button
from bot.chat.reply import Buttons, Card, File, Menu, Placement, Reply, paragraph, say
from bot.chat.request import COMMAND_NAMES, Kind
from bot.store.scope import Channel, Person
from tests.harness import discord_world as world

CARD = Reply(
    (
        Card("Sparse Widgets", "https://example.org/widgets", "Ada Example · ICLR 2021"),
        Buttons((button("Abstract", "abstract", "p1"), button("Ask", "ask", "p1"))),
        Menu("Open another", (button("Dense Gadgets", "card", "p2"), button("Tiny Gizmos", "card", "p3"))),
    )
)
CHART = File("areas.png", b"\x89PNG", "image/png", "Bars: vision 12, speech 3")


@pytest.fixture
def card(discord, chat, room):
    chat.reply = CARD
    shown = discord.command(room, "paper", query="widgets")
    chat.reset()
    return shown


def test_every_command_runs_bare_and_in_dms(discord):
    for name in COMMAND_NAMES:
        command = discord.commands[name]
        assert command["contexts"] == [0, 1]
        assert all(option["type"] > 2 and not option["required"] for option in command["options"])
    names = [option["name"] for option in discord.commands["daily"]["options"]]
    assert names == ["action", "time", "timezone", "days", "topics", "count", "which"]


@pytest.mark.parametrize(("name", "option"), [("paper", "query"), ("area", "topic"), ("saved", "action")])
def test_command_is_answered_privately(discord, chat, room, name, option):
    answer = discord.command(room, name, **{option: " some words "})
    (request,) = chat.requests
    assert (request.kind, request.command, request.text) == (Kind.COMMAND, name, "some words")
    assert request.person == Person("discord", "", world.ALICE)
    assert request.channel == Channel("discord", room.guild, room.id)
    assert (answer.private, answer.text, chat.anchors) == (True, "an answer", [])


def test_daily_passes_only_the_given_options(discord, chat):
    dm = discord.dm()
    discord.command(dm, "daily", action="subscribe", time="09:00", count=3)
    (request,) = chat.requests
    assert request.options == {"action": "subscribe", "time": "09:00", "count": "3"}
    assert request.channel == Channel("discord", "", dm.id, direct=True)
    assert request.lookups.may_manage_channel()
    assert request.lookups.posting_problem() is None


@pytest.mark.parametrize(
    ("rights", "manages", "moderates"),
    [
        (world.MEMBER, False, False),
        (world.MANAGE_CHANNELS, True, False),
        (world.MANAGE_MESSAGES, False, True),
        (world.MANAGE_SERVER, False, True),
    ],
)
def test_lookups_follow_the_persons_permissions(discord, chat, room, rights, manages, moderates):
    discord.command(room, "daily", rights=rights)
    lookups = chat.requests[0].lookups
    assert (lookups.may_manage_channel(), lookups.is_moderator()) == (manages, moderates)


def test_posting_problem_names_the_permission(discord, chat, room):
    discord.command(discord.room(bot_may=world.MEMBER & ~world.SEND), "daily")
    discord.command(discord.room(parent=room, bot_may=world.MEMBER & ~world.SEND_IN_THREADS), "daily")
    in_channel, in_thread = chat.requests
    assert "Send Messages under" in in_channel.lookups.posting_problem()
    assert "Send Messages in Threads" in in_thread.lookups.posting_problem()
    assert in_thread.parent_channel == room.id


def test_fifty_commands_are_acknowledged_while_the_core_is_stuck(discord, chat, room):
    chat.open.clear()
    interactions = [discord.start_command(room, "paper", query="widgets") for _ in range(50)]
    discord.wait(lambda: all(interaction.callback for interaction in interactions))
    assert not any(interaction.messages for interaction in interactions)
    chat.open.set()
    assert {discord.answer_to(interaction).text for interaction in interactions} == {"an answer"}


def test_suggestions_are_cut_at_a_word_and_limited(discord, chat, room):
    chat.suggestions = ["widget " * 30, "widget " * 31, "", *map(str, range(40))]
    choices = discord.autocomplete(room, "daily", "topics", "wid")
    assert chat.completions == [("daily", "topics", "wid")]
    assert choices[0] == {"name": ("widget " * 14).strip() + "…", "value": ("widget " * 14).strip()}
    assert [choice["value"] for choice in choices[1:]] == [str(number) for number in range(24)]


@pytest.mark.parametrize(
    ("typed", "values"),
    [("widg", ["Widgets"]), ("why widgets?", ["why widgets?", "Widgets"]), ("why widgets? " * 9, [])],
)
def test_enter_never_swaps_a_query_for_a_title_that_it_is_no_part_of(discord, chat, room, typed, values):
    chat.suggestions = ["Widgets"]
    assert [choice["value"] for choice in discord.autocomplete(room, "paper", "query", typed)] == values


def test_slow_suggestions_give_an_empty_list(discord, chat, room):
    chat.open.clear()
    assert discord.autocomplete(room, "paper", "query", "wid") == []
    chat.open.set()


def test_button_and_menu_are_clicks_answered_privately(discord, chat, card):
    answers = [discord.click(card, "Abstract"), discord.click(card, "Tiny Gizmos")]
    assert [request.button for request in chat.requests] == ["1:abstract:p1", "1:card:p3"]
    assert all(request.kind is Kind.CLICK and request.on_private_message for request in chat.requests)
    assert all(answer.private and answer is not card for answer in answers)


def test_form_opens_without_the_core_and_is_answered_privately(discord, chat, room):
    chat.reply = CARD
    public = discord.mention(room, "widgets")
    chat.reset()
    answer = discord.fill_in(public, "Ask", "Which data sets?")
    (request,) = chat.requests
    assert (request.kind, request.button, request.text) == (Kind.CLICK, "1:question:p1", "Which data sets?")
    assert answer.private
    assert "Sparse Widgets" in public.text


def test_replace_leaves_nothing_of_the_old_message(discord, chat, room):
    chat.reply = replace(CARD, files=(CHART,))
    card = discord.command(room, "area")
    assert [(file.name, file.content, file.alt_text) for file in card.files] == [
        (CHART.name, CHART.content, CHART.description)
    ]
    chat.reply = replace(say("page two"), placement=Placement.REPLACE)
    assert discord.click(card, "Abstract") is card
    assert (card.text, card.labels, card.files) == ("page two", [], [])


def test_delete_removes_the_clicked_message(discord, chat, room):
    chat.reply = CARD
    public = discord.mention(room, "widgets")
    chat.reply = Reply((), placement=Placement.DELETE)
    discord.click(public, "Abstract")
    assert not chat.requests[-1].on_private_message
    assert room.posts == []


def test_share_is_an_ordinary_message(discord, chat, room, card):
    chat.reply = replace(CARD, placement=Placement.PUBLIC)
    shared = discord.click(card, "Abstract")
    assert room.posts == [shared]
    assert "nonce" in shared.body
    assert discord.wait(lambda: chat.anchors) == [(room.id, shared.id)]


@pytest.mark.parametrize("known_beforehand", [True, False])
def test_share_falls_back_to_a_follow_up(discord, chat, room, card, known_beforehand):
    if known_beforehand:
        room.bot_may &= ~world.SEND
    else:
        discord.fail("403", code=50013)
    chat.reply = replace(CARD, placement=Placement.PUBLIC)
    shared = discord.click(card, "Abstract")
    assert not shared.private
    assert "Sparse Widgets" in shared.text
    assert discord.wait(lambda: chat.anchors) == [(room.id, shared.id)]


def test_public_answer_to_a_command_is_public_even_where_the_bot_cannot_post(discord, chat):
    room = discord.room(bot_may=world.VIEW)
    chat.reply = replace(CARD, placement=Placement.PUBLIC)
    assert discord.command(room, "daily").text == "Posted in the channel."
    assert "Sparse Widgets" in discord.wait(lambda: room.posts)[0].text


def test_long_answer_goes_on_in_private_messages(discord, chat, room):
    chat.reply = Reply((paragraph("word " * 1800, "END"), *CARD.blocks[1:]))
    interaction = discord.start_command(room, "paper", query="x" * 6000)
    discord.wait(lambda: interaction.messages and interaction.messages[-1].labels)
    assert " ".join(message.text for message in interaction.messages).split() == ["word"] * 1800 + ["END"]
    assert all(message.private for message in interaction.messages)


def test_message_command_passes_links_or_says_there_are_none(discord, chat, room):
    chat.reply = None
    answer = discord.message_command(room, "see <https://example.org/abs/1>")
    assert (chat.requests[0].kind, chat.requests[0].text) == (Kind.LINKS, "see https://example.org/abs/1")
    assert (answer.private, answer.text) == (
        True,
        "No paper of this library is linked there, and none that I could add.",
    )


def test_failure_gets_an_apology_and_a_log_entry(discord, chat, room, caplog):
    chat.reply = RuntimeError("broken handler")
    assert discord.command(room, "paper").text.startswith("Sorry")
    assert "broken handler" in caplog.text


def test_refused_reply_gets_an_apology(discord, chat, room):
    discord.fail("400", on="edit", code=200000)
    assert discord.command(room, "paper").text.startswith("Sorry")


def test_unknown_command_gets_an_apology(discord, room):
    interaction = discord.interact(room, 2, {"id": "1", "name": "retired", "type": 1})
    assert discord.answer_to(interaction).text.startswith("Sorry")
