"""The typed answer to a question's intent. Chat and `paperbot ask` both come through here."""

from dataclasses import replace

from bot.answers import counts
from bot.answers.answer import Answer, AnswerKind, coverage
from bot.answers.answerer import Answerer, Fetch, from_record
from bot.answers.mentions import best_mention, mentions_among, mentions_anywhere
from bot.answers.metadata_answers import Detail
from bot.answers.summaries import Aspect
from bot.answers.written_answers import Genre
from bot.chat.constraints import supported, unloaded_venues
from bot.chat.paper.question_subject import subject_of
from bot.chat.paper_references import papers_of
from bot.clock import utc_now
from bot.errors import PaperbotError
from bot.intents.conversation import Conversation
from bot.intents.intent import (
    Abstract,
    Ask,
    Clarify,
    Compare,
    Count,
    Coverage,
    Find,
    LookUp,
    Mentions,
    Named,
    Overview,
    Research,
    Show,
    SmallTalk,
    Summarize,
    TopAuthors,
    Trend,
)
from bot.intents.question_parser import parse_question
from bot.intents.understanding import question_about, understand
from bot.papers.record import Paper
from bot.search.name_lookup import speaks_of
from bot.search.paper_search import Results
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot
from bot.tools.refusals import NotInLibrary

QuestionIntent = Ask | Research | Summarize | LookUp | Compare | Count | TopAuthors | Mentions
_MOST_COMPARED = 5
_GENRES = {Aspect.SIMPLE: Genre.SIMPLE, Aspect.DISCUSSION: Genre.DISCUSSION}


def answer_to(
    question: QuestionIntent,
    conversation: Conversation,
    snapshot: IndexSnapshot,
    answerer: Answerer,
    fetch: Fetch | None = None,
) -> Answer:
    """Raises PaperbotError, such as NotInLibrary."""
    match question:
        case Ask():
            paper = _asked_about(question, conversation, snapshot, answerer)
            return answerer.fact(
                snapshot, parse_question(question.question), paper, fetch, whole=question.whole
            )
        case Mentions(among=()):
            return mentions_anywhere(answerer.texts, snapshot, question.name, question.filters)
        case Mentions():
            papers = papers_of(snapshot, conversation, question.among)
            return mentions_among(answerer.texts, snapshot, question.name, papers)
        case Research():
            query, unmet = supported(question.query, snapshot.catalogue)
            return replace(
                answerer.research(snapshot, query, parse_question(query.topic), fetch), caveats=tuple(unmet)
            )
        case Summarize():
            name = first.query.topic if isinstance(first := question.papers[0], Named) else ""
            papers = _summarized(question, name, conversation, snapshot)
            return answerer.summary(snapshot, papers, question.aspect, name, fetch)
        case LookUp():
            papers = papers_of(snapshot, conversation, question.papers)
            if question.detail is Detail.CODE:
                papers = [
                    answerer.with_code(snapshot, paper, None if papers[1:] else fetch) for paper in papers
                ]
            return from_record(papers, question.detail)
        case Compare():
            return _comparison(question, conversation, snapshot, answerer)
    return _counted(question, snapshot)


def genre_of(question: QuestionIntent) -> Genre:
    if isinstance(question, Summarize):
        return _GENRES.get(question.aspect, Genre.SUMMARY if question.aspect is Aspect.GIST else Genre.ANSWER)
    return Genre.COMPARISON if isinstance(question, Compare) else Genre.ANSWER


