"""Notices an SQLite file that was replaced by an older copy, by noting the latest post beside it."""

import json
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from threading import Lock

from bot.store.channels import rows_in
from bot.store.database import Database
from bot.store.deliveries import Ticket
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import Delivery


class RollbackDetector:
    """A second line of defence after the channel's history, so a file that cannot be used stops nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._path = None
        if database.is_sqlite:
            self._path = Path(f"{database.url.database}.posted")
        self._writing = Lock()

    def note(self, ticket: Ticket, attempt: int) -> None:
        # A DM's rows go when its person asks, and must leave no trace here.
        if self._path and not ticket.channel.direct:
            with self._writing, suppress(OSError):
                self._path.write_text(json.dumps([astuple(ticket.channel), ticket.id, attempt]))

    def was_rolled_back(self) -> bool:
        """Whether a post was made that the database doesn't know of."""
        if not self._path:
            return False
        try:
            channel_fields, delivery_id, attempt = json.loads(self._path.read_text())
        except (OSError, ValueError):
            return False
        with self._database.read() as session:
            claimed = (Delivery.id == delivery_id, Delivery.attempts >= attempt)
            return not rows_in(session, Delivery, Channel(*channel_fields), *claimed)

    def clear(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)
