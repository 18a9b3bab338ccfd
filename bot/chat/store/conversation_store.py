"""Keeps what a button or a follow-up will need, in the database, so that both outlive a restart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.conversation import Conversation
from bot.intents.intent import Intent
from bot.store import chat
from bot.store.scope import Channel
from bot.stored_values import decode, encode
from bot.tools.actor import Actor
from bot.tools.backend import Backend

EXPIRED = f"That button has expired: I keep searches for {chat.LIFETIME.days} days. Ask me again."


@dataclass(frozen=True)
class Conversations:
    # What everyone here has seen.
    shared: Conversation
    # What only the asker has been shown since.
    private: Conversation | None = None


def keep(actor: Actor, request: Request, intents: Sequence[Intent], **more: Any) -> str:
    """A key for a button id, by which `recall` gives the intents back."""
    # What was typed is stored as such, so that a person can see what is kept of their searches.
    data = {"query": request.text, "intents": encode(intents), **more}
    backend = actor.backend
    with backend.database.write(durable=False) as session:
        return chat.store_query(session, request.channel, request.person, data, backend.clock())


def recall(actor: Actor, request: Request, key: str) -> dict[str, Any]:
    """Under "intents" what `keep` was given."""
    backend = actor.backend
    with backend.database.read() as session:
        kept = chat.stored_query(session, request.channel, key, backend.clock())
    if kept is None or "intents" not in kept:
        raise PaperbotError(EXPIRED)
    return kept | {"intents": decode(kept["intents"])}


def remember_conversation(
    backend: Backend, channel: Channel, anchor: str, conversation: Conversation
) -> None:
    with backend.database.write(durable=False) as session:
        chat.store_conversation(
            session, channel, anchor, conversation.asker, encode(conversation), backend.clock()
        )


def private_anchor(request: Request) -> str:
    """Where a thread's conversation is kept after a reply that only this person saw."""
    return f"{request.anchor}/{request.person.id}"


def conversations_of(backend: Backend, request: Request) -> Conversations:
    """What the thread, the message replied to, or the last lines of a DM were about."""
    here = request.channel
    if request.anchor:
        shared = _stored(backend, here, request.anchor)
        private = _stored(backend, here, private_anchor(request))
        if shared or private:
            return _latest(shared or Conversation(), private)
    latest = None
    if here.direct:
        latest = _stored(backend, here, "")
    elif request.parent_channel:
        # Such a thread has the id of the message that it was started on.
        latest = _stored(backend, replace(here, id=request.parent_channel), here.id)
    return Conversations(latest or Conversation())


def _latest(shared: Conversation, private: Conversation | None) -> Conversations:
    if private is None or private.changed_at < shared.changed_at:
        return Conversations(shared)
    if private.tells_more_than(shared):
        return Conversations(shared, private)
    return Conversations(private)


def _stored(backend: Backend, channel: Channel, anchor: str) -> Conversation | None:
    with backend.database.read() as session:
        data = chat.stored_conversation(session, channel, anchor, backend.clock())
    if not data:
        return None
    conversation: Conversation = decode(data)
    return conversation
