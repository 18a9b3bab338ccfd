"""Undo, confirm and choice buttons act only on the state that they were offered for."""

import inspect
import re
from dataclasses import replace

import pytest

from bot.chat.dispatch import run
from bot.chat.offers.dependencies import subjects_of
from bot.chat.reply import Placement
from bot.chat.request import Kind
from bot.intents import actions
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import ById, Clarify, Pointer, Pointing, Show
from bot.store.chat import store_query
from tests.harness.library import add_for
from tests.harness.pdfs import another
from tests.harness.replies import words
from tests.harness.talk import ANN, BEN, DM, HERE

POTTERY, SAILING = "/daily subscribe 09:00 UTC pottery", "/daily add 11:00 UTC sailing"
CHEESE = "/daily nominate Cheese1x"
SECOND = Pointer(Pointing.SCREEN, (2,))
VIEWS = ("/daily status", "/daily queue", "/daily discussed", "/saved", "/saved interests", "/paper settings")


def everything(lab):
    return [lab.say(view) for view in VIEWS]


def do(lab, *lines):
    """Ann types each line, unless it starts with "Ben". Returns the last reply."""
    reply = None
    for line in lines:
        person = BEN if line.startswith("Ben ") else ANN
        line = line.removeprefix("Ben ")
        reply = lab.ask(line, HERE, person) if line.startswith("/") else lab.hear(line, HERE, person)
    return reply


def act(lab, wanted, conversation=None):
    request = lab.request(Kind.MESSAGE, HERE, ANN, conversation=conversation or Conversation())
    return run(request.actor(lab.backend), request, [wanted])


# What leads to the button, its label, what happens before the click, and what the click then says.
STALE = {
    "change": (
        [POTTERY, "/daily change 1 12:00"],
        "Undo",
        ["Ben /daily unsubscribe", f"Ben {SAILING}"],
        "Subscription 1 is now 1 paper at 11:00 UTC every day, on “sailing”",
    ),
    "subscribe": (["/daily subscribe"], "Undo", ["/daily unsubscribe", SAILING], "Subscription 1 is now"),
    "ended": ([POTTERY], "Undo", ["Ben /daily unsubscribe"], "Subscription 1 has ended"),
    "unsubscribe": ([POTTERY, "/daily unsubscribe"], "Undo", [POTTERY], "Subscription 1 is new"),
    "pause": (
        [POTTERY, "/daily pause"],
        "Undo",
        ["Ben pause until thursday"],
        "paused until Thu 5 Mar",
    ),
    "resume": ([POTTERY, "/daily pause", "/daily resume"], "Undo", [SAILING], "Subscription 2 is new"),
    "follow": (
        ["/daily follow pottery"],
        "Undo",
        ["/daily unfollow", "/daily follow pottery glazes"],
        "“pottery” is no longer followed",
    ),
    "stop": (
        [POTTERY, "/daily follow cheese", "stop everything"],
        "Stop everything",
        [f"Ben {SAILING}", "Ben /daily follow violins"],
        "on “sailing”.\n“violins” is followed",
    ),
    "which": (
        [POTTERY, SAILING, "unsubscribe"],
        "2.",
        ["/daily unsubscribe 2", "/daily add violins"],
        "Subscription 2 is now",
    ),
    "all": ([POTTERY, SAILING, "unsubscribe"], "All", ["/daily unsubscribe 1"], "Subscription 1 has ended"),
    "nominate": ([CHEESE], "Undo", [f"Ben {CHEESE}"], "is in the queue, with 2 votes"),
    "drop": (
        [CHEESE, "/daily drop 1"],
        "Undo",
        [f"Ben {CHEESE}", "/daily discussed 1"],
        "marked as discussed",
    ),
    "drop votes": (
        [f"Ben {CHEESE}", "drop Cheese1x from the queue"],
        "Drop",
        ["/daily discussed 1", CHEESE],
        "is in the queue, with 1 vote",
    ),
    "vote": ([f"Ben {CHEESE}", CHEESE], "Undo", ["/daily drop 1"], "is not in the queue"),
    "discussed": (["mark Cheese1x as discussed"], "Undo", [f"Ben {CHEESE}"], "is in the queue"),
    "save": (["save Cheese1x"], "Undo", ["/saved remove 1"], "is not on your reading list"),
    "interests": (
        ["I work on pottery"],
        "Undo",
        ["forget my interests", "I work on pottery glazes"],
        "“pottery” is not among your interests",
    ),
    "settings": (
        ["/paper settings cooldown 30"],
        "Undo",
        ["Ben /paper settings cooldown 0"],
        "The cooldown is off",
    ),
    "channels": (
        ["/paper settings channels add"],
        "Undo",
        ["Ben /paper settings channels all"],
        "I answer in all channels",
    ),
    "my data": (
        ["save Cheese1x", "/saved delete"],
        "Delete everything",
        ["save Violins1x"],
        "Your saved papers have changed: you have 2 now",
    ),
}


