"""Seeing and deleting what is kept about oneself."""

import json
from dataclasses import replace

from bot.chat.button_ids import button
from bot.chat.cards import count
from bot.chat.paging import turned
from bot.chat.reply import Buttons, File, Placement, Reply, bold, note, paragraph, say
from bot.chat.request import Request
from bot.chat.store.offer_store import offer
from bot.intents.actions import ForgetMe, ShowData
from bot.intents.conversation import Conversation, Stage
from bot.tools.actor import Actor
from bot.tools.personal_data import PersonalData, delete_personal_data, get_personal_data

_NOTHING = "I keep nothing about you."
_NOUNS = {
    "saved": "saved paper",
    "interests": "interest",
    "votes": "vote",
    "added": "added paper",
    "waiting": "unanswered request",
    "task_results": "finished task",
    "searches": "search text",
    "conversations": "conversation",
    "subscriptions": "DM subscription",
    "follows": "DM alert",
    "spotlights": "DM spotlight",
    "nominations": "DM queue item",
    "tokens": "MCP token",
    "direct_channels": "DM id",
}


def show(actor: Actor, request: Request, _intent: ShowData) -> Reply:
    data = get_personal_data(actor)
    if data.is_empty:
        return turned(request, say(_NOTHING))
    content = json.dumps(data.records, indent=2, ensure_ascii=False).encode(errors="replace")
    days = data.days_searches_are_kept
    blocks = (
        paragraph(bold("What I keep about you: "), f"{_summary(data)}. The file has all of it."),
        note(f"Searches go by themselves after {days} days. A channel's subscriptions name nobody."),
        Buttons((button("Delete my data…", "savedforget"),)),
    )
    return Reply(blocks, (File("my-data.json", content, "application/json", "Your data"),), Placement.PRIVATE)


def forget_me(actor: Actor, request: Request, intent: ForgetMe) -> Reply:
    if not intent.confirmed:
        return _ask(actor, request)
    delete_personal_data(actor)
    return turned(request, replace(say(f"Deleted. {_NOTHING}"), conversation=Conversation()))


def _ask(actor: Actor, request: Request) -> Reply:
    data = get_personal_data(actor)
    if data.is_empty:
        return turned(request, say(_NOTHING))
    question = paragraph(
        bold("Delete everything that I keep about you? "), f"That is {_summary(data)}. There is no undo."
    )
    pending = offer(actor, replace(request, text=""), [ForgetMe(confirmed=True)])
    buttons = (button("Delete everything", "confirm", pending), button("Keep it", "saved", 0))
    conversation = request.conversation.then(Stage.QUESTION, pending=pending)
    return turned(request, Reply((question, Buttons(buttons)), conversation=conversation))


def _summary(data: PersonalData) -> str:
    parts = []
    for kind, noun in _NOUNS.items():
        if data.records[kind]:
            parts.append(count(len(data.records[kind]), noun))
    return ", ".join(parts)
