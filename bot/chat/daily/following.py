"""Following topics and authors from chat."""

from bot.chat.cards import count
from bot.chat.reply import Reply, bold, note, paragraph, say
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import FollowTopics, Unfollow, Which
from bot.intents.conversation import Stage
from bot.tools import alerts
from bot.tools.actor import Actor

EXAMPLES = '/daily follow protein design, or /daily follow author:"Li Sun"'


def follow(actor: Actor, request: Request, intent: FollowTopics) -> Reply:
    if not intent.topics:
        raise PaperbotError(f"Follow what? Try {EXAMPLES}")
    followed = alerts.follow(actor, intent.topics)
    if not followed.new:
        labels = "; ".join(topics.label for topics in intent.topics)
        return say(f"This channel follows “{labels}” already.")
    promise = (
        f"{'; '.join(followed.new)}. When newly loaded papers fit, I post an alert here, all in one digest."
    )
    if followed.papers_now is None:
        outlook = "The first load is no news; later ones are."
    else:
        outlook = f"The library has {count(followed.papers_now, 'such paper')} now."
    return Reply(
        (paragraph(bold("Following: "), promise), note(outlook)),
        conversation=request.conversation.then(Stage.FOLLOW, follow=followed.new[-1]),
        undo=tuple(Unfollow(Which(topics=label)) for label in followed.new),
    )
