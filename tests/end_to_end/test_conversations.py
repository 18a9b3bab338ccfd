"""Questions and follow-ups: in a Slack thread, by Discord reply, and in a DM."""

import re

import pytest

from tests.harness.discord_user import DiscordUser
from tests.harness.discord_world import BOT_ROLE
from tests.harness.invented import HYPERGRID, HYPERGRID_AUTHOR, TABULA, TABULA_AUTHOR, how_many

FACT_QUESTION = "how long does StickerProof take to certify CIFAR-10?"


@pytest.fixture(params=["channel", "dm"])
def chat(request, user):
    """Says a line that continues the conversation, as one does in that place."""
    speaker = user.in_dm() if request.param == "dm" else user

    def say(words):
        return speaker.say(words, under=user.posts[-1] if user.posts else None)

    return say


def test_a_fact_comes_first_with_its_words_in_bold_and_can_be_shared(user):
    answer = user.command(f"/paper {FACT_QUESTION}")
    assert "43 seconds" in answer.text.splitlines()[0]
    assert answer.is_bold("43 seconds")
    assert "Patch Attacks" in answer.text
    shared = user.click(answer, "Share")
    assert not shared.private
    assert FACT_QUESTION in shared.text
    assert shared.is_bold("43 seconds")


def test_a_survey_quotes_several_papers(user):
    answer = user.say("how can I shrink embedding tables?")
    assert 3 <= len(re.findall(r"^\d\\?\. .*\n> \w", answer.markup, re.M)) <= 5
    assert "embedding" in answer.text.lower()


def test_two_papers_are_compared(user):
    answer = user.say(f"compare {TABULA} and {HYPERGRID}")
    assert answer.text.index(TABULA_AUTHOR) < answer.text.index(HYPERGRID_AUTHOR)
    assert all(words in answer.text for words in ("Idea", "soft conjunctions", "hypergraph", "4.2 points"))


def test_a_count_is_exact_and_leads_to_its_papers(user):
    answer = user.command("/paper how many spotlights at ICLR 2021?")
    spotlights = how_many(venue="ICLR", track="spotlight")
    assert f"library has {spotlights} papers" in answer.text.splitlines()[0]
    assert str(spotlights) in user.click(answer, "See all").text


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        (f"who wrote {TABULA}?", TABULA_AUTHOR),
        (f"where and when is the poster for {HYPERGRID}?", "Great Hall"),
    ],
)
def test_catalogue_questions(user, question, fact):
    assert fact in user.say(question).text.splitlines()[0]


def test_a_paper_that_is_missing_is_not_passed_off(user):
    answer = user.say("attention is all you need")
    assert "Abstract" not in answer.labels
    assert "near" in answer.text
    assert f"NeurIPS 2023: {how_many(venue='NeurIPS')} papers" in answer.text


def test_follow_ups_keep_the_paper(chat):
    assert chat("hello").labels in ([], ["Remove"])
    assert not chat(TABULA).pings
    assert TABULA_AUTHOR in chat("who wrote it?").text.splitlines()[0]
    assert TABULA not in chat("thanks!").text
    assert TABULA in chat("which data sets do they use?").text
    assert chat("more like this").text.startswith(f"Similar to {TABULA}")


def test_follow_ups_narrow_a_list_and_point_into_it(chat):
    assert "Poster" in chat("graph neural networks").text
    orals = chat("only orals")
    assert "Oral" in orals.text
    assert "Poster" not in orals.text
    second = orals.label("2. ").partition("2. ")[2]
    assert chat("the second one").text.startswith(second[:30])


def test_two_conversations_in_one_channel_stay_apart(user):
    first, second = user.say(TABULA), user.colleague().say(HYPERGRID)
    assert TABULA_AUTHOR in user.say("who wrote it?", under=first).text
    assert HYPERGRID_AUTHOR in user.say("who wrote it?", under=second).text
    assert "Which paper" in user.say("who wrote it?").text


def test_anyone_can_follow_up_on_a_shared_card(user):
    shared = user.click(user.command(f"/paper {HYPERGRID}"), "Share")
    assert re.search("thread|Reply", shared.text)
    assert HYPERGRID_AUTHOR in user.colleague().say("who wrote it?", under=shared).text


def test_slack_answers_a_mention_in_its_thread(slack_user):
    asked = slack_user.write(TABULA)
    assert asked.answer().thread_ts == asked.payload["event"]["ts"]


def test_a_discord_thread_on_a_card_is_about_that_card(discord_user):
    discord, card = discord_user.discord, discord_user.say(HYPERGRID)
    thread = discord.room(parent=discord_user.room, started_on=card.message)
    assert HYPERGRID_AUTHOR in DiscordUser(discord, thread).say("who wrote it?").text


def test_a_mention_of_the_bots_discord_role_is_not_met_with_silence(discord_user):
    answer = discord_user.discord.say(discord_user.room, f"<@&{BOT_ROLE}> {TABULA}", user=discord_user.id)
    assert re.search(f"my role|{TABULA_AUTHOR}", answer.text)
