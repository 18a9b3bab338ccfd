"""Makes, finds and revokes access tokens. Only their hashes are stored."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, delete, select

from bot.store.database import insert
from bot.store.personal_data import belongs_to
from bot.store.scope import Channel, Person
from bot.store.tables.access_tokens import AccessTokenRow

_PREFIX = "pbt"
_RANDOM_BYTES = 32
# Letters and digits only, which no platform's markup changes.
TOKEN_PATTERN = re.compile(rf"{_PREFIX}[0-9a-f]{{{2 * _RANDOM_BYTES}}}")


@dataclass(frozen=True)
class TokenHolder:
    person: Person
    channel: Channel


def new_token(session: Session, person: Person, channel: Channel, now: datetime) -> str:
    """It takes the place of the person's earlier one."""
    token = _PREFIX + secrets.token_hex(_RANDOM_BYTES)
    key = {"platform": person.platform, "workspace": person.workspace, "person": person.id}
    values = {"channel": channel.id, "digest": _digest(token), "created_at": now}
    statement = insert(session, AccessTokenRow).values(**key, **values)
    session.exec(statement.on_conflict_do_update(index_elements=list(key), set_=values))
    return token


def holder_of(session: Session, token: str) -> TokenHolder | None:
    if not TOKEN_PATTERN.fullmatch(token):
        return None
    row = session.exec(select(AccessTokenRow).filter_by(digest=_digest(token))).first()
    if row is None:
        return None
    person = Person(row.platform, row.workspace, row.person)
    return TokenHolder(person, Channel(row.platform, row.workspace, row.channel, direct=True))


def tokens_of(session: Session, person: Person) -> list[dict[str, Any]]:
    """As JSON, without the hash."""
    rows = session.exec(select(AccessTokenRow).where(*belongs_to(AccessTokenRow, person)))
    return [row.model_dump(mode="json", exclude={"digest"}) for row in rows]


def delete_token(session: Session, person: Person) -> None:
    session.exec(delete(AccessTokenRow).where(*belongs_to(AccessTokenRow, person)))


def drop_unless_valid(backup: Session, live: Session) -> None:
    """Restoring a backup must not bring back a token that was revoked since."""
    valid = set(live.exec(select(AccessTokenRow.digest)))
    for row in backup.exec(select(AccessTokenRow)).all():
        if row.digest not in valid:
            backup.delete(row)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
