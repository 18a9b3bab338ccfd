"""Builds the intent of each label about lists, posts and settings."""

import re
from dataclasses import replace
from itertools import pairwise

from bot.intents import actions
from bot.intents.actions import ChangeSettings, Channels, Mode, RemovePaper, Subscribe, Which
from bot.intents.conversation import Stage
from bot.intents.dates import end_of_pause
from bot.intents.intent import Intent, Remark, SmallTalk
from bot.intents.message import Message
from bot.intents.pointers import amount_in
from bot.intents.query_builder import count_of, narrowed
from bot.intents.schedule import SubscriptionArgs, checked_count, schedule_in
from bot.intents.search_builders import Builder, export_format
from bot.intents.slots import SUBJECT, Tagged
from bot.intents.tokens import Token
from bot.search.filters import Filters
from bot.search.query import Query

_BETWEEN_DAYS = re.compile(r"(?:[\s,/&+–-]|and|or|to|through|on)*", re.I)
_SEVERAL = 3
_EVERYTHING = ("all", "everything", "every", "both")


def _topics(message: Message) -> list[str]:
    return message.tagged.texts(*SUBJECT)


def _stored(topics: str, filters: Filters) -> str:
    return f"{topics} {filters.typed()}".strip()


def _on_screen(message: Message) -> Query | None:
    """For "follow this" and "do this every Monday"."""
    leans = message.pointers() or message.tagged.says("this", "that", "these", "it", "topic")
    is_shown = message.conversation.stage in (
        Stage.LIST,
        Stage.PERSON,
        Stage.OVERVIEW,
        Stage.PICK,
        Stage.COUNT,
    )
    return message.earlier_query if leans and is_shown else None


def _rejected_days(tagged: Tagged) -> list[Token]:
    """In "move my Friday post to 8am on Tuesdays", all days but the last run of them."""
    days = [token for token in tagged.tokens if token.kind == "day"]
    gaps = [tagged.text[one.end : other.start] for one, other in pairwise(days)]
    starts = [place for place, gap in enumerate(gaps, 1) if not _BETWEEN_DAYS.fullmatch(gap)]
    return days[: starts[-1]] if starts and not schedule_in(tagged.text).days_off else []


def _schedule(message: Message, *, changing: bool = False) -> SubscriptionArgs:
    tagged = message.tagged
    # A day that the tagger took for an unwanted topic is a day off.
    days = [token for token in tagged.tokens if token.kind in ("day", "time", "zone")]
    taken = [
        span
        for span in tagged.spans(*SUBJECT, "person", "org", "count", "not", "ref")
        if not any(span.start <= day.start < span.end for day in days)
    ]
    args = schedule_in(
        tagged.without(
            [
                *taken,
                *(_rejected_days(tagged) if changing else ()),
                *(t for t in tagged.tokens if t.kind in ("venue", "filter")),
            ]
        )
    )
    if count := count_of(tagged):
        args.count = checked_count(str(count))
    return args


def _subscribe(message: Message) -> Intent:
    args, topics, earlier = _schedule(message), _topics(message), _on_screen(message)
    is_alike = message.tagged.says("similar", "related") or (
        message.tagged.says("like") and message.pointers()
    )
    if is_alike and not message.tagged.spans("topic"):
        return Subscribe(args, like=message.papers()[0])
    if not topics and earlier and not message.tagged.says("channel"):
        args.topics = _stored(earlier.topic, earlier.filters.narrowed(message.query.filters))
    else:
        args.topics = _stored(", ".join(topics), message.query.filters)
    return Subscribe(args, Mode.ADD if message.tagged.says("another", "second") else Mode.SET)


def _change(message: Message) -> Intent:
    args, topics, filters = _schedule(message, changing=True), _topics(message), message.query.filters
    if args.days_off:
        filters = replace(filters, excluded=())
    if topics or filters:
        args.topics = _stored(", ".join(topics), filters)
    elif message.tagged.says("any", "anything", "everything") and args == SubscriptionArgs():
        args.topics = ""
    adds = message.tagged.says("also", "too", "add", "well", "plus") or (filters and not topics)
    return Subscribe(args, Mode.EXTEND if adds else Mode.CHANGE)


def _which(message: Message) -> Which:
    numbers = (token.text for token in message.tagged.outside(*SUBJECT, "until") if token.text.isdecimal())
    topics = ", ".join([*_topics(message), *message.query.filters.authors])
    return Which(amount_in(" ".join(numbers)), topics, message.tagged.says(*_EVERYTHING) and not topics)


