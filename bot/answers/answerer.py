"""Answers from abstracts: one quotation, a few papers, a summary, or papers side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bot.answers.abstract_evidence import Finding, find_fact
from bot.answers.answer import Answer, AnswerKind, Citation, Place
from bot.answers.comparisons import compare, short_names
from bot.answers.metadata_answers import Detail, tell
from bot.answers.quoting import LONGEST_REPLY, length_of
from bot.answers.sections import part_named, quote_part
from bot.answers.summaries import Aspect, summarize
from bot.answers.text_evidence import SURE, find_evidence
from bot.answers.written_answers import Genre, Writer
from bot.models.lazy_loading import Provider
from bot.models.reader import Reader
from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.name_lookup import is_named_in
from bot.search.paper_search import Results, find
from bot.search.passages.ranking import rank_passages
from bot.search.passages.texts import PaperText, Texts
from bot.search.query import Query
from bot.search.question import Question
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway

_PAPERS = 5
_FEWEST_SURVEYED = 3
# A general question needs good odds: any abstract on its topic holds something that reads like an answer.
_GENERAL_ODDS = 2.0
# With these leads in the ranking, a question may be, or is, about the first paper alone.
_LEAD = 2.0
CLEAR_LEAD = 3.5
_NEAR_MISS = -2.0
# With these log odds, an abstract answers so plainly that the full text is not fetched.
_PLAIN_ANSWER = 3.0
_NO_ABSTRACT = "This paper came without an abstract, so I cannot say."


# Gets a paper's full text, and returns the cause if it cannot.
Fetch = Callable[[Paper], str | None]


@dataclass(frozen=True)
class Answerer:
    reader: Provider[Reader]
    writer: Writer | None = None
    texts: Texts | None = None

    def prepare(self) -> None:
        """Load the reader now, so that the first question doesn't wait for it."""
        self.reader.get()

    def text_of(
        self, snapshot: IndexSnapshot, paper: Paper, fetch: Fetch | None = None
    ) -> tuple[PaperText | None, str | None]:
        """The full text, or else why fetching it failed."""
        if not self.texts:
            return None, None
        text = self.texts.of(snapshot, paper)
        problem = fetch(paper) if fetch and not text else None
        text = text or (self.texts.of(snapshot, paper) if fetch and not problem else None)
        if text:
            self.texts.note_use(text)
        return text, problem

    def with_code(self, snapshot: IndexSnapshot, paper: Paper, fetch: Fetch | None) -> Paper:
        """With the link to its code that its full text gives, if its record has none."""
        text = None if paper.code else self.text_of(snapshot, paper, fetch)[0]
        return replace(paper, code=text.content.text.code) if text else paper

    def fact(
        self,
        snapshot: IndexSnapshot,
        question: Question,
        paper: Paper,
        fetch: Fetch | None = None,
        *,
        whole: bool = False,
    ) -> Answer:
        """The text is fetched unless the abstract plainly answers, and `whole` is not asked for."""
        is_detail = question.needs_full_text
        text, problem = self.text_of(snapshot, paper, fetch if is_detail or whole else None)
        finding = None if text and is_detail else self._read(snapshot, question.text, paper)
        is_plain = finding is not None and finding.odds >= _PLAIN_ANSWER and not is_detail
        if not (text or problem or is_plain):
            text, problem = self.text_of(snapshot, paper, fetch)
        if text:
            return self._from_text(snapshot, question.text, text, finding if is_plain else None)
        return replace(
            self._from_abstract(question.text, paper, None if part_named(question.text) else finding),
            unread_because=problem,
        )

    def _from_text(
        self, snapshot: IndexSnapshot, question: str, text: PaperText, plain: Finding | None
    ) -> Answer:
        assert self.texts
        nothing = (Citation(text.paper, None),)
        if citations := quote_part(text, question):
            return Answer(AnswerKind.FACT, _joined(citations), citations, from_full_text=True)
        if part := part_named(question):
            return Answer(
                AnswerKind.NOT_STATED,
                f"I read the whole text, and found no {part}.",
                nothing,
                from_full_text=True,
            )
        ranked = rank_passages(self.texts, snapshot.embedder, text, question)
        evidence = find_evidence(text, ranked, self.reader.get(), question)
        citations = evidence.citations
        if plain and length_of(plain.citations[0]) + length_of(citations[0]) <= LONGEST_REPLY:
            said = replace(
                plain.citations[0], place=Place("Abstract", page := text.first_page, text.link_to(page))
            )
            citations = citations if (said.quote or "")[:60] in citations[0].whole else (said, citations[0])
        elif evidence.odds < 0:
            return Answer(
                AnswerKind.NOT_STATED,
                "I read the whole text, and found nothing on that.",
                nothing,
                from_full_text=True,
            )
        doubtful = evidence.odds < SURE and not plain
        return Answer(AnswerKind.FACT, _joined(citations), citations, doubtful=doubtful, from_full_text=True)

    def _from_abstract(self, question: str, paper: Paper, finding: Finding | None) -> Answer:
        if finding and finding.answers:
            return _quoted(finding)
        text = "The abstract doesn't say."
        if finding and (related := _with_words_of(question, finding)):
            text = "The abstract doesn't say, as far as I can tell. This sentence has words of your question:"
            return Answer(AnswerKind.NOT_STATED, text, (related,))
        if not paper.abstract:
            text = _NO_ABSTRACT
        elif not self.reader.get():
            text = "The model that reads abstracts is not ready, so I cannot say."
        return Answer(AnswerKind.NOT_STATED, text, (Citation(paper, None),))

    def research(
        self, snapshot: IndexSnapshot, query: Query, question: Question, fetch: Fetch | None = None
    ) -> Answer:
        """For a question that names no paper: what one paper says, if it stands out, or else several."""
        results = find(snapshot, query, _PAPERS)
        if results.named:
            return replace(self.summary(snapshot, results.papers[:1], Aspect.GIST), results=results)
        if results.papers and is_named_in(snapshot, results.papers[0], query.topic):
            return replace(self.fact(snapshot, question, results.papers[0], fetch), results=results)
        if not results.confident:
            return Answer(AnswerKind.NOTHING, "Nothing in this library answers that.", results=results)
        if results.lead >= _LEAD:
            finding = self._read(snapshot, question.text, results.papers[0])
            if finding and finding.odds >= (0 if results.lead >= CLEAR_LEAD else _GENERAL_ODDS):
                return replace(_quoted(finding), results=results)
        return survey(results)

    def summary(
        self,
        snapshot: IndexSnapshot,
        papers: Sequence[Paper],
        aspect: Aspect,
        name: str = "",
        fetch: Fetch | None = None,
    ) -> Answer:
        """`name` is what the paper was asked for by. Of several papers, it gives a sentence each."""
        if papers[1:]:
            aspect = aspect if aspect in (Aspect.RESULTS, Aspect.LIMITS) else Aspect.ONE_LINE
            each = (summarize(paper, self.text_of(snapshot, paper)[0], aspect)[:1] for paper in papers)
            citations = tuple(
                found[0] if found else Citation(p, None) for p, found in zip(papers, each, strict=True)
            )
            return Answer(AnswerKind.SURVEY, _cited(citations), citations)
        (paper,) = papers
        text, problem = self.text_of(
            snapshot, paper, fetch if aspect.needs_text or not paper.abstract else None
        )
        if text and not paper.abstract:
            paper = replace(paper, abstract=text.content.text.abstract)
        if citations := tuple(summarize(paper, text, aspect, name)):
            was_read = bool(text) and (aspect.needs_text or any(citation.place for citation in citations))
            return Answer(
                AnswerKind.SUMMARY,
                _labelled(citations),
                citations,
                from_full_text=was_read,
                unread_because=problem,
            )
        said = "The abstract doesn't say what its limits are." if paper.abstract else _NO_ABSTRACT
        said = "I read the whole text, and found no limitations that the authors name." if text else said
        return Answer(
            AnswerKind.NOT_STATED,
            said,
            (Citation(paper, None),),
            from_full_text=bool(text),
            unread_because=problem,
        )

    def side_by_side(
        self, snapshot: IndexSnapshot, papers: Sequence[Paper], asked_by: Mapping[str, str]
    ) -> Answer:
        texts, names = (
            {paper.id: self.text_of(snapshot, paper)[0] for paper in papers},
            short_names(papers, asked_by),
        )
        citations = tuple(compare(papers, texts, names))
        told = "\n\n".join(
            f"{names[paper.id]} [{number}]\n{_labelled([c for c in citations if c.paper is paper])}"
            for number, paper in enumerate(papers, 1)
        )
        return Answer(
            AnswerKind.COMPARISON,
            told,
            citations,
            from_full_text=all(texts.values()),
            names=tuple(names.values()),
        )

    def with_writing(self, answer: Answer, question: str, genre: Genre = Genre.ANSWER) -> Answer:
        """With a language model's paragraph, if there is such a model and it keeps to the papers."""
        if answer.shape not in (
            AnswerKind.FACT,
            AnswerKind.SUMMARY,
            AnswerKind.SURVEY,
            AnswerKind.COMPARISON,
        ):
            return answer
        written = self.writer.write(genre, question, answer.citations) if self.writer else None
        if written is None and genre.needs_model:
            why = "none is set up here" if not self.writer else "mine gave nothing that I could check"
            return replace(
                answer,
                caveats=(
                    *answer.caveats,
                    f"{genre.needs_model} takes a language model, and {why}, so I quote.",
                ),
            )
        return replace(answer, written=written)

    def _read(self, snapshot: IndexSnapshot, question: str, paper: Paper) -> Finding | None:
        reader = self.reader.get()
        return find_fact(snapshot, reader, question, paper) if reader else None


