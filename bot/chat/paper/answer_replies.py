"""An answer as a reply: the answer first, then its papers."""

from dataclasses import replace

from bot.answers.answer import Answer, AnswerKind
from bot.answers.metadata_answers import Detail, describe_detail
from bot.answers.summaries import Aspect
from bot.chat import cards
from bot.chat.button_ids import button
from bot.chat.paper import search_results
from bot.chat.paper.paper_cards import list_controls
from bot.chat.paper.questions import QuestionIntent, answer_to, with_writing
from bot.chat.paper.quotations import marked, quotation
from bot.chat.paper.summary_layouts import comparison, summary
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
    Intent,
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
from bot.tools.actor import Actor
from bot.tools.reading import LibraryAnswer

_LISTED = 3
_AUTHOR_PLACES = {Detail.FIRST_AUTHOR: 0, Detail.LAST_AUTHOR: -1}
_TOLD_IN_WORDS = (AnswerKind.CATALOGUE, AnswerKind.NOT_STATED, AnswerKind.MENTIONS)


def answer(actor: Actor, request: Request, intent: QuestionIntent) -> Reply:
    found = answer_to(actor, request.conversation, intent)
    return _reply(actor, request, intent, with_writing(actor, found, intent, request.text))


def shared(actor: Actor, request: Request, share: Share) -> Reply:
    assert not isinstance(share.of, Show | Overview)
    found = answer_to(_without_fetching(actor), request.conversation, share.of)
    # A model's paragraph is shared as it was seen, if its papers are still the ones cited.
    if tuple(paper.id for paper in found.answer.papers) == share.written_from:
        found = replace(found, answer=replace(found.answer, written=share.written))
    reply = _reply(actor, replace(request, text=share.heading), share.of, found)
    if not share.heading:
        return reply
    return replace(reply, blocks=(paragraph(bold(share.heading)), *reply.blocks))


def _without_fetching(actor: Actor) -> Actor:
    """What is shared rests on the texts that the first reply had."""
    return replace(actor, backend=replace(actor.backend, fetches=False))


def _reply(actor: Actor, request: Request, intent: QuestionIntent, found: LibraryAnswer) -> Reply:
    answer = found.answer
    if answer.kind is AnswerKind.NOTHING:
        return search_results.nothing(actor, request, found.search, answer.text)
    ids = tuple(paper.id for paper in answer.papers)
    again = Share(_pinned(intent, ids), request.text, answer.written, ids)
    share = button("Share", "shareanswer", conversation_store.keep(actor, request, [again]))
    blocks = [*_opening(intent, found), *_body(actor, request, intent, found, share)]
    return Reply(tuple(blocks), conversation=_conversation(request, intent, found))


def _opening(intent: QuestionIntent, found: LibraryAnswer) -> list[Block]:
    answer = found.answer
    blocks: list[Block] = [paragraph(caveat) for caveat in answer.caveats]
    if answer.written:
        blocks += [paragraph(answer.written), note("Written by a language model from the papers below.")]
    elif answer.kind in _TOLD_IN_WORDS:
        blocks.append(paragraph(answer.text))
    is_unanswered = answer.kind is AnswerKind.NOT_STATED and isinstance(intent, Ask | Summarize)
    if is_unanswered and not answer.from_full_text:
        blocks.append(note(answer.basis))
    if found.search and answer.kind is not AnswerKind.CATALOGUE:
        blocks += search_results.understood(found.search)
    return blocks


def _body(
    actor: Actor, request: Request, intent: QuestionIntent, found: LibraryAnswer, share: Button
) -> list[Block]:
    answer = found.answer
    papers = answer.papers
    if answer.kind is AnswerKind.FACT:
        return _fact(actor, request, intent, found, share)
    if answer.kind is AnswerKind.SUMMARY:
        blocks: list[Block] = []
        if isinstance(intent, Summarize) and intent.aspect is Aspect.WORTH:
            blocks.append(paragraph(_signs_of_worth(papers[0])))
        return [*blocks, cards.card(papers[0], ()), *summary(answer), cards.card_buttons(papers[0], share)]
    if len(papers) == 1 and answer.kind is not AnswerKind.MENTIONS:
        return [cards.card(papers[0], marked(answer.citations[0])), cards.card_buttons(papers[0], share)]
    if answer.kind is AnswerKind.COMPARISON:
        return _side_by_side(actor, request, intent, answer, share)
    if papers:
        return [*_lines(found), *_controls(actor, request, found, share)]
    return [Buttons((share,))]


