"""The fitted model: which label a message has, and which of its words fill the slots."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.intents.conversation import Stage
from bot.intents.features import shape
from bot.intents.tokens import Token
from bot.models.onnx_model import Floats, open_session

WEIGHTS_DIR = Path(__file__).with_name("weights")
NETWORK_FILE = "network.onnx"
STAGES = list(Stage)

_ALPHABET_FILE = "alphabet.json"
_SHORTEST_CORRECTED = 4


@dataclass(frozen=True)
class Alphabet:
    """What the network's numbers stand for, and what it was fitted to."""

    symbols: list[str]
    labels: list[str]
    # "O", or "B-" or "I-" and a slot.
    tags: list[str]
    embedding_model: str
    embedding_width: int
    # Of the phrasings.
    digest: str

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return {symbol: number for number, symbol in enumerate(self.symbols)}

    def numbers(self, symbols: Sequence[str]) -> list[int]:
        unknown = self.vocabulary["<w>"]
        return [self.vocabulary.get(symbol, unknown) for symbol in symbols]

    def save(self, folder: Path) -> None:
        (folder / _ALPHABET_FILE).write_text(json.dumps(asdict(self)) + "\n", "utf-8")


@dataclass(frozen=True)
class Logits:
    # One for each label.
    labels: Floats
    # A row for each token, and a column for each tag.
    tags: Floats


class IntentModel:
    def __init__(self, folder: Path) -> None:
        self.alphabet = Alphabet(**json.loads((folder / _ALPHABET_FILE).read_text("utf-8")))
        self._spellings = [w for w in self.alphabet.symbols if len(w) >= _SHORTEST_CORRECTED and w.isalpha()]
        self._session = open_session(folder / NETWORK_FILE)

    def corrected(self, word: str) -> str | None:
        """The word of the phrasings that this is one typo away from."""
        if len(word) <= _SHORTEST_CORRECTED:
            return None
        match = process.extractOne(word, self._spellings, scorer=OSA.distance, score_cutoff=1)
        if not match:
            return None
        spelling, _, _ = match
        return spelling

    def logits(
        self,
        tokens: Sequence[Token],
        symbols: Sequence[str],
        vectors: Floats | None,
        stage: Stage,
        label: str,
    ) -> Logits:
        """The tags are those under this label."""
        if vectors is None:
            vectors = np.zeros((len(tokens), self.alphabet.embedding_width), np.float32)
        inputs = {
            "symbols": self.alphabet.numbers(symbols),
            "shapes": [int(shape(token)) for token in tokens],
            "vectors": vectors,
            "stage": STAGES.index(stage),
            "label": self.alphabet.labels.index(label),
        }
        batch_of_one = {name: np.array([value]) for name, value in inputs.items()}
        labels, tags = self._session.run(None, batch_of_one)
        return Logits(labels[0], tags[0])


@cache
def intent_model() -> IntentModel:
    return IntentModel(WEIGHTS_DIR)
