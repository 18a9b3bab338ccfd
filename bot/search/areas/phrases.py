"""Finds the noun phrases that papers use, as names for areas and themes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bot.papers.terms import STOP_WORDS, terms

_TOKEN = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*|[^\w\s]")
_LONGEST = 3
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
_BREAKS = STOP_WORDS | frozenset(_FILLER.split())
_NO_NAMES = frozenset(_VAGUE.split())
# "Hematopoietic stem" and "neural" are hardly ever the end of a noun phrase, as a name is.
_ENDS_A_PHRASE = 0.4
# "Reinforcement learning" is a name, and "series forecasting" only the tail of one.
_ONE_LEAD = 0.7


@dataclass
class NounPhrase:
    # The places of the texts that have it.
    places: set[int] = field(default_factory=set)
    spellings: Counter[str] = field(default_factory=Counter)
    # The word before it, within the same noun phrase.
    leads: Counter[str] = field(default_factory=Counter)
    endings: int = 0

    @property
    def name(self) -> str:
        """As most often written, in sentence case: abbreviations keep their capitals."""
        first, *rest = self.spellings.most_common(1)[0][0].split()
        return " ".join([first[0].upper() + first[1:] if first.islower() else first, *rest])

    @property
    def stands_alone(self) -> bool:
        uses = self.spellings.total()
        return (
            self.endings >= _ENDS_A_PHRASE * uses and max(self.leads.values(), default=0) < _ONE_LEAD * uses
        )


def noun_phrases(passages: Iterable[str], fewest: int) -> dict[tuple[str, ...], NounPhrase]:
    """Those that at least `fewest` texts have, by their terms."""
    runs = [(place, run) for place, passage in enumerate(passages) for run in _runs(passage)]
    uses = Counter(word.lower() for _, run in runs for word in run)
    found: dict[tuple[str, ...], NounPhrase] = defaultdict(NounPhrase)
    for place, run in runs:
        keys = [tuple(terms(word)) if uses[word.lower()] >= fewest else None for word in run]
        for start in range(len(run)):
            key: tuple[str, ...] = ()
            for end in range(start, min(start + _LONGEST, len(run))):
                if not (more := keys[end]):
                    break
                key += more
                phrase = found[key]
                phrase.places.add(place)
                phrase.spellings[" ".join(run[start : end + 1])] += 1
                phrase.leads.update(word.lower().removesuffix("s") for word in run[max(start - 1, 0) : start])
                phrase.endings += end == len(run) - 1
    return {
        key: phrase
        for key, phrase in found.items()
        if len(phrase.places) >= fewest and phrase.stands_alone and _is_name(phrase.name.lower().split())
    }


def is_adjective(word: str) -> bool:
    """By its ending alone, so a noun is now and then mistaken."""
    return bool(_ADJECTIVE.search(word))


def names_a_subject(word: str) -> bool:
    """A word that can stand alone as a name: "Exploration" or "LoRA", but not "Type"."""
    return word.endswith(_SUBJECT_ENDINGS) or not word[1:].islower()


def _is_name(words: list[str]) -> bool:
    return len("".join(words)) > 2 and not is_adjective(words[-1]) and not _NO_NAMES.issuperset(words)


def _runs(passage: str) -> Iterator[list[str]]:
    """Stretches of words with no punctuation, number or function word between them."""
    run: list[str] = []
    for token in [*_TOKEN.findall(passage), "."]:
        if token.isdecimal() or not token[0].isalnum() or token.lower() in _BREAKS:
            if run:
                yield run
            run = []
        else:
            run.append("-".join(map(_without_title_case, token.split("-"))))


def _without_title_case(word: str) -> str:
    return word.lower() if len(word) > 1 and word.isalpha() and word[1:].islower() else word
