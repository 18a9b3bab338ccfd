"""Questions about the library as a whole, answered exactly: how many, what share, who has most."""

from collections import Counter
from dataclasses import replace

import numpy as np

from bot.answers.answer import Answer, AnswerKind, Citation, count, coverage
from bot.papers.normalization import name_words
from bot.search.areas.membership import topic_rows
from bot.search.filters import Filters
from bot.search.index.keywords import Rows
from bot.search.paper_search import Results, by_prestige
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway

_SHOWN = 5


def how_many(snapshot: IndexSnapshot, query: Query) -> Answer:
    catalogue, rows = snapshot.catalogue, _members(snapshot, query)
    if not query.topic and not query.filters:
        return Answer(AnswerKind.CATALOGUE, f"This library has {count(len(rows))}. {coverage(catalogue)}")
    # Where a topic ends is a judgement.
    about = "about " if query.topic and len(rows) > _SHOWN else ""
    text = f"This library has {about}{count(len(rows))}{_described(query)}"
    whole = Filters(venues=query.filters.venues, years=query.filters.years)
    if len(rows) and not query.filters.authors and (query.topic or whole != query.filters):
        among = whole.mask(catalogue)
        size = len(catalogue) if among is None else int(among.sum())
        share = len(rows) / size
        text += f", {share:.{0 if share >= 0.1 else 1}%} of its {count(size)}"
        text += f" from {whole.describe()}" if whole else ""
    if len(names := " or ".join(query.filters.authors[:1]).split(" or ")) > 1:
        text += ": " + ", ".join(
            f"{name} {np.isin(catalogue.names.by_author(name), rows).sum()}" for name in names
        )
    elif len(query.filters.venues) > 1:
        each = [Filters(venues=(venue,)) for venue in query.filters.venues]
        masks = [(one.describe(), mask) for one in each if (mask := one.mask(catalogue)) is not None]
        text += ": " + ", ".join(f"{venue} {mask[rows].sum():,}" for venue, mask in masks)
    papers = snapshot.papers(rows[:_SHOWN])
    citations = tuple(Citation(paper, takeaway(paper)) for paper in papers)
    results = Results(query, papers, bool(papers), total=len(rows))
    return Answer(AnswerKind.CATALOGUE, f"{text}. {_caution(snapshot, rows)}", citations, results)


def most_active(snapshot: IndexSnapshot, query: Query) -> Answer:
    """With authors among the filters, those who write with them."""
    rows = _members(snapshot, query)
    bylines = snapshot.bylines(rows)
    own = [set(name_words(name)) for entry in query.filters.authors for name in entry.split(" or ")]
    papers_by: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for name, papers in Counter(name for byline in bylines for name in set(byline)).most_common():
        if not any(words <= set(name_words(name)) for words in own):
            papers_by[spelling.setdefault(" ".join(name_words(name)), name)] += papers
    if not papers_by:
        people = "co-authors" if own else "authors"
        return Answer(AnswerKind.NOTHING, f"This library knows no {people} of papers{_described(query)}.")
    leaders = sorted(papers_by.items(), key=lambda item: (-item[1], item[0]))[:_SHOWN]
    scope = f"Of this library's {count(len(rows))}{_described(query)}"
    if leaders[0][1] == 1:
        some = ", ".join(name for name, _ in leaders)
        text = f"{scope}, nobody{' else' if own else ''} has more than one. Among the authors are {some}."
        return Answer(AnswerKind.CATALOGUE, text)
    names = ", ".join(f"{name} ({number})" for name, number in leaders if number > 1)
    people = "co-authors" if own else "people"
    return Answer(
        AnswerKind.CATALOGUE, f"{scope}, these {people} have most: {names}. Namesakes count as one."
    )


def _members(snapshot: IndexSnapshot, query: Query) -> Rows:
    if query.topic:
        return topic_rows(snapshot, replace(query, text=query.topic))
    allowed = query.filters.mask(snapshot.catalogue)
    rows = np.arange(len(snapshot.catalogue)) if allowed is None else np.flatnonzero(allowed)
    return by_prestige(snapshot.catalogue, rows.astype(np.int32))


def _described(query: Query) -> str:
    filters = query.filters.describe()
    return (f" on {query.topic}" if query.topic else "") + (f" ({filters})" if filters else "")


def _caution(snapshot: IndexSnapshot, rows: Rows) -> str:
    held = [
        snapshot.catalogue.collections[index]
        for index in np.unique(snapshot.catalogue.facts["collection"][rows])
    ]
    parts = [f"{collection.name} ({collection.part})" for collection in held if collection.part]
    if 0 < len(parts) <= 3:
        return f"It holds only part of {' and '.join(parts)}."
    return "It may hold only part of a conference." if held else coverage(snapshot.catalogue)
