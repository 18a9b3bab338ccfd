"""From a question's intent to the tool that answers it. Chat and `paperbot ask` both come through here."""

from dataclasses import replace

from bot.answers.answer import Answer, AnswerKind
from bot.answers.summaries import Aspect
from bot.answers.written_answers import Genre
from bot.chat.paper.count_answers import counted
from bot.chat.paper.question_subject import paper_in_focus, subject_of
from bot.chat.paper_references import ids_of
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
    Intent,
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
from bot.search.filters import Filters
from bot.search.query import Query
from bot.tools.actor import Actor
from bot.tools.library import coverage_within
from bot.tools.paper_names import abstract_mentions
from bot.tools.reading import (
    LibraryAnswer,
    ask_library,
    ask_paper,
    compare_papers,
    find_mentions,
    look_up_detail,
    summarize_papers,
    with_written_paragraph,
)
from bot.tools.refusals import NotInLibrary
from bot.tools.search import Hit, Relevance, SearchResults
from bot.tools.visibility import snapshot_of

QuestionIntent = Ask | Research | Summarize | LookUp | Compare | Count | TopAuthors | Mentions

_READ_FOR_MENTIONS = 30
_MENTIONS_SHOWN = 6
_GENRES = {Aspect.SIMPLE: Genre.SIMPLE, Aspect.DISCUSSION: Genre.DISCUSSION, Aspect.GIST: Genre.SUMMARY}


def answer_to(actor: Actor, conversation: Conversation, intent: QuestionIntent) -> LibraryAnswer:
    """Raises PaperbotError, such as NotInLibrary."""
    match intent:
        case Count() | TopAuthors():
            return counted(actor, intent)
        case Research():
            return ask_library(actor, intent.query, parse_question(intent.query.topic))
        case Ask():
            paper = subject_of(actor, conversation, intent)
            answer = ask_paper(actor, paper.id, parse_question(intent.question), whole=intent.whole)
        case Mentions():
            answer = _mentions(actor, conversation, intent)
        case Summarize():
            answer = _summary(actor, conversation, intent)
        case LookUp():
            answer = look_up_detail(actor, ids_of(actor, conversation, intent.papers), intent.detail)
        case Compare():
            answer = _comparison(actor, conversation, intent)
    return LibraryAnswer(answer)


def with_writing(actor: Actor, found: LibraryAnswer, intent: QuestionIntent, asked: str) -> LibraryAnswer:
    genre = Genre.ANSWER
    if isinstance(intent, Summarize):
        genre = _GENRES.get(intent.aspect, Genre.ANSWER)
    elif isinstance(intent, Compare):
        genre = Genre.COMPARISON
    return replace(found, answer=with_written_paragraph(actor, found.answer, asked, genre))


def answer_text(actor: Actor, text: str, about: str | None = None) -> LibraryAnswer:
    """For a question with no conversation around it. It does no action. Raises QueryError and Pending."""
    snapshot, today = snapshot_of(actor), actor.now.date()
    if about:
        intent = question_about(text, about, snapshot, today)
    else:
        intent = understand(text, Conversation(), snapshot, today)[0]
    if isinstance(intent, Coverage):
        return LibraryAnswer(Answer(AnswerKind.CATALOGUE, coverage_within(actor, Filters()).every_conference))
    question = _as_question(intent)
    if question is None:
        return LibraryAnswer(Answer(AnswerKind.NOTHING, "That is no question about a paper."))
    try:
        return with_writing(actor, answer_to(actor, Conversation(), question), question, text)
    except NotInLibrary as absence:
        near = tuple(Hit(paper, None, Relevance.WEAK) for paper in absence.near)
        search = SearchResults(
            near, total=0, confident=False, filters=None, warnings=(), query=Query(text, text)
        )
        return LibraryAnswer(Answer(AnswerKind.NOTHING, str(absence)), search)
    except PaperbotError as error:
        return LibraryAnswer(Answer(AnswerKind.NOTHING, str(error)))


def _as_question(intent: Intent) -> QuestionIntent | None:
    match intent:
        case Clarify(candidates):
            for candidate in candidates:
                if isinstance(candidate, QuestionIntent | Find):
                    return _as_question(candidate)
        case Show(papers):
            return Summarize(papers)
        case Abstract(paper):
            return Summarize((paper,))
        case Find(query) | Overview(query) | Trend(query) | SmallTalk(search=Query() as query):
            return Research(query)
    return intent if isinstance(intent, QuestionIntent) else None


def _mentions(actor: Actor, conversation: Conversation, intent: Mentions) -> Answer:
    ids = ids_of(actor, conversation, intent.among)
    answer = find_mentions(actor, intent.name, ids, intent.filters, _READ_FOR_MENTIONS).answer
    if ids:
        return answer
    return replace(answer, citations=answer.citations[:_MENTIONS_SHOWN])


def _summary(actor: Actor, conversation: Conversation, intent: Summarize) -> Answer:
    first = intent.papers[0]
    name = first.query.topic if isinstance(first, Named) else ""
    try:
        ids = ids_of(actor, conversation, intent.papers)
    except NotInLibrary:
        # A name that no paper coined may be a part of the paper under discussion.
        focus = paper_in_focus(actor, conversation)
        if not focus or not abstract_mentions(focus, name):
            raise
        ids = [focus.id]
    return summarize_papers(actor, ids, intent.aspect, name)


def _comparison(actor: Actor, conversation: Conversation, intent: Compare) -> Answer:
    ids: list[str] = []
    names = {}
    absences = []
    for ref in intent.papers:
        try:
            its_ids = ids_of(actor, conversation, [ref])
        except NotInLibrary as absence:
            absences.append(str(absence))
            continue
        ids += its_ids
        if isinstance(ref, Named):
            names[its_ids[0]] = ref.called or ref.query.topic
    if not ids:
        raise NotInLibrary(" ".join(absences))
    answer = compare_papers(actor, ids, parse_question(intent.question), names, whole=intent.whole)
    return replace(answer, caveats=(*absences, *answer.caveats))