@pytest.mark.parametrize(("before", "label", "between", "told"), STALE.values(), ids=STALE)
def test_an_old_button_says_what_has_changed_and_does_nothing(lab, before, label, between, told):
    offered = do(lab, *before)
    do(lab, *between)
    state = everything(lab)
    refusal = words(lab.click(offered, label))
    assert told in refusal
    assert "changed nothing" in refusal
    assert everything(lab) == state


@pytest.mark.both_databases
def test_posts_and_changes_to_other_things_stop_no_button(lab):
    before = [POTTERY, CHEESE, "/daily follow cheese", "save Cheese2x", "I work on pottery"]
    offers = [do(lab, line) for line in before]
    do(lab, "/daily add queue monday", "/daily nominate Violins1x", "/daily follow sailing")
    do(lab, "save Violins2x", "I work on sailing")
    lab.days(2)
    assert len(lab.posts[HERE]) == 3
    undone = [words(lab.click(offer, "Undo")).split()[0] for offer in offers]
    assert undone == ["Unsubscribed:", "Dropped", "No", "Removed", "Removed"]


@pytest.mark.parametrize(
    ("line", "label", "done"),
    [
        ("stop everything", "Stop everything", "Unsubscribed"),
        ("/saved delete", "Delete everything", "Deleted"),
    ],
)
def test_a_post_between_a_question_and_its_answer_is_no_change(lab, line, label, done):
    for command in ("subscribe pottery", "add queue monday", "follow cheese", "nominate Cheese1x"):
        lab.ask(f"/daily {command}", DM)
    question = lab.hear(line)
    lab.days(1)
    assert len(lab.posts[DM]) == 2
    assert words(lab.click(question, label, DM)).startswith(done)


def test_an_old_undo_leaves_a_newer_rating(lab):
    cheese = ById(lab.id_of("Cheese1x"))
    liked = act(lab, actions.RatePaper(cheese, 1))
    act(lab, actions.RatePaper(cheese, -1))
    assert "has your 👎" in words(lab.click(liked, "Undo"))


def test_a_refused_undo_works_once_the_later_change_is_undone(lab):
    first = do(lab, POTTERY, "/daily change 1 12:00")
    second = do(lab, "/daily change 1 13:00")
    assert "changed nothing" in words(lab.click(first, "Undo"))
    lab.click(second, "Undo")
    assert "at 09:00" in words(lab.click(first, "Undo"))


def test_what_has_changed_in_a_persons_own_data_is_told_to_them_alone(lab):
    key = do(lab, "I work on pottery").conversation.undo
    do(lab, "forget my interests")
    refusal = act(lab, actions.Undo(key))
    assert "“pottery”" in words(refusal)
    assert refusal.placement is Placement.PRIVATE


def test_removing_a_paper_spares_a_file_that_came_after_the_question(lab):
    draft = another("Private")
    [paper] = add_for(lab.library, HERE, ANN, draft).papers
    question = lab.press(f"1:removepaper:{paper}")
    add_for(lab.library, HERE, BEN, replace(draft, pages=draft.pages[:2]))
    assert "has other files" in words(lab.click(question, "Remove it"))
    assert "Removed" in words(lab.click(lab.press(f"1:removepaper:{paper}"), "Remove it"))


def test_a_choice_means_the_list_that_it_was_asked_about(lab):
    listed = lab.hear("papers on cheese")
    second = lab.titles(listed)[1]
    request = lab.request(Kind.MESSAGE, DM, ANN, conversation=listed.conversation)
    asked = run(
        request.actor(lab.backend),
        request,
        [Clarify((actions.Save((SECOND,)), Show((SECOND,))))],
    )
    for label in ("Show the paper", "Show the paper", "Save it"):
        lab.hear("papers on violins")
        assert second in words(lab.click(asked, label, DM))


def test_a_choice_to_stop_means_what_was_under_discussion(lab):
    do(lab, POTTERY, "/daily follow cheese")
    readings = (actions.Unsubscribe(), actions.Status())
    asked = act(lab, Clarify(readings), Conversation(stage=Stage.FOLLOW, follow="cheese"))
    assert "No longer following: cheese" in words(lab.click(asked, "Unsubscribe"))


def test_every_action_says_what_it_depends_on():
    named = set(re.findall(r"actions\.(\w+)\(", inspect.getsource(subjects_of)))
    assert {kind.__name__ for kind in actions.Action.__subclasses__()} <= named


def test_offers_that_name_no_state_have_expired(lab):
    do(lab, POTTERY, "save Cheese1x")
    offer = {"query": "stop everything"}
    with lab.database.write() as session:
        key = store_query(session, HERE, ANN, offer, lab.now)
    state = everything(lab)
    for button in (f"1:confirm:{key}", f"1:undo:{key}", "1:saveddelete:jbswy3dpehpk3pxp"):
        assert "has expired" in words(lab.press(button))
    assert everything(lab) == state
