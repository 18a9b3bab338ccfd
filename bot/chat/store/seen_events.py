"""Notes each event's id, as a platform may deliver one twice."""

from bot.chat.request import Request
from bot.store.chat import claim_event
from bot.tools.backend import Backend


def is_first_delivery(backend: Backend, request: Request) -> bool:
    if not request.event_id:
        return True
    with backend.database.write(durable=False) as session:
        return claim_event(session, request.channel.platform, request.event_id, backend.clock())
