"""`/paper settings`: where the bot answers in a workspace, whether in the open, and how often."""

from dataclasses import replace

from bot.chat.reply import Placement, Reply, bold, code, note, paragraph
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import ChangeSettings, Channels, RemoveReply, ShowSettings
from bot.tools import workspace_settings
from bot.tools.actor import Actor
from bot.tools.workspace_settings import (
    ModeratorsOnly,
    NoChannelLeft,
    NotInWorkspace,
    SettingsUpdate,
    WorkspaceSettings,
)

_USE_A_CHANNEL = "Use /paper settings in one of its channels."


def show_settings(actor: Actor, request: Request, _intent: ShowSettings) -> Reply:
    try:
        settings = workspace_settings.get_settings(actor)
    except NotInWorkspace as refusal:
        raise PaperbotError(f"{refusal} {_USE_A_CHANNEL}") from None
    return _show(settings, request)


def change_settings(actor: Actor, request: Request, change: ChangeSettings) -> Reply:
    try:
        update = _apply(actor, change)
    except NotInWorkspace as refusal:
        raise PaperbotError(f"{refusal} {_USE_A_CHANNEL}") from None
    except ModeratorsOnly as refusal:
        raise PaperbotError(f"{refusal} /paper settings shows them.") from None
    except NoChannelLeft:
        raise PaperbotError("First name another channel: use /paper settings channels add there.") from None
    return replace(_show(update.after, request), undo=(_reversal(change, update.before),))


def remove_reply(actor: Actor, request: Request, intent: RemoveReply) -> Reply:
    if request.person.id != intent.asker and not actor.lookups.is_moderator():
        raise PaperbotError("Only the person who asked, or a moderator, can remove this reply.")
    return Reply((), placement=Placement.DELETE)


def _apply(actor: Actor, change: ChangeSettings) -> SettingsUpdate:
    channels: tuple[str, ...] | None = None
    answers_here = None
    match change.channels:
        case Channels.ADD:
            answers_here = True
        case Channels.REMOVE:
            answers_here = False
        case Channels.ALL:
            channels = ()
        case tuple():
            channels = change.channels
    return workspace_settings.change_settings(
        actor,
        channels=channels,
        answers_here=answers_here,
        private_only=change.private_only,
        cooldown_seconds=change.cooldown_seconds,
    )


def _reversal(change: ChangeSettings, before: WorkspaceSettings) -> ChangeSettings:
    """It restores only what this change set."""
    undo = ChangeSettings()
    if change.channels is not None:
        undo = replace(undo, channels=before.channels)
    if change.private_only is not None:
        undo = replace(undo, private_only=before.private_only)
    if change.cooldown_seconds is not None:
        undo = replace(undo, cooldown_seconds=before.cooldown_seconds)
    return undo


def _show(settings: WorkspaceSettings, request: Request) -> Reply:
    replies = "mentions and shares are public"
    if settings.private_only:
        replies = "private only"
    cooldown = "off"
    if settings.cooldown_seconds:
        cooldown = f"{settings.cooldown_seconds} seconds between a person's questions"
    summary = paragraph(
        bold("Channels: "),
        f"{_channels(settings, request)}\n",
        bold("Replies: "),
        f"{replies}\n",
        bold("Cooldown: "),
        cooldown,
    )
    how_to_change = note(
        "Moderators change them with ",
        code("/paper settings channels add|remove|all"),
        ", ",
        code("private on|off"),
        " and ",
        code("cooldown 30"),
        ".",
    )
    return Reply((summary, how_to_change), placement=Placement.PRIVATE)


def _channels(settings: WorkspaceSettings, request: Request) -> str:
    if not settings.channels:
        return "all"
    if settings.answers_in(request.channel, request.parent_channel):
        return f"{len(settings.channels)} chosen, including this one"
    return f"{len(settings.channels)} chosen, not this one"
