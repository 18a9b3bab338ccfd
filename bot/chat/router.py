"""Request in, Reply out: the one way through for every platform, and the one place that catches errors."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from bot.admission import AdmissionUnknown
from bot.chat import suggestions
from bot.chat.audience import for_audience
from bot.chat.button_intents import intent_of_click
from bot.chat.clarification import settled
from bot.chat.context import Context
from bot.chat.dispatch import joined, run
from bot.chat.follow_ups import intents_of, with_conversation
from bot.chat.gate import Gate
from bot.chat.paper.paper_cards import preview_links
from bot.chat.reply import Placement, Reply, note, paragraph
from bot.chat.request import Kind, Request
from bot.chat.store import conversation_store
from bot.chat.store.deferred_requests import taken_up
from bot.errors import PaperbotError
from bot.intents.actions import AddFiles
from bot.intents.attachments import intent_of_files, links_to_add, understand_beside_file
from bot.intents.commands import split_command
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import Hello, Home, Show
from bot.lists.erasing import forget_workspace
from bot.papers.sanitizing import storable
from bot.store.chat import claim_event, rules_of
from bot.store.database import cause_of, is_outage
from bot.store.deferred_requests import set_due
from bot.store.scope import Channel, Person
from bot.store.tables.chat import WorkspaceRules
from bot.store.tables.tasks import WaitingReply
from bot.tools.access_tokens import without_tokens
from bot.tools.actor import Actor
from bot.tools.visibility import note_outsiders

log = logging.getLogger(__name__)

_UNASKED = {Kind.HOME: Home(), Kind.JOINED: Hello()}
# Hears each request's kind, its outcome (ok, refused, error) and the seconds that it took.
Observer = Callable[[str, str, float], None]


class Chat:
    def __init__(self, context: Context, gate: Gate | None = None, observe: Observer | None = None) -> None:
        self._context = context
        self._gate = gate or Gate()
        self._observe = observe

    def handle(self, request: Request) -> Reply | None:
        """None where silence is right: a repeated event, or a message with no link to a paper."""
        request = replace(request, text=without_tokens(storable(request.text, " ")))
        log.debug("%s %s %r", request.kind.name, request.command or request.button, request.text)
        return self._guarded(request, lambda: self._serve(request))

    def resume(self, row: WaitingReply) -> Reply | None:
        """The reply to a request whose tasks are done. It may have to wait again."""
        request, intents = taken_up(self._context, row)

        def answer() -> Reply | None:
            if not self._gate.admits(request.channel, request.person):
                return None
            context = self._context.of(request.actor(self._context))
            reply = (
                self._with_files(context, request)
                if isinstance(intents[0], AddFiles)
                else run(context, request, intents)
            )
            return self._finished(context, request, reply)

        return self._guarded(request, answer)

    def shown(self, reply: Reply) -> None:
        """Call once a reply is on screen, so that what it announces may follow."""
        with self._context.database.write(durable=False) as session:
            set_due(session, reply.waiting, self._context.clock())

    def uninstalled(self, platform: str, workspace: str, when: datetime) -> None:
        forget_workspace(self._context.shared, platform, workspace, when)

    def posted(self, channel: Channel, anchor: str, reply: Reply) -> None:
        """Remember what an ordinary message was about, for follow-ups to it."""
        try:
            if reply.conversation:
                conversation_store.remember_conversation(self._context, channel, anchor, reply.conversation)
        except Exception:
            log.exception("A reply's subject could not be stored")

    def suggest(self, channel: Channel, command: str, option: str, typed: str, person: Person) -> list[str]:
        try:
            if not self._gate.admits(channel, person):
                return []
            context = self._context.of(
                Actor(backend=self._context, person=person, channel=channel, is_alone=True)
            )
            return suggestions.suggest(context, channel, command, option, storable(typed, " "))
        except AdmissionUnknown:
            return []
        except Exception:
            log.exception("Suggesting failed")
            return []

    def _guarded(self, request: Request, answer: Callable[[], Reply | None]) -> Reply | None:
        started, outcome = time.perf_counter(), "ok"
        try:
            with self._context.foreground.answering():
                reply = answer()
        except PaperbotError as error:
            reply, outcome = self._tell(request, str(error)), "refused"
        except Exception as error:
            reply, outcome = self._tell(request, _apology(request, error)), "error"
        if self._observe:
            self._observe(request.kind.name.lower(), outcome, time.perf_counter() - started)
        return reply

    def _serve(self, request: Request) -> Reply | None:
        context, now = self._context, self._context.clock()
        if request.event_id:
            with context.database.write(durable=False) as session:
                if not claim_event(session, request.channel.platform, request.event_id, now):
                    return None
        if request.kind is Kind.MESSAGE:
            command, text = split_command(request.text)
            request = replace(request, command=command, text=text)
        with context.database.read() as session:
            rules = rules_of(session, request.channel)
        if refusal := self._gate.refusal(request, rules, now):
            explained = self._gate.should_explain(request, refusal, now)
            return Reply((paragraph(refusal),), placement=Placement.PRIVATE) if explained else None
        if request.has_outsiders is not None:
            note_outsiders(context, request.channel, has_outsiders=request.has_outsiders)
        if request.kind in _UNASKED:
            reply = run(context, request, [_UNASKED[request.kind]])
            return None if request.kind is Kind.JOINED and rules.private_only else reply
        if request.kind is not Kind.LINKS:
            request = with_conversation(context, request)
        context = context.of(request.actor(context))
        answer = self._with_files(context, request) if request.attachments else self._answer(context, request)
        return answer and self._finished(context, request, answer, rules)

    def _finished(
        self, context: Context, request: Request, reply: Reply, rules: WorkspaceRules | None = None
    ) -> Reply:
        if rules is None:
            with context.database.read() as session:
                rules = rules_of(session, request.channel)
        caveat = context.shared.snapshot().caveat
        if caveat and reply.blocks and request.kind in (Kind.COMMAND, Kind.MESSAGE) and not reply.waiting:
            reply = replace(reply, blocks=(*reply.blocks, note(caveat)))
        return self._with_conversation(for_audience(reply, request, private_only=rules.private_only), request)

    def _with_files(self, context: Context, request: Request) -> Reply:
        """The words beside a PDF are read once it is the paper under discussion."""
        first = run(context, request, [intent_of_files(request.attachments)])
        if first.waiting or not first.conversation or not first.papers() or request.kind is Kind.LINKS:
            return first
        request = replace(request, conversation=first.conversation, attachments=())
        intents = understand_beside_file(
            request.text, first.conversation, context.library.snapshot(), context.clock().date()
        )
        return joined([first, run(context, request, intents)]) if intents else first

    def _answer(self, context: Context, request: Request) -> Reply | None:
        if request.kind is Kind.LINKS:
            links = () if request.overheard else links_to_add(request.text)
            return (
                run(context, request, [Show(links)])
                if links and context.fetches
                else preview_links(context, request)
            )
        if request.kind is Kind.CLICK:
            return run(context, request, [intent_of_click(context, request)])
        try:
            intents = intents_of(context, request)
        except PaperbotError as error:
            if request.kind is not Kind.MESSAGE:
                raise
            is_private = request.command == "saved" and not request.channel.direct
            return Reply(
                (paragraph(str(error)),), placement=Placement.PRIVATE if is_private else Placement.USUAL
            )
        return run(context, request, [settled(context, request.text, intent) for intent in intents])

    def _with_conversation(self, reply: Reply, request: Request) -> Reply:
        """A reply that has no subject of its own, such as one to "thanks", carries the conversation's on."""
        earlier = request.conversation
        conversation = reply.conversation or (earlier if request.kind is Kind.MESSAGE else None)
        if conversation is None or conversation == Conversation():
            return reply
        # A "yes" answers only the very last reply.
        if conversation.pending and conversation.pending == earlier.pending:
            stage = Stage.NONE if conversation.stage is Stage.QUESTION else conversation.stage
            conversation = conversation.then(stage, pending="")
        if reply.conversation:
            conversation = replace(conversation, changed_at=self._context.clock().timestamp())
        reply = replace(reply, conversation=conversation.asked_by(request.person.id, request.text))
        if request.channel.direct:
            self.posted(request.channel, "", reply)
        elif request.anchor and reply.placement is Placement.PRIVATE:
            self.posted(request.channel, conversation_store.private_anchor(request), reply)
        return reply

    @staticmethod
    def _tell(request: Request, message: str) -> Reply | None:
        return None if request.overheard else Reply((paragraph(message),))


def _apology(request: Request, error: Exception) -> str:
    if is_outage(error):
        log.error("The database failed: %s", cause_of(error))
        return "Sorry, I can't use my database at the moment. Please try again in a minute."
    log.exception("A %s failed", request.kind.name.lower())
    return "Sorry, something went wrong on my side. It is in the log; please try again."
