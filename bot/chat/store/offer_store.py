"""Stores an offer with the state that it is for, and gives it back only while that state holds."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from bot.chat.offers.dependencies import subjects_of
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.errors import PaperbotError
from bot.intents.actions import Action
from bot.intents.conversation import Conversation
from bot.intents.intent import Intent
from bot.store import chat
from bot.store.scope import Channel
from bot.stored_values import decode, encode
from bot.tools.actor import Actor, Lookups
from bot.tools.offer_state import StateChange, StateKind, Subject, changes_since, signatures_of


@dataclass(frozen=True)
class Offer:
    intents: list[Intent]
    # For a choice, what words such as "the second one" referred to.
    conversation: Conversation | None
    # With any, it must not be carried out.
    changes: list[StateChange]
    # The request, as if it had come from where the offer was made.
    request: Request


def offer(
    actor: Actor, request: Request, intents: Sequence[Intent], conversation: Conversation | None = None
) -> str:
    """A key by which this person can have these carried out here. Give `conversation` if they lean on it."""
    actor = request.actor(actor.backend)
    subjects = []
    for intent in intents:
        subjects += subjects_of(intent, actor)
    stored_conversation = None
    if conversation:
        # Its last message may be someone else's.
        stored_conversation = encode(replace(conversation, query="", asker="", undo="", pending=""))
    return conversation_store.keep(
        actor,
        request,
        intents,
        to=_owner(request),
        place=[request.channel.workspace, request.parent_channel],
        at=actor.now.isoformat(),
        subjects=[astuple(subject) for subject in subjects],
        signatures=signatures_of(actor, subjects),
        conversation=stored_conversation,
    )


def take_offer(actor: Actor, request: Request, key: str) -> Offer | None:
    """None if it was used already, or has expired. An action is used up, unless a change stops it."""
    backend = actor.backend
    with backend.database.read() as session:
        record = chat.stored_query(session, request.channel, key, backend.clock())
        if record is None and request.channel.direct:
            record = chat.own_query(session, request.person, key, backend.clock())
    if record is None:
        return None
    if "to" not in record:
        raise PaperbotError(conversation_store.EXPIRED)
    request = _as_offered(request, record)
    intents = list(decode(record["intents"]))
    subjects = [Subject(StateKind(kind), name) for kind, name in record["subjects"]]
    changes = changes_since(request.actor(backend), subjects, record["signatures"])
    if not changes and any(isinstance(intent, Action) for intent in intents):
        with backend.database.write(durable=False) as session:
            if not chat.take_query(session, key):
                return None
    return Offer(intents, decode(record["conversation"]), changes, request)


def _as_offered(request: Request, record: dict[str, Any]) -> Request:
    """A private answer to a mention can come by DM, and its buttons are then pressed there."""
    if record["to"] == _owner(request):
        return request
    person_id, channel_id = record["to"]
    if person_id != request.person.id or not request.channel.direct:
        raise PaperbotError("That was offered to someone else.")
    workspace, parent = record["place"]
    channel = Channel(request.channel.platform, workspace, channel_id)
    # Their rights in that channel are not known here.
    return replace(request, channel=channel, parent_channel=parent, lookups=Lookups(), is_confidential=True)


def _owner(request: Request) -> list[str]:
    return [request.person.id, request.channel.id]
