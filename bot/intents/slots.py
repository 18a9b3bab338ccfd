"""A message whose words have been given to slots."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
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
        strays = []
        is_negated = bool(_NEGATION.search(" ".join([text, *symbols])))
        previous_slot = ""
        previous_kind = ""
        for token, symbol, tag in zip(tokens, symbols, _with_whole_titles(_coherent(tags)), strict=True):
            slot = _sure_slot(token, _slot_of(tag))
            if slot == "not" and not is_negated:
                slot = "" if token.kind else "topic"
            follows_a_name = token.kind == "name" and previous_kind == "name"
            may_adjoin = slot == "ref" or (slot in _MAY_ADJOIN and follows_a_name)
            begins_anew = slot != previous_slot or (may_adjoin and tag.startswith("B-"))
            if slot and begins_anew:
                slots.append(replace(token, kind=slot))
            elif slot:
                slots[-1] = replace(slots[-1], end=token.end, text=text[slots[-1].start : token.end])
            elif symbol in (*UNKNOWN, "<name>"):
                strays.append(token)
            previous_slot = slot
            previous_kind = token.kind
        return cls(text, tuple(tokens), tuple(slots), tuple(strays))

    def spans(self, *names: str) -> list[Token]:
        return [slot for slot in self.slots if slot.kind in names]

    def texts(self, *names: str) -> list[str]:
        return [slot.text for slot in self.spans(*names)]

    def outside(self, *names: str) -> list[Token]:
        """The tokens that are in none of these slots."""
        tokens = list(self.tokens)
        for span in self.spans(*names):
            tokens = [token for token in tokens if not span.start <= token.start < span.end]
        return tokens

    def says(self, *words: str) -> bool:
        """Whether one of these stands outside the subject."""
        return any(token.word in words for token in self.outside(*SUBJECT))

    def without(self, spans: Iterable[Token]) -> str:
        """The text with blanks in their place, so that all else keeps its position."""
        text = self.text
        for span in spans:
            text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
        return text


def _slot_of(tag: str) -> str:
    """As in "B-topic" or "I-topic". The tag "O" has none."""
    _, _, slot = tag.partition("-")
    return slot


def _coherent(tags: Sequence[str]) -> list[str]:
    """A slot that interrupts a topic, title or description, with no word to bring it in, is a part of it."""
    runs = [list(run) for _, run in groupby(tags, key=_slot_of)]
    for index in range(1, len(runs) - 1):
        before = _slot_of(runs[index - 1][0])
        slot = _slot_of(runs[index][0])
        after = _slot_of(runs[index + 1][0])
        if slot and before in _PROSE and after in _PROSE:
            runs[index] = [f"I-{before}"] * len(runs[index])
    return list(chain.from_iterable(runs))


def _with_whole_titles(tags: Sequence[str]) -> list[str]:
    """The tagger may cut a title into pieces of several kinds. With no word between them, they are one."""
    joined: list[str] = []
    for _, group in groupby(tags, key=lambda tag: _slot_of(tag) in SUBJECT):
        run = list(group)
        slots = set(map(_slot_of, run))
        if "title" not in slots or len(slots) == 1:
            joined += run
        elif "desc" in slots:
            joined += ["I-desc"] * len(run)
        else:
            joined += ["I-title"] * len(run)
    return joined


def _sure_slot(token: Token, tagged: str) -> str:
    """What the library knows for certain outranks the tagger."""
    if token.kind in ("link", "filter"):
        return ""
    if token.kind == "title" and not tagged:
        return "title"
    if token.kind == "person" and " " in token.text and tagged not in ("not", "desc", "title"):
        return "person"
    return tagged
