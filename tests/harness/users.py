"""A person in a channel, the same to a test on Slack and on Discord. See slack_user and discord_user."""

from abc import ABC, abstractmethod


class Seen(ABC):
    """One reply or post, as it stands now.

    It has `text` (as it reads), `markup` (as it was sent), `private`, `deleted`, `links`, `pings`, `files`
    (each with `name`, `content` and `alt_text`) and `labels` (a menu's choices have its name in front).
    """

    def label(self, words):
        """The label that is these words, else the first that holds them."""
        holding = [label for label in self.labels if words in label]
        assert holding, f"no {words!r} among {self.labels} under {self.text!r}"
        return words if words in holding else holding[0]

    @abstractmethod
    def is_bold(self, words):
        """Whether these words are within a bold passage."""

    def __repr__(self):
        return f"{self.text} {self.labels}"


class User(ABC):
    """Calls that return a Seen wait for it. `channel` and `workspace` are the platform's ids."""

    @abstractmethod
    def start_command(self, line, **options):
        """Types "/paper socks". Returns a function that waits for the reply, and for the acknowledgement.

        `options` are /daily's: Discord has a field for each, and on Slack they are typed.
        """

    def command(self, line, **options):
        return self.start_command(line, **options)()

    @abstractmethod
    def click(self, seen, label):
        """Presses a button or chooses from a menu, and gives what that made or changed."""

    @abstractmethod
    def ask(self, seen, question):
        """Presses Ask, and fills in the box."""

    @abstractmethod
    def write(self, words, *, under=None, as_bot=False, file=None):
        """A mention or, in a DM, just a line. `under` is a message to reply to; `file`, a name and bytes."""

    def say(self, words, *, under=None):
        before = len(self.posts)
        self.write(words, under=under)
        return self.wait(lambda: self.posts[before:])[0]

    def until(self, words, act):
        """The first reply after `act()` that has these words. One that waits for slow work comes second."""
        before = len(self.replies)
        act()
        try:
            return self.wait(lambda: [seen for seen in self.replies[before:] if words in seen.text])[0]
        except AssertionError as error:
            raise AssertionError(f"no {words!r} in {self.replies[before:]}") from error

    @property
    @abstractmethod
    def replies(self):
        """All that the bot has shown in the channel, privately too."""

    @abstractmethod
    def shortcut(self, words):
        """Hands someone else's message to the bot."""

    @abstractmethod
    def whisper_after(self, words):
        """Mentions the bot, and gives the answer that only this person gets."""

    @abstractmethod
    def preview(self, link):
        """Has the bot show the paper behind a link that somebody pasted."""

    @property
    @abstractmethod
    def posts(self):
        """The bot's ordinary messages in the channel, oldest first."""

    @abstractmethod
    def close_channel(self, closed=True):
        """Archives the channel, or takes away the bot's right to post there."""

    @abstractmethod
    def wait(self, condition):
        """The condition's first true value."""

    @abstractmethod
    def colleague(self, *, moderator=False):
        """Someone else in this channel."""

    @abstractmethod
    def next_door(self):
        """This person, in a new channel of this workspace."""

    @abstractmethod
    def in_dm(self):
        """This person, in their DM with the bot."""

    @abstractmethod
    def abroad(self):
        """Someone in another workspace."""

    @abstractmethod
    def copy_of(self, seen):
        """A message in this channel with the same buttons as one from elsewhere."""
