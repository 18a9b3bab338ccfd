"""What a delivery says: the day's picks, a digest of new papers, or that the papers have run out."""

from collections.abc import Sequence
from datetime import datetime
from threading import Lock

from bot.chat.daily.digest import digest_post
from bot.chat.daily.post import ran_out_post, spotlight_post
from bot.chat.reply import Reply
from bot.chat.store.conversation_store import remember_conversation
from bot.intents.conversation import Conversation, Stage
from bot.jobs.sender import HistoryUnreadable, Sender, SharesChannels, TryLater
from bot.lists.queue import mark_posted
from bot.store.channels import update_in
from bot.store.deliveries import Ticket
from bot.store.picks import picks_of
from bot.store.tables.posts_and_lists import Delivery, DeliveryState, Pick, Subscription
from bot.subscriptions.planning import gap, has_gap
from bot.subscriptions.spotlight import Slot, picks_for, set_aside
from bot.subscriptions.subscriptions import last_deliveries, subscription_in
from bot.tools.actor import Actor
from bot.tools.alerts import digest_of
from bot.tools.backend import Backend
from bot.tools.spotlights import spotlight_of
from bot.tools.subscription_status import subscription_info
from bot.tools.visibility import has_papers_to_hide, library_of, note_outsiders, poster_in, snapshot_of

_CHECKS_AT_ONCE = 5


class ChatPosts:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        # Many posts wait for their platforms at once, but only one competes with commands for the processor.
        self._picking = Lock()

    def write(self, ticket: Ticket, delivery: Delivery, sender: Sender) -> Reply | None:
        if isinstance(sender, SharesChannels) and has_papers_to_hide(self._backend, ticket.channel):
            has_outsiders = sender.has_outsiders(ticket.channel)
            if has_outsiders is not None:
                note_outsiders(self._backend, ticket.channel, has_outsiders=has_outsiders)
        actor = poster_in(self._backend, ticket.channel)
        if delivery.news:
            return digest_post(digest_of(actor, ticket.id, delivery.news))
        with self._backend.database.read() as session:
            subscription = subscription_in(session, ticket.channel, delivery.number)
        if subscription is None:
            return None
        picks = self._unshown_picks(actor, subscription, Slot.of(subscription, delivery.day), sender)
        if picks:
            if subscription.ran_out_in:
                self._note_ran_out(subscription, None)
            return spotlight_post(spotlight_of(actor, picks), ticket.id)
        if self._has_said_ran_out(subscription):
            return None
        self._note_ran_out(subscription, ticket.id)
        return ran_out_post(subscription_info(subscription), ticket.id)

    def posted(self, ticket: Ticket, delivery: Delivery, anchor: str, reply: Reply | None) -> None:
        channel = ticket.channel
        self._backend.foreground.give_way()
        conversation = self._conversation(poster_in(self._backend, channel), ticket, delivery, reply)
        if conversation is None:
            return
        remember_conversation(self._backend, channel, anchor, conversation)
        if channel.direct and anchor:
            # In a DM, the next line is about the post even without a reply to it.
            remember_conversation(self._backend, channel, "", conversation)

    def _conversation(
        self, actor: Actor, ticket: Ticket, delivery: Delivery, reply: Reply | None
    ) -> Conversation | None:
        """`reply` is None for a post that was found in the channel's history."""
        if delivery.news:
            reply = reply or digest_post(digest_of(actor, ticket.id, delivery.news))
            if reply is None:
                return None
            return reply.conversation
        ids = self._record(actor, ticket, delivery, was_found=reply is None)
        if not ids:
            return None
        return Conversation().listing(Stage.PICK, ids, None)

    def _record(self, actor: Actor, ticket: Ticket, delivery: Delivery, *, was_found: bool) -> list[str]:
        """The ids of the post's papers. A post that the database cannot account for shows a gap in it."""
        database = self._backend.database
        with database.read() as session:
            picks = picks_of(session, ticket.channel, ticket.id)
        if picks and picks[0].once is None:
            snapshot = snapshot_of(actor)
            with database.write(durable=False) as session:
                for pick in picks:
                    mark_posted(session, snapshot, ticket.channel, pick.paper_id, actor.now)
        elif was_found and not picks:
            with database.write(durable=False) as session:
                subscription = subscription_in(session, ticket.channel, delivery.number)
                if subscription and subscription.ran_out_in != ticket.id:
                    subscription.sqlmodel_update(gap(subscription, delivery.look_from, actor.now))
        return [pick.paper_id for pick in picks]

    def _unshown_picks(
        self, actor: Actor, subscription: Subscription, slot: Slot, sender: Sender
    ) -> Sequence[Pick]:
        """After a gap in the records, the channel's history says which papers it has had."""
        database = self._backend.database
        library = library_of(actor)
        now = actor.now
        since = None
        if has_gap(subscription, now) and not slot.from_queue:
            since = subscription.gap_from
        for _ in range(_CHECKS_AT_ONCE):
            with self._picking:
                self._backend.foreground.give_way()
                picks = picks_for(database, library, slot, now)
            shown = [pick for pick in picks if since and _was_shown(sender, slot, pick, since)]
            if not shown:
                return picks
            set_aside(database, slot, shown)
        raise TryLater("the bot is checking which papers this channel has had", 1)

    def _has_said_ran_out(self, subscription: Subscription) -> bool:
        said = (
            Delivery.id == subscription.ran_out_in,
            Delivery.state != DeliveryState.MISSED,
            Delivery.state != DeliveryState.OPEN,
        )
        with self._backend.database.read() as session:
            return bool(last_deliveries(session, subscription.place, *said))

    def _note_ran_out(self, subscription: Subscription, delivery_id: str | None) -> None:
        with self._backend.database.write(durable=False) as session:
            this = Subscription.number == subscription.number
            update_in(session, Subscription, subscription.place, this, ran_out_in=delivery_id)


def _was_shown(sender: Sender, slot: Slot, pick: Pick, since: datetime) -> bool:
    # A post's buttons hold its papers' ids just as they hold its delivery id.
    try:
        return sender.find(slot.channel, pick.paper_id, since) is not None
    except HistoryUnreadable:
        return False
