import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.chat.button_ids import button
from bot.chat.reply import Buttons, Card, File, Reply, paragraph, text
from bot.clock import utc_now
from bot.jobs.sender import (
    ChannelUnusable,
    HistoryUnreadable,
    MessageRefused,
    OutcomeUnknown,
    TryLater,
    WorkspaceUnusable,
)
from tests.harness import discord_world as world
from tests.harness.discord_bot import channel


def post(delivery):
    return Reply((Card("Sparse Widgets"), Buttons((button("👍", "vote", delivery, "p1"),))))


@pytest.fixture
def sender(running):
    return running[2].platform.sender


@pytest.fixture
def delivery():
    return f"d{world.snowflake()}"


@pytest.fixture
def send(sender, delivery):
    return lambda room, seconds=30: sender.send(channel(room), post(delivery), delivery, seconds)


@pytest.fixture
def find(sender, delivery):
    return lambda room: sender.find(channel(room), delivery, utc_now() - timedelta(hours=1))


def chatter(room, count, seconds_ago=0):
    for _ in range(count):
        message_id = world.snowflake(time.time() - seconds_ago)
        room.messages.append(world.Message(room, {"content": "hello"}, world.BOB, id=message_id))


def known_room(discord, chat, **options):
    """Events arrive in order, so once a command is answered the bot has heard of the room."""
    room = discord.room(**options)
    discord.command(room, "paper")
    return room


def test_post_is_sent_and_found(room, send, find, delivery):
    anchor = send(room)
    (message,) = room.posts
    assert anchor == message.id == find(room)
    assert (message.body["nonce"], message.body["enforce_nonce"]) == (delivery, True)
    assert message.body["allowed_mentions"] == {"parse": []}


def test_oversized_post_with_a_file_is_one_message(sender, room, delivery):
    card = Card("Widgets " * 50, byline="Ada Example, " * 300, quote=text("word " * 1800))
    blocks = (paragraph("word " * 1800), card, card, card, post(delivery).blocks[1])
    sender.send(channel(room), Reply(blocks, (File("a.png", b"png", "image/png"),)), delivery, 30)
    (message,) = room.posts
    assert (sum("title" in embed for embed in message.embeds), message.labels) == (3, ["👍"])
    assert message.files[0].content == b"png"


@pytest.mark.parametrize(
    ("fault", "code", "error", "posted"),
    [
        ("500", 0, OutcomeUnknown, False),
        ("502-after", 0, OutcomeUnknown, True),
        ("drop", 0, OutcomeUnknown, False),
        ("drop-after", 0, OutcomeUnknown, True),
        ("400", 200000, MessageRefused, False),
        ("400", 50035, MessageRefused, False),
        ("401", 0, WorkspaceUnusable, False),
        ("404", 10004, WorkspaceUnusable, False),
        ("403", 160005, ChannelUnusable, False),
        ("403", 0, TryLater, False),
    ],
)
def test_fault_is_sorted_and_never_retried(discord, chat, send, find, fault, code, error, posted):
    room = known_room(discord, chat)
    before = discord.count("post")
    discord.fail(fault, code=code)
    with pytest.raises(error):
        send(room)
    assert discord.count("post") == before + 1
    assert (find(room) is not None) == posted


def test_hanging_request_is_given_up(discord, room, send):
    discord.fail("hang-after", seconds=600)
    with pytest.raises(OutcomeUnknown):
        send(room, seconds=2)


def test_nothing_starts_without_time(room, send):
    with pytest.raises(TryLater):
        send(room, seconds=0)
    assert room.posts == []


def test_rate_limit_holds_one_channel_only(discord, room, send):
    discord.fail("429", seconds=600)
    before = discord.count("post")
    for _ in range(2):
        with pytest.raises(TryLater) as raised:
            send(room)
        assert 500 < raised.value.retry_after <= 600
    assert discord.count("post") == before + 1
    other = discord.room()
    assert send(other) == other.posts[0].id


def test_global_rate_limit_holds_every_channel(discord, room, send):
    discord.fail("429-global", seconds=0.5)
    with pytest.raises(TryLater):
        send(room)
    send(discord.room())
    limited, following = [when for name, when in discord.requests if name == "post"][-2:]
    assert following - limited >= 0.5


def test_channel_that_is_nearly_at_its_limit_is_not_pushed_over(discord, room, send, monkeypatch):
    monkeypatch.setattr(discord, "rate_limits", True)
    with suppress(TryLater):
        for _ in range(6):
            send(room)
    assert room.posts
    assert discord.rate_limited == 0


def test_many_posts_are_paced_and_all_arrive(discord, sender):
    rooms = [discord.room() for _ in range(60)]
    started = time.monotonic()
    with ThreadPoolExecutor(30) as pool:
        list(pool.map(lambda room: sender.send(channel(room), post(room.id), room.id, 60), rooms))
    assert time.monotonic() - started > 59 / 50
    assert all(len(room.posts) == 1 for room in rooms)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"deleted": True}, "deleted"),
        ({"bot_may": 0}, "cannot see"),
        ({"bot_may": world.VIEW}, "Send Messages"),
    ],
)
def test_unusable_channel_gives_its_reason(room, send, change, reason):
    vars(room).update(change)
    with pytest.raises(ChannelUnusable, match=reason):
        send(room)


def test_post_without_embed_links_is_text(discord, chat, send):
    room = known_room(discord, chat, bot_may=world.MEMBER & ~world.EMBED)
    send(room)
    assert room.posts[0].text == "Sparse Widgets"


def test_find_pages_back_to_the_post(room, send, find):
    anchor = send(room)
    chatter(room, 250, seconds_ago=-1)
    assert find(room) == anchor


def test_find_stops_at_older_messages(discord, room, find):
    chatter(room, 300, seconds_ago=86400)
    before = discord.count("history")
    assert find(room) is None
    assert discord.count("history") == before + 1


def test_find_takes_only_the_bots_own_post_with_the_whole_id(sender, room, send, find, delivery):
    sender.send(channel(room), post(delivery + "x"), delivery + "x", 30)
    send(room)
    room.messages[-1] = replace(room.messages[-1], author=world.BOB)
    assert find(room) is None


@pytest.mark.parametrize("known_beforehand", [True, False])
def test_empty_list_without_the_permission_is_not_none(discord, chat, send, find, known_beforehand):
    room = known_room(discord, chat, bot_may=world.MEMBER & ~(world.HISTORY * known_beforehand))
    send(room)
    room.bot_may &= ~world.HISTORY
    with pytest.raises(HistoryUnreadable, match="Read Message History"):
        find(room)


def test_empty_dm_surely_has_no_post(discord, find):
    assert find(discord.dm(world.snowflake())) is None


@pytest.mark.parametrize("fault", ["500", "429", "drop"])
def test_passing_fault_in_find_is_for_later(discord, room, find, fault):
    discord.fail(fault, on="history", times=2)
    with pytest.raises(TryLater):
        find(room)
