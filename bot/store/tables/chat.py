"""What chat remembers: queries behind buttons, the subjects of conversations, events, and rules."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel


class StoredQuery(SQLModel, table=True):
    __tablename__ = "stored_query"

    key: str = Field(primary_key=True)
    platform: str
    workspace: str
    person: str = Field(index=True)
    data: dict[str, Any] = Field(sa_type=JSON)
    used_at: datetime = Field(index=True)


class ConversationRow(SQLModel, table=True):
    __tablename__ = "conversation"

    platform: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    channel: str = Field(primary_key=True)
    # A thread or a message; empty for the line of a DM.
    anchor: str = Field(primary_key=True)
    # Who asked; empty under a scheduled post.
    person: str = Field(index=True)
    data: dict[str, Any] = Field(sa_type=JSON)
    used_at: datetime = Field(index=True)


class SeenEvent(SQLModel, table=True):
    __tablename__ = "seen_event"

    platform: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    seen_at: datetime = Field(index=True)


class WorkspaceRules(SQLModel, table=True):
    __tablename__ = "workspace_rules"

    platform: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    # Where the bot answers; everywhere if empty.
    channels: list[str] = Field(default_factory=list, sa_type=JSON)
    private_only: bool = False
    cooldown_seconds: int = 0


class ExternalChannel(SQLModel, table=True):
    """A channel that another organisation reads too, so that it doesn't see the workspace's papers."""

    __tablename__ = "external_channel"

    platform: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    channel: str = Field(primary_key=True)
