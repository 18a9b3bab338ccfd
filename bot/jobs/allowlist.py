"""Keeps scheduled posts out of places that are not admitted."""

from bot.admission import Admission, AdmissionUnknown
from bot.chat.reply import Reply
from bot.jobs.outbox import Posts
from bot.jobs.sender import Sender, TryLater
from bot.store.database import Database
from bot.store.deliveries import Ticket
from bot.store.personal_data import viewer_in
from bot.store.tables.posts_and_lists import Delivery

_RETRY_REFUSED_SECONDS = 900


class GatedPosts:
    """A post that is refused is not even written. It is tried again until its day ends."""

    def __init__(self, posts: Posts, admission: Admission, database: Database) -> None:
        self._posts = posts
        self._admission = admission
        self._database = database

    def write(self, ticket: Ticket, delivery: Delivery, sender: Sender) -> Reply | None:
        with self._database.read() as session:
            person = viewer_in(session, ticket.channel).person
        try:
            refusal = self._admission.refusal(ticket.channel, person)
        except AdmissionUnknown:
            raise TryLater("the bot could not check whether this place is admitted") from None
        if refusal:
            raise TryLater("this place was not admitted", _RETRY_REFUSED_SECONDS)
        return self._posts.write(ticket, delivery, sender)

    def posted(self, ticket: Ticket, delivery: Delivery, anchor: str, reply: Reply | None) -> None:
        self._posts.posted(ticket, delivery, anchor, reply)
