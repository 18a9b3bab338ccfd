"""Rows of cells, from CSV, a workbook or a table in a page: finds the header, or does without one."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from bot.papers import links
from bot.sources import decisions
from bot.sources.cells import authors_of, text_of
from bot.sources.collector import Collector
from bot.sources.columns import field_named, mapped_field, plain_name
from bot.sources.field_types import count_names, share, sounds_like_research, typical_words
from bot.sources.formats import read_table
from bot.sources.listing import SourceError
from bot.sources.rows import Placed, add_row
from bot.sources.venues import is_known, parse_venue, venue_mentioned

# Each row's place for people, and its cells.
Grid = Sequence[tuple[str, Sequence[Any]]]

_ROWS_ABOVE_HEADER = 30
_SOMETHING_ELSE = (
    r"(?i)review|comment|note|tl;?dr|full.?text|affil|primary|first|contact|correspond|presenting"
)
_CONTENT: dict[str, Callable[[str], object]] = {
    "year": lambda text: re.fullmatch(r"(?:19|20)\d\d", text),
    "pdf": lambda text: links.web_link(text) and re.search(r"\.pdf$|/pdf[/?]", text),
    "code": lambda text: " " not in text and links.repository_link(text),
    "url": links.web_link,
    "doi": links.doi_of,
    "arxiv_id": links.arxiv_id_of,
    "venue": lambda text: len(text) < 40 and is_known(parse_venue(text)[0]),
    "status": lambda text: (
        len(text.split()) < 4
        and (decisions.track_in(text) or decisions.refusal_in(text) or text.lower().startswith("accept"))
    ),
    "authors": lambda text: count_names("; ".join(authors_of(text))),
}


def find_header(grid: Grid, collector: Collector) -> int | None:
    """The row that names the most fields, of those that name a title or an abstract."""
    chosen = {plain_name(column) for column in collector.options.columns.values() if not column.isdecimal()}
    best, most = None, 0
    for index, (_, cells) in enumerate(grid[:_ROWS_ABOVE_HEADER]):
        names = [text_of(cell) for cell in cells]
        fields = {field_named(name) for name in names if len(name) < 60} - {None}
        mapped = chosen & set(map(plain_name, names))
        count = len(fields) + 2 * len(mapped) if mapped or fields & {"title", "abstract"} else 0
        if count > most and max(map(len, names)) < 200:
            best, most = index, count
    return best


def add_grid(grid: Grid, collector: Collector, *, strict_width: bool = False) -> str:
    """Returns the layout's name. With strict_width, a row wider than the header has shifted cells."""
    grid = [(place, cells) for place, cells in grid if any(map(text_of, cells))]
    header = find_header(grid, collector)
    if header is None:
        _add_by_content(grid, collector)
        return "Table without a header"
    above = " ".join(text_of(cell) for _, cells in grid[:header] for cell in cells)
    if (mentioned := venue_mentioned(above))[0]:
        collector.state_venue(*mentioned)
    names = _column_names(grid[header][1], collector)
    rows: list[Placed] = []
    for place, cells in grid[header + 1 :]:
        if list(cells) == list(grid[header][1]):
            continue
        if strict_width and any(map(text_of, cells[len(names) :])):
            collector.refuse(
                place, f"it has {len(cells)} cells, but the header has {len(names)}; check its quotes"
            )
        elif _is_remark(cells, names, strict_width):
            collector.refuse(place, f"{text_of(cells[0])[:40]!r} is a remark or a row that was cut off")
        else:
            rows.append((place, dict(zip(names, cells, strict=False))))
    if not rows:
        raise SourceError("it has a header, but no row that fits it.")
    return read_table(_with_unnamed_columns(rows, names, collector), collector)


def _is_remark(cells: Sequence[Any], names: list[str], strict_width: bool) -> bool:
    if strict_width and len(cells) == 1 and len(names) > 2:
        return True
    is_alone = not any(len(text_of(cell)) > 8 for cell in cells[1:])
    return is_alone and bool(
        re.match(
            r"(?i)(?:(?:grand )?total\b\W*\d*( \w+)?$|#|source:|exported |generated (?:on|by))",
            text_of(cells[0]),
        )
    )


def _column_names(cells: Sequence[Any], collector: Collector) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(map(text_of, cells), 1):
        field = field_named(name)
        if name in names and field in ("title", "abstract") and field not in collector.options.columns:
            raise SourceError(f"two columns are named {name!r}. Choose one, as in --map {field}={number}.")
        if field == "authors" and [text_of(cell) for cell in cells].count(name) > 1:
            name = f"author {number}"
        names.append(name if name and name not in names else f"column {number}")
    return names


