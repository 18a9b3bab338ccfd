import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chat.reply import Placement
from bot.chat.request import Kind
from bot.store.scope import Channel
from tests.harness.replies import controls, titles, words
from tests.harness.talk import Talk


def test_filters_that_leave_nothing_offer_the_search_without_them(talk):
    reply = talk.ask("/paper tidenet at CVPR 2020")
    assert "No paper in this library passes these filters: CVPR 2020." in words(reply)
    assert titles(talk.click(reply, "Search without the filters"))[0].startswith("TideNet")


def test_no_match_offers_the_nearest_as_only_near(talk):
    reply = talk.ask('/paper "Attention Is All You Need"')
    assert not titles(reply)
    assert "Only near" in words(reply)
    assert "NeurIPS 2023: 2 papers, Poster Session 1" in words(reply)


def test_an_untitled_paper_is_marked_and_a_search_link_is_labelled(talk):
    (card, *_) = talk.ask("/paper icepick").blocks
    assert card.title.startswith("[Untitled] Glaciers")
    assert [(link.text, "Glaciers" in link.url) for link in card.links] == [("Search the web", True)]


def test_pages_hold_every_paper_once_and_export_whole(talk):
    first = talk.ask("/paper since 2000")
    second = talk.click(first, "More", on_private_message=True)
    assert second.placement is Placement.REPLACE
    assert len(set(second.conversation.papers)) == 10
    assert "More" not in controls(second)
    assert talk.click(second, "Export as RIS").files[0].content.count(b"ER  -") == 10


@pytest.mark.both_databases
def test_a_stored_search_is_for_its_workspace_and_expires(talk):
    reply = talk.ask("/paper since 2000")
    here, talk.channel = talk.channel, Channel("slack", "W2", "C9")
    assert "expired" in words(talk.click(reply, "More"))
    talk.channel = here
    assert "6–10 of 10" in words(talk.click(reply, "More"))
    talk.wait(days=31)
    assert "expired" in words(talk.click(reply, "More"))


@pytest.mark.parametrize("button", ["", "2:card:x", "1:nonsense", "1:card", "1:card:a:b"])
def test_an_unknown_button_gets_a_line(talk, button):
    assert "I don't know that button" in words(talk.hear("", kind=Kind.CLICK, button=button))


def test_the_examples_in_the_help_work(talk):
    examples = [
        span.text for span in talk.ask("/paper help").blocks[0].spans if span.text.startswith("/paper ")
    ]
    assert len(examples) == 4
    assert all(titles(talk.hear(example)) for example in examples)


def test_titles_are_suggested_as_one_types(talk):
    assert (
        talk.chat.suggest(talk.channel, "paper", "query", "weighing wh", talk.person)[0]
        == "Weighing Whales from the Air"
    )


def test_a_fault_gets_an_apology_and_a_log_entry_without_the_text(database, shelf, caplog):
    reply = Talk(database, shelf, reader=object()).ask("/paper how long does TideNet take?")
    assert words(reply).startswith("Sorry")
    assert "AttributeError" in caplog.text
    assert "TideNet" not in caplog.text


_WORDS = "who wrote it the second one only compare and how many papers by #0 ? tidenet et al - : ² \ud800"


@given(st.lists(st.sampled_from(_WORDS.split()) | st.text(max_size=4), max_size=6).map(" ".join))
def test_no_text_ends_in_an_apology(talk, typed):
    talk.hear("floods")
    assert not words(talk.hear(typed)).startswith("Sorry")
