"""A query, and the syntax in which subscriptions store one: a topic, with filters typed or in words."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from bot.errors import PaperbotError
from bot.papers.links import find_references, remove_references
from bot.papers.normalization import normalize_key
from bot.papers.record import TRACKS
from bot.papers.sanitizing import storable
from bot.papers.terms import content_words, stem
from bot.search.filters import FIRST_YEAR, LAST_YEAR, Filters
from bot.search.index.catalogue import Catalogue
from bot.stored_values import stored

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
_YEAR_VALUE = re.compile(rf"(>=|<=|>|<)?({_YEAR})?(-|–|\.\.|\+)?({_YEAR})?")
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


class Order(Enum):
    NEWEST = "newest first"
    OLDEST = "oldest first"
    BEST = "awards and orals first"


class QueryError(PaperbotError):
    """The message holds an example that works."""


@stored("query", "text topic filters references order described")
@dataclass(frozen=True)
class Query:
    # What was typed.
    text: str
    # The same without filters, links and openings such as "papers on". Empty if nothing else is left.
    topic: str
    filters: Filters = field(default_factory=Filters)
    # See bot.papers.links.
    references: tuple[str, ...] = ()
    order: Order | None = None
    # The topic tells what a paper says or does, and so is not its title.
    described: bool = False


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
    text = " ".join(storable(text, " ").split())
    check_length(text)
    found = _FilterCollector(catalogue)
    rest = _NAMED.sub(found.named, _NEGATED.sub(found.negated, text))
    references = tuple(find_references(rest))
    rest = remove_references(rest) if references else rest
    # A title may hold anything that looks like a filter.
    is_title = len(catalogue.names.by_title(rest)) > 0
    if not is_title:
        rest = _OPENING.sub("", " ".join(found.plain_words(rest).split()), count=1)
    topic = " ".join(rest.split()).strip(" ,;")
    return Query(text, topic if is_title or content_words(topic) else "", found.filters(), references)


def venue_names(catalogue: Catalogue | None = None) -> dict[str, str]:
    """By their lower case: the well-known venues, and those that are loaded."""
    loaded = {c.venue.lower(): c.venue for c in catalogue.collections if c.venue} if catalogue else {}
    return _WELL_KNOWN | loaded


class _FilterCollector:
    """Collects filters. Each method notes a match and returns what stays in the text."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.values: dict[str, Any] = {}
        self.flags: dict[str, Any] = {}
        self._catalogue = catalogue
        self._venues = venue_names(catalogue)
        self._has_years = any(collection.year for collection in catalogue.collections)

    def filters(self) -> Filters:
        distinct: dict[str, Any] = {name: tuple(dict.fromkeys(each)) for name, each in self.values.items()}
        return Filters(**distinct, **self.flags)

    def negated(self, match: re.Match[str]) -> str:
        unwanted = _FilterCollector(self._catalogue)
        unwanted.named(match)
        return self._add("negated", unwanted.filters())

    def named(self, match: re.Match[str]) -> str:
        name, value = match[1].lower(), _value(match, 2)
        if not normalize_key(value):
            raise QueryError(f'{name}: needs a value, as in venue:iclr year:2021 author:"Li Sun".')
        readers: dict[str, Callable[[str], object]] = {
            "venue": self._venue_value,
            "year": self._year_value,
            "track": self._track_value,
            "day": lambda day: self._add("days", day),
            "session": lambda session: self._add("sessions", session),
        }
        if name == "award":
            if value.lower() not in ("yes", "true", "any"):
                raise QueryError("award: takes only yes, as in award:yes.")
            self.flags["awarded"] = True
        elif name == "code":
            self.flags["with_code"] = True
        elif name in ("author", "intitle"):
            self._add("authors" if name == "author" else "in_title", value)
        else:
            for part in filter(normalize_key, re.split(r"[,|]", value)):
                readers[name](part.strip())
        return " "

    def plain_words(self, text: str) -> str:
        text = _EXCLUDED.sub(lambda match: self._add("excluded", _value(match, 1)), text)
        if self._has_years:
            text = _YEAR_SPAN.sub(self._year_span, text)
            text = _YEAR_BOUND.sub(self._year_bound, text)
        lowered = text.lower()
        if venues := [venue for venue in self._venues if venue in lowered]:
            names = "|".join(map(re.escape, sorted(venues, key=len, reverse=True)))
            year = rf"(?:[ -]?({_YEAR})|\s?['’](\d\d)|(\d\d))?"
            text = re.sub(
                rf"({_LEAD})(?<![\w-])({names}){year}{_NOT_IN_A_NAME}", self._venue_words, text, flags=re.I
            )
        text = _TRACK_WORDS.sub(lambda match: self._add("tracks", match[1].lower()), text)
        text = _TRACK_BESIDE_VENUE.sub(
            lambda match: self._add("tracks", (match[1] or match[2]).lower()), text
        )
        text, awards = _AWARD_WORDS.subn(" ", text.replace("\0", " "))
        if awards:
            self.flags["awarded"] = True
        if self._has_years:
            text = _ONE_YEAR.sub(lambda match: self._add("years", (int(match[1]), int(match[1]))), text)
        self._share_year()
        return text

    def _add(self, name: str, value: object) -> str:
        self.values.setdefault(name, []).append(value)
        return " "

    def _venue_name(self, typed: str) -> str:
        return self._venues.get(typed.lower(), typed)

    def _venue_value(self, value: str) -> None:
        match = None if value.lower() in self._venues else re.fullmatch(rf"(.+?)[ :-]?({_YEAR})", value)
        self._add(
            "venues", (self._venue_name(match[1] if match else value), int(match[2]) if match else None)
        )

    def _venue_words(self, match: re.Match[str]) -> str:
        lead, typed, short_year = match[1].lower().strip(), match[2], match[4] or match[5]
        year = int(match[3] or (f"20{short_year}" if short_year else 0)) or None
        # Other venues may be ordinary words ("Science") or topics ("WMT 2014"), and need their preposition.
        introduced = (
            lead in ("at", "in", "from") and typed == self._venue_name(typed) and (year or lead == "at")
        )
        opens = match.start() == 0 and year
        if typed.lower() not in _WELL_KNOWN and not introduced and not opens:
            return match[0]
        if not lead and not year and self._begins_topic(typed, match.string[match.end() :]):
            return match[0]
        self._add("venues", (self._venue_name(typed), year))
        return " \0 "

    def _begins_topic(self, venue: str, after: str) -> bool:
        following = re.match(r" ([^\W\d_]+)", after)
        word = next(iter(content_words(following[1])), "") if following else ""
        if not word or word in self._venues or stem(word) in TRACKS:
            return False
        keywords = self._catalogue.keywords
        there = Filters(venues=((self._venue_name(venue), None),)).mask(self._catalogue)
        assert there is not None
        return keywords.rarity(stem(word)) > _RARE and not there[keywords.rows_with(stem(word))].any()

    def _share_year(self) -> None:
        """In "ICML or NeurIPS 2023" the year is meant for both."""
        venues = self.values.get("venues", [])
        if len(venues) > 1 and not any(year for _, year in venues[:-1]):
            self.values["venues"] = [(venue, venues[-1][1]) for venue, _ in venues]

    def _year_value(self, value: str) -> None:
        match = _YEAR_VALUE.fullmatch(value)
        if not match or not (match[2] or match[4]):
            raise QueryError(f"{value} is no year. Try year:2023, year:2021-2023 or year:2022+.")
        bound, dash, years = match[1] or "", match[3], [int(year) for year in (match[2], match[4]) if year]
        first, last = min(years), max(years)
        if bound.startswith(">") or (dash and not match[4]):
            first, last = first + (bound == ">"), LAST_YEAR
        elif bound.startswith("<") or not match[2]:
            first, last = FIRST_YEAR, last - (bound == "<")
        self._add("years", (first, last))

    def _year_span(self, match: re.Match[str]) -> str:
        first, last = sorted((int(match[1]), int(match[2])))
        if "and" in match[0].lower() and not match[0].lower().startswith("between"):
            return self._add("years", (first, first)) + self._add("years", (last, last))
        return self._add("years", (first, last))

    def _year_bound(self, match: re.Match[str]) -> str:
        word, year = match[1].lower(), int(match[2])
        first, last = (year + (word == "after"), LAST_YEAR)
        if word not in ("since", "after"):
            first, last = FIRST_YEAR, year - (word == "before")
        # "after 2020 and before 2024" is one range.
        earlier_first, earlier_last = (self.values.pop("years", None) or [(first, last)])[-1]
        return self._add("years", (max(first, earlier_first), min(last, earlier_last)))

    def _track_value(self, value: str) -> None:
        track = value.lower().removesuffix("s")
        if track not in TRACKS:
            raise QueryError(f"There is no track {value}. Try track:oral, track:spotlight or track:poster.")
        self._add("tracks", track)


def _value(match: re.Match[str], first_group: int) -> str:
    return next((value for value in match.groups()[first_group - 1 :] if value), "").strip('"“” ')
