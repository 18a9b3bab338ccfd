"""Intents about reading lists, queues, posts and settings."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from bot.intents.intent import Intent, PaperRef
from bot.intents.schedule import SubscriptionArgs
from bot.search.query import Query, Topics
from bot.stored_values import stored
from bot.tasks.kinds import Attachment


@dataclass(frozen=True)
class Action(Intent):
    """It changes what is stored, so the model must be surer of it."""


@dataclass(frozen=True)
class Personal(Intent):
    """Its reply is for the asker alone, errors included."""


@stored("save", "papers")
@dataclass(frozen=True)
class Save(Action, Personal):
    papers: tuple[PaperRef, ...]


@stored("unsave", "papers start confirmed")
@dataclass(frozen=True)
class Unsave(Action, Personal):
    papers: tuple[PaperRef, ...]
    # The page of the list to show afterwards, if any.
    start: int | None = None
    confirmed: bool = False


@stored("show_saved", "start")
@dataclass(frozen=True)
class ShowSaved(Personal):
    start: int = 0


@stored("export_saved", "format")
@dataclass(frozen=True)
class ExportSaved(Personal):
    format: str = "bibtex"


@stored("calendar")
@dataclass(frozen=True)
class Calendar(Personal):
    pass


@stored("recommend_from_saved")
@dataclass(frozen=True)
class RecommendFromSaved(Personal):
    pass


@stored("add_interests", "topics")
@dataclass(frozen=True)
class AddInterests(Action, Personal):
    topics: tuple[str, ...]


@stored("drop_interests", "topics confirmed")
@dataclass(frozen=True)
class DropInterests(Action, Personal):
    # All, if none is named.
    topics: tuple[str, ...] = ()
    confirmed: bool = False


@stored("show_interests")
@dataclass(frozen=True)
class ShowInterests(Personal):
    pass


@stored("show_data")
@dataclass(frozen=True)
class ShowData(Personal):
    pass


@stored("issue_token")
@dataclass(frozen=True)
class IssueToken(Action, Personal):
    pass


@stored("revoke_token")
@dataclass(frozen=True)
class RevokeToken(Action, Personal):
    pass


@stored("forget_me", "confirmed")
@dataclass(frozen=True)
class ForgetMe(Action, Personal):
    confirmed: bool = False


@stored("recommend", "query count")
@dataclass(frozen=True)
class Recommend(Intent):
    query: Query
    count: int | None = None


@stored("rate", "paper value post")
@dataclass(frozen=True)
class RatePaper(Action):
    paper: PaperRef
    # 1, -1, or 0 to take the vote back.
    value: int
    # The mark of the post whose button was clicked.
    post: str = ""


@stored("nominate", "papers start")
@dataclass(frozen=True)
class Nominate(Action):
    papers: tuple[PaperRef, ...]
    # The page of the queue to show afterwards, if any.
    start: int | None = None


@stored("queue_vote", "paper is_for start")
@dataclass(frozen=True)
class QueueVote(Action):
    paper: PaperRef
    is_for: bool
    start: int | None = None


@stored("drop_from_queue", "papers start confirmed")
@dataclass(frozen=True)
class DropFromQueue(Action):
    papers: tuple[PaperRef, ...]
    start: int | None = None
    confirmed: bool = False


@stored("mark_discussed", "paper is_discussed start")
@dataclass(frozen=True)
class MarkDiscussed(Action):
    paper: PaperRef
    # False puts it back in the queue.
    is_discussed: bool = True
    start: int | None = None


@stored("show_queue", "start")
@dataclass(frozen=True)
class ShowQueue(Intent):
    start: int = 0


@stored("show_discussed", "start")
@dataclass(frozen=True)
class ShowDiscussed(Intent):
    start: int = 0


@stored("today")
@dataclass(frozen=True)
class Today(Intent):
    pass


@stored("history", "start")
@dataclass(frozen=True)
class History(Intent):
    start: int = 0


@stored("status")
@dataclass(frozen=True)
class Status(Intent):
    pass


class Mode(StrEnum):
    # Changes the subscription that has these topics or this number; other topics get a new one.
    SET = "set"
    ADD = "add"
    CHANGE = "change"
    # A change whose topics and filters come on top of those that it has.
    EXTEND = "extend"


@stored("subscribe", "args mode like")
@dataclass(frozen=True)
class Subscribe(Action):
    args: SubscriptionArgs
    mode: Mode = Mode.SET
    # For papers like this one, in place of topics.
    like: PaperRef | None = None


@stored("which", "number topics everything")
@dataclass(frozen=True)
class Which:
    """Subscriptions or alerts, by their number in the status or by their topics."""

    number: int | None = None
    topics: str = ""
    everything: bool = False


@stored("pause_posts", "which until unread_end")
@dataclass(frozen=True)
class PausePosts(Action):
    which: Which = field(default_factory=Which)
    until: date | None = None
    # An end that was named but is no date: "after the deadline".
    unread_end: str = ""


@stored("resume_posts", "which")
@dataclass(frozen=True)
class ResumePosts(Action):
    which: Which = field(default_factory=Which)


@stored("unsubscribe", "which")
@dataclass(frozen=True)
class Unsubscribe(Action):
    which: Which = field(default_factory=Which)


@stored("follow_topics", "topics")
@dataclass(frozen=True)
class FollowTopics(Action):
    # One alert for each.
    topics: tuple[Topics, ...]


@stored("unfollow", "which")
@dataclass(frozen=True)
class Unfollow(Action):
    which: Which = field(default_factory=Which)


@stored("stop_all", "confirmed")
@dataclass(frozen=True)
class StopAll(Action):
    confirmed: bool = False


@stored("widen", "delivery to_nearby")
@dataclass(frozen=True)
class Widen(Action):
    delivery: str
    to_nearby: bool


@stored("export_digest", "delivery format")
@dataclass(frozen=True)
class ExportDigest(Intent):
    delivery: str
    format: str


@stored("add_files", "files")
@dataclass(frozen=True)
class AddFiles(Action):
    files: tuple[Attachment, ...]


@stored("look_up_on_arxiv", "title")
@dataclass(frozen=True)
class LookUpOnArxiv(Action):
    title: str


@stored("remove_paper", "paper confirmed")
@dataclass(frozen=True)
class RemovePaper(Action):
    paper: PaperRef
    confirmed: bool = False


@stored("give_papers", "ids owner")
@dataclass(frozen=True)
class GivePapers(Action):
    """Lets this channel see papers that the asker added elsewhere."""

    ids: tuple[str, ...]
    # The audience that the question named. Without one, that of a paper added here.
    owner: str = ""


@stored("load_source", "source confirmed")
@dataclass(frozen=True)
class LoadSource(Action):
    # A live source such as "neurips:2024", or a file.
    source: str | Attachment
    confirmed: bool = False


@stored("await_indexing")
@dataclass(frozen=True)
class AwaitIndexing(Intent):
    pass


class Channels(StrEnum):
    ADD = "add"
    REMOVE = "remove"
    ALL = "all"


@stored("show_settings")
@dataclass(frozen=True)
class ShowSettings(Personal):
    pass


@stored("change_settings", "channels private_only cooldown_seconds")
@dataclass(frozen=True)
class ChangeSettings(Action, Personal):
    """None for what stays as it is."""

    # What to do with this channel, or the whole list of those allowed.
    channels: Channels | tuple[str, ...] | None = None
    private_only: bool | None = None
    cooldown_seconds: int | None = None


@stored("remove_reply", "asker")
@dataclass(frozen=True)
class RemoveReply(Action):
    asker: str


@stored("confirm", "key")
@dataclass(frozen=True)
class Confirm(Action):
    """Carries out what was offered under this key, for the person and the state that it was offered for."""

    key: str


@stored("undo", "key")
@dataclass(frozen=True)
class Undo(Confirm):
    pass
