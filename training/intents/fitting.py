"""Trains the intent network on examples of the phrasings, and exports it."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from bot.intents.features import shape, token_vectors
from bot.intents.model import NETWORK_FILE, STAGES, Alphabet
from bot.models.embedder import DEFAULT_MODEL, Embedder
from bot.models.onnx_model import silence_onnx_runtime
from training.intents.augmentation import Augmenter, Example
from training.intents.corpus import Phrasing, phrasings_digest
from training.intents.network import IntentNetwork

# Of each line. Embedding takes long, so these are made once; the others are made anew for each epoch.
_EMBEDDED = 6
_NOT_EMBEDDED = 3
_EPOCHS = 8
_BATCH = 96
_LEARNING_RATE = 4e-3
# So often an embedded word is hidden, so that the network learns to go by its meaning too.
_HIDDEN = 0.12
_SMOOTHING = 0.03
_TAG_WEIGHT = 2.0
_INPUT_NAMES = ["symbols", "shapes", "vectors", "stage", "label"]


@dataclass(frozen=True)
class Case:
    example: Example
    vectors: np.ndarray | None = None


def embedded_cases(phrasings: Sequence[Phrasing], augmenter: Augmenter, embedder: Embedder) -> list[Case]:
    cases = []
    for phrasing in phrasings:
        examples = list(augmenter.examples(phrasing, _EMBEDDED))
        texts = list(dict.fromkeys(example.text for example in examples))
        # The default model reads papers and queries alike, and papers go to all cores.
        encodings = dict(zip(texts, embedder.embed_papers(texts), strict=True))
        for example in examples:
            vectors = token_vectors(encodings[example.text], example.tokens)
            cases.append(Case(example, vectors.astype(np.float16)))
    return cases


def fit(phrasings: Sequence[Phrasing], augmenter: Augmenter, embedded: list[Case], folder: Path) -> None:
    torch.manual_seed(0)
    sample = np.concatenate([case.vectors for case in embedded[::10] if case.vectors is not None])
    alphabet = _alphabet(phrasings, augmenter, embedded, embedding_width=sample.shape[1])
    network = IntentNetwork(
        symbols=len(alphabet.symbols),
        labels=len(alphabet.labels),
        tags=len(alphabet.tags),
        vectors=torch.tensor(sample, dtype=torch.float32),
    )
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    shuffler = random.Random(0)
    for epoch in range(_EPOCHS):
        cases = list(embedded)
        for phrasing in phrasings:
            cases += map(Case, augmenter.examples(phrasing, _NOT_EMBEDDED))
        batches = list(_batches(cases, shuffler))
        shuffler.shuffle(batches)
        for step, batch in enumerate(batches):
            progress = (epoch + (step + 1) / len(batches)) / _EPOCHS
            # A short warm-up, then a linear decay.
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(20 * progress, 1 - progress)
            optimizer.zero_grad()
            _loss(network, batch, alphabet).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
    _export(network.eval(), _inputs([embedded[0]], alphabet), folder)
    alphabet.save(folder)


def _alphabet(
    phrasings: Sequence[Phrasing], augmenter: Augmenter, cases: list[Case], embedding_width: int
) -> Alphabet:
    symbols = set(augmenter.vocabulary)
    for case in cases:
        symbols.update(case.example.symbols)
    slot_tags: set[str] = set()
    for phrasing in phrasings:
        for slot, _ in phrasing.parts:
            if slot:
                slot_tags.update((f"B-{slot}", f"I-{slot}"))
    return Alphabet(
        symbols=sorted(symbols),
        labels=sorted({phrasing.label for phrasing in phrasings}),
        tags=["O", *sorted(slot_tags)],
        embedding_model=DEFAULT_MODEL,
        embedding_width=embedding_width,
        digest=phrasings_digest(),
    )


def _batches(cases: list[Case], shuffler: random.Random) -> Iterator[list[Case]]:
    """Each of one length, so that nothing is padded."""
    by_length = defaultdict(list)
    for case in shuffler.sample(cases, len(cases)):
        by_length[len(case.example.tokens)].append(case)
    for same_length in by_length.values():
        for start in range(0, len(same_length), _BATCH):
            yield same_length[start : start + _BATCH]


def _inputs(batch: Sequence[Case], alphabet: Alphabet) -> tuple[Tensor, ...]:
    symbols = []
    shapes = []
    vectors = []
    stages = []
    labels = []
    for case in batch:
        example = case.example
        symbols.append(alphabet.numbers(example.symbols))
        shapes.append([int(shape(token)) for token in example.tokens])
        if case.vectors is None:
            vectors.append(np.zeros((len(example.tokens), alphabet.embedding_width), np.float16))
        else:
            vectors.append(case.vectors)
        stages.append(STAGES.index(example.stage))
        labels.append(alphabet.labels.index(example.label))
    return (
        torch.tensor(symbols),
        torch.tensor(shapes),
        torch.tensor(np.stack(vectors)).float(),
        torch.tensor(stages),
        torch.tensor(labels),
    )


def _loss(network: IntentNetwork, batch: Sequence[Case], alphabet: Alphabet) -> Tensor:
    symbols, shapes, vectors, stages, labels = _inputs(batch, alphabet)
    is_embedded = (vectors != 0).any(dim=2)
    is_hidden = (torch.rand(symbols.shape) < _HIDDEN) & is_embedded
    symbols = symbols.masked_fill(is_hidden, alphabet.vocabulary["<w>"])
    tags = torch.tensor([list(map(alphabet.tags.index, case.example.tags)) for case in batch])
    label_logits, tag_logits = network(symbols, shapes, vectors, stages, labels)
    label_loss = cross_entropy(label_logits, labels, label_smoothing=_SMOOTHING)
    tag_loss = cross_entropy(tag_logits.transpose(1, 2), tags)
    # The few messages of a rare length count as few.
    return (label_loss + _TAG_WEIGHT * tag_loss) * len(batch) / _BATCH


def _export(network: IntentNetwork, inputs: tuple[Tensor, ...], folder: Path) -> None:
    """As int8, which keeps the repository small."""
    silence_onnx_runtime()
    from onnxruntime.quantization import quantize_dynamic

    folder.mkdir(parents=True, exist_ok=True)
    graph = folder / NETWORK_FILE
    lengths = {name: {1: "tokens"} for name in ("symbols", "shapes", "vectors")}
    torch.onnx.export(network, inputs, graph, input_names=_INPUT_NAMES, dynamic_axes=lengths, dynamo=False)
    # Processors without VNNI overflow on full-range products.
    quantize_dynamic(graph, graph, reduce_range=True)
