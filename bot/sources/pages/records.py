"""Makes records of a page's entries, with the badges, links and session that stand around them."""

import re
from dataclasses import replace
from typing import Any

from bot.papers.latex import labelled_link
from bot.papers.record import Session
from bot.sources.collector import Collector
from bot.sources.column_names import FIELDS
from bot.sources.decisions import NOT_A_PAPER, is_other_event
from bot.sources.pages.badges import title_fields, usual_remarks
from bot.sources.pages.bylines import byline
from bot.sources.pages.layout import PageEntry, first_lines
from bot.sources.pages.line import PARTS, PageLine
from bot.sources.pages.line_preparation import SESSION
from bot.sources.pages.list_detection import find_layout
from bot.sources.pages.paper_links import is_paper_link, link_fields
from bot.sources.pages.session_times import parse_times
from bot.sources.pages.warnings import doubts_about
from bot.sources.row_mapping import add_row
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
    layout = find_layout(lines)
    if not layout:
        return None
    lines = layout.lines
    order = layout.order
    entries = layout.entries
    collector.listing.doubts += doubts_about(lines, entries)
    heading = " ".join(line.text for line in lines[: entries[0].first] if len(line.text) < 200)
    feed = HUGGING_FACE_FEED if _FEED_PAGE.search(heading) else None
    _state_venue([title, *(line.text for line in lines[: entries[0].first])], collector)
    remarks = usual_remarks(line.text for line in first_lines("title", entries, lines))
    section = ""
    edition = ""
    session = None
    previous = -1
    for entry, details in zip(entries, _details(entries, lines), strict=True):
        above = lines[previous + 1 : entry.first]
        previous = entry.last
        section = _section(above, lines[entry.first], section)
        for line in above:
            if line.field == "edition":
                edition = line.text
        session = _session(above, collector.year, session)
        place = f"line {lines[entry.first].number}"
        if len(entry.parts) == 1 and "title" not in entry.parts and "title" in order:
            collector.refuse(place, "this text belongs to no title")
            continue
        row = _row(entry, lines, details, base_url)
        row |= title_fields(row.get("title", "").replace("\n", " ").rstrip(","), remarks)
        row = {"track": section, "venue": edition} | row
        known: dict[str, Any] = {"feed": feed, "session": session}
        times = [line for line in details if line.field == "times" and not (session and line in above)]
        if times:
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
    for text in heading:
        if len(text) >= 200:
            continue
        venue, year = venue_mentioned(text)
        if venue and year:
            collector.state_venue(venue, year)
            return


def _details(entries: list[PageEntry], lines: list[PageLine]) -> list[list[PageLine]]:
    """Each paper's other lines. Those between two papers go to the nearer, or as the page's ends suggest."""
    opening = {line.field for line in lines[max(0, entries[0].first - 4) : entries[0].first]}
    closing = {line.field for line in lines[entries[-1].last + 1 :]}
    leading = (opening | {"track", "award"}) - (closing - opening) - (closing & {"links", "venue"})
    details = [lines[entry.first : entry.last + 1] for entry in entries]
    # The stretch before each paper, and that after the last.
    starts = [0] + [entry.last + 1 for entry in entries]
    ends = [entry.first for entry in entries] + [len(lines)]
    for following, (start, end) in enumerate(zip(starts, ends, strict=True)):
        first = start
        if following == 0:
            first = max(start, end - 50)
        for index in range(first, min(end, start + 200)):
            line = lines[index]
            if line.field in (None, "section", "edition") or (line.field == "times" and "times" in opening):
                continue
            gap_before = _widest_gap(lines[start : index + 1])
            gap_after = gap_before
            if end < len(lines):
                gap_after = _widest_gap(lines[index + 1 : end + 1])
            if following == 0:
                if gap_after < 2 and (line.field != "links" or gap_after == 0):
                    details[0].append(line)
                continue
            owner = following - 1
            if gap_after < gap_before or (gap_after == gap_before and line.field in leading):
                owner = following
            if owner < len(entries) and min(gap_after, gap_before) < 2:
                details[owner].append(line)
    return details


def _widest_gap(lines: list[PageLine]) -> int:
    return max(line.gap for line in lines)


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
    labelled_links = []
    for index in entry.parts.get("title", []):
        if lines[index].anchors:
            _, address = lines[index].anchors[0]
            labelled_links.append(("paper", address))
    for line in details:
        labelled_links += line.links
        if line.field in ("url", "pdf", "code") and line.anchors:
            _, address = line.anchors[0]
            labelled_links.append((line.field, address))
        elif line.field and line.field not in (*PARTS, "links"):
            row.setdefault(line.field, line.text)
        for _, address in line.anchors:
            if line.field == "venue" or (line.field != "other" and is_paper_link(address)):
                labelled_links.append(("", address))
    return link_fields(labelled_links, base_url) | row


def _with_links(line: PageLine) -> str:
    text = line.text
    for start, end, _, address in sorted(line.marks, reverse=True):
        if "://" in address:
            text = text[:start] + labelled_link(address, text[start:end]) + text[end:]
    return text
