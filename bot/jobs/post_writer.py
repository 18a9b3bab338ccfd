"""What a delivery says: the day's picks, a digest of new papers, or that the papers have run out."""

from collections.abc import Sequence
from datetime import datetime
from threading import Lock

from bot.chat.context import Context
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
from bot.tools.visibility import has_papers_to_hide, note_outsiders

_CHECKS_AT_ONCE = 5


class ChatPosts:
    def __init__(self, context: Context) -> None:
        self._context = context
        # Many posts wait for their platforms at once, but only one competes with commands for the processor.
        self._picking = Lock()

    def write(self, ticket: Ticket, delivery: Delivery, sender: Sender) -> Reply | None:
        if isinstance(sender, SharesChannels) and has_papers_to_hide(self._context, ticket.channel):
            has_outsiders = sender.has_outsiders(ticket.channel)
            if has_outsiders is not None:
                note_outsiders(self._context, ticket.channel, has_outsiders=has_outsiders)
        context = self._context.seen_in(ticket.channel)
        if delivery.news:
            return digest_post(context, ticket.id, delivery.news)
        with context.database.read() as session:
            subscription = subscription_in(session, ticket.channel, delivery.number)
        if subscription is None:
            return None
        picks = self._unshown_picks(subscription, Slot.of(subscription, delivery.day), sender)
        if picks:
            if subscription.ran_out_in:
                self._note_ran_out(subscription, None)
            return spotlight_post(context, ticket.channel, picks, ticket.id)
        if self._has_said_ran_out(subscription):
            return None
        self._note_ran_out(subscription, ticket.id)
        return ran_out_post(context, subscription, ticket.id)

    def posted(self, ticket: Ticket, delivery: Delivery, anchor: str, reply: Reply | None) -> None:
        context, channel = self._context, ticket.channel
        context.foreground.give_way()
        if delivery.news:
            reply = reply or digest_post(context, ticket.id, delivery.news)
            conversation = reply.conversation if reply else None
        else:
            ids = self._record(ticket, delivery, was_found=reply is None)
            conversation = Conversation().listing(Stage.PICK, ids, None) if ids else None
        if conversation:
            # In a DM, the next line is about the post even without a reply to it.
            for place in {anchor, "" if channel.direct else anchor}:
                remember_conversation(context, channel, place, conversation)

    def _record(self, ticket: Ticket, delivery: Delivery, *, was_found: bool) -> tuple[str, ...]:
        """The ids of the post's papers. A post that the database cannot account for shows a gap in it."""
        context, channel, now = self._context.seen_in(ticket.channel), ticket.channel, self._context.clock()
        with context.database.read() as session:
            picks = picks_of(session, channel, ticket.id)
        if picks and picks[0].once is None:
            with context.database.write(durable=False) as session:
                for pick in picks:
                    mark_posted(session, context.library.snapshot(), channel, pick.paper_id, now)
        elif was_found and not picks:
            with context.database.write(durable=False) as session:
                subscription = subscription_in(session, channel, delivery.number)
                if subscription and subscription.ran_out_in != ticket.id:
                    subscription.sqlmodel_update(gap(subscription, delivery.look_from, now))
        return tuple(pick.paper_id for pick in picks)

    def _unshown_picks(self, subscription: Subscription, slot: Slot, sender: Sender) -> Sequence[Pick]:
        """After a gap in the records, the channel's history says which papers it has had."""
        context, now = self._context.seen_in(slot.channel), self._context.clock()
        since = subscription.gap_from if has_gap(subscription, now) and not slot.from_queue else None
        for _ in range(_CHECKS_AT_ONCE):
            with self._picking:
                context.foreground.give_way()
                picks = picks_for(context.database, context.library, slot, now)
            shown = [pick for pick in picks if since and _was_shown(sender, slot, pick, since)]
            if not shown:
                return picks
            set_aside(context.database, slot, shown)
        raise TryLater("the bot is checking which papers this channel has had", 1)

    def _has_said_ran_out(self, subscription: Subscription) -> bool:
        said = (
            Delivery.id == subscription.ran_out_in,
            Delivery.state != DeliveryState.MISSED,
            Delivery.state != DeliveryState.OPEN,
        )
        with self._context.database.read() as session:
            return bool(last_deliveries(session, subscription.place, *said))

    def _note_ran_out(self, subscription: Subscription, delivery_id: str | None) -> None:
        with self._context.database.write(durable=False) as session:
            this = Subscription.number == subscription.number
            update_in(session, Subscription, subscription.place, this, ran_out_in=delivery_id)


def _was_shown(sender: Sender, slot: Slot, pick: Pick, since: datetime) -> bool:
    # A post's buttons hold its papers' ids just as they hold its delivery id.
    try:
        return sender.find(slot.channel, pick.paper_id, since) is not None
    except HistoryUnreadable:
        return False
