"""Stores an offer with the state that it is for, and gives it back only while that state holds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from typing import Any

from bot.chat.context import Context
from bot.chat.offers.state import StateChange, StateKind, StateReader, Subject
from bot.chat.offers.subjects import subjects_of
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.errors import PaperbotError
from bot.intents.actions import Action
from bot.intents.conversation import Conversation
from bot.intents.intent import Intent
from bot.store import chat
from bot.store.scope import Channel
from bot.stored_values import decode, encode
from bot.tools.actor import Lookups
from bot.tools.visibility import snapshot_of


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
    context: Context, request: Request, intents: Sequence[Intent], conversation: Conversation | None = None
) -> str:
    """A key by which this person can have these carried out here. Give `conversation` if they lean on it."""
    with _state(context, request) as state:
        subjects = [subject for intent in intents for subject in subjects_of(intent, state)]
        signatures = state.signatures(subjects)
    about = None
    if conversation:
        # Its last message may be someone else's.
        about = encode(replace(conversation, query="", asker="", undo="", pending=""))
    return conversation_store.keep(
        context,
        request,
        intents,
        to=_owner(request),
        place=[request.channel.workspace, request.parent_channel],
        at=context.clock().isoformat(),
        subjects=[astuple(subject) for subject in subjects],
        signatures=signatures,
        conversation=about,
    )


def take_offer(context: Context, request: Request, key: str) -> Offer | None:
    """None if it was used already, or has expired. An action is used up, unless a change stops it."""
    with context.database.read() as session:
        kept = chat.stored_query(session, request.channel, key, context.clock())
        if kept is None and request.channel.direct:
            kept = chat.own_query(session, request.person, key, context.clock())
    if kept is None:
        return None
    if "to" not in kept:
        raise PaperbotError(conversation_store.EXPIRED)
    request = _as_offered(request, kept)
    intents = list(decode(kept["intents"]))
    subjects = [Subject(StateKind(area), name) for area, name in kept["subjects"]]
    with _state(context, request) as state:
        changes = state.changes(subjects, kept["signatures"])
    if not changes and any(isinstance(intent, Action) for intent in intents):
        with context.database.write(durable=False) as session:
            if not chat.take_query(session, key):
                return None
    return Offer(intents, decode(kept["conversation"]), changes, request)


def _as_offered(request: Request, kept: dict[str, Any]) -> Request:
    """A private answer to a mention can come by DM, and its buttons are then pressed there."""
    if kept["to"] == _owner(request):
        return request
    person_id, channel_id = kept["to"]
    if person_id != request.person.id or not request.channel.direct:
        raise PaperbotError("That was offered to someone else.")
    workspace, parent = kept["place"]
    channel = Channel(request.channel.platform, workspace, channel_id)
    # Their rights in that channel are not known here.
    return replace(request, channel=channel, parent_channel=parent, lookups=Lookups(), is_confidential=True)


@contextmanager
def _state(context: Context, request: Request) -> Iterator[StateReader]:
    """Always through the same view, as an offer made in the open may be taken in private."""
    snapshot = snapshot_of(replace(request.actor(context), is_alone=True, sees_lists=True))
    with context.database.read() as session:
        yield StateReader(session, snapshot, request.channel, request.person)


def _owner(request: Request) -> list[str]:
    return [request.person.id, request.channel.id]
