"""A passage as a citation: its words, which of them answer, and where they stand."""

import re

from bot.answers.answer import Citation, Place
from bot.models.reader import AnswerSpan
from bot.papers.full_text import CELL_BREAK, Block
from bot.papers.terms import terms
from bot.search.passages.cue_patterns import CUE_PATTERNS
from bot.search.passages.splitting import Passage
from bot.search.passages.texts import PaperText
from bot.search.question import Question

# Of all quotations together, in characters.
LONGEST_REPLY = 900
# Below this logit, the reader's words are a guess.
_LEAST_MARKED_LOGIT = -4.0
_WORD = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")


def cite(
    text: PaperText,
    passage: Passage,
    question: Question,
    span: AnswerSpan | None = None,
    room: int = LONGEST_REPLY,
) -> Citation:
    """With the words that answer marked."""
    if passage.is_table:
        return _cite_table(text, passage, question, room)
    if span and span.logit > _LEAST_MARKED_LOGIT:
        highlight: tuple[int, int] | None = span.start, span.end
    else:
        highlight = _matching_words(passage.text, question)
    if highlight is None:
        return cite_whole(text, passage)
    start, _ = highlight
    return Citation(text.paper, passage.text, highlight, place_of(text, passage, start))


def cite_whole(text: PaperText, passage: Passage) -> Citation:
    return Citation(text.paper, passage.text, place=place_of(text, passage))


def place_of(text: PaperText, passage: Passage, offset: int = 0) -> Place:
    """Of that character of the passage, which may run over two pages."""
    page = passage.page_at(offset)
    return Place(passage.section.name, page, text.link_to(page))


def length_of(citation: Citation) -> int:
    return len(citation.quote or "") + len(citation.caption) + len(citation.heads)


def _shortened(words: str, room: int) -> str:
    """Its start, up to the end of a sentence if one is near, and else of a word."""
    if len(words) <= room:
        return words
    sentence_end = words.rfind(". ", room // 3, room)
    if sentence_end > 0:
        return words[: sentence_end + 1]
    whole_words, _, _ = words[:room].rpartition(" ")
    return whole_words


def _cite_table(text: PaperText, passage: Passage, question: Question, room: int) -> Citation:
    """The row that fits the question best, and as many of its neighbours as there is room for."""
    table = passage.block
    caption = _shortened(table.text, room // 3)
    heads = "\n".join(table.heads)[: room // 3]
    room -= len(caption) + len(heads)
    best = max(range(passage.start, passage.end), key=lambda row: _shared_terms(table.rows[row], question))
    first, end = _rows_around(table, best, room)
    quote = "\n".join(table.rows[first:end])[:room]

    highlight = None
    if _shared_terms(table.rows[best], question):
        row_start = sum(len(row) + 1 for row in table.rows[first:best])
        cell_start, cell_end = _answering_cell(table, table.rows[best], question)
        highlight = row_start + cell_start, min(row_start + cell_end, len(quote))
    return Citation(text.paper, quote, highlight, place_of(text, passage), caption, heads)


def _shared_terms(words: str, question: Question) -> int:
    return len(set(terms(words)).intersection(question.terms))


def _rows_around(table: Block, row: int, room: int) -> tuple[int, int]:
    first = row
    end = row + 1
    for _ in table.rows:
        if end < len(table.rows) and len("\n".join(table.rows[first : end + 1])) <= room:
            end += 1
        if first > 0 and len("\n".join(table.rows[first - 1 : end])) <= room:
            first -= 1
    return first, end


def _answering_cell(table: Block, row: str, question: Question) -> tuple[int, int]:
    """Under the one column that the question names, or else the whole row."""
    cells = row.split(CELL_BREAK)
    named_columns = []
    for column, head in enumerate(_column_heads(table, len(cells))):
        # The first column names the rows.
        if column > 0 and _shared_terms(head, question):
            named_columns.append(column)
    if len(named_columns) != 1:
        return 0, len(row)
    (column,) = named_columns
    start = sum(len(cell) + len(CELL_BREAK) for cell in cells[:column])
    return start, start + len(cells[column])


def _column_heads(table: Block, columns: int) -> list[str]:
    """From the lowest head line that has a cell for each column."""
    for line in reversed(table.heads):
        heads = line.split(CELL_BREAK)
        if len(heads) == columns:
            return heads
    return []


def _matching_words(quote: str, question: Question) -> tuple[int, int] | None:
    """The longest stretch of the question's own words, or else the words that answer its cue."""
    longest_run = _longest_run(quote, question)
    for cue in question.cues:
        match = CUE_PATTERNS[cue].answer.search(quote)
        if match and (cue.is_detail or longest_run is None):
            return match.start(), _end_of_word(quote, match.end())
    return longest_run


def _longest_run(quote: str, question: Question) -> tuple[int, int] | None:
    longest = None
    longest_length = 0
    run_start = 0
    run_end = None
    for word in _WORD.finditer(quote):
        if not _shared_terms(word[0], question):
            continue
        if run_end is None or word.start() - run_end > 1:
            run_start = word.start()
        run_end = word.end()
        if run_end - run_start > longest_length:
            longest = run_start, run_end
            longest_length = run_end - run_start
    return longest


def _end_of_word(quote: str, position: int) -> int:
    for word in _WORD.finditer(quote):
        if word.end() >= position:
            return word.end()
    return position
