"""Whether a request goes on from what the channel saw, or from what only its asker was shown.

An open reply is worked out from the shared conversation alone, so it has nothing private to give away.
"""

from dataclasses import replace

from bot.chat.request import Kind, Request
from bot.chat.store import conversation_store
from bot.errors import PaperbotError
from bot.intents.intent import Intent, Pointer
from bot.intents.nested_references import parts_of
from bot.intents.understanding import understand_command
from bot.tools.actor import Actor
from bot.tools.backend import Backend
from bot.tools.visibility import snapshot_of


def with_conversation(backend: Backend, request: Request) -> Request:
    conversations = conversation_store.conversations_of(backend, request)
    in_the_open = replace(request, conversation=conversations.shared)
    if conversations.private is None or request.attachments:
        return in_the_open
    in_private = replace(request, conversation=conversations.private, is_confidential=True)
    if request.kind is Kind.MESSAGE and _stands_alone(in_the_open.actor(backend), in_the_open, in_private):
        return in_the_open
    return in_private


def intents_of(actor: Actor, request: Request) -> list[Intent]:
    return understand_command(
        request.command or "paper",
        request.text,
        request.options,
        request.conversation,
        snapshot_of(actor),
        actor.now.date(),
    )


def _stands_alone(actor: Actor, in_the_open: Request, in_private: Request) -> bool:
    """Whether the message means the same to those who did not see the private reply."""
    try:
        intents = intents_of(actor, in_private)
        if intents != intents_of(actor, in_the_open):
            return False
    except PaperbotError:
        return False
    return not any(parts_of(intents, Pointer))
