"""Admitted workspaces. Those that the stored data shows in use are admitted."""

import hashlib
from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_PLATFORMS = ("slack", "discord")
# A paper that is saved on Discord names its server only as where it was saved.
_WORKSPACE_COLUMNS = ("workspace", "from_workspace")


def upgrade() -> None:
    in_use = _workspaces_in_use()
    known = op.create_table(
        "known_workspace",
        sa.Column("platform", sa.String, primary_key=True),
        sa.Column("workspace", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("is_admitted", sa.Boolean, nullable=False),
        sa.Column("recorded_at", sa.DateTime(timezone=True), nullable=False),
    )
    first = op.create_table(
        "first_install",
        sa.Column("platform", sa.String, primary_key=True),
        sa.Column("digest", sa.String, nullable=False),
    )
    admitted = {"name": "", "is_admitted": True, "recorded_at": datetime.now(UTC)}
    op.bulk_insert(
        known, [{"platform": platform, "workspace": workspace, **admitted} for platform, workspace in in_use]
    )
    if any(platform == "slack" for platform, _ in in_use):
        op.bulk_insert(first, [{"platform": "slack", "digest": _digest_of_oldest_install()}])


def _workspaces_in_use() -> set[tuple[str, str]]:
    connection = op.get_bind()
    inspector = sa.inspect(connection)
    found = set()
    for table in inspector.get_table_names():
        columns = {column["name"] for column in inspector.get_columns(table)}
        if "platform" not in columns:
            continue
        for column in columns.intersection(_WORKSPACE_COLUMNS):
            rows = connection.execute(sa.text(f'SELECT DISTINCT platform, {column} FROM "{table}"'))
            for platform, workspace in rows:
                if platform in _PLATFORMS and workspace:
                    found.add((platform, workspace))
    return found


def _digest_of_oldest_install() -> str:
    oldest = op.get_bind().scalar(sa.text("SELECT workspace FROM install ORDER BY installed_at LIMIT 1"))
    return hashlib.sha256(oldest.encode()).hexdigest() if oldest else ""
