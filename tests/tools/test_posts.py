"""The tools for posts, alerts and the queue, called as a model would call them."""

from dataclasses import replace
from datetime import date

import pytest

from bot.calls.results import result_json
from bot.search.filters import Filters
from bot.search.query import Topics
from bot.store.channels import update_in
from bot.store.tables.posts_and_lists import Pause, Subscription
from bot.tools.actor import Actor, Lookups
from bot.tools.alerts import follow, unfollow
from bot.tools.pausing import pause_posts, resume_posts
from bot.tools.queue import QueueAction, get_queue, nominate_papers, update_queue
from bot.tools.refusals import InvalidArgument, NotAllowed, NotFound
from bot.tools.spotlights import rate_paper, todays_papers
from bot.tools.subscription_status import list_subscriptions
from bot.tools.subscriptions import subscribe, unsubscribe
from tests.harness import made_up
from tests.harness.library import add_for
from tests.harness.pdfs import another
from tests.harness.reading import lab  # noqa: F401
from tests.harness.talk import ANN, BEN, DM, HERE, Asker

CHEESE = Topics(("cheese",))


@pytest.fixture
def manager(lab):  # noqa: F811
    return Actor(backend=lab.backend, person=ANN, channel=HERE, lookups=Asker())


@pytest.fixture
def member(lab):  # noqa: F811
    return Actor(backend=lab.backend, person=BEN, channel=HERE, lookups=Lookups())


def test_a_subscription_is_made_changed_paused_and_ended(manager):
    made = subscribe(manager, topics=CHEESE, time="8:30", zone="europe/berlin", days=["friday", "monday"])
    assert result_json(made)["current"]["subscription"] == {
        "number": 1,
        "time": "08:30",
        "zone": "Europe/Berlin",
        "days": ["monday", "friday"],
        "count": 1,
        "label": "cheese",
        "from_queue": False,
        "widened": False,
        "next_post": "2026-03-06T08:30:00+01:00",
        "pause": None,
    }
    changed = subscribe(manager, number=1, count=2)
    assert changed.before == made.current.subscription
    assert (changed.current.subscription.label, changed.current.papers_left) == ("cheese", 8)
    follow(manager, [CHEESE])
    paused = pause_posts(manager, until=date(2026, 4, 1))
    assert (
        paused.subscriptions[0].subscription.pause.until == paused.alerts[0].pause.until == date(2026, 4, 1)
    )
    assert paused.subscriptions[0].subscription.next_post.isoformat() == "2026-04-03T08:30:00+02:00"
    for_good = pause_posts(manager, [1])
    assert for_good.subscriptions[0].subscription.next_post is None
    assert for_good.alerts == paused.alerts
    assert resume_posts(manager, [1]).subscriptions[0].subscription.pause is None
    ended = unsubscribe(manager, [1])
    assert not ended.remaining
    assert ended.alerts[0].pause
    assert not unfollow(manager, ["Cheese"]).remaining


def test_a_bad_argument_says_what_would_work_and_changes_nothing(manager):
    subscribe(manager)
    follow(manager, [CHEESE])
    before = list_subscriptions(manager)
    for arguments, advice in [
        ({"time": "5pm"}, "as in 17:30"),
        ({"time": "24:00"}, "as in 17:30"),
        ({"zone": "Europe/Berln"}, "as in Europe/Berlin"),
        ({"zone": ""}, "IANA"),
        ({"days": []}, "monday, tuesday"),
        ({"days": ["someday"]}, "monday, tuesday"),
        ({"count": 0}, "1 to 5"),
        ({"topics": Topics(("",))}, "no topic"),
        ({"topics": Topics(("quasars",))}, "broader"),
        ({"topics": CHEESE, "from_queue": True}, "one or the other"),
    ]:
        with pytest.raises(InvalidArgument, match=advice):
            subscribe(manager, number=1, **arguments)
    with pytest.raises(InvalidArgument, match="today is 2026-03-02"):
        pause_posts(manager, until=date(2025, 3, 9))
    with pytest.raises(NotFound, match="This channel has: 1"):
        unsubscribe(manager, [1, 2])
    with pytest.raises(NotFound, match="follows: cheese"):
        unfollow(manager, ["cheese", "violins"])
    assert list_subscriptions(manager) == before


