"""Many examples of each phrasing: other subjects, other states, and a library that knows more or less."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.intents.conversation import Stage
from bot.intents.features import symbol
from bot.intents.tokens import Token, looks_like_name, tokenize
from bot.papers.terms import STOP_WORDS
from training.intents.corpus import Asides, Part, Phrasing

# Their words say nothing of the label, and change places between lines.
_SWAPPED = {"topic", "name", "title", "desc", "mention", "person", "org", "not"}
# For each slot: what the library takes it for, and how often it knows it.
_KNOWN = {
    "name": ("name", 0.6),
    "mention": ("name", 0.35),
    "title": ("title", 0.5),
    "person": ("person", 0.75),
}
# A list or a paper stays on screen through later replies, so its follow-ups fit these too.
_ALSO_AFTER = {
    Stage.PAPER: (
        Stage.LIST,
        Stage.LIST,
        Stage.PICK,
        Stage.CITATION,
        Stage.COMPARISON,
        Stage.SAVED,
        Stage.QUEUE,
    ),
    Stage.LIST: (Stage.PAPER, Stage.PAPER, Stage.PERSON, Stage.COMPARISON, Stage.COUNT, Stage.CITATION),
}
_USUAL_STAGES = (*Stage, *[Stage.NONE, Stage.PAPER, Stage.LIST] * 5)
_SMALL_TALK = {"greeting", "thanks", "goodbye", "yes", "never_mind", "like", "dislike", "complaint"}


@dataclass(frozen=True)
class Example:
    label: str
    stage: Stage
    text: str
    tokens: list[Token]
    symbols: list[str]
    tags: list[str]


class Augmenter:
    def __init__(self, phrasings: Sequence[Phrasing], asides: Asides) -> None:
        self._random = random.Random(0)
        self._asides = asides
        self._uses = _word_uses(phrasings, asides)
        self.vocabulary = STOP_WORDS.union(self._uses)
        content_words = sorted(self.vocabulary - STOP_WORDS)
        self._everyday_words = [word for word in content_words if word.isalpha() and len(word) > 3]
        # By slot, and by whether the line is a question: its topic is a whole sentence.
        self._fillers: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for phrasing in phrasings:
            for slot, words in phrasing.parts:
                self._fillers[slot, phrasing.label == "question"].append(words)

    def examples(self, phrasing: Phrasing, count: int) -> Iterator[Example]:
        """The first has the phrasing's own words."""
        yield self._example(phrasing, phrasing.parts, may_drop_words=False)
        for _ in range(count - 1):
            yield self._example(phrasing, self._varied(phrasing), may_drop_words=True)

    def _example(self, phrasing: Phrasing, parts: Sequence[Part], *, may_drop_words: bool) -> Example:
        text = ""
        slots = []
        known = []
        for slot, words in parts:
            span = Token(len(text), len(text) + len(words), words, slot)
            if slot:
                slots.append(span)
            known += self._known_in(span)
            text += words
        tokens = tokenize(text, known)
        symbols = [self._symbol(token, may_drop=may_drop_words) for token in tokens]
        return Example(phrasing.label, self._stage(phrasing), text, tokens, symbols, _tags(tokens, slots))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _varied(self, phrasing: Phrasing) -> list[Part]:
        parts = [(slot, self._filler(slot, words, phrasing.label)) for slot, words in phrasing.parts]
        if self._chance(0.3):
            last_slot, last_words = parts.pop()
            parts.append((last_slot, last_words.rstrip("?.!")))
        if phrasing.label not in _SMALL_TALK:
            if self._chance(0.2):
                parts.insert(0, ("", f"{self._random.choice(self._asides.before)} "))
            if self._chance(0.15):
                separator = self._random.choice((" ", ", "))
                parts.append(("", separator + self._random.choice(self._asides.after)))
        if self._chance(0.4):
            return [(slot, words.lower()) for slot, words in parts]
        return parts

    def _filler(self, slot: str, text: str, label: str) -> str:
        if slot not in _SWAPPED:
            return text
        is_question = label == "question"
        if self._chance(0.75):
            text = self._random.choice(self._fillers[slot, is_question])
        words = text.split()
        # Any everyday word may turn up in a subject: "weather forecasting", "meeting summaries".
        if slot in ("topic", "desc", "title") and len(words) > 1 and self._chance(0.2):
            replacement = self._random.choice(self._everyday_words)
            # A question keeps its first word.
            first_replaceable = 1 if is_question else 0
            words[self._random.randrange(first_replaceable, len(words))] = replacement
            return " ".join(words)
        return text

    def _known_in(self, span: Token) -> list[Token]:
        """What a library might know of this stretch: the whole of it, or single words as names."""
        kind, probability = _KNOWN.get(span.kind, ("", 0))
        if self._chance(probability):
            return [Token(span.start, span.end, span.text, kind)]
        names = []
        for token in tokenize(span.text):
            if token.word in self.vocabulary or not token.text[0].isalpha():
                continue
            if self._chance(0.25 if looks_like_name(token.text) else 0.07):
                names.append(Token(span.start + token.start, span.start + token.end, token.text, "name"))
        return names

    def _symbol(self, token: Token, *, may_drop: bool) -> str:
        """A rare word often passes for unknown, as its like will in real messages."""
        if may_drop and token.text.isalpha() and self._chance(0.5 / (1 + self._uses[token.word])):
            return symbol(token, vocabulary=())
        return symbol(token, self.vocabulary)

    def _stage(self, phrasing: Phrasing) -> Stage:
        if not phrasing.after:
            return self._random.choice(_USUAL_STAGES)
        stage = self._random.choice(phrasing.after)
        if stage in _ALSO_AFTER and self._chance(0.45):
            return self._random.choice((*_ALSO_AFTER[stage], Stage.NONE))
        return stage


def _word_uses(phrasings: Sequence[Phrasing], asides: Asides) -> Counter[str]:
    """Outside the slots whose words are swapped."""
    texts = [*asides.before, *asides.after]
    for phrasing in phrasings:
        texts += [words for slot, words in phrasing.parts if slot not in _SWAPPED]
    uses: Counter[str] = Counter()
    for text in texts:
        for token in tokenize(text):
            if not token.kind and not token.text.isdecimal():
                uses[token.word] += 1
    return uses


def _tags(tokens: Sequence[Token], slots: Sequence[Token]) -> list[str]:
    """A slot's first token begins it, the others are inside it, and all the rest are outside."""
    tags = ["O"] * len(tokens)
    for slot in slots:
        prefix = "B"
        for index, token in enumerate(tokens):
            if slot.start <= token.start < slot.end:
                tags[index] = f"{prefix}-{slot.kind}"
                prefix = "I"
    return tags
