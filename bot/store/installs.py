"""Each workspace's bot token, encrypted at rest."""

import base64
import hashlib
from dataclasses import dataclass, field
from datetime import datetime

from cryptography.fernet import Fernet, InvalidToken
from sqlmodel import col, delete, select

from bot.errors import PaperbotError
from bot.store.database import Database, insert
from bot.store.tables.installs import InstallRow


@dataclass(frozen=True)
class Install:
    workspace: str
    token: str = field(repr=False)
    bot_user_id: str = ""
    bot_id: str = ""


def cipher(key: str, purpose: str) -> Fernet:
    """A cipher from any long random key. What is sealed for one purpose cannot be opened for another."""
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(f"{purpose}:{key}".encode()).digest()))


class Installs:
    def __init__(self, database: Database, platform: str, key: str) -> None:
        self._database = database
        self._platform = platform
        self._cipher = cipher(key, "token")

    def save(self, install: Install, now: datetime) -> None:
        values = {
            "sealed_token": self._cipher.encrypt(install.token.encode()).decode(),
            "bot_user_id": install.bot_user_id,
            "bot_id": install.bot_id,
            "installed_at": now,
        }
        with self._database.write() as session:
            session.exec(
                insert(session, InstallRow)
                .values(platform=self._platform, workspace=install.workspace, **values)
                .on_conflict_do_update(index_elements=["platform", "workspace"], set_=values)
            )

    def get(self, workspace: str) -> Install | None:
        with self._database.read() as session:
            row = session.get(InstallRow, (self._platform, workspace))
        if row is None:
            return None
        return self._decrypt(row)

    def remove(self, workspace: str, uninstalled_at: datetime) -> bool:
        """Forget a token, unless the workspace has installed the app again since."""
        with self._database.write() as session:
            removed = session.exec(
                delete(InstallRow).where(
                    col(InstallRow.platform) == self._platform,
                    col(InstallRow.workspace) == workspace,
                    col(InstallRow.installed_at) <= uninstalled_at,
                )
            )
            return bool(removed.rowcount)

    def check_key(self) -> None:
        """Raise PaperbotError if the stored tokens were encrypted with another key."""
        with self._database.read() as session:
            row = session.exec(
                select(InstallRow).where(InstallRow.platform == self._platform).limit(1)
            ).first()
        if row:
            self._decrypt(row)

    def _decrypt(self, row: InstallRow) -> Install:
        try:
            token = self._cipher.decrypt(row.sealed_token).decode()
        except InvalidToken:
            raise PaperbotError(
                "PAPERBOT_ENCRYPTION_KEY is not the key that the stored tokens were encrypted with. "
                "Put that key back. If it is lost, empty the table `install` and install the app again."
            ) from None
        return Install(row.workspace, token, row.bot_user_id, row.bot_id)
