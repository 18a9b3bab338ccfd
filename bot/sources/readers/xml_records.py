"""The XML of DBLP, EndNote, PubMed and EBSCO: one element a paper, with its fields at known paths."""

import html
from dataclasses import dataclass
from typing import Any

from bot.sources.collector import Collector
from bot.sources.column_names import FIELDS
from bot.sources.document import Document
from bot.sources.readers import dblp
from bot.sources.row_mapping import add_row

_DBLP_KINDS = "article inproceedings proceedings book incollection phdthesis mastersthesis data"


@dataclass(frozen=True)
class Schema:
    """XPaths: to the records, and within one to each field."""

    records: str
    fields: dict[str, str]


_SCHEMAS = {
    "EndNote XML": Schema(
        "//record[titles]",
        {
            "title": "titles/title",
            "authors": "contributors/authors/author",
            "abstract": "abstract",
            "venue": "titles/secondary-title | periodical/full-title",
            "year": "dates/year | dates/pub-dates/date",
            "doi": "electronic-resource-num",
            "url": "urls/related-urls/url | urls/web-urls/url",
            "keywords": "keywords/keyword",
        },
    ),
    "PubMed XML": Schema(
        "//PubmedArticle",
        {
            "title": "*/Article/ArticleTitle",
            "authors": "*/Article/AuthorList/Author",
            "abstract": "*/Article/Abstract/AbstractText",
            "venue": "*/Article/Journal/Title",
            "year": "*/Article/Journal/JournalIssue/PubDate/*",
            "doi": "*/ArticleIdList/ArticleId[@IdType='doi'] | */Article/ELocationID[@EIdType='doi']",
            "keywords": "*/KeywordList/Keyword",
        },
    ),
    "EBSCO XML": Schema(
        "//rec/header[controlInfo]",
        {
            "title": "*/artinfo/tig/atl",
            "authors": "*/artinfo/aug/au",
            "abstract": "*/artinfo/ab",
            "venue": "*/jinfo/jtl",
            "year": "*/pubinfo/dt/@year",
            "doi": "*/artinfo/ui[@type='doi']",
            "keywords": "*/artinfo/keyword",
        },
    ),
}
_LISTS = ("authors", "abstract", "keywords")
_COLUMNS = {field: [field] for field in FIELDS}


def read(document: Document, collector: Collector) -> str | None:
    root = document.xml
    if root is None:
        return None
    if root.tag in ("dblp", "dblpperson", "bht", "result") and _add_dblp(root, collector):
        return "DBLP XML"
    for name, schema in _SCHEMAS.items():
        if records := root.xpath(schema.records):
            for record in records:
                add_row(f"line {record.sourceline}", _row(record, schema), _COLUMNS, collector)
            return name
    return None


def _row(record: Any, schema: Schema) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for field, path in schema.fields.items():
        texts = list(map(_text, record.xpath(path)))
        if texts:
            row[field] = texts if field in _LISTS else texts[0]
    return row


def _add_dblp(root: Any, collector: Collector) -> bool:
    """Its records, or the hits of a search."""
    records = [
        record for record in root.iter("info", *_DBLP_KINDS.split()) if record.find("title") is not None
    ]
    for record in records:
        fields: dict[str, Any] = {"type": record.tag, **record.attrib}
        fields |= {child.tag: _text(child) for child in reversed(record) if isinstance(child.tag, str)}
        fields["authors"] = list(map(_text, record.iter("author")))
        fields["ee"] = list(map(_text, record.iter("ee")))
        dblp.add_record(f"line {record.sourceline}", fields, collector)
    return bool(records)


def _text(node: Any) -> str:
    if isinstance(node, str):
        return node
    if node.tag == "Author":
        return " ".join(map(_text, node.xpath("ForeName") + node.xpath("LastName | CollectiveName")))
    # DBLP writes accents as the entities of a DTD that is not loaded.
    return html.unescape("".join(node.itertext())).strip()
