"""Common abbreviations of machine learning, for libraries whose abstracts never define them.

A sense is used only where the library has papers with its words.
"""

from functools import cache
from importlib.resources import files


def senses_of(word: str, *, surely: bool = False) -> list[str]:
    """With `surely`, none for an abbreviation that is also an ordinary word."""
    glossary = _glossary()
    if word in glossary or surely:
        return glossary.get(word, [])
    return glossary.get(word.upper(), [])


@cache
def _glossary() -> dict[str, list[str]]:
    glossary = {}
    for line in files(__package__).joinpath("glossary.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            abbreviation, senses = line.split(": ")
            glossary[abbreviation] = senses.split(", ")
    return glossary
