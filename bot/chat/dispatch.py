"""Carries out a request's intents in order, and makes one reply of theirs."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat import cards
from bot.chat.adding.papers import add_linked
from bot.chat.adding.sharing import offering_to_share_again
from bot.chat.audience import with_button
from bot.chat.button_ids import button
from bot.chat.handlers import HANDLERS, SEEN_BY_CHANNEL
from bot.chat.joined_replies import joined
from bot.chat.offers.wording import what_changed
from bot.chat.reply import Block, Buttons, Menu, Placement, Reply, note, paragraph, say
from bot.chat.request import Kind, Request
from bot.chat.store import conversation_store
from bot.chat.store.deferred_requests import postpone
from bot.chat.store.offer_store import Offer, offer, take_offer
from bot.errors import PaperbotError
from bot.intents.actions import (
    Confirm,
    LookUpOnArxiv,
    Nominate,
    Personal,
    Save,
    Undo,
)
from bot.intents.conversation import Stage
from bot.intents.intent import IT, Ask, ById, Cite, Intent, LookUp, Overview, Picture, Share, Summarize, Trend
from bot.intents.nested_references import parts_of
from bot.stored_values import stored_name
from bot.tools.actor import Actor
from bot.tools.backend import Backend
from bot.tools.library import coverage_of
from bot.tools.refusals import NotInLibrary
from bot.tools.slow_work import Pending
from bot.tools.visibility import in_channel, in_private


def run(actor: Actor, request: Request, intents: Sequence[Intent]) -> Reply:
    """Raises PaperbotError only if nothing was done, and the request was no message."""
    reply = _in_order(actor, request, intents)
    reply = replace(reply, intent="+".join(stored_name(type(intent)) for intent in intents))
    if not reply.undo or not reply.blocks or reply.waiting:
        return reply
    key = offer(actor, request, reply.undo)
    conversation = replace(reply.conversation or request.conversation, undo=key)
    return replace(
        reply, blocks=with_button(reply.blocks, button("Undo", "undo", key)), conversation=conversation
    )


def _in_order(actor: Actor, request: Request, intents: Sequence[Intent]) -> Reply:
    """A later intent sees what an earlier one showed, and is dropped if that one failed."""
    replies: list[Reply] = []
    is_shared = any(isinstance(intent, Share) for intent in intents)
    for place, intent in enumerate(intents):
        failed = False
        added = None
        seen = _actor_for(actor.backend, request, intent)
        is_private = _is_private(request, intent, is_shared=is_shared)
        request = replace(request, is_confidential=request.is_confidential or is_private)
        try:
            added = add_linked(seen, request, intent)
            reply = offering_to_share_again(seen, request, _carry_out(seen, request, intent))
        except Pending as pending:
            waiting = postpone(actor.backend, request, intents[place:], pending.tasks)
            reply = Reply((note(pending.status),), waiting=waiting)
            added = None
        except NotInLibrary as absence:
            reply = _not_in_library(seen, request, intent, absence)
            failed = True
        except PaperbotError as error:
            if request.kind is not Kind.MESSAGE and not replies:
                raise
            reply = say(str(error))
            failed = True
        if is_private and reply.placement is Placement.USUAL:
            reply = replace(reply, placement=Placement.PRIVATE)
        if added:
            reply = replace(reply, blocks=(*added.blocks, *reply.blocks))
        replies.append(reply)
        request = replace(request, conversation=reply.conversation or request.conversation)
        if failed or reply.waiting:
            break
    if replies[-1].placement is Placement.PUBLIC and request.kind is not Kind.MESSAGE:
        # What only led up to the shared reply is left out, as it may hold the asker's own papers.
        replies = [reply for reply in replies if reply.undo or reply.placement is not Placement.PRIVATE]
    return joined(replies)


def _is_private(request: Request, intent: Intent, *, is_shared: bool) -> bool:
    """Whether its reply draws on the asker's own things, and would otherwise be posted in the channel."""
    if request.channel.direct:
        return False
    if isinstance(intent, Personal):
        return request.kind is Kind.MESSAGE or is_shared
    return is_shared and request.is_answered_privately and type(intent) not in SEEN_BY_CHANNEL


