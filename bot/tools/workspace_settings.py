"""What moderators set for a workspace: where the bot answers, whether in the open, and how often."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.store.chat import rules_of
from bot.store.scope import Channel
from bot.store.tables.chat import WorkspaceRules
from bot.tools.actor import Actor
from bot.tools.backend import Backend
from bot.tools.refusals import InvalidArgument, NotAllowed

_LONGEST_COOLDOWN = 3600


@dataclass(frozen=True)
class WorkspaceSettings:
    # Where the bot answers; everywhere if empty.
    channels: tuple[str, ...]
    private_only: bool
    cooldown_seconds: int

    def answers_in(self, channel: Channel, parent_channel: str) -> bool:
        return not self.channels or channel.id in self.channels or parent_channel in self.channels


@dataclass(frozen=True)
class SettingsUpdate:
    before: WorkspaceSettings
    after: WorkspaceSettings


class NotInWorkspace(NotAllowed):
    def __init__(self) -> None:
        super().__init__("Settings are for a workspace or server.")


class ModeratorsOnly(NotAllowed):
    def __init__(self) -> None:
        super().__init__("Only a moderator can change these settings.")


class NoChannelLeft(InvalidArgument):
    def __init__(self) -> None:
        super().__init__("First name another channel.")


def settings_in_force(backend: Backend, channel: Channel) -> WorkspaceSettings:
    """For deciding whether to serve a request at all."""
    with backend.database.read() as session:
        return settings_from(rules_of(session, channel))


def get_settings(actor: Actor) -> WorkspaceSettings:
    if actor.channel.direct:
        raise NotInWorkspace
    return settings_in_force(actor.backend, actor.channel)


def change_settings(
    actor: Actor,
    *,
    channels: Sequence[str] | None = None,
    answers_here: bool | None = None,
    private_only: bool | None = None,
    cooldown_seconds: int | None = None,
) -> SettingsUpdate:
    """None for what stays as it is. `answers_here` adds this channel to the chosen ones, or takes it out."""
    if actor.channel.direct:
        raise NotInWorkspace
    if not actor.lookups.is_moderator():
        raise ModeratorsOnly
    with actor.backend.database.write() as session:
        rules = rules_of(session, actor.channel)
        before = settings_from(rules)
        if channels is not None:
            rules.channels = list(channels)
        if answers_here is not None:
            rules.channels = _chosen_channels(actor, rules.channels, answers_here=answers_here)
        if private_only is not None:
            rules.private_only = private_only
        if cooldown_seconds is not None:
            rules.cooldown_seconds = min(cooldown_seconds, _LONGEST_COOLDOWN)
        session.merge(rules)
    return SettingsUpdate(before, settings_from(rules))


def require_public_replies(actor: Actor) -> None:
    if not actor.channel.direct and get_settings(actor).private_only:
        raise NotAllowed("The moderators have set my replies here to private only.")


def _chosen_channels(actor: Actor, channels: Sequence[str], *, answers_here: bool) -> list[str]:
    here = actor.parent_channel or actor.channel.id
    if answers_here:
        return sorted({*channels, here})
    others = sorted(set(channels) - {here})
    # An empty list would mean all channels.
    if not others:
        raise NoChannelLeft
    return others


def settings_from(rules: WorkspaceRules) -> WorkspaceSettings:
    return WorkspaceSettings(tuple(rules.channels), rules.private_only, rules.cooldown_seconds)
