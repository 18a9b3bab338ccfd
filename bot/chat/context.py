"""What handlers work with."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from bot.answers.answerer import Answerer
from bot.chat.foreground import Foreground
from bot.clock import Clock
from bot.search.library import Library, LibraryView, Papers
from bot.store.added import listed_ids
from bot.store.database import Database
from bot.store.personal import viewer_in
from bot.store.scope import Channel, Viewer


@dataclass(frozen=True)
class Context:
    database: Database
    shared: Library
    answerer: Answerer
    clock: Clock
    foreground: Foreground = field(default_factory=Foreground)
    # Whether papers and their texts may be fetched.
    fetches: bool = False
    # The ids of those who may load a conference.
    admins: frozenset[str] = frozenset()
    view: LibraryView | None = None

    @property
    def library(self) -> Papers:
        """With the added papers of whoever it is seen by."""
        return self.view or self.shared

    def seen_by(self, viewer: Viewer, also: Collection[str] = ()) -> "Context":
        return replace(self, view=self.shared.seen_by(viewer, also))

    def seen_in(self, channel: Channel) -> "Context":
        """For posts that nobody has just asked for."""
        with self.database.read() as session:
            viewer = viewer_in(session, channel)
            listed = listed_ids(session, viewer)
        return self.seen_by(viewer, listed)
