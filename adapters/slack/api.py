"""Slack's Web API, with every way in which a call can fail turned into one exception."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from concurrent.futures import CancelledError
from typing import Any, TypeVar

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry.async_handler import AsyncRetryHandler
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from slack_sdk.webhook.async_client import AsyncWebhookClient

from adapters.slack.errors import NO_ANSWER, NO_CERTIFICATE, RATE_LIMITED, UNREACHABLE, SlackFault

Json = dict[str, Any]
Result = TypeVar("Result")

_RATE_LIMIT_RETRIES = 5


def library_logger() -> logging.Logger:
    """For Bolt and the SDK, which below this level log whole payloads: typed text, reply URLs and tokens."""
    logger = logging.getLogger("adapters.slack.library")
    logger.setLevel(logging.ERROR)
    return logger


class SlackApi:
    """One pool of connections. Build it inside the running loop."""

    def __init__(self, base_url: str) -> None:
        self._base_url = base_url
        self._loop = asyncio.get_running_loop()
        self._logger = library_logger()
        self._session = aiohttp.ClientSession(
            # With no cap on connections, a workspace whose calls hang holds up no other.
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(total=30, connect=10),
        )

    def client(self, token: str | None = None, *, retry_rate_limits: bool = False) -> AsyncWebClient:
        """A client that never resends after a dropped connection."""
        retry_handlers: list[AsyncRetryHandler] = []
        if retry_rate_limits:
            retry_handlers.append(AsyncRateLimitErrorRetryHandler(_RATE_LIMIT_RETRIES))
        return AsyncWebClient(
            token=token,
            base_url=self._base_url,
            session=self._session,
            logger=self._logger,
            retry_handlers=retry_handlers,
        )

    async def respond(self, response_url: str, message: Json) -> None:
        webhook = AsyncWebhookClient(
            response_url,
            session=self._session,
            logger=self._logger,
            retry_handlers=[AsyncRateLimitErrorRetryHandler()],
        )
        response = await _translating_errors(webhook.send_dict(message))
        if not 200 <= response.status_code < 300:
            raise SlackFault(f"http_{response.status_code}")

    def wait_for(self, work: Coroutine[Any, Any, Result], seconds: float) -> Result:
        """From another thread: run `work` on the loop, and stop it after `seconds`."""
        deadline = self._loop.time() + seconds

        async def before_deadline() -> Result:
            if self._session.closed or self._loop.time() >= deadline:
                work.close()
                raise SlackFault(UNREACHABLE)
            async with asyncio.timeout_at(deadline):
                return await work

        if self._session.closed:
            work.close()
            raise SlackFault(UNREACHABLE)
        try:
            return asyncio.run_coroutine_threadsafe(before_deadline(), self._loop).result(seconds + 1)
        except (TimeoutError, CancelledError):
            raise SlackFault(NO_ANSWER) from None

    async def close(self) -> None:
        await self._session.close()


async def checked(call: Awaitable[AsyncSlackResponse]) -> Json:
    """The body of a successful call; otherwise raises SlackFault."""
    response = await _translating_errors(call)
    if not isinstance(response.data, dict):
        return {}
    return response.data


async def granted_scopes(client: AsyncWebClient) -> set[str]:
    response = await _translating_errors(client.auth_test())
    return {scope.strip() for scope in response.headers.get("x-oauth-scopes", "").split(",")}


async def _translating_errors(call: Awaitable[Result]) -> Result:
    # The causes are dropped, as they quote requests and URLs, which may hold secrets.
    try:
        return await call
    except SlackApiError as error:
        raise fault_of(error.response) from None
    except aiohttp.ClientConnectorCertificateError:
        raise SlackFault(NO_CERTIFICATE) from None
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError):
        raise SlackFault(UNREACHABLE) from None
    except (aiohttp.ClientError, OSError, SlackClientError):
        raise SlackFault(NO_ANSWER) from None


def fault_of(response: Any) -> SlackFault:
    """From the response in a SlackApiError, whose type depends on how unreadable the answer was."""
    if getattr(response, "status_code", None) == 429:
        delay = str(response.headers.get("Retry-After", ""))
        if delay.isdecimal():
            return SlackFault(RATE_LIMITED, float(delay))
        return SlackFault(RATE_LIMITED)
    body = getattr(response, "data", None)
    fault = SlackFault(NO_ANSWER)
    if isinstance(body, dict) and body.get("error"):
        fault = SlackFault(str(body["error"]))
    if getattr(response, "status_code", 500) >= 500 and not fault.is_transient:
        return SlackFault(NO_ANSWER)
    return fault
