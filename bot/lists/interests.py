"""Stores what a person says that they work on."""

from datetime import datetime

from sqlmodel import Session

from bot.store.channels import add_if_new
from bot.store.personal_data import interests_of
from bot.store.scope import Person
from bot.store.tables.posts_and_lists import Interest


def topics_of_interest(session: Session, person: Person) -> list[str]:
    return [row.topic for row in interests_of(session, person)]


def add_interest(session: Session, person: Person, topic: str, now: datetime) -> bool:
    """False if it was known already."""
    for known in topics_of_interest(session, person):
        if known.lower() == topic.lower():
            return False
    row = Interest(
        platform=person.platform, workspace=person.workspace, person=person.id, topic=topic, added_at=now
    )
    return add_if_new(session, row)


def drop_interest(session: Session, person: Person, topic: str) -> None:
    for row in interests_of(session, person):
        if row.topic == topic:
            session.delete(row)
    session.flush()
