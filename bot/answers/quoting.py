"""A passage as a citation: its words, which of them answer, and where they stand."""

import re
from dataclasses import replace

from bot.answers.answer import Citation, Place
from bot.models.reader import AnswerSpan
from bot.papers.full_text import CELL_BREAK, Block
from bot.papers.terms import terms
from bot.search.passages.question_cues import cues_of
from bot.search.passages.splitting import Passage
from bot.search.passages.texts import PaperText

# Of all quotations together, in characters.
LONGEST_REPLY = 900
# Below these log odds, the reader's words are a guess.
_MARKED = -4.0
_WORD = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")


def cite(
    text: PaperText,
    passage: Passage,
    question: str = "",
    span: AnswerSpan | None = None,
    room: int = LONGEST_REPLY,
) -> Citation:
    if passage.is_table:
        return _cite_table(text, passage, question, room)
    marked = (
        (span.start, span.end) if span and span.odds > _MARKED else _matching_words(passage.text, question)
    )
    page = passage.block.page_at(passage.start + (marked[0] if marked else 0))
    return Citation(text.paper, passage.text, marked, Place(passage.section.name, page, text.link_to(page)))


def length_of(citation: Citation) -> int:
    return len(citation.quote or "") + len(citation.caption) + len(citation.heads)


def shortened(words: str, room: int) -> str:
    """Its start, up to the end of a sentence if one is near, and else of a word."""
    if len(words) <= room:
        return words
    sentence_end = words.rfind(". ", room // 3, room)
    return words[: sentence_end + 1] if sentence_end > 0 else words[:room].rpartition(" ")[0]


def _cite_table(text: PaperText, passage: Passage, question: str, room: int) -> Citation:
    """The row that fits the question best, and as many of its neighbours as there is room for."""
    table, asked = passage.block, set(terms(question))
    caption, heads = shortened(table.text, room // 3), "\n".join(table.heads)[: room // 3]
    room -= len(caption) + len(heads)
    best = max(
        range(passage.start, passage.end), key=lambda row: len(asked.intersection(terms(table.rows[row])))
    )
    first, last = best, best + 1
    for _ in table.rows:
        if last < len(table.rows) and len("\n".join(table.rows[first : last + 1])) <= room:
            last += 1
        if first and len("\n".join(table.rows[first - 1 : last])) <= room:
            first -= 1
    quote = "\n".join(table.rows[first:last])[:room]
    start = sum(len(row) + 1 for row in table.rows[first:best])
    marked = _answering_cell(table, table.rows[best], asked)
    place = Place(passage.section.name, table.page, text.link_to(table.page))
    citation = Citation(text.paper, quote, place=place, caption=caption, heads=heads)
    return (
        replace(citation, highlight=(start + marked[0], min(start + marked[1], len(quote))))
        if marked
        else citation
    )


def _answering_cell(table: Block, row: str, asked: set[str]) -> tuple[int, int] | None:
    """Under the one column that the question names, or else the whole row, if it names that."""
    if asked.isdisjoint(terms(row)):
        return None
    cells = row.split(CELL_BREAK)
    heads = next(
        (each for head in reversed(table.heads) if len(each := head.split(CELL_BREAK)) == len(cells)), []
    )
    named = [column for column, head in enumerate(heads) if column and not asked.isdisjoint(terms(head))]
    if len(named) != 1:
        return 0, len(row)
    start = sum(len(cell) + len(CELL_BREAK) for cell in cells[: named[0]])
    return start, start + len(cells[named[0]])


def _matching_words(quote: str, question: str) -> tuple[int, int] | None:
    """The longest stretch of the question's own words, or else the words that its kind wants."""
    asked, runs = set(terms(question)), list[tuple[int, int]]()
    for word in _WORD.finditer(quote):
        if not asked.isdisjoint(terms(word[0])):
            is_next = runs and word.start() - runs[-1][1] <= 1
            runs.append((runs[-1][0] if is_next else word.start(), word.end()))
    for cue in cues_of(question):
        if (found := cue.answer.search(quote)) and (cue.is_detail or not runs):
            return found.start(), next(
                (w.end() for w in _WORD.finditer(quote) if w.end() >= found.end()), found.end()
            )
    return max(runs, key=lambda run: run[1] - run[0], default=None)
