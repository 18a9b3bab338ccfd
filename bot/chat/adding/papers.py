"""Adds papers by link, title or PDF, and removes them again."""

from collections.abc import Sequence

from bot.chat import cards
from bot.chat.adding.sharing import audience_name
from bot.chat.cards import count
from bot.chat.clarification import confirm
from bot.chat.paper_references import paper_of
from bot.chat.reply import Block, Reply, bold, note, paragraph, say
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import AddFiles, LookUpOnArxiv, RemovePaper
from bot.intents.conversation import Stage
from bot.intents.intent import ById, Intent
from bot.intents.nested_references import references_in
from bot.papers.archives import can_add
from bot.tools import adding
from bot.tools.actor import Actor
from bot.tools.adding import Additions
from bot.tools.removing import preview_removal, remove_paper
from bot.tools.sharing import Audience

_FAILURES_SHOWN = 5


def add_linked(actor: Actor, request: Request, intent: Intent) -> Reply | None:
    """Adds the papers that an intent links to and the library lacks. None if there is nothing to tell."""
    references = list(filter(can_add, references_in(intent)))
    if not references or not actor.backend.fetches:
        return None
    additions = adding.add_references(actor, references)
    _require_papers(additions, "I couldn't add that.")
    if blocks := _report(request, additions):
        return Reply(tuple(blocks))
    return None


def add_files(actor: Actor, request: Request, intent: AddFiles) -> Reply:
    additions = adding.add_files(actor, intent.files)
    blocks = _report(request, additions)
    if not additions.new:
        audience = audience_name(request, additions.audience)
        blocks.append(note(f"The library has that paper already. I use your file for {audience} alone."))
    return _with_cards(request, additions, blocks)


def look_up(actor: Actor, request: Request, intent: LookUpOnArxiv) -> Reply:
    additions = adding.add_from_arxiv(actor, intent.title)
    return _with_cards(request, additions, _report(request, additions))


def remove(actor: Actor, request: Request, intent: RemovePaper) -> Reply:
    paper = paper_of(actor, request.conversation, intent.paper)
    if not intent.confirmed:
        detail = "Whoever added it keeps it."
        if preview_removal(actor, paper.id).is_deleted:
            detail = "Its text goes too."
        action = RemovePaper(ById(paper.id), confirmed=True)
        return confirm(actor, request, f"Remove “{paper.label}”?", detail, "Remove it", action)

    removal = remove_paper(actor, paper.id)
    if not removal.is_deleted:
        return say("Removed ", bold(paper.label), " from here. Whoever added it still has it.")
    if removal.another_copy_stays:
        return say("Removed ", bold(paper.label), ", with its text. Another copy of it stays.")
    return say("Removed ", bold(paper.label), ", with its text.")


def _with_cards(request: Request, additions: Additions, report: Sequence[Block]) -> Reply:
    _require_papers(additions, "That paper is no longer in the library.")
    papers = additions.papers
    blocks = list(report)
    if len(papers) == 1:
        stage = Stage.PAPER
        blocks += [cards.card(papers[0]), cards.card_buttons(papers[0])]
    else:
        stage = Stage.LIST
        for number, paper in enumerate(papers, 1):
            blocks.append(cards.line(number, paper))
        blocks.append(cards.open_menu(papers))
    conversation = request.conversation.listing(stage, [paper.id for paper in papers], None)
    return Reply(tuple(blocks), conversation=conversation)


def _require_papers(additions: Additions, if_no_cause_is_known: str) -> None:
    if not additions.papers:
        raise PaperbotError(" ".join(_failures(additions)) or if_no_cause_is_known)


def _report(request: Request, additions: Additions) -> list[Block]:
    blocks: list[Block] = []
    if additions.new:
        audience = audience_name(request, additions.audience)
        others = "Nobody else" if additions.audience is Audience.PERSON else "Nobody outside"
        them = "it" if additions.new == 1 else "them"
        blocks.append(note(f"Added {count(additions.new)} for {audience}. {others} can see {them}."))
    for failure in _failures(additions):
        blocks.append(paragraph(failure))
    return blocks


def _failures(additions: Additions) -> list[str]:
    lines = list(additions.failures[:_FAILURES_SHOWN])
    if len(additions.failures) > _FAILURES_SHOWN:
        lines.append(f"{len(additions.failures) - _FAILURES_SHOWN} more failed.")
    return lines
