"""A busy public server: moderators' rules, removing replies, and what one workspace sees of another."""

import pytest

from tests.end_to_end.scenes import subscribe
from tests.harness.invented import HYPERGRID, TABULA


@pytest.fixture
def moderator(user):
    yield user
    # All Slack tests share one workspace.
    for setting in ("channels all", "private off", "cooldown off"):
        user.command(f"/paper settings {setting}")


def test_only_moderators_change_the_rules(user):
    member = user.colleague()
    assert "moderator" in member.command("/paper settings private on").text
    assert not member.say(TABULA).private


def test_the_bot_keeps_to_the_chosen_channels(moderator):
    moderator.command("/paper settings channels add")
    member = moderator.colleague()
    outside = member.next_door()
    assert TABULA in member.say(TABULA).text
    assert "other channels" in outside.command(f"/paper {TABULA}").text
    assert "other channels" in outside.whisper_after(TABULA).text
    assert not outside.posts
    assert TABULA in member.in_dm().say(TABULA).text
    assert TABULA in moderator.abroad().next_door().command(f"/paper {TABULA}").text


def test_private_only_lets_nothing_into_the_channel(moderator):
    moderator.command("/paper settings private on")
    answer = moderator.whisper_after(TABULA)
    assert answer.private
    assert TABULA in answer.text
    assert "private only" in moderator.click(moderator.command(f"/paper {TABULA}"), "Share").text
    assert not moderator.posts


def test_a_cooldown_holds_each_member_but_no_moderator(moderator):
    moderator.command("/paper settings cooldown 3600")
    member = moderator.colleague()
    card = member.command(f"/paper {TABULA}")
    assert "cooldown" in member.command(f"/paper {HYPERGRID}").text
    assert TABULA in member.click(card, "Abstract").text
    for someone in (moderator.colleague(), moderator, moderator):
        assert HYPERGRID in someone.command(f"/paper {HYPERGRID}").text


def test_the_asker_or_a_moderator_removes_a_public_reply(user):
    asker, bystander = user.colleague(), user.colleague()
    first, second = asker.say(TABULA), asker.say(HYPERGRID)
    refusal = bystander.click(first, "Remove")
    assert refusal.private
    assert len(user.posts) == 2
    assert asker.click(first, "Remove").deleted
    assert user.click(second, "Remove").deleted
    assert not user.posts


def test_another_workspaces_buttons_and_numbers_reach_nothing(user):
    stranger = user.abroad()
    subscribe(user, topics="diffusion")
    search = user.command("/paper graph neural networks")
    spotlight = user.command("/daily")
    queue = user.command(f"/daily nominate {TABULA}")
    user.click(user.command(f"/paper {HYPERGRID}"), "Save")
    saved = user.command("/saved")

    for seen, label in [(search, "More"), (search, "Export as CSV"), (saved, "Export as RIS")]:
        reply = stranger.click(stranger.copy_of(seen), label)
        assert not reply.files
        assert not reply.labels
        assert "graph" not in reply.text
    for seen, label in [(spotlight, "👍"), (queue, "Mark as discussed 1."), (saved, "Remove a paper 1.")]:
        stranger.click(stranger.copy_of(seen), label)
    assert "no subscription" in stranger.command("/daily unsubscribe 1").text

    assert "diffusion" in user.command("/daily status").text
    assert "👍 0" in user.command("/daily").labels
    assert f"1. {TABULA}" in user.command("/daily queue").text
    assert f"1. {HYPERGRID}" in user.command("/saved").text