def _with_unnamed_columns(rows: list[Placed], names: list[str], collector: Collector) -> list[Placed]:
    """Under a header with unusual names, a column is still known by what it holds."""
    missing = {"title", "authors", "abstract"} - set(map(field_named, names))
    if not missing or collector.options.columns:
        return rows
    samples = {
        name: [text_of(row.get(name)) for _, row in rows[:200]] for name in names if not field_named(name)
    }
    renamed = {}
    for field in missing:
        hint = {"title": "title|paper", "authors": "author|writ|people|who", "abstract": ""}[field]
        fitting = [
            name
            for name, texts in samples.items()
            if _field_by_content(texts) == field
            and re.search(hint, name.lower())
            and (field != "abstract" or sounds_like_research(texts))
            and not re.search(_SOMETHING_ELSE, name)
        ]
        if len(fitting) == 1:
            renamed[fitting[0]] = field
            collector.listing.notes.append(f"The column {fitting[0]!r} was taken for the {field}.")
        elif field == "title" and any(_field_by_content(texts) == field for texts in samples.values()):
            collector.listing.notes.append(
                "No column is named as the title. If one is, use --map title=COLUMN."
            )
    return [(place, {renamed.get(name, name): cell for name, cell in row.items()}) for place, row in rows]


def _field_by_content(cells: list[str]) -> str | None:
    texts = [text for text in cells if text]
    for field, fits in _CONTENT.items():
        if share(bool(fits(text)) for text in texts) >= 0.7:
            return field
    if typical_words(texts) >= 30 or sounds_like_research(texts):
        return "abstract"
    if share(len(re.findall("[;|,]", text)) >= max(1, len(text.split()) / 4) for text in texts) >= 0.6:
        return "keywords"
    return "title" if typical_words(texts) >= 3 and len(set(texts)) > 0.7 * len(cells) else None


def _add_by_content(grid: Grid, collector: Collector) -> None:
    width = max((len(cells) for _, cells in grid), default=0)
    names = [str(number) for number in range(1, width + 1)]
    rows: list[Placed] = [(place, dict(zip(names, cells, strict=False))) for place, cells in grid]
    # Titles above the table, and a header in words that are not known.
    while len(rows) > 1 and _longest(rows[0][1]) < 40 and _longest(rows[0][1]) * 2 < _longest(rows[-1][1]):
        rows.pop(0)
    samples = {name: [text_of(row.get(name)) for _, row in rows[:200]] for name in names[:100]}
    chosen = {mapped_field(field): column for field, column in collector.options.columns.items()}
    for column in chosen.values():
        if column not in names:
            raise SourceError(
                f"--map names the column {column!r}, but no header has it. Use a number from 1 to {width}."
            )
    columns: dict[str, list[str]] = {}
    for name, texts in samples.items():
        if name not in chosen.values() and (field := _field_by_content(texts)):
            columns.setdefault(field, []).append(name)
    columns |= {field: [column] for field, column in chosen.items()}
    has_abstracts = any(sounds_like_research(samples.get(name, [])) for name in columns.get("abstract", []))
    titles = samples.get(columns.get("title", [""])[0], [])
    has_credits = typical_words(titles) >= 5 and columns.keys() & {
        "authors",
        "doi",
        "arxiv_id",
        "venue",
        "pdf",
    }
    if not (has_abstracts or has_credits or chosen.keys() & {"title", "abstract"}):
        raise SourceError(
            "it does not look like a list of papers: no header names a title or an abstract, and no column "
            "holds them. If it is one, number its columns, as in --map title=1 --map abstract=2."
        )
    for field in ("title", "authors", "abstract"):
        if len(columns.get(field, [])) > 1:
            raise SourceError(
                f"it has no header, and columns {' and '.join(columns[field])} could each be the {field}. "
                f"Choose one, as in --map {field}={columns[field][0]}."
            )
    taken = ", ".join(f"{field}={found[0]}" for field, found in columns.items())
    collector.listing.notes.append(
        f"No header was found, so the columns were taken as {taken}. --map changes that."
    )
    for place, row in rows:
        add_row(place, row, columns, collector)


def _longest(row: Any) -> int:
    return max(len(text_of(cell)) for cell in row.values())
