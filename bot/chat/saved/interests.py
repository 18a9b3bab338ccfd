"""What a person works on, in chat: keeping, showing and forgetting it."""

from collections.abc import Sequence

from bot.chat.clarification import confirm
from bot.chat.reply import Reply, bold, paragraph, say
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import AddInterests, DropInterests, ShowInterests
from bot.papers.terms import terms
from bot.tools.actor import Actor
from bot.tools.interests import UnknownInterest, get_interests, update_interests

_NO_INTERESTS = "I keep no interests of yours. Tell me one, as in “I work on quantization”."


def add(actor: Actor, _request: Request, intent: AddInterests) -> Reply:
    if not intent.topics:
        raise PaperbotError("What do you work on? Tell me, as in “I work on quantization”.")
    update = update_interests(actor, add=intent.topics)
    listed = "; ".join(update.interests)
    blocks = (paragraph(bold("Noted. Your interests: "), listed, ". I'll recommend papers to match."),)
    if not update.added:
        return Reply(blocks)
    return Reply(blocks, undo=(DropInterests(update.added, confirmed=True),))


def show(actor: Actor, _request: Request, _intent: ShowInterests) -> Reply:
    interests = get_interests(actor)
    if not interests:
        return say(_NO_INTERESTS)
    return say(bold("Your interests: "), "; ".join(interests), ". To drop one, say “forget” and its name.")


def drop(actor: Actor, request: Request, intent: DropInterests) -> Reply:
    interests = get_interests(actor)
    if not interests:
        return say(_NO_INTERESTS)
    topics = _matching(interests, intent.topics)
    if not topics:
        raise UnknownInterest(interests)
    if len(topics) > 1 and not intent.confirmed:
        action = DropInterests(tuple(topics), confirmed=True)
        return confirm(actor, request, "Forget these interests?", "; ".join(topics), "Forget them", action)
    removed = update_interests(actor, remove=topics).removed
    blocks = (paragraph(bold("Removed from your interests: "), "; ".join(removed)),)
    return Reply(blocks, undo=(AddInterests(removed),))


def _matching(interests: Sequence[str], names: Sequence[str]) -> list[str]:
    """All if none is named. Else those named exactly, or failing that, those with a name's words."""
    if not names:
        return list(interests)
    if exact := [topic for topic in interests if topic in names]:
        return exact
    matches = []
    for topic in interests:
        if any(_has_words_of(topic, name) for name in names):
            matches.append(topic)
    return matches


def _has_words_of(topic: str, name: str) -> bool:
    words = set(terms(name))
    return bool(words) and words <= set(terms(topic))
