"""Reads the phrasings that the model is fitted to. phrasings/README.md has their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.intents.conversation import Stage
from bot.papers.identity import digest

PHRASINGS_DIR = Path(__file__).with_name("phrasings")

_SLOT = re.compile(r"\[(?P<name>[a-z]+) (?P<words>[^\[\]]+)\]")
_HEADING = re.compile(r"## (?P<label>\w+)(?: after:(?P<stages>[\w,]+))?")
_LIST_ITEM = re.compile(r"^- (.+)", re.M)

# A stretch of a line: its slot or "", and its words.
Part = tuple[str, str]


@dataclass(frozen=True)
class Phrasing:
    label: str
    # Empty if it means the same after any reply.
    after: tuple[Stage, ...]
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Asides:
    """Remarks that may stand around any request."""

    before: tuple[str, ...]
    after: tuple[str, ...]


def read_asides() -> Asides:
    before, after = (PHRASINGS_DIR / "asides.md").read_text("utf-8").split("\n## After")
    return Asides(tuple(_LIST_ITEM.findall(before)), tuple(_LIST_ITEM.findall(after)))


def read_phrasings() -> list[Phrasing]:
    phrasings: list[Phrasing] = []
    for path in sorted(PHRASINGS_DIR.glob("*.txt")):
        phrasings += _read_file(path)
    return phrasings


def phrasings_digest() -> str:
    return digest(repr((read_phrasings(), read_asides())))


def _read_file(path: Path) -> Iterator[Phrasing]:
    label = ""
    stages: tuple[Stage, ...] = ()
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        line = line.strip()
        if not line or line.startswith("# "):
            continue
        heading = _HEADING.fullmatch(line)
        if heading:
            label = heading["label"]
            stages = _stages(heading["stages"])
            continue
        outside_slots = _SLOT.sub("", line)
        if not label or line.startswith("##") or "[" in outside_slots or "]" in outside_slots:
            raise ValueError(f"{path.name}, line {number}: a bad heading or slot in {line!r}")
        yield Phrasing(label, stages, _parts(line))


def _stages(names: str | None) -> tuple[Stage, ...]:
    if not names:
        return ()
    return tuple(map(Stage, names.split(",")))


def _parts(line: str) -> tuple[Part, ...]:
    parts = []
    position = 0
    for slot in _SLOT.finditer(line):
        if position < slot.start():
            parts.append(("", line[position : slot.start()]))
        parts.append((slot["name"], slot["words"]))
        position = slot.end()
    if position < len(line):
        parts.append(("", line[position:]))
    return tuple(parts)
