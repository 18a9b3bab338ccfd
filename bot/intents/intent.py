"""What a person can want to know, each with all that its handler needs. `actions` has the other intents."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.answers.metadata_answers import Detail
from bot.answers.summaries import Aspect
from bot.search.filters import Filters
from bot.search.query import Query
from bot.stored_values import stored


@stored("by_id", "id")
@dataclass(frozen=True)
class ById:
    id: str


@stored("named", "query called")
@dataclass(frozen=True)
class Named:
    """By a name, a title, a link or a description."""

    query: Query
    # The name that came with a description: "the Orchid paper on tides".
    called: str = ""


class Pointing(StrEnum):
    # "it": the paper under discussion.
    FOCUS = "focus"
    # "the other one"
    OTHER = "other"
    # The neighbours of the paper under discussion in the list.
    NEXT = "next"
    PREVIOUS = "previous"
    MIDDLE = "middle"
    BOTH = "both"
    ALL = "all"
    # Numbers of the list on screen.
    SCREEN = "screen"
    # Numbers of the list that the command is about, whatever is on screen: /saved remove 2.
    OWN_LIST = "own_list"


@stored("pointer", "at places is_ordinal")
@dataclass(frozen=True)
class Pointer:
    """It is resolved when its turn comes, so "find X and save the first" works."""

    at: Pointing
    # From 1; -1 is the last.
    places: tuple[int, ...] = ()
    # "The second" of a page that starts at 6 is number 7, but "number 2" is not.
    is_ordinal: bool = False


PaperRef = ById | Named | Pointer
IT = Pointer(Pointing.FOCUS)


@stored("unmeetable", "citations affiliation")
@dataclass(frozen=True)
class UnsupportedFilters:
    """Constraints that no library can meet, which the reply must name."""

    citations: bool = False
    affiliation: str = ""


@dataclass(frozen=True)
class Intent:
    pass


@stored("find", "query count start besides unmeetable")
@dataclass(frozen=True)
class Find(Intent):
    query: Query
    count: int | None = None
    # How many papers earlier pages have shown.
    start: int = 0
    # The ids of papers to leave out: "what else have they written?".
    besides: tuple[str, ...] = ()
    unsupported: UnsupportedFilters = field(default_factory=UnsupportedFilters)


@stored("show", "papers")
@dataclass(frozen=True)
class Show(Intent):
    papers: tuple[PaperRef, ...]


@stored("abstract", "paper")
@dataclass(frozen=True)
class Abstract(Intent):
    paper: PaperRef


@stored("similar", "paper filters count start")
@dataclass(frozen=True)
class Similar(Intent):
    paper: PaperRef
    filters: Filters = field(default_factory=Filters)
    count: int | None = None
    start: int = 0


@stored("ask", "question about whole")
@dataclass(frozen=True)
class Ask(Intent):
    question: str
    # The candidates for the paper that it is about, likeliest first.
    about: tuple[PaperRef, ...]
    # From the full text, even if the abstract seems to answer.
    whole: bool = False


@stored("mentions", "name among filters")
@dataclass(frozen=True)
class Mentions(Intent):
    """Which of these papers, or of all that pass the filters, have this in their text."""

    name: str
    among: tuple[PaperRef, ...] = ()
    filters: Filters = field(default_factory=Filters)


@stored("research", "query")
@dataclass(frozen=True)
class Research(Intent):
    """A question for whichever papers fit."""

    query: Query


@stored("summarize", "papers aspect")
@dataclass(frozen=True)
class Summarize(Intent):
    papers: tuple[PaperRef, ...]
    aspect: Aspect = Aspect.GIST


@stored("look_up", "papers detail")
@dataclass(frozen=True)
class LookUp(Intent):
    papers: tuple[PaperRef, ...]
    detail: Detail


@stored("compare", "papers question whole")
@dataclass(frozen=True)
class Compare(Intent):
    papers: tuple[PaperRef, ...]
    question: str = ""
    # Whether their full texts are fetched first.
    whole: bool = False


@stored("overview", "query theme author start field written")
@dataclass(frozen=True)
class Overview(Intent):
    """The map of the library, or one topic."""

    query: Query
    # These narrow the topic down.
    theme: str = ""
    author: str = ""
    # For a page of its papers, how many come before it.
    start: int | None = None
    # For the map, the field that is opened.
    field: str = ""
    # A related-work paragraph is asked for.
    written: bool = False


@stored("trend", "query")
@dataclass(frozen=True)
class Trend(Intent):
    """How a topic's share changed, or without one what rose and fell."""

    query: Query


@stored("picture", "of")
@dataclass(frozen=True)
class Picture(Intent):
    """The chart of a reply that came without it."""

    of: Overview | Trend


@stored("count", "query unmeetable")
@dataclass(frozen=True)
class Count(Intent):
    query: Query
    unsupported: UnsupportedFilters = field(default_factory=UnsupportedFilters)


@stored("top_authors", "query")
@dataclass(frozen=True)
class TopAuthors(Intent):
    """With authors among the filters, their co-authors."""

    query: Query


@stored("cite", "papers style as_file")
@dataclass(frozen=True)
class Cite(Intent):
    papers: tuple[PaperRef, ...]
    # An export format, or a key of CSL_FILES.
    style: str = "bibtex"
    as_file: bool = False


@stored("export", "of format")
@dataclass(frozen=True)
class Export(Intent):
    """Every page of a list, as a file."""

    of: Find | Overview
    format: str


@stored("share", "of heading written written_from")
@dataclass(frozen=True)
class Share(Intent):
    """An earlier reply again, for the whole channel."""

    of: Show | Ask | Research | Summarize | LookUp | Compare | Count | TopAuthors | Overview | Mentions
    # The question, to stand above its answer.
    heading: str = ""
    # What a language model wrote, and from which papers.
    written: str | None = None
    written_from: tuple[str, ...] = ()


@stored("coverage", "filters")
@dataclass(frozen=True)
class Coverage(Intent):
    filters: Filters = field(default_factory=Filters)


@stored("add_paper", "references")
@dataclass(frozen=True)
class AddPaper(Intent):
    references: tuple[str, ...] = ()


@stored("home")
@dataclass(frozen=True)
class Home(Intent):
    """A person's own page."""


@stored("hello")
@dataclass(frozen=True)
class Hello(Intent):
    """On joining a channel or a server."""


class HelpTopic(StrEnum):
    GENERAL = "general"
    AREA = "area"
    DAILY = "daily"
    SAVED = "saved"
    READING = "reading"
    PRIVACY = "privacy"
    BOT = "bot"
    REMINDERS = "reminders"


@stored("help", "topic")
@dataclass(frozen=True)
class Help(Intent):
    topic: HelpTopic = HelpTopic.GENERAL


class Remark(StrEnum):
    GREETING = "greeting"
    THANKS = "thanks"
    GOODBYE = "goodbye"
    COMPLAINT = "complaint"
    NEVER_MIND = "never_mind"
    CHATTER = "chatter"
    OFF_TOPIC = "off_topic"
    # "More", at the end of a list or without one.
    NO_MORE = "no_more"
    WHO_IS_MEANT = "who_is_meant"


@stored("small_talk", "remark search")
@dataclass(frozen=True)
class SmallTalk(Intent):
    remark: Remark
    # In case it was meant as a search after all.
    search: Query | None = None


@stored("clarify", "readings")
@dataclass(frozen=True)
class Clarify(Intent):
    """Intents that are too close to choose between."""

    candidates: tuple[Intent, ...]
