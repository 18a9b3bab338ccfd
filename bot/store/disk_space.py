"""Whether there is room to write. It writes to find out, as free space says nothing of quotas."""

import tempfile
from pathlib import Path

from bot.errors import PaperbotError
from bot.store.database import Database

_PROBE_BYTES = 1_000_000
_PROBE_TABLE = "CREATE TEMPORARY TABLE room_probe AS SELECT generate_series(1, 10000)"


def check_room_in(folder: Path) -> None:
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(_PROBE_BYTES))
    except OSError as error:
        raise PaperbotError(f"Cannot write to {folder}: {error.strerror}.") from error


def check_room_for(database: Database) -> None:
    """Changing a row would prove nothing, as that fits into pages that exist already."""
    if database.is_sqlite:
        check_room_in(Path(str(database.url.database)).parent)
        return
    with database.engine.connect() as connection:
        connection.exec_driver_sql(_PROBE_TABLE)
        connection.rollback()
