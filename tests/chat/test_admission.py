"""Who is served: the real adapters and core, against both stand-ins."""

import re
from contextlib import ExitStack, closing

import pytest

from adapters.discord.server_members import DiscordDirectory
from bot.admission import Admission
from bot.chat.gate import Gate
from bot.chat.request import Kind
from bot.chat.store.deferred_requests import postpone
from bot.intents.intent import Hello
from bot.store.admissions import known_workspaces
from bot.store.scope import Channel, Person
from bot.store.tables.tasks import WaitingReply
from tests.harness import discord_world as world
from tests.harness.discord import DiscordStandIn
from tests.harness.discord_bot import RunningBot, channel
from tests.harness.discord_user import DiscordUser
from tests.harness.library import library_of
from tests.harness.replies import titles, words
from tests.harness.shelf import SHELF
from tests.harness.slack import SlackStandIn
from tests.harness.slack_bot import OAUTH, running_bot
from tests.harness.slack_state import BOT_USER, bot_token, dm_channel
from tests.harness.slack_user import SlackUser
from tests.harness.talk import Talk

OWNER, ANN, EVE = world.BOB, world.ALICE, "800000000000000066"
STRANGERS = {"name": "Elsewhere", "owner": EVE, "members": set()}
LINK = "https://arxiv.org/abs/2101.00001"


@pytest.fixture
def slack():
    with SlackStandIn() as stand_in:
        yield stand_in


@pytest.fixture
def discord():
    with DiscordStandIn(check_schema=False) as stand_in:
        yield stand_in


@pytest.fixture
def start(database, tmp_path, discord):
    """Each call is a new process on the one database, with these ids as PAPERBOT_WORKSPACES."""
    library = library_of(database, tmp_path, SHELF)
    with ExitStack() as stack:

        def started(*listed):
            directory = stack.enter_context(closing(DiscordDirectory(discord.config())))
            admission = Admission(database, frozenset(listed), {"discord": directory}, lambda: talk.now)
            talk = Talk(database, library, gate=Gate(admission))
            talk.admission = admission
            return talk

        yield started


def on_slack(slack, talk, **settings):
    return running_bot(slack, talk.chat, talk.database, admission=talk.admission, **settings)


def is_served(talk, place, person=ANN):
    """`place` is a room on Discord, or the id of a Slack workspace."""
    where = Channel("slack", place, "C1") if isinstance(place, str) else channel(place)
    asker = Person(where.platform, place if isinstance(place, str) else "", person)
    reply = talk.ask("/paper tidenet", where, asker)
    assert titles(reply) or "not admitted" in words(reply)
    return bool(titles(reply))


def advised(caplog, workspace):
    (value,) = re.findall(rf"{workspace}\b.* is not admitted.*PAPERBOT_WORKSPACES=(\S+)", caplog.text)
    return value.split(",")


def test_a_stranger_on_slack_gets_nothing_on_any_path(slack, start, monkeypatch):
    talk = start()
    with on_slack(slack, talk, **OAUTH | {"bot_token": bot_token()}) as bot:
        assert "not admitted" in slack.install(bot.url, "T2").text
        card = SlackUser(slack).command("/paper tidenet")
        assert "TideNet" in card.text
        # Every answer begins with a look at the library.
        monkeypatch.setattr(type(talk.library), "snapshot", lambda _: 1 / 0)
        eve = SlackUser(slack, "T2")
        slack.paste_links(LINK, team="T2")
        slack.event(
            {"type": "app_home_opened", "tab": "home", "user": eve.id, "channel": dm_channel(eve.id)}, "T2"
        )
        slack.event({"type": "member_joined_channel", "user": BOT_USER, "channel": "C7"}, "T2")
        answers = [
            eve.command("/paper tidenet").text,
            eve.click(eve.copy_of(card), "Abstract").text,
            eve.ask(eve.copy_of(card), "who wrote it?").text,
            eve.whisper_after("tidenet").text,
            eve.in_dm().say("tidenet").text,
            slack.shortcut(LINK, team="T2", channel="C8").answer().words,
            slack.wait(lambda: slack.homes.get(eve.id)).words,
            slack.wait(lambda: slack.history("C7", "T2"))[0].words,
        ]
    assert [answer for answer in answers if "not admitted" not in answer] == []
    assert not slack.calls["chat.unfurl"]


