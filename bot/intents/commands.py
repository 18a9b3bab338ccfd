"""Slash commands, read exactly. What follows /paper is plain words, unless it is `settings` or `help`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from rapidfuzz import fuzz, process

from bot.errors import PaperbotError
from bot.intents import actions
from bot.intents.actions import ChangeSettings, Channels, Mode, Subscribe, Which
from bot.intents.intent import Help, HelpTopic, Intent, Named, Overview, PaperRef, Pointer, Pointing
from bot.intents.query_parser import parse_query, parse_topics
from bot.intents.schedule import EXAMPLE, number_from, parse_subscription_args
from bot.search.index.catalogue import Catalogue
from bot.search.query import LIKE_PREFIX, Query, Topics
from bot.subscriptions.subscriptions import MOST_SUBSCRIPTIONS

Options = Mapping[str, str]

DAILY_WORDS = (
    *("subscribe", "status", "history", "pause", "resume", "unsubscribe", "add", "change", "follow"),
    *("unfollow", "queue", "nominate", "vote", "discussed", "drop", "help"),
)

_TYPED_COMMAND = re.compile(r"/([a-z]+)(?:\s+(.*))?", re.I | re.S)
_SETTINGS = re.compile(r"settings(?:\s+(?:(?:channels?|private|cooldown)\b.*|help|show))?", re.I | re.S)
_HELP = ("help", "--help", "-h", "?")
_SYNONYMS = {"start": "subscribe", "stop": "unsubscribe", "cancel": "unsubscribe", "list": "status"}
_SCHEDULE_OPTIONS = ("time", "timezone", "days", "topics", "count")
_BY = re.compile(r"(?:(?:papers )?by|author) ([^:\"]+)", re.I)
_FULL_NAME = re.compile(r"[^\s:,\"]+(?: [^\s:,\"]+){1,3}")
_NUMBERS = re.compile(r"(?:#?[0-9]{1,4}\b[ ,.]*){1,50}", re.A)


def split_command(text: str) -> tuple[str, str]:
    """Slack has no commands in threads, so a message may hold one. Any other is read as /paper."""
    typed = _TYPED_COMMAND.fullmatch(text.strip())
    if not typed:
        return "paper", text
    return typed[1].lower(), typed[2] or ""


def is_settings_command(command: str, text: str) -> bool:
    return command == "paper" and bool(_SETTINGS.fullmatch(text.strip()))


def paper_command(text: str) -> Intent | None:
    """None for plain words."""
    if text.lower() in ("", *_HELP):
        return Help()
    if not is_settings_command("paper", text):
        return None
    match text.lower().split()[1:]:
        case [] | ["help" | "show"]:
            return actions.ShowSettings()
        case ["channel" | "channels", "here"]:
            return ChangeSettings(Channels.ADD)
        case ["channel" | "channels", "add" | "remove" | "all" as change]:
            return ChangeSettings(Channels(change))
        case ["private", "on" | "off" as state]:
            return ChangeSettings(private_only=state == "on")
        case ["cooldown", "off"]:
            return ChangeSettings(cooldown_seconds=0)
        case ["cooldown", seconds] if re.fullmatch(r"[0-9]{1,4}s?", seconds):
            return ChangeSettings(cooldown_seconds=int(seconds.rstrip("s")))
    raise PaperbotError("Try /paper settings channels add, private on or cooldown 30.")


def area_command(text: str, _options: Options, catalogue: Catalogue) -> Intent:
    if text.lower() in _HELP:
        return Help(HelpTopic.AREA)
    if text.lower() in ("all", "list", "map"):
        text = ""
    return Overview(area_query(text, catalogue))


def area_query(text: str, catalogue: Catalogue) -> Query:
    """A source's name for a topic may hold anything that looks like a filter."""
    if text in catalogue.source_topics:
        return Query(text, text)
    return parse_query(text, catalogue)


def saved_command(text: str, _options: Options, catalogue: Catalogue) -> Intent:
    word, _, rest = text.partition(" ")
    match word.lower():
        case "" | "list":
            return actions.ShowSaved()
        case "delete" if rest.lower() in ("", "all", "everything", "data", "my data"):
            return actions.ForgetMe()
        case "remove" if not rest:
            return actions.Unsave((), start=0)
        case "remove" | "delete":
            return actions.Unsave((_listed_paper(rest, catalogue),), start=0)
        case "export":
            return actions.ExportSaved(rest.lower() or "bibtex")
        case "bibtex" | "ris" | "csv" as kind:
            return actions.ExportSaved(kind)
        case "recommend":
            return actions.RecommendFromSaved()
        case "calendar":
            return actions.Calendar()
        case "interests":
            return actions.ShowInterests()
        case "data":
            return actions.ShowData()
        case "token" if not rest:
            return actions.IssueToken()
        case "token" if rest.lower() == "revoke":
            return actions.RevokeToken()
        case "token":
            raise PaperbotError("Try /saved token for a new token, or /saved token revoke to end yours.")
        case "help":
            return Help(HelpTopic.SAVED)
    raise PaperbotError(f"/saved has no “{word[:60].lower()}”. Try /saved export bibtex, or /saved help")


