"""How the library's papers use a name or a phrase: who has it, and who presents it as their own."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto

import numpy as np

from bot.papers.normalization import normalize_key, words
from bot.papers.record import Paper
from bot.papers.terms import stem, terms
from bot.search.filters import LAST_YEAR
from bot.search.index.exact_names import NAMING_CUE
from bot.search.method_origin import name_pattern
from bot.search.sentence_roles import Sentence, read_abstract
from bot.search.snapshot import IndexSnapshot
from bot.search.title_matching import title_words

_USERS_READ = 60
_LONGEST_EVERYDAY = 3
_RARE = 0.6
# In a longer phrase, endings and linking words may vary.
_SHORT_PHRASE = 2
# "Orchid" is not the name in "Orchid 2" or "Orchid+".
_NO_SUFFIX = r"(?<!\+)(?!\+| v?\d(?:\.\d)?[a-z]?\b(?![.,]\d|%))"
_BUILDS = r"\b(?:we (?:\w+ )?(?:design|devise|build|create|construct|implement)|to design) "
# "So-called" and "two methods, namely" bring in other people's names.
_NOT_CITING = r"(?<!so[ -])(?!(?<=s, )namely)"
_ANNOUNCEMENT = rf"(?:{_NOT_CITING}{NAMING_CUE}|{_BUILDS})"
# They end where a clause such as ", using…" begins.
_FEW_WORDS = r"(?:[\w*'’/-]+(?:,(?! \w+ing [a-z]))? ){1,9}"
_KIND = r"(?:algorithm|approach|architecture|benchmark|dataset|framework|method|model|system)"
# "A recent method called Orchid" is someone else's.
_KNOWN_BEFORE = re.compile(r"\b(?:recent(?:ly)?|existing|popular|known|established) (?:[\w-]+,? ){0,3}$")
_MORE_OF_A_NAME = re.compile(r" (?:(?:with|of|for|via) )?[A-Z]")


class ClaimKind(IntEnum):
    NONE = auto()
    # "Our Orchid", "Orchid is a model": so it tells of its own work, as it might of a baseline too.
    EXPLAINS = auto()
    # "We propose a tide net (TN)", "we propose a new method, Orchid".
    DEFINES = auto()
    # "We propose Orchid."
    NAMES = auto()


_SAMPLED_USERS = 40
_SHARE_THAT_REPEAT = 1 / 3


def claim_to(paper: Paper, name: str) -> ClaimKind:
    pattern = whole_name_pattern(name)
    for match in re.finditer(rf"{_ANNOUNCEMENT}({pattern})", paper.passage, re.I):
        is_borrowed = _KNOWN_BEFORE.search(paper.passage, 0, match.start())
        if not is_borrowed and _is_whole_name(match[1], paper.passage[match.end() :]):
            return ClaimKind.NAMES
    if re.search(rf"{_ANNOUNCEMENT}{_FEW_WORDS}\({pattern}\)", paper.passage, re.I):
        return ClaimKind.DEFINES
    for match in re.finditer(rf"{_ANNOUNCEMENT}{_FEW_WORDS}{_KIND},? ({pattern})", paper.passage, re.I):
        if not match[1].islower() and _is_whole_name(match[1], paper.passage[match.end() :]):
            return ClaimKind.DEFINES
    if _is_explained(paper, pattern) and is_own_work(paper, name):
        return ClaimKind.EXPLAINS
    return ClaimKind.NONE


def _is_whole_name(written: str, after: str) -> bool:
    """Plain words may be the first of a longer phrase: "we propose Tide Forecasting with Sonar"."""
    if written.islower():
        return bool(re.match(r" ?[^\w ]", after))
    if re.match(rf" {_KIND}", after, re.I):
        return True
    if has_inner_capital(written):
        return not re.match(" [A-Z]", after)
    return not _MORE_OF_A_NAME.match(after)


def has_inner_capital(text: str) -> bool:
    return bool(re.search(r"[^\W_][A-Z]", text))


def whole_name_pattern(name: str) -> str:
    if name.endswith("+"):
        return name_pattern(name) + r"(?<=\+)"
    return name_pattern(name) + _NO_SUFFIX


def _is_explained(paper: Paper, pattern: str) -> bool:
    """As in "our Orchid", "Orchid is a model", "Tide Net (TN)", or a title that opens with it."""
    for match in re.finditer(pattern, paper.passage, re.I):
        before, after = paper.passage[: match.start()], paper.passage[match.end() :]
        if match[0].islower() or re.match(" [A-Z]", after):
            continue
        if not before and has_inner_capital(match[0]):
            return bool(re.search(rf"{_ANNOUNCEMENT}{_FEW_WORDS}{pattern}", paper.passage, re.I))
        if re.search(r"\b[Oo]ur (?:(?:new|proposed|novel) )?(?:[a-z]+,? )?$", before[-40:]):
            return True
        if re.match(r"(?::| is|,) an? (?!recent|popular|well|widely|existing|established)", after):
            return True
        if before.endswith("(") and after.startswith(")") and _defines_subject(paper, before, match[0]):
            return True
        short_form = re.match(r" \(([\w-]+)\)", after)
        if short_form and " " in match[0] and _defines_subject(paper, match[0], short_form[1]):
            return True
    return False


def _defines_subject(paper: Paper, text: str, short_form: str) -> bool:
    """Whether the text's last words spell the abbreviation out, and are largely words of the title."""
    letters = normalize_key(short_form.removesuffix("s"))
    last_words = " ".join(words(text)[-len(letters) - 2 :])
    long_form = re.fullmatch(rf".*\b({'.*?'.join(letters)}.*)", last_words)
    if long_form is None:
        return False
    long_terms = set(terms(long_form[1]))
    return 2 * len(long_terms.intersection(terms(paper.label))) >= len(long_terms)


