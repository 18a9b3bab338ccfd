"""Lets an admin load a conference or a listing for everyone: a look at it first, then the load."""

from dataclasses import replace

from bot.answers.answer import count
from bot.chat.button_ids import button
from bot.chat.context import Context
from bot.chat.reply import Buttons, Reply, bold, code, paragraph, say
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.chat.store.offer_store import offer
from bot.errors import PaperbotError
from bot.intents.actions import AwaitIndexing, LoadSource
from bot.intents.conversation import Stage
from bot.intents.intent import AddPaper, Remark, SmallTalk
from bot.papers.archives import NAMES
from bot.tasks.kinds import EmbedPapers, LoadListing
from bot.tools.slow_work import outcomes_of

SAMPLE_OFFER = "An admin can load a conference from here: say “load NeurIPS 2024”, or send me a .bib or .csv."


def load(context: Context, request: Request, wanted: LoadSource) -> Reply:
    name = wanted.source if isinstance(wanted.source, str) else wanted.source.name
    if request.person.id not in context.admins and not request.lookups.is_operator():
        what = (
            "Loading it" if isinstance(wanted.source, str) else f"{name} is no PDF. Loading a list of papers"
        )
        raise PaperbotError(
            f"{what} changes the library for everyone, so only an admin can. {_whom_to_ask(context)}"
        )
    if isinstance(wanted.source, str) and not context.fetches:
        raise PaperbotError(f"Fetching is turned off here. On the command line: paperbot ingest {name}")
    task = LoadListing(request.channel, wanted.source, dry_run=not wanted.confirmed)
    [outcome] = outcomes_of(
        context.actor, [task], f"{'Loading' if wanted.confirmed else 'Having a look at'} {name}…"
    )
    if outcome.problem:
        raise PaperbotError(f"I couldn't read {name}: {outcome.problem}.")
    if wanted.confirmed:
        return say(f"Loaded {name}: {outcome.notes[0]}. They can be found by keywords now.")
    key = offer(context, request, [replace(wanted, confirmed=True), AwaitIndexing()])
    cancel = button(
        "Cancel", "try", conversation_store.keep(context, request, [SmallTalk(Remark.NEVER_MIND)])
    )
    summary, *details = outcome.notes
    blocks = (
        paragraph(bold(f"Load {name} for everyone?"), f" It has {summary}.\n", "\n".join(details)),
        Buttons((button("Load", "confirm", key, primary=True), cancel)),
    )
    return Reply(blocks, conversation=request.conversation.then(Stage.QUESTION, pending=key))


def await_indexing(context: Context, request: Request, _wanted: AwaitIndexing) -> Reply:
    snapshot = context.shared.snapshot()
    if snapshot.embedded < len(snapshot.catalogue):
        left = count(len(snapshot.catalogue) - snapshot.embedded)
        [outcome] = outcomes_of(
            context.actor, [EmbedPapers()], f"Indexing {left} by meaning. I'll say when that is done…"
        )
        if outcome.problem:
            raise PaperbotError(f"I couldn't index them by meaning yet: {outcome.problem}.")
    return say(f"The library has {count(len(snapshot.catalogue))} now, all indexed.")


def explain(context: Context, _request: Request, _wanted: AddPaper) -> Reply:
    return say(
        f"To add a paper, send me its PDF, its DOI, or its link on {NAMES}. ",
        "For a conference, an admin names it with its year, as in ",
        code("load NeurIPS 2024"),
        f", or sends a .bib or .csv. {_whom_to_ask(context)}",
    )


def _whom_to_ask(context: Context) -> str:
    if not context.admins:
        return "Ask whoever runs this bot: PAPERBOT_ADMINS names the admins."
    return f"Ask whoever runs this bot, or one of these members: {', '.join(sorted(context.admins))}."
