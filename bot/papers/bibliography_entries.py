"""A paper as a BibTeX or RIS entry."""

import re
import unicodedata

from bot.papers.author_names import last_first
from bot.papers.latex import escape
from bot.papers.record import Paper

# In the RIS "database" field, so that the reader knows the text to be plain and the custom tags to be these.
RIS_DATABASE = "paperbot"
RIS_CUSTOM_TAGS = {
    "C1": "track",
    "C2": "award",
    "C3": "arxiv_id",
    "C4": "openreview_id",
    "C5": "code",
    "C6": "feed",
}
_RIS_TYPES = {"article": "JOUR", "inproceedings": "CPAPER", "misc": "GEN"}
_JOURNALS = re.compile(
    r"(?i)\b(?:journal|transactions|letters|review|TACL|TMLR|JMLR|TPAMI|CL|nature|science)\b"
)
_SMALL_WORDS = frozenset({"a", "an", "the", "on", "of", "in", "to", "for", "is", "are", "we", "untitled"})


def citation_key(paper: Paper) -> str:
    """As in "katzir2021netdnf"."""
    family = ""
    if paper.authors:
        family = last_first(paper.authors[0]).partition(",")[0]
    word = _first_main_word(paper.label)
    return f"{_ascii(family)}{paper.year or ''}{word[:20]}" or f"paper{_ascii(paper.id)}"


def _first_main_word(title: str) -> str:
    for word in map(_ascii, title.split()):
        if word and word not in _SMALL_WORDS:
            return word
    return ""


def _ascii(text: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


def _is_article(paper: Paper) -> bool:
    return bool(paper.venue and _JOURNALS.search(paper.venue) and "conference" not in paper.venue.lower())


def bibtex(paper: Paper) -> str:
    """What a bibliography needs, short enough for a chat message."""
    return _bibtex_entry(paper, citation_key(paper), {})


def full_bibtex(paper: Paper, key: str) -> str:
    """With the abstract and every other field that BibTeX can hold."""
    abstract_field = "summary" if paper.is_summary else "abstract"
    more = {
        "pdf": paper.pdf,
        "code": paper.code,
        "openreview": paper.openreview_id,
        "track": paper.track,
        "award": escape(paper.award or ""),
        "feed": escape(paper.feed or ""),
        "keywords": escape(_joined(paper.keywords)),
        "topics": escape(_joined(paper.topics)),
        abstract_field: escape(paper.abstract or ""),
    }
    return _bibtex_entry(paper, key, more)


def _joined(terms: tuple[str, ...]) -> str:
    """A lone term with a comma ends in ";", so that it is not read as two."""
    if len(terms) == 1 and "," in terms[0]:
        return f"{terms[0]};"
    return "; ".join(terms)


def _bibtex_type(paper: Paper) -> str:
    if _is_article(paper):
        return "article"
    if paper.venue:
        return "inproceedings"
    return "misc"


def _bibtex_entry(paper: Paper, key: str, more: dict[str, str | None]) -> str:
    kind = _bibtex_type(paper)
    venue_field = "journal" if kind == "article" else "booktitle"
    fields = {
        # The second pair of braces keeps styles from lower-casing "BERT".
        "title": paper.title and f"{{{escape(paper.title)}}}",
        "author": " and ".join(_bibtex_name(name) for name in paper.authors),
        venue_field: escape(paper.venue or ""),
        "year": paper.year,
        "url": paper.url,
        "doi": paper.doi and re.sub("[{}]", "", paper.doi),
        "eprint": paper.arxiv_id,
        "archiveprefix": paper.arxiv_id and "arXiv",
        **more,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{lines}}}"


def _bibtex_name(name: str) -> str:
    is_group = "," in name or re.search(r"(?i)(?:^| )and(?: |$)", name)
    if is_group:
        return f"{{{escape(name)}}}"
    return escape(last_first(name))


def ris(paper: Paper) -> str:
    abstract_tag = "N1" if paper.is_summary else "AB"
    lines = _ris_lines("TY", _RIS_TYPES[_bibtex_type(paper)])
    lines += _ris_lines("TI", paper.title)
    lines += _ris_lines("AU", *map(last_first, paper.authors))
    lines += _ris_lines("T2", paper.venue)
    lines += _ris_lines("PY", paper.year)
    lines += _ris_lines(abstract_tag, paper.abstract)
    lines += _ris_lines("KW", *paper.keywords)
    lines += _ris_lines("DO", paper.doi)
    lines += _ris_lines("UR", paper.url)
    lines += _ris_lines("L1", paper.pdf)
    for tag, field in RIS_CUSTOM_TAGS.items():
        lines += _ris_lines(tag, getattr(paper, field))
    lines += _ris_lines("C7", "; ".join(paper.topics))
    lines += _ris_lines("DB", RIS_DATABASE)
    lines.append("ER  - ")
    return "\n".join(lines)


def _ris_lines(tag: str, *values: object) -> list[str]:
    lines = []
    for value in values:
        if value:
            one_line = " ".join(str(value).split())
            lines.append(f"{tag}  - {one_line}")
    return lines
