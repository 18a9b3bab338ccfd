"""Seeing and deleting what is kept about oneself."""

import json
from dataclasses import replace
from typing import Any

from bot.chat.button_ids import button
from bot.chat.cards import count
from bot.chat.context import Context
from bot.chat.paging import turned
from bot.chat.reply import Buttons, File, Placement, Reply, bold, note, paragraph, say
from bot.chat.request import Request
from bot.chat.store.offer_store import offer
from bot.intents.actions import ForgetMe, ShowData
from bot.intents.conversation import Conversation, Stage
from bot.lists.erasing import forget_person
from bot.lists.personal import data_of
from bot.store.chat import LIFETIME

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


def show(context: Context, request: Request, _wanted: ShowData) -> Reply:
    data = _data(context, request)
    if not any(data.values()):
        return turned(request, say(_NOTHING))
    content = json.dumps(data, indent=2, ensure_ascii=False).encode(errors="replace")
    blocks = (
        paragraph(bold("What I keep about you: "), f"{_summary(data)}. The file has all of it."),
        note(f"Searches go by themselves after {LIFETIME.days} days. A channel's subscriptions name nobody."),
        Buttons((button("Delete my data…", "savedforget"),)),
    )
    return Reply(blocks, (File("my-data.json", content, "application/json", "Your data"),), Placement.PRIVATE)


def forget_me(context: Context, request: Request, wanted: ForgetMe) -> Reply:
    if wanted.confirmed:
        return _delete(context, request)
    return _ask(context, request)


def _ask(context: Context, request: Request) -> Reply:
    data = _data(context, request)
    if not any(data.values()):
        return turned(request, say(_NOTHING))
    question = paragraph(
        bold("Delete everything that I keep about you? "), f"That is {_summary(data)}. There is no undo."
    )
    pending = offer(context, replace(request, text=""), [ForgetMe(confirmed=True)])
    buttons = (button("Delete everything", "confirm", pending), button("Keep it", "saved", 0))
    conversation = request.conversation.then(Stage.QUESTION, pending=pending)
    return turned(request, Reply((question, Buttons(buttons)), conversation=conversation))


def _delete(context: Context, request: Request) -> Reply:
    forget_person(context.shared, request.person)
    return turned(request, replace(say(f"Deleted. {_NOTHING}"), conversation=Conversation()))


def _data(context: Context, request: Request) -> dict[str, list[Any]]:
    with context.database.read() as session:
        return data_of(session, context.library, request.person)


def _summary(data: dict[str, list[Any]]) -> str:
    return ", ".join(count(len(data[name]), noun) for name, noun in _NOUNS.items() if data[name])
