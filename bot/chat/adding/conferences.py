"""Lets an admin load a conference or a listing for everyone: a look at it first, then the load."""

from dataclasses import replace

from bot.chat.button_ids import button
from bot.chat.cards import count
from bot.chat.reply import Buttons, Reply, bold, code, paragraph, say
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.chat.store.offer_store import offer
from bot.errors import PaperbotError
from bot.intents.actions import AwaitIndexing, LoadSource
from bot.intents.conversation import Stage
from bot.intents.intent import AddPaper, Remark, SmallTalk
from bot.papers.archives import NAMES
from bot.tasks.kinds import Attachment
from bot.tools.actor import Actor
from bot.tools.loading import (
    AdminsOnly,
    ListingSummary,
    finish_indexing,
    load_listing,
    name_of_source,
    preview_listing,
)

SAMPLE_OFFER = "An admin can load a conference from here: say “load NeurIPS 2024”, or send me a .bib or .csv."


def load(actor: Actor, request: Request, intent: LoadSource) -> Reply:
    name = name_of_source(intent.source)
    try:
        if not intent.confirmed:
            return _ask(actor, request, intent, preview_listing(actor, intent.source))
        loaded = load_listing(actor, intent.source)
    except AdminsOnly:
        raise PaperbotError(_admins_only(actor, intent.source)) from None
    return say(f"Loaded {name}: {loaded.counts}. They can be found by keywords now.")


def await_indexing(actor: Actor, _request: Request, _intent: AwaitIndexing) -> Reply:
    total = finish_indexing(actor)
    return say(f"The library has {count(total)} now, all indexed.")


def explain(actor: Actor, _request: Request, _intent: AddPaper) -> Reply:
    return say(
        f"To add a paper, send me its PDF, its DOI, or its link on {NAMES}. ",
        "For a conference, an admin names it with its year, as in ",
        code("load NeurIPS 2024"),
        f", or sends a .bib or .csv. {_whom_to_ask(actor)}",
    )


def _ask(actor: Actor, request: Request, intent: LoadSource, listing: ListingSummary) -> Reply:
    load_key = offer(actor, request, [replace(intent, confirmed=True), AwaitIndexing()])
    cancel_key = conversation_store.keep(actor, request, [SmallTalk(Remark.NEVER_MIND)])
    question = paragraph(
        bold(f"Load {name_of_source(intent.source)} for everyone?"),
        f" It has {listing.counts}.\n",
        "\n".join(listing.details),
    )
    buttons = (button("Load", "confirm", load_key, primary=True), button("Cancel", "try", cancel_key))
    conversation = request.conversation.then(Stage.QUESTION, pending=load_key)
    return Reply((question, Buttons(buttons)), conversation=conversation)


def _admins_only(actor: Actor, source: str | Attachment) -> str:
    loading = "Loading it"
    if isinstance(source, Attachment):
        loading = f"{source.name} is no PDF. Loading a list of papers"
    return f"{loading} changes the library for everyone, so only an admin can. {_whom_to_ask(actor)}"


def _whom_to_ask(actor: Actor) -> str:
    admins = actor.backend.admins
    if not admins:
        return "Ask whoever runs this bot: PAPERBOT_ADMINS names the admins."
    return f"Ask whoever runs this bot, or one of these members: {', '.join(sorted(admins))}."
