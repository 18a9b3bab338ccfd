"""Tells a column's field by what it holds, for tables whose header is missing or unusual."""

import re
from collections.abc import Callable, Iterable

from bot.papers import links
from bot.sources import decisions
from bot.sources.cell_values import authors_of, text_of
from bot.sources.collector import Collector
from bot.sources.column_names import Columns, mapped_field
from bot.sources.field_types import count_names, share, sounds_like_research, typical_words
from bot.sources.listing import SourceError
from bot.sources.row_mapping import Grid, PlacedRow, add_row
from bot.sources.venues import names_known_venue

_CITATION_FIELDS = {"authors", "doi", "arxiv_id", "venue", "pdf"}


def _is_decision(text: str) -> bool:
    if len(text.split()) >= 4:
        return False
    return bool(decisions.track_in(text) or decisions.refusal_in(text) or text.lower().startswith("accept"))


# The first that most of a column's cells pass names its field.
_CONTENT_TESTS: dict[str, Callable[[str], object]] = {
    "year": lambda text: re.fullmatch(r"(?:19|20)\d\d", text),
    "pdf": lambda text: links.web_link(text) and re.search(r"\.pdf$|/pdf[/?]", text),
    "code": lambda text: " " not in text and links.repository_link(text),
    "url": links.web_link,
    "doi": links.doi_of,
    "arxiv_id": links.arxiv_id_of,
    "venue": lambda text: len(text) < 40 and names_known_venue(text),
    "status": _is_decision,
    "authors": lambda text: count_names("; ".join(authors_of(text))),
}


def column_sample(rows: list[PlacedRow], column: str) -> list[str]:
    return [text_of(row.get(column)) for _, row in rows[:200]]


def field_by_content(cells: list[str]) -> str | None:
    texts = [text for text in cells if text]
    for field, fits in _CONTENT_TESTS.items():
        if share(bool(fits(text)) for text in texts) >= 0.7:
            return field
    if typical_words(texts) >= 30 or sounds_like_research(texts):
        return "abstract"
    if share(map(_is_list_of_terms, texts)) >= 0.6:
        return "keywords"
    if typical_words(texts) >= 3 and len(set(texts)) > 0.7 * len(cells):
        return "title"
    return None


def _is_list_of_terms(text: str) -> bool:
    separators = re.findall("[;|,]", text)
    return len(separators) >= max(1, len(text.split()) / 4)


def add_headerless_grid(grid: Grid, collector: Collector) -> None:
    """Its columns are named by their numbers."""
    width = max((len(cells) for _, cells in grid), default=0)
    names = [str(number) for number in range(1, width + 1)]
    rows: list[PlacedRow] = []
    for place, cells in _without_headings(grid):
        rows.append((place, dict(zip(names, cells, strict=False))))
    chosen = _chosen_columns(names, collector)
    samples = {name: column_sample(rows, name) for name in names[:100]}
    columns = _guess_columns(samples, chosen)
    if not chosen.keys() & {"title", "abstract"} and not _looks_like_papers(columns, samples):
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
    guesses = ", ".join(f"{field}={found[0]}" for field, found in columns.items())
    collector.listing.notes.append(
        f"No header was found, so the columns were taken as {guesses}. --map changes that."
    )
    for place, row in rows:
        add_row(place, row, columns, collector)


def _without_headings(grid: Grid) -> Grid:
    """Titles above the table, and a header in words that are not known, are shorter than its last row."""
    if not grid:
        return grid
    _, last_row = grid[-1]
    heading_limit = min(40, _longest_cell(last_row) / 2)
    for index, (_, cells) in enumerate(grid):
        if _longest_cell(cells) >= heading_limit:
            return grid[index:]
    return grid


def _longest_cell(cells: Iterable[object]) -> int:
    return max(len(text_of(cell)) for cell in cells)


def _chosen_columns(names: list[str], collector: Collector) -> dict[str, str]:
    """By field, from --map."""
    chosen = {mapped_field(field): column for field, column in collector.options.columns.items()}
    for column in chosen.values():
        if column not in names:
            raise SourceError(
                f"--map names the column {column!r}, but no header has it. "
                f"Use a number from 1 to {len(names)}."
            )
    return chosen


def _guess_columns(samples: dict[str, list[str]], chosen: dict[str, str]) -> Columns:
    columns: Columns = {}
    for name, texts in samples.items():
        if name in chosen.values():
            continue
        if field := field_by_content(texts):
            columns.setdefault(field, []).append(name)
    for field, column in chosen.items():
        columns[field] = [column]
    return columns


def _looks_like_papers(columns: Columns, samples: dict[str, list[str]]) -> bool:
    for name in columns.get("abstract", []):
        if sounds_like_research(samples[name]):
            return True
    if "title" not in columns:
        return False
    titles = samples[columns["title"][0]]
    return typical_words(titles) >= 5 and bool(columns.keys() & _CITATION_FIELDS)
