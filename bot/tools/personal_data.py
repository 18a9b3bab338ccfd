"""Shows and deletes all that is kept about a person, and deletes a workspace that has left."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot.lists.data_export import data_of
from bot.lists.erasing import forget_person, forget_workspace
from bot.store.chat import LIFETIME
from bot.tools.actor import Actor
from bot.tools.backend import Backend
from bot.tools.visibility import in_private, library_of


@dataclass(frozen=True)
class PersonalData:
    # By their kind, and ready for JSON.
    records: dict[str, list[Any]]
    days_searches_are_kept: int

    @property
    def is_empty(self) -> bool:
        return not any(self.records.values())


def get_personal_data(actor: Actor) -> PersonalData:
    library = library_of(in_private(actor))
    with actor.backend.database.read() as session:
        return PersonalData(data_of(session, library, actor.person), LIFETIME.days)


def delete_personal_data(actor: Actor) -> None:
    forget_person(actor.backend.library, actor.person)


def uninstall(backend: Backend, platform: str, workspace: str, when: datetime) -> None:
    """It takes no actor, as only the platform's own word leads here."""
    forget_workspace(backend.library, platform, workspace, when)
