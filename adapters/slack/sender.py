"""Scheduled posts: each goes out at most once, and can be found again in the channel's history."""

import time
from collections.abc import Hashable, Mapping
from datetime import datetime

from sqlalchemy.exc import SQLAlchemyError

from adapters.slack.api import Json, SlackApi, checked
from adapters.slack.config import PLATFORM
from adapters.slack.errors import RATE_LIMITED, SlackFault
from adapters.slack.render import render
from adapters.slack.workspaces import Workspaces
from bot.chat.reply import Reply
from bot.jobs.sender import (
    CLOCK_SKEW,
    ChannelUnusable,
    HistoryUnreadable,
    MessageRefused,
    OutcomeUnknown,
    SendError,
    TryLater,
    WorkspaceUnusable,
    names_delivery,
)
from bot.rate_limit import Rate, RateLimiter
from bot.store.installs import Install
from bot.store.scope import Channel

_EVENT_TYPE = "paperbot_delivery"
# Slack allows one a second in a channel and several hundred a minute in a workspace, answers included.
_CHANNEL_POSTS = Rate(1.1)
_WORKSPACE_POSTS = Rate(0.25, burst=20)
# Slack allows 50 a minute.
_HISTORY_READS = Rate(1.5, burst=10)
# The longest that a job's thread sleeps for its turn.
_LONGEST_WAIT = 1.5
_DEFAULT_RETRY_SECONDS = 30.0
_READ_SECONDS = 15
_MOST_PAGES = 20


class SlackSender:
    def __init__(self) -> None:
        self._link: tuple[SlackApi, Workspaces] | None = None
        self._limiter = RateLimiter()

    def attach(self, api: SlackApi, workspaces: Workspaces) -> None:
        self._link = api, workspaces

    def detach(self) -> None:
        self._link = None

    def serves(self, channel: Channel) -> bool:
        return channel.platform == PLATFORM and self._link is not None

    def send(self, channel: Channel, reply: Reply, delivery_id: str, seconds: float) -> str:
        deadline = time.monotonic() + seconds
        api, install = self._api_and_install(channel, WorkspaceUnusable)
        message = render(reply).message
        metadata = {"event_type": _EVENT_TYPE, "event_payload": {"delivery_id": delivery_id}}
        posts = (channel.workspace, "post")
        rates: dict[Hashable, Rate] = {posts: _WORKSPACE_POSTS, (*posts, channel.id): _CHANNEL_POSTS}
        self._wait_for_turn(rates, min(_LONGEST_WAIT, seconds / 4))

        async def post() -> Json:
            client = api.client(install.token)
            return await checked(client.chat_postMessage(channel=channel.id, metadata=metadata, **message))

        try:
            return str(api.wait_for(post(), deadline - time.monotonic()).get("ts", ""))
        except SlackFault as fault:
            if fault.is_transient:
                raise self._try_later(fault, posts, _WORKSPACE_POSTS) from None
            raise _send_error(fault) from None

    def has_outsiders(self, channel: Channel) -> bool | None:
        api, install = self._api_and_install(channel, WorkspaceUnusable)
        call = checked(api.client(install.token).conversations_info(channel=channel.id))
        try:
            info = api.wait_for(call, _READ_SECONDS).get("channel") or {}
        except SlackFault as fault:
            if fault.is_transient or fault.outcome_unknown:
                raise TryLater("Slack did not say who reads this channel", _LONGEST_WAIT) from None
            return None
        return bool(info.get("is_ext_shared") or info.get("is_pending_ext_shared"))

    def find(self, channel: Channel, delivery_id: str, since: datetime) -> str | None:
        api, install = self._api_and_install(channel, HistoryUnreadable)
        cursor = None
        for _ in range(_MOST_PAGES):
            page = self._history(api, install, channel, since - CLOCK_SKEW, cursor)
            if not isinstance(page.get("messages"), list):
                raise HistoryUnreadable("Slack returned no history")
            for message in page["messages"]:
                if _is_by_bot(message, install) and _is_post_of(message, delivery_id):
                    return str(message.get("ts", ""))
            cursor = (page.get("response_metadata") or {}).get("next_cursor")
            if not cursor:
                if not page.get("has_more"):
                    return None
                break
        raise HistoryUnreadable("the bot cannot read far enough back in this channel")

    def _history(
        self, api: SlackApi, install: Install, channel: Channel, oldest: datetime, cursor: str | None
    ) -> Json:
        reads = (channel.workspace, "history")
        longest_wait: float = _LONGEST_WAIT
        if cursor:
            # Only a first page is put off: giving up on a later one would waste those before it.
            longest_wait = _READ_SECONDS
        self._wait_for_turn({reads: _HISTORY_READS}, longest_wait)

        async def read() -> Json:
            return await checked(
                api.client(install.token).conversations_history(
                    channel=channel.id,
                    oldest=f"{oldest.timestamp():.6f}",
                    include_all_metadata=True,
                    limit=200,
                    cursor=cursor,
                )
            )

        try:
            return api.wait_for(read(), _READ_SECONDS)
        except SlackFault as fault:
            if fault.worth_retrying:
                raise self._try_later(fault, reads, _HISTORY_READS) from None
            raise HistoryUnreadable(str(fault)) from None

    def _wait_for_turn(self, rates: Mapping[Hashable, Rate], longest_wait: float) -> None:
        wait = self._limiter.retry_after(rates, longest_wait)
        if wait > longest_wait:
            raise TryLater("waiting for Slack's rate limit", wait)
        time.sleep(wait)

    def _api_and_install(self, channel: Channel, uninstalled: type[SendError]) -> tuple[SlackApi, Install]:
        link = self._link
        if link is None:
            raise TryLater("not connected to Slack")
        api, workspaces = link
        try:
            install = workspaces.get(channel.workspace)
        except SQLAlchemyError as error:
            raise TryLater("the database did not answer") from error
        if install is None:
            raise uninstalled("the app is no longer installed in this workspace")
        return api, install

    def _try_later(self, fault: SlackFault, key: Hashable, rate: Rate) -> TryLater:
        if fault.code not in (RATE_LIMITED, "rate_limited"):
            return TryLater(str(fault))
        seconds = fault.retry_after or _DEFAULT_RETRY_SECONDS
        self._limiter.hold(key, rate, seconds)
        return TryLater(str(fault), seconds)


def _send_error(fault: SlackFault) -> SendError:
    if fault.outcome_unknown:
        return OutcomeUnknown(str(fault))
    if fault.is_channel_error:
        return ChannelUnusable(str(fault))
    if fault.is_workspace_error:
        return WorkspaceUnusable(str(fault))
    return MessageRefused(str(fault))


def _is_by_bot(message: Json, install: Install) -> bool:
    """Anyone can read and copy a delivery id, so a message that names another author doesn't count."""
    if message.get("bot_id") and install.bot_id:
        return bool(message["bot_id"] == install.bot_id)
    if message.get("user") and install.bot_user_id:
        return bool(message["user"] == install.bot_user_id)
    return True


def _is_post_of(message: Json, delivery_id: str) -> bool:
    """By the metadata or by the buttons, as an edit may drop either."""
    metadata = message.get("metadata") or {}
    payload = metadata.get("event_payload") or {}
    if payload.get("delivery_id") == delivery_id:
        return True
    button_ids = []
    for block in message.get("blocks") or ():
        for element in block.get("elements") or ():
            button_ids.append(element.get("action_id", ""))
    return names_delivery(button_ids, delivery_id)
