"""Which paper a question is about: the one that it names or describes, or the one under discussion."""

from bot.answers.answerer import CLEAR_LEAD
from bot.chat.paper_references import on_screen, paper_of
from bot.errors import PaperbotError
from bot.intents.conversation import Conversation
from bot.intents.intent import IT, Ask, Named, PaperRef
from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.name_lookup import claims, is_everyday, is_seldom_used, speaks_of
from bot.search.paper_search import find
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot
from bot.tools.refusals import NotInLibrary


def subject_of(ask: Ask, conversation: Conversation, snapshot: IndexSnapshot) -> Paper:
    """Raises PaperbotError, such as NotInLibrary."""
    first, *others = ask.about
    focus = _known(snapshot, conversation, IT)
    if isinstance(first, Named) and not first.query.references:
        if focus and _is_part_of(snapshot, focus, first.query):
            return focus
        return on_screen(snapshot, conversation, first.query) or _named(ask, first, conversation, snapshot)
    # A name that the paper under discussion never mentions starts a new subject, if a paper coined it.
    names = [ref.query.topic for ref in others if isinstance(ref, Named)]
    if first == IT and not (focus and any(speaks_of(focus, name) for name in names)):
        coined = (paper for ref in others if (paper := _known(snapshot, conversation, ref)))
        return next(coined, None) or paper_of(snapshot, conversation, first)
    return paper_of(snapshot, conversation, first)


def _named(ask: Ask, ref: Named, conversation: Conversation, snapshot: IndexSnapshot) -> Paper:
    """All the question's words tell namesakes apart, and describe a paper better than some of them."""
    names = [each.called or each.query.topic for each in ask.about if isinstance(each, Named)]
    name, results = names[0], find(snapshot, Query("", ask.question, ref.query.filters), 1)
    best = results.papers[0] if results.papers else None
    is_description = not ref.called and (ref.query.described or is_everyday(snapshot, name))
    if best and (
        claims(snapshot, best, name) or (is_description and ref.query.described and results.confident)
    ):
        return best
    has_every_name = best and all(speaks_of(best, each) for each in names)
    if best and has_every_name and results.lead >= CLEAR_LEAD and (names[1:] or ref.called):
        return best
    try:
        return paper_of(snapshot, conversation, ref)
    except NotInLibrary:
        # In "what does GPT-4 get on WebArena?", the subject is a paper that speaks of the name.
        for other in (*ask.about[1:], IT):
            if (paper := _known(snapshot, conversation, other)) and speaks_of(paper, name):
                return paper
        if best and is_description and results.confident:
            return best
        is_a_part = is_seldom_used(snapshot, name) and f"{name} paper" not in ask.question
        if best and speaks_of(best, name) and (ref.called or is_a_part):
            return best
        raise


def _is_part_of(snapshot: IndexSnapshot, paper: Paper, query: Query) -> bool:
    """Whether these are everyday words of the paper, and so no other paper's name: "peak", "the decoder"."""
    wanted = set(terms(query.topic))
    is_vague = query.described or (len(wanted) == 1 and is_everyday(snapshot, query.topic))
    return is_vague and bool(wanted) and not query.filters and wanted <= set(terms(paper.passage))


def _known(snapshot: IndexSnapshot, conversation: Conversation, ref: PaperRef) -> Paper | None:
    try:
        return paper_of(snapshot, conversation, ref)
    except PaperbotError:
        return None
