"""The sentences of a full text that name its data, its baselines and its own limitations."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.answers.answer import Citation, Place
from bot.answers.quoting import cite
from bot.models.logistic import load_logistic
from bot.papers.full_text import BlockKind
from bot.papers.record import Paper
from bot.papers.sentences import sentence_places
from bot.search.passages.ranking import passage_scores
from bot.search.passages.splitting import Passage
from bot.search.passages.texts import PaperText
from bot.search.snapshot import top_k

_PASSAGES_READ = 8
_SHORTEST = 45
_OWN = re.compile(r"\b(?:we|our|this (?:work|study|paper))\b", re.I)
_CITED = re.compile(
    r"\([^()]*\d{4}[a-z]?\)|\[[\d, –-]+\]|\b(?:Table|Tab|Figure|Fig|Section|Sec|Appendix)\b\.? ?\S*"
)
_NAME = re.compile(r"(?<=[ (])\w*[A-Z][\w-]*")
_DATA = re.compile(
    r"\b(?:data ?sets?|benchmarks?|corp(?:us|ora))\b|\b(?:evaluat|experiment|test"
    r"|train)\w* (?:\S+ ){0,4}on\b",
    re.I,
)
_BASELINES = re.compile(r"\bbaselines?\b|\bcompare (?:\S+ ){0,5}(?:against|with|to)\b", re.I)
_LISTS = re.compile(
    r"\bwe (?:\w+ )?(?:use|compare|evaluate|consider|conduct)|includ|such as|namely|following|: ", re.I
)
_OUTCOME = re.compile(r"outperform|achiev|improve|surpass|better|shows?\b", re.I)
_LIMITS_HEADING = re.compile(r"limitation|weakness|threats to validity", re.I)
_LIMITATION = re.compile(r"\b(?:limitations?|drawbacks?|weakness|shortcomings?|caveats?|downside)\b", re.I)
_SHORTFALL = re.compile(
    r"\b(?:not|only|cannot|limited|fails?|unable|lack\w*|restricted|requires?|relies|however)\b", re.I
)
_OTHERS_WORK = re.compile(r"related|background|introduction|previous|prior|abstract|preliminar", re.I)
_OVERCOME = re.compile(r"address|overcom|mitigat|tackl|avoid|existing|previous|prior", re.I)
_ANNOUNCEMENT = re.compile(
    r"\b(?:several|some|few|two|three|following|its|certain) (?:\w+ )?limitations", re.I
)


def data_of(text: PaperText) -> list[Citation]:
    return _naming(text, "which datasets do they evaluate on?", _DATA, "Data")


def baselines_of(text: PaperText) -> list[Citation]:
    return _naming(text, "which baselines do they compare against?", _BASELINES, "Baselines")


def numbers_of(text: PaperText) -> list[Citation]:
    best = _likeliest(text, "by how much does it outperform the baselines?")
    found = (
        c
        for p in best
        for c in _sentences(text, p)
        if _OUTCOME.search(c.whole) and re.search(r"\d\.\d|\d ?%", c.whole)
    )
    return [replace(each, label="Result") for each in list(found)[:2]]


def limitations_of(text: PaperText, *, whole: bool = False) -> list[Citation]:
    """Only what the authors call so: nothing is better than a guess at what is wrong with a paper."""
    prose = [passage for passage in text.content.passages if passage.block.kind is BlockKind.PARAGRAPH]
    headed = [
        passage
        for passage in prose
        if _LIMITS_HEADING.search(passage.section.heading) or _LIMITS_HEADING.search(passage.block.text[:30])
    ]
    if whole and headed:
        return [replace(cite(text, passage), highlight=None, label="Limitations") for passage in headed[:2]]
    found = [
        citation
        for passage in headed
        for citation in _sentences(text, passage)
        if (_SHORTFALL.search(citation.whole) or _LIMITATION.search(citation.whole))
        and not _ANNOUNCEMENT.search(citation.whole)
    ] or [
        citation
        for passage in prose
        if not _OTHERS_WORK.search(passage.path) and _LIMITATION.search(passage.text)
        for citation in _sentences(text, passage)
        if _LIMITATION.search(words := citation.whole) and _OWN.search(words) and not _OVERCOME.search(words)
    ]
    return [replace(each, label="Limitations") for each in found[: 2 if whole else 1]]


def code_of(paper: Paper, text: PaperText | None) -> Citation | None:
    link = paper.code or (text.content.text.code if text else None)
    if not link:
        return None
    passages = (
        (each for each in text.content.passages if link.partition("://")[2] in each.text) if text else ()
    )
    place = next((cite(text, passage).place for passage in passages if text), None)
    return Citation(paper, link, place=place)


def _naming(text: PaperText, question: str, cue: re.Pattern[str], label: str) -> list[Citation]:
    """The sentence that has the cue and lists most names, of the passages that best fit the question."""
    merits = []
    for rank, passage in enumerate(_likeliest(text, question)):
        for citation in _sentences(text, passage):
            words = citation.whole
            names = len(set(_NAME.findall(_CITED.sub("", words))))
            if names and cue.search(words) and (_OWN.search(words) or _LISTS.search(words)):
                merit = (
                    min(names, 4)
                    + 2 * bool(_LISTS.search(words))
                    - 3 * bool(_OUTCOME.search(words))
                    - rank / 2
                )
                merits.append((merit, citation))
    return [
        replace(citation, label=label)
        for merit, citation in sorted(merits, key=lambda each: -each[0])[:1]
        if merit >= 2
    ]


def _likeliest(text: PaperText, question: str) -> list[Passage]:
    content = text.content
    scores = passage_scores(content.signals(question), load_logistic("passages", "words"))
    best = top_k(scores, _PASSAGES_READ).tolist()
    return [
        passage for number in best if (passage := content.passages[number]).block.kind is BlockKind.PARAGRAPH
    ]


def _sentences(text: PaperText, passage: Passage) -> Iterator[Citation]:
    for start, end in sentence_places(passage.text):
        page = passage.block.page_at(passage.start + start)
        if end - start >= _SHORTEST:
            yield Citation(
                text.paper,
                passage.text[start:end],
                place=Place(passage.section.name, page, text.link_to(page)),
            )
