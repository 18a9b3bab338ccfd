"""Subscriptions and alerts store their topics, filters and paper ids, where they stored text.

Parsing that text takes the library's venues and titles, so bot/intents/stored_topics.py fills the new column
when the library is next opened. Offers that hold such text expire.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_QUERY = sa.table("stored_query", sa.column("key"), sa.column("data", sa.JSON))
_WAITING = sa.table("waiting_reply", sa.column("id"), sa.column("data", sa.JSON))


def upgrade() -> None:
    for table in ("subscription", "follow"):
        op.add_column(table, sa.Column("criteria", sa.JSON(none_as_null=True), nullable=True))
    connection = op.get_bind()
    for row in connection.execute(sa.select(_QUERY)).all():
        if _holds_text(row.data):
            expired = {"query": row.data.get("query", "")}
            connection.execute(_QUERY.update().where(_QUERY.c.key == row.key).values(data=expired))
    for row in connection.execute(sa.select(_WAITING)).all():
        if _holds_text(row.data):
            data = row.data | {"intents": list(map(_waiting_intent, row.data["intents"]))}
            connection.execute(_WAITING.update().where(_WAITING.c.id == row.id).values(data=data))


def _waiting_intent(intent: dict[str, Any]) -> dict[str, Any]:
    """The status shows whoever waits that this part of their request was not done."""
    if _holds_text(intent):
        return {"type": "status"}
    return intent


def _holds_text(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_holds_text, value))
    if not isinstance(value, dict):
        return False
    if value.get("type") in ("subscription_args", "follow_topics"):
        return value.get("topics") is not None
    return _holds_text(list(value.values()))
