"""Makes a query, with every constraint, of a tagged message."""

import re
from dataclasses import replace

from bot.intents.conversation import Conversation
from bot.intents.intent import UnsupportedFilters
from bot.intents.pointers import amount_in
from bot.intents.query_parser import parse_query
from bot.intents.slots import SUBJECT, Tagged
from bot.intents.tokens import Token
from bot.papers.normalization import fold
from bot.papers.terms import content_words, stem, terms
from bot.search.filters import FIRST_YEAR, LAST_YEAR, Filters
from bot.search.glossary import senses_of
from bot.search.index.catalogue import Catalogue
from bot.search.query import Order, Query
from bot.search.snapshot import IndexSnapshot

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
# Words that the library uses this often, and never as a name, are a topic whatever the tagger thinks.
_COMMON_USES = 3
_LONG_NAME = 10
# "Chris" may stand for Christopher, but "Li" not for Lin.
_SHORT_FORM = 4
_VAGUE_END = re.compile(r" (?:stuff|things|papers|ones|work|related)$")
# Without one of these, a single word may as well be an eponym, a misspelt method or a signature.
_AUTHORSHIP = (
    *("by", "from", "et", "s", "papers", "work", "stuff", "group", "lab", "has", "does", "did", "with"),
    *("follow", "following", "unfollow", "publishes", "when", "author"),
)


def query_of(message: Tagged, catalogue: Catalogue, people: tuple[str, ...] = ()) -> Query:
    """`people` are those whom the message points at."""
    authors = {span: _author(span, message, catalogue) for span in message.spans("person")}
    not_people = [span for span, name in authors.items() if name is None]
    # In a description, "no training" says what the paper does.
    words = [*not_people, *(span for span in message.spans("not") if message.spans("desc"))]
    constraints = [span for span in message.spans(*_CONSTRAINTS, "ref", "until") if span not in words]
    titles = [token for token in message.tokens if token.kind == "title"]
    exact = parse_query(message.without([*constraints, *titles]), catalogue)
    subject = [*message.spans(*SUBJECT), *words]
    topic = _topic(message, subject, constraints, exact.filters, catalogue)

    names = [each for name in authors.values() if name for each in _surnames(name, catalogue)]
    if len(names) > 1 and message.says("or", "either"):
        names = [" or ".join(names)]
    filters = _with_bare_filters(exact.filters, message)
    filters = replace(
        filters,
        authors=(*filters.authors, *names, *people),
        with_code=filters.with_code or bool(message.spans("code")),
    )
    for span in constraints:
        if span.kind == "not":
            filters = filters.narrowed(_unwanted(span.text, catalogue))
    filters = replace(
        _bounded(filters, message), negated=tuple(_bounded(f, message) for f in filters.negated)
    )
    if topic and message.spans("intitle"):
        filters, topic = replace(filters, in_title=(*filters.in_title, topic.strip("\"“”'"))), ""
    order = next((order for slot, order in _ORDERS.items() if message.spans(slot)), None)
    described = bool(message.spans("desc")) or message.says("where", "that", "which", "anyone", "someone")
    described &= bool(message.spans("desc")) or not message.spans("name", "title")
    return Query(message.text, topic, filters, exact.references, order, described)


def count_of(message: Tagged) -> int | None:
    count = amount_in(" ".join(message.texts("count")))
    return min(count, _MOST_PAPERS) if count else None


def unmeetable_of(message: Tagged) -> UnsupportedFilters:
    return UnsupportedFilters(bool(message.spans("cited")), " or ".join(message.texts("org")))


def people_meant(
    message: Tagged, conversation: Conversation, snapshot: IndexSnapshot
) -> tuple[str, ...] | None:
    """Those whom "she" or "the last author" means. None if somebody is pointed at, and it is unknown who."""
    words = " ".join(message.texts("who")).lower().split()
    if not words or message.spans("person"):
        return ()
    if conversation.person and "author" not in words:
        return (conversation.person,)
    papers = snapshot.papers(snapshot.catalogue.rows_of([conversation.focus or ""]))
    if not papers or not (authors := papers[0].authors):
        return None
    if {"last", "senior", "corresponding", "lab", "group"} & set(words):
        return (authors[-1],)
    if {"first", "lead", "he", "she", "his", "her", "him", "author", "person"} & set(words):
        return (authors[min("second" in words, len(authors) - 1)],)
    return (" or ".join(authors),)