def test_a_stranger_on_discord_gets_nothing_on_any_path(discord, start, monkeypatch, caplog):
    talk, discord.message_content = start(), True
    lab, elsewhere = discord.server(members={ANN}), discord.server(**STRANGERS)
    with RunningBot(discord, talk.chat, message_content=True):
        ann, eve = DiscordUser(discord, lab, ANN), DiscordUser(discord, elsewhere, EVE)
        card = ann.in_dm().command("/paper tidenet")
        assert "TideNet" in card.text
        assert discord.autocomplete(lab, "paper", "query", "tide")
        own = discord.join(members=set())
        assert "not admitted" not in discord.wait(lambda: own.posts)[0].text
        monkeypatch.setattr(type(talk.library), "snapshot", lambda _: 1 / 0)
        discord.write(elsewhere, LINK, user=EVE)
        joined, silent = discord.join(**STRANGERS), discord.join(welcomes=False, **STRANGERS)
        answers = [
            discord.wait(lambda: joined.posts)[0],
            eve.whisper_after("tidenet"),
            eve.in_dm().say("tidenet"),
        ]
        for user in (eve, eve.in_dm()):
            answers.append(user.command("/paper tidenet"))
            answers.append(user.click(user.copy_of(card), "Abstract"))
            answers.append(user.ask(user.copy_of(card), "who wrote it?"))
            answers.append(user.preview(LINK))
            typing = discord.start_command(user.room, "paper", user=EVE, focused="query", query="tide")
            assert discord.wait(lambda typing=typing: typing.callback)["data"]["choices"] == []
        discord.wait(lambda: re.search(f"{silent.guild} .* not admitted", caplog.text))
    assert [answer.text for answer in answers if "not admitted" not in answer.text] == []
    assert elsewhere.posts == []
    assert "ZeroDivisionError" not in caplog.text


@pytest.mark.both_databases
def test_with_oauth_alone_the_first_install_is_admitted_and_its_place_passes_to_nobody(slack, start):
    talk = start()
    with on_slack(slack, talk, **OAUTH) as bot:
        assert ["not admitted" in slack.install(bot.url, team).text for team in ("T1", "T2")] == [False, True]
        assert [is_served(start(), team) for team in ("T1", "T2")] == [True, False]
        for team in ("T1", "T2"):
            slack.event({"type": "app_uninstalled"}, team, event_time=int(talk.now.timestamp()))
        slack.wait(lambda: not known(talk))
    talk = start()
    with on_slack(slack, talk, **OAUTH) as bot:
        for team in ("T2", "T3", "T1"):
            slack.install(bot.url, team)
        assert [is_served(talk, team) for team in ("T1", "T2", "T3")] == [True, False, False]


def known(talk):
    with talk.database.read() as session:
        return known_workspaces(session)


def test_an_install_that_the_setting_turned_away_never_becomes_the_first(slack, start):
    for talk in (start("T1"), start()):
        with on_slack(slack, talk, **OAUTH) as bot:
            assert "not admitted" in slack.install(bot.url, "T2").text


def test_an_uninstall_that_is_reported_late_spares_a_newer_install(start):
    talk = start()
    talk.admission.installed("slack", "T1")
    uninstalled_at = talk.now
    talk.wait(minutes=1)
    talk.admission.installed("slack", "T1")
    talk.chat.uninstalled("slack", "T1", uninstalled_at)
    assert is_served(talk, "T1")


def test_a_server_is_admitted_if_the_owner_or_the_team_manages_it(discord, start):
    mate, invited = world.snowflake(), world.snowflake()
    owned, managed = discord.server(owner=OWNER), discord.server(owner=EVE, managers={OWNER})
    only_visited = discord.server(owner=EVE, members={OWNER})
    talk = start()
    assert [is_served(talk, room) for room in (owned, managed, only_visited)] == [True, True, False]
    states = {mate: 2, invited: 1}
    team = [{"user": world.user_payload(user), "membership_state": state} for user, state in states.items()]
    discord.application = {"team": {"members": team}}
    assert is_served(talk, discord.server(owner=EVE, managers={mate}))
    assert not is_served(talk, discord.server(owner=invited))


