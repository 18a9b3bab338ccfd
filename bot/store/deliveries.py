"""The statements that run for every post. They are built once, as thousands may be due in one minute."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, cast

from sqlalchemy import bindparam, func, select, update
from sqlmodel import Session, col

from bot.store.channels import CHANNEL_KEY, bound, bound_to, rows_in
from bot.store.database import Database, insert
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import Delivery, DeliveryState, DuplicateCheck, Pause, Subscription

IS_WAITING = col(Delivery.state).in_([DeliveryState.OPEN, DeliveryState.HELD])

# How long after its day a post that may have gone out is still looked for.
_LOOKED_FOR = timedelta(days=1)


_IS_THIS_DELIVERY = bound(Delivery, *CHANNEL_KEY, "id")
_IS_DUE = (col(Delivery.state) == DeliveryState.OPEN, col(Delivery.next_try_at) <= bindparam("now"))
_DUE = (
    select(*(getattr(Delivery, name) for name in (*CHANNEL_KEY, "direct", "id")))
    .where(*_IS_DUE)
    .order_by(col(Delivery.due_at), col(Delivery.number))
)
_ONE_IF_DUE = select(Delivery).where(*_IS_THIS_DELIVERY, *_IS_DUE)
_CHANGE = update(Delivery).where(*_IS_THIS_DELIVERY)
_CHANGE_IF_SAME_ATTEMPT = _CHANGE.where(*bound(Delivery, "attempts"))
_CHANGE_IF_OPEN = _CHANGE_IF_SAME_ATTEMPT.where(col(Delivery.state) == DeliveryState.OPEN)
_CLOSE = update(Delivery).where(IS_WAITING, col(Delivery.expires_at) <= bindparam("before"))
_MISS = _CLOSE.where(col(Delivery.doubt) != DuplicateCheck.REQUIRED).values(state=DeliveryState.MISSED)
_GIVE_UP = _CLOSE.where(col(Delivery.doubt) == DuplicateCheck.REQUIRED).values(
    state=DeliveryState.UNCONFIRMED
)
_SUBSCRIPTIONS_DUE = (
    select(Subscription)
    .where(col(Subscription.next_at) <= bindparam("now"), col(Subscription.paused_by).is_(None))
    .limit(bindparam("most"))
)
_LOCK_SUBSCRIPTIONS_DUE = _SUBSCRIPTIONS_DUE.with_for_update(skip_locked=True)
_UPDATE_SUBSCRIPTION = update(Subscription).where(*bound(Subscription, *CHANNEL_KEY, "number"))


@dataclass(frozen=True)
class Ticket:
    """Names one delivery."""

    channel: Channel
    id: str

    @property
    def key(self) -> dict[str, Any]:
        return bound_to(self.channel) | {"of_id": self.id}


def any_subscription_due(session: Session, now: datetime) -> bool:
    return session.connection().execute(_SUBSCRIPTIONS_DUE, {"now": now, "most": 1}).first() is not None


def lock_due_subscriptions(session: Session, now: datetime, most: int) -> Sequence[Subscription]:
    rows: Sequence[Any] = (
        session.connection().execute(_LOCK_SUBSCRIPTIONS_DUE, {"now": now, "most": most}).all()
    )
    return rows


def move_on(session: Session, changes: Sequence[tuple[Subscription, dict[str, Any]]]) -> None:
    """Gives each subscription its new values, which name the same columns for all."""
    parameters = []
    for subscription, values in changes:
        key = {f"of_{name}": getattr(subscription, name) for name in (*CHANNEL_KEY, "number")}
        parameters.append(key | values)
    if parameters:
        session.connection().execute(_UPDATE_SUBSCRIPTION, parameters)


def open_deliveries(session: Session, rows: Sequence[dict[str, Any]]) -> None:
    """One that exists stays as it is: this is what makes a delivery unique."""
    if rows:
        fresh = {"state": DeliveryState.OPEN, "attempts": 0}
        statement = insert(session, Delivery).on_conflict_do_nothing()
        session.connection().execute(statement, [fresh | row for row in rows])


def due_tickets(session: Session, now: datetime) -> list[Ticket]:
    tickets = []
    for platform, workspace, channel_id, direct, delivery_id in session.connection().execute(
        _DUE, {"now": now}
    ):
        tickets.append(Ticket(Channel(platform, workspace, channel_id, direct), delivery_id))
    return tickets


def delivery_if_due(session: Session, ticket: Ticket, now: datetime) -> Delivery | None:
    row: Any = session.connection().execute(_ONE_IF_DUE, ticket.key | {"now": now}).first()
    return cast(Delivery | None, row)


def change_if_untouched(session: Session, ticket: Ticket, seen_attempts: int, **values: Any) -> bool:
    """Counts as an attempt. Of all who saw the delivery open with this many, only one succeeds."""
    values |= {"of_attempts": seen_attempts, "attempts": seen_attempts + 1}
    return session.connection().execute(_CHANGE_IF_OPEN, ticket.key | values).rowcount == 1


def release(session: Session, ticket: Ticket, attempt: int, **values: Any) -> None:
    """Ends a claim, unless someone has taken it over."""
    session.connection().execute(_CHANGE_IF_SAME_ATTEMPT, ticket.key | {"of_attempts": attempt} | values)


def mark_sent(session: Session, ticket: Ticket) -> None:
    """Whoever holds the claim: a post that is there is there."""
    values = {"state": DeliveryState.SENT, "doubt": DuplicateCheck.NONE, "problem": None}
    session.connection().execute(_CHANGE, ticket.key | values)


def close_expired(session: Session, now: datetime) -> None:
    """For deliveries that no sender took up: those paused, or of a platform that is not connected."""
    session.connection().execute(_MISS, {"before": now})
    session.connection().execute(_GIVE_UP, {"before": now - _LOOKED_FOR})


def keep_claims(live: Session, staged: Database) -> None:
    """A post that is on its way is not yet in its channel's history, so nobody may look too soon."""
    waiting = col(Delivery.state) == DeliveryState.OPEN
    until = live.scalar(
        select(func.max(Delivery.next_try_at)).where(waiting, col(Delivery.doubt) == DuplicateCheck.REQUIRED)
    )
    if until:
        with staged.write() as session:
            session.exec(
                update(Delivery).where(waiting, col(Delivery.next_try_at) < until).values(next_try_at=until)
            )


def subscription_counts(session: Session) -> tuple[int, dict[str | None, int]]:
    """How many there are, and how many each fault has paused."""
    by_fault = col(Subscription.paused_by).in_([Pause.CHANNEL, Pause.WORKSPACE])
    paused = select(col(Subscription.problem), func.count()).where(by_fault).group_by("problem")
    total = session.scalar(select(func.count()).select_from(Subscription)) or 0
    return total, dict(session.connection().execute(paused).all())


def deliveries_by_id(session: Session, channel: Channel, ids: Sequence[str]) -> dict[str, Delivery]:
    return {row.id: row for row in rows_in(session, Delivery, channel, col(Delivery.id).in_(ids))}
