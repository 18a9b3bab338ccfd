"""Stored queries, conversations and seen events. All of them expire."""

import json
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import String, bindparam, cast, delete
from sqlmodel import Session, col, select

from bot.papers.identity import digest
from bot.store.database import insert
from bot.store.personal_data import belongs_to
from bot.store.scope import Channel, Person
from bot.store.tables.chat import ConversationRow, SeenEvent, StoredQuery, WorkspaceRules

LIFETIME = timedelta(days=30)
# Slack redelivers an event for up to a day.
_EVENT_LIFETIME = timedelta(days=2)

_PERSONAL = (StoredQuery, ConversationRow)
# Statements that run in every search are built once.
_RULES = select(WorkspaceRules).where(
    WorkspaceRules.platform == bindparam("platform"), WorkspaceRules.workspace == bindparam("workspace")
)
_UPSERTS: dict[tuple[str, Any], Any] = {}


def store_query(
    session: Session, channel: Channel, person: Person, data: dict[str, Any], now: datetime
) -> str:
    key = digest(json.dumps([channel.platform, channel.workspace, person.id, data], sort_keys=True))
    owner = {"platform": channel.platform, "workspace": channel.workspace, "person": person.id}
    _upsert(session, StoredQuery, {"key": key, **owner, "data": data, "used_at": now})
    return key


def stored_query(session: Session, channel: Channel, key: str, now: datetime) -> dict[str, Any] | None:
    """None if it has expired, or belongs to another workspace."""
    row = session.get(StoredQuery, key)
    if row is None or now - row.used_at >= LIFETIME:
        return None
    if (row.platform, row.workspace) != (channel.platform, channel.workspace):
        return None
    return row.data


def own_query(session: Session, person: Person, key: str, now: datetime) -> dict[str, Any] | None:
    """Wherever this person stored it."""
    is_live = StoredQuery.used_at > now - LIFETIME
    query = select(StoredQuery.data).where(StoredQuery.key == key, is_live, *belongs_to(StoredQuery, person))
    data = session.exec(query).first()
    if not data:
        return None
    return dict(data)


def take_query(session: Session, key: str) -> bool:
    """True for the one caller who gets to use it up."""
    return bool(session.connection().execute(delete(StoredQuery).where(col(StoredQuery.key) == key)).rowcount)


def store_conversation(
    session: Session, channel: Channel, anchor: str, person_id: str, data: dict[str, Any], now: datetime
) -> None:
    place = {
        "platform": channel.platform,
        "workspace": channel.workspace,
        "channel": channel.id,
        "anchor": anchor,
    }
    _upsert(session, ConversationRow, {**place, "person": person_id, "data": data, "used_at": now})


def stored_conversation(
    session: Session, channel: Channel, anchor: str, now: datetime
) -> dict[str, Any] | None:
    row = session.get(ConversationRow, (channel.platform, channel.workspace, channel.id, anchor))
    if row is None or now - row.used_at >= LIFETIME:
        return None
    return row.data


def claim_event(session: Session, platform: str, event_id: str, now: datetime) -> bool:
    """True for the first process to see this event."""
    statement = insert(session, SeenEvent).values(platform=platform, id=event_id, seen_at=now)
    statement = statement.on_conflict_do_nothing().returning(SeenEvent.id)
    return session.connection().execute(statement).first() is not None


def rules_of(session: Session, channel: Channel) -> WorkspaceRules:
    """A copy: merge it into a session to change them."""
    workspace: dict[str, Any] = {"platform": channel.platform, "workspace": channel.workspace}
    stored = session.connection().execute(_RULES, workspace).mappings().first()
    if stored:
        return WorkspaceRules(**stored)
    # SQLModel inspects a default's factory at each use, which every command would wait for.
    return WorkspaceRules(**workspace, channels=[])


def queries_of(session: Session, person: Person) -> list[str]:
    """What is remembered of this person's searches and conversations."""
    queries = []
    for table in _PERSONAL:
        for data in session.exec(select(table.data).where(*belongs_to(table, person))):
            if data.get("query"):
                queries.append(data["query"])
    return list(dict.fromkeys(queries))


def channels_spoken_in(session: Session, person: Person) -> list[str]:
    """Those with a conversation that remembers this person, though others may have gone on with it."""
    query = select(ConversationRow.channel).filter_by(platform=person.platform).distinct()
    if person.workspace:
        query = query.filter_by(workspace=person.workspace)
    names_them = cast(col(ConversationRow.data), String).contains(json.dumps(person.id), autoescape=True)
    return list(session.exec(query.where(names_them)))


def delete_expired(session: Session, now: datetime) -> None:
    for table in _PERSONAL:
        session.exec(delete(table).where(col(table.used_at) < now - LIFETIME))
    session.exec(delete(SeenEvent).where(col(SeenEvent.seen_at) < now - _EVENT_LIFETIME))


def _upsert(session: Session, table: Any, row: dict[str, Any]) -> None:
    kind = (session.get_bind().dialect.name, table)
    if kind not in _UPSERTS:
        statement = insert(session, table)
        changed = {name: statement.excluded[name] for name in ("person", "data", "used_at")}
        _UPSERTS[kind] = statement.on_conflict_do_update(
            index_elements=list(table.__table__.primary_key), set_=changed
        )
    session.connection().execute(_UPSERTS[kind], row)
