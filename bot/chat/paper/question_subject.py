"""Which paper a question is about: the one that it names or describes, or the one under discussion."""

from bot.chat.paper_references import on_screen, paper_of
from bot.errors import PaperbotError
from bot.intents.conversation import Conversation
from bot.intents.intent import IT, Ask, Named, PaperRef
from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.query import Query
from bot.tools.actor import Actor
from bot.tools.paper_names import (
    BestMatch,
    abstract_mentions,
    best_match,
    is_everyday_phrase,
    is_rare_name,
    paper_claims,
    text_mentions,
)
from bot.tools.papers import known_papers
from bot.tools.refusals import NotInLibrary


def subject_of(actor: Actor, conversation: Conversation, ask: Ask) -> Paper:
    """A name that is no paper's may stand in the text of the one under discussion, as its data sets do."""
    try:
        return _subject(actor, conversation, ask)
    except NotInLibrary as absence:
        name = absence.title
        focus = paper_in_focus(actor, conversation)
        is_no_paper = name and f"{name} paper" not in ask.question
        if focus and is_no_paper and text_mentions(actor, focus, name):
            return focus
        raise


def paper_in_focus(actor: Actor, conversation: Conversation) -> Paper | None:
    papers = known_papers(actor, [conversation.focus or ""])
    return papers[0] if papers else None


def _subject(actor: Actor, conversation: Conversation, ask: Ask) -> Paper:
    first, *others = ask.about
    focus = _if_known(actor, conversation, IT)
    if isinstance(first, Named) and not first.query.references:
        if focus and _is_part_of(actor, focus, first.query):
            return focus
        return on_screen(actor, conversation, first.query) or _named(actor, conversation, ask, first)
    names = [ref.query.topic for ref in others if isinstance(ref, Named)]
    is_about_focus = focus and any(abstract_mentions(focus, name) for name in names)
    if first == IT and not is_about_focus:
        # A name that the paper under discussion never mentions starts a new subject, if a paper coined it.
        for ref in others:
            if paper := _if_known(actor, conversation, ref):
                return paper
    return paper_of(actor, conversation, first)


def _named(actor: Actor, conversation: Conversation, ask: Ask, ref: Named) -> Paper:
    """All the question's words tell namesakes apart, and describe a paper better than some of them."""
    names = [each.called or each.query.topic for each in ask.about if isinstance(each, Named)]
    best = best_match(actor, ask.question, ref.query.filters)
    if best and _is_plainly_meant(actor, best, ref, names):
        return best.paper
    try:
        return paper_of(actor, conversation, ref)
    except NotInLibrary:
        # In "what does GPT-4 get on WebArena?", the subject is a paper that speaks of the name.
        for other in (*ask.about[1:], IT):
            paper = _if_known(actor, conversation, other)
            if paper and abstract_mentions(paper, names[0]):
                return paper
        if best and _is_probably_meant(actor, best, ref, ask):
            return best.paper
        raise


def _is_plainly_meant(actor: Actor, best: BestMatch, ref: Named, names: list[str]) -> bool:
    if paper_claims(actor, best.paper, names[0]):
        return True
    if ref.query.described and not ref.called and best.is_confident:
        return True
    has_every_name = all(abstract_mentions(best.paper, name) for name in names)
    return has_every_name and best.is_clearly_ahead and (len(names) > 1 or bool(ref.called))


def _is_probably_meant(actor: Actor, best: BestMatch, ref: Named, ask: Ask) -> bool:
    name = ref.called or ref.query.topic
    is_description = not ref.called and (ref.query.described or is_everyday_phrase(actor, name))
    if is_description and best.is_confident:
        return True
    names_a_component = is_rare_name(actor, name) and f"{name} paper" not in ask.question
    return abstract_mentions(best.paper, name) and (bool(ref.called) or names_a_component)


def _is_part_of(actor: Actor, paper: Paper, query: Query) -> bool:
    """Whether these are everyday words of the paper, and so no other paper's name: "peak", "the decoder"."""
    words = set(terms(query.topic))
    if not words or query.filters or not words <= set(terms(paper.passage)):
        return False
    return query.described or (len(words) == 1 and is_everyday_phrase(actor, query.topic))


def _if_known(actor: Actor, conversation: Conversation, ref: PaperRef) -> Paper | None:
    try:
        return paper_of(actor, conversation, ref)
    except PaperbotError:
        return None
