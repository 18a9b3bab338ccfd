"""The sentences of a full text that name its data, its baselines and its own limitations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.answers.answer import Citation, CitationLabel
from bot.answers.quoting import cite_whole, place_of
from bot.papers.record import Paper
from bot.papers.sentences import sentence_places
from bot.papers.terms import terms
from bot.search.passages.ranking import best_by_words
from bot.search.passages.splitting import Passage
from bot.search.passages.texts import PaperText
from bot.search.question import Cue, Question
from bot.search.stock_phrases import DATA_SET, OUTCOME, OWN_WORK, reviews_other_work

# Passages are ranked as for these questions.
WHICH_DATA = Question(
    "which datasets do they evaluate on?",
    keywords=tuple(terms("datasets evaluate")),
    cues=(Cue.DATA,),
    wants_list=True,
)
WHICH_BASELINES = Question(
    "which baselines do they compare against?",
    keywords=tuple(terms("baselines compare")),
    cues=(Cue.BASELINES,),
    wants_list=True,
)
HOW_MUCH_BETTER = Question(
    "by how much does it outperform the baselines?",
    keywords=tuple(terms("outperform baselines")),
    cues=(Cue.BASELINES, Cue.RESULTS),
    wants_number=True,
)

_PASSAGES_READ = 8
_SHORTEST_SENTENCE = 45
_MOST_QUOTED = 2
_MOST_NAMES_COUNTED = 4
_LEAST_LISTING_SCORE = 2
# A paragraph may have its own heading within this many characters.
_RUN_IN_HEADING = 30

_REFERENCE = re.compile(
    r"\([^()]*\d{4}[a-z]?\)|\[[\d, –-]+\]|\b(?:Table|Tab|Figure|Fig|Section|Sec|Appendix)\b\.? ?\S*"
)
_NAME = re.compile(r"(?<=[ (])\w*[A-Z][\w-]*")
_MEASUREMENT = re.compile(r"\d\.\d|\d ?%")
_DATA = re.compile(rf"{DATA_SET.pattern}|\b(?:evaluat|experiment|test|train)\w* (?:\S+ ){{0,4}}on\b", re.I)
_BASELINES = re.compile(r"\bbaselines?\b|\bcompare (?:\S+ ){0,5}(?:against|with|to)\b", re.I)
_LISTS = re.compile(
    r"\bwe (?:\w+ )?(?:use|compare|evaluate|consider|conduct)|includ|such as|namely|following|: ", re.I
)
_LIMITS_HEADING = re.compile(r"limitation|weakness|threats to validity", re.I)
_LIMITATION = re.compile(r"\b(?:limitations?|drawbacks?|weakness|shortcomings?|caveats?|downside)\b", re.I)
_SHORTFALL = re.compile(
    r"\b(?:not|only|cannot|limited|fails?|unable|lack\w*|restricted|requires?|relies|however)\b", re.I
)
_OVERCOME = re.compile(r"address|overcom|mitigat|tackl|avoid|existing|previous|prior", re.I)
_ANNOUNCEMENT = re.compile(
    r"\b(?:several|some|few|two|three|following|its|certain) (?:\w+ )?limitations", re.I
)


def data_of(text: PaperText) -> list[Citation]:
    return _labelled(_best_listing(text, WHICH_DATA, _DATA), CitationLabel.DATA)


def baselines_of(text: PaperText) -> list[Citation]:
    return _labelled(_best_listing(text, WHICH_BASELINES, _BASELINES), CitationLabel.BASELINES)


def numbers_of(text: PaperText) -> list[Citation]:
    results = []
    for passage in _best_prose(text, HOW_MUCH_BETTER):
        for sentence in _sentences(text, passage):
            if OUTCOME.search(sentence.whole) and _MEASUREMENT.search(sentence.whole):
                results.append(sentence)
    return _labelled(results[:_MOST_QUOTED], CitationLabel.RESULT)


def limitations_of(text: PaperText, *, whole: bool = False) -> list[Citation]:
    """Only what the authors call so: nothing is better than a guess at what is wrong with a paper."""
    prose = [passage for passage in text.content.passages if passage.is_prose]
    section = [passage for passage in prose if _is_headed_limitations(passage)]
    if whole and section:
        passages = [cite_whole(text, passage) for passage in section[:_MOST_QUOTED]]
        return _labelled(passages, CitationLabel.LIMITATIONS)
    sentences = _shortfalls(text, section) or _admissions(text, prose)
    if whole:
        return _labelled(sentences[:_MOST_QUOTED], CitationLabel.LIMITATIONS)
    return _labelled(sentences[:1], CitationLabel.LIMITATIONS)


def code_of(paper: Paper, text: PaperText | None) -> list[Citation]:
    link = paper.code
    if text and not link:
        link = text.content.text.code
    if not link:
        return []
    citation = Citation(paper, link, label=CitationLabel.CODE)
    if text:
        _scheme, _, address = link.partition("://")
        for passage in text.content.passages:
            if address in passage.text:
                return [replace(citation, place=place_of(text, passage))]
    return [citation]


def _is_headed_limitations(passage: Passage) -> bool:
    opening = passage.block.text[:_RUN_IN_HEADING]
    return bool(_LIMITS_HEADING.search(passage.section.heading) or _LIMITS_HEADING.search(opening))


def _shortfalls(text: PaperText, section: Sequence[Passage]) -> list[Citation]:
    """The sentences of a section on limitations that name one."""
    found = []
    for passage in section:
        for sentence in _sentences(text, passage):
            if _ANNOUNCEMENT.search(sentence.whole):
                continue
            if _SHORTFALL.search(sentence.whole) or _LIMITATION.search(sentence.whole):
                found.append(sentence)
    return found


def _admissions(text: PaperText, prose: Sequence[Passage]) -> list[Citation]:
    """The sentences, anywhere, that speak of a limitation of the authors' own work."""
    found = []
    for passage in prose:
        # The limitations that an abstract names are those that the paper overcomes.
        if "abstract" in passage.path.lower() or reviews_other_work(passage.path):
            continue
        if not _LIMITATION.search(passage.text):
            continue
        for sentence in _sentences(text, passage):
            words = sentence.whole
            if _LIMITATION.search(words) and OWN_WORK.search(words) and not _OVERCOME.search(words):
                found.append(sentence)
    return found


