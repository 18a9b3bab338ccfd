"""Makes records of a page's entries, with the badges, links and session that stand around them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bot.papers.record import Session
from bot.sources.collector import Collector
from bot.sources.columns import FIELDS
from bot.sources.grid import add_grid
from bot.sources.limits import MAX_PAGE_LINES
from bot.sources.listing import SourceError
from bot.sources.pages.anchors import link_fields
from bot.sources.pages.layout import Entry, Order, find_entries
from bot.sources.pages.line import PARTS, Line
from bot.sources.pages.lines import SESSION, parse_lines
from bot.sources.pages.sessions import parse_times
from bot.sources.pages.tables import table_rows, unnamed_rows
from bot.sources.rows import add_row, add_rows
from bot.sources.shapes import share, sounds_like_research, typical_words
from bot.sources.venues import HUGGING_FACE_FEED, venue_mentioned

_COLUMNS = {field: [field] for field in FIELDS}
_FEED_PAGE = re.compile(
    r"(?i)by ?AK and the research community|get trending papers|hugging ?face.{0,10}daily papers"
)


def add_page(
    text: str, collector: Collector, *, markdown: bool, base_url: str | None, title: str = ""
) -> str | None:
    """Returns the page's layout; or None, with nothing added, if it is no listing."""
    if text.count("\n") > MAX_PAGE_LINES:
        raise SourceError(
            f"it is in no known format, and too long for a page (over {MAX_PAGE_LINES:,} lines)."
        )
    lines = parse_lines(text)
    order, entries = find_entries(lines)
    _drop_footer(entries, lines)
    is_listing = _is_listing(order, entries, lines)
    if (rows := table_rows(text, base_url)) and not (is_listing and len(entries) > len(rows)):
        _state_venue([title, *(line.plain for line in lines[:5] if "|" not in line.text)], collector)
        add_rows(rows, collector)
        return "table"
    if len(grid := unnamed_rows(text)) > max(1, len(lines) / 2):
        return add_grid(grid, collector).lower()
    if not is_listing:
        return None
    heading = " ".join(line.plain for line in lines[: entries[0].first] if len(line.text) < 200)
    feed = HUGGING_FACE_FEED if _FEED_PAGE.search(heading) else None
    _state_venue([title, *(line.plain for line in lines[: entries[0].first])], collector)
    section, edition, session, previous = "", "", None, -1
    for entry, details in zip(entries, _details(entries, lines), strict=True):
        above = lines[previous + 1 : entry.first]
        previous = entry.last
        section = _section(above, lines[entry.first], section)
        edition = next((line.plain for line in reversed(above) if line.field == "edition"), edition)
        session = _session(above, collector.year, session)
        place = f"line {lines[entry.first].number}"
        if len(entry.parts) == 1 and "title" not in entry.parts and "title" in order:
            collector.refuse(place, "this text belongs to no title")
            continue
        row = _row(entry, lines, details, base_url)
        row = {"track": section, "venue": edition} | row
        known: dict[str, Any] = {"feed": feed, "session": session}
        if times := [line for line in details if line.field == "times" and not (session and line in above)]:
            starts, ends = parse_times(times[0].plain, collector.year)
            known["session"] = Session(
                name=row.get("session"), room=row.get("room"), starts=starts, ends=ends
            )
        known = {name: value for name, value in known.items() if value}
        add_row(place, row, _COLUMNS, collector, markdown=markdown, **known)
    return ", ".join(order)


def _state_venue(heading: list[str], collector: Collector) -> None:
    mentions = [venue_mentioned(text) for text in heading if len(text) < 200]
    collector.state_venue(*next(filter(all, mentions), (None, None)))


def _drop_footer(entries: list[Entry], lines: list[Line]) -> None:
    """If no other abstract has a second paragraph, what follows the last one is the page's own text."""
    abstracts = [entry.parts["abstract"] for entry in entries if "abstract" in entry.parts]
    if len(abstracts) > 1 and not any(
        lines[index].gap for abstract in abstracts[:-1] for index in abstract[1:]
    ):
        last = abstracts[-1]
        del last[next((count for count, index in enumerate(last) if count and lines[index].gap), len(last)) :]


