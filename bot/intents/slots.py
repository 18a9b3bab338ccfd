"""A message whose words have been given to slots."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

from bot.intents.features import UNKNOWN
from bot.intents.tokens import Token

# The slots that say what a message is about.
SUBJECT = ("topic", "name", "title", "desc", "mention")

# Two of these may stand side by side: "compare lora dora".
_MAY_ADJOIN = ("name", "mention")
# Leaving out what was asked for is the worst misreading, so the model alone doesn't decide it.
_NEGATION = re.compile(
    r"n['’]?t\b|\b(?:no|not|non|none|nothing|neither|never|w/?o|without|but|minus|sans|besides|apart"
    r"|aside|other|than|out|outside|away|off|rid|less|fewer|enough|too|tired|sick|already|others|side"
    r"|spare|go"
    r"|ditch|loo?se|cut|kill|hide|nix|toss|scrap|strike|forget|stop"
    r"|(?:skip|drop|exce?pt|exclu|remov|delet|omit|ignor|avoid|discard|disregard|eliminat)\w*)\b",
    re.I,
)
_PROSE = ("topic", "desc", "title")


@dataclass(frozen=True)
class Tagged:
    text: str
    tokens: tuple[Token, ...]
    # A slot's kind is its name.
    slots: tuple[Token, ...]
    # Words in no slot that the phrasings don't have.
    strays: tuple[Token, ...]

    @classmethod
    def of(cls, text: str, tokens: Sequence[Token], symbols: Sequence[str], tags: Sequence[str]) -> Self:
        slots: list[Token] = []
        strays, previous, kind = [], "", ""
        is_negated = bool(_NEGATION.search(" ".join([text, *symbols])))
        for token, symbol, tag in zip(tokens, symbols, _with_whole_titles(_coherent(tags)), strict=True):
            slot = _sure_slot(token, tag[2:])
            if slot == "not" and not is_negated:
                slot = "" if token.kind else "topic"
            may_adjoin = slot == "ref" or (slot in _MAY_ADJOIN and token.kind == kind == "name")
            if slot and slot == previous and not (may_adjoin and tag.startswith("B")):
                slots[-1] = replace(slots[-1], end=token.end, text=text[slots[-1].start : token.end])
            elif slot:
                slots.append(replace(token, kind=slot))
            elif symbol in (*UNKNOWN, "<name>"):
                strays.append(token)
            previous, kind = slot, token.kind
        return cls(text, tuple(tokens), tuple(slots), tuple(strays))

    def spans(self, *names: str) -> list[Token]:
        return [slot for slot in self.slots if slot.kind in names]

    def texts(self, *names: str) -> list[str]:
        return [slot.text for slot in self.spans(*names)]

    def outside(self, *names: str) -> list[Token]:
        """The tokens that are in none of these slots."""
        spans = self.spans(*names)
        return [t for t in self.tokens if not any(span.start <= t.start < span.end for span in spans)]

    def says(self, *words: str) -> bool:
        """Whether one of these stands outside the subject."""
        return any(token.word in words for token in self.outside(*SUBJECT))

    def without(self, spans: Iterable[Token]) -> str:
        """The text with blanks in their place, so that all else keeps its position."""
        text = self.text
        for span in spans:
            text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
        return text


def _coherent(tags: Sequence[str]) -> list[str]:
    """A slot that interrupts a topic, title or description, with no word to bring it in, is a part of it."""
    runs = [(slot, list(run)) for slot, run in groupby(tags, key=lambda tag: tag[2:])]
    for place in range(1, len(runs) - 1):
        (before, _), (slot, run), (after, _) = runs[place - 1 : place + 2]
        if slot and before in _PROSE and after in _PROSE:
            runs[place] = before, [f"I-{before}"] * len(run)
    return [tag for _, run in runs for tag in run]


def _with_whole_titles(tags: Sequence[str]) -> list[str]:
    """The tagger may cut a title into pieces of several kinds. With no word between them, they are one."""
    whole: list[str] = []
    for is_subject, group in groupby(tags, key=lambda tag: tag[2:] in SUBJECT):
        run = list(group)
        kinds = {tag[2:] for tag in run}
        is_cut = is_subject and "title" in kinds and len(kinds) > 1
        whole += [f"I-{'desc' if 'desc' in kinds else 'title'}"] * len(run) if is_cut else run
    return whole


def _sure_slot(token: Token, tagged: str) -> str:
    """What the library knows for certain outranks the tagger."""
    if token.kind in ("link", "filter"):
        return ""
    if token.kind == "title" and not tagged:
        return "title"
    if token.kind == "person" and " " in token.text and tagged not in ("not", "desc", "title"):
        return "person"
    return tagged
