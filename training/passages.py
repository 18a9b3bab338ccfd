"""Fits the models by which passages are ranked, read and trusted, and cross-validates them by paper.

They are fitted to the PDFs' questions and to QASPER, without the papers that `benchmarks.fulltext` keeps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.tables import print_table
from benchmarks.texts import PDFS, Question, as_markdown, pdf_questions, qasper_papers, qasper_questions
from bot.answers.text_evidence import EVIDENCE_K, SURE, answer_signals, read_passages, reading_signals
from bot.intents.question_parser import parse_question
from bot.models.embedder import DEFAULT_MODEL, Embedder, load_embedder
from bot.models.logistic import BIAS, LogisticModel
from bot.models.reader import Reader, load_reader
from bot.papers.normalization import normalize_key
from bot.search.passages.index import PassageVector
from bot.search.passages.ranking import RERANK_DEPTH, RankedPassages, closeness, passage_scores, subset
from bot.search.passages.signals import PaperPassages, Signals
from bot.search.snapshot import top_k
from bot.sources.document import Document
from bot.sources.texts.markup import read_markup
from bot.sources.texts.pdf import read_pdf
from tests.harness.parts import settings_for
from training.logistic import (
    FOLDS,
    argument_parser,
    as_columns,
    concatenate,
    fit_logistic,
    require_output,
    write_weights,
)

# The PDFs' questions are few, but nearer to what the bot is asked.
PDF_WEIGHT = 4
PENALTY = 2
# The share of answerable questions that may be declined.
DECLINED = 0.025


@dataclass
class Case:
    """A question, and the passages that are still in the running for it. Each stage keeps fewer."""

    question: Question
    content: PaperPassages
    fold: int
    numbers: list[int]
    signals: Signals
    is_right: np.ndarray
    # By the last stage's model that never saw this paper.
    scores: np.ndarray
    answer_signals: dict[str, float] = field(default_factory=dict)

    @property
    def source(self) -> str:
        return "PDFs" if self.question.paper.endswith(".pdf") else "QASPER"

    @property
    def weight(self) -> int:
        return PDF_WEIGHT if self.source == "PDFs" else 1

    @property
    def answerable(self) -> bool:
        return not self.question.is_unanswerable

    def keep_best(self, count: int) -> None:
        best = top_k(self.scores, count).tolist()
        self.numbers = [self.numbers[place] for place in best]
        self.signals = subset(self.signals, best)
        self.is_right = self.is_right[best]
        self.scores = self.scores[best]


def read_paper(paper: str) -> PaperPassages:
    if paper.endswith(".pdf"):
        return PaperPassages(read_pdf((PDFS / paper).read_bytes()))
    return PaperPassages(read_markup(Document(as_markdown(qasper_papers()[paper]).encode())))


def right_passages(question: Question, content: PaperPassages) -> np.ndarray:
    if question.is_unanswerable:
        return np.zeros(len(content.passages), bool)
    marked = set()
    for paragraphs in question.evidence:
        for paragraph in paragraphs:
            marked.add(normalize_key(paragraph.removeprefix("FLOAT SELECTED: ")))
    is_right = []
    for passage in content.passages:
        is_right.append(question.is_answered_by(passage.text) or normalize_key(passage.block.text) in marked)
    return np.array(is_right)


def cases_of(questions: Sequence[Question]) -> list[Case]:
    contents = {}
    folds: dict[str, int] = {}
    cases = []
    for question in questions:
        if question.paper not in contents:
            contents[question.paper] = read_paper(question.paper)
            folds[question.paper] = len(folds) % FOLDS
        content = contents[question.paper]
        case = Case(
            question,
            content,
            fold=folds[question.paper],
            numbers=list(range(len(content.passages))),
            signals=content.signals(parse_question(question.text)),
            is_right=right_passages(question, content),
            scores=np.zeros(len(content.passages)),
        )
        cases.append(case)
    return cases


def fit_ranking(cases: Sequence[Case]) -> LogisticModel:
    """Makes it as likely as possible, by a softmax over each case, that the first passage is a right one."""
    cases = [case for case in cases if case.is_right.any()]
    columns = concatenate([case.signals for case in cases])
    table = np.column_stack(list(columns.values())).astype(float)
    is_right = np.concatenate([case.is_right for case in cases])
    case_weights = np.array([case.weight for case in cases])
    sizes = [len(case.numbers) for case in cases]
    first_rows = np.cumsum([0, *sizes[:-1]])
    case_of_row = np.repeat(np.arange(len(cases)), sizes)

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        mass = np.exp(scores - np.maximum.reduceat(scores, first_rows)[case_of_row])
        total_mass = np.add.reduceat(mass, first_rows)
        right_mass = np.add.reduceat(mass * is_right, first_rows) + 1e-30
        loss = case_weights @ np.log(total_mass / right_mass)
        errors = 1 / total_mass[case_of_row] - is_right / right_mass[case_of_row]
        gradient = table.T @ (case_weights[case_of_row] * mass * errors)
        return loss + PENALTY * weights @ weights / 2, gradient + PENALTY * weights

    fitted = minimize(loss_and_gradient, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    return LogisticModel(dict(zip(columns, fitted.round(3).tolist(), strict=True)))


def fit_stage(name: str, cases: Sequence[Case]) -> LogisticModel:
    """Also scores each case for the next stage, and reports those scores."""
    hits: dict[str, list[bool]] = {}
    for fold in range(FOLDS):
        model = fit_ranking([case for case in cases if case.fold != fold])
        for case in cases:
            if case.fold != fold:
                continue
            case.scores = passage_scores(case.signals, model)
            if case.answerable:
                hits.setdefault(case.source, []).append(bool(case.is_right[top_k(case.scores, 2)].any()))
    rows = [[source, f"{np.mean(outcomes):.0%}"] for source, outcomes in hits.items()]
    print_table(f"After {name}, cross-validated", ["questions", "a right passage is among two"], rows)
    return fit_ranking(cases)


def add_meaning_signals(cases: Sequence[Case], embedder: Embedder) -> None:
    vectors: dict[str, PassageVector] = {}
    for case in cases:
        case.keep_best(RERANK_DEPTH)
        texts = [case.content.passages[number].text for number in case.numbers]
        new_texts = [text for text in texts if text not in vectors]
        for text, encoding in zip(new_texts, embedder.embed_papers(new_texts), strict=True):
            vectors[text] = PassageVector(encoding.vector, encoding.packed_words())
        question = embedder.embed_query(parse_question(case.question.text).sentence)
        case.signals |= closeness(case.content, question, [vectors[text] for text in texts])


def add_reading_signals(cases: Sequence[Case], reader: Reader) -> None:
    for case in cases:
        case.keep_best(RERANK_DEPTH)
        question = parse_question(case.question.text)
        ranked = RankedPassages(case.numbers, case.scores, case.signals)
        spans = read_passages(reader, case.content, case.numbers[:EVIDENCE_K], question)
        case.answer_signals = answer_signals(case.content, ranked, spans, question)
        case.signals = reading_signals(case.content, ranked, spans, question)
        case.numbers = case.numbers[:EVIDENCE_K]
        case.is_right = case.is_right[:EVIDENCE_K]


def fit_answerability(cases: Sequence[Case]) -> LogisticModel:
    return fit_logistic(
        as_columns([case.answer_signals for case in cases], list(cases[0].answer_signals)),
        [case.answerable for case in cases],
        case_weights=[case.weight for case in cases],
        digits=3,
        C=0.5,
        fit_intercept=False,
        class_weight="balanced",
    )


def fit_answer_model(cases: Sequence[Case]) -> LogisticModel:
    """Its logit is zero at the point where a question is declined."""
    models = []
    for fold in range(FOLDS):
        models.append(fit_answerability([case for case in cases if case.fold != fold]))
    logits = np.array([models[case.fold].logit(case.answer_signals) for case in cases])
    threshold = float(np.quantile(logits[[case.answerable for case in cases]], DECLINED))
    report_declined(cases, logits - threshold)
    weights = fit_answerability(cases).weights
    return LogisticModel(weights | {BIAS: round(weights[BIAS] - threshold, 3)})


def report_declined(cases: Sequence[Case], logits: np.ndarray) -> None:
    groups: dict[str, list[float]] = {}
    for case, logit in zip(cases, logits, strict=True):
        kind = "answerable" if case.answerable else "unanswerable"
        groups.setdefault(f"{case.source}, {kind}", []).append(logit)
    rows = []
    for name, group in sorted(groups.items()):
        rows.append([name, f"{np.less(group, 0).mean():.0%}", f"{np.less(group, SURE).mean():.0%}"])
    print_table("Trust, cross-validated", ["questions", "declined", "declined or doubtful"], rows)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="take every Nth question, as a trial"
    )
    arguments = parser.parse_args()
    if arguments.every != 1:
        require_output(parser, arguments)
    questions = pdf_questions() + qasper_questions(kept=False)
    cases = cases_of(questions[:: arguments.every])
    cache_dir = settings_for(Path()).paperbot_cache_dir

    weights = {"words": fit_stage("words", cases).weights}
    add_meaning_signals(cases, load_embedder(DEFAULT_MODEL, cache_dir))
    weights["meaning"] = fit_stage("meaning", cases).weights
    add_reading_signals(cases, load_reader(cache_dir))
    weights["reading"] = fit_stage("reading", cases).weights
    weights["answer"] = fit_answer_model(cases).weights
    write_weights(arguments.output, "passages", weights)


if __name__ == "__main__":
    main()
