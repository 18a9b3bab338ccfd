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
_JOURNALS = re.compile(
    r"(?i)\b(?:journal|transactions|letters|review|TACL|TMLR|JMLR|TPAMI|CL|nature|science)\b"
)
_SMALL_WORDS = frozenset({"a", "an", "the", "on", "of", "in", "to", "for", "is", "are", "we", "untitled"})


def citation_key(paper: Paper) -> str:
    """As in "katzir2021netdnf"."""
    family = last_first(paper.authors[0]).partition(",")[0] if paper.authors else ""
    words = (_ascii(word) for word in paper.label.split())
    word = next((word for word in words if word and word not in _SMALL_WORDS), "")
    return f"{_ascii(family)}{paper.year or ''}{word[:20]}" or f"paper{_ascii(paper.id)}"


def _ascii(text: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


def _is_article(paper: Paper) -> bool:
    return bool(paper.venue and _JOURNALS.search(paper.venue) and "conference" not in paper.venue.lower())


def bibtex(paper: Paper) -> str:
    """What a bibliography needs, short enough for a chat message."""
    return _bibtex_entry(paper, citation_key(paper), {})


def full_bibtex(paper: Paper, key: str) -> str:
    """With the abstract and every other field that BibTeX can hold."""
    more = {
        "pdf": paper.pdf,
        "code": paper.code,
        "openreview": paper.openreview_id,
        "track": paper.track,
        "award": escape(paper.award or ""),
        "feed": escape(paper.feed or ""),
        "keywords": escape(_joined(paper.keywords)),
        "topics": escape(_joined(paper.topics)),
        "summary" if paper.is_summary else "abstract": escape(paper.abstract or ""),
    }
    return _bibtex_entry(paper, key, more)


def _joined(terms: tuple[str, ...]) -> str:
    """A lone term with a comma ends in ";", so that it is not read as two."""
    return "; ".join(terms) + (";" if len(terms) == 1 and "," in terms[0] else "")


def _bibtex_entry(paper: Paper, key: str, more: dict[str, str | None]) -> str:
    kind = "article" if _is_article(paper) else "inproceedings" if paper.venue else "misc"
    fields = {
        # The second pair of braces keeps styles from lower-casing "BERT".
        "title": paper.title and f"{{{escape(paper.title)}}}",
        "author": " and ".join(_bibtex_name(name) for name in paper.authors),
        "journal" if kind == "article" else "booktitle": escape(paper.venue or ""),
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
    return f"{{{escape(name)}}}" if is_group else escape(last_first(name))


def ris(paper: Paper) -> str:
    tags = [
        ("TY", "JOUR" if _is_article(paper) else "CPAPER" if paper.venue else "GEN"),
        ("TI", paper.title),
        *(("AU", last_first(name)) for name in paper.authors),
        ("T2", paper.venue),
        ("PY", paper.year),
        ("N1" if paper.is_summary else "AB", paper.abstract),
        *(("KW", keyword) for keyword in paper.keywords),
        ("DO", paper.doi),
        ("UR", paper.url),
        ("L1", paper.pdf),
        *((tag, getattr(paper, field)) for tag, field in RIS_CUSTOM_TAGS.items()),
        ("C7", "; ".join(paper.topics)),
        ("DB", RIS_DATABASE),
    ]
    return "".join(f"{tag}  - {' '.join(str(value).split())}\n" for tag, value in tags if value) + "ER  - "
