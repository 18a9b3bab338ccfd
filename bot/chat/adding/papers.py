"""Adds papers by link, title or PDF, and removes them again."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answers.answer import count
from bot.chat import cards
from bot.chat.adding.sharing import audience_of
from bot.chat.clarification import confirm
from bot.chat.context import Context
from bot.chat.paper_references import paper_of
from bot.chat.reply import Block, Reply, bold, note, paragraph, say
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import AddFiles, LookUpOnArxiv, RemovePaper
from bot.intents.conversation import Stage
from bot.intents.intent import ById, Intent
from bot.intents.traversal import references_in
from bot.lists.erasing import remove_papers
from bot.papers.archives import can_add
from bot.search.aliases import names_of
from bot.store.added_papers import added_rows, shares_of, unshare
from bot.tasks.kinds import AddByTitle, AddReferences, AddUpload, TaskOutcome
from bot.tools.slow_work import outcomes_of

_MOST_AT_ONCE = 50
_FAILURES_SHOWN = 5


def add_linked(context: Context, request: Request, intent: Intent) -> Reply | None:
    """Adds the papers that an intent links to and the library lacks. None if there are none."""
    references = tuple(filter(can_add, dict.fromkeys(references_in(intent))))
    if not references or not context.fetches:
        return None
    names = context.library.snapshot().catalogue.names
    lacking = [reference for reference in references if not len(names.by_reference(reference))]
    if not lacking and not request.finished:
        return None
    task = AddReferences(request.channel, request.person, references, **_ownership(request))
    if not lacking and task.key not in request.finished:
        return None
    if len(references) > _MOST_AT_ONCE:
        raise PaperbotError(f"That is {len(references)} links, and I add up to {_MOST_AT_ONCE} at once.")
    [outcome] = outcomes_of(context.actor, [task], f"Looking up {count(len(lacking))}…")
    told = _told(request, [outcome])
    if len(lacking) == len(references):
        raise PaperbotError(" ".join(_failures([outcome])) or "I couldn't add that.")
    return told if told.blocks else None


def add_files(context: Context, request: Request, wanted: AddFiles) -> Reply:
    ownership = _ownership(request)
    tasks = [AddUpload(request.channel, request.person, file, **ownership) for file in wanted.files]
    names = count(len(tasks), "file") if tasks[1:] else wanted.files[0].name
    outcomes = [
        replace(outcome, problem=None, notes=(f"I couldn't add {task.file.name}: {outcome.problem}.",))
        if outcome.problem
        else outcome
        for task, outcome in zip(tasks, outcomes_of(context.actor, tasks, f"Reading {names}…"), strict=True)
    ]
    return _with_cards(context, request, outcomes, is_upload=True)


def look_up(context: Context, request: Request, wanted: LookUpOnArxiv) -> Reply:
    if not context.fetches:
        raise PaperbotError("Whoever runs this bot has turned fetching off.")
    task = AddByTitle(request.channel, request.person, wanted.title, **_ownership(request))
    return _with_cards(context, request, outcomes_of(context.actor, [task], "Looking on arXiv…"))


def remove(context: Context, request: Request, wanted: RemovePaper) -> Reply:
    snapshot = context.library.snapshot()
    paper = paper_of(snapshot, request.conversation, wanted.paper)
    places = request.viewer.place_owners
    with context.database.read() as session:
        rows = added_rows(session, names_of(snapshot, paper.id))
        shares = shares_of(session, [row.id for row in rows])
    if not rows:
        raise PaperbotError("That paper was not added in chat, so only whoever runs this bot can remove it.")
    shared_here = {share.paper_id for share in shares if share.owner in places}
    # A copy that they keep elsewhere is not meant, if there is one here.
    home = [request.person.owner] if request.channel.direct else places
    rows = [row for row in rows if row.owner in home or (row.id in shared_here and home == places)] or rows
    allowed = [row for row in rows if row.person == request.person.id]
    if len(allowed) < len(rows) and request.lookups.is_moderator():
        allowed += [row for row in rows if row.owner in places or row.id in shared_here]
    if not allowed:
        raise PaperbotError("Only whoever added that paper, or a moderator, can remove it.")
    unshared = {row.id for row in allowed if row.id in shared_here and row.owner not in home}
    removed = {row.id for row in allowed} - unshared
    if not wanted.confirmed:
        action = RemovePaper(ById(paper.id), confirmed=True)
        detail = "Its text goes too." if removed else "Whoever added it keeps it."
        return confirm(context, request, f"Remove “{paper.label}”?", detail, "Remove it", action)
    with context.database.write() as session:
        unshare(session, unshared, places)
    remove_papers(context.shared, removed)
    if not removed:
        return say("Removed ", bold(paper.label), " from here. Whoever added it still has it.")
    stays = "" if paper.id in removed else " Another copy of it stays."
    return say("Removed ", bold(paper.label), f", with its text.{stays}")


def _with_cards(
    context: Context, request: Request, outcomes: Sequence[TaskOutcome], *, is_upload: bool = False
) -> Reply:
    found = context.library.papers([paper_id for outcome in outcomes for paper_id in outcome.papers])
    papers = list({paper.id: paper for paper in found.values()}.values())
    if not papers:
        raise PaperbotError(" ".join(_failures(outcomes)) or "That paper is no longer in the library.")
    blocks: list[Block] = list(_told(request, outcomes).blocks)
    if is_upload and not any(outcome.new for outcome in outcomes):
        blocks.append(
            note(f"The library has that paper already. I use your file for {_audience(request)} alone.")
        )
    if papers[1:]:
        blocks += [
            *(cards.line(number, paper) for number, paper in enumerate(papers, 1)),
            cards.open_menu(papers),
        ]
    else:
        blocks += [cards.card(papers[0]), cards.card_buttons(papers[0])]
    stage = Stage.LIST if papers[1:] else Stage.PAPER
    return Reply(
        tuple(blocks), conversation=request.conversation.listing(stage, (p.id for p in papers), None)
    )


def _told(request: Request, outcomes: Sequence[TaskOutcome]) -> Reply:
    blocks = [paragraph(failure) for failure in _failures(outcomes)]
    if new := sum(outcome.new for outcome in outcomes):
        them = "it" if new == 1 else "them"
        others = "Nobody else" if request.channel.direct else "Nobody outside"
        blocks.insert(0, note(f"Added {count(new)} for {_audience(request)}. {others} can see {them}."))
    return Reply(tuple(blocks))


def _failures(outcomes: Sequence[TaskOutcome]) -> list[str]:
    told = [f"I couldn't add that: {outcome.problem}." for outcome in outcomes if outcome.problem]
    told += [line for outcome in outcomes for line in outcome.notes]
    more = [f"{len(told) - _FAILURES_SHOWN} more failed."] if told[_FAILURES_SHOWN:] else []
    return told[:_FAILURES_SHOWN] + more


def _ownership(request: Request) -> dict[str, str]:
    return {"owner": request.owner_of_additions, "parent_channel": request.parent_channel}


def _audience(request: Request) -> str:
    return audience_of(request, request.owner_of_additions)
