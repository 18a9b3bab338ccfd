"""An invented library of three conferences, on real topics, for tests that need no real data."""

import itertools
import json
import random

from bot.papers.export import paper_json
from bot.papers.merging import merge
from bot.papers.record import Record, Session

TABULA, TABULA_AUTHOR = "Tab-Rules", "Ilse Varnhagen"
HYPERGRID, HYPERGRID_AUTHOR = "HyGrid", "Noor Achterberg"
PROLIFIC, HER_COAUTHOR = "Mara Okonkwo", "Tobias Lindqvist"

# Each topic, with things that its papers are about.
_TOPICS = {
    "graph neural networks": "message passing, node classification, "
    "oversmoothing, link prediction, expressivity",
    "federated learning": "client drift, differential privacy, personalization, "
    "communication cost, stragglers",
    "diffusion models": "noise schedules, fast sampling, score matching, guidance, image editing",
    "reinforcement learning": "exploration, policy gradients, offline data, sparse rewards, value functions",
    "robotics": "robot manipulation, legged locomotion, grasping, robot navigation, tactile sensing",
    "quantization": "low-bit weights, outlier activations, rounding, mixed precision, integer inference",
    "generative adversarial networks (GANs)": "mode collapse, discriminators, image synthesis, latent spaces",
    "protein design": "protein folding, binding sites, antibodies, enzymes, amino acid sequences",
    "large language models": "instruction tuning, in-context learning, "
    "hallucination, reasoning, scaling laws",
    "machine translation": "low-resource languages, back-translation, beam search, terminology",
    "object detection": "small objects, bounding boxes, occlusion, anchor-free detectors",
    "adversarial robustness": "adversarial training, certified defenses, black-box attacks, perturbations",
    "causal inference": "confounding, treatment effects, instrumental variables, causal discovery",
    "stochastic optimization": "gradient descent, momentum, step sizes, convergence rates, saddle points",
    "contrastive learning": "negative samples, augmentations, collapse, self-supervised pretraining",
    "continual learning": "catastrophic forgetting, replay buffers, task boundaries, plasticity",
    "speech recognition": "accents, noisy audio, streaming decoding, speaker adaptation",
    "time series forecasting": "seasonality, long horizons, missing values, probabilistic forecasts",
    "sparse attention": "long sequences, attention heads, efficient transformers, block patterns",
}
_TITLES = (
    "Rethinking {0} in {1}",
    "{0} and {2} for {1}",
    "A Closer Look at {0} in {1}",
    "Better {1} through {0}",
)
_SYLLABLES = (
    "bra",
    "dol",
    "fen",
    "gur",
    "kip",
    "lom",
    "nur",
    "pex",
    "quo",
    "rav",
    "sul",
    "tov",
    "vek",
    "wim",
)
_GIVEN = ("Ana", "Bo", "Cem", "Dara", "Eli", "Femi", "Gita", "Hugo", "Ines", "Jun", "Kai", "Lena")
_POSTERS = Session(
    name="Poster Session 2",
    room="Great Hall",
    starts="2023-12-12T15:15:00-08:00",
    ends="2023-12-12T17:15:00-08:00",
)
_ICLR, _NEURIPS = {"venue": "ICLR", "year": 2021}, {"venue": "NeurIPS", "year": 2023, "session": _POSTERS}
# Where a topic's papers appeared.
_PLACES = (
    *[_ICLR | {"track": "poster"}] * 6,
    *[_ICLR | {"track": "spotlight"}] * 1,
    *[_ICLR | {"track": "oral"}] * 2,
    *[_NEURIPS | {"track": "poster"}] * 4,
    *[{"venue": "ICML", "year": 2024, "track": "oral"}] * 3,
)
_OWN = (
    Record(
        title=f"{TABULA}: Learning Logical Rules from Tabular Data",
        authors=(TABULA_AUTHOR, "Piet Oyelaran"),
        abstract=(
            "Tables of mixed columns are where neural networks still lose to boosted trees. Their columns "
            "have no order, and a few of them decide most rows, so the usual layers learn little from them. "
            f"We propose {TABULA}, a network for tabular data whose units are soft conjunctions of simple "
            "tests. Each unit chooses a few columns, and attends to the part of the table in which its rule "
            "holds. The rules can be read off after training, and checked by those who own the table. We "
            f"evaluate on the Census Ledger and the Harbour Claims data sets. {TABULA} beats fully connected "
            "networks on both by 4.2 points, and comes within one point of boosted trees, with a tenth of "
            "their rules."
        ),
        track="poster",
        **_ICLR,
    ),
    Record(
        title=f"{HYPERGRID}: Tables as Hypergraphs",
        authors=(HYPERGRID_AUTHOR, "Sam Ferreira"),
        abstract=(
            f"Shuffling the rows of a table should change nothing. We introduce {HYPERGRID}, a model of "
            "tabular data that treats cells as the nodes of a hypergraph. It needs half the pretraining of "
            "its rivals."
        ),
        track="spotlight",
        **_NEURIPS,
    ),
    Record(
        title="StickerProof: Certified Defence against Patch Attacks",
        authors=("Oda Brennan",),
        abstract=(
            "A sticker can fool a classifier. We propose StickerProof, which certifies images against such "
            "patches. StickerProof certifies all of CIFAR-10 in 43 seconds on one GPU."
        ),
        track="poster",
        **_ICLR,
    ),
    *(
        Record(
            title=f"Smaller Embedding Tables by {how.title()}",
            authors=(f"Rui {how.title()}er",),
            abstract=(
                f"Embedding tables take most of a recommender's memory. We shrink embedding tables by {how}."
            ),
            track="poster",
            **_ICLR,
        )
        for how in ("hashing", "pruning", "factoring", "sharing")
    ),
)


def invented_papers():
    dice, papers = random.Random(0), list(_OWN)
    words = ["".join(parts).title() for parts in itertools.permutations(_SYLLABLES, 3)]
    dice.shuffle(words)
    for topic, things in _TOPICS.items():
        surnames = [words.pop() for _ in range(8)]
        for number, place in enumerate(_PLACES):
            name, (one, other) = words.pop(), dice.sample(things.split(", "), 2)
            title = dice.choice(_TITLES).format(one.title(), topic.partition(" (")[0].title(), other.title())
            authors = [f"{_GIVEN[len(each) + ord(each[0]) % 3]} {each}" for each in dice.sample(surnames, 2)]
            authors += [PROLIFIC, HER_COAUTHOR] if topic == "robotics" and number < 4 else []
            abstract = (
                f"Much recent work on {topic} depends on {one}. However, little is known about {other}. "
                f"We propose {name}, a method for {topic} that joins {one} with {other}. "
                f"Experiments show that {name} improves on earlier methods by {dice.randint(20, 99) / 10}%."
            )
            papers.append(
                Record(title=f"{name}: {title}", authors=tuple(authors), abstract=abstract, **place)
            )
    return papers


def how_many(**facts):
    return sum(
        all(getattr(paper, name) == value for name, value in facts.items()) for paper in invented_papers()
    )


def write_invented(path):
    """As `paperbot export` would."""
    rows = (paper_json(merge(f"invented{n}", [paper])) for n, paper in enumerate(invented_papers()))
    path.write_text("\n".join(map(json.dumps, rows)))
