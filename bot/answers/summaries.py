"""A paper's problem, idea and result from its abstract, and more from its full text. All of it is quoted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.answers.answer import Citation, CitationLabel
from bot.answers.experiment_details import baselines_of, code_of, data_of, limitations_of, numbers_of
from bot.papers.record import Paper
from bot.search.method_origin import name_pattern
from bot.search.passages.texts import PaperText
from bot.search.sentence_roles import Role, Sentence, dangles, read_abstract
from bot.search.stock_phrases import OUTCOME

_FIGURE = re.compile(r"\d(?:\.\d|\s?[%×x]|[BMK]\b| times| million| points)")
_GAP = re.compile(
    r"\b(?:however|but|yet|remain|challeng|struggl|fail|suffer|lack|limit|costly|expensive|unclear)", re.I
)
_LIMIT = re.compile(r"\b(?:limitation|still|struggl|fail|far from|future work|trade-?off)", re.I)
_EVALUATION = re.compile(r"state.of.the.art|\bexperiments\b", re.I)
# It says what was run or released, and not what came of it.
_SETUP = re.compile(
    r"We (?:\w+ly )?(?:evaluate|conduct|test|release)(?!.*\b(?:show|demonstrat|f[io]u?nd|achiev|outperf))"
)
# In characters. A part's first sentence is shown however long it is.
_ROOM = {CitationLabel.PROBLEM: 250, CitationLabel.IDEA: 560, CitationLabel.RESULT: 420}
_ROOM_ALONE = 850
_LIKELY_RESULT = 0.4
_LIKELY_METHOD = 0.35
_LIKELY_OTHER = 0.4


class Aspect(StrEnum):
    GIST = "gist"
    METHOD = "method"
    RESULTS = "results"
    LIMITS = "limits"
    ONE_LINE = "one_line"
    WORTH = "worth"
    # These two need a language model, and are the gist without one.
    SIMPLE = "simple"
    DISCUSSION = "discussion"

    @property
    def needs_text(self) -> bool:
        return self in (Aspect.GIST, Aspect.LIMITS)


@dataclass(frozen=True)
class AbstractParts:
    """An abstract's sentences by what they tell, each list with the most telling first."""

    problem: list[str]
    idea: list[str]
    results: list[str]


def summarize(paper: Paper, text: PaperText | None, aspect: Aspect, name: str = "") -> list[Citation]:
    """Each has its label. `name` is what the paper was asked for by."""
    parts = abstract_parts(paper, name)
    match aspect:
        case Aspect.ONE_LINE:
            return _quote(paper, CitationLabel.IDEA, parts.idea[:1])
        case Aspect.METHOD:
            return _quote(paper, CitationLabel.IDEA, parts.idea, _ROOM_ALONE)
        case Aspect.RESULTS:
            return _results(paper, text, parts)
        case Aspect.LIMITS:
            return _limitations(paper, text, parts)
    citations = _quote(paper, CitationLabel.PROBLEM, parts.problem)
    citations += _quote(paper, CitationLabel.IDEA, parts.idea)
    citations += _quote(paper, CitationLabel.RESULT, parts.results)
    if text and aspect is not Aspect.SIMPLE:
        citations += data_of(text) + baselines_of(text) + limitations_of(text)
    if citations:
        citations += code_of(paper, text)
    return citations


def abstract_parts(paper: Paper, name: str = "") -> AbstractParts:
    sentences = read_abstract(paper.title or "", paper.abstract or "")
    if not sentences:
        return AbstractParts([], [], [])
    gist = max(sentences, key=lambda sentence: sentence.gist)
    start = _start_of_own_work(sentences, gist)
    own_work = [sentence for sentence in sentences[start:] if sentence is not gist and _is_content(sentence)]
    results = _result_sentences(own_work)
    # "What is NF4?" wants the sentence that brings it in.
    naming = _first_with_name([gist, *own_work], name)
    method = [sentence for sentence in own_work if sentence.is_own_work and sentence not in results]
    # What follows the gist mostly says how it is done.
    method.sort(key=lambda sentence: sentences.index(sentence) < sentences.index(gist))
    results = [sentence for sentence in results if sentence not in naming]
    results.sort(key=_result_score, reverse=True)
    idea = _texts([gist, *naming, *method])
    return AbstractParts(_problem(_texts(sentences[:start])), list(dict.fromkeys(idea)), _texts(results))


