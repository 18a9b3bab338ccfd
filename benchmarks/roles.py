"""How good the card's sentence is, on the dev files of ../shared/abstracts.

The roles are from CSAbstruct (Cohan et al., 2019), and the TLDRs from SciTLDR (Cachola et al., 2020).
"""

import gzip
import json
from collections import Counter
from statistics import mean

import numpy as np

from benchmarks.tables import print_table
from bot.papers.normalization import words
from bot.papers.terms import stem
from bot.search.sentence_roles import label
from tests.harness.parts import SHARED


def abstracts(name: str) -> list[dict]:
    with gzip.open(SHARED / "abstracts" / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def overlap(sentence: str, tldrs: list[str]) -> float:
    """The best unigram F1, on stems."""
    own = Counter(map(stem, words(sentence)))
    others = (Counter(map(stem, words(tldr))) for tldr in tldrs)
    return max(2 * (own & other).total() / (own.total() + other.total()) for other in others)


def figures() -> dict[str, float]:
    def card(title: str, sentences: list[str]) -> int:
        return int(np.argmax([sentence.gist for sentence in label(title, sentences)]))

    labelled = abstracts("csabstruct-dev")
    guessed = (max(s.roles, key=s.roles.get) for each in labelled for s in label("", each["sentences"]))
    return {
        "roles right": mean(
            a == b for a, b in zip(guessed, (r for e in labelled for r in e["labels"]), strict=True)
        ),
        "card is background or other": mean(
            each["labels"][card("", each["sentences"])] in ("background", "other") for each in labelled
        ),
        "card's overlap with a TLDR": mean(
            overlap(each["source"][card(each["title"], each["source"])], each["target"])
            for each in abstracts("scitldr-dev")
        ),
    }


if __name__ == "__main__":
    print_table("Sentences", ["", ""], [[name, f"{value:.3f}"] for name, value in figures().items()])