def answer_text(
    text: str,
    snapshot: IndexSnapshot,
    answerer: Answerer,
    fetch: Fetch | None = None,
    about: str | None = None,
) -> Answer:
    """For a question with no conversation around it. It carries out no action. Raises QueryError."""
    today = utc_now().date()
    intent = (
        question_about(text, about, snapshot, today)
        if about
        else understand(text, Conversation(), snapshot, today)[0]
    )
    if isinstance(intent, Clarify):
        intent = next((each for each in intent.readings if isinstance(each, QuestionIntent | Find)), intent)
    if isinstance(intent, Coverage):
        return Answer(AnswerKind.CATALOGUE, coverage(snapshot.catalogue, len(snapshot.catalogue.collections)))
    if isinstance(intent, Show | Abstract):
        intent = Summarize(intent.papers if isinstance(intent, Show) else (intent.paper,))
    elif isinstance(intent, Find | Overview | Trend):
        intent = Research(intent.query)
    elif isinstance(intent, SmallTalk) and intent.search:
        intent = Research(intent.search)
    if not isinstance(intent, QuestionIntent):
        return Answer(AnswerKind.NOTHING, "That is no question about a paper.")
    try:
        return answerer.with_writing(
            answer_to(intent, Conversation(), snapshot, answerer, fetch), text, genre_of(intent)
        )
    except NotInLibrary as absence:
        near = Results(Query(text, text), list(absence.near), confident=False)
        return Answer(AnswerKind.NOTHING, str(absence), results=near)
    except PaperbotError as error:
        return Answer(AnswerKind.NOTHING, str(error))


def _asked_about(ask: Ask, conversation: Conversation, snapshot: IndexSnapshot, answerer: Answerer) -> Paper:
    """A name that is no paper's may stand in the text of the one under discussion, as its data sets do."""
    try:
        return subject_of(ask, conversation, snapshot)
    except NotInLibrary as absence:
        name, focus = absence.title, _in_focus(snapshot, conversation)
        is_a_thing = name and f"{name} paper" not in ask.question
        if focus and is_a_thing and best_mention(focus, answerer.text_of(snapshot, focus)[0], name):
            return focus
        raise


def _summarized(
    question: Summarize, name: str, conversation: Conversation, snapshot: IndexSnapshot
) -> list[Paper]:
    """A name that no paper coined may be a part of the paper under discussion."""
    try:
        return papers_of(snapshot, conversation, question.papers)
    except NotInLibrary:
        if (focus := _in_focus(snapshot, conversation)) and speaks_of(focus, name):
            return [focus]
        raise


def _in_focus(snapshot: IndexSnapshot, conversation: Conversation) -> Paper | None:
    return next(iter(snapshot.papers(snapshot.catalogue.rows_of([conversation.focus or ""]))), None)


def _comparison(
    compare: Compare, conversation: Conversation, snapshot: IndexSnapshot, answerer: Answerer
) -> Answer:
    found: dict[str, Paper] = {}
    absent: list[str] = []
    asked_by: dict[str, str] = {}
    for ref in compare.papers:
        try:
            meant = papers_of(snapshot, conversation, [ref])
            found |= {paper.id: paper for paper in meant}
            asked_by |= {meant[0].id: ref.called or ref.query.topic} if isinstance(ref, Named) else {}
        except NotInLibrary as absence:
            absent.append(str(absence))
    papers = list(found.values())
    if not papers:
        raise NotInLibrary(" ".join(absent))
    if len(papers) > _MOST_COMPARED:
        absent.append(f"I set up to {_MOST_COMPARED} papers side by side, so here is a line on each.")
        return replace(answerer.summary(snapshot, papers, Aspect.ONE_LINE), caveats=tuple(absent))
    if len(papers) > 1:
        return replace(answerer.side_by_side(snapshot, papers, asked_by), caveats=tuple(absent))
    # The one paper's abstract may itself say how it differs.
    said = answerer.fact(snapshot, parse_question(compare.question), papers[0])
    return replace(
        said if said.answered else answerer.summary(snapshot, papers, Aspect.GIST), caveats=tuple(absent)
    )


def _counted(question: Count | TopAuthors, snapshot: IndexSnapshot) -> Answer:
    catalogue = snapshot.catalogue
    unsupported = question.unsupported if isinstance(question, Count) else None
    query, unmet = supported(question.query, catalogue, unsupported)
    missing, passing = unloaded_venues(query.filters, catalogue), query.filters.mask(catalogue)
    if missing and passing is not None and not passing.any():
        return Answer(AnswerKind.CATALOGUE, f"{missing} {coverage(catalogue)}")
    if query != question.query or (unsupported and (unsupported.affiliation or unsupported.citations)):
        return Answer(AnswerKind.NOT_STATED, " ".join(unmet))
    answer = (counts.how_many if isinstance(question, Count) else counts.most_active)(snapshot, query)
    return replace(answer, caveats=(*unmet, *([missing] if missing else [])))
