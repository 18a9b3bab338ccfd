"""Which papers use or mention something, by their full texts or else their abstracts."""

import re
from collections.abc import Sequence

import numpy as np

from bot.answers.answer import Answer, AnswerKind, Citation, Place, count
from bot.papers.record import Paper
from bot.papers.sentences import sentence_places
from bot.papers.terms import terms
from bot.search.filters import Filters
from bot.search.method_origin import name_pattern
from bot.search.paper_search import by_prestige
from bot.search.passages.texts import PaperText, Texts
from bot.search.snapshot import IndexSnapshot

_SHOWN = 6
# Each takes some hundredths of a second.
_MOST_READ = 30
_AROUND = 130
_OWN_USE = re.compile(r"\b(?:we|our)\b", re.I)
_OTHERS_WORK = re.compile(r"related|background|introduction|previous|prior", re.I)


def mentions_among(
    texts: Texts | None, snapshot: IndexSnapshot, name: str, papers: Sequence[Paper]
) -> Answer:
    read = {paper.id: texts.of(snapshot, paper) if texts else None for paper in papers}
    found = [each for paper in papers if (each := best_mention(paper, read[paper.id], name))]
    whole = sum(map(bool, read.values()))
    basis = f"I could read the full text of {whole} of them" + (
        "." if whole == len(papers) else ", and the others' abstracts."
    )
    verdict = f"{len(found) or 'None'} of these {count(len(papers))} {_verb(found)} {name}."
    return Answer(
        AnswerKind.MENTIONS if found else AnswerKind.NOTHING, f"{verdict} {basis}", _own_use_first(found)
    )


def mentions_anywhere(texts: Texts | None, snapshot: IndexSnapshot, name: str, filters: Filters) -> Answer:
    catalogue, wanted = snapshot.catalogue, terms(name) or [""]
    allowed = filters.mask(catalogue)

    def passing(rows: set[int]) -> list[int]:
        kept = [row for row in rows if allowed is None or allowed[row]]
        return list(map(int, by_prestige(catalogue, np.array(sorted(kept), dtype=np.int32))))

    in_texts = passing(texts.rows_with(snapshot, wanted) if texts else set())
    rows = list(dict.fromkeys(in_texts + passing(set(catalogue.keywords.rows_with_all(wanted).tolist()))))
    papers = snapshot.papers(rows[:_MOST_READ])
    found = [
        each
        for paper in papers
        if (each := best_mention(paper, texts.of(snapshot, paper) if texts else None, name))
    ]
    readable, total = len(passing(texts.rows_with(snapshot) if texts else set())), len(catalogue)
    total = total if allowed is None else int(allowed.sum())
    number = (
        f"At least {count(len(found))}" if rows[_MOST_READ:] else count(len(found)) if found else "No paper"
    )
    basis = f"I could read the full text of {readable:,} of {count(total)}, and the others' abstracts."
    verdict = f"{number} {_verb(found)} {name}. {basis}"
    return Answer(
        AnswerKind.MENTIONS if found else AnswerKind.NOTHING, verdict, _own_use_first(found)[:_SHOWN]
    )


def _verb(found: Sequence[object]) -> str:
    return "mention" if found[1:] else "mentions"


def _own_use_first(found: list[tuple[int, Citation]]) -> tuple[Citation, ...]:
    return tuple(citation for _, citation in sorted(found, key=lambda each: -each[0]))


def best_mention(paper: Paper, text: PaperText | None, name: str) -> tuple[int, Citation] | None:
    """The sentence that most looks like the authors' own use of it, after how much it does."""
    pattern = re.compile(name_pattern(name, alone=False), re.I)
    stretches: list[tuple[str, Place | None, str]] = [(paper.abstract or "", None, "")]
    for passage in text.content.passages if text else ():
        if text and (found := pattern.search(passage.text)):
            page = passage.block.page_at(0 if passage.is_table else passage.start + found.start())
            stretches.append(
                (passage.text, Place(passage.section.name, page, text.link_to(page)), passage.path)
            )
    mentions = []
    for words, place, path in stretches:
        for sentence in (
            line for start, end in sentence_places(words) for line in words[start:end].split("\n")
        ):
            if found := pattern.search(sentence):
                start = sentence.rfind(" ", 0, max(found.start() - _AROUND, 0)) + 1
                end = sentence.find(" ", found.end() + _AROUND)
                marked = found.start() - start, found.end() - start
                merit = (
                    2 * bool(_OWN_USE.search(sentence)) - 2 * bool(_OTHERS_WORK.search(path)) + bool(place)
                )
                mentions.append(
                    (merit, Citation(paper, sentence[start : end if end > 0 else None], marked, place))
                )
    return max(mentions, key=lambda each: each[0], default=None)
