from dataclasses import replace

import pytest

from bot.chat.reply import Card, File, Placement, Reply, say
from bot.chat.request import Kind
from tests.harness import discord_world as world
from tests.harness.discord_world import BOT


def test_mention_is_answered_in_the_open_as_a_reply_without_a_ping(discord, chat, room):
    question = discord.write(room, f"<@{BOT}> **sparse** widgets <:wave:123> <https://example.org/a_b>")
    (answer,) = discord.wait(lambda: room.posts)
    (request,) = chat.requests
    assert (request.kind, request.text) == (Kind.MESSAGE, "sparse widgets https://example.org/a_b")
    assert (request.event_id, request.anchor) == (question.id, "")
    assert str(answer.body["message_reference"]["message_id"]) == question.id
    assert answer.body["allowed_mentions"] == {"parse": []}
    assert discord.wait(lambda: chat.anchors) == [(room.id, answer.id)]


def test_reply_that_pings_the_bot_carries_its_anchor(discord, chat, room):
    answer = discord.mention(room, "widgets")
    discord.say(room, "who wrote it?", reply_to=answer)
    assert (chat.requests[1].text, chat.requests[1].anchor) == ("who wrote it?", answer.id)


def test_reply_waits_until_the_message_that_it_follows_is_on_record(discord, chat, room):
    discord.fail("500-after", room=room)
    answer = discord.mention(room, "widgets")
    discord.write(room, "who wrote it?", reply_to=answer)
    discord.wait(lambda: len(chat.requests) == 2)
    assert (room.id, answer.id) in chat.anchors


def test_mention_of_the_role_comes_without_text_and_gets_a_hint(discord, chat, room):
    assert "my role" in discord.say(room, f"<@&{world.BOT_ROLE}> widgets").text


def test_dm_needs_no_mention(discord, chat):
    assert discord.say(discord.dm(), "widgets").text == "an answer"
    assert chat.requests[0].channel.direct


def test_thread_knows_its_channel_and_the_persons_rights(discord, chat, room):
    thread = discord.room(parent=room)
    discord.mention(thread, "widgets")
    discord.mention(thread, "widgets", moderator=True)
    assert [request.parent_channel for request in chat.requests] == [room.id, room.id]
    assert [request.lookups.is_moderator() for request in chat.requests] == [False, True]


def test_bots_and_talk_among_people_are_ignored(discord, chat, room):
    discord.write(room, f"<@{BOT}> from a bot", bot=True)
    discord.write(room, "see https://example.org/abs/1")
    discord.mention(room, "from a person")
    assert [request.text for request in chat.requests] == ["from a person"]


def test_private_answer_to_a_mention_goes_by_dm(discord, chat, room):
    chat.reply = replace(say("your list"), placement=Placement.PRIVATE)
    discord.write(room, f"<@{BOT}> saved", user=world.BOB)
    assert discord.wait(lambda: discord.dm(world.BOB).posts)[0].text == "your list"
    assert room.posts == []


def test_private_answer_never_falls_back_into_the_open(discord, chat, room):
    chat.reply = replace(say("your list"), placement=Placement.PRIVATE)
    user = world.snowflake()
    discord.dm(user).bot_may &= ~world.SEND
    assert discord.mention(room, "saved", user=user).text.endswith("Use /paper instead.")
    assert len(room.posts) == 1


def test_mention_where_the_bot_cannot_post_is_answered_by_dm(discord, chat):
    user = world.snowflake()
    discord.write(discord.room(bot_may=world.VIEW), f"<@{BOT}> widgets", user=user)
    assert discord.wait(lambda: discord.dm(user).posts)[0].text == "an answer"


def test_answer_reads_whole_with_only_the_right_to_send(discord, chat):
    files = File("chart.png", b"png", "image/png"), File("papers.bib", b"@misc{}", "text/plain")
    chat.reply = Reply((Card("Sparse Widgets", "https://example.org/w", "Ada Example"),), files)
    answer = discord.mention(discord.room(bot_may=world.VIEW | world.SEND), "widgets")
    assert answer.markdown.splitlines() == [
        "**[Sparse Widgets](<https://example.org/w>)**",
        "Ada Example",
        "-# I could not attach papers.bib: I lack Attach Files here.",
    ]


def test_history_permission_lost_unnoticed(discord, chat, room):
    room.bot_may &= ~world.HISTORY
    assert "message_reference" not in discord.mention(room, "widgets").body


@pytest.mark.parametrize("fault", ["500-after", "429"])
def test_answer_arrives_once_despite_retries(discord, chat, room, fault):
    discord.fail(fault, seconds=0.01)
    discord.mention(room, "widgets")
    discord.wait(lambda: chat.anchors)
    assert len(room.posts) == 1


def test_refused_answer_gets_an_apology(discord, chat, room):
    discord.fail("400", code=200000)
    assert discord.mention(room, "widgets").text.startswith("Sorry")


def test_a_forwarded_message_brings_its_words_links_and_files(discord, chat):
    room = discord.dm(world.snowflake())
    discord.forward(room, "see **this**", file=("a.pdf", b"%PDF"), embeds=[{"url": "https://example.org/1"}])
    discord.wait(lambda: room.posts)
    (request,) = chat.requests
    assert (request.text, request.anchor) == ("see this https://example.org/1", "")
    assert [file.name for file in request.attachments] == ["a.pdf"]


def test_a_forwarded_message_can_be_handed_to_the_bot_but_does_not_address_it(discord, chat, room):
    forwarded = discord.forward(room, f"<@{BOT}> https://example.org/1", file=("a.pdf", b"%PDF"))
    discord.message_command(room, forwarded)
    (request,) = chat.requests
    assert (request.kind, request.text) == (Kind.LINKS, "https://example.org/1")
    assert [file.name for file in request.attachments] == ["a.pdf"]
