"""Installing into many workspaces: Bolt's OAuth flow, over the shared database."""

import asyncio
import logging
from datetime import UTC, datetime
from typing import Any

from cryptography.fernet import InvalidToken
from slack_bolt import BoltResponse
from slack_bolt.error import BoltError
from slack_bolt.oauth.async_callback_options import AsyncCallbackOptions, AsyncFailureArgs, AsyncSuccessArgs
from slack_bolt.oauth.async_oauth_flow import AsyncOAuthFlow
from slack_bolt.oauth.async_oauth_settings import AsyncOAuthSettings
from slack_sdk.oauth.installation_store import Installation
from slack_sdk.oauth.installation_store.async_installation_store import AsyncInstallationStore
from slack_sdk.oauth.state_store.async_state_store import AsyncOAuthStateStore

from adapters.slack.api import SlackApi, library_logger
from adapters.slack.config import INSTALL_PATH, PLATFORM, REDIRECT_PATH, SlackConfig
from adapters.slack.setup import SCOPES
from bot.admission import Admission
from bot.store.installs import Install, Installs, cipher
from bot.store.scope import Channel

logger = logging.getLogger(__name__)

_STATE_SECONDS = 600


def oauth_flow(
    config: SlackConfig, api: SlackApi, installs: Installs, admission: Admission
) -> AsyncOAuthFlow:
    async def success(args: AsyncSuccessArgs) -> BoltResponse:
        """The token is kept either way, so that a workspace that is admitted later need not install again."""
        place = Channel(PLATFORM, args.installation.team_id or "", "")
        if refusal := await asyncio.to_thread(admission.refusal, place, None):
            return BoltResponse(status=200, body=f"paperbot is installed. {refusal}")
        return await args.default.success(args)

    async def failure(args: AsyncFailureArgs) -> BoltResponse:
        return await args.default.failure(args)

    settings = AsyncOAuthSettings(
        client_id=config.client_id,
        client_secret=config.client_secret,
        scopes=list(SCOPES),
        user_scopes=[],
        install_path=INSTALL_PATH,
        redirect_uri_path=REDIRECT_PATH,
        install_page_rendering_enabled=False,
        installation_store=_InstallationStore(installs, admission),
        callback_options=AsyncCallbackOptions(success, failure),
        state_store=_EncryptedStateStore(config.encryption_key or ""),
        state_expiration_seconds=_STATE_SECONDS,
        logger=library_logger(),
    )
    return AsyncOAuthFlow(client=api.client(), logger=library_logger(), settings=settings)


class _InstallationStore(AsyncInstallationStore):
    def __init__(self, installs: Installs, admission: Admission) -> None:
        self._installs = installs
        self._admission = admission

    async def async_save(self, installation: Installation) -> None:
        team = installation.team_id
        token = installation.bot_token
        if not team or not token:
            logger.warning("Refused an install for a whole organisation; install into each workspace.")
            raise BoltError("Install the app into one workspace at a time.")
        install = Install(team, token, installation.bot_user_id or "", installation.bot_id or "")
        await asyncio.to_thread(self._admission.installed, PLATFORM, team, installation.team_name or "")
        await asyncio.to_thread(self._installs.save, install, datetime.now(UTC))
        logger.info("Slack workspace %s installed the app.", team)


class _EncryptedStateStore(AsyncOAuthStateStore):
    """States that any replica can check. Bolt also ties each to its browser, by a cookie."""

    def __init__(self, key: str) -> None:
        self._cipher = cipher(key, "oauth state")

    async def async_issue(self, *args: Any, **kwargs: Any) -> str:
        return self._cipher.encrypt(b"").hex()

    async def async_consume(self, state: str) -> bool:
        try:
            self._cipher.decrypt(bytes.fromhex(state), ttl=_STATE_SECONDS)
        except (InvalidToken, ValueError):
            return False
        return True