def test_an_actor_without_rights_changes_no_post(manager, member):
    subscribe(manager)
    follow(manager, [CHEESE])
    before = list_subscriptions(member)
    calls = [(subscribe,), (unsubscribe, [1]), (pause_posts,), (resume_posts,)]
    for function, *arguments in [*calls, (follow, [CHEESE]), (unfollow, ["cheese"])]:
        with pytest.raises(NotAllowed):
            function(member, *arguments)
    assert list_subscriptions(member) == before


def test_only_a_manager_deletes_other_peoples_votes(manager, member):
    mine, ours = todays_papers(member).picks[0].related
    nominate_papers(member, [mine.id, ours.id])
    nominate_papers(manager, [ours.id])
    with pytest.raises(NotAllowed):
        update_queue(member, [mine.id, ours.id], QueueAction.DROP)
    assert [(entry.paper, entry.votes) for entry in get_queue(member).entries] == [(ours, 2), (mine, 1)]
    assert update_queue(member, [mine.id], QueueAction.DROP).waiting == 1
    assert update_queue(manager, [ours.id], QueueAction.MARK_DISCUSSED).waiting == 0
    assert get_queue(member, discussed=True).total == 1


def test_a_channel_gets_no_private_paper(lab):  # noqa: F811
    [private] = add_for(lab.library, DM, ANN, another("Quillwort")).papers
    owner = Actor(backend=lab.backend, person=ANN, channel=HERE, is_alone=True, lookups=Asker())
    like_it = Topics.like_paper(private, "Quillwort")
    for function, *arguments in [(nominate_papers, [private]), (rate_paper, private, 1), (follow, [like_it])]:
        with pytest.raises(NotFound):
            function(owner, *arguments)


def test_papers_like_one_go_by_its_id_and_keep_to_filters(lab, manager):  # noqa: F811
    lab.load([made_up.paper("cheese", 20, track="oral")])
    topics = Topics.like_paper(lab.id_of("Cheese0x"), "An Earlier Title", Filters(tracks=("oral",)))
    assert subscribe(manager, topics=topics).current.papers_left == 1
    assert todays_papers(manager).picks[0].paper.id == lab.id_of("Cheese20x")


def test_a_label_stands_for_its_topics_and_the_same_topics_are_followed_once(lab, manager):  # noqa: F811
    topics = Topics(("cheese",), Filters(excluded=("gouda",)))
    fitting = subscribe(manager, topics=topics).current.papers_left
    [label] = lab.chat.suggest(HERE, "daily", "topics", "chee", ANN)
    assert 0 < fitting < 8
    assert f"has {fitting} such papers" in lab.say(f"/daily follow {label}")
    assert "already" in lab.say("/daily follow cheese -gouda")
    assert "No longer following" in lab.say("/daily unfollow cheese -gouda")


def test_a_pause_without_a_real_end_is_refused_before_it_is_stored(manager):
    subscribe(manager, days=["monday"])
    with pytest.raises(InvalidArgument, match="give no day"):
        pause_posts(manager, until=date.max)
    assert list_subscriptions(manager).subscriptions[0].subscription.pause is None


def test_only_a_request_from_the_platform_ends_a_workspaces_pause(manager):
    subscribe(manager)
    with manager.backend.database.write() as session:
        update_in(session, Subscription, HERE, paused_by=Pause.WORKSPACE)
    assert list_subscriptions(manager).subscriptions[0].subscription.pause
    in_chat = replace(manager, is_in_chat=True)
    assert list_subscriptions(in_chat).subscriptions[0].subscription.pause is None
