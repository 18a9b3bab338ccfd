"""A paper's problem, idea and result from its abstract, and more from its full text. All of it is quoted."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import StrEnum

from bot.answers.answer import Citation
from bot.answers.experiment_details import baselines_of, code_of, data_of, limitations_of, numbers_of
from bot.papers.record import Paper
from bot.search.method_origin import name_pattern
from bot.search.passages.texts import PaperText
from bot.search.sentence_roles import Role, Sentence, dangles, read_abstract

_FIGURE = re.compile(r"\d(?:\.\d|\s?[%×x]|[BMK]\b| times| million| points)")
_GAP = re.compile(
    r"\b(?:however|but|yet|remain|challeng|struggl|fail|suffer|lack|limit|costly|expensive|unclear)", re.I
)
_LIMIT = re.compile(r"\b(?:limitation|still|struggl|fail|far from|future work|trade-?off)", re.I)
_OUTCOME = re.compile(
    r"outperform|surpass|improves|achiev|state.of.the.art|\bexperiments\b|\bwe show\b", re.I
)
# It says what was run or released, and not what came of it.
_SETUP = re.compile(
    r"We (?:\w+ly )?(?:evaluate|conduct|test|release)(?!.*\b(?:show|demonstrat|f[io]u?nd|achiev|outperf))"
)
# In characters. A part's first sentence is shown however long it is.
_ROOM = {"Problem": 250, "Idea": 560, "Result": 420}
_ROOM_ALONE = 850
_LIKELY_RESULT = 0.4
_LIKELY_METHOD = 0.35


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


def summarize(paper: Paper, text: PaperText | None, aspect: Aspect, name: str = "") -> list[Citation]:
    """Each has its label. `name` is what the paper was asked for by."""
    problem, idea, results = abstract_parts(paper, name)

    def part(label: str, sentences: Iterable[str], room: int | None = None) -> list[Citation]:
        kept = sorted(_within(sentences, room or _ROOM[label]), key=(paper.abstract or "").find)
        return [Citation(paper, sentence, label=label) for sentence in kept]

    match aspect:
        case Aspect.ONE_LINE:
            return part("Idea", idea[:1])
        case Aspect.METHOD:
            return part("Idea", idea, _ROOM_ALONE)
        case Aspect.RESULTS:
            lacks_numbers = text and not any(map(_FIGURE.search, results))
            return part("Result", results or idea, _ROOM_ALONE) + (
                numbers_of(text) if text and lacks_numbers else []
            )
        case Aspect.LIMITS:
            admitted = [sentence for sentence in (*idea[1:], *results) if _LIMIT.search(sentence)]
            return limitations_of(text, whole=True) if text else part("Limitations", admitted, _ROOM_ALONE)
    citations = part("Problem", problem) + part("Idea", idea) + part("Result", results)
    if text and aspect is not Aspect.SIMPLE:
        citations += data_of(text) + baselines_of(text) + limitations_of(text)
    code = code_of(paper, text)
    return citations + ([replace(code, label="Code")] if code and citations else [])


def abstract_parts(paper: Paper, name: str = "") -> tuple[list[str], list[str], list[str]]:
    """Its sentences on the problem, the idea and the results, each with the most telling first."""
    sentences = read_abstract(paper.title or "", paper.abstract or "")
    if not sentences:
        return [], [], []
    gist = max(sentences, key=lambda sentence: sentence.gist)
    start = min(
        sentences.index(gist),
        next((n for n, each in enumerate(sentences) if each.is_own_work and n), len(sentences)),
    )
    before = [each.text for each in sentences[:start]]
    own = [each for each in sentences[start:] if each is not gist and _is_content(each)]
    results = [each for each in own if _as_result(each) >= _LIKELY_RESULT] or own[1:][-1:]
    # "What is NF4?" wants the sentence that brings it in.
    naming = [each for each in (gist, *own) if name and re.search(name_pattern(name), each.text, re.I)][:1]
    method = [each for each in own if each not in results and each.is_own_work]
    # What follows the gist mostly says how it is done.
    idea = [gist, *naming, *sorted(method, key=lambda each: sentences.index(each) < sentences.index(gist))]
    problem = [each for each in before if _GAP.search(each) and not dangles(each)][-1:] or before[:1]
    ranked = sorted((each for each in results if each not in naming), key=_as_result, reverse=True)
    return problem, list(dict.fromkeys(each.text for each in idea)), [each.text for each in ranked]


def method_of(paper: Paper) -> list[str]:
    """The sentences that say how it is done, in their order."""
    sentences = read_abstract(paper.title or "", paper.abstract or "")
    own = [
        each
        for each in sentences
        if each.is_own_work and _is_content(each) and not _OUTCOME.search(each.text)
    ]
    return [each.text for each in own if each.roles[Role.METHOD] >= _LIKELY_METHOD]


def main_result(paper: Paper) -> str | None:
    return next(iter(abstract_parts(paper)[2]), None)


def _as_result(sentence: Sentence) -> float:
    figures = min(len(_FIGURE.findall(sentence.text)), 2)
    is_afterthought = dangles(sentence.text) or " further " in sentence.text
    return (
        sentence.roles[Role.RESULT]
        + 0.3 * figures
        + 0.3 * bool(_OUTCOME.search(sentence.text))
        - 0.15 * is_afterthought
    )


def _is_content(sentence: Sentence) -> bool:
    return "://" not in sentence.text and sentence.roles[Role.OTHER] < 0.4 and not _SETUP.match(sentence.text)


def _within(sentences: Iterable[str], room: int) -> Sequence[str]:
    chosen: list[str] = []
    for sentence in sentences:
        if not chosen or len(" ".join([*chosen, sentence])) <= room:
            chosen.append(sentence)
    return chosen
