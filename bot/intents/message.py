"""A tagged message in its conversation, and the parts of it that intents are built from."""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from bot.intents.actions import Recommend
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import IT, Count, Find, Named, Overview, PaperRef, Pointer, Pointing, TopAuthors
from bot.intents.people import people_pointed_at
from bot.intents.pointers import pointer_from
from bot.intents.query_builder import query_of
from bot.intents.query_parser import parse_query
from bot.intents.slots import Tagged
from bot.papers.terms import content_words
from bot.search.filters import Filters
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot

THE_AUTHORS = ("they", "their", "the authors")

BETWEEN_NAMES = ("and", "or", "vs", "versus", "plus", "n", ",", "&", "+", "/", ";")


@dataclass(frozen=True)
class Message:
    tagged: Tagged
    conversation: Conversation
    snapshot: IndexSnapshot
    today: date

    @cached_property
    def people(self) -> tuple[str, ...] | None:
        return people_pointed_at(self.tagged, self.conversation, self.snapshot)

    @cached_property
    def query(self) -> Query:
        return query_of(self.tagged, self.snapshot.catalogue, self.people or ())

    @property
    def earlier_query(self) -> Query | None:
        """Of the list, count or pick on screen."""
        source = self.conversation.source
        if isinstance(source, Find | Count | Overview | TopAuthors | Recommend):
            return source.query
        return None

    def papers(self) -> tuple[PaperRef, ...]:
        """Those that it names, links or points at; else the one under discussion."""
        pointers = self.pointers()
        # Beside a place in the list, a description is only a remark on it.
        if any(pointer.places for pointer in pointers) and not self.tagged.spans("name", "title"):
            return (*self.links(), *pointers)
        return (*self.links(), *self.subjects()) or pointers or (IT,)

    def subjects(self) -> tuple[PaperRef, ...]:
        """A name that comes with a description is a part of it: "the Orchid paper on tides"."""
        tagged = self.tagged
        names = self.named("name", "title")
        has_description = bool(tagged.spans("desc"))
        is_list = len(names) > 1 and tagged.says(*BETWEEN_NAMES) and not has_description
        if self.links() or is_list:
            return names
        is_described = has_description or len(names) > 1
        if not is_described and not tagged.spans("topic", "person"):
            return names
        if len(names) == 1 and (tagged.spans("title") or not is_described):
            return names
        query = replace(self.query, order=None, described=is_described)
        # A plural, such as "ViTs", names a kind and no paper.
        singular_names = [name for name in tagged.texts("name") if not re.search(r"[A-Z]s$", name)]
        if len(singular_names) == 1:
            return (Named(query, called=singular_names[0]),)
        return (Named(query),)

    def links(self) -> tuple[PaperRef, ...]:
        papers = []
        for token in self.tagged.tokens:
            if token.kind == "link":
                papers.append(Named(parse_query(token.text, self.snapshot.catalogue)))
        return tuple(papers)

    def pointers(self) -> tuple[Pointer, ...]:
        pointers = []
        for words in self.tagged.texts("ref"):
            if self.conversation.stage is Stage.PAPER and words.lower() in THE_AUTHORS:
                pointer = IT
            else:
                pointer = pointer_from(words)
            if pointer not in pointers:
                pointers.append(pointer)
        # "The second paper in that list" is one paper.
        if any(pointer.places for pointer in pointers):
            return tuple(pointer for pointer in pointers if pointer.at is not Pointing.ALL)
        return tuple(pointers)

    def named(self, *slots: str) -> tuple[Named, ...]:
        names = [name for name in self.tagged.texts(*slots) if not name.islower() or _has_words(name)]
        filters = Filters()
        if len(names) == 1:
            # "The LoRA paper by Hu" must be by Hu. Other filters may be what is asked: "was it at ICML?".
            filters = Filters(authors=self.query.filters.authors)
        return tuple(Named(Query(name, name.strip("\"“”'"), filters)) for name in names)


def _has_words(name: str) -> bool:
    return any(not word.isdecimal() for word in content_words(name))
