"""Reads a query or a list of topics, with filters that are typed as `key:value` or said in words."""

import re
import unicodedata
from typing import Any

from bot.errors import PaperbotError
from bot.papers.links import find_references, remove_references
from bot.papers.normalization import normalize_key
from bot.papers.record import TRACKS
from bot.papers.sanitizing import storable
from bot.papers.terms import content_words, stem, terms
from bot.search.filters import FIRST_YEAR, LAST_YEAR, Filters
from bot.search.index.catalogue import Catalogue
from bot.search.query import LIKE_PREFIX, Query, Topics

MAX_QUERY_CHARACTERS = 3000

# Understood even when they are not loaded, so that the reply can say so.
_WELL_KNOWN_VENUES = (
    "AAAI ACL AISTATS COLING COLM COLT CoRL CVPR EACL ECCV EMNLP ICASSP ICCV ICLR ICML ICRA IJCAI "
    "Interspeech IROS KDD LREC MICCAI MLSys NAACL NeurIPS SIGGRAPH SIGIR TACL UAI WACV"
)
_WELL_KNOWN = {venue.lower(): venue for venue in _WELL_KNOWN_VENUES.split()} | {"nips": "NeurIPS"}

_YEAR = r"(?:19|20)\d\d"
_QUOTED = r'"([^"]*)"|“([^”]*)”'
_FILTER = rf"(venue|year|track|author|day|session|award|intitle|code(?=:yes)):(?:{_QUOTED}|(\S+))"
_NAMED = re.compile(rf"(?<!\S){_FILTER}", re.I)
_NEGATED = re.compile(rf"(?<!\S)-{_FILTER}", re.I)
_EXCLUDED = re.compile(rf"(?<!\S)-(?:{_QUOTED}|([^\W\d_][\w-]*))")
_YEAR_VALUE = re.compile(rf"(?P<bound>>=|<=|>|<)?(?P<first>{_YEAR})?(?P<dash>-|–|\.\.|\+)?(?P<last>{_YEAR})?")
_LEAD = r"(?:\b(?:at|in|from|of|and|or)\s+(?:the\s+)?)?"
_NOT_IN_A_NAME = r"(?![\w-])"
_YEAR_SPAN = re.compile(
    rf"(?:\b(?:between|from|in)\s+)?(?<![\w-])({_YEAR})\s*(?:-|–|to|and)\s*({_YEAR})\b", re.I
)
_YEAR_BOUND = re.compile(
    rf"(?:\b(?:and|but)\s+)?\b(since|after|before|until|up to)\s+({_YEAR}){_NOT_IN_A_NAME}", re.I
)
# A year in the middle of a sentence, or after a name, is more often part of the topic: "WMT 2014".
_ONE_YEAR = re.compile(
    rf"(?:^\W*|\b(?:in|from|of)\s+)({_YEAR})(?=\W*$|\s+(?:papers?|on|about|orals?|spotlights?|posters?)\b)",
    re.I,
)
_TRACK = "|".join(TRACKS)
# Alone, "oral" is a word of medicine and "poster" a thing that hangs somewhere.
_TRACK_WORDS = re.compile(
    rf"(?:\b(?:and|or|only|just)\s+)?\b({_TRACK})(?:s\b|\s+(?:papers?|talks?"
    rf"|presentations?)\b)(?:\s+only\b)?",
    re.I,
)
# Stands in the text where a venue was.
_VENUE_MARK = "\0"
_TRACK_BESIDE_VENUE = re.compile(rf"\b({_TRACK})\s*(?=\0)|(?<=\0)\s*({_TRACK})\b(?!\s+session)", re.I)
_AWARD_WORDS = re.compile(r"\baward[- ]winn(?:ing|ers?)\b|\b(?:best|outstanding) paper awards?\b", re.I)
_OPENING = re.compile(
    r"(?:(?:please|show|find|give|me|us|all|any|some|the|a|that|best|good|top|interesting|latest|newest|new"
    r"|recent) )*(?:papers?|works?|research|anything|something)(?: (?:on|about|where) | (?=by )|\W*$)"
    r"|(?:(?:all|any|some|the|a|that) )*(?:(?:on|about) (?=\w))?",
    re.I,
)
# Filters that read the same wherever they stand.
EXACT_FILTER = re.compile(rf"(?<!\S)-?{_FILTER}|{_EXCLUDED.pattern}", re.I)
# A word this rare is no topic of a venue that never uses it: "ACL tears".
_RARE = 0.7


class QueryError(PaperbotError):
    """The message holds an example that works."""


def check_length(text: str) -> None:
    # One character can stand for a whole phrase.
    length = max(len(text), len(unicodedata.normalize("NFKC", text)))
    if length > MAX_QUERY_CHARACTERS:
        raise QueryError(
            f"That is too long: {length:,} characters, and I read up to {MAX_QUERY_CHARACTERS:,}. "
            "Try the title, or a sentence about the paper."
        )


