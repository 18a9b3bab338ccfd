"""What a person says that they work on. Their recommendations come from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from sqlmodel import Session

from bot.lists.interests import add_interest, drop_interest, topics_of_interest
from bot.papers.sanitizing import storable
from bot.store.scope import Person
from bot.tools.actor import Actor
from bot.tools.refusals import InvalidArgument, NotAllowed, NotFound
from bot.tools.registry import Effect, tool
from bot.tools.visibility import in_private

MOST_INTERESTS = 10
_MOST_CHARACTERS = 100


@dataclass(frozen=True)
class InterestsUpdate:
    interests: Annotated[tuple[str, ...], "All of them, as they are now."]
    added: Annotated[tuple[str, ...], "Those that were not there before."]
    removed: tuple[str, ...]


class UnknownInterest(NotFound):
    def __init__(self, interests: Sequence[str]) -> None:
        super().__init__(f"That is not among your interests, which are: {'; '.join(interests) or 'none'}.")


@tool(Effect.DESTROYS)
def update_interests(
    actor: Actor,
    add: Annotated[Sequence[str], 'Short names of topics, such as "quantization".'] = (),
    remove: Annotated[Sequence[str], "Interests as get_reading_list gives them."] = (),
) -> InterestsUpdate:
    """Add to the person's research interests, or remove some. They may have ten.

    Interests are private, and steer recommend_papers. They cause no posts or alerts.
    """
    person = in_private(actor).person
    if not add and not remove:
        raise InvalidArgument("Name an interest to add, or one to remove.")
    topics = [_checked(topic) for topic in add]
    added = []
    with actor.backend.database.write() as session:
        removed = _remove(session, person, remove)
        for topic in topics:
            if add_interest(session, person, topic, actor.now):
                added.append(topic)
        interests = topics_of_interest(session, person)
        if added and len(interests) > MOST_INTERESTS:
            raise NotAllowed(
                f"I keep {MOST_INTERESTS} interests for each person. Tell me to forget one first."
            )
    return InterestsUpdate(tuple(interests), tuple(added), tuple(removed))


def get_interests(actor: Actor) -> tuple[str, ...]:
    person = in_private(actor).person
    with actor.backend.database.read() as session:
        return tuple(topics_of_interest(session, person))


def _checked(topic: str) -> str:
    topic = storable(topic, " ").strip()
    if not topic:
        raise InvalidArgument("An interest needs a name, such as quantization.")
    if len(topic) > _MOST_CHARACTERS:
        raise InvalidArgument(
            f"Please put that in up to {_MOST_CHARACTERS} characters, as in: I work on quantization."
        )
    return topic


def _remove(session: Session, person: Person, names: Sequence[str]) -> list[str]:
    interests = topics_of_interest(session, person)
    unwanted = {name.lower() for name in names}
    if not unwanted <= {topic.lower() for topic in interests}:
        raise UnknownInterest(interests)
    removed = [topic for topic in interests if topic.lower() in unwanted]
    for topic in removed:
        drop_interest(session, person, topic)
    return removed
