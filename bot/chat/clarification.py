"""Replies that ask: which of two meanings is meant, or whether to go ahead."""

import re
from collections.abc import Sequence

from bot.chat.button_ids import button
from bot.chat.reply import Buttons, Reply, bold, paragraph
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.chat.store.offer_store import offer
from bot.intents import actions, intent
from bot.intents.conversation import Stage
from bot.intents.intent import Clarify, Intent, Remark, SmallTalk
from bot.tools.actor import Actor
from bot.tools.backend import Backend
from bot.tools.disambiguation import choose_meaning

_LABELS: dict[type[Intent], str] = {
    intent.Find: "Search for papers",
    intent.Research: "Search for an answer",
    intent.Show: "Show the paper",
    intent.Abstract: "Show the abstract",
    intent.Ask: "Answer from the paper",
    intent.LookUp: "Answer about the paper",
    intent.Similar: "Find similar papers",
    intent.Overview: "Give an overview",
    intent.Coverage: "Show what is loaded",
    intent.SmallTalk: "Nothing",
    actions.Save: "Save it to my list",
    actions.Unsave: "Remove it from my list",
    actions.ShowSaved: "Show my list",
    actions.RatePaper: "Vote on the paper",
    actions.Nominate: "Put it in the queue",
    actions.QueueVote: "Take back my vote",
    actions.AddInterests: "Keep it as my interest",
    actions.DropInterests: "Forget the interest",
    actions.ForgetMe: "Delete my data",
    actions.Today: "Show today's paper",
    actions.Status: "Show the subscriptions",
    actions.Subscribe: "Set up or change regular posts",
    actions.FollowTopics: "Alert me to new papers",
    actions.Confirm: "Go ahead",
}


def clarify(actor: Actor, request: Request, doubt: Clarify) -> Reply:
    choices = [(_label(candidate), candidate) for candidate in doubt.candidates]
    return choose(actor, request, "Which do you mean?", choices)


def settle_by_model(backend: Backend, message: str, doubt: Intent) -> Intent:
    """A language model may settle a doubt, though never in favour of an action."""
    if not isinstance(doubt, Clarify):
        return doubt
    index = choose_meaning(backend, message, [_label(candidate) for candidate in doubt.candidates])
    if index is None:
        return doubt
    chosen = doubt.candidates[index]
    if isinstance(chosen, actions.Action):
        return doubt
    return chosen


def choose(actor: Actor, request: Request, question: str, choices: Sequence[tuple[str, Intent]]) -> Reply:
    """Each choice keeps the conversation, which may have moved on by the time of the click."""
    buttons = []
    for label, candidate in choices:
        key = offer(actor, request, [candidate], request.conversation)
        buttons.append(button(label, "confirm", key))
    return Reply((paragraph(question), Buttons(tuple(buttons))))


def confirm(actor: Actor, request: Request, question: str, detail: str, label: str, action: Intent) -> Reply:
    """A "yes" does as the button does."""
    key = offer(actor, request, [action])
    never_mind = conversation_store.keep(actor, request, [SmallTalk(Remark.NEVER_MIND)])
    buttons = (button(label, "confirm", key), button("Keep", "try", never_mind))
    return Reply(
        (paragraph(bold(question), f" {detail}"), Buttons(buttons)),
        conversation=request.conversation.then(Stage.QUESTION, pending=key),
    )


def _label(candidate: Intent) -> str:
    kind = type(candidate)
    if kind in _LABELS:
        return _LABELS[kind]
    words = re.findall(r"[A-Z][^A-Z]*", kind.__name__)
    return " ".join(words).capitalize()
