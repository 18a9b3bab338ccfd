"""Fits the intent model to the phrasings, and writes its weights. `make intents` runs this."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import platformdirs
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from bot.intents.augmentation import Augmenter, Example
from bot.intents.corpus import Phrasing, phrasings_digest, read_asides, read_phrasings
from bot.intents.features import shape, token_vectors
from bot.intents.model import INPUTS, NETWORK_FILE, STAGES, WEIGHTS_DIR, Alphabet
from bot.intents.network import IntentNetwork
from bot.models.embedder import DEFAULT_MODEL, Embedder, load_embedder
from bot.models.onnx_model import silence_onnx_runtime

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


@dataclass(frozen=True)
class Case:
    example: Example
    vectors: np.ndarray | None = None


def embedded_cases(lines: Sequence[Phrasing], augmenter: Augmenter, embedder: Embedder) -> list[Case]:
    cases = []
    for line in lines:
        examples = list(augmenter.examples(line, _EMBEDDED))
        texts = list(dict.fromkeys(example.text for example in examples))
        # The default model reads papers and queries alike, and papers go to all cores.
        encodings = dict(zip(texts, embedder.embed_papers(texts), strict=True))
        cases += [Case(e, token_vectors(encodings[e.text], e.tokens).astype(np.float16)) for e in examples]
    return cases


def fit(lines: Sequence[Phrasing], augmenter: Augmenter, embedded: list[Case], folder: Path) -> None:
    torch.manual_seed(0)
    sample = np.concatenate([case.vectors for case in embedded[::10] if case.vectors is not None])
    alphabet = Alphabet(
        symbols=sorted(augmenter.vocabulary.union(*(case.example.symbols for case in embedded))),
        labels=sorted({line.label for line in lines}),
        tags=[
            "O",
            *sorted({f"{b}-{slot}" for line in lines for slot, _ in line.parts if slot for b in "BI"}),
        ],
        embedding_model=DEFAULT_MODEL,
        embedding_width=sample.shape[1],
        digest=phrasings_digest(),
    )
    sizes = len(alphabet.symbols), len(alphabet.labels), len(alphabet.tags)
    network = IntentNetwork(*sizes, torch.tensor(sample, dtype=torch.float32))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    order = random.Random(0)
    for epoch in range(_EPOCHS):
        fresh = [Case(example) for line in lines for example in augmenter.examples(line, _NOT_EMBEDDED)]
        batches = list(_batches([*embedded, *fresh], order))
        order.shuffle(batches)
        for step, batch in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / _EPOCHS
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(20 * done, 1 - done)
            optimizer.zero_grad()
            _loss(network, batch, alphabet).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
    _export(network.eval(), _inputs([embedded[0]], alphabet), folder)
    alphabet.save(folder)


def _batches(cases: list[Case], order: random.Random) -> Iterator[list[Case]]:
    """Each of one length, so that nothing is padded."""
    by_length = defaultdict(list)
    for case in order.sample(cases, len(cases)):
        by_length[len(case.example.tokens)].append(case)
    for alike in by_length.values():
        yield from (alike[start : start + _BATCH] for start in range(0, len(alike), _BATCH))


def _inputs(batch: Sequence[Case], alphabet: Alphabet) -> tuple[Tensor, ...]:
    examples = [case.example for case in batch]
    none = np.zeros((len(examples[0].tokens), alphabet.embedding_width), np.float16)
    return (
        torch.tensor([alphabet.numbers(example.symbols) for example in examples]),
        torch.tensor([[shape(token) for token in example.tokens] for example in examples]),
        torch.tensor(np.stack([none if case.vectors is None else case.vectors for case in batch])).float(),
        torch.tensor([STAGES.index(example.stage) for example in examples]),
        torch.tensor([alphabet.labels.index(example.label) for example in examples]),
    )


def _loss(network: IntentNetwork, batch: Sequence[Case], alphabet: Alphabet) -> Tensor:
    symbols, shapes, vectors, stages, labels = _inputs(batch, alphabet)
    hidden = (torch.rand(symbols.shape) < _HIDDEN) & (vectors != 0).any(dim=2)
    symbols = symbols.masked_fill(hidden, *alphabet.numbers(["<w>"]))
    tags = torch.tensor([[alphabet.tags.index(tag) for tag in case.example.tags] for case in batch])
    label_logits, tag_logits = network(symbols, shapes, vectors, stages, labels)
    loss = cross_entropy(label_logits, labels, label_smoothing=_SMOOTHING)
    # The few messages of a rare length count as few.
    return (loss + _TAG_WEIGHT * cross_entropy(tag_logits.transpose(1, 2), tags)) * len(batch) / _BATCH


def _export(network: IntentNetwork, inputs: tuple[Tensor, ...], folder: Path) -> None:
    """As int8, which keeps the repository small."""
    silence_onnx_runtime()
    from onnxruntime.quantization import quantize_dynamic

    folder.mkdir(exist_ok=True)
    graph, lengths = folder / NETWORK_FILE, {name: {1: "tokens"} for name in INPUTS[:3]}
    torch.onnx.export(network, inputs, graph, input_names=INPUTS, dynamic_axes=lengths, dynamo=False)
    # Processors without VNNI overflow on full-range products.
    quantize_dynamic(graph, graph, reduce_range=True)


def main() -> None:
    lines, embedder = read_phrasings(), load_embedder(DEFAULT_MODEL, platformdirs.user_cache_path("paperbot"))
    augmenter = Augmenter(lines, read_asides())
    fit(lines, augmenter, embedded_cases(lines, augmenter, embedder), WEIGHTS_DIR)
    print(f"Fitted to {len(lines):,} phrasings.")


if __name__ == "__main__":
    main()
