"""Keeps what a button or a follow-up will need, in the database, so that both outlive a restart."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from bot.chat.context import Context
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import Find, Intent
from bot.intents.packing import pack, unpack
from bot.intents.understanding import search_query
from bot.store import chat
from bot.store.scope import Channel

_INTENT_FIELDS = ("source", "next_page")


@dataclass(frozen=True)
class Conversations:
    # What everyone here has seen.
    shared: Conversation
    # What only the asker has been shown since.
    private: Conversation | None = None


def keep(context: Context, request: Request, intents: Sequence[Intent], **more: Any) -> str:
    """A key for a button id, by which `recall` gives the intents back."""
    # What was typed is stored as such, so that a person can see what is kept of their searches.
    data = {"query": request.text, "intents": [pack(intent) for intent in intents], **more}
    with context.database.write(durable=False) as session:
        return chat.store_query(session, request.channel, request.person, data, context.clock())


def recall(context: Context, request: Request, key: str) -> dict[str, Any]:
    """Under "intents" what `keep` was given. Buttons from before schema 0006 have only their text."""
    with context.database.read() as session:
        kept = chat.stored_query(session, request.channel, key, context.clock())
    if kept is None:
        raise PaperbotError(
            f"That button has expired: I keep searches for {chat.LIFETIME.days} days. Ask me again."
        )
    return kept | {"intents": [unpack(packed) for packed in kept.get("intents", ())]}


def remember_conversation(
    context: Context, channel: Channel, anchor: str, conversation: Conversation
) -> None:
    data = packed(conversation)
    with context.database.write(durable=False) as session:
        chat.store_conversation(session, channel, anchor, data.pop("asker"), data, context.clock())


def packed(conversation: Conversation) -> dict[str, Any]:
    data = {field.name: getattr(conversation, field.name) for field in fields(conversation)}
    return data | {name: pack(data[name]) for name in _INTENT_FIELDS if data[name]}


def private_anchor(request: Request) -> str:
    """Where a thread's conversation is kept after a reply that only this person saw."""
    return f"{request.anchor}/{request.person.id}"


def conversations_of(context: Context, request: Request) -> Conversations:
    """What the thread, the message replied to, or the last lines of a DM were about."""
    here = request.channel
    if request.anchor:
        shared = _stored(context, here, request.anchor)
        own = _stored(context, here, private_anchor(request))
        if shared or own:
            return _both(shared or Conversation(), own)
    latest = None
    if here.direct:
        latest = _stored(context, here, "")
    elif request.parent_channel:
        # A Discord thread has the id of the message that it was started on.
        latest = _stored(context, replace(here, id=request.parent_channel), here.id)
    return Conversations(latest or Conversation())


def _both(shared: Conversation, own: Conversation | None) -> Conversations:
    if own is None or own.changed_at < shared.changed_at:
        return Conversations(shared)
    if own.tells_more_than(shared):
        return Conversations(shared, own)
    return Conversations(own)


def _stored(context: Context, channel: Channel, anchor: str) -> Conversation | None:
    with context.database.read() as session:
        data = chat.stored_conversation(session, channel, anchor, context.clock())
    return restored(context, data) if data else None


def restored(context: Context, data: dict[str, Any]) -> Conversation:
    values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in data.items()}
    values |= {name: unpack(data[name]) for name in _INTENT_FIELDS if data.get(name)}
    if "stage" in data:
        return Conversation(**values).then(Stage(data["stage"]))
    # From before schema 0006: papers, a focus and the text of a search.
    if not data["query"]:
        return Conversation(**values, stage=Stage.PAPER)
    source = Find(search_query(data["query"], context.library.snapshot()))
    following = replace(source, start=len(data["papers"]))
    return Conversation(**values, stage=Stage.LIST, source=source, next_page=following)
