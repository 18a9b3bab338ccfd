import pytest

from bot.jobs.sender import OutcomeUnknown
from tests.harness import made_up
from tests.harness.reading import ELSEWHERE, Lab
from tests.harness.replies import words
from tests.harness.talk import HERE, THERE


def settle(lab):
    lab.after(seconds=3)
    lab.after(minutes=1)


def cheeses(*numbers):
    return [made_up.paper("cheese", number) for number in numbers]


@pytest.mark.both_databases
def test_a_load_of_several_files_makes_one_digest_for_all_that_a_channel_follows(lab):
    lab.ask("/daily follow cheese")
    lab.ask("/daily follow by Li Sun")
    lab.ask("/daily follow pottery", THERE)
    other = lab.replica()
    lab.load(cheeses(*range(100, 111)), "first file")
    lab.after(seconds=30)
    lab.load([made_up.paper("sailing", 100, authors=("Li Sun",)), made_up.paper("violins", 100)], "second")
    lab.channels.after[HERE].append(OutcomeUnknown("dropped"))
    for _ in range(3):
        settle(lab)
        other.run_due()
    (digest,) = lab.posts[HERE]
    assert "12 new papers" in words(digest)
    assert "Sailing100x" in words(digest)
    assert not lab.posts[THERE]
    assert lab.click(digest, "Export as RIS").files[0].content.count(b"TY  - ") == 12
    assert "no record" in words(lab.click(digest, "Export as RIS", ELSEWHERE))


@pytest.mark.both_databases
def test_a_merge_or_a_second_load_is_no_news(lab):
    lab.ask("/daily follow cheese")
    lab.load(made_up.papers(8), "papers")
    lab.load([made_up.paper("cheese", 1, url="https://example.org/1", track="oral")], "another source")
    settle(lab)
    assert lab.library.paper(lab.id_of("Cheese1x")).url
    assert not lab.posts[HERE]


def test_the_first_load_is_no_news(database, tmp_path):
    lab = Lab(database, tmp_path, [])
    assert "first load is no news" in lab.say("/daily follow cheese")
    lab.load(made_up.papers(8))
    settle(lab)
    lab.load(cheeses(100), "later")
    settle(lab)
    assert [post.summary for post in lab.posts[HERE]] == ["1 new paper for what you follow"]


def test_news_waits_during_a_pause_and_ends_with_unfollow(lab):
    lab.ask("/daily follow cheese")
    lab.ask("/daily pause")
    for number in (100, 101):
        lab.load(cheeses(number))
        settle(lab)
    lab.ask("/daily resume")
    settle(lab)
    assert "No longer following: cheese" in lab.say("/daily unfollow 1")
    lab.load(cheeses(102))
    settle(lab)
    assert [post.summary for post in lab.posts[HERE]] == ["2 new papers for what you follow"]


def test_following_is_checked(lab):
    assert "Follow what?" in lab.say("/daily follow")
    assert "Manage Channels" in lab.say("/daily follow cheese", manager=False)
    assert 'author:"Ada Cheese1x"' in lab.say("/daily follow Ada Cheese1x")
    lab.ask("/daily follow cheese")
    assert "already" in lab.say("/daily follow Cheese")
    assert "Which one?" in lab.say("/daily unfollow")
    assert "Which one?" in lab.say("/daily unfollow 0")
    assert "follows nothing" in lab.say("/daily unfollow all", ELSEWHERE)
    lab.ask("/daily unfollow all")
    assert "no subscription here" in lab.say("/daily status")