def from_record(papers: Sequence[Paper], detail: Detail) -> Answer:
    told = [tell(paper, detail) for paper in papers]
    lines = [each or f"What was loaded about this paper doesn't give {detail}." for each in told]
    if len(papers) > 1:
        lines = [f"{number}. {line}" for number, line in enumerate(lines, 1)]
    citations = tuple(Citation(paper, takeaway(paper)) for paper in papers)
    return Answer(AnswerKind.CATALOGUE if any(told) else AnswerKind.NOT_STATED, "\n".join(lines), citations)


def survey(results: Results) -> Answer:
    papers = results.papers[: min(max(_FEWEST_SURVEYED, results.close), results.length)]
    citations = tuple(Citation(paper, takeaway(paper)) for paper in papers)
    return Answer(AnswerKind.SURVEY, _cited(citations), citations, results)


def _with_words_of(question: str, finding: Finding) -> Citation | None:
    """For a near miss. Words of the title are in any sentence."""
    asked = set(terms(question)) - set(terms(finding.citations[0].paper.label))
    least = min(len(asked), 2) or 1
    having = (c for c in finding.citations if len(asked.intersection(terms(c.quote or ""))) >= least)
    return next(having, None) if finding.odds > _NEAR_MISS else None


def _quoted(finding: Finding) -> Answer:
    text = " ".join(citation.quote or "" for citation in finding.citations)
    return Answer(AnswerKind.FACT, text, finding.citations, doubtful=finding.doubtful)


def _labelled(citations: Sequence[Citation]) -> str:
    parts = groupby(citations, key=lambda citation: citation.label)
    return "\n".join(f"{label}: {' '.join(citation.whole for citation in part)}" for label, part in parts)


def _joined(citations: Sequence[Citation]) -> str:
    return "\n\n".join(citation.whole for citation in citations)


def _cited(citations: tuple[Citation, ...]) -> str:
    return "\n".join(f"{c.quote or c.paper.label} [{number}]" for number, c in enumerate(citations, 1))
