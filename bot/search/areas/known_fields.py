"""Known fields of research, by the names that researchers use, and the phrases that their papers use."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from bot.papers.terms import terms

_TELLTALE = "Telltale words"


@dataclass(frozen=True)
class Field:
    # The first is shown.
    names: list[str]
    # Its names, but for any that is too loose to look for ("Optimization").
    synonyms: list[str]
    parts: list[str]
    subfields: "list[Field]" = field(default_factory=list)
    is_subfield: bool = False
    # The part of the map that it is shown in.
    group: str = ""

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def phrases(self) -> list[str]:
        """A paper that is about any of these is in the field."""
        phrases = list(self.synonyms)
        for subfield in self.subfields:
            phrases += subfield.phrases
        return phrases + self.parts

    @property
    def description(self) -> str:
        """For the embedder."""
        return ", ".join([*self.synonyms, *(sub.name for sub in self.subfields), *self.parts])


@dataclass(frozen=True)
class Discipline:
    # Terms by which its papers are told from those of other disciplines.
    telltale: list[str]
    fields: list[Field]


@cache
def disciplines() -> list[Discipline]:
    listed = sorted((files(__package__) / "vocabulary").iterdir(), key=lambda file: file.name)
    return [_parse_vocabulary(file.read_text("utf-8")) for file in listed if file.name.endswith(".txt")]


def every_field() -> list[Field]:
    fields = []
    for discipline in disciplines():
        for top_field in discipline.fields:
            fields.append(top_field)
            fields += top_field.subfields
    return fields


def field_named(name_terms: tuple[str, ...]) -> Field | None:
    """By the terms of any of its names."""
    return _by_terms().get(tuple(dict.fromkeys(name_terms)))


@cache
def _by_terms() -> dict[tuple[str, ...], Field]:
    by_terms = {}
    for known in every_field():
        for name in known.names:
            by_terms[tuple(dict.fromkeys(terms(name)))] = known
    return by_terms


def _parse_vocabulary(text: str) -> Discipline:
    telltale: list[str] = []
    fields: list[Field] = []
    group = ""
    for line in text.splitlines():
        head, _, tail = line.strip().partition(": ")
        if head == _TELLTALE:
            telltale = terms(tail)
        elif head.startswith("## "):
            group = head.removeprefix("## ")
        elif head and not head.startswith("#"):
            names = head.split(" = ")
            indented = line.startswith(" ")
            entry = Field(
                names=[name.strip("()") for name in names],
                synonyms=[name for name in names if not name.startswith("(")],
                parts=tail.split(", ") if tail else [],
                is_subfield=indented,
                group=group,
            )
            if indented:
                fields[-1].subfields.append(entry)
            else:
                fields.append(entry)
    return Discipline(telltale, fields)
