"""Making and changing subscriptions from chat."""

from dataclasses import replace
from datetime import datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from sqlmodel import Session

from bot.chat.context import Context
from bot.chat.daily.access import numbered, on_topics, own_zone, require_manager, require_posting
from bot.chat.daily.wording import describe, next_post, supply
from bot.chat.paper_references import paper_of
from bot.chat.reply import Block, Reply, bold, code, note, paragraph
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import Mode, Subscribe, Unsubscribe, Which, Widen
from bot.intents.conversation import Stage
from bot.intents.intent import Intent
from bot.intents.query_parser import parse_query
from bot.intents.schedule import SubscriptionArgs
from bot.lists.queue import queue_of
from bot.search.snapshot import IndexSnapshot
from bot.store.tables.posts_and_lists import Delivery, DeliveryState, DuplicateCheck, Subscription
from bot.subscriptions import subscriptions
from bot.subscriptions.pausing import resume
from bot.subscriptions.schedule import EVERY_DAY, Schedule
from bot.subscriptions.spotlight import Slot, forget_picks, papers_left
from bot.subscriptions.subscriptions import last_deliveries, subscription_in, subscriptions_in
from bot.subscriptions.topics import checked_topics, like, topics_of

_USUAL_TIME = "09:00"


def subscribe(context: Context, request: Request, wanted: Subscribe) -> Reply:
    require_manager(request)
    snapshot, args, number = context.library.snapshot(), wanted.args, None
    with context.database.read() as session:
        existing = subscriptions_in(session, request.channel)
    if wanted.like:
        args = replace(args, topics=like(paper_of(snapshot, request.conversation, wanted.like)))
    if wanted.mode is Mode.SET:
        number = _meant(existing, args)
    elif wanted.mode is not Mode.ADD:
        row, args = _to_change(request, existing, args)
        number, args = row.number, _extended(snapshot, row, args) if wanted.mode is Mode.EXTEND else args
    if args.topics:
        args = replace(args, topics=_checked(snapshot, args.topics))
    require_posting(request)
    return _apply(context, request, args, number)


def restoring(row: Subscription, mode: Mode) -> Subscribe:
    """What brings the subscription back as it is now."""
    number = None if mode is Mode.ADD else row.number
    topics = None if row.from_queue else row.topics
    args = SubscriptionArgs(
        number, row.time, row.zone, row.days, count=row.count, from_queue=row.from_queue, topics=topics
    )
    return Subscribe(args, mode)


def widen(context: Context, request: Request, wanted: Widen) -> Reply:
    require_manager(request)
    with context.database.write() as session:
        # By the notice and not by a number, which may have gone to another subscription since.
        found = [
            row for row in subscriptions_in(session, request.channel) if row.ran_out_in == wanted.delivery
        ]
        if not found:
            raise PaperbotError("That subscription has changed since. /daily status shows it as it is now.")
        found[0].sqlmodel_update({"widened": True} if wanted.to_nearby else {"topics": "", "widened": False})
        found[0].ran_out_in = None
    return _confirmation(context, found[0], "Widened")


def outlook(session: Session, snapshot: IndexSnapshot, subscription: Subscription, now: datetime) -> str:
    """What it has left to post."""
    if subscription.from_queue:
        waiting = sum(not entry.posted for entry in queue_of(session, snapshot, subscription.place))
        return f"Waiting in the queue: {waiting}"
    topics = topics_of(snapshot, subscription.topics, widened=subscription.widened)
    return supply(subscription, papers_left(session, snapshot, subscription.place, topics, now))


def whats_coming(session: Session, subscription: Subscription, now: datetime, which: str = "next") -> str:
    when = next_post(subscription, now)
    late = (
        Delivery.number == subscription.number,
        Delivery.state == DeliveryState.OPEN,
        Delivery.expires_at > now,
    )
    if last_deliveries(session, subscription.place, *late):
        return f"Today's post is on its way, and the next comes {when}."
    return f"The {which} post comes {when}."


def _checked(snapshot: IndexSnapshot, typed: str) -> str:
    topics = checked_topics(snapshot, typed)
    is_own_library = len(snapshot.catalogue) and not snapshot.is_sample
    if is_own_library and not any(len(topic.rows) for topic in topics_of(snapshot, topics)):
        raise PaperbotError(
            f"No paper in the library fits “{topics}”, so nothing was changed. "
            f"/area shows what there is, and this tells you when such papers come: /daily follow {topics}"
        )
    return topics


def _to_change(
    request: Request, existing: list[Subscription], args: SubscriptionArgs
) -> tuple[Subscription, SubscriptionArgs]:
    """In "move the diffusion one to 10", the topic picks the subscription and stays as it is."""
    number, is_plain = args.number, request.command == "paper"
    has_more = replace(args, topics=None) != SubscriptionArgs()
    if (
        number is None
        and is_plain
        and args.topics
        and has_more
        and len(named := on_topics(existing, args.topics)) == 1
    ):
        return named[0], replace(args, topics=None)
    if (
        number is None
        and is_plain
        and any(row.number == request.conversation.subscription for row in existing)
    ):
        number = request.conversation.subscription
    row = numbered(existing, number, "change {} 17:00")
    if replace(args, number=None) == SubscriptionArgs():
        raise PaperbotError(
            f"What should change? It is {describe(row)}. "
            f"Try /daily change {row.number} 17:00, or other days or topics."
        )
    return row, args