def _is_listing(order: Order, entries: list[Entry], lines: list[Line]) -> bool:
    def firsts(part: str) -> list[Line]:
        return [lines[entry.parts[part][0]] for entry in entries if part in entry.parts]

    if share(len(entry.parts) >= 2 for entry in entries) < 0.7:
        return False
    abstracts = [_abstract(entry, lines) for entry in entries if "abstract" in entry.parts]
    bylines = firsts("authors")
    has_authors = sum(line.names > 0 or line.field == "authors" for line in bylines) >= 0.6 * len(entries)
    has_teams = sum(line.names > 1 or line.field == "authors" for line in bylines) >= 0.4 * len(entries)
    has_titles = typical_words([line.plain for line in firsts("title")]) >= 4
    if sum(line.field == "abstract" for line in firsts("abstract")) >= 0.6 * len(entries):
        return len(entries) > 1 or (len(entries[0].parts) == 3 and len(lines) < 40)
    used = sum(len(lines[index].text) for entry in entries for part in entry.parts.values() for index in part)
    if used < 0.5 * sum(len(line.plain) for line in lines if not line.field):
        return False
    if len(entries) == 1:
        return (
            len(entries[0].parts) == 3 and has_teams and sounds_like_research(abstracts) and len(lines) < 20
        )
    if has_authors and has_teams and has_titles:
        return len(entries) > 2 or bool(abstracts)
    is_short = typical_words(abstracts) < 450
    return (has_authors or has_titles) and is_short and sounds_like_research(abstracts)


def _details(entries: list[Entry], lines: list[Line]) -> Iterator[list[Line]]:
    """Each paper's other lines. Those between two papers go to the nearer, or as the page's ends suggest."""
    opening = {line.field for line in lines[max(0, entries[0].first - 4) : entries[0].first]}
    closing = {line.field for line in lines[entries[-1].last + 1 :]}
    leading = (opening | {"track", "award"}) - (closing - opening) - (closing & {"links", "venue"})
    owned: list[list[Line]] = [lines[entry.first : entry.last + 1] for entry in entries]
    for number in range(len(entries) + 1):
        start = entries[number - 1].last + 1 if number else 0
        end = entries[number].first if number < len(entries) else len(lines)
        for index in range(max(start, end - 50) if number == 0 else start, min(end, start + 200)):
            line = lines[index]
            if line.field in (None, "section", "edition") or (line.field == "times" and "times" in opening):
                continue
            behind = max(other.gap for other in lines[start : index + 1])
            ahead = max(other.gap for other in lines[index + 1 : end + 1]) if end < len(lines) else behind
            goes_ahead = ahead < behind or (ahead == behind and line.field in leading)
            if number == 0 and ahead < 2 and (line.field != "links" or ahead == 0):
                owned[0].append(line)
            elif number and (owner := number - 1 + goes_ahead) < len(entries) and min(ahead, behind) < 2:
                owned[owner].append(line)
    yield from owned


def _section(above: list[Line], first: Line, section: str) -> str:
    """A heading such as "Orals" holds until the next heading."""
    for line in above:
        if line.field == "section":
            section = re.sub(r"(?i)s$", "", line.plain)[:24]
        elif (
            line.style.startswith("#")
            and len(line.style) < len(first.style)
            and line.field in (None, "edition")
        ):
            section = ""
    return section


def _session(above: list[Line], year: int | None, session: Session | None) -> Session | None:
    names = [line for line in above if SESSION.search(line.plain)]
    if not names or names[-1].field not in (None, "section"):
        return session
    session = Session(name=names[-1].plain)
    following = above[above.index(names[-1]) + 1 :]
    for count, line in enumerate(following[:2]):
        if line.field == "times":
            starts, ends = parse_times(line.plain, year)
            session = replace(session, room=following[0].plain if count else None, starts=starts, ends=ends)
    return session


def _abstract(entry: Entry, lines: list[Line]) -> str:
    return "\n".join(lines[index].text for index in entry.parts.get("abstract", []))


def _row(entry: Entry, lines: list[Line], details: list[Line], base_url: str | None) -> dict[str, str]:
    row = {part: lines[indexes[0]].plain.replace("\n", " ") for part, indexes in entry.parts.items()}
    row["abstract"] = _abstract(entry, lines)
    row["authors"] = re.sub(r"^[Bb]y |\*\*|\\(?=[()\[\]_*])|(?<=[a-z]{3})\.$", "", row.get("authors", ""))
    found = [
        ("paper", address) for index in entry.parts.get("title", []) for _, address in lines[index].links[:1]
    ]
    for line in details:
        if line.field == "links":
            found += line.links
        elif line.field in ("url", "pdf", "code") and line.links:
            found.append((line.field, line.links[0][1]))
        elif line.field and line.field not in PARTS:
            row.setdefault(line.field, line.plain)
    return link_fields(found, base_url) | row
