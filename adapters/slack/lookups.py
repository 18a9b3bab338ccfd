"""What handlers may ask Slack about a person or a channel. A failed call means "not known"."""

import logging
from collections.abc import Coroutine
from functools import cached_property
from typing import Any

from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.slack.api import Json, SlackApi, checked
from adapters.slack.errors import SlackFault
from adapters.slack.event_origin import Origin
from bot.store.scope import Readers
from bot.tools.actor import Lookups

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 5


class SlackLookups(Lookups):
    def __init__(self, api: SlackApi, token: str, origin: Origin, *, is_only_workspace: bool) -> None:
        self._is_only_workspace = is_only_workspace
        self._api = api
        self._token = token
        self._origin = origin

    def timezone(self) -> str | None:
        return self._user.get("tz") or None

    def readers(self) -> Readers:
        try:
            channel = self._channel
        except SlackFault:
            return Readers.MEMBERS
        if channel.get("is_ext_shared") or channel.get("is_pending_ext_shared"):
            return Readers.OUTSIDERS
        is_closed = any(channel.get(kind) for kind in ("is_im", "is_mpim", "is_shared"))
        if is_closed or channel.get("is_private", True):
            return Readers.MEMBERS
        return Readers.WORKSPACE

    def may_manage_channel(self) -> bool:
        """Slack has no such permission, so every member has it."""
        return True

    def is_moderator(self) -> bool:
        # In a channel shared between organisations, the other side's admins are not ours.
        is_of_this_workspace = self._user.get("team_id", self._origin.team) == self._origin.team
        return is_of_this_workspace and any(
            self._user.get(role) for role in ("is_admin", "is_owner", "is_primary_owner")
        )

    def is_operator(self) -> bool:
        return self._is_only_workspace and self.is_moderator()

    def posting_problem(self) -> str | None:
        if self._origin.is_other_dm:
            return "this DM is not with the bot; subscribe in your DM with paperbot, or in a channel"
        try:
            channel = self._channel
        except SlackFault as fault:
            if fault.code == "channel_not_found":
                # The channel exists, as someone has just typed in it: it is hidden from the bot.
                return SlackFault("not_in_channel").reason
            if fault.is_channel_error:
                return fault.reason
            return None
        if channel.get("is_archived"):
            return SlackFault("is_archived").reason
        if channel.get("is_private") and channel.get("is_member") is False:
            return SlackFault("not_in_channel").reason
        return None

    @cached_property
    def _channel(self) -> Json:
        client = self._api.client(self._token)
        return self._fetch(client.conversations_info(channel=self._origin.channel_id), "channel")

    @cached_property
    def _user(self) -> Json:
        try:
            return self._fetch(self._api.client(self._token).users_info(user=self._origin.user), "user")
        except SlackFault as fault:
            logger.warning("Cannot look up a Slack user: %s", fault)
            return {}

    def _fetch(self, call: Coroutine[Any, Any, AsyncSlackResponse], key: str) -> Json:
        found = self._api.wait_for(checked(call), _TIMEOUT_SECONDS).get(key)
        if not isinstance(found, dict):
            return {}
        return found
