"""How jobs post. Each platform adapter implements `Sender` and sorts its errors into these kinds."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Protocol, runtime_checkable

from bot.chat.reply import Reply
from bot.store.scope import Channel

# History is read from this long before a send, as the platform's clock and ours may differ.
CLOCK_SKEW = timedelta(minutes=5)


class SendError(Exception):
    """The message says why, in words fit for `/daily status`."""


class ChannelUnusable(SendError):
    """Nothing was posted: archived, deleted or forbidden. A person has to fix it."""


class WorkspaceUnusable(SendError):
    """Nothing was posted: the app was uninstalled there, or its token is wrong."""


class MessageRefused(SendError):
    """Nothing was posted, and this very message would be refused again."""


class TryLater(SendError):
    """Nothing was posted: a rate limit, or no connection could be made."""

    def __init__(self, reason: str, retry_after: float = 0.0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class OutcomeUnknown(SendError):
    """The post may be there: a time-out, a dropped connection or a server error."""


class HistoryUnreadable(SendError):
    """The bot may not read this channel's history, or cannot see far enough back."""


class Sender(Protocol):
    """Blocking calls, made from job threads and never from the event loop."""

    def serves(self, channel: Channel) -> bool:
        """Whether this process is connected and is the one to post there."""

    def send(self, channel: Channel, reply: Reply, delivery_id: str, seconds: float) -> str:
        """Post one message and return its anchor (Slack ts, Discord message id), or raise a SendError.

        The message goes out at most once: a request whose outcome is unknown is never repeated, and
        none is started or left running after `seconds`. `delivery_id` has at most 25 letters and digits,
        and is one of the colon-separated parts of at least one button id in the reply.
        """

    def find(self, channel: Channel, delivery_id: str, since: datetime) -> str | None:
        """The anchor of the bot's own post with this id, or None if history surely has none.

        Raises HistoryUnreadable, or TryLater for a passing fault.
        """


@runtime_checkable
class SharesChannels(Protocol):
    """A Sender whose platform lets another organisation into a channel."""

    def has_outsiders(self, channel: Channel) -> bool | None:
        """None if the platform doesn't say. Raises TryLater for a passing fault."""


def names_delivery(button_ids: Iterable[str], delivery_id: str) -> bool:
    """Whether a message with these buttons is that delivery's post."""
    return any(delivery_id in packed.split(":") for packed in button_ids)


class LateSender(Protocol):
    """What a platform does for a request after its handler has returned. Blocking calls, as for Sender."""

    @property
    def is_ready(self) -> bool: ...

    def answer(self, channel: Channel, address: str, reply: Reply) -> None:
        """Shows a further reply where the first one went. `address` is the request's."""

    def download(self, channel: Channel, address: str) -> bytes:
        """An attachment, cut off past MOST_FILE_BYTES. Raises PaperbotError, whose message is a clause."""
