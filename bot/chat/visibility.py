"""Which added papers a handler may draw on."""

from bot.chat.context import Context
from bot.chat.request import Request
from bot.intents.intent import ById, Intent
from bot.intents.references import parts_of
from bot.store.added import added_ids, is_external, listed_ids, set_external
from bot.store.scope import Channel, Viewer


def with_lists(context: Context, viewer: Viewer) -> Context:
    """A list or a queue keeps its papers, even those that the viewer can no longer search for."""
    with context.database.read() as session:
        listed = listed_ids(session, viewer)
    return context.seen_by(viewer, listed)


def with_listed_subjects(context: Context, request: Request, intent: Intent) -> Context:
    """Such a paper can also be opened and asked about, while it is on screen."""
    meant = request.conversation.paper_ids | {ref.id for ref in parts_of(intent, ById)}
    if not meant:
        return context.seen_by(request.viewer)
    with context.database.read() as session:
        listed = listed_ids(session, request.viewer)
    return context.seen_by(request.viewer, listed.intersection(meant))


def has_papers_to_hide(context: Context, channel: Channel) -> bool:
    """Only then is it worth asking the platform whether another organisation reads this channel."""
    if channel.direct:
        return False
    with context.database.read() as session:
        return bool(added_ids(session, [channel.workspace_owner])[channel.workspace_owner])


def note_outsiders(context: Context, channel: Channel, *, has_outsiders: bool) -> None:
    """On record, as the platform does not say so with every request."""
    with context.database.read() as session:
        if is_external(session, channel) == has_outsiders:
            return
    with context.database.write() as session:
        set_external(session, channel, has_outsiders=has_outsiders)