@pytest.mark.both_databases
def test_an_admission_is_shared_and_lasts_until_the_bot_is_removed(discord, start):
    room, talk = discord.server(**STRANGERS), start()
    assert not is_served(talk, room)
    asked = len(discord.requests)
    assert not is_served(talk, room)
    assert len(discord.requests) == asked
    discord.servers[room.guild].managers.add(OWNER)
    talk.wait(minutes=1)
    assert is_served(talk, room)
    discord.servers[room.guild].managers.clear()
    replica = start()
    assert is_served(replica, room)
    replica.chat.uninstalled("discord", room.guild, talk.now)
    assert not known(talk)
    assert not is_served(talk, room)


@pytest.mark.parametrize(("route", "fault"), [("guild", "500"), ("application", "drop"), ("member", "404")])
def test_nothing_is_served_or_decided_while_discord_does_not_tell(discord, start, route, fault):
    room, talk = discord.server(owner=EVE, managers={OWNER}), start()
    ann = Person("discord", "", ANN)
    discord.fail(fault, on=route, times=99)
    for place in (channel(room), channel(discord.dm(ANN))):
        assert "could not check" in words(talk.ask("/paper tidenet", place, ann))
        assert talk.chat.suggest(place, "paper", "query", "tide", ann) == []
    discord.heal()
    discord.fail("429", on=route, seconds=0.01)
    assert is_served(talk, room)
    assert is_served(talk, discord.dm(ANN))


def test_a_dm_gets_posts_and_late_replies_only_while_its_person_is_a_member(discord, start):
    lab, talk = discord.server(members={ANN}), start()
    direct, ann = channel(discord.dm(ANN)), Person("discord", "", ANN)
    talk.ask("/daily subscribe 00:30 UTC every day", direct, ann)
    reply_id = postpone(talk.backend, talk.request(Kind.MESSAGE, direct, ann), [Hello()], [])
    with talk.database.read() as session:
        waiting = session.get_one(WaitingReply, reply_id)
    assert talk.after(days=1)
    assert talk.chat.resume(waiting)
    discord.servers[lab.guild].members.clear()
    assert not talk.after(days=1)
    assert talk.chat.resume(waiting) is None
    assert not is_served(talk, discord.dm(ANN))
    discord.servers[lab.guild].members.add(ANN)
    assert talk.after(days=1)


def test_a_workspace_that_is_no_longer_admitted_gets_no_posts(start):
    for team in ("T1", "T2"):
        start("*").ask(
            "/daily subscribe 00:30 UTC every day", Channel("slack", team, "C1"), Person("slack", team, "U1")
        )
    assert [place.workspace for place, _ in start("T1").after(days=1)] == ["T1"]


def test_the_setting_alone_decides(discord, start):
    lab, elsewhere = discord.server(members={ANN}), discord.server(**STRANGERS)
    start().admission.admit_own("slack", "T1")

    def served(talk):
        places = [is_served(talk, place) for place in ("T1", lab, "T2", elsewhere)]
        return places + [is_served(talk, discord.dm(person), person) for person in (ANN, EVE)]

    assert served(start()) == [True, True, False, False, True, False]
    assert served(start("T2", elsewhere.guild)) == [False, False, True, True, False, True]
    assert served(start("*")) == [True] * 6
    assert served(start()) == [True, True, False, False, True, False]
    assert not discord.refused


def test_the_advised_value_admits_one_more_and_shuts_nobody_out(discord, start, caplog):
    unused, elsewhere = discord.server(), discord.server(**STRANGERS | {"name": "a\nforged line"})
    talk = start()
    talk.admission.admit_own("slack", "T1")
    for _ in range(2):
        is_served(talk, elsewhere)
    assert "\nforged" not in caplog.text
    talk = start(*advised(caplog, elsewhere.guild))
    assert [is_served(talk, place) for place in ("T1", unused, elsewhere, "T2")] == [True, True, True, False]
    assert set(advised(caplog, "Slack T2")) == {"T1", "T2", unused.guild, elsewhere.guild}


def test_servers_beyond_discords_first_page_are_found(discord):
    servers = {discord.room().guild for _ in range(401)}
    with closing(DiscordDirectory(discord.config())) as directory:
        assert set(directory.servers()) == servers
