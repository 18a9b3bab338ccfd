"""Answers questions from abstracts and full texts: by a quotation, a survey, a summary or a comparison."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bot.answers.abstract_evidence import Finding, find_fact
from bot.answers.answer import Answer, AnswerKind, Citation, CitationLabel, Place
from bot.answers.comparisons import compare, short_names
from bot.answers.metadata_answers import Detail, describe_detail
from bot.answers.quoting import LONGEST_REPLY, length_of
from bot.answers.sections import quote_part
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
from bot.search.question import NumberedPart, Question
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway

_PAPERS = 5
_FEWEST_SURVEYED = 3
# A general question needs a high logit: any abstract on its topic holds something that reads like an answer.
_GENERAL_ANSWER_LOGIT = 2.0
# With these leads in the ranking, a question may be, or is, about the first paper alone.
_LEAD = 2.0
CLEAR_LEAD = 3.5
_NEAR_MISS_LOGIT = -2.0
# With this logit, an abstract answers so plainly that the full text is not fetched.
_PLAIN_ANSWER_LOGIT = 3.0
# Two quotations are the same sentence if they share this many of its first characters.
_SAME_START = 60
_REWRITABLE = (AnswerKind.FACT, AnswerKind.SUMMARY, AnswerKind.SURVEY, AnswerKind.COMPARISON)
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
        if not text and fetch:
            problem = fetch(paper)
            if problem:
                return None, problem
            text = self.texts.of(snapshot, paper)
        if text:
            self.texts.note_use(text)
        return text, None

    def with_code(self, snapshot: IndexSnapshot, paper: Paper, fetch: Fetch | None) -> Paper:
        """With the link to its code that its full text gives, if its record has none."""
        if paper.code:
            return paper
        text, _ = self.text_of(snapshot, paper, fetch)
        if not text:
            return paper
        return replace(paper, code=text.content.text.code)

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
        if question.needs_full_text or whole:
            text, problem = self.text_of(snapshot, paper, fetch)
        else:
            text, problem = self.text_of(snapshot, paper)
        if text and question.needs_full_text:
            return self._from_text(snapshot, question, text)

        finding = self._read_abstract(snapshot, question, paper)
        plain_answer = None
        if finding and finding.logit >= _PLAIN_ANSWER_LOGIT and not question.needs_full_text:
            plain_answer = finding.citations[0]
        if not (text or problem or plain_answer):
            text, problem = self.text_of(snapshot, paper, fetch)
        if text:
            return self._from_text(snapshot, question, text, plain_answer)
        return replace(self._from_abstract(question, paper, finding), unread_because=problem)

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
            finding = self._read_abstract(snapshot, question, results.papers[0])
            least_logit = _GENERAL_ANSWER_LOGIT
            if results.lead >= CLEAR_LEAD:
                least_logit = 0
            if finding and finding.logit >= least_logit:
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
        if len(papers) > 1:
            return self._sentence_each(snapshot, papers, aspect)
        (paper,) = papers
        if paper.abstract and not aspect.needs_text:
            fetch = None
        text, problem = self.text_of(snapshot, paper, fetch)
        if text and not paper.abstract:
            paper = replace(paper, abstract=text.content.text.abstract)
        citations = tuple(summarize(paper, text, aspect, name))
        if not citations:
            return replace(_nothing_to_summarize(paper, text), unread_because=problem)
        quotes_text = any(citation.place for citation in citations)
        return Answer(
            AnswerKind.SUMMARY,
            _labelled(citations),
            citations,
            from_full_text=bool(text) and (aspect.needs_text or quotes_text),
            unread_because=problem,
        )

    def side_by_side(
        self, snapshot: IndexSnapshot, papers: Sequence[Paper], asked_by: Mapping[str, str]
    ) -> Answer:
        texts = {}
        for paper in papers:
            texts[paper.id], _ = self.text_of(snapshot, paper)
        names = short_names(papers, asked_by)
        citations = tuple(compare(papers, texts, names))
        paragraphs = []
        for number, paper in enumerate(papers, 1):
            quotations = [citation for citation in citations if citation.paper is paper]
            paragraphs.append(f"{names[paper.id]} [{number}]\n{_labelled(quotations)}")
        return Answer(
            AnswerKind.COMPARISON,
            "\n\n".join(paragraphs),
            citations,
            from_full_text=all(texts.values()),
            names=tuple(names.values()),
        )

    def with_writing(self, answer: Answer, question: str, genre: Genre = Genre.ANSWER) -> Answer:
        """With a language model's paragraph, if there is such a model and it keeps to the papers."""
        if answer.kind not in _REWRITABLE:
            return answer
        if self.writer:
            written = self.writer.write(genre, question, answer.citations)
            cause = "mine gave nothing that I could check"
        else:
            written = None
            cause = "none is set up here"
        if written is None and genre.needs_model:
            caveat = f"{genre.needs_model} takes a language model, and {cause}, so I quote."
            return replace(answer, caveats=(*answer.caveats, caveat))
        return replace(answer, written=written)

    def _read_abstract(self, snapshot: IndexSnapshot, question: Question, paper: Paper) -> Finding | None:
        reader = self.reader.get()
        # An abstract has no "Table 2".
        if reader is None or isinstance(question.part, NumberedPart):
            return None
        return find_fact(snapshot, reader, question, paper)

    def _from_text(
        self,
        snapshot: IndexSnapshot,
        question: Question,
        text: PaperText,
        plain_answer: Citation | None = None,
    ) -> Answer:
        """`plain_answer` is from the abstract, and is quoted first if there is room."""
        assert self.texts
        citations = quote_part(text, question)
        if citations:
            return _quoted_from_text(citations)
        if isinstance(question.part, NumberedPart):
            return _not_in_text(text.paper, f"no {question.part}")
        ranked = rank_passages(self.texts, snapshot.embedder, text, question)
        evidence = find_evidence(text, ranked, self.reader.get(), question)
        best = evidence.citations[0]
        if plain_answer and length_of(plain_answer) + length_of(best) <= LONGEST_REPLY:
            if plain_answer.whole[:_SAME_START] in best.whole:
                return _quoted_from_text(evidence.citations)
            place = Place("Abstract", text.first_page, text.link_to(text.first_page))
            return _quoted_from_text((replace(plain_answer, place=place), best))
        if evidence.logit < 0:
            return _not_in_text(text.paper, "nothing on that")
        return _quoted_from_text(evidence.citations, doubtful=evidence.logit < SURE and not plain_answer)

    def _from_abstract(self, question: Question, paper: Paper, finding: Finding | None) -> Answer:
        if finding and finding.answers:
            return _quoted(finding)
        near_miss = _near_miss(question, paper, finding)
        if near_miss:
            text = "The abstract doesn't say, as far as I can tell. This sentence has words of your question:"
            return Answer(AnswerKind.NOT_STATED, text, (near_miss,))
        if not paper.abstract:
            return _not_stated(paper, _NO_ABSTRACT)
        if not self.reader.get():
            return _not_stated(paper, "The model that reads abstracts is not ready, so I cannot say.")
        return _not_stated(paper, "The abstract doesn't say.")

    def _sentence_each(self, snapshot: IndexSnapshot, papers: Sequence[Paper], aspect: Aspect) -> Answer:
        if aspect not in (Aspect.RESULTS, Aspect.LIMITS):
            aspect = Aspect.ONE_LINE
        citations = []
        for paper in papers:
            text, _ = self.text_of(snapshot, paper)
            summary = summarize(paper, text, aspect)
            if summary:
                citations.append(summary[0])
            else:
                citations.append(Citation(paper, None))
        return Answer(AnswerKind.SURVEY, _numbered(citations), tuple(citations))


