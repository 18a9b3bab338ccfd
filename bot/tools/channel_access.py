"""Checks before a channel's posts, alerts or queue are used: rights, and whether the bot can post."""

from bot.store.personal_data import note_direct_channel
from bot.subscriptions.pausing import retry_workspaces
from bot.tools.actor import Actor
from bot.tools.refusals import NotAllowed
from bot.tools.visibility import in_channel


def enter_channel(actor: Actor) -> Actor:
    """For a person's call that reads or changes what the whole channel keeps."""
    database = actor.backend.database
    if actor.channel.direct:
        # What is stored for a DM is its person's data.
        with database.write(durable=False) as session:
            note_direct_channel(session, actor.channel, actor.person)
    if actor.is_in_chat:
        # A request from there shows that the app is installed again.
        retry_workspaces(database, actor.now, heard_from=actor.channel)
    return in_channel(actor)


def require_manager(actor: Actor) -> None:
    if not actor.may_manage_channel:
        raise NotAllowed(
            "Changing this channel's posts needs the Manage Channels permission. "
            "In a DM with me you can have your own."
        )


def require_posting(actor: Actor) -> None:
    problem = actor.lookups.posting_problem()
    if problem:
        raise NotAllowed(f"I cannot post here, so nothing was changed: {problem.rstrip('.')}.")
