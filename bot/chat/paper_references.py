"""From what an intent says about papers to the papers themselves."""

from collections.abc import Sequence

from bot.answers.answer import count
from bot.errors import PaperbotError
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import ById, Named, PaperRef, Pointer, Pointing
from bot.intents.traversal import references_in
from bot.papers.archives import NAMES, can_add
from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.name_lookup import identify
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot
from bot.tools.actor import Actor
from bot.tools.refusals import NotInLibrary
from bot.tools.visibility import snapshot_of

_NEAR = 3
_MOST_POINTED_AT = 20
_NAME_CHARACTERS = 120


def papers_of(
    actor: Actor | IndexSnapshot, conversation: Conversation, refs: Sequence[PaperRef]
) -> list[Paper]:
    """In order, and each once."""
    snapshot = snapshot_of(actor) if isinstance(actor, Actor) else actor
    # Of several links, one that could not be added has been reported, and doesn't stop the others.
    names = snapshot.catalogue.names
    dead = [
        ref
        for ref in refs
        if any(can_add(key) and not len(names.by_reference(key)) for key in references_in(ref))
    ]
    wanted = [ref for ref in refs if ref not in dead] or refs
    papers = [paper for ref in wanted for paper in _resolve(snapshot, conversation, ref)]
    return list({paper.id: paper for paper in papers}.values())


def paper_of(actor: Actor | IndexSnapshot, conversation: Conversation, ref: PaperRef) -> Paper:
    """Where one paper is wanted, "they" are its authors and not the list."""
    snapshot = snapshot_of(actor) if isinstance(actor, Actor) else actor
    if isinstance(ref, Pointer) and ref.at is Pointing.ALL and (conversation.focus or conversation.absent):
        ref = Pointer(Pointing.FOCUS)
    return _resolve(snapshot, conversation, ref)[0]


def ids_at(places: Sequence[int], listed: Sequence[str], where: str = "that reply had") -> list[str]:
    for place in places:
        if not 0 < abs(place) <= len(listed):
            raise PaperbotError(f"There is no number {abs(place)}: {where} {count(len(listed))}.")
    return [listed[place - 1 if place > 0 else place] for place in places]


def absence(query: Query) -> str:
    if query.references:
        absent = "That paper is not in this library, at least not under that link or id."
        if any(map(can_add, query.references)):
            return absent
        return f"{absent} I can add one from its PDF, its DOI, or its link on {NAMES}."
    if query.described:
        return "That paper is not in this library, as far as I can tell: nothing really matches."
    by = f" by {' and '.join(query.filters.authors)}" if query.filters.authors else ""
    name = f"The paper “{query.topic[:_NAME_CHARACTERS]}”" if query.topic else "A paper"
    return f"{name}{by} is not in this library."


def _resolve(snapshot: IndexSnapshot, conversation: Conversation, ref: PaperRef) -> list[Paper]:
    if isinstance(ref, Named):
        return [_named(snapshot, conversation, ref)]
    ids = [ref.id] if isinstance(ref, ById) else _pointed_at(conversation, ref)
    if papers := _loaded(snapshot, ids):
        return papers
    raise PaperbotError("That paper is no longer in the library.")


def on_screen(snapshot: IndexSnapshot, conversation: Conversation, query: Query) -> Paper | None:
    """For "the one that uses tree search": the only paper of the list that has all these words."""
    wanted = set(terms(query.topic))
    if (
        not query.described
        or not wanted
        or query.filters
        or not 1 < len(conversation.papers) <= _MOST_POINTED_AT
    ):
        return None
    having = [
        paper for paper in _loaded(snapshot, conversation.papers) if wanted <= set(terms(paper.passage))
    ]
    return having[0] if len(having) == 1 else None


def _named(snapshot: IndexSnapshot, conversation: Conversation, ref: Named) -> Paper:
    if paper := on_screen(snapshot, conversation, ref.query):
        return paper
    results = identify(snapshot, ref.query, ref.called)
    if not results.confident:
        raise NotInLibrary(
            absence(ref.query), results.papers[:_NEAR], "" if ref.query.described else ref.query.topic
        )
    return results.papers[0]


def _pointed_at(conversation: Conversation, pointer: Pointer) -> list[str]:
    listed, focus, earlier = conversation.papers, conversation.focus, conversation.earlier_focus
    group = conversation.selected or listed
    is_paged = conversation.stage in (Stage.LIST, Stage.PERSON, Stage.COMPARISON) and pointer.is_ordinal
    if is_paged and all(0 < abs(place) <= len(group) for place in pointer.places):
        return ids_at(pointer.places, group)
    if pointer.places and listed:
        return ids_at(pointer.places, listed)
    if conversation.absent:
        raise NotInLibrary(conversation.absent)
    ids: Sequence[str | None]
    place = listed.index(focus) + 1 if focus and focus in listed else 0
    if pointer.at is Pointing.NEXT and listed:
        return ids_at([place + 1], listed)
    if pointer.at is Pointing.PREVIOUS:
        ids = [listed[place - 2] if place > 1 and earlier not in listed else earlier]
    elif pointer.at is Pointing.MIDDLE:
        ids = list(group[len(group) // 2 :][:1])
    elif pointer.at is Pointing.OTHER:
        others = [other for other in (earlier, *group) if other in group and other != focus]
        ids = others[:1] if others else [earlier]
    elif pointer.at is Pointing.BOTH:
        ids = [earlier, focus] if len(group) < 2 or (len(group) > 2 and earlier in group) else list(group[:2])
    else:
        ids = list(group[:_MOST_POINTED_AT]) if pointer.at is Pointing.ALL else [focus]
    if known := [paper_id for paper_id in ids if paper_id]:
        return known
    raise PaperbotError("Which paper do you mean? Name it, or ask under its card.")


def _loaded(snapshot: IndexSnapshot, ids: Sequence[str]) -> list[Paper]:
    found = snapshot.by_id(ids)
    return [found[paper_id] for paper_id in ids if paper_id in found]