def parse_query(text: str, catalogue: Catalogue) -> Query:
    """Raises QueryError for a filter that makes no sense, or a text that is too long."""
    text = _single_spaced(storable(text, " "))
    check_length(text)
    collector = _FilterCollector(catalogue)
    rest = _NEGATED.sub(collector.negated, text)
    rest = _NAMED.sub(collector.named, rest)
    references = tuple(find_references(rest))
    if references:
        rest = remove_references(rest)
    # A title may hold anything that looks like a filter.
    is_title = len(catalogue.names.by_title(rest)) > 0
    if not is_title:
        rest = _single_spaced(collector.plain_words(rest))
        rest = _OPENING.sub("", rest, count=1)
    topic = _single_spaced(rest).strip(" ,;")
    if not is_title and not content_words(topic):
        topic = ""
    return Query(text, topic, collector.filters(), references)


def parse_topics(text: str, catalogue: Catalogue) -> Topics:
    """Topics parted by commas, with filters that hold for all; or "like: " and a title. Raises QueryError."""
    if text.startswith(LIKE_PREFIX):
        return _like_title(text.removeprefix(LIKE_PREFIX), catalogue)
    # A source's name for a topic may hold anything that looks like a filter.
    if text in catalogue.source_topics:
        return Topics((text,), caption=text)
    query = parse_query(text, catalogue)
    return Topics(topic_names(query.topic, catalogue), query.filters, caption=query.text)


def topic_names(topic: str, catalogue: Catalogue) -> tuple[str, ...]:
    """The topics that a query's topic lists, each once."""
    if topic in catalogue.source_topics:
        return (topic,)
    names = []
    for part in re.split(r"[,;]", topic):
        name = part.strip().removeprefix("and ")
        if terms(name) and name not in names:
            names.append(name)
    return tuple(names)


def venue_names(catalogue: Catalogue | None = None) -> dict[str, str]:
    """By their lower case: the well-known venues, and those that are loaded."""
    names = dict(_WELL_KNOWN)
    if catalogue:
        for collection in catalogue.collections:
            if collection.venue:
                names[collection.venue.lower()] = collection.venue
    return names


def _like_title(title: str, catalogue: Catalogue) -> Topics:
    rows = catalogue.names.by_title(title)
    if not len(rows):
        raise QueryError(f"No paper in the library has the title “{title[:200]}”.")
    return Topics.like_paper(catalogue.ids[rows[0]], catalogue.labels[rows[0]])