def _extended(snapshot: IndexSnapshot, row: Subscription, args: SubscriptionArgs) -> SubscriptionArgs:
    if args.days:
        args = replace(args, days="".join(sorted({*args.days, *row.days})))
    if not args.topics:
        return args
    old, new = (parse_query(topics, snapshot.catalogue) for topics in (row.topics, args.topics))
    topics = ", ".join(filter(None, [old.topic, new.topic]))
    return replace(args, topics=f"{topics} {old.filters.narrowed(new.filters).typed()}".strip())


def _meant(existing: list[Subscription], args: SubscriptionArgs) -> int | None:
    if args.number is not None:
        return numbered(existing, args.number, "subscribe #{} 17:00").number
    alike = [row for row in existing if row.from_queue == args.from_queue]
    same = [row for row in alike if row.topics.lower() == (args.topics or "").lower()]
    if args.topics is None:
        same = same or alike
    return numbered(same, None, "subscribe #{} 17:00").number if same else None


def _apply(context: Context, request: Request, args: SubscriptionArgs, number: int | None) -> Reply:
    now, channel = context.clock(), request.channel
    asker_zone = None if args.zone or number else own_zone(request)
    guessed = False
    with context.database.write() as session:
        if row := subscription_in(session, channel, number) if number else None:
            undo: Intent = restoring(row, Mode.CHANGE)
            before = (row.topics, row.count, row.from_queue)
            subscriptions.change(session, row, now, **_settings(args, row.time, row.zone, row.days, now))
            resume(session, row, now)
        else:
            others = [other.zone for other in subscriptions_in(session, channel)]
            zone, guessed = [*others, asker_zone or "UTC"][0], not (args.zone or asker_zone or others)
            args = replace(args, weekly=args.weekly or args.from_queue)
            before, settings = None, _settings(args, _USUAL_TIME, zone, EVERY_DAY, now)
            row = subscriptions.subscribe(session, channel, now, **settings)
            undo = Unsubscribe(Which(row.number, row.topics))
        if before != (row.topics, row.count, row.from_queue):
            _forget_unposted_picks(session, row, now)
    hint = (
        note("I don't know your time zone. To set it: ", code(f"/daily change {row.number} Europe/Berlin")),
    )
    reply = _confirmation(context, row, "Changed" if before else "Subscribed", *(hint if guessed else ()))
    conversation = request.conversation.then(Stage.SUBSCRIPTION, subscription=row.number)
    return replace(reply, conversation=conversation, undo=(undo,))


def _settings(args: SubscriptionArgs, at: str, zone: str, days: str, now: datetime) -> dict[str, Any]:
    """The arguments, with these values where they are silent."""
    settings: dict[str, Any] = {
        "time": args.time or at,
        "zone": args.zone or zone,
        "days": "".join(day for day in args.days or days if day not in args.days_off),
    }
    if not settings["days"]:
        raise PaperbotError("That leaves no day to post on, so nothing was changed. To stop: /daily pause")
    if args.weekly and not args.days and len(days) > 1:
        # Weekly from the very next post.
        schedule = Schedule(ZoneInfo(settings["zone"]), time.fromisoformat(settings["time"]))
        settings["days"] = str(schedule.day_of(schedule.next_after(now)).weekday())
    if args.count:
        settings["count"] = args.count
    if args.topics is not None or args.from_queue:
        settings |= {"topics": args.topics or "", "from_queue": args.from_queue}
    return settings


def _forget_unposted_picks(session: Session, subscription: Subscription, now: datetime) -> None:
    """Someone may have asked for today's picks before the topics or the count changed."""
    slot = Slot.of(subscription, Schedule.of(subscription).day_of(now))
    delivered = last_deliveries(session, slot.channel, Delivery.id == slot.post)
    if not any(row.state == DeliveryState.SENT or row.doubt == DuplicateCheck.REQUIRED for row in delivered):
        forget_picks(session, slot)


def _confirmation(context: Context, subscription: Subscription, verb: str, *more: Block) -> Reply:
    snapshot, now = context.library.snapshot(), context.clock()
    with context.database.read() as session:
        left = outlook(session, snapshot, subscription, now)
        total = len(subscriptions_in(session, subscription.place))
        coming = whats_coming(session, subscription, now, "first" if verb == "Subscribed" else "next")
    blocks: list[Block] = [
        paragraph(bold(f"{verb}: "), f"{describe(subscription)}.\n{coming} {left}."),
        *more,
    ]
    topics = topics_of(snapshot, subscription.topics)
    if len(topics) > 1 and (empty := [topic.name for topic in topics if not len(topic.rows)]):
        blocks.append(note(f"No paper fits “{'”, “'.join(empty)}” yet."))
    if total > 1:
        words = f"This is subscription {subscription.number}; there are {total} here. "
        blocks.append(note(words, code("/daily status"), " lists them."))
    return Reply(tuple(blocks))
