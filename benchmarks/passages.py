"""Fits the weights by which passages are ranked, read and trusted, and writes them to the product.

They are fitted to the PDFs' questions and to QASPER, without the papers that `benchmarks.fulltext` keeps.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.tables import print_table
from benchmarks.texts import PDFS, Question, as_markdown, pdf_questions, qasper_papers, qasper_questions
from bot.answers.text_evidence import EVIDENCE_K, SURE, answer_signals, read_passages, reading_signals
from bot.models.embedder import DEFAULT_MODEL, load_embedder
from bot.models.reader import load_reader
from bot.papers.normalization import normalize_key
from bot.search.passages.index import PassageVector
from bot.search.passages.ranking import RERANK_DEPTH, WEIGHTS_FILE, RankedPassages, closeness, subset, weighed
from bot.search.passages.signals import PaperPassages, Signals
from bot.search.snapshot import top_k
from bot.sources.document import Document
from bot.sources.texts.markup import read_markup
from bot.sources.texts.pdf import read_pdf
from tests.harness.parts import settings_for

_FOLDS = 5
# The PDFs' questions are few, but nearer to what the bot is asked.
_PDF_WEIGHT = 4
_PENALTY = 2
# The share of answerable questions that may be declined.
_DECLINED = 0.025


def content_of(paper: str) -> PaperPassages:
    if paper.endswith(".pdf"):
        return PaperPassages(read_pdf((PDFS / paper).read_bytes()))
    return PaperPassages(read_markup(Document(as_markdown(qasper_papers()[paper]).encode())))


def answering(question: Question, content: PaperPassages) -> np.ndarray:
    marked = {
        normalize_key(text.removeprefix("FLOAT SELECTED: ")) for each in question.evidence for text in each
    }
    right = [
        question.is_answered_by(p.text) or normalize_key(p.block.text) in marked for p in content.passages
    ]
    return np.array(right) & (not question.is_unanswerable)


def fit_ranking(cases: Sequence[tuple[Signals, np.ndarray, float]]) -> dict[str, float]:
    """Makes it as likely as possible that the first passage is a right one."""
    cases = [case for case in cases if case[1].any()]
    names = list(cases[0][0])
    table = np.concatenate(
        [np.stack([signals[name] for name in names], 1) for signals, _, _ in cases]
    ).astype(float)
    right, sizes = np.concatenate([case[1] for case in cases]), [len(case[1]) for case in cases]
    starts, case_of = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(cases)), sizes)
    worth = np.array([case[2] for case in cases])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        raised = np.exp(scores - np.maximum.reduceat(scores, starts)[case_of])
        total, of_right = np.add.reduceat(raised, starts), np.add.reduceat(raised * right, starts) + 1e-30
        slope = worth[case_of] * raised * (1 / total[case_of] - right / of_right[case_of])
        return worth @ np.log(
            total / of_right
        ) + _PENALTY * weights @ weights / 2, table.T @ slope + _PENALTY * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))


def main() -> None:
    cache_dir, questions = (
        settings_for(Path()).paperbot_cache_dir,
        pdf_questions() + qasper_questions(kept=False),
    )
    embedder, reader = load_embedder(DEFAULT_MODEL, cache_dir), load_reader(cache_dir)
    contents = {paper: content_of(paper) for paper in dict.fromkeys(question.paper for question in questions)}
    folds = np.array([list(contents).index(question.paper) % _FOLDS for question in questions])
    is_pdf = np.array([question.paper.endswith(".pdf") for question in questions])
    is_open = np.array([question.is_unanswerable for question in questions])
    worth, weights, rows = np.where(is_pdf, _PDF_WEIGHT, 1), {}, []

    def stage(name: str, signals: list[Signals], right: list[np.ndarray]) -> list[np.ndarray]:
        """Each question's scores by a model that never saw its paper."""
        cases = list(zip(signals, right, worth, strict=True))
        weights[name] = fit_ranking(cases)
        held = [
            fit_ranking([c for c, own in zip(cases, folds, strict=True) if own != n]) for n in range(_FOLDS)
        ]
        scores = [weighed(each, held[fold]) for each, fold in zip(signals, folds, strict=True)]
        hit = np.array([each[top_k(score, 2)].any() for each, score in zip(right, scores, strict=True)])
        rows.append([name, *(f"{hit[kind & ~is_open].mean():.0%}" for kind in (is_pdf, ~is_pdf))])
        return scores

    right = [answering(question, contents[question.paper]) for question in questions]
    signals = [contents[question.paper].signals(question.text) for question in questions]
    shortlists = [top_k(scores, RERANK_DEPTH).tolist() for scores in stage("words", signals, right)]
    vectors: dict[str, PassageVector] = {}
    for place, (question, numbers) in enumerate(zip(questions, shortlists, strict=True)):
        content = contents[question.paper]
        texts = [content.passages[number].text for number in numbers]
        new = [text for text in texts if text not in vectors]
        vectors |= {
            t: PassageVector(e.vector, e.packed_words())
            for t, e in zip(new, embedder.embed_papers(new), strict=True)
        }
        near = closeness(content, embedder.embed_query(question.text), [vectors[text] for text in texts])
        signals[place], right[place] = subset(signals[place], numbers) | near, right[place][numbers]
    overall = []
    for place, scores in enumerate(stage("meaning", signals, right)):
        question, order = questions[place], top_k(scores, len(scores)).tolist()
        content, numbers = contents[question.paper], [shortlists[place][n] for n in order]
        ranked = RankedPassages(numbers, scores[order], subset(signals[place], order))
        spans = read_passages(reader, content, numbers[:EVIDENCE_K], question.text)
        overall.append(answer_signals(content, ranked, spans, question.text))
        signals[place], right[place] = (
            reading_signals(content, ranked, spans, question.text),
            right[place][order[:EVIDENCE_K]],
        )
    stage("reading", signals, right)
    print_table("A right passage among two, cross-validated by paper", ["after", "PDFs", "QASPER"], rows)

    table = np.array([list(each.values()) for each in overall])

    def fit_trust(chosen: np.ndarray) -> np.ndarray:
        model = LogisticRegression(fit_intercept=False, class_weight="balanced", C=0.5)
        return model.fit(table[chosen], ~is_open[chosen], sample_weight=worth[chosen]).coef_[0]

    odds = np.einsum("ij,ij->i", table, np.array([fit_trust(folds != n) for n in range(_FOLDS)])[folds])
    threshold = np.quantile(odds[~is_open], _DECLINED)
    weights["answer"] = dict(zip(overall[0], fit_trust(folds >= 0).round(3).tolist(), strict=True))
    weights["answer"]["bias"] = round(weights["answer"]["bias"] - threshold, 3)
    rows = [
        [
            f"{name}, {kind}",
            *(f"{(odds[among & chosen] < threshold + limit).mean():.0%}" for limit in (0, SURE)),
        ]
        for name, among in (("PDFs", is_pdf), ("QASPER", ~is_pdf))
        for kind, chosen in (("unanswerable", is_open), ("answerable", ~is_open))
    ]
    print_table("Trust, cross-validated by paper", ["", "declined", "declined or doubtful"], rows)
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
