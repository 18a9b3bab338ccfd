"""From the names, links and pointers in an intent to the papers themselves."""

from collections.abc import Sequence

from bot.answers.answer import count
from bot.errors import PaperbotError
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import ById, Named, PaperRef, Pointer, Pointing
from bot.intents.nested_references import references_in
from bot.papers.archives import NAMES, can_add
from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.query import Query
from bot.tools.actor import Actor
from bot.tools.paper_names import identify_paper
from bot.tools.papers import known_papers, linked_papers
from bot.tools.refusals import NotInLibrary
from bot.tools.visibility import PaperGone

_NEAR = 3
_MOST_POINTED_AT = 20
_NAME_CHARACTERS = 120
_PAGED_STAGES = (Stage.LIST, Stage.PERSON, Stage.COMPARISON)


def papers_of(actor: Actor, conversation: Conversation, refs: Sequence[PaperRef]) -> list[Paper]:
    """In order, and each once."""
    # Of several links, one that could not be added has been reported, and doesn't stop the others.
    usable = [ref for ref in refs if not _is_a_dead_link(actor, ref)]
    papers = {}
    for ref in usable or refs:
        for paper in _resolve(actor, conversation, ref):
            papers[paper.id] = paper
    return list(papers.values())


def ids_of(actor: Actor, conversation: Conversation, refs: Sequence[PaperRef]) -> list[str]:
    return [paper.id for paper in papers_of(actor, conversation, refs)]


def paper_of(actor: Actor, conversation: Conversation, ref: PaperRef) -> Paper:
    """Where one paper is wanted, "they" are its authors and not the list."""
    if isinstance(ref, Pointer) and ref.at is Pointing.ALL and (conversation.focus or conversation.absent):
        ref = Pointer(Pointing.FOCUS)
    return _resolve(actor, conversation, ref)[0]


def ids_at(places: Sequence[int], listed: Sequence[str], where: str = "that reply had") -> list[str]:
    """Places count from 1, and from -1 at the end."""
    ids = []
    for place in places:
        if not 0 < abs(place) <= len(listed):
            raise PaperbotError(f"There is no number {abs(place)}: {where} {count(len(listed))}.")
        ids.append(listed[place - 1 if place > 0 else place])
    return ids


def absence(query: Query) -> str:
    if query.references:
        absent = "That paper is not in this library, at least not under that link or id."
        if any(map(can_add, query.references)):
            return absent
        return f"{absent} I can add one from its PDF, its DOI, or its link on {NAMES}."
    if query.described:
        return "That paper is not in this library, as far as I can tell: nothing really matches."
    name = "A paper"
    if query.topic:
        name = f"The paper “{query.topic[:_NAME_CHARACTERS]}”"
    if query.filters.authors:
        name += f" by {' and '.join(query.filters.authors)}"
    return f"{name} is not in this library."


def on_screen(actor: Actor, conversation: Conversation, query: Query) -> Paper | None:
    """For "the one that uses tree search": the only paper of the list that has all these words."""
    words = set(terms(query.topic))
    if not query.described or not words or query.filters:
        return None
    if not 1 < len(conversation.papers) <= _MOST_POINTED_AT:
        return None
    listed = known_papers(actor, conversation.papers)
    fitting = [paper for paper in listed if words <= set(terms(paper.passage))]
    return fitting[0] if len(fitting) == 1 else None


def _is_a_dead_link(actor: Actor, ref: PaperRef) -> bool:
    links = [key for key in references_in(ref) if can_add(key)]
    return bool(links) and not all(linked_papers(actor, links).values())


def _resolve(actor: Actor, conversation: Conversation, ref: PaperRef) -> list[Paper]:
    if isinstance(ref, Named):
        return [_named(actor, conversation, ref)]
    ids = [ref.id] if isinstance(ref, ById) else _pointed_at(conversation, ref)
    papers = known_papers(actor, ids)
    if not papers:
        raise PaperGone(ids)
    return papers


def _named(actor: Actor, conversation: Conversation, ref: Named) -> Paper:
    if paper := on_screen(actor, conversation, ref.query):
        return paper
    results = identify_paper(actor, ref.query, ref.called)
    if results.confident:
        return results.found[0]
    title = "" if ref.query.described else ref.query.topic
    raise NotInLibrary(absence(ref.query), results.found[:_NEAR], title)


def _pointed_at(conversation: Conversation, pointer: Pointer) -> list[str]:
    listed = conversation.papers
    page = conversation.selected or listed
    counts_on_page = conversation.stage in _PAGED_STAGES and pointer.is_ordinal
    if counts_on_page and all(0 < abs(place) <= len(page) for place in pointer.places):
        return ids_at(pointer.places, page)
    if pointer.places and listed:
        return ids_at(pointer.places, listed)
    if conversation.absent:
        raise NotInLibrary(conversation.absent)
    ids = [paper_id for paper_id in _relative_to_focus(conversation, pointer.at) if paper_id]
    if not ids:
        raise PaperbotError("Which paper do you mean? Name it, or ask under its card.")
    return ids


def _relative_to_focus(conversation: Conversation, pointing: Pointing) -> Sequence[str | None]:
    page = conversation.selected or conversation.papers
    match pointing:
        case Pointing.NEXT if conversation.papers:
            return ids_at([_number_of_focus(conversation) + 1], conversation.papers)
        case Pointing.PREVIOUS:
            return [_previous(conversation)]
        case Pointing.MIDDLE:
            return [page[len(page) // 2]] if page else []
        case Pointing.OTHER:
            return [_other(conversation, page)]
        case Pointing.BOTH:
            return _both(conversation, page)
        case Pointing.ALL:
            return page[:_MOST_POINTED_AT]
    return [conversation.focus]


def _number_of_focus(conversation: Conversation) -> int:
    """On screen; 0 if it is not there."""
    if conversation.focus and conversation.focus in conversation.papers:
        return conversation.papers.index(conversation.focus) + 1
    return 0


def _previous(conversation: Conversation) -> str | None:
    number = _number_of_focus(conversation)
    if number > 1 and conversation.earlier_focus not in conversation.papers:
        return conversation.papers[number - 2]
    return conversation.earlier_focus


def _other(conversation: Conversation, page: Sequence[str]) -> str | None:
    for candidate in (conversation.earlier_focus, *page):
        if candidate in page and candidate != conversation.focus:
            return candidate
    return conversation.earlier_focus


def _both(conversation: Conversation, page: Sequence[str]) -> Sequence[str | None]:
    """A list of two, or else the last two that were under discussion, or else a list's first two."""
    if len(page) == 2:
        return page
    if len(page) < 2 or conversation.earlier_focus in page:
        return [conversation.earlier_focus, conversation.focus]
    return page[:2]
