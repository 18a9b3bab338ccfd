"""Slash commands, read exactly. What follows /paper is plain words, unless it is `settings` or `help`."""

import re
from collections.abc import Callable, Mapping

from rapidfuzz import fuzz, process

from bot.errors import PaperbotError
from bot.intents import actions
from bot.intents.actions import ChangeSettings, Channels, Mode, Subscribe, Which
from bot.intents.intent import Help, HelpTopic, Intent, Named, Overview, PaperRef, Pointer, Pointing
from bot.intents.query_parser import parse_query
from bot.intents.schedule import EXAMPLE, number_from, parse_subscription_args
from bot.search.index.catalogue import Catalogue
from bot.search.query import Query
from bot.subscriptions.subscriptions import MOST_SUBSCRIPTIONS

Options = Mapping[str, str]

DAILY_WORDS = (
    *("subscribe", "status", "history", "pause", "resume", "unsubscribe", "add", "change", "follow"),
    *("unfollow", "queue", "nominate", "vote", "discussed", "drop", "help"),
)

_TYPED_COMMAND = re.compile(r"/([a-z]+)(?:\s+(.*))?", re.I | re.S)
_SETTINGS = re.compile(r"settings(?:\s+(?:(?:channels?|private|cooldown)\b.*|help|show))?", re.I | re.S)
_HELP = ("help", "--help", "-h", "?")
_MEANT = {"start": "subscribe", "stop": "unsubscribe", "cancel": "unsubscribe", "list": "status"}
_SCHEDULE_OPTIONS = ("time", "timezone", "days", "topics", "count")
_BY = re.compile(r"(?:(?:papers )?by|author) ([^:\"]+)", re.I)
_NUMBERS = re.compile(r"(?:#?[0-9]{1,4}\b[ ,.]*){1,50}", re.A)


def split_command(text: str) -> tuple[str, str]:
    """Slack has no commands in threads, so a message may hold one. Any other is read as /paper."""
    typed = _TYPED_COMMAND.fullmatch(text.strip())
    return (typed[1].lower(), typed[2] or "") if typed else ("paper", text)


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
    return Overview(area_query("" if text.lower() in ("all", "list", "map") else text, catalogue))


def area_query(text: str, catalogue: Catalogue) -> Query:
    """A source's name for a topic may hold anything that looks like a filter."""
    return Query(text, text) if text in catalogue.source_topics else parse_query(text, catalogue)


def saved_command(text: str, _options: Options, catalogue: Catalogue) -> Intent:
    word, _, rest = text.partition(" ")
    match word.lower():
        case "" | "list":
            return actions.ShowSaved()
        case "delete" if rest.lower() in ("", "all", "everything", "data", "my data"):
            return actions.ForgetMe()
        case "remove" | "delete":
            return actions.Unsave((_listed_paper(rest, catalogue),) if rest else (), start=0)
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
        case "subscribe" | "add":
            return Subscribe(parse_subscription_args(rest, options), Mode.ADD if word == "add" else Mode.SET)
        case "change":
            return Subscribe(parse_subscription_args(_numbered(rest), options), Mode.CHANGE)
        case "status":
            return actions.Status()
        case "history":
            return actions.History(int(rest) if re.fullmatch(r"[0-9]{1,9}", rest) else 0)
        case "pause":
            return actions.PausePosts(_which(which))
        case "resume":
            return actions.ResumePosts(_which(which))
        case "unsubscribe":
            return actions.Unsubscribe(_which(which))
        case "follow":
            topics = _with_author(f"{rest} {options.get('topics', '')}".strip(), catalogue)
            return actions.FollowTopics((topics,) if topics else ())
        case "unfollow":
            return actions.Unfollow(_followed(rest or options.get("topics") or which, catalogue))
        case "queue":
            return actions.ShowQueue(int(rest) if re.fullmatch(r"[0-9]{1,9}", rest) else 0)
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
    nearest = process.extractOne(word, [*_MEANT, *DAILY_WORDS], scorer=fuzz.ratio, score_cutoff=70)
    example = f"{EXAMPLE}, or /daily help"
    if nearest:
        example = f"/daily {_MEANT.get(nearest[0], nearest[0])} {rest[:200]}".strip()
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
    return f"#{typed}" if rest or 0 < int(first) <= MOST_SUBSCRIPTIONS else typed


def _which(typed: str) -> Which:
    if not typed or typed.lower() == "all":
        return Which(everything=bool(typed))
    return Which(number_from(typed))


def _followed(typed: str, catalogue: Catalogue) -> Which:
    if not typed or typed.lower() == "all" or re.fullmatch(r"#?[0-9]{1,4}", typed):
        return _which(typed)
    return Which(topics=_with_author(typed, catalogue))


def _listed_paper(typed: str, catalogue: Catalogue) -> PaperRef:
    """By numbers in the command's list, or by a title or a link."""
    if _NUMBERS.fullmatch(typed):
        return Pointer(Pointing.OWN_LIST, tuple(sorted(set(map(int, re.findall(r"[0-9]+", typed))))))
    query = parse_query(typed, catalogue)
    return Named(Query(query.text, query.topic, query.filters, query.references, described=True))


def _with_author(typed: str, catalogue: Catalogue) -> str:
    """Makes a filter of "by Li Sun", and of a full name that the library knows."""
    if named := _BY.fullmatch(typed):
        return f'author:"{named[1]}"'
    is_name = re.fullmatch(r"[^\s:,\"]+(?: [^\s:,\"]+){1,3}", typed) and len(catalogue.names.by_author(typed))
    return f'author:"{typed}"' if is_name else typed
