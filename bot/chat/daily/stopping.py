"""Pausing, resuming and ending subscriptions and alerts from chat."""

from collections.abc import Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

from bot.chat.clarification import choose, confirm
from bot.chat.context import Context
from bot.chat.daily.access import numbered, on_topics, require_manager, require_posting
from bot.chat.daily.following import EXAMPLES
from bot.chat.daily.subscribing import restoring, whats_coming
from bot.chat.daily.wording import describe
from bot.chat.reply import Reply, bold, code, note, paragraph, say
from bot.chat.request import Kind, Request
from bot.errors import PaperbotError
from bot.intents.actions import (
    FollowTopics,
    Mode,
    PausePosts,
    ResumePosts,
    StopAll,
    Unfollow,
    Unsubscribe,
    Which,
)
from bot.intents.conversation import Stage
from bot.intents.intent import Intent
from bot.store.tables.posts_and_lists import Follow, Subscription
from bot.subscriptions import alerts, pausing, subscriptions
from bot.subscriptions.alerts import follows_in
from bot.subscriptions.planning import plan
from bot.subscriptions.schedule import Schedule
from bot.subscriptions.subscriptions import subscriptions_in


def pause(context: Context, request: Request, wanted: PausePosts) -> Reply:
    """Without a number or a topic, everything here, alerts included."""
    require_manager(request)
    with context.database.write() as session:
        rows, with_alerts = _paused_or_resumed(
            subscriptions_in(session, request.channel),
            follows_in(session, request.channel),
            wanted.which,
            "pause",
        )
        running = [row for row in rows if not row.paused_by]
        for row in rows:
            pausing.pause(session, row, _start_of(wanted.until, row.zone))
        if with_alerts:
            pausing.pause_alerts(session, request.channel, _start_of(wanted.until, "UTC"))
    paused = [*map(describe, rows), *(["alerts"] if with_alerts else [])]
    until = f" until {wanted.until:%A} {wanted.until.day} {wanted.until:%B %Y}" if wanted.until else ""
    blocks = [paragraph(bold(f"Paused{until}: "), "; ".join(paused), ". To go on: ", code("/daily resume"))]
    if wanted.unread_end:
        blocks.append(note(f"I can't make a date of “{wanted.unread_end}”, so this lasts until you resume."))
    undo = [wanted.which] if len(running) == len(rows) else [Which(row.number) for row in running]
    conversation = request.conversation.then(Stage.SUBSCRIPTION)
    return Reply(tuple(blocks), conversation=conversation, undo=tuple(map(ResumePosts, undo)))


def resume(context: Context, request: Request, wanted: ResumePosts) -> Reply:
    require_manager(request)
    require_posting(request)
    channel, now = request.channel, context.clock()
    with context.database.write() as session:
        rows, with_alerts = _paused_or_resumed(
            subscriptions_in(session, channel), follows_in(session, channel), wanted.which, "resume"
        )
        was_paused = {row.number: bool(row.paused_by) for row in rows}
        ends = {
            row.number: row.paused_until and Schedule.of(row).day_of(row.paused_until)
            for row in rows
            if row.paused_by
        }
        for row in rows:
            pausing.resume(session, row, now)
        if with_alerts:
            pausing.resume_alerts(session, channel)
    # Days may have passed, and the reply should name the true next post.
    plan(context.database, now)
    blocks = []
    with context.database.read() as session:
        for row in subscriptions_in(session, channel):
            if row.number in was_paused:
                verb = "Resumed: " if was_paused[row.number] else "Running already: "
                blocks.append(paragraph(bold(verb), f"{describe(row)}.\n{whats_coming(session, row, now)}"))
    blocks += [paragraph("Alerts are on.")] if with_alerts else []
    undo = [PausePosts(Which(number), until) for number, until in ends.items()]
    if len(ends) == len(rows) and len(set(ends.values())) <= 1:
        undo = [PausePosts(wanted.which, next(iter(ends.values()), None))]
    return Reply(tuple(blocks), conversation=request.conversation.then(Stage.SUBSCRIPTION), undo=tuple(undo))


