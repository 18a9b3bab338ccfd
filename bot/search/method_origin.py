"""Which paper gave a method its name, as opposed to the many that use it. It is all read off the library."""

import re

import numpy as np

from bot.papers.normalization import normalize_key, words
from bot.papers.record import Paper
from bot.papers.terms import stem, terms
from bot.search.filters import LAST_YEAR
from bot.search.index.catalogue import Catalogue
from bot.search.index.exact_names import NAMING_CUE
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway

_LONGEST_NAME = 4
# More papers with the same words before the colon make it a label, such as "Position:".
_NAMESAKES = 4
_CLAIMS_READ = 12
# A name that is new in its year is used by few other papers of that year.
_CONTEMPORARIES = 3
_MANY = 25


def coiners(snapshot: IndexSnapshot, name: str) -> Rows:
    """Usually one paper or none. Of namesakes, the one with the same capitals is first, then the older."""
    catalogue = snapshot.catalogue
    none = np.zeros(0, dtype=np.int32)
    if not 0 < len(words(name)) <= _LONGEST_NAME:
        return none
    headed = catalogue.names.by_title_part(name)
    if len(headed) > _NAMESAKES:
        return none
    if len(headed):
        has_other_capitals = np.array([name not in catalogue.labels[row] for row in headed])
        return headed[
            np.lexsort((-catalogue.prestige[headed], _years(catalogue, headed), has_other_capitals))
        ]
    claimants = _oldest_first(catalogue, catalogue.names.by_method_name(name))[:_CLAIMS_READ]
    ids = []
    for paper in snapshot.papers(claimants):
        if _coins(catalogue, name, paper):
            ids.append(paper.id)
    for paper in snapshot.papers(titles_spelling_out(catalogue, name)):
        if is_first_to_use(catalogue, name, paper):
            ids.append(paper.id)
    return _oldest_first(catalogue, catalogue.rows_of(ids))[:1]


def is_first_to_use(catalogue: Catalogue, name: str, paper: Paper) -> bool:
    older, contemporaries = _users(catalogue, name, paper)
    return not older and contemporaries <= _CONTEMPORARIES


def name_pattern(name: str, *, alone: bool = True) -> str:
    """Matches the name with any spacing, but not within another: "BERT" is not in "BiBERT" or "BERT-Flow"."""
    if " " in name:
        name = name.removesuffix("s")
    spaced = r"[\W_]?".join(map(re.escape, normalize_key(name)))
    if alone:
        return rf"(?<![\w-]){spaced}s?\+*(?!-?\w)"
    return rf"\b{spaced}s?\b"


def introduces(paper: Paper, name: str) -> bool:
    return bool(re.search(f"{NAMING_CUE}{name_pattern(name)}", paper.passage, re.I))


def _coins(catalogue: Catalogue, name: str, paper: Paper) -> bool:
    """The weaker its claim, the fewer others may use the name: "we introduce BERT into…" coins nothing."""
    older, contemporaries = _users(catalogue, name, paper)
    if introduces(paper, name):
        return older <= _CONTEMPORARIES and contemporaries <= _MANY
    if re.search(rf"{NAMING_CUE}(?:[\w*'’/-]+ ){{1,9}}\({name_pattern(name)}", paper.passage, re.I):
        return older <= _CONTEMPORARIES and older + contemporaries <= 2 * _CONTEMPORARIES
    return _defines_as_its_own(paper, name) and is_first_to_use(catalogue, name, paper)


def _defines_as_its_own(paper: Paper, name: str) -> bool:
    """An abbreviation that is defined before the paper says what is new belongs to its background."""
    abstract = paper.abstract or ""
    definition = re.search(rf"\({name_pattern(name)}\)", abstract, re.I)
    in_title = re.search(rf"\({name_pattern(name)}\)", paper.label, re.I)
    return bool(in_title or (definition and definition.start() >= abstract.find(takeaway(paper) or "")))


def titles_spelling_out(catalogue: Catalogue, name: str) -> Rows:
    """The oldest papers whose title holds what others abbreviate so, or has these initials."""
    rows = []
    if senses := catalogue.abbreviations.get(normalize_key(name)):
        commonest = senses[0]
        for row in _oldest_first(catalogue, catalogue.keywords.rows_with_all(terms(commonest)))[
            :_CLAIMS_READ
        ]:
            if normalize_key(commonest).removesuffix("s") in normalize_key(catalogue.labels[row]):
                rows.append(row)
    # Initials fit by chance, so they count only for a name that others use.
    if catalogue.keywords.count(stem(normalize_key(name))):
        rows += catalogue.names.by_initials(name).tolist()
    return np.array(rows, dtype=np.int32)


def _users(catalogue: Catalogue, name: str, paper: Paper) -> tuple[int, int]:
    """How many other papers use the name in earlier years, and in the paper's own."""
    keywords = catalogue.keywords
    rows = np.union1d(
        keywords.rows_with(stem(normalize_key(name))), keywords.rows_with_all(terms(name) or [""])
    )
    # The index cannot tell "Performers" from "performs", but titles can.
    if len(rows) > _MANY and name.isalpha() and stem(name.lower()) != name.lower().removesuffix("s"):
        titled = re.compile(name_pattern(name), re.I)
        rows = rows[[bool(titled.search(catalogue.labels[row])) for row in rows]]
    years = _years(catalogue, rows[rows != catalogue.row_of(paper.id)])
    year = paper.year or LAST_YEAR
    return int(np.sum(years < year)), int(np.sum(years == year))


def _oldest_first(catalogue: Catalogue, rows: Rows) -> Rows:
    return rows[np.argsort(_years(catalogue, rows), kind="stable")]


def _years(catalogue: Catalogue, rows: Rows) -> Rows:
    years = catalogue.facts["year"][rows]
    return np.where(years > 0, years, LAST_YEAR)
