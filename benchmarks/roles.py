"""How good the card's sentence is, on the dev files of ../shared/abstracts. With --fit, it is fitted first.

The roles are from CSAbstruct (Cohan et al., 2019), and the TLDRs from SciTLDR (Cachola et al., 2020).
"""

import gzip
import json
import sys
from collections import Counter
from statistics import mean

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from benchmarks.tables import print_table
from bot.papers.normalization import words
from bot.papers.terms import stem
from bot.search.sentence_roles import WEIGHTS_FILE, Role, features, label
from tests.harness.parts import SHARED

_FEWEST_USES = 20


def abstracts(name: str) -> list[dict]:
    with gzip.open(SHARED / "abstracts" / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def overlap(sentence: str, tldrs: list[str]) -> float:
    """The best unigram F1, on stems."""
    own = Counter(map(stem, words(sentence)))
    others = (Counter(map(stem, words(tldr))) for tldr in tldrs)
    return max(2 * (own & other).total() / (own.total() + other.total()) for other in others)


def fit() -> None:
    labelled, summarised = abstracts("csabstruct-train"), abstracts("scitldr-train")
    for_roles = [found for each in labelled for found in features("", each["sentences"])]
    for_overlap = [found for each in summarised for found in features(each["title"], each["source"])]
    uses = Counter(name for found in (*for_roles, *for_overlap) for name in found)
    columns = DictVectorizer().fit([{name: 1 for name, count in uses.items() if count >= _FEWEST_USES}])
    roles = [list(Role).index(role) for each in labelled for role in each["labels"]]
    classifier = LogisticRegression(C=0.7, fit_intercept=False, max_iter=500).fit(
        columns.transform(for_roles), roles
    )
    overlaps = [overlap(sentence, each["target"]) for each in summarised for sentence in each["source"]]
    regression = Ridge(20, fit_intercept=False).fit(columns.transform(for_overlap), overlaps)
    table = (1000 * np.vstack([classifier.coef_, regression.coef_]).T).round().astype(int).tolist()
    lines = (
        f"{json.dumps(name)}:{json.dumps(row, separators=(',', ':'))}"
        for name, row in zip(columns.feature_names_, table, strict=True)
    )
    WEIGHTS_FILE.write_text("{" + ",\n".join(lines) + "}\n")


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
    if "--fit" in sys.argv:
        fit()
    print_table("Sentences", ["", ""], [[name, f"{value:.3f}"] for name, value in figures().items()])
