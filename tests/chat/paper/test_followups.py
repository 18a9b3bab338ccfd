import pytest

from bot.chat.reply import Reply
from bot.intents.conversation import Conversation
from bot.store.scope import Channel
from tests.harness.replies import titles, words
from tests.harness.talk import Talk


@pytest.mark.parametrize(
    ("then", "gets"),
    [
        ("who wrote it?", "It is by Inês Falcão, Omar Brandt."),
        ("which data sets do they use?", "Baltic Gauges"),
        ("is there code?", "Its code is at https://example.org/tidenet"),
        ("more like this", "Similar to TideNet"),
        ("abstract", "Harbours flood with little warning."),
        ("bibtex please", "@inproceedings"),
        ("what batch size do they use?", "doesn't say"),
    ],
)
def test_a_follow_up_keeps_the_paper(talk, then, gets):
    talk.hear("tidenet")
    assert gets in words(talk.hear(then))


def test_the_subject_outlasts_thanks_and_a_restart_but_not_a_month(talk, database, shelf, reader):
    talk.hear("tidenet")
    assert words(talk.hear("thanks!")) == "You're welcome."
    restarted = Talk(database, shelf, reader)
    assert "Falcão" in words(restarted.hear("who wrote it?"))
    restarted.wait(days=31)
    assert "Which paper do you mean?" in words(restarted.hear("who wrote it?"))


def test_places_in_a_list_can_be_pointed_at(talk, shelf):
    listed = [shelf.paper(paper_id) for paper_id in talk.hear("Omar Brandt").conversation.papers]
    assert titles(talk.hear("the second one")) == [listed[1].title]
    assert listed[2].authors[0] in words(talk.hear("who wrote the third one?"))
    assert "There is no number 9" in words(talk.hear("#9"))
    compared = talk.hear("compare the first and the second")
    assert compared.conversation.selected == (listed[0].id, listed[1].id)


def test_a_search_can_be_narrowed_and_narrowed_otherwise(talk):
    talk.hear("forecasting floods")
    assert titles(talk.hear("only orals")) == ["TideNet: Forecasting Harbour Floods"]
    assert titles(talk.hear("what about spotlights?")) == ["Forecasting River Floods from Radar"]


@pytest.mark.parametrize("then", ["who wrote MossGAN?", "what does MossGAN grow?", "growing textures"])
def test_a_new_subject_is_not_taken_for_a_follow_up(talk, then):
    talk.hear("tidenet")
    assert titles(talk.hear(then)) == ["MossGAN: Growing Textures"]


def test_asking_what_something_else_is_starts_a_new_subject(talk):
    talk.hear("tidenet")
    assert "Flood Maps by Diffusion" in words(talk.hear("what is a diffusion network?"))


def test_a_subject_that_has_left_the_library_spoils_no_new_question(talk):
    gone = Reply((), conversation=Conversation(("gone",), "gone"))
    talk.chat.posted(talk.channel, "", gone)
    assert "no longer in the library" in words(talk.hear("who wrote it?"))
    talk.chat.posted(talk.channel, "", gone)
    assert "Varga" in words(talk.hear("who wrote MossGAN?"))


def test_each_thread_has_its_own_subject(talk):
    talk.channel = Channel("slack", "T1", "C1")
    for anchor, text in (("1", "tidenet"), ("2", "mossgan")):
        talk.chat.posted(talk.channel, anchor, talk.hear(text))
    assert "Falcão" in words(talk.hear("who wrote it?", anchor="1"))
    assert "Varga" in words(talk.hear("who wrote it?", anchor="2"))
    assert "Which paper" in words(talk.hear("who wrote it?", anchor="3"))
    talk.channel = Channel("slack", "T1", "2")
    assert "Varga" in words(talk.hear("who wrote it?", parent_channel="C1"))
