"""An answer as a reply: the answer first, then its papers."""

from collections import Counter
from dataclasses import replace

from bot.answers.answer import Answer, AnswerKind, count
from bot.answers.metadata_answers import Detail, tell
from bot.answers.summaries import Aspect
from bot.chat import cards
from bot.chat.button_ids import button
from bot.chat.context import Context
from bot.chat.paper import search_results
from bot.chat.paper.fetching import fetch_texts, fetcher
from bot.chat.paper.paper_cards import list_controls
from bot.chat.paper.questions import QuestionIntent, answer_to, genre_of
from bot.chat.paper.quotations import marked, quotation
from bot.chat.paper.summary_layouts import comparison, summary
from bot.chat.paper_references import papers_of
from bot.chat.reply import Block, Button, Buttons, Reply, bold, note, paragraph
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import (
    Ask,
    ById,
    Compare,
    Count,
    Find,
    LookUp,
    Mentions,
    Overview,
    Research,
    Share,
    Show,
    Summarize,
    TopAuthors,
)
from bot.papers.record import Paper

_LISTED = 3
_AUTHOR_PLACES = {Detail.FIRST_AUTHOR: 0, Detail.LAST_AUTHOR: -1}


def answer(context: Context, request: Request, question: QuestionIntent) -> Reply:
    snapshot, fetch = context.library.snapshot(), fetcher(context, request)
    problems: dict[str, str] = {}
    if isinstance(question, Compare) and question.whole:
        papers = papers_of(snapshot, request.conversation, question.papers)
        problems = fetch_texts(
            context, request, [paper for paper in papers if not context.answerer.text_of(snapshot, paper)[0]]
        )
    found = answer_to(question, request.conversation, snapshot, context.answerer, fetch)
    found = replace(found, caveats=(*found.caveats, *_unread(problems)))
    return _reply(
        context, request, question, context.answerer.with_writing(found, request.text, genre_of(question))
    )


def _unread(problems: dict[str, str]) -> list[str]:
    causes = Counter(problems.values()).most_common(_LISTED)
    return [f"I couldn't read the full text of {count(number)}, as {cause}." for cause, number in causes]


def shared(context: Context, request: Request, share: Share) -> Reply:
    assert not isinstance(share.of, Show | Overview)
    found = answer_to(share.of, request.conversation, context.library.snapshot(), context.answerer)
    # A model's paragraph is shared as it was seen, if its papers are still the ones cited.
    if tuple(paper.id for paper in found.papers) == share.written_from:
        found = replace(found, written=share.written)
    reply = _reply(context, replace(request, text=share.heading), share.of, found)
    return replace(
        reply, blocks=(paragraph(bold(share.heading)), *reply.blocks) if share.heading else reply.blocks
    )


def _reply(context: Context, request: Request, question: QuestionIntent, answer: Answer) -> Reply:
    if answer.shape is AnswerKind.NOTHING:
        return search_results.nothing(context, request, answer.results, answer.text)
    papers = answer.papers
    ids = tuple(paper.id for paper in papers)
    again = Share(_pinned(question, ids), request.text, answer.written, ids)
    share = button("Share", "shareanswer", conversation_store.keep(context, request, [again]))
    blocks: list[Block] = [paragraph(caveat) for caveat in answer.caveats]
    if answer.written:
        blocks += [paragraph(answer.written), note("Written by a language model from the papers below.")]
    elif answer.shape in (AnswerKind.CATALOGUE, AnswerKind.NOT_STATED, AnswerKind.MENTIONS):
        blocks.append(paragraph(answer.text))
    if (
        answer.shape is AnswerKind.NOT_STATED
        and isinstance(question, Ask | Summarize)
        and not answer.from_full_text
    ):
        blocks.append(note(answer.basis))
    if answer.results and answer.shape is not AnswerKind.CATALOGUE:
        blocks += search_results.understood(context, answer.results)

    if answer.shape is AnswerKind.FACT:
        blocks += [block for citation in answer.citations for block in quotation(citation)]
        blocks.append(note("I am not sure that this answers it. " if answer.doubtful else "", answer.basis))
        blocks += [cards.card(papers[0], ()), cards.card_buttons(papers[0], share)]
        if (
            isinstance(question, Ask)
            and context.fetches
            and not (answer.from_full_text or answer.unread_because)
        ):
            whole = replace(question, about=(ById(ids[0]),), whole=True)
            blocks.append(
                Buttons(
                    (
                        button(
                            "Look in the full text", "try", conversation_store.keep(context, request, [whole])
                        ),
                    )
                )
            )
        blocks += [cards.line(number, paper) for number, paper in enumerate(_runners_up(answer), 2)]
    elif answer.shape is AnswerKind.SUMMARY:
        is_verdict = isinstance(question, Summarize) and question.aspect is Aspect.WORTH
        blocks += [paragraph(_signs_of_worth(papers[0]))] if is_verdict else []
        blocks += [cards.card(papers[0], ()), *summary(answer), cards.card_buttons(papers[0], share)]
    elif len(papers) == 1 and answer.shape is not AnswerKind.MENTIONS:
        blocks += [cards.card(papers[0], marked(answer.citations[0])), cards.card_buttons(papers[0], share)]
    elif answer.shape is AnswerKind.COMPARISON:
        blocks += [*comparison(answer), *list_controls(context, request, papers)]
        more = []
        if (
            isinstance(question, Compare)
            and context.fetches
            and not (answer.from_full_text or question.whole)
        ):
            deeper = Compare(tuple(map(ById, ids)), question.question, whole=True)
            more.append(
                button("Read their full texts", "try", conversation_store.keep(context, request, [deeper]))
            )
        blocks.append(Buttons((*more, share)))
    elif papers:
        blocks += [*_lines(answer), *_controls(context, request, answer, share)]
    else:
        blocks.append(Buttons((share,)))
    return Reply(tuple(blocks), conversation=_conversation(request, question, answer))