def from_record(papers: Sequence[Paper], detail: Detail) -> Answer:
    kind = AnswerKind.NOT_STATED
    lines = []
    for number, paper in enumerate(papers, 1):
        line = describe_detail(paper, detail)
        if line:
            kind = AnswerKind.CATALOGUE
        else:
            line = f"What was loaded about this paper doesn't give {detail}."
        if len(papers) > 1:
            line = f"{number}. {line}"
        lines.append(line)
    return Answer(kind, "\n".join(lines), _takeaways(papers))


def survey(results: Results) -> Answer:
    surveyed = min(max(_FEWEST_SURVEYED, results.close), results.length)
    citations = _takeaways(results.papers[:surveyed])
    return Answer(AnswerKind.SURVEY, _numbered(citations), citations, results)


def _takeaways(papers: Sequence[Paper]) -> tuple[Citation, ...]:
    return tuple(Citation(paper, takeaway(paper)) for paper in papers)


def _near_miss(question: Question, paper: Paper, finding: Finding | None) -> Citation | None:
    """A sentence that almost answered, and has two of the question's terms, or its only one."""
    if finding is None or finding.logit <= _NEAR_MISS_LOGIT:
        return None
    # Words of the title are in any sentence.
    telling_terms = set(question.terms) - set(terms(paper.label))
    if not telling_terms:
        return None
    for citation in finding.citations:
        shared = telling_terms.intersection(terms(citation.whole))
        if len(shared) >= min(len(telling_terms), 2):
            return citation
    return None


def _quoted(finding: Finding) -> Answer:
    text = " ".join(citation.whole for citation in finding.citations)
    return Answer(AnswerKind.FACT, text, finding.citations, doubtful=finding.doubtful)


def _quoted_from_text(citations: tuple[Citation, ...], *, doubtful: bool = False) -> Answer:
    text = "\n\n".join(citation.whole for citation in citations)
    return Answer(AnswerKind.FACT, text, citations, doubtful=doubtful, from_full_text=True)


def _not_stated(paper: Paper, text: str) -> Answer:
    return Answer(AnswerKind.NOT_STATED, text, (Citation(paper, None),))


def _not_in_text(paper: Paper, found: str) -> Answer:
    return replace(_not_stated(paper, f"I read the whole text, and found {found}."), from_full_text=True)


def _nothing_to_summarize(paper: Paper, text: PaperText | None) -> Answer:
    if text:
        return _not_in_text(paper, "no limitations that the authors name")
    if paper.abstract:
        return _not_stated(paper, "The abstract doesn't say what its limits are.")
    return _not_stated(paper, _NO_ABSTRACT)


def _labelled(citations: Sequence[Citation]) -> str:
    lines = []
    for heading, group in groupby(citations, key=_heading):
        quotes = " ".join(citation.whole for citation in group)
        lines.append(f"{heading}: {quotes}")
    return "\n".join(lines)


def _heading(citation: Citation) -> str:
    if citation.label is CitationLabel.REMARK:
        return f"On {citation.remark_on}"
    return str(citation.label)


def _numbered(citations: Sequence[Citation]) -> str:
    lines = []
    for number, citation in enumerate(citations, 1):
        lines.append(f"{citation.quote or citation.paper.label} [{number}]")
    return "\n".join(lines)
