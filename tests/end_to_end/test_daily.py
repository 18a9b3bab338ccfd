"""/daily: subscriptions, scheduled posts, votes and the reading queue."""

import re
from types import SimpleNamespace

import pytest

from tests.end_to_end.scenes import PLATFORMS, make_due, new_user, scheduled_post, subscribe, title_under
from tests.harness.clocks import zone_at_noon
from tests.harness.invented import HYPERGRID, TABULA


@pytest.fixture(scope="module")
def subscribed(bot):
    """Channels of each kind, all due at once, so that the scheduler is waited for only once."""
    scenes = {}
    for platform in PLATFORMS:
        user = new_user(bot, platform)
        names = ("closed", "plain", "voting", "five", "queue", "paused", "few")
        scene = SimpleNamespace(**{name: user.colleague(moderator=True).next_door() for name in names})
        scene.direct = user.in_dm()
        for channel in (scene.closed, scene.plain, scene.voting, scene.paused, scene.direct):
            subscribe(channel)
        subscribe(scene.five, count=5, topics="reinforcement learning track:oral")
        scene.queue.command(f"/daily nominate {HYPERGRID}")
        subscribe(scene.queue, days="every day", topics="queue")
        subscribe(scene.few, topics='author:"Ilse Varnhagen"')
        subscribe(scene.few, "add", topics='author:"Ilse Varnhagen"')
        scene.paused.command("/daily pause")
        scene.closed.close_channel()
        scenes[platform] = scene
    make_due(bot, *(user for scene in scenes.values() for user in vars(scene).values()))
    return scenes


@pytest.fixture
def scene(subscribed, healthy_bot, platform):
    return subscribed[platform]


def tally(post):
    return [label for label in post.labels if label[0] in "👍👎"]


def test_the_post_is_todays_pick_with_its_reason_and_related_papers(bot, scene):
    user = scene.plain
    post = scheduled_post(bot, user)
    title = title_under(user, post)
    assert not post.private
    assert not post.pings
    assert re.search("Why this one: .+\n.*Related: .+ · .+", post.text)
    assert title in post.text
    assert title in user.colleague().command("/daily").text
    assert title in user.command("/daily history").text
    assert "posted" in user.command("/daily status").text
    assert len(user.posts) == 1


def test_each_person_has_one_changeable_vote(bot, scene):
    user, colleague = scene.voting, scene.voting.colleague()
    post = scheduled_post(bot, user)
    assert tally(post) == ["👍 0", "👎 0"]
    user.click(post, "👍")
    colleague.click(post, "👍")
    assert tally(post) == ["👍 2", "👎 0"]
    colleague.click(post, "👎")
    assert tally(post) == ["👍 1", "👎 1"]
    title = title_under(user, post)
    assert title in colleague.click(post, "Save").text
    assert len(user.posts) == 1
    assert title in user.ask(post, "what is it about?").text
    assert title in colleague.say("who wrote it?", under=post).text


def test_a_person_gets_their_own_post_by_dm_and_the_next_line_is_about_it(bot, scene):
    user = scene.direct
    post = scheduled_post(bot, user)
    answer = user.say("more like this")
    assert answer.text.startswith(f"Similar to {title_under(user, post)}")


def test_five_papers_are_one_post_with_votes_for_each(bot, scene):
    post = scheduled_post(bot, scene.five)
    assert sum("👍" in label for label in post.labels) == 5
    assert post.text.count("· Oral") == 5
    assert "5 · 👍 1" in scene.five.click(post, "5 · 👍").labels
    assert len(scene.five.posts) == 1


def test_the_queues_top_is_posted_and_marked_as_discussed(bot, scene):
    post = scheduled_post(bot, scene.queue)
    assert HYPERGRID in post.text
    assert "empty" in scene.queue.click(post, "Discussed").text
    assert HYPERGRID in scene.queue.command("/daily discussed").text


def test_a_topic_that_runs_out_is_offered_to_be_widened(scene):
    user = scene.few
    posts = user.wait(lambda: len(user.posts) == 2 and user.posts)
    (notice,) = [post for post in posts if TABULA not in post.text]
    assert "Varnhagen" in user.click(notice, "Status").text
    assert "whole library" in user.click(notice, "whole library").text


