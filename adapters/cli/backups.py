"""`paperbot backup`, `restore` and `move`."""

import secrets
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import Session

from adapters.cli.output import json_result, remark, result
from adapters.cli.wiring import Parts, wired
from bot.clock import utc_now
from bot.errors import PaperbotError
from bot.ingest.sample import open_sample
from bot.intents.stored_topics import parse_stored_topics
from bot.store.access_tokens import drop_unless_valid
from bot.store.backups import is_in_use, opened_backup, set_aside, write_backup
from bot.store.database import Database, DatabaseDamaged
from bot.store.database_copy import holds_data, lock_all, replace_rows, row_counts
from bot.store.deliveries import keep_claims
from bot.store.papers import library_state
from bot.subscriptions.restoring import mark_restored


def backup(target: str | None, as_json: bool) -> None:
    with wired() as parts:
        file = parts.settings.sqlite_file
        missing = file is not None and not file.exists()
        if missing or not _holds_data(parts.stored):
            raise PaperbotError(
                "There is nothing to back up. Check PAPERBOT_DATA_DIR and PAPERBOT_DATABASE_URL."
            )
        path = Path(target) if target else _backups_dir(parts)
        if not target or target.endswith("/") or path.is_dir():
            path = path / f"paperbot-{_timestamp()}.db"
        write_backup(parts.stored, path)
        remark(f"Backed up {parts.stored.name}.")
        if as_json:
            json_result({"file": str(path), "bytes": path.stat().st_size})
        else:
            result(str(path))


def restore(path: Path, replace: bool, as_json: bool) -> None:
    with wired() as parts, opened_backup(path, parts.settings.paperbot_data_dir) as staged:
        _parse_topics_of(staged)
        damaged = _set_aside_if_damaged(parts, replace)
        # In one transaction, so that a bot that is serving never sees the backup's rows unmarked.
        with parts.stored.write() as session:
            previous = _lock_and_back_up(parts, session, replace)
            mark_restored(staged, utc_now())
            keep_claims(session, staged)
            if previous:
                with staged.write() as backup:
                    drop_unless_valid(backup, session)
            replace_rows(staged, session)
            # Running processes then read everything anew.
            library_state(session).stamp = secrets.token_hex(8)
        _report(f"Restored {path}", parts.stored, previous or damaged, as_json)


def move(replace: bool, as_json: bool) -> None:
    with wired() as parts:
        settings = parts.settings
        file = settings.embedded_file
        if settings.sqlite_file:
            raise PaperbotError(
                "Set PAPERBOT_DATABASE_URL to the PostgreSQL database to move to, and PAPERBOT_CHROMA_URL "
                "if there is a Chroma server. Then run this again."
            )
        if not file.exists():
            raise PaperbotError(f"There is no {file} to move. Check PAPERBOT_DATA_DIR.")
        if is_in_use(file):
            raise PaperbotError(
                f"{file} is in use. Stop paperbot serve first, so that nothing is left behind."
            )
        with closing(Database.in_file(file)) as source:
            source.check_file()
            _parse_topics_of(source)
            with parts.stored.write() as session:
                previous = _lock_and_back_up(parts, session, replace)
                replace_rows(source, session)
        # Started on this file by mistake, a bot would post everything a second time.
        aside = set_aside(file, f"moved-{_timestamp()}")
        remark(f"The embedded database is no longer used, and is kept as {aside}.")
        if settings.paperbot_chroma_url:
            remark("Copying the vectors to Chroma. If this is interrupted, serve finishes it.")
            parts.library.sync_chroma()
        _report(f"Moved to {parts.stored.name}", parts.stored, previous, as_json)


def _parse_topics_of(source: Database) -> None:
    """Before it is copied, as a bot that is serving uses the copy at once. The live index stays as it is."""
    with TemporaryDirectory() as scratch:
        parse_stored_topics(source, Path(scratch), lambda: open_sample(Path(scratch), utc_now()))


def _set_aside_if_damaged(parts: Parts, replace: bool) -> Path | None:
    file = parts.settings.sqlite_file
    if not file or not file.exists():
        return None
    try:
        with closing(Database.in_file(file)) as database:
            database.check_file()
    except DatabaseDamaged as error:
        if not replace:
            raise
        if is_in_use(file):
            raise PaperbotError(f"{file} is damaged, and in use. Stop paperbot serve first.") from error
        return set_aside(file, f"damaged-{_timestamp()}")
    return None


def _lock_and_back_up(parts: Parts, session: Session, replace: bool) -> Path | None:
    """Locks the database, and returns the backup of what it holds, if anything."""
    lock_all(session)
    if not holds_data(session):
        return None
    if not replace:
        raise PaperbotError(
            f"{parts.stored.name} holds data already. With --replace it is backed up, and then replaced."
        )
    previous = _backups_dir(parts) / f"replaced-{_timestamp()}.db"
    write_backup(parts.stored, previous)
    return previous


def _report(done: str, database: Database, previous: Path | None, as_json: bool) -> None:
    with database.read() as session:
        counts = row_counts(session)
    if as_json:
        json_result({"rows": counts, "replaced": previous and str(previous)})
        return
    result(f"{done}. Papers: {counts['paper']:,}. Subscriptions: {counts['subscription']:,}.")
    if previous:
        result(f"What was there before is kept as {previous}.")


def _holds_data(database: Database) -> bool:
    with database.read() as session:
        return holds_data(session)


def _backups_dir(parts: Parts) -> Path:
    return parts.settings.paperbot_data_dir / "backups"


def _timestamp() -> str:
    now = utc_now()
    return f"{now:%Y%m%d-%H%M%S}-{now.microsecond // 1000:03d}"
