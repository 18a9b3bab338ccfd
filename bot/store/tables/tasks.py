"""Slow work, the replies that wait for it, and each archive's next turn."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel


class TaskRow(SQLModel, table=True):
    __tablename__ = "task"

    # The same for the same work, so that it is done once however many ask.
    key: str = Field(primary_key=True)
    lane: str
    # Set where only a process that serves this platform can do it.
    platform: str
    # For work that holds someone's file or words: where they asked and who they are, as owners.
    asked_in: str | None = None
    asked_by: str | None = None
    data: dict[str, Any] = Field(sa_type=JSON)
    # Someone is waiting for it, so it goes first.
    is_awaited: bool
    attempts: int
    # When it may be taken: at once, or when a worker's lease ends. Once done, when it is forgotten.
    due_at: datetime
    outcome: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))


class WaitingReply(SQLModel, table=True):
    __tablename__ = "waiting_reply"

    id: str = Field(primary_key=True)
    platform: str
    workspace: str
    person: str
    # Their keys.
    tasks: list[str] = Field(sa_type=JSON)
    # The request, the intents that are still to be carried out, and the outcomes of its finished tasks.
    data: dict[str, Any] = Field(sa_type=JSON)
    due_at: datetime


class ArchiveTurn(SQLModel, table=True):
    __tablename__ = "archive_turn"

    host: str = Field(primary_key=True)
    free_at: datetime
