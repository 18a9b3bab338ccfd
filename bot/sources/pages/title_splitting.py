"""Cuts lines that hold both a title and its authors.

One line cannot tell: "Sleepy Sheep: A Study" may be a title alone. So a cut counts only where it fits most of
the lines that stand alike.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from bot.papers.author_names import split_authors
from bot.sources.column_names import field_named
from bot.sources.field_types import is_affiliation, is_name, share
from bot.sources.pages.bylines import byline, count_people
from bot.sources.pages.field_labels import field_by_wording
from bot.sources.pages.line import Mark, PageLine
from bot.sources.venues import venue_mentioned

_LONGEST_LINE = 1200
_SAMPLE = 150
_PUNCTUATION = " ,;:|<>–—-"
_CITED_IN = re.compile(r"[.,] (?=In:? |Proc(?:\.|eedings)|arXiv|CoRR)")
_FULL_STOP = r"(?<!\b[A-Z])(?:[.,]? \(?(?:19|20)\d\d[a-z]?\)?)?\. "
_SEPARATORS = (_FULL_STOP, r"(?<=[?!]) |(?<!\b[A-Z])\. ", ": ", " [–—|-]+ ", ",? by ", r" (?=\()", "; ", ", ")
_QUOTED = re.compile(r'["“][^"“”]{8,}["”]')


class _CutRule(NamedTuple):
    # The style of a mark, or a separator's pattern.
    at: str
    is_marked: bool
    order: str


class _Cut(NamedTuple):
    title: slice
    authors: slice
    # From 0 to 1.
    fit: float


@dataclass
class _RuleScore:
    """How one way of cutting fares on the lines that stand alike."""

    offers: int = 0
    fit: float = 0
    # The titles that it parts from several names.
    titles: set[str] = field(default_factory=set)


def cut_lines(lines: Sequence[PageLine]) -> list[PageLine]:
    alike = defaultdict(list)
    for line in lines:
        if line.field in (None, "title") and len(line.text) < _LONGEST_LINE:
            alike[line.slot].append(line)
    pieces: dict[int, list[PageLine]] = {}
    below = {id(line): following for line, following in pairwise(lines)}
    for group in alike.values():
        pieces |= _cut_group(group, below)
    cut = []
    for line in lines:
        cut += pieces.get(id(line), [line])
    return cut


def _cut_group(lines: list[PageLine], below: dict[int, PageLine]) -> dict[int, list[PageLine]]:
    if not lines[0].path:
        # Most lines of copied text may be the rest of wrapped abstracts.
        lines = [line for line in lines if not line.text[0].islower()]
    sample = lines[:: len(lines) // _SAMPLE + 1]
    rules = _fitting_rules(sample)
    pieces = {}
    for line in lines:
        cuts = _cuts(line, rules) if rules else {}
        fitting = [rule for rule in rules if rule in cuts and cuts[rule].fit > 0.5]
        # A way that mostly fits also holds for a name that looks like none.
        fitting += [
            rule for rule, scores in rules.items() if rule in cuts and 1 < scores.offers / 2 < scores.fit
        ]
        rule = min(fitting, key=lambda rule: not rule.is_marked, default=None)
        following = below.get(id(line))
        has_team_below = following and following.gap < 2 and _is_team(following.text)
        if rule and (rules[rule].fit >= len(sample) / 2 or not has_team_below):
            pieces[id(line)] = _pieces(line, cuts[rule].title, cuts[rule].authors)
        elif lead := _leading_title(line):
            title = slice(lead.start, lead.end)
            rest = slice(lead.end, None)
            pieces[id(line)] = _pieces(line, title, rest, labelled=False)
    return pieces


def _fitting_rules(lines: list[PageLine]) -> dict[_CutRule, _RuleScore]:
    """Every mark that fits now and then, and the one separator that fits many lines. Best first."""
    scores: dict[_CutRule, _RuleScore] = defaultdict(_RuleScore)
    for line in lines:
        for rule, cut in _cuts(line).items():
            scores[rule].offers += 1
            scores[rule].fit += cut.fit
            if cut.fit and count_people(line.text[cut.authors]) > 1:
                scores[rule].titles.add(line.text[cut.title])
    least = max(2, len(lines) / 8, sum(_is_team(line.text) for line in lines) + 1)
    ranked = sorted(scores, key=lambda rule: -round(scores[rule].fit, 2))
    marks = [rule for rule in ranked if rule.is_marked and (scores[rule].titles or scores[rule].fit > 1.5)]
    separators = [rule for rule in ranked if not rule.is_marked and len(scores[rule].titles) >= least]
    return {rule: scores[rule] for rule in marks + separators[:1]}


def _cuts(line: PageLine, rules: Container[_CutRule] | None = None) -> dict[_CutRule, _Cut]:
    """The best cut in each way."""
    text = line.text
    has_no_title = _is_team(text) or _is_address(text)
    best: dict[_CutRule, _Cut] = {}
    for rule, title, authors in _candidates(line):
        if rules is not None and rule not in rules:
            continue
        fit = 0.0
        if not has_no_title:
            fit = _fit(text[title], text[authors], authors_first=authors.start < title.start)
        if (fit or rule.is_marked) and (rule not in best or fit > best[rule].fit):
            best[rule] = _Cut(title, authors, fit)
    return best


def _is_address(text: str) -> bool:
    """One person, and where they work."""
    has_title = re.search(r"[(:]|\w\w\. \S+ \S+ ", text)
    return is_name(text.partition(",")[0]) and is_affiliation(text) and not has_title


def _candidates(line: PageLine) -> Iterator[tuple[_CutRule, slice, slice]]:
    text = line.text
    quoted = [Mark(found.start(), found.end(), "quoted") for found in _QUOTED.finditer(text)]
    for start, end, style, _ in (*_runs(line)[:6], *quoted[:1]):
        inside = slice(start, end)
        before = slice(0, start)
        after = slice(end, None)
        has_before = re.search(r"[^\W\d]{2}", _untagged(text[before]))
        has_after = re.search(r"[^\W\d]{2}", text[after])
        if has_before:
            yield _CutRule(style, True, "title after names"), inside, before
            yield _CutRule(style, True, "names after title"), before, inside
        elif has_after:
            yield _CutRule(style, True, "title before names"), inside, after
            yield _CutRule(style, True, "names before title"), after, inside
    for separator in _SEPARATORS:
        for found in list(re.finditer(separator, text))[:12]:
            first = slice(0, found.start())
            rest = slice(found.end(), None)
            if text[first].count("(") == text[first].count(")"):
                yield _CutRule(separator, False, "title before names"), first, rest
                yield _CutRule(separator, False, "names before title"), rest, first


def _untagged(text: str) -> str:
    return re.sub(r"\[[^\]]{0,25}\]|\([^)]{0,25}\)", "", text)


def _runs(line: PageLine) -> list[Mark]:
    """Linked or underlined names, one after another, are one run."""
    runs: list[Mark] = []
    for mark in sorted(line.marks, key=lambda mark: (mark.style, mark.start)):
        if runs and _is_next_name(runs[-1], mark, line.text):
            runs[-1] = runs[-1]._replace(end=mark.end)
        else:
            runs.append(mark)
    return sorted(runs, key=lambda run: (run.start, -run.end))


def _is_next_name(run: Mark, mark: Mark, text: str) -> bool:
    between = text[run.end : mark.start].strip(" ,")
    name = text[mark.start : mark.end].strip(" ,")
    return run.style == mark.style and between in ("", "and") and is_name(name)


def _fit(title: str, authors: str, *, authors_first: bool) -> float:
    title = _bare_title(title)
    if not _is_title(title) or not count_people(authors):
        return 0
    people = byline(authors)
    fit = share(map(is_name, split_authors(people)))
    # Before a title there is nothing but names, and a title has no team at its end or start.
    has_more_than_names = authors_first and len(_untagged(authors)) - len(people) > 25
    phrases = re.split(r", |[.:] ", _untagged(title).strip(" ,"))
    beside_authors = phrases[0] if authors_first else phrases[-1]
    beside_authors = beside_authors.removeprefix("and ")
    is_cut_in_a_list = is_name(beside_authors.strip()) and beside_authors != title
    if is_cut_in_a_list or has_more_than_names:
        fit *= 0.6
    if is_name(title):
        fit *= 0.7
    return fit


def _leading_title(line: PageLine) -> Mark | None:
    """As in "**A title** ICML 2020", with its authors below."""
    runs = _runs(line)
    if not runs:
        return None
    mark = runs[0]
    title = line.text[mark.start : mark.end]
    rest = line.text[mark.end :]
    if re.search(r"[^\W\d]", _untagged(line.text[: mark.start])) or not rest.strip(" ."):
        return None
    runs_on = re.match(r" ?(?:(?!by |in |arxiv)[a-z]+\b|[:-] ?\w+ \w+ \w)", rest)
    is_label = field_named(title) or title.rstrip().endswith(":")
    is_title = all(venue_mentioned(rest[:30])) or (len(title.split()) > 2 and not count_people(title))
    if is_title and not runs_on and not is_label:
        return mark
    return None


def _pieces(line: PageLine, title: slice, authors: slice, *, labelled: bool = True) -> list[PageLine]:
    line = replace(line, is_cut=True)
    title_line = line.part(title.start, title.stop, _PUNCTUATION)
    title_line = replace(title_line, text=_bare_title(title_line.text), slot=f"{line.slot} title")
    authors_line = line.part(authors.start, authors.stop, _PUNCTUATION + ".")
    authors_line = replace(authors_line, slot=f"{line.slot} rest", heading=0, field=None)
    if labelled:
        title_line.field = "title"
        authors_line.field = "authors"
    rest_start = max(title.stop or len(line.text), authors.stop or len(line.text))
    rest = line.part(rest_start, None, _PUNCTUATION + ".")
    rest = replace(rest, slot=f"{line.slot} more", heading=0)
    rest.field = field_by_wording(rest) or "other"
    # The title first in any case, so that one page may have both orders.
    pieces = [title_line]
    for piece in (authors_line, rest):
        if piece.text:
            pieces.append(replace(piece, gap=0, links=[]))
    return pieces


def _is_team(text: str) -> bool:
    """Names, and nothing else but their affiliations."""
    if len(text) >= _LONGEST_LINE:
        return False
    people = byline(text)
    names = split_authors(people)
    if len(names) < 2 or not all(map(is_name, names)):
        return False
    left_over = len(re.sub(r"\([^()]*\)", "", text)) - len(people)
    has_sentence = re.search(r"[a-z]{2}[.:] .*\w \w+ \w", text)
    return (left_over < 15 or is_affiliation(text)) and not has_sentence


def _bare_title(text: str) -> str:
    title = _CITED_IN.split(text)[0].strip(_PUNCTUATION).removeprefix(". ")
    title = re.sub(r'^["“]([^"“”]+?)[,.]?["”][,.]?$', r"\1", title)
    return re.sub(r"(?<=[^.]{3})\.$", "", title)


def _is_title(text: str) -> bool:
    words = len(text.split())
    is_address = is_affiliation(text) and (words <= 8 or text.count(",") > 1)
    is_place = is_address or (words <= 8 and all(venue_mentioned(text)))
    is_cited_in = bool(_CITED_IN.match(f". {text}")) and (
        words <= 8 or "Proc" in text or "Conference" in text
    )
    is_fragment = re.search(r"^\(.*\)\*?$|^and | (?:to|the|in|by|of|and|at|see|via|for|with)$", text)
    return 2 <= words <= 45 and not (is_place or is_cited_in or is_fragment or _is_team(text))