def method_of(paper: Paper) -> list[str]:
    """The sentences that say how it is done, in their order."""
    method = []
    for sentence in read_abstract(paper.title or "", paper.abstract or ""):
        if not sentence.is_own_work or not _is_content(sentence) or _reports_results(sentence):
            continue
        if sentence.roles[Role.METHOD] >= _LIKELY_METHOD:
            method.append(sentence.text)
    return method


def main_result(paper: Paper) -> str | None:
    results = abstract_parts(paper).results
    if not results:
        return None
    return results[0]


def _results(paper: Paper, text: PaperText | None, parts: AbstractParts) -> list[Citation]:
    citations = _quote(paper, CitationLabel.RESULT, parts.results or parts.idea, _ROOM_ALONE)
    has_numbers = any(_FIGURE.search(sentence) for sentence in parts.results)
    if text and not has_numbers:
        citations += numbers_of(text)
    return citations


def _limitations(paper: Paper, text: PaperText | None, parts: AbstractParts) -> list[Citation]:
    if text:
        return limitations_of(text, whole=True)
    # The gist speaks of the limits that the paper overcomes.
    after_gist = [*parts.idea[1:], *parts.results]
    admitted = [sentence for sentence in after_gist if _LIMIT.search(sentence)]
    return _quote(paper, CitationLabel.LIMITATIONS, admitted, _ROOM_ALONE)


def _quote(
    paper: Paper, label: CitationLabel, sentences: Sequence[str], room: int | None = None
) -> list[Citation]:
    """As many as there is room for, in the abstract's order."""
    if room is None:
        room = _ROOM[label]
    chosen: list[str] = []
    for sentence in sentences:
        if not chosen or len(" ".join([*chosen, sentence])) <= room:
            chosen.append(sentence)
    chosen.sort(key=(paper.abstract or "").find)
    return [Citation(paper, sentence, label=label) for sentence in chosen]


def _start_of_own_work(sentences: list[Sentence], gist: Sentence) -> int:
    """The first sentence counts as background unless it is the gist."""
    gist_position = sentences.index(gist)
    for position in range(1, gist_position):
        if sentences[position].is_own_work:
            return position
    return gist_position


def _problem(background: list[str]) -> list[str]:
    """The last sentence that names a gap, or else the first of all."""
    for sentence in reversed(background):
        if _GAP.search(sentence) and not dangles(sentence):
            return [sentence]
    return background[:1]


def _result_sentences(own_work: list[Sentence]) -> list[Sentence]:
    results = [sentence for sentence in own_work if _result_score(sentence) >= _LIKELY_RESULT]
    if not results and len(own_work) > 1:
        return [own_work[-1]]
    return results


def _first_with_name(sentences: list[Sentence], name: str) -> list[Sentence]:
    if not name:
        return []
    for sentence in sentences:
        if re.search(name_pattern(name), sentence.text, re.I):
            return [sentence]
    return []


def _result_score(sentence: Sentence) -> float:
    figures = min(len(_FIGURE.findall(sentence.text)), 2)
    score = sentence.roles[Role.RESULT] + 0.3 * figures
    if _reports_results(sentence):
        score += 0.3
    is_afterthought = dangles(sentence.text) or " further " in sentence.text
    if is_afterthought:
        score -= 0.15
    return score


def _reports_results(sentence: Sentence) -> bool:
    """An abstract speaks of its experiments only to say what came of them."""
    return bool(OUTCOME.search(sentence.text) or _EVALUATION.search(sentence.text))


def _is_content(sentence: Sentence) -> bool:
    if "://" in sentence.text or _SETUP.match(sentence.text):
        return False
    return sentence.roles[Role.OTHER] < _LIKELY_OTHER


def _texts(sentences: Sequence[Sentence]) -> list[str]:
    return [sentence.text for sentence in sentences]
