"""Replies that ask: which of two readings is meant, or whether to go ahead."""

import re
from collections.abc import Sequence

from bot.chat.button_ids import button
from bot.chat.context import Context
from bot.chat.reply import Buttons, Reply, bold, paragraph
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.chat.store.offer_store import offer
from bot.intents import actions, intent
from bot.intents.conversation import Stage
from bot.intents.intent import Clarify, Intent, Remark, SmallTalk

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


def clarify(context: Context, request: Request, wanted: Clarify) -> Reply:
    return choose(context, request, "Which do you mean?", [(_label(each), each) for each in wanted.readings])


def settled(context: Context, message: str, wanted: Intent) -> Intent:
    """A language model may settle a doubt, though never in favour of an action."""
    if not (isinstance(wanted, Clarify) and context.answerer.writer):
        return wanted
    place = context.answerer.writer.choose(message, [_label(each) for each in wanted.readings])
    return (
        wanted
        if place is None or isinstance(wanted.readings[place], actions.Action)
        else wanted.readings[place]
    )


def choose(context: Context, request: Request, question: str, choices: Sequence[tuple[str, Intent]]) -> Reply:
    """Each choice keeps the conversation, which may have moved on by the time of the click."""
    buttons = []
    for label, wanted in choices:
        key = offer(context, request, [wanted], request.conversation)
        buttons.append(button(label, "confirm", key))
    return Reply((paragraph(question), Buttons(tuple(buttons))))


def confirm(
    context: Context, request: Request, question: str, detail: str, label: str, action: Intent
) -> Reply:
    """A "yes" does as the button does."""
    key = offer(context, request, [action])
    never_mind = conversation_store.keep(context, request, [SmallTalk(Remark.NEVER_MIND)])
    buttons = (button(label, "confirm", key), button("Keep", "try", never_mind))
    return Reply(
        (paragraph(bold(question), f" {detail}"), Buttons(buttons)),
        conversation=request.conversation.then(Stage.QUESTION, pending=key),
    )


def _label(wanted: Intent) -> str:
    return _LABELS.get(type(wanted)) or re.sub(r"(?<=.)([A-Z])", r" \1", type(wanted).__name__).capitalize()