def daily_command(text: str, options: Options, catalogue: Catalogue) -> Intent:
    typed, _, rest = " ".join(f"{options.get('action', '')} {text}".split()).partition(" ")
    word = typed.lower()
    if not word and any(options.get(name) for name in _SCHEDULE_OPTIONS):
        word = "subscribe"
    which = options.get("which") or rest
    paper = rest or options.get("which") or options.get("topics", "")
    match word:
        case "" | "today":
            return actions.Today()
        case "subscribe":
            return Subscribe(parse_subscription_args(rest, options, catalogue), Mode.SET)
        case "add":
            return Subscribe(parse_subscription_args(rest, options, catalogue), Mode.ADD)
        case "change":
            return Subscribe(parse_subscription_args(_numbered(rest), options, catalogue), Mode.CHANGE)
        case "status":
            return actions.Status()
        case "history":
            return actions.History(_offset(rest))
        case "pause":
            return actions.PausePosts(_which(which))
        case "resume":
            return actions.ResumePosts(_which(which))
        case "unsubscribe":
            return actions.Unsubscribe(_which(which))
        case "follow":
            return _follow(f"{rest} {options.get('topics', '')}".strip(), catalogue)
        case "unfollow":
            return actions.Unfollow(_followed(rest or options.get("topics") or which, catalogue))
        case "queue":
            return actions.ShowQueue(_offset(rest))
        case "discussed" if not paper:
            return actions.ShowDiscussed()
        case "nominate" | "vote" | "drop" | "discussed" if not paper:
            raise PaperbotError(
                f"Which paper? Give its title, its link or its number in the queue: /daily {word} 1"
            )
        case "nominate" | "vote":
            return actions.Nominate((_listed_paper(paper, catalogue),), start=0)
        case "drop":
            return actions.DropFromQueue((_listed_paper(paper, catalogue),), start=0)
        case "discussed":
            return actions.MarkDiscussed(_listed_paper(paper, catalogue), start=0)
        case "help":
            return Help(HelpTopic.DAILY)
    nearest = process.extractOne(word, [*_SYNONYMS, *DAILY_WORDS], scorer=fuzz.ratio, score_cutoff=70)
    example = f"{EXAMPLE}, or /daily help"
    if nearest:
        example = f"/daily {_SYNONYMS.get(nearest[0], nearest[0])} {rest[:200]}".strip()
    raise PaperbotError(f"/daily has no “{typed[:60]}”. Try {example}")


COMMANDS: dict[str, Callable[[str, Options, Catalogue], Intent]] = {
    "area": area_command,
    "daily": daily_command,
    "saved": saved_command,
    "reading": saved_command,
}


def _numbered(typed: str) -> str:
    """After `change`, a first number is the subscription's, unless it can only be an hour."""
    first, _, rest = typed.partition(" ")
    if not re.fullmatch(r"[0-9]{1,4}", first) or re.match(r"[ap]\.?m\b", rest, re.I):
        return typed
    if rest or 0 < int(first) <= MOST_SUBSCRIPTIONS:
        return f"#{typed}"
    return typed


def _offset(typed: str) -> int:
    if re.fullmatch(r"[0-9]{1,9}", typed):
        return int(typed)
    return 0


def _follow(typed: str, catalogue: Catalogue) -> Intent:
    if not typed:
        return actions.FollowTopics(())
    return actions.FollowTopics((_topics_or_author(typed, catalogue),))


def _which(typed: str) -> Which:
    if not typed or typed.lower() == "all":
        return Which(everything=bool(typed))
    return Which(number_from(typed))


def _followed(typed: str, catalogue: Catalogue) -> Which:
    if not typed or typed.lower() == "all" or re.fullmatch(r"#?[0-9]{1,4}", typed):
        return _which(typed)
    if not typed.startswith(LIKE_PREFIX):
        topics = _topics_or_author(typed, catalogue)
        # A filter can be typed in many ways, but has one description.
        if topics.filters:
            return Which(topics=topics.describe())
    return Which(topics=typed)


def _listed_paper(typed: str, catalogue: Catalogue) -> PaperRef:
    """By numbers in the command's list, or by a title or a link."""
    if _NUMBERS.fullmatch(typed):
        numbers = set(map(int, re.findall(r"[0-9]+", typed)))
        return Pointer(Pointing.OWN_LIST, tuple(sorted(numbers)))
    return Named(replace(parse_query(typed, catalogue), described=True))


def _topics_or_author(typed: str, catalogue: Catalogue) -> Topics:
    """Takes "by Li Sun" for an author, and also a full name that the library knows."""
    by = _BY.fullmatch(typed)
    if by:
        return Topics.by_author(by[1])
    if _FULL_NAME.fullmatch(typed) and len(catalogue.names.by_author(typed)):
        return Topics.by_author(typed)
    return parse_topics(typed, catalogue)
