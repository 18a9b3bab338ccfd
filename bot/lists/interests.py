"""What a person says they work on. Their recommendations come from it."""

from datetime import datetime

from sqlmodel import Session

from bot.errors import PaperbotError
from bot.store.channels import add_if_new
from bot.store.personal_data import interests_of
from bot.store.scope import Person
from bot.store.tables.posts_and_lists import Interest

MOST_INTERESTS = 10
_LONGEST = 100


def topics_of_interest(session: Session, person: Person) -> list[str]:
    return [row.topic for row in interests_of(session, person)]


def add_interest(session: Session, person: Person, topic: str, now: datetime) -> bool:
    """False if it was known already."""
    known = [known.lower() for known in topics_of_interest(session, person)]
    if topic.lower() in known:
        return False
    if len(topic) > _LONGEST:
        raise PaperbotError(f"Please put that in up to {_LONGEST} characters, as in: I work on quantization.")
    if len(known) >= MOST_INTERESTS:
        raise PaperbotError(
            f"I keep {MOST_INTERESTS} interests for each person. Tell me to forget one first."
        )
    owner = {"platform": person.platform, "workspace": person.workspace, "person": person.id}
    return add_if_new(session, Interest(**owner, topic=topic, added_at=now))


def drop_interest(session: Session, person: Person, topic: str) -> None:
    for row in interests_of(session, person):
        if row.topic == topic:
            session.delete(row)