def test_a_closed_channel_is_paused_with_its_reason_while_others_get_their_post(bot, scene):
    user = scene.closed
    scheduled_post(bot, scene.plain)
    bot.wait(lambda: re.search(f"{user.channel}.*paused", bot.log))
    assert re.search("Paused.*(archived|Send Messages)", user.command("/daily status").text)
    assert "cannot post" in user.command("/daily resume").text
    assert not user.posts
    user.close_channel(closed=False)
    user.command("/daily resume")
    assert "Why this one" in scheduled_post(bot, user).text


def test_a_paused_channel_gets_no_post(bot, scene):
    scheduled_post(bot, scene.direct)
    assert "Paused" in scene.paused.command("/daily status").text
    assert not scene.paused.posts


def test_a_subscription_from_start_to_end(user):
    wish = {"time": "09:00", "timezone": "Europe/Berlin", "days": "weekdays"}
    subscribed = user.command("/daily subscribe", **wish, topics="diffusion, protein design").text
    assert re.search(r"first post .* 09:00 \(Europe/Berlin\).* \d+ days", subscribed)
    subscribe(user, "add", days="friday", count=3)
    assert re.search(r"1\. .*diffusion.*2\. .*3 papers.*Friday", user.command("/daily status").text, re.S)
    assert "17:00" in user.command("/daily change", which="1", time="17:00").text
    user.command("/daily pause 2")
    assert user.command("/daily status").text.count("Paused") == 1
    user.command("/daily resume")
    user.command("/daily unsubscribe 1")
    assert not re.search("diffusion|Paused", user.command("/daily status").text)
    user.command("/daily unsubscribe")
    assert "no subscription" in user.command("/daily status").text


def test_subscribing_tells_at_once_what_cannot_work(user):
    assert "No paper" in subscribe(user, topics="medieval French poetry").text
    user.close_channel()
    assert "cannot post" in subscribe(user).text
    assert "no subscription" in user.command("/daily status").text


def test_the_queue_is_ranked_by_votes(user):
    colleague = user.colleague()
    user.click(user.click(user.command(f"/paper {TABULA}"), "Abstract"), "Nominate")
    user.command(f"/daily nominate {HYPERGRID}")
    queue = colleague.click(colleague.command("/daily queue"), "Vote for 2.")
    assert re.search(rf"1\. {HYPERGRID}.*2 votes.*2\. {TABULA}", queue.text, re.S)
    assert f"1. {TABULA}" in user.click(user.command("/daily queue"), "Mark as discussed 1.").text
    assert "empty" in user.next_door().command("/daily queue").text


def test_on_discord_marking_anothers_paper_as_discussed_needs_manage_channels(discord_user):
    discord_user.command(f"/daily nominate {HYPERGRID}")
    member = discord_user.colleague()
    assert "Manage Channels" in member.click(member.command("/daily queue"), "Mark as discussed 1.").text
    assert HYPERGRID in member.command("/daily queue").text


def test_slack_takes_the_zone_from_the_profile(slack_user):
    slack_user.slack.users[slack_user.id]["tz"] = "Asia/Kolkata"
    assert "Asia/Kolkata" in slack_user.command("/daily subscribe 09:00").text


def test_on_discord_subscribing_needs_manage_channels(discord_user):
    member = discord_user.colleague()
    assert "Manage Channels" in subscribe(member).text
    assert "no subscription" in member.command("/daily status").text
    assert "Subscribed" in subscribe(member.in_dm()).text


@pytest.mark.parametrize(
    ("option", "typed", "suggestion"),
    [
        ("action", "unsub", "unsubscribe"),
        ("timezone", "berl", "Europe/Berlin"),
        ("days", "weekd", "weekdays"),
    ],
)
def test_discord_suggests_the_options(discord_user, option, typed, suggestion):
    assert (
        discord_user.discord.autocomplete(discord_user.room, "daily", option, typed)[0]["value"] == suggestion
    )


def test_discord_suggests_the_channels_subscriptions(discord_user):
    subscribe(discord_user)
    discord_user.command("/daily add", time="07:00", timezone=zone_at_noon())
    _, second = discord_user.discord.autocomplete(discord_user.room, "daily", "which", "")
    assert "07:00" in discord_user.command("/daily unsubscribe", which=second["value"]).text