def _fact(
    actor: Actor, request: Request, intent: QuestionIntent, found: LibraryAnswer, share: Button
) -> list[Block]:
    answer = found.answer
    paper = answer.papers[0]
    blocks: list[Block] = []
    for citation in answer.citations:
        blocks += quotation(citation)
    doubt = "I am not sure that this answers it. " if answer.doubtful else ""
    blocks += [note(doubt, answer.basis), cards.card(paper, ()), cards.card_buttons(paper, share)]
    was_text_tried = answer.from_full_text or answer.unread_because
    if isinstance(intent, Ask) and actor.backend.fetches and not was_text_tried:
        deeper = replace(intent, about=(ById(paper.id),), whole=True)
        blocks.append(Buttons((_button_for(actor, request, "Look in the full text", deeper),)))
    return blocks + cards.lines(_runners_up(found), 2)


def _side_by_side(
    actor: Actor, request: Request, intent: QuestionIntent, answer: Answer, share: Button
) -> list[Block]:
    blocks = [*comparison(answer), *list_controls(actor, request, answer.papers)]
    buttons = [share]
    can_read_more = actor.backend.fetches and not answer.from_full_text
    if isinstance(intent, Compare) and can_read_more and not intent.whole:
        deeper = Compare(tuple(ById(paper.id) for paper in answer.papers), intent.question, whole=True)
        buttons.insert(0, _button_for(actor, request, "Read their full texts", deeper))
    return [*blocks, Buttons(tuple(buttons))]


def _button_for(actor: Actor, request: Request, label: str, intent: Intent) -> Button:
    return button(label, "try", conversation_store.keep(actor, request, [intent]))


def _signs_of_worth(paper: Paper) -> str:
    signs = [describe_detail(paper, Detail.VENUE), describe_detail(paper, Detail.CODE)]
    if paper.award:
        signs.append(f"It won: {paper.award}.")
    return f"That depends on what you need, so here is what to judge by. {' '.join(filter(None, signs))}"


def _pinned(intent: QuestionIntent, ids: tuple[str, ...]) -> QuestionIntent:
    """The same question, in no need of its conversation."""
    papers = tuple(map(ById, ids))
    if isinstance(intent, Summarize | LookUp | Compare):
        return replace(intent, papers=papers)
    if isinstance(intent, Mentions) and intent.among:
        return replace(intent, among=papers)
    if isinstance(intent, Ask):
        return replace(intent, about=papers)
    return intent


def _conversation(request: Request, intent: QuestionIntent, found: LibraryAnswer) -> Conversation:
    answer, search = found.answer, found.search
    if isinstance(intent, Count | TopAuthors):
        return _after_count(request, intent, found)
    if isinstance(intent, Research) and search:
        shown = [*answer.papers, *_runners_up(found)]
        return search_results.listed(request, Find(search.query), search, shown)
    ids = [paper.id for paper in answer.papers]
    stage = Stage.PAPER
    if answer.kind is AnswerKind.COMPARISON:
        stage = Stage.COMPARISON
    elif len(ids) > 1:
        stage = Stage.LIST
    conversation = request.conversation.about_several(ids, stage)
    if isinstance(intent, LookUp) and intent.detail in _AUTHOR_PLACES and answer.papers[0].authors:
        return replace(conversation, person=answer.papers[0].authors[_AUTHOR_PLACES[intent.detail]])
    return conversation


def _after_count(request: Request, intent: Count | TopAuthors, found: LibraryAnswer) -> Conversation:
    if search := found.search:
        conversation = search_results.listed(request, Find(search.query), search, search.found)
    else:
        conversation = request.conversation.listing(Stage.COUNT, (), None)
    if authors := intent.query.filters.authors:
        return conversation.then(Stage.PERSON, source=intent, person=authors[0])
    return conversation.then(Stage.COUNT, source=intent, person="")


def _runners_up(found: LibraryAnswer) -> list[Paper]:
    """One paper's answer to a general question is not the last word."""
    search = found.search
    if not search or found.answer.kind is not AnswerKind.FACT or search.is_named:
        return []
    return search.found[1 : min(search.total, _LISTED)]


def _lines(found: LibraryAnswer) -> list[Block]:
    if found.answer.kind not in (AnswerKind.SURVEY, AnswerKind.MENTIONS):
        return cards.lines([citation.paper for citation in found.answer.citations])
    blocks: list[Block] = []
    for number, citation in enumerate(found.answer.citations, 1):
        if found.search and number == found.search.strong + 1:
            blocks.append(note("Less close:"))
        blocks.append(cards.line(number, citation.paper))
        if citation.quote:
            blocks += quotation(citation)
    return blocks


def _controls(actor: Actor, request: Request, found: LibraryAnswer, share: Button) -> list[Block]:
    search, papers = found.search, found.answer.papers
    if not search or not search.is_whole_set or search.total <= len(papers):
        return [*list_controls(actor, request, papers), Buttons((share,))]
    key = conversation_store.keep(actor, request, [Find(search.query)])
    return [cards.open_menu(papers), Buttons((button(f"See all {search.total:,}", "all", key), share))]
