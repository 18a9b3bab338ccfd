"""Reads words that point at papers on screen, and small numbers."""

import re
from itertools import pairwise

from bot.intents.intent import IT, Pointer, Pointing

_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_AMOUNTS = {word: number for number, word in enumerate(_CARDINALS, 1)}
_AMOUNTS |= {"couple": 2, "few": 3, "dozen": 12, "single": 1}
_FIRST = 1
_LAST = -1
_PLACES = {word: number for number, word in enumerate(_ORDINALS, 1)}
_PLACES |= {"top": _FIRST, "former": _FIRST, "last": _LAST, "bottom": _LAST, "latter": _LAST, "final": _LAST}
_NUMBERED_PLACE = re.compile(r"\d(?:st|nd|rd|th)\b")
_PLURAL = {"these", "those", "them", "they", "their", "all", "each", "em", "everything", "list", "papers"}
# "The two" and "those two" are both, where "two papers" are not.
_BEFORE_TWO = {"the", *_PLURAL} - {"papers"}
_RELATIVE = {
    Pointing.OTHER: {"other"},
    Pointing.NEXT: {"next", "after", "following", "below"},
    Pointing.PREVIOUS: {"previous", "prev", "before", "earlier", "above"},
    Pointing.MIDDLE: {"middle"},
}
_LONGEST_RANGE = 50
# A greater number is a year or a model.
_LAST_PLACE = 999


def amount_in(text: str) -> int | None:
    """As in "5", "five" or "a couple of"."""
    return _first_amount(_words(text))


def pointer_from(text: str) -> Pointer:
    words = _words(text)
    # In "the first one", "one" is no amount.
    amount = _first_amount([word for word in words if word != "one"])
    ends = [_PLACES[word] for word in words if _PLACES.get(word) in (_FIRST, _LAST)]
    is_enumeration = not {"and", "vs", "or"}.isdisjoint(words)
    if amount and len(ends) == 1 and not is_enumeration:
        return _from_an_end(ends[0], amount)

    is_ordinal = not _PLACES.keys().isdisjoint(words) or bool(_NUMBERED_PLACE.search(text))
    if "both" in words or (amount == 2 and not is_ordinal and words[0] in _BEFORE_TWO):
        return Pointer(Pointing.BOTH)
    if _PLURAL.intersection(words) and not is_ordinal:
        return Pointer(Pointing.ALL)
    places = _places(words)
    if places:
        return Pointer(Pointing.SCREEN, places, is_ordinal)
    for pointing, cues in _RELATIVE.items():
        if cues.intersection(words):
            return Pointer(pointing)
    return IT


def _from_an_end(end: int, amount: int) -> Pointer:
    """As in "the first three" or "the last two"."""
    places = range(1, amount + 1) if end == _FIRST else range(-amount, 0)
    return Pointer(Pointing.SCREEN, tuple(places[:_LONGEST_RANGE]), is_ordinal=True)


def _places(words: list[str]) -> tuple[int, ...]:
    places: list[int] = []
    for before, word in pairwise(["", *words]):
        # "Next to last" is the second to last.
        number = 2 if word == "next" and "last" in words else _place(word, before)
        if not number:
            continue
        if places and before in ("-", "to", "through"):
            first = places.pop()
            if number == _LAST:
                # "Second to last".
                places.append(-first)
            else:
                places += range(first, number + 1)[:_LONGEST_RANGE]
        elif number <= _LAST_PLACE:
            places.append(number)
    return tuple(dict.fromkeys(places))


def _place(word: str, before: str) -> int | None:
    # "One" is a number only in "number one".
    if word == "one" and before != "number":
        return None
    return _PLACES.get(word) or _amount(word)


def _first_amount(words: list[str]) -> int | None:
    for word in words:
        amount = _amount(word)
        if amount:
            return amount
    return None


def _amount(word: str) -> int | None:
    if word.isdecimal():
        return int(word)
    return _AMOUNTS.get(word)


def _words(text: str) -> list[str]:
    return re.findall(r"[0-9]{1,4}|(?<![0-9a-z])[a-z]+|-", text.lower())