class _FilterCollector:
    """Collects filters. Each method that takes a match notes it, and returns what stays in the text."""

    def __init__(self, catalogue: Catalogue) -> None:
        # Both by the names of the fields of Filters.
        self._values: dict[str, Any] = {}
        self._flags: dict[str, Any] = {}
        self._catalogue = catalogue
        self._venues = venue_names(catalogue)
        self._has_years = any(collection.year for collection in catalogue.collections)

    def filters(self) -> Filters:
        distinct: dict[str, Any] = {}
        for name, values in self._values.items():
            distinct[name] = tuple(dict.fromkeys(values))
        return Filters(**distinct, **self._flags)

    def negated(self, match: re.Match[str]) -> str:
        unwanted = _FilterCollector(self._catalogue)
        unwanted.named(match)
        return self._add("negated", unwanted.filters())

    def named(self, match: re.Match[str]) -> str:
        name = match[1].lower()
        value = _unquoted(match[2] or match[3] or match[4])
        if not normalize_key(value):
            raise QueryError(f'{name}: needs a value, as in venue:iclr year:2021 author:"Li Sun".')
        if name == "award":
            if value.lower() not in ("yes", "true", "any"):
                raise QueryError("award: takes only yes, as in award:yes.")
            self._flags["awarded"] = True
        elif name == "code":
            self._flags["with_code"] = True
        elif name == "author":
            self._add("authors", value)
        elif name == "intitle":
            self._add("in_title", value)
        else:
            for alternative in re.split(r"[,|]", value):
                if normalize_key(alternative):
                    self._add_alternative(name, alternative.strip())
        return " "

    def plain_words(self, text: str) -> str:
        text = _EXCLUDED.sub(self._excluded_words, text)
        if self._has_years:
            text = _YEAR_SPAN.sub(self._year_span, text)
            text = _YEAR_BOUND.sub(self._year_bound, text)
        text = self._mark_venues(text)
        text = _TRACK_WORDS.sub(self._track_word, text)
        text = _TRACK_BESIDE_VENUE.sub(self._track_word, text)
        text = text.replace(_VENUE_MARK, " ")
        text, awards = _AWARD_WORDS.subn(" ", text)
        if awards:
            self._flags["awarded"] = True
        if self._has_years:
            text = _ONE_YEAR.sub(self._one_year, text)
        self._share_year()
        return text

    def _add(self, name: str, value: object) -> str:
        self._values.setdefault(name, []).append(value)
        return " "

    def _add_alternative(self, name: str, value: str) -> None:
        match name:
            case "venue":
                self._add("venues", self._venue_and_year(value))
            case "year":
                self._add("years", _year_range(value))
            case "track":
                self._add("tracks", _track(value))
            case "day":
                self._add("days", value)
            case "session":
                self._add("sessions", value)

    def _excluded_words(self, match: re.Match[str]) -> str:
        return self._add("excluded", _unquoted(match[1] or match[2] or match[3]))

    def _track_word(self, match: re.Match[str]) -> str:
        track = match[1] or match[2]
        return self._add("tracks", track.lower())

    def _venue_name(self, typed: str) -> str:
        return self._venues.get(typed.lower(), typed)

    def _venue_and_year(self, value: str) -> tuple[str, int | None]:
        with_year = re.fullmatch(rf"(.+?)[ :-]?({_YEAR})", value)
        if with_year and value.lower() not in self._venues:
            return self._venue_name(with_year[1]), int(with_year[2])
        return self._venue_name(value), None

    def _mark_venues(self, text: str) -> str:
        lowered = text.lower()
        venues = [venue for venue in self._venues if venue in lowered]
        if not venues:
            return text
        venues.sort(key=len, reverse=True)
        names = "|".join(map(re.escape, venues))
        year = rf"(?:[ -]?(?P<year>{_YEAR})|(?:\s?['’])?(?P<short_year>\d\d))?"
        pattern = rf"(?P<lead>{_LEAD})(?<![\w-])(?P<venue>{names}){year}{_NOT_IN_A_NAME}"
        return re.sub(pattern, self._venue_words, text, flags=re.I)

    def _venue_words(self, match: re.Match[str]) -> str:
        lead = match["lead"].lower().strip()
        typed = match["venue"]
        year = None
        if match["year"]:
            year = int(match["year"])
        elif match["short_year"]:
            year = 2000 + int(match["short_year"])
        # Other venues may be ordinary words ("Science") or topics ("WMT 2014"), and need their preposition.
        has_preposition = lead == "at" or (lead in ("in", "from") and year)
        is_introduced = has_preposition and typed == self._venue_name(typed)
        opens_the_text = match.start() == 0 and year
        if typed.lower() not in _WELL_KNOWN and not is_introduced and not opens_the_text:
            return match[0]
        if not lead and not year and self._begins_topic(typed, match.string[match.end() :]):
            return match[0]
        self._add("venues", (self._venue_name(typed), year))
        return f" {_VENUE_MARK} "

    def _begins_topic(self, venue: str, text_after: str) -> bool:
        next_word = re.match(r" ([^\W\d_]+)", text_after)
        if not next_word or not content_words(next_word[1]):
            return False
        word = content_words(next_word[1])[0]
        if word in self._venues or stem(word) in TRACKS:
            return False
        keywords = self._catalogue.keywords
        at_venue = Filters(venues=((self._venue_name(venue), None),)).mask(self._catalogue)
        assert at_venue is not None
        return keywords.rarity(stem(word)) > _RARE and not at_venue[keywords.rows_with(stem(word))].any()

    def _share_year(self) -> None:
        """In "ICML or NeurIPS 2023" the year is meant for both."""
        venues = self._values.get("venues", [])
        if len(venues) < 2 or any(year for _, year in venues[:-1]):
            return
        _, last_year = venues[-1]
        self._values["venues"] = [(venue, last_year) for venue, _ in venues]

    def _one_year(self, match: re.Match[str]) -> str:
        year = int(match[1])
        return self._add("years", (year, year))

    def _year_span(self, match: re.Match[str]) -> str:
        first, last = sorted((int(match[1]), int(match[2])))
        words = match[0].lower()
        if "and" in words and not words.startswith("between"):
            self._add("years", (first, first))
            return self._add("years", (last, last))
        return self._add("years", (first, last))

    def _year_bound(self, match: re.Match[str]) -> str:
        first, last = _open_range(match[1].lower(), int(match[2]))
        # "after 2020 and before 2024" is one range.
        earlier = self._values.pop("years", None)
        if earlier:
            earlier_first, earlier_last = earlier[-1]
            first = max(first, earlier_first)
            last = min(last, earlier_last)
        return self._add("years", (first, last))


def _year_range(value: str) -> tuple[int, int]:
    match = _YEAR_VALUE.fullmatch(value)
    if not match or not (match["first"] or match["last"]):
        raise QueryError(f"{value} is no year. Try year:2023, year:2021-2023 or year:2022+.")
    years = [int(year) for year in (match["first"], match["last"]) if year]
    bound = match["bound"]
    if bound == ">":
        return _open_range("after", min(years))
    if bound == ">=" or (match["dash"] and not match["last"]):
        return _open_range("since", min(years))
    if bound == "<":
        return _open_range("before", max(years))
    if bound == "<=" or not match["first"]:
        return _open_range("until", max(years))
    return min(years), max(years)


def _open_range(word: str, year: int) -> tuple[int, int]:
    if word == "since":
        return year, LAST_YEAR
    if word == "after":
        return year + 1, LAST_YEAR
    if word == "before":
        return FIRST_YEAR, year - 1
    return FIRST_YEAR, year


def _track(value: str) -> str:
    track = value.lower().removesuffix("s")
    if track not in TRACKS:
        raise QueryError(f"There is no track {value}. Try track:oral, track:spotlight or track:poster.")
    return track


def _unquoted(value: str | None) -> str:
    return (value or "").strip('"“” ')


def _single_spaced(text: str) -> str:
    return " ".join(text.split())
