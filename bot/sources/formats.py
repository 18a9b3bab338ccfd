"""The readers, in the order in which they are tried. A new format is one file in readers/ and one line here.

Each is imported when its turn comes, so that no file waits for the libraries of later readers.
"""

from collections.abc import Sequence
from importlib import import_module
from itertools import chain

from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.row_mapping import PlacedRow, add_rows

# By the name that --format gives. Each has read(document, collector), which returns the format's name for
# people, or None for a file of another format.
FILE_READERS = {
    "xlsx": ("xlsx_table",),
    "json": ("json_table",),
    "xml": ("acl", "arxiv", "xml_records"),
    "html": ("html_page",),
    "bibtex": ("bibtex",),
    "ris": ("ris",),
    "yaml": ("yaml_table",),
    "ids": ("id_list",),
    "csv": ("csv_table",),
    "markdown": ("markdown_page",),
    "text": ("text_page",),
}
_OTHER_NAMES = {
    "jsonl": "json",
    "bib": "bibtex",
    "biblatex": "bibtex",
    "tsv": "csv",
    "md": "markdown",
    "txt": "text",
    "yml": "yaml",
    "enw": "ris",
    "nbib": "ris",
}
# Each has read_rows(rows, collector), for one site's table, whether it came as JSON, CSV or xlsx.
TABLE_READERS = (
    "paperbot_export",
    "conference_site",
    "paper_copilot",
    "openreview",
    "hugging_face",
)


def format_named(written: str) -> str:
    name = _OTHER_NAMES.get(written.lower(), written.lower())
    if name not in FILE_READERS:
        raise SourceError(f"--format knows no {written!r}. The formats are {', '.join(FILE_READERS)}.")
    return name


def read_document(document: Document, collector: Collector) -> None:
    chosen = collector.options.format
    readers = FILE_READERS[chosen] if chosen else chain(*FILE_READERS.values())
    for name in readers:
        reader = import_module(f"bot.sources.readers.{name}")
        format_name = reader.read(document, collector)
        if format_name:
            collector.listing.format = format_name
            for place, cause in document.unreadable:
                collector.refuse(place, cause)
            collector.listing.notes += document.notes
            return
    if chosen:
        raise SourceError(
            f"it holds no papers when read as {chosen}. Without --format, its format is guessed."
        )
    raise SourceError(
        "it is not a list of papers in a format that paperbot knows: no titles with authors or abstracts "
        "repeat in it. docs/loading.md lists the formats."
    )


def read_table(rows: Sequence[PlacedRow], collector: Collector) -> str:
    """Returns the name of the table's layout."""
    for name in TABLE_READERS:
        reader = import_module(f"bot.sources.readers.{name}")
        layout: str | None = reader.read_rows(rows, collector)
        if layout:
            return layout
    add_rows(rows, collector)
    return "Table"
