"""Which token speaks for which workspace."""

import asyncio
import logging
from datetime import datetime

from adapters.platform import PlatformError
from bot.store.installs import Install, Installs

logger = logging.getLogger(__name__)


class Workspaces:
    def __init__(self, home: Install | None, installs: Installs | None) -> None:
        """`home` is the workspace of SLACK_BOT_TOKEN; `installs` are those that came by OAuth."""
        self._home = home
        self._installs = installs
        self._uninstalled = asyncio.Event()

    @property
    def is_single(self) -> bool:
        return self._installs is None

    def get(self, team: str) -> Install | None:
        """May block on the database."""
        if self._installs is None:
            # This token also answers sister workspaces of an organisation. Admission decides what they get.
            return self._home
        if install := self._installs.get(team):
            return install
        if self._home and self._home.workspace == team:
            return self._home
        return None

    async def find(self, team: str) -> Install | None:
        if self._installs is None:
            return self._home
        return await asyncio.to_thread(self.get, team)

    async def uninstalled(self, team: str, when: datetime) -> None:
        at_home = self._home is not None and self._home.workspace in (team, "")
        if self._installs is None:
            if at_home:
                self._uninstalled.set()
            return
        if await asyncio.to_thread(self._installs.remove, team, when) or at_home:
            logger.warning("Slack workspace %s uninstalled the app; its token is forgotten.", team)
        if at_home:
            self._home = None

    async def watch(self) -> None:
        """Raises once the only workspace has uninstalled the app."""
        await self._uninstalled.wait()
        raise PlatformError(
            "The Slack app was uninstalled, or its token revoked. "
            "Install it again, put the new token in SLACK_BOT_TOKEN, and restart."
        )
