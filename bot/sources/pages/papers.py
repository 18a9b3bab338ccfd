"""Makes records of a page's entries, with the badges, links and session that stand around them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bot.papers.latex import labelled_link
from bot.papers.record import Session
from bot.sources.collector import Collector
from bot.sources.columns import FIELDS
from bot.sources.decisions import NOT_A_PAPER, is_other_event
from bot.sources.pages.anchors import is_paper_link, link_fields
from bot.sources.pages.bylines import byline
from bot.sources.pages.layout import PageEntry
from bot.sources.pages.line import PARTS, PageLine
from bot.sources.pages.line_preparation import SESSION
from bot.sources.pages.recognising import read_listing
from bot.sources.pages.remarks import title_fields, usual_remarks
from bot.sources.pages.sessions import parse_times
from bot.sources.pages.warnings import doubts_about
from bot.sources.rows import add_row
from bot.sources.venues import HUGGING_FACE_FEED, venue_mentioned

_COLUMNS = {field: [field] for field in FIELDS}
_FEED_PAGE = re.compile(
    r"(?i)by ?AK and the research community|get trending papers|hugging ?face.{0,10}daily papers"
)


def add_page(
    lines: list[PageLine],
    collector: Collector,
    *,
    markdown: bool = False,
    base_url: str | None = None,
    title: str = "",
) -> str | None:
    """Returns the page's layout; or None, with nothing added, if it is no listing."""
    if not (reading := read_listing(lines)):
        return None
    lines = reading.lines
    order = reading.order
    entries = reading.entries
    collector.listing.doubts += doubts_about(lines, entries)
    heading = " ".join(line.text for line in lines[: entries[0].first] if len(line.text) < 200)
    feed = HUGGING_FACE_FEED if _FEED_PAGE.search(heading) else None
    _state_venue([title, *(line.text for line in lines[: entries[0].first])], collector)
    remarks = usual_remarks(
        lines[entry.parts["title"][0]].text for entry in entries if "title" in entry.parts
    )
    section = ""
    edition = ""
    session = None
    previous = -1
    for entry, details in zip(entries, _details(entries, lines), strict=True):
        above = lines[previous + 1 : entry.first]
        previous = entry.last
        section = _section(above, lines[entry.first], section)
        edition = next((line.text for line in reversed(above) if line.field == "edition"), edition)
        session = _session(above, collector.year, session)
        place = f"line {lines[entry.first].number}"
        if len(entry.parts) == 1 and "title" not in entry.parts and "title" in order:
            collector.refuse(place, "this text belongs to no title")
            continue
        row = _row(entry, lines, details, base_url)
        row |= title_fields(row.get("title", "").replace("\n", " ").rstrip(","), remarks)
        row = {"track": section, "venue": edition} | row
        known: dict[str, Any] = {"feed": feed, "session": session}
        if times := [line for line in details if line.field == "times" and not (session and line in above)]:
            starts, ends = parse_times(times[0].text, collector.year)
            known["session"] = Session(
                name=row.get("session"), room=row.get("room"), starts=starts, ends=ends
            )
        known = {name: value for name, value in known.items() if value}
        add_row(place, row, _COLUMNS, collector, markdown=markdown, **known)
        # In a programme's row, "Keynote" is one talk; only a heading stands for many.
        if is_other_event(section) and any(line.field == "section" and not line.heading for line in above):
            section = ""
    if left_out := collector.listing.skipped[NOT_A_PAPER]:
        collector.listing.doubts.append(
            f"{left_out} of its entries stand under talks or tutorials, and were left out"
        )
    return ", ".join(order)


def _state_venue(heading: list[str], collector: Collector) -> None:
    mentions = [venue_mentioned(text) for text in heading if len(text) < 200]
    collector.state_venue(*next(filter(all, mentions), (None, None)))


def _details(entries: list[PageEntry], lines: list[PageLine]) -> Iterator[list[PageLine]]:
    """Each paper's other lines. Those between two papers go to the nearer, or as the page's ends suggest."""
    opening = {line.field for line in lines[max(0, entries[0].first - 4) : entries[0].first]}
    closing = {line.field for line in lines[entries[-1].last + 1 :]}
    leading = (opening | {"track", "award"}) - (closing - opening) - (closing & {"links", "venue"})
    owned: list[list[PageLine]] = [lines[entry.first : entry.last + 1] for entry in entries]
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


def _section(above: list[PageLine], first: PageLine, section: str) -> str:
    """A heading such as "Orals" holds until the next heading."""
    for line in above:
        if line.field == "section":
            section = re.sub(r"(?i)s$", "", line.text)[:24]
        elif 0 < line.heading < (first.heading or 7) and line.field in (None, "edition"):
            section = ""
    return section


def _session(above: list[PageLine], year: int | None, session: Session | None) -> Session | None:
    names = [line for line in above if SESSION.search(line.text)]
    if not names or names[-1].field not in (None, "section"):
        return session
    session = Session(name=names[-1].text)
    following = above[above.index(names[-1]) + 1 :]
    for count, line in enumerate(following[:2]):
        if line.field == "times":
            starts, ends = parse_times(line.text, year)
            session = replace(session, room=following[0].text if count else None, starts=starts, ends=ends)
    return session


def _row(
    entry: PageEntry, lines: list[PageLine], details: list[PageLine], base_url: str | None
) -> dict[str, str]:
    row = {part: lines[indexes[0]].text for part, indexes in entry.parts.items()}
    row["abstract"] = "\n".join(_with_links(lines[index]) for index in entry.parts.get("abstract", []))
    row["authors"] = byline(row.get("authors", ""))
    found = [
        ("paper", address)
        for index in entry.parts.get("title", [])
        for _, address in lines[index].anchors[:1]
    ]
    for line in details:
        found += line.links
        if line.field in ("url", "pdf", "code") and line.anchors:
            found.append((line.field, line.anchors[0][1]))
        elif line.field and line.field not in (*PARTS, "links"):
            row.setdefault(line.field, line.text)
        found += [
            ("", address)
            for _, address in line.anchors
            if line.field == "venue" or (line.field != "other" and is_paper_link(address))
        ]
    return link_fields(found, base_url) | row


def _with_links(line: PageLine) -> str:
    text = line.text
    for start, end, _, address in sorted(line.marks, reverse=True):
        if "://" in address:
            text = text[:start] + labelled_link(address, text[start:end]) + text[end:]
    return text
