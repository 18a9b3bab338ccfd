"""Buttons, conversations, tasks and waiting requests name their types as bot/stored_values.py does.

They held the names of Python's classes, or none. Buttons from before schema 0006 held only text, and offers
held no state: both keep what was typed, and expire.
"""

import base64
import hashlib
import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_CONVERSATION_KEY = ("platform", "workspace", "channel", "anchor")
_QUERY = sa.table("stored_query", sa.column("key"), sa.column("data", sa.JSON))
_CONVERSATION = sa.table(
    "conversation", *map(sa.column, (*_CONVERSATION_KEY, "person")), sa.column("data", sa.JSON)
)
_TASK = sa.table(
    "task", sa.column("key"), sa.column("data", sa.JSON), sa.column("outcome", sa.JSON(none_as_null=True))
)
_WAITING = sa.table("waiting_reply", sa.column("id"), sa.column("tasks", sa.JSON), sa.column("data", sa.JSON))

# A value within another had no name, so it is known by its fields.
_TYPES = {
    "id": "by_id",
    "query called": "named",
    "at places is_ordinal": "pointer",
    "citations affiliation": "unmeetable",
    "text topic filters references order described": "query",
    "venues years tracks days sessions awarded with_code authors in_title excluded negated": "filters",
    "number topics everything": "which",
    "number time zone days days_off weekly count from_queue topics": "subscription_args",
    "name address": "attachment",
    "platform workspace id direct": "channel",
    "platform workspace id": "person",
    "papers": "show",
    "question about whole": "ask",
    "query": "research",
    "papers aspect": "summarize",
    "papers detail": "look_up",
    "papers question whole": "compare",
    "query unmeetable": "count",
    "query theme author start field written": "overview",
    "name among filters": "mentions",
    "query count start besides unmeetable": "find",
}
_TYPE_OF_FIELDS = {frozenset(names.split()): name for names, name in _TYPES.items()}
_CONVENTIONS: dict[str, dict[str, Any]] = {
    "slack": {"follow_up_hint": "Mention me in the thread to ask about this.", "has_private_pictures": False},
    "discord": {"follow_up_hint": "Reply to this message to ask about it.", "workspace_noun": "server"},
}


def upgrade() -> None:
    connection = op.get_bind()
    for row in connection.execute(sa.select(_QUERY)).all():
        connection.execute(_QUERY.update().where(_QUERY.c.key == row.key).values(data=_button(row.data)))
    for row in connection.execute(sa.select(_CONVERSATION)).all():
        same = [_CONVERSATION.c[name] == getattr(row, name) for name in _CONVERSATION_KEY]
        data = _conversation(row.data | {"asker": row.person})
        connection.execute(_CONVERSATION.update().where(*same).values(data=data))
    new_keys = _migrate_tasks(connection)
    for row in connection.execute(sa.select(_WAITING)).all():
        tasks = [new_keys.get(key, key) for key in row.tasks]
        data = _waiting_request(row.data)
        connection.execute(_WAITING.update().where(_WAITING.c.id == row.id).values(tasks=tasks, data=data))


def _migrate_tasks(connection: sa.Connection) -> dict[str, str]:
    """The new key of each that is not done. A request that waited for a finished one has it done again."""
    new_keys = {}
    for row in connection.execute(sa.select(_TASK)).all():
        same = _TASK.c.key == row.key
        if row.outcome is not None:
            connection.execute(_TASK.delete().where(same))
            continue
        task = _named(row.data)
        if "person" in task:
            task.setdefault("parent_channel", "")
        hashed = hashlib.blake2b(json.dumps(task, sort_keys=True).encode(), digest_size=20).digest()
        new_keys[row.key] = base64.b32encode(hashed).decode().lower()[:24]
        connection.execute(_TASK.update().where(same).values(key=new_keys[row.key], data=task))
    return new_keys


def _button(data: dict[str, Any]) -> dict[str, Any]:
    if "intents" not in data or "to" in data:
        return {"query": data.get("query", "")}
    return data | {"intents": [_named(intent) for intent in data["intents"]]}


def _conversation(data: dict[str, Any]) -> dict[str, Any]:
    for name in ("source", "next_page"):
        if data.get(name):
            data[name] = _named(data[name])
    if "stage" not in data and data.get("query"):
        query = {"type": "query", "text": data["query"], "topic": data["query"]}
        data["stage"] = "list"
        data["source"] = {"type": "find", "query": query}
        data["next_page"] = data["source"] | {"start": len(data["papers"])}
    data.setdefault("stage", "paper")
    return data | {"type": "conversation"}


def _waiting_request(data: dict[str, Any]) -> dict[str, Any]:
    request = data["request"] | {
        "type": "request",
        "kind": data["kind"].lower(),
        "channel": _typed(data["channel"]),
        "person": _typed(data["person"]),
        "attachments": _typed(data["attachments"]),
        "lookups": data["lookups"] | {"type": "lookups"},
        "conversation": _conversation(data["conversation"]),
        "conventions": _CONVENTIONS.get(data["channel"]["platform"], {}) | {"type": "conventions"},
    }
    return {"request": request, "intents": [_named(intent) for intent in data["intents"]], "outcomes": {}}


def _named(packed: dict[str, Any]) -> dict[str, Any]:
    name = re.sub(r"(?<=.)([A-Z])", r"_\1", packed["kind"]).lower()
    value = {field: _typed(each) for field, each in packed["fields"].items()}
    if name == "picture" and value["of"]["type"] == "research":
        value["of"]["type"] = "trend"
    return value | {"type": name}


def _typed(value: Any) -> Any:
    if isinstance(value, list):
        return [_typed(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {field: _typed(each) for field, each in value.items()} | {
        "type": _TYPE_OF_FIELDS[frozenset(value)]
    }
