"""What the last replies were about, so that a message can lean on them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

from bot.intents.intent import Intent
from bot.stored_values import stored


class Stage(StrEnum):
    """The kind of the last reply. The phrasings name these after `after:`."""

    NONE = "none"
    PAPER = "paper"
    LIST = "list"
    PERSON = "person"
    COUNT = "count"
    OVERVIEW = "overview"
    CITATION = "citation"
    COMPARISON = "comparison"
    PICK = "pick"
    SUBSCRIPTION = "subscription"
    FOLLOW = "follow"
    SAVED = "saved"
    QUEUE = "queue"
    QUESTION = "question"


@stored(
    "conversation",
    "papers focus earlier_focus stage selected source next_page person absent subscription follow "
    "picks undo pending query asker askers changed_at",
)
@dataclass(frozen=True)
class Conversation:
    # By their numbers on screen: "the second one" is papers[1].
    papers: tuple[str, ...] = ()
    # The paper that "it" means, and the one that it meant before.
    focus: str | None = None
    earlier_focus: str | None = None
    stage: Stage = Stage.NONE
    # The papers that "these" means, where that is not the whole list: its last page, or those just cited.
    selected: tuple[str, ...] = ()
    # What made the list, for "only orals", and what continues it, for "more".
    source: Intent | None = None
    next_page: Intent | None = None
    # The author that "she" means.
    person: str = ""
    # The paper under discussion, where the library doesn't have it.
    absent: str = ""
    # The subscription's number and the follow's topics that "it" means.
    subscription: int | None = None
    follow: str = ""
    # Recommended so far, latest first.
    picks: tuple[str, ...] = ()
    # The keys of what "undo" and "yes" carry out.
    undo: str = ""
    pending: str = ""
    # What was typed and by whom, so that a person can see their conversations and have them deleted.
    query: str = ""
    asker: str = ""
    askers: tuple[str, ...] = ()
    # When a reply last had a subject of its own, as a Unix time.
    changed_at: float = 0

    @property
    def paper_ids(self) -> set[str]:
        """Of all that a pointer could mean."""
        focused = filter(None, (self.focus, self.earlier_focus))
        return {*self.papers, *self.selected, *focused}

    def tells_more_than(self, other: "Conversation") -> bool:
        """Whether a follow-up could reveal something that the other's replies have not shown."""
        return self._subject != other._subject or not self.paper_ids <= other.paper_ids

    @property
    def _subject(self) -> tuple[object, ...]:
        return self.papers, self.source, self.next_page, self.person, self.absent, self.picks

    def asked_by(self, asker: str, query: str) -> Self:
        askers = tuple(sorted({*self.askers, asker}))
        return replace(self, query=query, asker=asker, askers=askers)

    def then(self, stage: Stage, **changes: Any) -> Self:
        return replace(self, stage=stage, **changes)

    def listing(self, stage: Stage, papers: Iterable[str], source: Intent | None, **changes: Any) -> Self:
        """A new list on screen. Its first paper is the one under discussion."""
        ids = tuple(papers)
        cleared = {"selected": (), "next_page": None, "person": "", "absent": ""}
        focused = self._focused(ids[0] if ids else None)
        return focused.then(stage, papers=ids, source=source, **(cleared | changes))

    def about(self, paper: str, stage: Stage = Stage.PAPER) -> Self:
        """A list that has the paper stays, so that "and the third?" can follow."""
        if paper not in self.papers:
            return self.listing(stage, [paper], None)
        person = self.person if paper == self.focus else ""
        return self._focused(paper).then(stage, absent="", selected=(), person=person)

    def about_several(self, papers: Iterable[str], stage: Stage) -> Self:
        ids = tuple(papers)
        if len(ids) == 1:
            return self.about(ids[0], stage)
        if set(ids) <= set(self.papers):
            return self.about(ids[0], stage).then(stage, selected=ids)
        return self.listing(stage, ids, None)

    def _focused(self, paper: str | None) -> Self:
        if paper == self.focus:
            return self
        return replace(self, focus=paper, earlier_focus=self.focus)
