"""Each archive's next turn, so that all replicas together keep to its rate limit."""

from datetime import datetime, timedelta

from sqlmodel import Session, select

from bot.store.database import insert
from bot.store.tables.tasks import ArchiveTurn


def book_turn(session: Session, host: str, now: datetime, interval: float, longest_wait: float) -> float:
    """The seconds until this caller's turn. If that is more than `longest_wait`, none is booked."""
    turn = _locked_turn(session, host, now)
    wait = max((turn.free_at - now).total_seconds(), 0)
    if wait <= longest_wait:
        turn.free_at = now + timedelta(seconds=wait + interval)
    return wait


def seconds_until_turn(session: Session, host: str, now: datetime) -> float:
    turn = session.get(ArchiveTurn, host)
    if turn is None:
        return 0
    return max((turn.free_at - now).total_seconds(), 0)


def hold_turns(session: Session, host: str, now: datetime, seconds: float) -> None:
    turn = _locked_turn(session, host, now)
    turn.free_at = max(turn.free_at, now + timedelta(seconds=seconds))


def _locked_turn(session: Session, host: str, now: datetime) -> ArchiveTurn:
    session.connection().execute(
        insert(session, ArchiveTurn).values(host=host, free_at=now).on_conflict_do_nothing()
    )
    return session.exec(select(ArchiveTurn).where(ArchiveTurn.host == host).with_for_update()).one()
