"""Private channels as owners, shared papers, and whose each task is.

Earlier rows don't say whether their channel was private, so they take the narrowest audience.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_ADDED = sa.table(
    "added_paper", *map(sa.column, ("id", "owner", "platform", "workspace", "person", "is_withdrawn"))
)
_TEXT = sa.table("full_text", sa.column("paper_id"), sa.column("origin"))
_TASK = sa.table("task", *map(sa.column, ("key", "asked_in", "asked_by")), sa.column("data", sa.JSON))
_CONVERSATION = sa.table(
    "conversation", *map(sa.column, ("platform", "workspace", "channel", "anchor", "person", "used_at"))
)


def upgrade() -> None:
    _change_tables()
    connection = op.get_bind()
    _withdraw_uploads(connection)
    _give_tasks_owners(connection)
    _make_conversations_private(connection)


def _change_tables() -> None:
    op.add_column(
        "added_paper", sa.Column("is_withdrawn", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("task", sa.Column("asked_in", sa.String))
    op.add_column("task", sa.Column("asked_by", sa.String))
    added_paper = sa.ForeignKey("added_paper.id", ondelete="CASCADE")
    op.create_table(
        "paper_share",
        sa.Column("owner", sa.String, primary_key=True),
        sa.Column("paper_id", sa.String, added_paper, primary_key=True, index=True),
        sa.Column("platform", sa.String, nullable=False),
        sa.Column("workspace", sa.String, nullable=False),
    )
    full_text = sa.ForeignKey("full_text.paper_id", ondelete="CASCADE")
    op.create_table(
        "passage_vector",
        sa.Column("paper_id", sa.String, full_text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sa.Column("words", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "external_channel",
        sa.Column("platform", sa.String, primary_key=True),
        sa.Column("workspace", sa.String, primary_key=True),
        sa.Column("channel", sa.String, primary_key=True),
    )


def _withdraw_uploads(connection: sa.Connection) -> None:
    uploaded = sa.select(_TEXT.c.paper_id).where(_TEXT.c.origin == "uploaded")
    for row in connection.execute(sa.select(_ADDED).where(_ADDED.c.id.in_(uploaded))).all():
        if row.owner != f"{row.platform}/{row.workspace}":
            continue
        workspace = "" if row.platform == "discord" else row.workspace
        owner = f"{row.platform}/{workspace}/{row.person}"
        connection.execute(
            _ADDED.update().where(_ADDED.c.id == row.id).values(owner=owner, is_withdrawn=True)
        )


def _give_tasks_owners(connection: sa.Connection) -> None:
    for row in connection.execute(sa.select(_TASK)).all():
        fields: dict[str, Any] = row.data.get("fields", {})
        if "channel" not in fields:
            continue
        channel = fields["channel"]
        workspace = f"{channel['platform']}/{channel['workspace']}"
        asker = None
        if "person" in fields:
            asker = "{platform}/{workspace}/{id}".format(**fields["person"])
            fields["owner"] = asker if channel["direct"] else f"{workspace}/#{channel['id']}"
        changes = {"asked_in": workspace, "asked_by": asker, "data": row.data}
        connection.execute(_TASK.update().where(_TASK.c.key == row.key).values(**changes))


def _make_conversations_private(connection: sa.Connection) -> None:
    """Where a channel has had a private reply, any of its threads may have taken that reply's subject."""
    rows = connection.execute(sa.select(_CONVERSATION)).all()
    private = {row[:4]: row.used_at for row in rows if "/" in row.anchor}
    channels = {key[:3] for key in private}
    for row in rows:
        is_a_thread = row.anchor and row.person and "/" not in row.anchor
        if not is_a_thread or row[:3] not in channels:
            continue
        anchor = f"{row.anchor}/{row.person}"
        if whispered_at := private.get((*row[:3], anchor)):
            # Of a person's two states in a thread, only the later was ever read.
            outdated = anchor if whispered_at <= row.used_at else row.anchor
            connection.execute(_CONVERSATION.delete().where(*_is_at(row, outdated)))
        connection.execute(_CONVERSATION.update().where(*_is_at(row, row.anchor)).values(anchor=anchor))


def _is_at(row: sa.Row[Any], anchor: str) -> list[Any]:
    columns = _CONVERSATION.c
    return [
        columns.platform == row.platform,
        columns.workspace == row.workspace,
        columns.channel == row.channel,
        columns.anchor == anchor,
    ]
