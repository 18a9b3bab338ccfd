"""Reading and asking full texts as `paperbot ingest` and `ask --paper` do, beside the plain stack.

    python -m benchmarks.fulltext [pdfs] [qasper] [speed] [many] [--no-plain]

Leave the machine idle for the last two.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import cycle, groupby
from pathlib import Path
from statistics import mean, median

import numpy as np

from adapters.cli.wiring import Parts
from benchmarks.labels import DEVELOPMENT, SEARCH_KINDS, read_labels
from benchmarks.libraries import kept_settings, offline_operator
from benchmarks.plain_reading import PlainReading
from benchmarks.tables import print_table
from benchmarks.texts import (
    PDFS,
    Question,
    as_markdown,
    pdf_headings,
    pdf_index,
    pdf_questions,
    qasper_papers,
    qasper_questions,
)
from benchmarks.timing import in_own_process, seconds, seconds_each
from bot.answers.answer import Answer, Citation
from bot.chat.paper.questions import answer_text
from bot.clock import utc_now
from bot.papers.normalization import normalize_key
from bot.papers.record import Paper
from bot.search.passages.index import MOST_EMBEDDED_TEXTS, PassageVector
from bot.sources.texts.pdf import read_pdf
from bot.store.texts import Origin, save_text
from tests.harness.command_line import environment_for, run_paperbot
from tests.harness.parts import search, serving, settings_for

# One has no text layer, and the other's is gibberish.
_UNREADABLE = ("aistats-1999-frey.pdf", "aistats-1999-attias.pdf")
_TWENTY_PAGES = ("emnlp-2024-zhuang.pdf", "icml-2024-eldele.pdf")
_MANY = 2000
_TURNS = 3
Rows = list[list[str]]


@contextmanager
def loaded(*arguments: object) -> Iterator[tuple[Parts, dict[str, Paper]]]:
    """A new library, and its papers by their titles' keys."""
    with tempfile.TemporaryDirectory() as name:
        settings = settings_for(Path(name))
        run_paperbot(settings, "ingest", *arguments)
        with serving(settings) as parts:
            snapshot = parts.library.snapshot()
            yield (
                parts,
                {normalize_key(p.title or ""): p for p in snapshot.papers(range(len(snapshot.catalogue)))},
            )


def ask(parts: Parts, paper: Paper, question: str) -> Answer:
    return answer_text(offline_operator(parts), question, about=paper.id).answer


def quoted(answer: Answer) -> Sequence[Citation]:
    return answer.citations if answer.answered else ()


def f1(found: set, right: set) -> float:
    return 2 * len(found & right) / (len(found) + len(right)) if found or right else 1.0


def share(values: Sequence[bool]) -> str:
    return f"{mean(values):.1%} of {len(values)}" if values else ""


def pdfs(plain: PlainReading | None) -> Rows:
    index, questions = [row for row in pdf_index() if row["file"] not in _UNREADABLE], pdf_questions()
    with loaded(*(PDFS / row["file"] for row in index)) as (parts, by_title):
        papers = {row["file"]: by_title.get(normalize_key(row["title"])) for row in index}
        named = [
            bool(paper)
            and normalize_key(row["first_author"]) in normalize_key([*paper.authors, "Anonymous"][0])
            for row, paper in zip(index, papers.values(), strict=True)
        ]
        found = {
            (file, normalize_key(section.heading))
            for file in pdf_headings()
            for section in parts.texts.of(parts.library.snapshot(), papers[file]).content.text.sections
            if section.level == 1 and not section.is_appendix and section.heading not in ("", "Abstract")
        }
        answers = [(each, ask(parts, papers[each.paper], each.text)) for each in questions]
    headings = {(file, normalize_key(heading)) for file, every in pdf_headings().items() for heading in every}
    pages = [
        (each, [c.place and c.place.page for c in quoted(answer) if each.is_answered_by(c.whole)])
        for each, answer in answers
        if not each.is_unanswerable
    ]
    plain_pages = []
    for file, asked in groupby((each for each, _ in pages if plain), lambda each: each.paper):
        plain.load_pdf((PDFS / file).read_bytes())
        plain_pages += [
            (q, [n + 1 for n, text in plain.ask(q.text) if q.is_answered_by(text)]) for q in asked
        ]
    wary = [(each.is_unanswerable, not answer.answered or answer.doubtful) for each, answer in answers]
    return [
        ["PDFs: right title and first author", share(named), ""],
        ["top-level headings, F1", f"{f1(found, headings):.3f}", ""],
        [
            "the reply holds the answer",
            *(share([bool(at) for _, at in stack]) for stack in (pages, plain_pages)),
        ],
        [
            "of those, the page is right",
            *(
                share([not set(at).isdisjoint(q.pages) for q, at in stack if at])
                for stack in (pages, plain_pages)
            ),
        ],
        ["unanswerable: declined or doubtful", share([was for is_open, was in wary if is_open]), ""],
        ["answerable: declined or doubtful", share([was for is_open, was in wary if not is_open]), ""],
    ]