def unsubscribe(context: Context, request: Request, wanted: Unsubscribe) -> Reply:
    require_manager(request)
    rows, follows = _current(context, request)
    which, is_plain = wanted.which, request.kind is not Kind.COMMAND or request.command == "paper"
    is_last_made = request.conversation.stage is Stage.FOLLOW and which == Which()
    # People don't tell alerts from posts.
    if is_plain and follows and which.number is None and (is_last_made or not on_topics(rows, which.topics)):
        return unfollow(context, request, Unfollow(which))
    if which.everything and rows:
        return _end(context, request, rows, [])
    meant = [row for row in on_topics(rows, which.topics) if which.number in (None, row.number)]
    if which == Which() and is_plain:
        meant = [row for row in rows if row.number == request.conversation.subscription] or meant
    if len(meant) > 1 and is_plain:
        choices = [
            (f"{row.number}. {row.topics or row.time}", Unsubscribe(Which(row.number))) for row in meant
        ]
        listed = "\n".join(f"{row.number}. {describe(row)}" for row in meant)
        return choose(context, request, f"Which one should I stop?\n{listed}", [*choices, ("All", StopAll())])
    if which.topics and rows and not meant:
        raise PaperbotError(f"There is no subscription on “{which.topics}” here. /daily status lists them.")
    meant = (
        meant
        if len(meant) == 1
        else [numbered(rows, which.number, "unsubscribe {}, or /daily unsubscribe all")]
    )
    return _end(context, request, meant, [])


def unfollow(context: Context, request: Request, wanted: Unfollow) -> Reply:
    require_manager(request)
    (rows, follows), which = _current(context, request), wanted.which
    meant = on_topics(follows, which.topics)
    if not meant and request.kind is Kind.MESSAGE and len(posts := on_topics(rows, which.topics)) == 1:
        return _end(context, request, posts, [])
    if not follows:
        raise PaperbotError(f"This channel follows nothing. Try {EXAMPLES}")
    if which.number is not None:
        meant = follows[which.number - 1 : which.number]
    elif which == Which():
        meant = [row for row in follows if row.topics == request.conversation.follow] or meant
    if len(meant) != 1 and not which.everything:
        listed = "\n".join(f"{number}. {row.topics}" for number, row in enumerate(follows, 1))
        raise PaperbotError(f"Which one? Try /daily unfollow 1, or /daily unfollow all\n{listed}")
    return _end(context, request, [], meant)


def stop_all(context: Context, request: Request, wanted: StopAll) -> Reply:
    require_manager(request)
    rows, follows = _current(context, request)
    if not rows and not follows:
        return say("There are no subscriptions or alerts here, so there is nothing to stop.")
    if wanted.confirmed or len(rows) + len(follows) == 1:
        return _end(context, request, rows, follows)
    listed = "; ".join([*map(describe, rows), *(f"alerts for {row.topics}" for row in follows)])
    question = "Unsubscribe from all of this, and stop all alerts?"
    return confirm(context, request, question, listed, "Stop everything", StopAll(confirmed=True))


def _end(
    context: Context, request: Request, rows: Sequence[Subscription], follows: Sequence[Follow]
) -> Reply:
    with context.database.write() as session:
        for row in rows:
            subscriptions.unsubscribe(session, request.channel, row.number)
        for follow in follows:
            alerts.unfollow(session, request.channel, follow.topics)
        alerts_left = follows_in(session, request.channel)
    blocks, undo = [], list[Intent](restoring(row, Mode.ADD) for row in rows)
    if rows:
        still = (" Alerts go on until ", code("/daily unfollow"), ".") if alerts_left else ()
        ended = "; ".join(map(describe, rows))
        blocks.append(
            paragraph(bold("Unsubscribed: "), ended, ". Posts stopped; history and votes are kept.", *still)
        )
    if follows:
        ended = "; ".join(follow.topics for follow in follows)
        blocks.append(
            paragraph(bold("No longer following: "), ended, ". See the rest with ", code("/daily status"))
        )
        undo.append(FollowTopics(tuple(follow.topics for follow in follows)))
    conversation = request.conversation.then(Stage.SUBSCRIPTION if rows else Stage.FOLLOW, subscription=None)
    return Reply(tuple(blocks), conversation=conversation, undo=tuple(undo))


def _current(context: Context, request: Request) -> tuple[list[Subscription], list[Follow]]:
    with context.database.read() as session:
        return subscriptions_in(session, request.channel), follows_in(session, request.channel)


def _paused_or_resumed(
    rows: list[Subscription], follows: list[Follow], which: Which, command: str
) -> tuple[list[Subscription], bool]:
    """The subscriptions that are meant, and whether alerts are too."""
    if which.number is not None or not (rows or follows):
        return [numbered(rows, which.number, f"{command} {{}}")], False
    meant, with_alerts = on_topics(rows, which.topics), bool(on_topics(follows, which.topics))
    if not meant and not with_alerts:
        raise PaperbotError(f"There is no subscription on “{which.topics}” here. /daily status lists them.")
    return meant, with_alerts


def _start_of(day: date | None, zone: str) -> datetime | None:
    return Schedule(ZoneInfo(zone)).start_of(day) if day else None