def _best_listing(text: PaperText, question: Question, subject: re.Pattern[str]) -> list[Citation]:
    """The sentence on the subject that lists most names, of the passages that best fit the question."""
    best = []
    best_score = 0.0
    for rank, passage in enumerate(_best_prose(text, question)):
        for sentence in _sentences(text, passage):
            score = _listing_score(sentence.whole) - rank / 2
            if subject.search(sentence.whole) and score >= _LEAST_LISTING_SCORE and score > best_score:
                best = [sentence]
                best_score = score
    return best


def _listing_score(sentence: str) -> int:
    names = set(_NAME.findall(_REFERENCE.sub("", sentence)))
    is_list = _LISTS.search(sentence)
    if not names or not (is_list or OWN_WORK.search(sentence)):
        return 0
    score = min(len(names), _MOST_NAMES_COUNTED)
    if is_list:
        score += 2
    if OUTCOME.search(sentence):
        score -= 3
    return score


def _best_prose(text: PaperText, question: Question) -> list[Passage]:
    return [passage for passage in best_by_words(text.content, question, _PASSAGES_READ) if passage.is_prose]


def _sentences(text: PaperText, passage: Passage) -> Iterator[Citation]:
    for start, end in sentence_places(passage.text):
        if end - start >= _SHORTEST_SENTENCE:
            yield Citation(text.paper, passage.text[start:end], place=place_of(text, passage, start))


def _labelled(citations: Sequence[Citation], label: CitationLabel) -> list[Citation]:
    return [replace(citation, label=label) for citation in citations]
