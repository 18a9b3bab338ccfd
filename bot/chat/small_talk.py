"""Short replies to what asks for no paper."""

from bot.chat.button_ids import button
from bot.chat.reply import Buttons, Reply, paragraph, say
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.intent import Find, Remark, SmallTalk
from bot.tools.actor import Actor

_REPLIES = {
    Remark.GREETING: "Hello! Describe a paper or ask about one. Say help for examples.",
    Remark.THANKS: "You're welcome.",
    Remark.GOODBYE: "See you.",
    Remark.COMPLAINT: "Sorry, I got that wrong. Try other words: a title, an author, or what the paper does.",
    Remark.NEVER_MIND: "OK, no problem.",
    Remark.CHATTER: "I can't help with that one, as I only know papers. I'm here when you need one.",
    Remark.OFF_TOPIC: "I can't help with that: I only answer questions about the papers in this library.",
    Remark.NO_MORE: "There are no more papers to list. Try another topic, or ask for similar ones.",
    Remark.WHO_IS_MEANT: "Whom do you mean? Give me a name.",
}


def reply_to(actor: Actor, request: Request, talk: SmallTalk) -> Reply:
    if not talk.search or not talk.search.topic:
        return say(_REPLIES[talk.remark])
    search = button("Search for it", "try", conversation_store.keep(actor, request, [Find(talk.search)]))
    return Reply((paragraph(_REPLIES[talk.remark]), Buttons((search,))))
