"""What a person works on, in chat: keeping, showing and forgetting it."""

from bot.chat.clarification import confirm
from bot.chat.context import Context
from bot.chat.reply import Reply, bold, paragraph, say
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import AddInterests, DropInterests, ShowInterests
from bot.lists.interests import add_interest, drop_interest, topics_of_interest
from bot.papers.terms import terms

_NONE = "I keep no interests of yours. Tell me one, as in “I work on quantization”."


def add(context: Context, request: Request, wanted: AddInterests) -> Reply:
    if not wanted.topics:
        raise PaperbotError("What do you work on? Tell me, as in “I work on quantization”.")
    with context.database.write() as session:
        new = tuple(t for t in wanted.topics if add_interest(session, request.person, t, context.clock()))
        kept = topics_of_interest(session, request.person)
    words = paragraph(bold("Noted. Your interests: "), "; ".join(kept), ". I'll recommend papers to match.")
    return Reply((words,), undo=(DropInterests(new, confirmed=True),) if new else ())


def show(context: Context, request: Request, _wanted: ShowInterests) -> Reply:
    kept = _kept(context, request)
    return (
        say(bold("Your interests: "), "; ".join(kept), ". To drop one, say “forget” and its name.")
        if kept
        else say(_NONE)
    )


def drop(context: Context, request: Request, wanted: DropInterests) -> Reply:
    if not (kept := _kept(context, request)):
        return say(_NONE)
    meant = [topic for topic in kept if topic in wanted.topics]
    named = [set(terms(topic)) for topic in wanted.topics]
    meant = meant or [
        topic for topic in kept if not named or any(w and w <= set(terms(topic)) for w in named)
    ]
    if not meant:
        raise PaperbotError(f"That is not among your interests, which are: {'; '.join(kept)}.")
    if len(meant) > 1 and not wanted.confirmed:
        action = DropInterests(tuple(meant), confirmed=True)
        return confirm(context, request, "Forget these interests?", "; ".join(meant), "Forget them", action)
    with context.database.write() as session:
        for topic in meant:
            drop_interest(session, request.person, topic)
    return Reply(
        (paragraph(bold("Removed from your interests: "), "; ".join(meant)),),
        undo=(AddInterests(tuple(meant)),),
    )


def _kept(context: Context, request: Request) -> list[str]:
    with context.database.read() as session:
        return topics_of_interest(session, request.person)
