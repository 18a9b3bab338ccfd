"""A bidirectional LSTM that labels a message and tags its words."""

import torch
from torch import Tensor, nn

from bot.intents.conversation import Stage
from bot.intents.features import Shape

_WIDTH = 128
_DROPOUT = 0.25


class IntentNetwork(nn.Module):  # type: ignore[misc]
    def __init__(self, symbols: int, labels: int, tags: int, vectors: Tensor) -> None:
        """`vectors` are a sample of the embedder's, by which its dimensions are scaled."""
        super().__init__()
        self.register_buffer("mean", vectors.mean(dim=0))
        self.register_buffer("spread", vectors.std(dim=0))
        self.symbols = _embedding(symbols)
        self.shapes = _embedding(len(Shape))
        self.stages = _embedding(len(Stage))
        self.labels = _embedding(labels)
        self.meaning = nn.Linear(vectors.shape[1], _WIDTH)
        self.context = nn.LSTM(_WIDTH, _WIDTH, 2, batch_first=True, bidirectional=True, dropout=_DROPOUT)
        self.dropout = nn.Dropout(_DROPOUT)
        self.classifier = nn.Linear(5 * _WIDTH, labels)
        self.tagger = nn.Sequential(nn.Linear(4 * _WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, tags))

    def forward(
        self, symbols: Tensor, shapes: Tensor, vectors: Tensor, stage: Tensor, label: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The logits of the labels, and of each token's tags under `label`. Zero vectors mean none."""
        is_embedded = (vectors != 0).any(dim=2, keepdim=True).float()
        meaning = is_embedded * self.meaning(self.dropout((vectors - self.mean) / self.spread))
        words = self.symbols(symbols) + self.shapes(shapes) + meaning
        context, _ = self.context(self.dropout(words + self.stages(stage)[:, None]))
        pooled = torch.cat([context.amax(dim=1), context.mean(dim=1), words.mean(dim=1)], dim=1)
        labelled = torch.cat([context, words, self.labels(label)[:, None].expand_as(words)], dim=2)
        return self.classifier(self.dropout(pooled)), self.tagger(self.dropout(labelled))


def _embedding(count: int) -> nn.Embedding:
    table = nn.Embedding(count, _WIDTH)
    nn.init.normal_(table.weight, std=0.2)
    return table