def is_own_work(paper: Paper, phrase: str) -> bool:
    """Whether the abstract first speaks of it where it tells of its own work."""
    sentence = _first_mention(paper, phrase)
    return sentence is not None and sentence.is_own_work


def is_background(paper: Paper, phrase: str) -> bool:
    """Whether the abstract speaks of it before it comes to its own work."""
    sentence = _first_mention(paper, phrase)
    if sentence is None or re.search(_ANNOUNCEMENT, sentence.text, re.I):
        return False
    return not sentence.is_own_work


def _first_mention(paper: Paper, phrase: str) -> Sentence | None:
    for sentence in read_abstract(paper.title or "", paper.abstract or ""):
        if has_phrase(sentence.text, phrase):
            return sentence
    return None


def users_of(snapshot: IndexSnapshot, phrase: str, also: Sequence[Paper] = ()) -> list[Paper]:
    """Papers that have the name or the phrase. Of many, only the oldest and those of `also` are read."""
    catalogue = snapshot.catalogue
    joined = catalogue.keywords.rows_with(stem(normalize_key(phrase)))
    rows = np.union1d(joined, catalogue.keywords.rows_with_all(terms(phrase) or [""]))
    years = catalogue.facts["year"][rows]
    oldest_first = rows[np.argsort(np.where(years > 0, years, LAST_YEAR), kind="stable")]
    papers = {paper.id: paper for paper in (*snapshot.papers(oldest_first[:_USERS_READ]), *also)}
    return [paper for paper in papers.values() if has_phrase(paper.passage, phrase)]


def has_phrase(text: str, phrase: str) -> bool:
    if re.search(name_pattern(phrase), text, re.I):
        return True
    return len(title_words(phrase)) > _SHORT_PHRASE and _stems(phrase) in _stems(text)


def _stems(text: str) -> str:
    return f" {' '.join(map(stem, title_words(text)))} "


def year_of(paper: Paper) -> int:
    """An undated paper counts as the latest."""
    return paper.year or LAST_YEAR


def is_everyday(snapshot: IndexSnapshot, text: str) -> bool:
    """Common words in lower case, or too many words for a name."""
    text_terms = terms(text)
    if len(text_terms) > _LONGEST_EVERYDAY:
        return True
    if not text.islower() or any(map(str.isdigit, text)):
        return False
    return all(snapshot.catalogue.keywords.rarity(term) < _RARE for term in text_terms)


def is_subject_word(snapshot: IndexSnapshot, word: str) -> bool:
    """Papers repeat a word for their subject, such as "protein", and use one such as "era" in passing."""
    word_terms = terms(word)
    if not word_terms:
        return False
    rows = snapshot.catalogue.keywords.rows_with_all(word_terms)
    users = snapshot.papers(rows[:_SAMPLED_USERS])
    repeating = sum(terms(paper.passage).count(word_terms[0]) > 1 for paper in users)
    return repeating >= _SHARE_THAT_REPEAT * len(users)