def paragraphs_of(name: str) -> list[str]:
    paper = qasper_papers()[name]
    body = [text for section in paper["sections"] for text in section["paragraphs"]]
    return [paper["abstract"], *body, *(f"FLOAT SELECTED: {caption}" for caption in paper["captions"] or ())]


def qasper(plain: PlainReading | None) -> Rows:
    questions, ours, theirs = sorted(qasper_questions(kept=True), key=lambda each: each.paper), [], []
    with tempfile.TemporaryDirectory() as folder:
        for name in {each.paper for each in questions}:
            Path(folder, f"{name}.md").write_text(as_markdown(qasper_papers()[name]), "utf-8")
        with loaded("--full-text", folder) as (parts, by_title):
            for each in questions:
                paper = by_title.get(normalize_key(qasper_papers()[each.paper]["title"]))
                quotes = (
                    [normalize_key(c.quote or "") for c in quoted(ask(parts, paper, each.text))]
                    if paper
                    else []
                )
                texts = paragraphs_of(each.paper)
                ours.append(
                    [
                        next((text for text in texts if quote in normalize_key(text)), quote)
                        for quote in quotes
                    ]
                )
    for name, asked in groupby(questions if plain else (), lambda each: each.paper):
        plain.load(texts := paragraphs_of(name))
        theirs += [[texts[number] for number, _ in plain.ask(each.text)] for each in asked]

    def has_paragraph(question: Question) -> bool:
        body = {
            text for section in qasper_papers()[question.paper]["sections"] for text in section["paragraphs"]
        }
        return not question.is_unanswerable and any(body.intersection(marked) for marked in question.evidence)

    def among_two(stack: list[list[str]], counted: Callable[[Question], bool]) -> str:
        pairs = zip(questions, stack, strict=False)
        return share([any({*found} & {*marked} for marked in q.evidence) for q, found in pairs if counted(q)])

    def evidence_f1(stack: list[list[str]], kept: int) -> str:
        best = [
            max(f1({*found[:kept]}, {*marked}) for marked in q.evidence)
            for q, found in zip(questions, stack, strict=False)
        ]
        return f"{mean(best):.3f}" if best else ""

    return [
        [
            "QASPER: a marked paragraph among two quotations",
            *(among_two(s, has_paragraph) for s in (ours, theirs)),
        ],
        [
            "the same, with questions whose evidence is no paragraph",
            *(among_two(s, lambda q: not q.is_unanswerable) for s in (ours, theirs)),
        ],
        ["Evidence-F1, of all that is quoted", *(evidence_f1(s, 2) for s in (ours, theirs))],
        ["Evidence-F1, of the first quotation", *(evidence_f1(s, 1) for s in (ours, theirs))],
    ]


