"""Checks tokens and holds the Socket Mode connection: a wrong token stops it, an outage does not."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception,
    wait_exponential,
)

from adapters.platform import PlatformError
from adapters.reconnecting import stay_connected
from adapters.slack.api import Json, SlackApi, checked, library_logger
from adapters.slack.errors import SlackFault, refused_token
from bot.store.installs import Install

logger = logging.getLogger(__name__)

_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60.0
_CONNECT_SECONDS = 10


async def identify(api: SlackApi, token: str) -> Install:
    identity = await _call_until_answered(api.client(token).auth_test, "SLACK_BOT_TOKEN")
    return Install(
        identity.get("team_id", ""), token, identity.get("user_id", ""), identity.get("bot_id", "")
    )


class SocketMode:
    def __init__(self, api: SlackApi, app: AsyncApp, app_token: str) -> None:
        self._api = api
        self._app = app
        self._app_token = app_token
        self._connection: _Connection | None = None

    @property
    def connected(self) -> bool:
        return self._connection is not None and not self._connection.lost

    async def run(self) -> None:
        async def connection() -> None:
            if opened := await self._connect():
                await opened.wait_until_lost()

        try:
            await stay_connected(connection, _FIRST_PAUSE, _LONGEST_PAUSE)
        finally:
            if self._connection:
                await self._connection.close()

    async def _connect(self) -> "_Connection | None":
        """Slack warns before it drops a connection, so the old one serves until the new one stands."""
        client = self._api.client()
        opened = await _call_until_answered(
            lambda: client.apps_connections_open(app_token=self._app_token), "SLACK_APP_TOKEN"
        )
        old = self._connection
        new = _Connection(
            self._app_token, logger=library_logger(), web_client=client, auto_reconnect_enabled=False
        )
        self._connection = new
        new.socket_mode_request_listeners.append(self._dispatch)
        new.wss_uri = opened.get("url", "")
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                await new.connect()
        except TimeoutError:
            logger.warning("Slack's socket did not open. Trying again.")
            await new.close()
            return None
        finally:
            if old:
                await old.close()
        logger.info("Connected to Slack in Socket Mode.")
        return new

    async def _dispatch(self, client: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        # No answer rides on the acknowledgement, so it need not wait for a listener.
        with suppress(ConnectionError):
            await client.send_socket_mode_response({"envelope_id": request.envelope_id})
        await self._app.async_dispatch(AsyncBoltRequest(mode="socket_mode", body=request.payload))


class _Connection(SocketModeClient):
    """One socket. The SDK's own reconnecting never backs off, and never gives up on a revoked token."""

    _is_closing = False

    @property
    def lost(self) -> bool:
        return self._is_closing or self.current_session is None or self.current_session.closed

    async def connect_to_new_endpoint(self, force: bool = False) -> None:
        self._is_closing = True

    async def wait_until_lost(self) -> None:
        while not self.lost and await self.is_connected():  # noqa: ASYNC110  The SDK has no event for this.
            await asyncio.sleep(0.25)
        self._is_closing = True


async def _call_until_answered(call: Callable[[], Awaitable[AsyncSlackResponse]], setting: str) -> Json:
    def pause(state: RetryCallState) -> float:
        fault = state.outcome and state.outcome.exception()
        assert isinstance(fault, SlackFault)
        seconds = max(wait_exponential(_FIRST_PAUSE, _LONGEST_PAUSE)(state), fault.retry_after)
        logger.warning("%s. Trying again in %.0f s.", fault, seconds)
        return seconds

    async def attempt() -> Json:
        return await checked(call())

    is_transient = retry_if_exception(lambda error: isinstance(error, SlackFault) and error.worth_retrying)
    try:
        return await AsyncRetrying(retry=is_transient, wait=pause)(attempt)
    except SlackFault as fault:
        raise PlatformError(" ".join(refused_token(setting, fault.code))) from None
