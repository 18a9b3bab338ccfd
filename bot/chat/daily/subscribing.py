"""Making and changing subscriptions from chat."""

from dataclasses import replace

from bot.chat.daily.selection import numbered, on_topics
from bot.chat.daily.wording import describe, supply, whats_coming
from bot.chat.paper_references import paper_of
from bot.chat.reply import Block, Reply, bold, code, note, paragraph
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import Mode, Subscribe, Unsubscribe, Which, Widen
from bot.intents.conversation import Stage
from bot.intents.intent import Intent
from bot.intents.schedule import SubscriptionArgs
from bot.search.query import Topics
from bot.tools import subscriptions
from bot.tools.actor import Actor
from bot.tools.channel_access import require_manager
from bot.tools.subscription_status import SubscriptionInfo, current_subscriptions, digits_of, weekdays_of
from bot.tools.subscriptions import NoDayLeft, NoPaperFits, Subscribed, SubscriptionChanged


def subscribe(actor: Actor, request: Request, intent: Subscribe) -> Reply:
    # Someone who may not change them is not asked which one they mean.
    require_manager(actor)
    args = intent.args
    if intent.like:
        paper = paper_of(actor, request.conversation, intent.like)
        args = replace(args, topics=Topics.like_paper(paper.id, paper.label))
    result = _call_tool(actor, _with_number(request, current_subscriptions(actor), args, intent.mode))
    subscription = result.current.subscription
    undo: Intent
    if result.before:
        reply = _confirmation(actor, result, "Changed")
        undo = restoring(result.before, Mode.CHANGE)
    else:
        reply = _confirmation(actor, result, "Subscribed", "first")
        undo = Unsubscribe(Which(subscription.number, subscription.label))
    conversation = request.conversation.then(Stage.SUBSCRIPTION, subscription=subscription.number)
    return replace(reply, conversation=conversation, undo=(undo,))


def restoring(subscription: SubscriptionInfo, mode: Mode) -> Subscribe:
    """What brings the subscription back as it is now."""
    args = SubscriptionArgs(
        time=subscription.time,
        zone=subscription.zone,
        days=digits_of(subscription.days),
        count=subscription.count,
        from_queue=subscription.from_queue,
    )
    if mode is not Mode.ADD:
        args.number = subscription.number
    if not subscription.from_queue:
        args.topics = subscription.topics
    return Subscribe(args, mode)


def widen(actor: Actor, _request: Request, intent: Widen) -> Reply:
    try:
        result = subscriptions.widen(actor, intent.delivery, to_nearby=intent.to_nearby)
    except SubscriptionChanged as refusal:
        raise PaperbotError(f"{refusal} /daily status shows it as it is now.") from refusal
    return _confirmation(actor, result, "Widened")


def _with_number(
    request: Request, existing: list[SubscriptionInfo], args: SubscriptionArgs, mode: Mode
) -> SubscriptionArgs:
    """With the number of the subscription that is to change, or with none for a new one."""
    if mode is Mode.ADD:
        return replace(args, number=None)
    if mode is Mode.SET:
        return replace(args, number=_number_to_replace(existing, args))
    subscription, args = _to_change(request, existing, args)
    if mode is Mode.EXTEND:
        args = _extended(subscription, args)
    return replace(args, number=subscription.number)


def _number_to_replace(existing: list[SubscriptionInfo], args: SubscriptionArgs) -> int | None:
    example = "subscribe #{} 17:00"
    if args.number is not None:
        return numbered(existing, args.number, example).number
    alike = [subscription for subscription in existing if subscription.from_queue == args.from_queue]
    topics = args.topics or Topics()
    same = [subscription for subscription in alike if subscription.topics.selects_as(topics)]
    if args.topics is None and not same:
        same = alike
    if not same:
        return None
    return numbered(same, None, example).number


def _to_change(
    request: Request, existing: list[SubscriptionInfo], args: SubscriptionArgs
) -> tuple[SubscriptionInfo, SubscriptionArgs]:
    number = args.number
    if number is None and request.command == "paper":
        # In "move the diffusion one to 10", the topic picks the subscription and stays as it is.
        other_changes = replace(args, topics=None)
        if args.topics and args.topics.label and other_changes != SubscriptionArgs():
            named = on_topics(existing, args.topics.label)
            if len(named) == 1:
                return named[0], other_changes
        if any(subscription.number == request.conversation.subscription for subscription in existing):
            number = request.conversation.subscription
    subscription = numbered(existing, number, "change {} 17:00")
    if replace(args, number=None) == SubscriptionArgs():
        raise PaperbotError(
            f"What should change? It is {describe(subscription)}. "
            f"Try /daily change {subscription.number} 17:00, or other days or topics."
        )
    return subscription, args


def _extended(subscription: SubscriptionInfo, args: SubscriptionArgs) -> SubscriptionArgs:
    if args.days:
        args = replace(args, days=digits_of(subscription.days + weekdays_of(args.days)))
    if not args.topics or not (args.topics.names or args.topics.filters):
        return args
    old = subscription.topics
    if old.like is not None:
        raise PaperbotError(
            f"That subscription is for papers “{old.label}”, and takes no other topics or filters. "
            "To post those as well: /daily add, with the topics."
        )
    names = tuple(dict.fromkeys(old.names + args.topics.names))
    return replace(args, topics=Topics(names, old.filters.narrowed(args.topics.filters)))


def _call_tool(actor: Actor, args: SubscriptionArgs) -> Subscribed:
    try:
        return subscriptions.subscribe(
            actor,
            topics=args.topics,
            from_queue=args.from_queue,
            time=args.time,
            zone=args.zone,
            days=weekdays_of(args.days or "") or None,
            count=args.count,
            number=args.number,
            days_off=weekdays_of(args.days_off),
            weekly=args.weekly,
        )
    except NoDayLeft as refusal:
        raise PaperbotError(f"{refusal} To stop: /daily pause") from refusal
    except NoPaperFits as refusal:
        raise PaperbotError(_nothing_fits(refusal.topics)) from refusal


def _nothing_fits(topics: Topics) -> str:
    words = (
        f"No paper in the library fits “{topics.label}”, so nothing was changed. /area shows what there is"
    )
    if topics.filters and not topics.caption:
        # The description of filters is no command.
        return f"{words}. Ask me to follow it, and I tell you when such papers come."
    return f"{words}, and this tells you when such papers come: /daily follow {topics.label}"


def _confirmation(actor: Actor, result: Subscribed, verb: str, ordinal: str = "next") -> Reply:
    status = result.current
    number = status.subscription.number
    outlook = f"{whats_coming(status, actor.now, ordinal)} {supply(status)}."
    blocks: list[Block] = [paragraph(bold(f"{verb}: "), f"{describe(status.subscription)}.\n{outlook}")]
    if result.is_zone_guessed:
        blocks.append(
            note("I don't know your time zone. To set it: ", code(f"/daily change {number} Europe/Berlin"))
        )
    if result.empty_topics:
        blocks.append(note(f"No paper fits “{'”, “'.join(result.empty_topics)}” yet."))
    if result.subscriptions_here > 1:
        words = f"This is subscription {number}; there are {result.subscriptions_here} here. "
        blocks.append(note(words, code("/daily status"), " lists them."))
    return Reply(tuple(blocks))
