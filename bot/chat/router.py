"""Request in, Reply out: the one way through for every platform, and the one place that catches errors."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from bot.admission import AdmissionUnknown
from bot.chat import suggestions
from bot.chat.audience import for_audience
from bot.chat.button_intents import intent_of_click
from bot.chat.clarification import settle_by_model
from bot.chat.dispatch import run
from bot.chat.follow_ups import intents_of, with_conversation
from bot.chat.gate import Gate
from bot.chat.joined_replies import joined
from bot.chat.paper.paper_cards import preview_links
from bot.chat.reply import Placement, Reply, note, paragraph, say
from bot.chat.request import Kind, Request
from bot.chat.store import conversation_store
from bot.chat.store.deferred_requests import WaitingReply, mark_announced, taken_up
from bot.chat.store.outages import outage_behind
from bot.chat.store.seen_events import is_first_delivery
from bot.errors import PaperbotError
from bot.intents.actions import AddFiles
from bot.intents.attachments import intent_of_files, links_to_add, understand_beside_file
from bot.intents.commands import split_command
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import Hello, Home, Intent, Show
from bot.papers.sanitizing import storable
from bot.store.scope import Channel, Person
from bot.tools.access_tokens import without_tokens
from bot.tools.actor import Actor
from bot.tools.backend import Backend
from bot.tools.loading import loading_caveat
from bot.tools.personal_data import uninstall
from bot.tools.visibility import note_outsiders, snapshot_of
from bot.tools.workspace_settings import WorkspaceSettings, settings_in_force

log = logging.getLogger(__name__)

# Hears each request's kind, its outcome (ok, refused, error) and the seconds that it took.
Observer = Callable[[str, str, float], None]


class Chat:
    def __init__(self, backend: Backend, gate: Gate | None = None, observe: Observer | None = None) -> None:
        self._backend = backend
        self._gate = gate or Gate()
        self._observe = observe

    def handle(self, request: Request) -> Reply | None:
        """None where silence is right: a repeated event, or a message with no link to a paper."""
        request = replace(request, text=without_tokens(storable(request.text, " ")))
        log.debug("%s %s %r", request.kind.name, request.command or request.button, request.text)
        return self._guarded(request, lambda: self._serve(request))

    def resume(self, row: WaitingReply) -> Reply | None:
        """The reply to a request whose tasks are done. It may have to wait again."""
        request, intents = taken_up(self._backend, row)
        return self._guarded(request, lambda: self._serve_again(request, intents))

    def shown(self, reply: Reply) -> None:
        """Call once a reply is on screen, so that what it announces may follow."""
        mark_announced(self._backend, reply.waiting)

    def uninstalled(self, platform: str, workspace: str, when: datetime) -> None:
        uninstall(self._backend, platform, workspace, when)

    def posted(self, channel: Channel, anchor: str, reply: Reply) -> None:
        """Remember what an ordinary message was about, for follow-ups to it."""
        try:
            if reply.conversation:
                conversation_store.remember_conversation(self._backend, channel, anchor, reply.conversation)
        except Exception:
            log.exception("A reply's subject could not be stored")

    def suggest(self, channel: Channel, command: str, option: str, typed: str, person: Person) -> list[str]:
        try:
            if not self._gate.admits(channel, person):
                return []
            actor = Actor(backend=self._backend, person=person, channel=channel, is_alone=True)
            return suggestions.suggest(actor, command, option, storable(typed, " "))
        except AdmissionUnknown:
            return []
        except Exception:
            log.exception("Suggesting failed")
            return []

    def _guarded(self, request: Request, answer: Callable[[], Reply | None]) -> Reply | None:
        started = time.perf_counter()
        try:
            with self._backend.foreground.answering():
                reply = answer()
            outcome = "ok"
        except PaperbotError as error:
            reply = _unless_overheard(request, str(error))
            outcome = "refused"
        except Exception as error:
            reply = _unless_overheard(request, _apology(request, error))
            outcome = "error"
        if self._observe:
            self._observe(request.kind.name.lower(), outcome, time.perf_counter() - started)
        return reply

    def _serve(self, request: Request) -> Reply | None:
        if not is_first_delivery(self._backend, request):
            return None
        if request.kind is Kind.MESSAGE:
            command, text = split_command(request.text)
            request = replace(request, command=command, text=text)

        now = self._backend.clock()
        settings = settings_in_force(self._backend, request.channel)
        if refusal := self._gate.refusal(request, settings, now):
            if not self._gate.should_explain(request, refusal, now):
                return None
            return Reply((paragraph(refusal),), placement=Placement.PRIVATE)
        if request.has_outsiders is not None:
            note_outsiders(self._backend, request.channel, has_outsiders=request.has_outsiders)

        if request.kind is Kind.HOME:
            return run(request.actor(self._backend), request, [Home()])
        if request.kind is Kind.JOINED:
            if settings.private_only:
                return None
            return run(request.actor(self._backend), request, [Hello()])
        if request.kind is not Kind.LINKS:
            request = with_conversation(self._backend, request)
        reply = _answer(request.actor(self._backend), request)
        if reply is None:
            return None
        return self._finish(request, reply, settings)

    def _serve_again(self, request: Request, intents: Sequence[Intent]) -> Reply | None:
        if not self._gate.admits(request.channel, request.person):
            return None
        actor = request.actor(self._backend)
        if isinstance(intents[0], AddFiles):
            reply = _answer_files(actor, request)
        else:
            reply = run(actor, request, intents)
        return self._finish(request, reply, settings_in_force(self._backend, request.channel))

    def _finish(self, request: Request, reply: Reply, settings: WorkspaceSettings) -> Reply:
        caveat = loading_caveat(self._backend)
        if caveat and reply.blocks and request.kind in (Kind.COMMAND, Kind.MESSAGE) and not reply.waiting:
            reply = replace(reply, blocks=(*reply.blocks, note(caveat)))
        reply = for_audience(reply, request, private_only=settings.private_only)
        conversation = _next_conversation(request, reply, self._backend.clock())
        if conversation is None:
            return reply
        reply = replace(reply, conversation=conversation)
        if request.channel.direct:
            self.posted(request.channel, "", reply)
        elif request.anchor and reply.placement is Placement.PRIVATE:
            self.posted(request.channel, conversation_store.private_anchor(request), reply)
        return reply


def _answer(actor: Actor, request: Request) -> Reply | None:
    if request.attachments:
        return _answer_files(actor, request)
    if request.kind is Kind.LINKS:
        return _answer_links(actor, request)
    if request.kind is Kind.CLICK:
        return run(actor, request, [intent_of_click(actor, request)])
    try:
        intents = intents_of(actor, request)
    except PaperbotError as error:
        if request.kind is not Kind.MESSAGE:
            raise
        if request.command == "saved" and not request.channel.direct:
            return Reply((paragraph(str(error)),), placement=Placement.PRIVATE)
        return say(str(error))
    intents = [settle_by_model(actor.backend, request.text, intent) for intent in intents]
    return run(actor, request, intents)


def _answer_links(actor: Actor, request: Request) -> Reply | None:
    if not request.overheard and actor.backend.fetches:
        links = links_to_add(request.text)
        if links:
            return run(actor, request, [Show(links)])
    return preview_links(actor, request)


def _answer_files(actor: Actor, request: Request) -> Reply:
    """The words beside a PDF are read once it is the paper under discussion."""
    added = run(actor, request, [intent_of_files(request.attachments)])
    if added.waiting or not added.conversation or not added.papers() or request.kind is Kind.LINKS:
        return added
    request = replace(request, conversation=added.conversation, attachments=())
    intents = understand_beside_file(request.text, added.conversation, snapshot_of(actor), actor.now.date())
    if not intents:
        return added
    return joined([added, run(actor, request, intents)])


def _next_conversation(request: Request, reply: Reply, now: datetime) -> Conversation | None:
    """A reply that has no subject of its own, such as one to "thanks", carries the conversation's on."""
    if reply.conversation:
        conversation = reply.conversation
    elif request.kind is Kind.MESSAGE:
        conversation = request.conversation
    else:
        return None
    if conversation == Conversation():
        return None
    # A "yes" answers only the very last reply.
    if conversation.pending and conversation.pending == request.conversation.pending:
        conversation = replace(conversation, pending="")
        if conversation.stage is Stage.QUESTION:
            conversation = conversation.then(Stage.NONE)
    if reply.conversation:
        conversation = replace(conversation, changed_at=now.timestamp())
    return conversation.asked_by(request.person.id, request.text)


def _unless_overheard(request: Request, message: str) -> Reply | None:
    if request.overheard:
        return None
    return say(message)


def _apology(request: Request, error: Exception) -> str:
    cause = outage_behind(error)
    if cause is not None:
        log.error("The database failed: %s", cause)
        return "Sorry, I can't use my database at the moment. Please try again in a minute."
    log.exception("A %s failed", request.kind.name.lower())
    return "Sorry, something went wrong on my side. It is in the log; please try again."