def speed(plain: PlainReading | None) -> Rows:
    """Both stacks have their models loaded."""
    first, theirs, later = [], [], []
    with tempfile.TemporaryDirectory() as name:
        shutil.copytree(kept_settings("listings").paperbot_data_dir, name, dirs_exist_ok=True)
        with serving(settings_for(Path(name))) as parts:
            snapshot = parts.library.snapshot()
            ask(parts, snapshot.papers([0])[0], "what do they propose?")

            def first_answer(paper: Paper, content: bytes, question: str) -> None:
                with parts.database.write() as session:
                    save_text(
                        session,
                        paper.id,
                        read_pdf(content),
                        Origin.LOADED,
                        utc_now(),
                        parts.settings.text_room,
                    )
                assert ask(parts, paper, question).from_full_text

            def plain_answer(content: bytes, question: str) -> None:
                plain.load_pdf(content)
                plain.ask(question)

            for paper, file in zip(snapshot.papers([1, 2]), _TWENTY_PAGES, strict=True):
                content = (PDFS / file).read_bytes()
                question, *more = [each.text for each in pdf_questions() if each.paper == file]
                first.append(seconds(partial(first_answer, paper, content, question)))
                theirs += [seconds(partial(plain_answer, content, question))] if plain else []
                later += seconds_each(partial(ask, parts, paper), more)
            searched = median(seconds_each(lambda text: search(snapshot, text, 5), searches()))
    beside = f"{mean(theirs):.1f} s, {mean(theirs) / mean(first):.1f}× as long" if theirs else ""
    return [
        ["from a 20-page PDF's bytes to the first answer", f"{mean(first):.2f} s", beside],
        ["a later question", f"{1000 * median(later):.0f} ms, {median(later) / searched:.0f} searches", ""],
    ]


def searches() -> list[str]:
    return [each.query for each in read_labels(DEVELOPMENT, []) if each.kind in SEARCH_KINDS]


def give_texts(parts: Parts) -> None:
    """The PDFs' texts over and over, with random vectors: only their number and size count here."""
    texts, snapshot = (
        [read_pdf((PDFS / file).read_bytes()) for file in pdf_headings()],
        parts.library.snapshot(),
    )
    papers, random = snapshot.papers(range(_MANY)), np.random.default_rng(0)
    with parts.database.write() as session:
        for paper, text in zip(papers, cycle(texts)):
            save_text(
                session,
                paper.id,
                replace(text, title=paper.id),
                Origin.LOADED,
                utc_now(),
                parts.settings.text_room,
            )
    parts.texts.index.open(snapshot.embedder.key)
    for paper in papers[-MOST_EMBEDDED_TEXTS:]:
        text = parts.texts.of(snapshot, paper)
        vectors = random.normal(size=(len(text.content.passages), snapshot.vectors.matrix.shape[1]))
        words = snapshot.embedder.embed_papers([paper.passage[:450]])[0].packed_words()
        parts.texts.index.add(paper.id, text.stored.digest, [PassageVector(each, words) for each in vectors])


def many(plain: PlainReading | None) -> Rows:
    with tempfile.TemporaryDirectory() as name:
        folders = [shutil.copytree(kept_settings("lab").paperbot_data_dir, Path(name, each)) for each in "ab"]
        with serving(settings_for(folders[1])) as parts:
            give_texts(parts)
            papers = parts.library.snapshot().papers(range(_MANY - 20, _MANY))
        task = {
            "questions": [f"/paper which baselines does {paper.title} compare with?" for paper in papers],
            "searches": [f"/paper {text}" for text in searches()],
        }
        runs = [
            in_own_process(
                "benchmarks.chatting", task, env=environment_for(settings_for(folder)), cwd=folder
            )["searches"]
            for folder in folders * _TURNS
        ]
    times = [median(taken for run in runs[n::2] for taken in run["seconds"]) for n in (0, 1)]
    memory = [max(run["megabytes"] for run in runs[n::2]) for n in (0, 1)]
    return [
        [f"a search with {_MANY:,} texts loaded, beside none", f"{times[1] / times[0]:.2f}×", ""],
        ["peak memory, likewise", f"{memory[1]:.0f} MB, {memory[1] / memory[0]:.2f}×", ""],
    ]


def main() -> None:
    known = {part.__name__: part for part in (pdfs, qasper, speed, many)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(known))
    parser.add_argument("--no-plain", action="store_true")
    arguments = parser.parse_args()
    plain = None if arguments.no_plain else PlainReading()
    for name in arguments.parts:
        print_table(name, ["", "paperbot", "plain"], known[name](plain))


if __name__ == "__main__":
    main()
