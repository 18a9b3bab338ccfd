"""Which papers use or mention something, by their full texts or else their abstracts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bot.answers.answer import Answer, AnswerKind, Citation, Place, count
from bot.answers.quoting import place_of
from bot.papers.record import Paper
from bot.papers.sentences import split_sentences
from bot.papers.terms import terms
from bot.search.filters import Filters
from bot.search.method_origin import name_pattern
from bot.search.paper_search import by_prestige
from bot.search.passages.texts import PaperText, Texts
from bot.search.snapshot import IndexSnapshot
from bot.search.stock_phrases import OWN_WORK, reviews_other_work

# In characters, on either side of the name.
_CONTEXT = 130


@dataclass(frozen=True)
class ScoredMention:
    citation: Citation
    # The higher, the more it looks like the authors' own use of the thing.
    score: int


@dataclass(frozen=True)
class MentionsPage:
    answer: Answer
    # On all pages: how many papers have the name's words.
    candidates: int


def mentions_among(
    texts: Texts | None, snapshot: IndexSnapshot, name: str, papers: Sequence[Paper]
) -> Answer:
    mentions, texts_read = _search(texts, snapshot, name, papers)
    basis = f"I could read the full text of {texts_read} of them"
    if texts_read < len(papers):
        basis += ", and the others' abstracts"
    if not mentions:
        return Answer(
            AnswerKind.NOTHING, f"I find no mention of {name} in these {count(len(papers))}. {basis}."
        )
    verdict = f"{len(mentions)} of these {count(len(papers))} {_verb(mentions)} {name}."
    return Answer(AnswerKind.MENTIONS, f"{verdict} {basis}.", _own_use_first(mentions))


def mentions_anywhere(
    texts: Texts | None, snapshot: IndexSnapshot, name: str, filters: Filters, page: slice
) -> MentionsPage:
    """It reads a page of the papers that have the name's words. A text takes some hundredths of a second."""
    allowed = filters.passing(snapshot.catalogue)
    rows = _candidate_rows(texts, snapshot, name, allowed)
    mentions, _ = _search(texts, snapshot, name, snapshot.papers(rows[page]))

    readable = 0
    if texts:
        readable = len(_allowed_rows(snapshot, texts.rows_with(snapshot), allowed))
    total = int(allowed.sum())
    basis = f"I could read the full text of {readable:,} of {count(total)}, and the others' abstracts."
    if len(rows[page]) < len(rows):
        how_many = f"At least {count(len(mentions))}"
    elif mentions:
        how_many = count(len(mentions))
    else:
        how_many = "No paper"
    verdict = f"{how_many} {_verb(mentions)} {name}. {basis}"
    if not mentions:
        return MentionsPage(Answer(AnswerKind.NOTHING, verdict), len(rows))
    return MentionsPage(Answer(AnswerKind.MENTIONS, verdict, _own_use_first(mentions)), len(rows))


def best_mention(paper: Paper, text: PaperText | None, name: str) -> ScoredMention | None:
    """The sentence that most looks like the authors' own use of it."""
    pattern = re.compile(name_pattern(name, alone=False), re.I)
    mentions = list(_mentions_in(paper, paper.abstract or "", pattern))
    if text:
        for passage in text.content.passages:
            match = pattern.search(passage.text)
            if match:
                place = place_of(text, passage, match.start())
                mentions += _mentions_in(paper, passage.text, pattern, place, passage.path)
    return max(mentions, key=lambda mention: mention.score, default=None)


def _candidate_rows(
    texts: Texts | None, snapshot: IndexSnapshot, name: str, allowed: np.ndarray
) -> list[int]:
    """Of the papers that have every term of the name: first in their full texts, then in their abstracts."""
    # A name without terms must match no paper, rather than all.
    name_terms = terms(name) or [""]
    rows = []
    if texts:
        rows += _allowed_rows(snapshot, texts.rows_with(snapshot, name_terms), allowed)
    in_abstracts = snapshot.catalogue.keywords.rows_with_all(name_terms)
    rows += _allowed_rows(snapshot, set(in_abstracts.tolist()), allowed)
    return list(dict.fromkeys(rows))


def _allowed_rows(snapshot: IndexSnapshot, rows: set[int], allowed: np.ndarray) -> list[int]:
    """The most prominent paper first."""
    ordered = np.array(sorted(rows), dtype=np.int32)
    return list(by_prestige(snapshot.catalogue, ordered[allowed[ordered]]).tolist())


def _search(
    texts: Texts | None, snapshot: IndexSnapshot, name: str, papers: Sequence[Paper]
) -> tuple[list[ScoredMention], int]:
    """Each paper's best mention, and how many of the papers have a full text."""
    mentions = []
    texts_read = 0
    for paper in papers:
        text = None
        if texts:
            text = texts.of(snapshot, paper)
        if text:
            texts_read += 1
        mention = best_mention(paper, text, name)
        if mention:
            mentions.append(mention)
    return mentions, texts_read


def _mentions_in(
    paper: Paper, words: str, name: re.Pattern[str], place: Place | None = None, headings: str = ""
) -> Iterator[ScoredMention]:
    for sentence in _sentences_and_rows(words):
        match = name.search(sentence)
        if not match:
            continue
        score = 0
        if OWN_WORK.search(sentence):
            score += 2
        if reviews_other_work(headings):
            score -= 2
        if place:
            score += 1
        yield ScoredMention(_excerpt(paper, match, place), score)


def _sentences_and_rows(words: str) -> Iterator[str]:
    for sentence in split_sentences(words):
        yield from sentence.split("\n")


def _excerpt(paper: Paper, match: re.Match[str], place: Place | None) -> Citation:
    """Whole words around the name, which is marked."""
    sentence = match.string
    start = sentence.rfind(" ", 0, max(match.start() - _CONTEXT, 0)) + 1
    end = sentence.find(" ", match.end() + _CONTEXT)
    if end < 0:
        end = len(sentence)
    return Citation(paper, sentence[start:end], (match.start() - start, match.end() - start), place)


def _verb(mentions: Sequence[ScoredMention]) -> str:
    if len(mentions) > 1:
        return "mention"
    return "mentions"


def _own_use_first(mentions: Sequence[ScoredMention]) -> tuple[Citation, ...]:
    ordered = sorted(mentions, key=lambda mention: mention.score, reverse=True)
    return tuple(mention.citation for mention in ordered)
