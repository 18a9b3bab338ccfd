"""Where every reader puts what it finds, so that all formats get the same checks."""

from dataclasses import replace
from typing import Any

from bot.papers.placeholders import is_placeholder
from bot.papers.record import Record, Session
from bot.sources import limits
from bot.sources.listing import Listing, ReadOptions, SourceError
from bot.sources.scrubbing import scrub
from bot.sources.venues import parse_venue, venue_mentioned, venue_of_link

_LONGEST = {"title": limits.MAX_TITLE, "abstract": limits.MAX_ABSTRACT}


class Collector:
    def __init__(self, listing: Listing, options: ReadOptions, file_name: str = "") -> None:
        self.listing = listing
        self.options = options
        self._flag_venue, self._flag_year = parse_venue(options.venue or "")
        self._file_name_venue, self._file_name_year = venue_mentioned(file_name)
        self._stated_venue: str | None = None
        self._stated_year: int | None = None

    @property
    def venue(self) -> str | None:
        """Of the whole source, as far as is known."""
        return self._flag_venue or self._stated_venue or self._file_name_venue

    @property
    def year(self) -> int | None:
        return self.options.year or self._flag_year or self._stated_year or self._file_name_year

    def state_venue(self, venue: str | None, year: int | None) -> None:
        """What the source says of all its papers, as a page does in its heading."""
        self._stated_venue = self._stated_venue or venue
        self._stated_year = self._stated_year or year

    def skip(self, reason: str) -> None:
        self.listing.skipped[reason] += 1

    def refuse(self, place: str, cause: str) -> None:
        """One bad record, which does not stop the rest."""
        self.listing.problems.append(f"{place}: {scrub(cause)}")
        self.skip("unreadable")

    def cut_short(self, cause: str) -> None:
        self.listing.partial = True
        self.listing.problems.append(cause)

    def add(self, place: str, **values: Any) -> None:
        """Takes Record's fields. Empty values count as unknown."""
        fields: dict[str, Any] = {}
        for name, value in values.items():
            if not value or (name == "abstract" and is_placeholder(value)):
                continue
            problem = _exceeded_limit(name, value)
            if problem:
                self.refuse(place, problem)
                return
            value = _scrubbed(name, value)
            if value:
                fields[name] = value
        if "title" not in fields and "abstract" not in fields:
            self.refuse(place, "it has neither a title nor an abstract")
            return
        if "url" in fields and not ("venue" in fields and "year" in fields):
            venue, year = venue_of_link(fields["url"])
            fields.setdefault("venue", venue)
            fields.setdefault("year", year)
        self.listing.records.append(Record(**fields))

    def finish(self) -> Listing:
        listing = self.listing
        if listing.skipped.keys() == {"unreadable"} and not listing.records:
            raise SourceError(f"none of its entries could be read. The first: {listing.problems[0]}.")
        self._settle_venues_and_years()
        self._note_unknown()
        return listing

    def _settle_venues_and_years(self) -> None:
        """The flags, else the content, else the file's name."""
        records = self.listing.records
        # A name such as "icml-and-others" says nothing about a paper in a mixed library.
        has_one_venue = {record.venue for record in records} <= {None, self.venue}
        has_one_year = len({record.year for record in records} - {None}) <= 1
        default_venue = self.venue if has_one_venue else None
        default_year = self.year if has_one_year else None
        for index, record in enumerate(records):
            venue = self._flag_venue or self.options.venue or record.venue or None
            year = self.options.year or self._flag_year or record.year or None
            if not record.feed:
                venue = venue or default_venue
                year = year or default_year
            if venue != record.venue or year != record.year:
                records[index] = replace(record, venue=venue, year=year)

    def _note_unknown(self) -> None:
        records = [record for record in self.listing.records if not record.feed]
        has_venue = any(record.venue for record in records)
        has_year = any(record.year for record in records)
        if not records or (has_venue and has_year):
            return
        if has_year:
            advice = "venue. To set it, load again with --venue."
        elif has_venue:
            advice = "year. To set it, load again with --year."
        else:
            advice = "venue or year. To set them, load again with --venue and --year."
        self.listing.notes.append(f"Neither the content nor the name tells the {advice}")


def _exceeded_limit(name: str, value: object) -> str | None:
    if isinstance(value, list | tuple):
        if len(value) > limits.MAX_AUTHORS:
            return f"it has more {name} than the limit of {limits.MAX_AUTHORS:,}"
        value = max(value, key=len)
    limit = _LONGEST.get(name, limits.MAX_OTHER_FIELD)
    if isinstance(value, str) and len(value) > limit:
        return f"its {name} field is longer than the limit of {limit:,} characters"
    return None


def _scrubbed(name: str, value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(filter(None, map(scrub, value)))
    if isinstance(value, Session):
        parts = {part: scrub(text)[: limits.MAX_OTHER_FIELD] for part, text in vars(value).items() if text}
        if not parts:
            return None
        return Session(**parts)
    if not isinstance(value, str):
        return value
    text = scrub(value)
    if name in ("url", "pdf", "code"):
        is_whole_web_link = text == value.strip() and text.lower().startswith(("http://", "https://"))
        if not is_whole_web_link:
            return None
    return text
