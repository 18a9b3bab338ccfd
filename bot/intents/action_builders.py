"""Builds the intent of each label about lists, posts and settings."""

import re
from collections.abc import Sequence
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
from bot.intents.query_parser import parse_topics, topic_names
from bot.intents.schedule import SubscriptionArgs, checked_count, schedule_in
from bot.intents.search_builders import Builder, export_format
from bot.intents.slots import SUBJECT, Tagged
from bot.intents.tokens import Token
from bot.search.filters import Filters
from bot.search.query import Query, Topics

_BETWEEN_DAYS = re.compile(r"(?:[\s,/&+–-]|and|or|to|through|on)*", re.I)
_SEVERAL = 3
_STAGES_WITH_A_TOPIC = (Stage.LIST, Stage.PERSON, Stage.OVERVIEW, Stage.PICK, Stage.COUNT)
_EVERYTHING = ("all", "everything", "every", "both")


def _subjects(message: Message) -> list[str]:
    return message.tagged.texts(*SUBJECT)


def _topics(message: Message, subjects: Sequence[str], filters: Filters) -> Topics:
    catalogue = message.snapshot.catalogue
    text = ", ".join(subjects)
    # A subject may take in words such as "papers on", or those of the message's filters.
    names = parse_topics(text, catalogue).names
    if not names and not filters:
        # Words that hold no topic must not pass for the whole library.
        return Topics(caption=text)
    return Topics(names, filters)


def _topics_of_query(message: Message, query: Query) -> Topics:
    return Topics(topic_names(query.topic, message.snapshot.catalogue), query.filters)


def _on_screen(message: Message) -> Query | None:
    """For "do this every Monday"."""
    points_back = message.pointers() or message.tagged.says("this", "that", "these", "it", "topic")
    if points_back and message.conversation.stage in _STAGES_WITH_A_TOPIC:
        return message.earlier_query
    return None


def _rejected_days(tagged: Tagged) -> list[Token]:
    """In "move my Friday post to 8am on Tuesdays", all days but the last run of them."""
    days = [token for token in tagged.tokens if token.kind == "day"]
    last_run = 0
    for place, (earlier, later) in enumerate(pairwise(days), 1):
        if not _BETWEEN_DAYS.fullmatch(tagged.text[earlier.end : later.start]):
            last_run = place
    if not last_run or schedule_in(tagged.text).days_off:
        return []
    return days[:last_run]


def _schedule(message: Message, *, changing: bool = False) -> SubscriptionArgs:
    tagged = message.tagged
    timing = [token for token in tagged.tokens if token.kind in ("day", "time", "zone")]
    ignored = []
    for span in tagged.spans(*SUBJECT, "person", "org", "count", "not", "ref"):
        # A day that the tagger took for an unwanted topic is a day off.
        if not any(span.start <= token.start < span.end for token in timing):
            ignored.append(span)
    if changing:
        ignored += _rejected_days(tagged)
    ignored += [token for token in tagged.tokens if token.kind in ("venue", "filter")]
    args = schedule_in(tagged.without(ignored))
    count = count_of(tagged)
    if count:
        args.count = checked_count(str(count))
    return args


def _subscribe(message: Message) -> Intent:
    tagged = message.tagged
    args = _schedule(message)
    wants_similar = tagged.says("similar", "related") or (tagged.says("like") and message.pointers())
    if wants_similar and not tagged.spans("topic"):
        return Subscribe(args, like=message.papers()[0])
    subjects = _subjects(message)
    earlier = _on_screen(message)
    if not subjects and earlier and not tagged.says("channel"):
        filters = earlier.filters.narrowed(message.query.filters)
        args.topics = _topics_of_query(message, replace(earlier, filters=filters))
    else:
        args.topics = _topics(message, subjects, message.query.filters)
    if tagged.says("another", "second"):
        return Subscribe(args, Mode.ADD)
    return Subscribe(args, Mode.SET)


def _change(message: Message) -> Intent:
    args = _schedule(message, changing=True)
    subjects = _subjects(message)
    filters = message.query.filters
    if args.days_off:
        filters = replace(filters, excluded=())
    if subjects or filters:
        args.topics = _topics(message, subjects, filters)
    elif message.tagged.says("any", "anything", "everything") and args == SubscriptionArgs():
        args.topics = Topics()
    if message.tagged.says("also", "too", "add", "well", "plus") or (filters and not subjects):
        return Subscribe(args, Mode.EXTEND)
    return Subscribe(args, Mode.CHANGE)


def _which(message: Message) -> Which:
    numbers = [token.text for token in message.tagged.outside(*SUBJECT, "until") if token.text.isdecimal()]
    topics = ", ".join([*_subjects(message), *message.query.filters.authors])
    everything = message.tagged.says(*_EVERYTHING) and not topics
    return Which(amount_in(" ".join(numbers)), topics, everything)


def _pause(message: Message) -> Intent:
    which = _which(message)
    end = " ".join(message.tagged.texts("until"))
    if not end:
        return actions.PausePosts(which)
    until = end_of_pause(end, message.today)
    if until is None:
        return actions.PausePosts(which, unread_end=end)
    return actions.PausePosts(which, until)


def _follow(message: Message) -> Intent:
    if message.people is None:
        return SmallTalk(Remark.WHO_IS_MEANT)
    filters = message.query.filters
    subjects = _subjects(message)
    followed = []
    if subjects:
        followed = [_topics(message, [subject], filters) for subject in subjects]
    elif filters.authors:
        followed = [_one_author(author, filters) for author in filters.authors]
    elif filters:
        followed = [Topics(filters=filters)]
    elif message.earlier_query:
        followed = [_topics_of_query(message, message.earlier_query)]
    return actions.FollowTopics(tuple(topics for topics in followed if topics.label))


def _one_author(author: str, filters: Filters) -> Topics:
    has_other_filters = bool(replace(filters, authors=()))
    if has_other_filters:
        return Topics(filters=replace(filters, authors=(author,)))
    return Topics.by_author(author)


def _recommend(message: Message) -> Intent:
    query = message.query
    if message.earlier_query and message.conversation.stage is Stage.PICK:
        query = narrowed(message.earlier_query, query, new_topic=True)
    count = count_of(message.tagged)
    if not count and message.tagged.says("papers", "works", "articles", "readings"):
        count = _SEVERAL
    return actions.Recommend(query, count)


def _interest(message: Message) -> Intent:
    subjects = _subjects(message)
    earlier = message.earlier_query
    if not subjects and earlier and earlier.topic:
        subjects = [earlier.topic]
    return actions.AddInterests(tuple(subjects))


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
    if message.conversation.pending:
        return actions.Confirm(message.conversation.pending)
    return SmallTalk(Remark.THANKS)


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
    "drop_interest": lambda message: actions.DropInterests(tuple(_subjects(message))),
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
