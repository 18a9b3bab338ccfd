"""Counts of papers and of authors, in words."""

from bot.answers.answer import Answer, AnswerKind, Citation, count
from bot.chat.paper.search_results import unsupported_notes
from bot.intents.intent import Count, TopAuthors
from bot.search.filters import Filters
from bot.search.query import Query
from bot.search.snippets import takeaway
from bot.tools.actor import Actor
from bot.tools.counts import PaperCount, count_papers, top_authors
from bot.tools.filter_support import supported_query
from bot.tools.library import coverage_of, coverage_within
from bot.tools.reading import LibraryAnswer
from bot.tools.search import Hit, Relevance, SearchResults

_AUTHORS_NAMED = 5
_PARTS_NAMED = 3


def counted(actor: Actor, intent: Count | TopAuthors) -> LibraryAnswer:
    """It gives no number where a filter had to be left out, as that would answer another question."""
    checked = supported_query(actor, intent.query)
    unsupported = unsupported_notes(intent.unsupported) if isinstance(intent, Count) else []
    within = coverage_within(actor, checked.query.filters)
    if within.unloaded_venues and within.passing == 0:
        return LibraryAnswer(Answer(AnswerKind.CATALOGUE, f"{within.unloaded_venues} {coverage_of(actor)}"))
    if checked.query != intent.query or unsupported:
        return LibraryAnswer(Answer(AnswerKind.NOT_STATED, " ".join([*checked.warnings, *unsupported])))
    caveats = checked.warnings
    if within.unloaded_venues:
        caveats += (within.unloaded_venues,)
    if isinstance(intent, Count):
        return _how_many(actor, intent.query, caveats)
    kind, text = _most_active(actor, intent.query)
    return LibraryAnswer(Answer(kind, text, caveats=caveats))


def _how_many(actor: Actor, query: Query, caveats: tuple[str, ...]) -> LibraryAnswer:
    found = count_papers(actor, query)
    if not query.topic and not query.filters:
        text = f"This library has {count(found.count)}. {coverage_of(actor)}"
        return LibraryAnswer(Answer(AnswerKind.CATALOGUE, text, caveats=caveats))
    about = "about " if found.is_estimate else ""
    text = f"This library has {about}{count(found.count)}{_described(query)}{_share(found, query)}"
    if found.breakdown:
        text += ": " + ", ".join(f"{part.name} {part.papers:,}" for part in found.breakdown)
    citations = tuple(Citation(paper, takeaway(paper)) for paper in found.central)
    hits = tuple(Hit(each.paper, each.quote, Relevance.RELEVANT) for each in citations)
    search = SearchResults(hits, found.count, bool(hits), found.filters, (), query, is_whole_set=True)
    answer = Answer(AnswerKind.CATALOGUE, f"{text}. {_caution(actor, found)}", citations, caveats=caveats)
    return LibraryAnswer(answer, search)


def _share(found: PaperCount, query: Query) -> str:
    scope = Filters(venues=query.filters.venues, years=query.filters.years)
    is_all_of_scope = not query.topic and scope == query.filters
    if not found.count or query.filters.authors or is_all_of_scope:
        return ""
    share = found.count / found.out_of
    decimals = 0 if share >= 0.1 else 1
    text = f", {share:.{decimals}%} of its {count(found.out_of)}"
    if scope:
        text += f" from {scope.describe()}"
    return text


def _caution(actor: Actor, found: PaperCount) -> str:
    if not found.count:
        return coverage_of(actor)
    parts = [f"{conference.name} ({conference.part})" for conference in found.partial_conferences]
    if 0 < len(parts) <= _PARTS_NAMED:
        return f"It holds only part of {' and '.join(parts)}."
    return "It may hold only part of a conference."


def _most_active(actor: Actor, query: Query) -> tuple[AnswerKind, str]:
    found = top_authors(actor, query, limit=_AUTHORS_NAMED)
    has_author = bool(query.filters.authors)
    if not found.authors:
        people = "co-authors" if has_author else "authors"
        return AnswerKind.NOTHING, f"This library knows no {people} of papers{_described(query)}."
    scope = f"Of this library's {count(found.out_of)}{_described(query)}"
    if found.authors[0].papers == 1:
        nobody = "nobody else" if has_author else "nobody"
        some = ", ".join(author.name for author in found.authors)
        return AnswerKind.CATALOGUE, f"{scope}, {nobody} has more than one. Among the authors are {some}."
    names = ", ".join(f"{author.name} ({author.papers})" for author in found.authors if author.papers > 1)
    people = "co-authors" if has_author else "people"
    return AnswerKind.CATALOGUE, f"{scope}, these {people} have most: {names}. Namesakes count as one."


def _described(query: Query) -> str:
    text = ""
    if query.topic:
        text += f" on {query.topic}"
    if query.filters:
        text += f" ({query.filters.describe()})"
    return text