def _actor_for(backend: Backend, request: Request, intent: Intent) -> Actor:
    """Pointers and names mean only papers that the reply's readers may see."""
    actor = request.actor(backend)
    if isinstance(intent, Personal):
        return in_private(replace(actor, is_alone=True))
    if type(intent) in SEEN_BY_CHANNEL:
        return in_channel(actor)
    named = {ref.id for ref in parts_of(intent, ById)}
    return replace(actor, on_screen=actor.on_screen | named)


def _carry_out(actor: Actor, request: Request, intent: Intent) -> Reply:
    if isinstance(intent, Confirm):
        return _take_up(actor, request, intent)
    reply = HANDLERS[type(intent)](actor, request, intent)
    return _without_unasked_dm(actor, request, intent, reply)


def _take_up(actor: Actor, request: Request, intent: Confirm) -> Reply:
    offered = take_offer(actor, request, intent.key)
    if offered is None and isinstance(intent, Undo):
        raise PaperbotError("There is nothing left to undo.")
    if offered is None:
        raise PaperbotError("That was done already, or has expired. Ask me again.")
    if offered.changes:
        refusal = Reply(what_changed(actor, offered.changes))
        if not request.channel.direct and any(isinstance(each, Personal) for each in offered.intents):
            return replace(refusal, placement=Placement.PRIVATE)
        return refusal
    if offered.request.channel != request.channel:
        return _from_a_dm(actor, offered)
    if offered.conversation:
        request = replace(request, conversation=offered.conversation, is_confidential=True)
    reply = _in_order(actor, request, offered.intents)
    if isinstance(intent, Undo):
        return replace(reply, undo=())
    return reply


def _from_a_dm(actor: Actor, offered: Offer) -> Reply:
    """From there, nothing can be posted in the channel, or undone in it."""
    intents = [intent for intent in offered.intents if not isinstance(intent, Share)]
    if not intents:
        raise PaperbotError("To post that, press Share in the channel.")
    request = replace(offered.request, conversation=offered.conversation or offered.request.conversation)
    reply = _in_order(actor, request, intents)
    if len(intents) < len(offered.intents):
        reply = replace(reply, blocks=(*reply.blocks, note("To post it, ask for it in the channel.")))
    return replace(reply, undo=())


def _without_unasked_dm(actor: Actor, request: Request, intent: Intent, reply: Reply) -> Reply:
    """Where a private reply's picture could only come by DM, it is drawn as bars, with a button for it."""
    if not isinstance(intent, Overview | Trend) or not reply.files:
        return reply
    if request.kind is Kind.MESSAGE or request.channel.direct or request.conventions.has_private_pictures:
        return reply
    bars = [paragraph(file.as_text) for file in reply.files if file.as_text]
    controls = _place_of_controls(reply.blocks)
    blocks = [*reply.blocks[:controls], *bars, *reply.blocks[controls:]]
    key = conversation_store.keep(actor, request, [Picture(intent)])
    return replace(reply, blocks=with_button(blocks, button("Picture", "try", key)), files=())


def _place_of_controls(blocks: Sequence[Block]) -> int:
    for place, block in enumerate(blocks):
        if isinstance(block, Buttons | Menu):
            return place
    return len(blocks)


def _not_in_library(actor: Actor, request: Request, intent: Intent, absence: NotInLibrary) -> Reply:
    blocks: list[Block] = [paragraph(str(absence)), *cards.near_lines(absence.near)]
    blocks.append(note(coverage_of(actor)))
    if absence.title and actor.backend.fetches:
        key = offer(actor, request, [LookUpOnArxiv(absence.title), *_about_it(intent)])
        blocks.append(Buttons((button("Look it up on arXiv", "confirm", key),)))
    near = (paper.id for paper in absence.near)
    conversation = request.conversation.listing(Stage.PAPER, near, None, absent=str(absence))
    return Reply(tuple(blocks), conversation=replace(conversation, focus=None))


def _about_it(intent: Intent) -> list[Intent]:
    """The same request, for the paper once it has been found."""
    if isinstance(intent, Ask):
        return [replace(intent, about=(IT,))]
    if isinstance(intent, Summarize | LookUp | Cite | Save | Nominate):
        return [replace(intent, papers=(IT,))]
    return []
