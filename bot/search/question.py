"""A question about a paper, with all that its words tell. `bot.intents.question_parser` makes it."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Cue(Enum):
    """Something that people ask of any paper, and that papers say in foreseeable words."""

    OPTIMIZER = auto()
    LEARNING_RATE = auto()
    BATCH_SIZE = auto()
    EPOCHS = auto()
    HARDWARE = auto()
    DURATION = auto()
    HYPERPARAMETERS = auto()
    DATA = auto()
    SIZE = auto()
    BASELINES = auto()
    METRICS = auto()
    RESULTS = auto()
    LIMITATIONS = auto()
    FUTURE_WORK = auto()
    LOSS = auto()
    MODEL = auto()
    PARAMETERS = auto()
    ANNOTATION = auto()
    LANGUAGES = auto()
    ABLATION = auto()
    FUNDING = auto()

    @property
    def is_detail(self) -> bool:
        """Abstracts leave it out, and a text that gives it always uses one of the foreseen words."""
        return self in _DETAILS


_DETAILS = {
    Cue.OPTIMIZER,
    Cue.LEARNING_RATE,
    Cue.BATCH_SIZE,
    Cue.EPOCHS,
    Cue.HARDWARE,
    Cue.DURATION,
    Cue.ABLATION,
    Cue.FUNDING,
}


class PartKind(StrEnum):
    TABLE = auto()
    FIGURE = auto()
    SECTION = auto()
    APPENDIX = auto()


@dataclass(frozen=True)
class NumberedPart:
    """Such as "Table 2", "Section 3.1" or "Appendix B"."""

    kind: PartKind
    number: str

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} {self.number}"


@dataclass(frozen=True)
class NamedSection:
    """Such as "the related work section"."""

    heading_terms: frozenset[str]


@dataclass(frozen=True)
class WholeAppendix:
    pass


Part = NumberedPart | NamedSection | WholeAppendix


@dataclass(frozen=True)
class Question:
    """Only models read its three texts. Code goes by the other fields."""

    # As it was typed.
    text: str
    # The sentence that asks, without those that only give reasons. It is what is embedded.
    sentence: str = ""
    # That sentence as a whole question, as the reader knows no fragments such as "speedup?".
    reader_text: str = ""
    # In their order, as bot.papers.terms gives them.
    terms: tuple[str, ...] = ()
    # The terms without those that any question may have, such as "use" and "authors".
    keywords: tuple[str, ...] = ()
    # The terms of its names, such as "ImageNet" and "GPT-4".
    name_terms: tuple[str, ...] = ()
    # The keywords that say what is wanted: the "batch size" of "what batch size do they use?".
    focus_terms: tuple[str, ...] = ()
    cues: tuple[Cue, ...] = ()
    # The table, figure or section that it asks for.
    part: Part | None = None
    wants_number: bool = False
    wants_data_set: bool = False
    wants_list: bool = False
    wants_explanation: bool = False
    is_yes_or_no: bool = False

    @property
    def needs_full_text(self) -> bool:
        return self.part is not None or any(cue.is_detail for cue in self.cues)