def _signs_of_worth(paper: Paper) -> str:
    signs = " ".join(filter(None, (tell(paper, detail) for detail in (Detail.VENUE, Detail.CODE))))
    award = f" It won: {paper.award}." if paper.award else ""
    return f"That depends on what you need, so here is what to judge by. {signs}{award}"


def _pinned(question: QuestionIntent, ids: tuple[str, ...]) -> QuestionIntent:
    """The same question, in no need of its conversation."""
    papers = tuple(map(ById, ids))
    if isinstance(question, Summarize | LookUp | Compare):
        return replace(question, papers=papers)
    if isinstance(question, Mentions) and question.among:
        return replace(question, among=papers)
    return replace(question, about=papers) if isinstance(question, Ask) else question


def _conversation(request: Request, question: QuestionIntent, answer: Answer) -> Conversation:
    earlier, ids = request.conversation, [paper.id for paper in answer.papers]
    if isinstance(question, Count | TopAuthors):
        counted = answer.results and search_results.listed(
            request, Find(answer.results.query), answer.results
        )
        person = next(iter(question.query.filters.authors), "")
        return (counted or earlier.listing(Stage.COUNT, (), None)).then(
            Stage.PERSON if person else Stage.COUNT, source=question, person=person
        )
    if isinstance(question, Research) and answer.results:
        listed = replace(answer.results, papers=[*answer.papers, *_runners_up(answer)])
        return search_results.listed(request, Find(answer.results.query), listed)
    stage = (
        Stage.COMPARISON if answer.shape is AnswerKind.COMPARISON else Stage.LIST if ids[1:] else Stage.PAPER
    )
    conversation = earlier.about_several(ids, stage)
    if isinstance(question, LookUp) and question.detail in _AUTHOR_PLACES and answer.papers[0].authors:
        return replace(conversation, person=answer.papers[0].authors[_AUTHOR_PLACES[question.detail]])
    return conversation


def _runners_up(answer: Answer) -> list[Paper]:
    """One paper's answer to a general question is not the last word."""
    results = answer.results
    is_general = results and answer.shape is AnswerKind.FACT and not results.named
    return results.papers[1 : min(results.length, _LISTED)] if results and is_general else []


def _lines(answer: Answer) -> list[Block]:
    quoting = answer.shape in (AnswerKind.SURVEY, AnswerKind.MENTIONS)
    blocks: list[Block] = []
    for number, citation in enumerate(answer.citations, 1):
        if quoting and answer.results and number == answer.results.close + 1:
            blocks.append(note("Less close:"))
        blocks.append(cards.line(number, citation.paper))
        blocks += quotation(citation) if quoting and citation.quote else []
    return blocks


def _controls(context: Context, request: Request, answer: Answer, share: Button) -> list[Block]:
    results, papers = answer.results, answer.papers
    if not results or results.total is None or results.total <= len(papers):
        return [*list_controls(context, request, papers), Buttons((share,))]
    whole = conversation_store.keep(context, request, [Find(results.query)])
    return [cards.open_menu(papers), Buttons((button(f"See all {results.total:,}", "all", whole), share))]