def _pause(message: Message) -> Intent:
    end = " ".join(message.tagged.texts("until"))
    until = end_of_pause(end, message.today) if end else None
    return actions.PausePosts(_which(message), until, "" if until else end)


def _follow(message: Message) -> Intent:
    filters, topics = message.query.filters, _topics(message)
    if message.people is None:
        return SmallTalk(Remark.WHO_IS_MEANT)
    if topics:
        return actions.FollowTopics(tuple(_stored(topic, filters) for topic in topics))
    if filters.authors:
        return actions.FollowTopics(tuple(replace(filters, authors=(a,)).typed() for a in filters.authors))
    earlier = message.earlier_query if not filters else None
    followed = _stored(earlier.topic, earlier.filters) if earlier else filters.typed()
    return actions.FollowTopics((followed,) if followed else ())


def _recommend(message: Message) -> Intent:
    query, earlier = message.query, message.earlier_query
    if earlier and message.conversation.stage is Stage.PICK:
        query = narrowed(earlier, query, new_topic=True)
    several = _SEVERAL if message.tagged.says("papers", "works", "articles", "readings") else None
    return actions.Recommend(query, count_of(message.tagged) or several)


def _interest(message: Message) -> Intent:
    shown = message.earlier_query
    return actions.AddInterests(tuple(_topics(message) or ([shown.topic] if shown and shown.topic else [])))


def _dislike(message: Message) -> Intent:
    """With a wish, such as "less theory", it asks for another pick."""
    if message.query.filters or message.query.topic:
        return _recommend(message)
    return actions.RatePaper(message.papers()[0], -1)


def _cooldown(message: Message) -> Intent:
    amount = amount_in(message.tagged.text)
    if message.tagged.says("minute", "minutes", "min", "mins"):
        return ChangeSettings(cooldown_seconds=60 * (amount or 1))
    if amount is None and not message.tagged.says("off", "no", "0", "disable", "remove"):
        return actions.ShowSettings()
    return ChangeSettings(cooldown_seconds=amount or 0)


def _yes(message: Message) -> Intent:
    pending = message.conversation.pending
    return actions.Confirm(pending) if pending else SmallTalk(Remark.THANKS)


BUILDERS: dict[str, Builder] = {
    "save": lambda message: actions.Save(message.papers()),
    "remove_paper": lambda message: RemovePaper(message.papers()[0]),
    "unsave": lambda message: actions.Unsave(message.papers()),
    "saved": lambda _: actions.ShowSaved(),
    "export_saved": lambda message: actions.ExportSaved(export_format(message)),
    "calendar": lambda _: actions.Calendar(),
    "recommend_saved": lambda _: actions.RecommendFromSaved(),
    "recommend": _recommend,
    "like": lambda message: actions.RatePaper(message.papers()[0], 1),
    "dislike": _dislike,
    "interest": _interest,
    "interests": lambda _: actions.ShowInterests(),
    "drop_interest": lambda message: actions.DropInterests(tuple(_topics(message))),
    "my_data": lambda _: actions.ShowData(),
    "forget_me": lambda _: actions.ForgetMe(),
    "nominate": lambda message: actions.Nominate(message.papers()),
    "unvote": lambda message: actions.QueueVote(message.papers()[0], is_for=False),
    "drop": lambda message: actions.DropFromQueue(message.papers()),
    "queue": lambda _: actions.ShowQueue(),
    "mark_discussed": lambda message: actions.MarkDiscussed(message.papers()[0]),
    "discussed": lambda _: actions.ShowDiscussed(),
    "today": lambda _: actions.Today(),
    "history": lambda _: actions.History(),
    "status": lambda _: actions.Status(),
    "subscribe": _subscribe,
    "subscribe_queue": lambda message: Subscribe(replace(_schedule(message), from_queue=True)),
    "change": _change,
    "pause": _pause,
    "resume": lambda message: actions.ResumePosts(_which(message)),
    "unsubscribe": lambda message: actions.Unsubscribe(_which(message)),
    "follow": _follow,
    "unfollow": lambda message: actions.Unfollow(_which(message)),
    "stop_all": lambda _: actions.StopAll(),
    "settings": lambda _: actions.ShowSettings(),
    "private_on": lambda _: ChangeSettings(private_only=True),
    "private_off": lambda _: ChangeSettings(private_only=False),
    "channel_add": lambda _: ChangeSettings(Channels.ADD),
    "channel_remove": lambda _: ChangeSettings(Channels.REMOVE),
    "channel_all": lambda _: ChangeSettings(Channels.ALL),
    "cooldown": _cooldown,
    "undo": lambda message: actions.Undo(message.conversation.undo),
    "yes": _yes,
}
