"""Makes a query, with every constraint, of a tagged message."""

import re
from dataclasses import replace

from bot.intents.intent import UnsupportedFilters
from bot.intents.people import author_name, split_coauthors
from bot.intents.pointers import amount_in
from bot.intents.query_parser import parse_query
from bot.intents.slots import SUBJECT, Tagged
from bot.intents.tokens import Token
from bot.papers.normalization import fold
from bot.papers.terms import stem, terms
from bot.search.filters import FIRST_YEAR, LAST_YEAR, Filters
from bot.search.glossary import senses_of
from bot.search.index.catalogue import Catalogue
from bot.search.query import Order, Query

# Their words are neither topic nor filter as they stand.
_CONSTRAINTS = (
    "not",
    "person",
    "who",
    "org",
    "count",
    "code",
    "newest",
    "oldest",
    "best",
    "cited",
    "intitle",
)
_ORDERS = {"newest": Order.NEWEST, "oldest": Order.OLDEST, "best": Order.BEST}
_ALTERNATIVES = re.compile(r",|/| (?:or|and|nor) ")
_MOST_PAPERS = 20
_VAGUE_END = re.compile(r" (?:stuff|things|papers|ones|work|related)$")


def query_of(message: Tagged, catalogue: Catalogue, people: tuple[str, ...] = ()) -> Query:
    """`people` are those whom the message points at."""
    authors = []
    # Spans that were tagged as constraints, and are words of the topic after all.
    topic_words = []
    for span in message.spans("person"):
        name = author_name(span, message, catalogue)
        if name is None:
            topic_words.append(span)
        elif name:
            authors += split_coauthors(name, catalogue)
    if len(authors) > 1 and message.says("or", "either"):
        authors = [" or ".join(authors)]
    if message.spans("desc"):
        # In a description, "no training" says what the paper does.
        topic_words += message.spans("not")

    constraints = [span for span in message.spans(*_CONSTRAINTS, "ref", "until") if span not in topic_words]
    titles = [token for token in message.tokens if token.kind == "title"]
    exact = parse_query(message.without([*constraints, *titles]), catalogue)
    subject = [*message.spans(*SUBJECT), *topic_words]
    topic = _topic(message, subject, constraints, exact.filters, catalogue)

    filters = _with_bare_filters(exact.filters, message)
    filters = replace(
        filters,
        authors=(*filters.authors, *authors, *people),
        with_code=filters.with_code or bool(message.spans("code")),
    )
    for span in constraints:
        if span.kind == "not":
            filters = filters.narrowed(_exclusions(span.text, catalogue))
    negated = tuple(_with_open_years(part, message) for part in filters.negated)
    filters = replace(_with_open_years(filters, message), negated=negated)
    if topic and message.spans("intitle"):
        filters = replace(filters, in_title=(*filters.in_title, topic.strip("\"“”'")))
        topic = ""
    return Query(message.text, topic, filters, exact.references, _order(message), _is_description(message))


def _order(message: Tagged) -> Order | None:
    for slot, order in _ORDERS.items():
        if message.spans(slot):
            return order
    return None


def _is_description(message: Tagged) -> bool:
    if message.spans("desc"):
        return True
    if message.spans("name", "title"):
        return False
    return message.says("where", "that", "which", "anyone", "someone")


def count_of(message: Tagged) -> int | None:
    count = amount_in(" ".join(message.texts("count")))
    if not count:
        return None
    return min(count, _MOST_PAPERS)


def unsupported_filters_of(message: Tagged) -> UnsupportedFilters:
    return UnsupportedFilters(bool(message.spans("cited")), " or ".join(message.texts("org")))


def narrowed(earlier: Query, added: Query, *, new_topic: bool) -> Query:
    """The earlier query with more constraints. A topic adds to its topic, unless it is to be the new one."""
    excluded_terms: set[str] = set()
    for phrase in added.filters.excluded:
        excluded_terms.update(terms(phrase))
    kept = " ".join(word for word in earlier.topic.split() if excluded_terms.isdisjoint(terms(word)))

    pronoun = re.search(r"\b(?:it|them)\b", added.topic)
    if pronoun:
        topic = added.topic[: pronoun.start()] + kept + added.topic[pronoun.end() :]
    elif new_topic and added.topic:
        topic = added.topic
    else:
        topic = f"{kept} {added.topic}".strip()
    filters = earlier.filters.narrowed(added.filters)
    return Query(added.text, topic, filters, order=added.order or earlier.order, described=earlier.described)


def _topic(
    message: Tagged, subject: list[Token], constraints: list[Token], filters: Filters, catalogue: Catalogue
) -> str:
    """From the subject's first word to its last, with the words of its sentence that no phrasing has."""
    loose = list(message.strays)
    if not filters.venues:
        loose += [token for token in message.tokens if token.kind == "venue"]
    unconstrained = message.outside(*_CONSTRAINTS)
    loose = [token for token in loose if token in unconstrained]
    if not subject and not filters and not constraints:
        subject = loose
    if not subject:
        return ""

    start = min(span.start for span in subject)
    end = max(span.end for span in subject)
    for token in sorted(loose, key=lambda token: abs(token.start - start)):
        between = message.text[token.end : start] + message.text[end : token.start]
        is_adjacent = not between.strip()
        is_in_same_sentence = not re.search(r"[.?!]", between)
        is_technical = catalogue.keywords.count(stem(token.word)) > 0
        if is_adjacent or (is_technical and is_in_same_sentence):
            start = min(start, token.start)
            end = max(end, token.end)
    return parse_query(message.without(constraints)[start:end], catalogue).topic


def _with_bare_filters(filters: Filters, message: Tagged) -> Filters:
    """Outside the subject, a year or a track needs no word to introduce it: "carlini et al 2024"."""
    frame = message.outside(*SUBJECT, *_CONSTRAINTS, "until")
    if not filters.years and not any(year for _, year in filters.venues):
        years = [int(token.text) for token in frame if token.kind == "year"]
        filters = replace(filters, years=tuple((year, year) for year in years))
    if not filters.tracks and any(token.word == "oral" for token in frame):
        filters = replace(filters, tracks=("oral",))
    is_awarded = message.says("award", "awards", "awarded", "prize", "prizes", "won", "winners")
    return replace(filters, awarded=filters.awarded or is_awarded)


def _with_open_years(filters: Filters, message: Tagged) -> Filters:
    """For "older than 2024" and "2021 or newer"."""
    if len(filters.years) != 1:
        return filters
    year, last_year = filters.years[0]
    if year != last_year:
        return filters
    gap = 0 if message.says("or", "and") else 1
    if message.says("older", "earlier", "before", "prior"):
        return replace(filters, years=((FIRST_YEAR, year - gap),))
    if message.says("newer", "later"):
        return replace(filters, years=((year + gap, LAST_YEAR),))
    return filters


def _exclusions(words: str, catalogue: Catalogue) -> Filters:
    excluded = []
    negated = []
    for part in _ALTERNATIVES.split(words):
        query = parse_query(_VAGUE_END.sub("", part), catalogue)
        if query.filters:
            negated.append(query.filters)
        elif " " in query.topic and len(catalogue.names.by_author(query.topic)):
            negated.append(Filters(authors=(query.topic,)))
        elif query.topic:
            excluded.append(query.topic)
            word = fold(query.topic)
            senses = senses_of(word) or senses_of(word.removesuffix("s"))
            if senses:
                excluded.append(senses[0])
    return Filters(excluded=tuple(excluded), negated=tuple(negated))
