"""The HTTP server, for signed events, for the OAuth pages, or for both."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from slack_bolt import BoltResponse
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_bolt.oauth.async_oauth_flow import AsyncOAuthFlow

from adapters.platform import PlatformError
from adapters.slack.config import EVENTS_PATH, INSTALL_PATH, REDIRECT_PATH, SlackConfig

logger = logging.getLogger(__name__)


@asynccontextmanager
async def listening(
    config: SlackConfig, app: AsyncApp | None, flow: AsyncOAuthFlow | None
) -> AsyncIterator[None]:
    routes = web.Application()
    if app:
        routes.router.add_post(EVENTS_PATH, _route(app.async_dispatch))
    if flow:
        routes.router.add_get(INSTALL_PATH, _route(flow.handle_installation))
        routes.router.add_get(REDIRECT_PATH, _route(flow.handle_callback))
    # An access log would hold OAuth codes.
    runner = web.AppRunner(routes, access_log=None, shutdown_timeout=3)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, config.host, config.port).start()
        except OSError as error:
            raise PlatformError(
                f"Cannot listen for Slack on {config.host}:{config.port}: {error.strerror}. "
                "Set PAPERBOT_SLACK_HOST or PAPERBOT_SLACK_PORT."
            ) from None
        logger.info("Listening for Slack on %s:%d.", config.host, config.port)
        yield
    finally:
        await runner.cleanup()


def _route(
    handle: Callable[[AsyncBoltRequest], Awaitable[BoltResponse]],
) -> Callable[[web.Request], Awaitable[web.Response]]:
    async def route(request: web.Request) -> web.Response:
        try:
            parsed = await to_bolt_request(request)
        except (ValueError, TypeError, AttributeError, LookupError):
            raise web.HTTPBadRequest(text="This is not a request from Slack.") from None
        response = await handle(parsed)
        if response.status == 401 and request.path == EVENTS_PATH:
            logger.warning(
                "Refused a request with a bad signature. Check SLACK_SIGNING_SECRET and the clock."
            )
        return await to_aiohttp_response(response)

    return route
