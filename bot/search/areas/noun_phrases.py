"""Finds the noun phrases that papers use, as names for areas and themes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bot.papers.terms import STOP_WORDS, terms

_TOKEN = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*|[^\w\s]")
_MOST_WORDS = 3
# Words of how papers are written, in any field. A phrase ends where one stands.
_FILLER = """
able achieve achieves achieving across allows along also although among another approach approaches
associated based become beyond called case cases challenge challenges challenging commonly compared controls
demonstrate demonstrates despite different due e effective empirical enables enhancing essential even
evidence existing experimental experiments extensive finally find findings first following framework
frameworks furthermore g given however impact implications important improve improved improves improving
including induces inhibits insights introduce known leads leveraging like make makes many may mediates
method methods moreover multiple need new novel often one outperforms perspective prior problem problems
promotes propose proposed provide provides recent recently regulates required requires result results
rethinking reveal reveals revisiting role several show shows significant significantly simple specifically
state-of-the-art still studies study suggest techniques three toward towards two use used uses using various
versus via vs well widely within without work works yet
"""
# Fine inside a name ("language models"), but no name by themselves.
_VAGUE = """
activation activity adults algorithm algorithms analysis application applications assessment association
benchmark cell cells change changes control data dataset datasets deep design detection development disease
diseases effect effects estimation evaluation expression factor factors function functions generation human
humans information learning management mechanism mechanisms mice model modeling models network networks neural
outcomes pathway patients people performance prediction process regulation report research response
responses review risk setting settings survey system systems task tasks theory time training treatment trial
understanding
"""
_ADJECTIVE = re.compile(r"(?:ed|ly|ive|ous|ble|nal|ical|ial|atory|tary|iac|ian|etic|omic|ient)$")
_SUBJECT_ENDINGS = ("ing", "ion", "ity", "ence", "ance", "ment", "sis", "ness", "ism", "ics", "ogy")
_PHRASE_BREAKS = STOP_WORDS | frozenset(_FILLER.split())
_VAGUE_WORDS = frozenset(_VAGUE.split())
# "Hematopoietic stem" and "neural" are hardly ever the end of a noun phrase, as a name is.
_LEAST_ENDING_SHARE = 0.4
# "Reinforcement learning" is a name, and "series forecasting" only the tail of one.
_MOST_WITH_SAME_WORD_BEFORE = 0.7


@dataclass
class NounPhrase:
    # The indexes of the texts that have it.
    text_indexes: set[int] = field(default_factory=set)
    spellings: Counter[str] = field(default_factory=Counter)
    # The word before it, within the same noun phrase.
    words_before: Counter[str] = field(default_factory=Counter)
    # How often it is the end of a noun phrase.
    endings: int = 0

    @property
    def name(self) -> str:
        """As most often written, in sentence case: abbreviations keep their capitals."""
        [(spelling, _)] = self.spellings.most_common(1)
        if spelling.split()[0].islower():
            return spelling[0].upper() + spelling[1:]
        return spelling

    @property
    def stands_alone(self) -> bool:
        uses = self.spellings.total()
        if self.endings < _LEAST_ENDING_SHARE * uses:
            return False
        return max(self.words_before.values(), default=0) < _MOST_WITH_SAME_WORD_BEFORE * uses


def noun_phrases(passages: Iterable[str], fewest: int) -> dict[tuple[str, ...], NounPhrase]:
    """Those that at least `fewest` texts have, by their terms."""
    runs = []
    uses: Counter[str] = Counter()
    for text_index, passage in enumerate(passages):
        for run in _word_runs(passage):
            runs.append((text_index, run))
            uses.update(word.lower() for word in run)
    frequent_words = {word for word, count in uses.items() if count >= fewest}
    found: dict[tuple[str, ...], NounPhrase] = defaultdict(NounPhrase)
    for text_index, run in runs:
        for key, start, end in _spans(run, frequent_words):
            phrase = found[key]
            phrase.text_indexes.add(text_index)
            phrase.spellings[" ".join(run[start:end])] += 1
            if start > 0:
                phrase.words_before[run[start - 1].lower().removesuffix("s")] += 1
            if end == len(run):
                phrase.endings += 1
    names = {}
    for key, phrase in found.items():
        if (
            len(phrase.text_indexes) >= fewest
            and phrase.stands_alone
            and _is_name(phrase.name.lower().split())
        ):
            names[key] = phrase
    return names


def is_adjective(word: str) -> bool:
    """By its ending alone, so a noun is now and then mistaken."""
    return bool(_ADJECTIVE.search(word))


def names_a_subject(word: str) -> bool:
    """A word that can stand alone as a name: "Exploration" or "LoRA", but not "Type"."""
    return word.endswith(_SUBJECT_ENDINGS) or not word[1:].islower()


def _spans(run: list[str], frequent_words: set[str]) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """The terms, start and end of each short stretch of frequent words."""
    word_terms = [tuple(terms(word)) if word.lower() in frequent_words else () for word in run]
    for start in range(len(run)):
        key: tuple[str, ...] = ()
        for last in range(start, min(start + _MOST_WORDS, len(run))):
            if not word_terms[last]:
                break
            key += word_terms[last]
            yield key, start, last + 1


def _is_name(words: list[str]) -> bool:
    return len("".join(words)) > 2 and not is_adjective(words[-1]) and not _VAGUE_WORDS.issuperset(words)


def _word_runs(passage: str) -> Iterator[list[str]]:
    """Stretches of words with no punctuation, number or function word between them."""
    run: list[str] = []
    for token in [*_TOKEN.findall(passage), "."]:
        if token.isdecimal() or not token[0].isalnum() or token.lower() in _PHRASE_BREAKS:
            if run:
                yield run
            run = []
        else:
            run.append("-".join(map(_without_title_case, token.split("-"))))


def _without_title_case(word: str) -> str:
    if len(word) > 1 and word.isalpha() and word[1:].islower():
        return word.lower()
    return word
