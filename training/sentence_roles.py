"""Fits the linear models of bot.search.sentence_roles. `python -m benchmarks.roles` measures them.

The roles are from CSAbstruct (Cohan et al., 2019), and the TLDRs from SciTLDR (Cachola et al., 2020).
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from benchmarks.roles import abstracts, overlap
from bot.search.sentence_roles import Role, features
from training.logistic import argument_parser

FEWEST_USES = 20

Features = dict[str, float]


def role_examples() -> tuple[list[Features], list[int]]:
    sentences = []
    roles = []
    for abstract in abstracts("csabstruct-train"):
        sentences += features("", abstract["sentences"])
        roles += [list(Role).index(role) for role in abstract["labels"]]
    return sentences, roles


def overlap_examples() -> tuple[list[Features], list[float]]:
    sentences = []
    overlaps = []
    for abstract in abstracts("scitldr-train"):
        sentences += features(abstract["title"], abstract["source"])
        overlaps += [overlap(sentence, abstract["target"]) for sentence in abstract["source"]]
    return sentences, overlaps


def fit() -> dict[str, list[int]]:
    """For each feature, its weight for each role and then for the overlap, in thousandths."""
    role_sentences, roles = role_examples()
    overlap_sentences, overlaps = overlap_examples()
    uses: Counter[str] = Counter()
    for sentence in role_sentences + overlap_sentences:
        uses.update(sentence.keys())
    common = {name: 1 for name, count in uses.items() if count >= FEWEST_USES}
    vectorizer = DictVectorizer().fit([common])

    classifier = LogisticRegression(C=0.7, fit_intercept=False, max_iter=500)
    classifier.fit(vectorizer.transform(role_sentences), roles)
    regression = Ridge(20, fit_intercept=False)
    regression.fit(vectorizer.transform(overlap_sentences), overlaps)

    table = np.vstack([classifier.coef_, regression.coef_]).T
    thousandths = (1000 * table).round().astype(int).tolist()
    return dict(zip(vectorizer.feature_names_, thousandths, strict=True))


def write_table(path: Path, table: dict[str, list[int]]) -> None:
    """One feature a line, as there are thousands."""
    lines = []
    for name, row in table.items():
        lines.append(f"{json.dumps(name)}:{json.dumps(row, separators=(',', ':'))}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("{" + ",\n".join(lines) + "}\n", "utf-8")
    print(f"Wrote {path}")


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    write_table(arguments.output / "sentence_roles.json", fit())


if __name__ == "__main__":
    main()