def narrowed(earlier: Query, added: Query, *, new_topic: bool) -> Query:
    """The earlier query with more constraints. A topic adds to its topic, unless it is to be the new one."""
    unwanted = {term for phrase in added.filters.excluded for term in terms(phrase)}
    kept = " ".join(word for word in earlier.topic.split() if not unwanted & set(terms(word)))
    topic, pronouns = re.subn(r"\b(?:it|them)\b", lambda _: kept, added.topic, count=1)
    if not pronouns and not (new_topic and topic):
        topic = f"{kept} {topic}".strip()
    filters = earlier.filters.narrowed(added.filters)
    return Query(added.text, topic, filters, order=added.order or earlier.order, described=earlier.described)


def _topic(
    message: Tagged, subject: list[Token], constraints: list[Token], filters: Filters, catalogue: Catalogue
) -> str:
    """From the subject's first word to its last, with the words of its sentence that no phrasing has."""
    loose = [*message.strays, *(t for t in message.tokens if t.kind == "venue" and not filters.venues)]
    loose = [token for token in loose if token in message.outside(*_CONSTRAINTS)]
    if not subject:
        subject = loose if not filters and not constraints else []
    if not subject:
        return ""
    start, end = min(span.start for span in subject), max(span.end for span in subject)
    for token in sorted(loose, key=lambda token: abs(token.start - start)):
        between = message.text[token.end : start] + message.text[end : token.start]
        is_technical = catalogue.keywords.count(stem(token.word)) and not re.search(r"[.?!]", between)
        if not between.strip() or is_technical:
            start, end = min(start, token.start), max(end, token.end)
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


def _bounded(filters: Filters, message: Tagged) -> Filters:
    """For "older than 2024" and "2021 or newer"."""
    if len(filters.years) != 1 or (year := filters.years[0][0]) != filters.years[0][1]:
        return filters
    if message.says("or", "and"):
        older, newer = (FIRST_YEAR, year), (year, LAST_YEAR)
    else:
        older, newer = (FIRST_YEAR, year - 1), (year + 1, LAST_YEAR)
    if message.says("older", "earlier", "before", "prior"):
        return replace(filters, years=(older,))
    return replace(filters, years=(newer,)) if message.says("newer", "later") else filters


def _unwanted(words: str, catalogue: Catalogue) -> Filters:
    excluded, negated = [], []
    for part in _ALTERNATIVES.split(words):
        query = parse_query(_VAGUE_END.sub("", part), catalogue)
        if query.filters:
            negated.append(query.filters)
        elif " " in query.topic and len(catalogue.names.by_author(query.topic)):
            negated.append(Filters(authors=(query.topic,)))
        elif query.topic:
            word = fold(query.topic)
            excluded += [query.topic, *(senses_of(word) or senses_of(word.removesuffix("s")))[:1]]
    return Filters(excluded=tuple(excluded), negated=tuple(negated))


def _surnames(name: str, catalogue: Catalogue) -> list[str]:
    """Two surnames side by side are two people, if they wrote a paper together."""
    each, by_author = name.split(), catalogue.names.by_author
    are_two = (
        len(each) == 2 and not len(by_author(name)) and set(by_author(each[0])) & set(by_author(each[1]))
    )
    return each if are_two else [name]


def _author(span: Token, message: Tagged, catalogue: Catalogue) -> str | None:
    """The name, with a typo corrected. None for what is left to the search, which favours surnames."""
    keywords, name = catalogue.keywords, re.sub(r"['’]s$|\s+et\.? al\.?$", "", span.text)
    each = content_words(name)
    is_known, is_bare = len(catalogue.names.by_author(name)), len(name.split()) == 1 and name == span.text
    if is_bare and not message.says(*_AUTHORSHIP) and (message.spans(*SUBJECT) or not is_known):
        return None
    if is_known or not each:
        return name
    # A description may speak of a person: "it tests Chomsky's claim".
    if any(desc.start < span.start for desc in message.spans("desc")) and not message.says(
        "by", "from", "of"
    ):
        return None
    if all(keywords.count(stem(w)) >= _COMMON_USES + 2 * len(catalogue.names.by_author(w)) for w in each):
        return None
    if len(each) == 1:
        return name
    corrected = " ".join(
        word if keywords.count(stem(word)) else keywords.suggest_spelling(word) or word
        for word in fold(name).split()
    )
    # A short name with a letter doubled is somebody else's.
    doubled = (name[: n + 1] + name[n:] for n in range(len(name)) if len(name) >= _LONG_NAME)
    first, _, rest = fold(name).partition(" ")
    in_full = (f"{longer} {rest}" for longer in keywords.completions(first) if len(first) >= _SHORT_FORM)
    guesses = (corrected, *doubled, *in_full)
    return next((n.title() for n in guesses if len(catalogue.names.by_author(n))), name)
