"""Reading and writing the rows that belong to one channel. Every statement here is limited to it."""

from typing import Any, TypeVar

from sqlalchemy import bindparam, delete, update
from sqlmodel import Session, SQLModel, select

from bot.store.database import insert
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import InChannel

Model = TypeVar("Model", bound=InChannel)

CHANNEL_KEY = ("platform", "workspace", "channel")


def key_of(channel: Channel) -> dict[str, Any]:
    return {"platform": channel.platform, "workspace": channel.workspace, "channel": channel.id}


def bound(table: Any, *names: str) -> list[Any]:
    """Conditions for a statement that is built once. Each column's value is given later, as `of_name`."""
    return [getattr(table, name) == bindparam(f"of_{name}") for name in names]


def bound_to(channel: Channel) -> dict[str, Any]:
    return {"of_platform": channel.platform, "of_workspace": channel.workspace, "of_channel": channel.id}


def rows_in(
    session: Session,
    table: type[Model],
    channel: Channel,
    *conditions: Any,
    order: tuple[Any, ...] = (),
    limit: int | None = None,
) -> list[Model]:
    query = select(table).filter_by(**key_of(channel)).where(*conditions).order_by(*order).limit(limit)
    return list(session.exec(query))


def update_in(
    session: Session, table: type[Model], channel: Channel, /, *conditions: Any, **values: Any
) -> int:
    """Returns how many rows it changed."""
    statement = update(table).filter_by(**key_of(channel)).where(*conditions).values(**values)
    return session.connection().execute(statement).rowcount


def delete_in(session: Session, table: type[Model], channel: Channel, *conditions: Any) -> int:
    statement = delete(table).filter_by(**key_of(channel)).where(*conditions)
    return session.connection().execute(statement).rowcount


def add_if_new(session: Session, row: SQLModel) -> bool:
    """False if a row with its key exists."""
    table: Any = type(row)
    statement = insert(session, table).on_conflict_do_nothing().returning(table.platform)
    return session.connection().execute(statement, row.model_dump()).first() is not None
