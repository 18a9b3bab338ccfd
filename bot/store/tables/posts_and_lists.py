"""Subscriptions and their posts, alerts, votes, queues, saved papers and interests.

Paper ids are kept as they were when written. Readers resolve aliases, so a merge rewrites nothing here.
"""

from datetime import date, datetime
from enum import IntEnum, StrEnum
from typing import Any

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from bot.store.scope import Channel


class DeliveryState(StrEnum):
    OPEN = "open"
    # Its subscription is paused.
    HELD = "held"
    SENT = "sent"
    # It may be in the channel, and history doesn't tell.
    UNCONFIRMED = "unconfirmed"
    MISSED = "missed"
    REFUSED = "refused"
    # There was nothing to say.
    SKIPPED = "skipped"


class DuplicateCheck(StrEnum):
    """Whether an open delivery could be in the channel already."""

    NONE = "none"
    # Only if the database was rolled back: look first, but send if history is unreadable.
    BEST_EFFORT = "slight"
    # Send only if history surely has no such post.
    REQUIRED = "real"


class Pause(StrEnum):
    """What stopped a subscription or an alert."""

    PERSON = "person"
    CHANNEL = "channel"
    WORKSPACE = "workspace"


class NoSubscription(IntEnum):
    """Stands for a subscription's number in rows that have none."""

    # A delivery of newly loaded papers.
    ALERT = 0
    # A pick that someone asked for.
    ON_REQUEST = 0
    # A pick that is kept only so that the channel never gets its paper again.
    SET_ASIDE = -1


class InChannel(SQLModel):
    platform: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    channel: str = Field(primary_key=True)


class Addressed(InChannel):
    """A row that leads to a post."""

    direct: bool = False

    @property
    def place(self) -> Channel:
        return Channel(self.platform, self.workspace, self.channel, self.direct)


class Subscription(Addressed, table=True):
    number: int = Field(primary_key=True)
    # "09:00"
    time: str
    zone: str
    # Digits, with 0 for Monday: "01234".
    days: str
    # The label of its topics, which is only shown. Empty for the whole library.
    topics: str = ""
    # Encoded Topics. None only between migration 0012 and the next opening of the library.
    criteria: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    count: int = 1
    from_queue: bool = False
    # Papers near the topics will do, once their own have run out.
    widened: bool = False
    next_at: datetime = Field(index=True)
    paused_by: str | None = None
    paused_until: datetime | None = Field(default=None, index=True)
    problem: str | None = None
    # The delivery that said the papers had run out.
    ran_out_in: str | None = None
    # Posts since then may be missing from this database; picks are checked against history for a while.
    gap_from: datetime | None = None
    gap_checked_until: datetime | None = None


class Follow(Addressed, table=True):
    # Both as in a Subscription.
    topics: str = Field(primary_key=True)
    criteria: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    # Papers added after this revision are news. None until there is a library to compare with.
    revision: int | None = None
    checked_at: datetime
    # After a restore, papers loaded before this may have been announced already.
    quiet_until: datetime | None = None
    paused_by: str | None = None
    paused_until: datetime | None = Field(default=None, index=True)
    problem: str | None = None


class Delivery(Addressed, table=True):
    __table_args__ = (Index("ix_delivery_waiting", "state", "next_try_at"),)

    # A digest of the channel with the subscription and local date, or with an alert's papers.
    id: str = Field(primary_key=True)
    # The subscription's, or NoSubscription.ALERT.
    number: int
    day: date
    due_at: datetime
    expires_at: datetime
    # How far back in the channel's history it could be.
    look_from: datetime
    state: str = DeliveryState.OPEN
    doubt: str = DuplicateCheck.NONE
    # Rises with each claim, so that whoever read an older value can change nothing.
    attempts: int = 0
    # While a send is under way, the end of its claim.
    next_try_at: datetime
    problem: str | None = None
    # For an alert: the new papers' ids under each followed topic.
    news: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))


class Pick(InChannel, table=True):
    __table_args__ = (UniqueConstraint("platform", "workspace", "channel", "once", name="uq_pick_once"),)

    # The id that the post's delivery has, or would have.
    post: str = Field(primary_key=True)
    position: int = Field(primary_key=True)
    # The subscription's, or a NoSubscription.
    number: int
    day: date
    day_ends_at: datetime
    paper_id: str
    # The paper's id again, so that no channel gets it twice. None for the top of a queue.
    once: str | None = None
    # For when the paper is gone.
    label: str
    reason: str
    related: list[str] = Field(default_factory=list, sa_type=JSON)


class Vote(InChannel, table=True):
    # "post" or "queue".
    ballot: str = Field(primary_key=True)
    paper_id: str = Field(primary_key=True)
    person: str = Field(primary_key=True, index=True)
    # 1 or -1.
    value: int
    cast_at: datetime


class Nomination(InChannel, table=True):
    paper_id: str = Field(primary_key=True)
    added_at: datetime
    posted_at: datetime | None = None
    discussed_at: datetime | None = None


class DirectChannel(InChannel, table=True):
    """Whose DM a channel is: all that is kept for it is that person's data."""

    __tablename__ = "direct_channel"

    person: str = Field(index=True)


class Interest(SQLModel, table=True):
    platform: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    person: str = Field(primary_key=True)
    topic: str = Field(primary_key=True)
    added_at: datetime


class SavedPaper(SQLModel, table=True):
    __tablename__ = "saved_paper"

    platform: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    person: str = Field(primary_key=True)
    paper_id: str = Field(primary_key=True)
    # For when the paper is gone.
    label: str
    saved_at: datetime
    # Where it was saved: that channel's picks learn from it.
    from_workspace: str
    from_channel: str = Field(index=True)
