import pytest

from bot.jobs.sender import OutcomeUnknown, TryLater
from tests.harness.replies import controls, words
from tests.harness.talk import ANN, BEN, CAI, HERE, THERE


@pytest.fixture
def lab(lab):
    lab.ask("/daily nominate Cheese1x")
    lab.after(minutes=1)
    lab.click(lab.press(f"1:abstract:{lab.id_of('Violins1x')}"), "Nominate", HERE, BEN)
    return lab


def names(lab, reply):
    return [title.split(":")[0] for title in lab.titles(reply)]


@pytest.mark.both_databases
def test_the_queue_is_ranked_by_votes(lab):
    page = lab.ask("/daily queue", HERE, CAI)
    assert names(lab, page) == ["Cheese1x", "Violins1x"]
    lab.click(page, "Vote for 2.", HERE, CAI)
    page = lab.click(page, "Vote for 2.", HERE, CAI)
    assert names(lab, page) == ["Violins1x", "Cheese1x"]
    assert "2 votes, yours included" in words(page)
    assert names(lab, lab.click(page, "Take back a vote 1.", HERE, CAI)) == ["Cheese1x", "Violins1x"]
    assert "is empty" in lab.say("/daily queue", THERE)


@pytest.mark.both_databases
def test_a_discussed_paper_leaves_and_can_come_back_without_its_votes(lab):
    lab.ask("/daily vote 1", HERE, BEN)
    assert names(lab, lab.ask("/daily discussed 1")) == ["Violins1x"]
    assert names(lab, lab.ask("/daily discussed")) == ["Cheese1x"]
    assert "2 votes" not in lab.say("/daily nominate Cheese1x", HERE, CAI)


def test_only_a_manager_drops_what_others_voted_for(lab):
    assert "Manage Channels" in lab.say("/daily drop 2", HERE, ANN, manager=False)
    assert "Dropped" in lab.say("/daily drop 2", HERE, BEN, manager=False)
    assert "no number 2" in lab.say("/daily drop 2")
    assert "not in this library" in lab.say("/daily nominate quasars at high redshift")


@pytest.mark.both_databases
def test_a_weekly_subscription_posts_the_top_one_and_then_says_once_that_it_is_empty(lab):
    assert "every Monday" in lab.say("/daily subscribe queue")
    lab.ask("/daily")
    lab.ask("/daily vote 2", HERE, CAI)
    lab.channels.after[HERE].append(OutcomeUnknown("dropped"))
    for day in (2, 3, 9, 16, 23):
        lab.at(f"03-{day:02} 09:00")
    first, second, notice = lab.posts[HERE]
    assert names(lab, first) + names(lab, second) == ["Violins1x", "Cheese1x"]
    assert "with 2 votes" in words(first)
    assert "queue is empty" in words(notice)
    assert names(lab, lab.click(first, "Discussed")) == ["Cheese1x"]


def test_a_missed_week_does_not_cost_the_top_paper_its_turn(lab):
    lab.ask("/daily subscribe queue")
    lab.channels.before[HERE].append(TryLater("no connection"))
    lab.at("03-02 09:00")
    lab.at("03-09 09:00")
    assert [names(lab, post) for post in lab.posts[HERE]] == [["Cheese1x"]]


def test_only_a_manager_marks_as_discussed_what_others_voted_for(lab):
    page = lab.ask("/daily queue")
    refusals = [
        lab.ask("/daily discussed 2", manager=False),
        lab.hear("mark Violins1x as discussed", HERE, manager=False),
        lab.click(page, "Mark as discussed 2.", manager=False),
    ]
    assert ["Manage Channels" in words(refusal) for refusal in refusals] == [True] * 3
    assert names(lab, lab.ask("/daily discussed 1", manager=False)) == ["Violins1x"]
    assert "Marked" in lab.say("/daily discussed 1")


def test_neither_votes_nor_undo_take_anothers_paper_off_the_queue(lab):
    voted = lab.ask("/daily nominate Violins1x", HERE, CAI, manager=False)
    lab.click(voted, "Undo", HERE, CAI, manager=False)
    own = lab.ask("/daily nominate Sailing1x", HERE, CAI, manager=False)
    lab.ask("/daily nominate Sailing1x", HERE, BEN)
    lab.click(own, "Undo", HERE, CAI, manager=False)
    assert names(lab, lab.ask("/daily queue")) == ["Sailing1x", "Cheese1x", "Violins1x"]


def test_marking_a_paper_again_gives_no_undo_that_would_reopen_it(lab):
    lab.ask("/daily discussed 2")
    again = lab.press(f"1:queuedone:{lab.id_of('Violins1x')}", HERE, CAI, manager=False)
    assert "already" in words(again)
    assert "Undo" not in controls(again)
