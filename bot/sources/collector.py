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
        self._flags = parse_venue(options.venue or "")
        self._file_name = venue_mentioned(file_name)
        self._stated: tuple[str | None, int | None] = (None, None)

    @property
    def venue(self) -> str | None:
        """Of the whole source, as far as is known."""
        return self._flags[0] or self._stated[0] or self._file_name[0]

    @property
    def year(self) -> int | None:
        return self.options.year or self._flags[1] or self._stated[1] or self._file_name[1]

    def state_venue(self, venue: str | None, year: int | None) -> None:
        """What the source says of all its papers, as a page does in its heading."""
        self._stated = (self._stated[0] or venue, self._stated[1] or year)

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
            if excess := _excess(name, value):
                return self.refuse(place, excess)
            if value := _scrubbed(name, value):
                fields[name] = value
        if "title" not in fields and "abstract" not in fields:
            return self.refuse(place, "it has neither a title nor an abstract")
        if "url" in fields and not ("venue" in fields and "year" in fields):
            venue, year = venue_of_link(fields["url"])
            fields = {"venue": venue, "year": year} | fields
        return self.listing.records.append(Record(**fields))

    def finish(self) -> Listing:
        """Settles venue and year: the flags, else the content, else the file's name."""
        listing = self.listing
        if listing.skipped.keys() == {"unreadable"} and not listing.records:
            raise SourceError(f"none of its entries could be read. The first: {listing.problems[0]}.")
        venue = self._flags[0] or self.options.venue
        year = self.options.year or self._flags[1]
        # A name such as "icml-and-others" says nothing about a paper in a mixed library.
        is_uniform = {record.venue for record in listing.records} <= {None, self.venue}
        usual_venue = self.venue if is_uniform else None
        usual_year = self.year if len({record.year for record in listing.records} - {None}) <= 1 else None
        for index, record in enumerate(listing.records):
            its_venue = venue or record.venue or (None if record.feed else usual_venue)
            its_year = year or record.year or (None if record.feed else usual_year)
            if (its_venue, its_year) != (record.venue, record.year):
                listing.records[index] = replace(record, venue=its_venue, year=its_year)
        self._note_unknown()
        return listing

    def _note_unknown(self) -> None:
        records = [record for record in self.listing.records if not record.feed]
        unknown = [name for name in ("venue", "year") if not any(getattr(record, name) for record in records)]
        if records and unknown:
            self.listing.notes.append(
                f"Neither the content nor the name tells the {' or '.join(unknown)}. "
                f"To set {'them' if len(unknown) > 1 else 'it'}, load again with "
                f"{' and '.join(f'--{name}' for name in unknown)}."
            )


def _excess(name: str, value: object) -> str | None:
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
        return Session(**parts) if parts else None
    if not isinstance(value, str):
        return value
    text = scrub(value)
    if name in ("url", "pdf", "code"):
        return text if text == value.strip() and text.lower().startswith(("http://", "https://")) else None
    return text
