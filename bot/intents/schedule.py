"""Reads `[#number] [time] [zone] [days] [count] [topics]`, typed in any order or given as options."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from bot.errors import PaperbotError
from bot.intents.query_parser import parse_topics
from bot.intents.time_zones import looks_like_zone, zone_from, zone_key, zone_named, zone_spans
from bot.papers.terms import STOP_WORDS
from bot.search.index.catalogue import Catalogue
from bot.search.query import Topics
from bot.stored_values import stored
from bot.subscriptions.schedule import EVERY_DAY
from bot.subscriptions.subscriptions import MOST_PAPERS

EXAMPLE = "/daily subscribe 09:00 Europe/Berlin weekdays diffusion, protein design"
DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAY_GROUPS = {"weekdays": "01234", "weekends": "56", "daily": EVERY_DAY}
# What a message surely means as a time or a day.
TIME_WORD = (
    r"[0-9]{1,2}(?:[:.][0-9]{2})? ?[ap]\.?m\b\.?|[0-9]{1,2}(?::[0-9]{2}|h(?:[0-9]{2})?)|noon|midday|midnight"
)
DAY_WORD = r"(?:mon|tues|wednes|thurs|fri|satur|sun|week|work)days?|weekends?|mon|tues?|wed|thu|thurs?|fri"

_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}
_PARTS_OF_DAY = {"morning": 9, "lunch": 12, "lunchtime": 12, "afternoon": 14, "evening": 18, "night": 20}
# Nobody who says "at 4" wants a post at night.
_LAST_AFTERNOON_HOUR = 6
_SHORT_MESSAGE_WORDS = 4
_ANY_DAY = rf"(?:{DAY_WORD}|sat|sun)\b"
_EXCEPT = re.compile(
    rf"\b(?:except|excluding|skip(?:ping)?|(?:but )?not|no|without|drop)(?: on| for| the)* "
    rf"({_ANY_DAY}(?:(?:,| and| or)* {_ANY_DAY})*)",
    re.I,
)
_GROUP_NICKNAMES = {"weekday": "weekdays", "workdays": "weekdays", "weekend": "weekends", "everyday": "daily"}
_WORDS = re.compile(r'(?:[^\s"“]|["“][^"”]*["”]?)+')
_TIME = re.compile(r"([0-9]{1,2})(?:[:.h]([0-9]{2})|h)?\s*(am|pm)?", re.I)
_SURELY_A_TIME = re.compile(r"[0-9]+:[0-9:]*(?:am|pm)?|[0-9.]+(?:am|pm)", re.I)
_NAMED = re.compile(r"(time|timezone|zone|days|count|except|which|topics?)[:=](.*)", re.I | re.S)
_FILLERS = {"at", "on", "in", "every", "each", "and", "to", "about", "for", "from", "the"}
_WHOLE_LIBRARY = {"all", "any", "anything", "everything"}


@stored("subscription_args", "number time zone days days_off weekly count from_queue topics")
@dataclass
class SubscriptionArgs:
    """None for what was not said."""

    number: int | None = None
    time: str | None = None
    zone: str | None = None
    days: str | None = None
    # Days to take away from those that it has.
    days_off: str = ""
    weekly: bool = False
    count: int | None = None
    from_queue: bool = False
    topics: Topics | None = None


def parse_subscription_args(typed: str, options: Mapping[str, str], catalogue: Catalogue) -> SubscriptionArgs:
    args = SubscriptionArgs()
    words = _WORDS.findall(_joined(typed))
    topic_words: list[str] = []
    # Words that are only fillers if a setting follows them.
    fillers: list[str] = []
    for place, word in enumerate(words):
        bare = word.strip(",;")
        named = _NAMED.fullmatch(word)
        if named and named[1].lower().startswith("topic"):
            topic_words.append(named[2].strip('"“”'))
        elif named:
            _set(args, named[1].lower(), named[2].strip(',;"“”'))
        elif _take_plain(args, bare) or (not topic_words and _take_leading(args, bare, words[place + 1 :])):
            fillers.clear()
        elif fillers and fillers[-1] == "at" and _TIME.fullmatch(bare) and args.time is None:
            args.time = _time(bare)
            fillers.clear()
        elif bare.lower() in _FILLERS:
            fillers.append(word)
        else:
            if topic_words:
                topic_words += fillers
            topic_words.append(word)
            fillers.clear()
    for name in ("which", "time", "timezone", "days", "count"):
        value = options.get(name, "").strip()
        if value:
            _set(args, name, value)
    topic_words.append(options.get("topics", ""))
    _set_topics(args, " ".join(topic_words).strip(" ,;"), catalogue)
    return args


def schedule_in(text: str) -> SubscriptionArgs:
    """The settings among a message's words, once its topics are taken out. Other words mean nothing."""
    args = SubscriptionArgs()
    # A time without am or pm.
    bare_time = None
    words = [word.strip(",;.!?()") for word in _joined(text).split()]
    for before, word in pairwise(["", *words]):
        named = _NAMED.fullmatch(word)
        if named:
            _set(args, named[1].lower(), named[2])
        elif word.isdecimal() and before.lower() in ("subscription", "number"):
            args.number = number_from(word)
        elif _TIME.fullmatch(word) and not word.lower().endswith("m"):
            # In "from 9 to 10", the later one is meant.
            bare_time = word
            args.time = None
        elif _SURELY_A_TIME.fullmatch(word):
            bare_time = None
            args.time = _time(word)
        elif word.lower() != "daily" and _days(word):
            _set(args, "days", word)
        elif not _take_plain(args, word) and word.lower() not in STOP_WORDS and zone_named(word):
            args.zone = zone_from(word)
    # In a longer message, "daily" is only what people call the posts.
    says_daily = "daily" in map(str.lower, words) and len(words) <= _SHORT_MESSAGE_WORDS
    if says_daily and not (args.days or args.weekly or args.days_off):
        args.days = EVERY_DAY
    usual_hour = _hour_of_part_of_day(words)
    if bare_time:
        args.time = _likely_time(bare_time, usual_hour)
    elif usual_hour and not args.time:
        args.time = f"{usual_hour:02}:00"
    return args


def number_from(typed: str) -> int:
    """Also from a suggestion such as "2: 09:00 every day"."""
    match = re.match(r"#?([0-9]{1,4})(?::\s|\.?$)", typed.strip())
    if not match:
        raise PaperbotError(f"“{typed[:60]}” is no number. The list shows them, as in 2.")
    return int(match[1])


def checked_count(typed: str) -> int:
    if not re.fullmatch(f"[1-{MOST_PAPERS}]", typed):
        raise PaperbotError(f"A post holds 1 to {MOST_PAPERS} papers. Try /daily subscribe 09:00 count:3")
    return int(typed)


def _joined(typed: str) -> str:
    """Makes one word of settings that are typed as several."""
    for start, end in reversed(list(zone_spans(typed))):
        # After a time, "CT" may still begin a topic; `_take_leading` decides that.
        zone = zone_key(typed[start:end])
        if typed[start:end].lower().endswith(("time", "zone")):
            zone = f"zone:{zone}"
        typed = typed[:start] + zone + typed[end:]
    typed = re.sub(r"(?<=[0-9])\s*([ap])\.?m\b\.?", r"\1m", typed, flags=re.I)
    typed = re.sub(r"\bhalf past ([0-9]{1,2})\b", r"\1:30", typed, flags=re.I)
    typed = re.sub(r"(?<=[0-9])\s*o['’]?clock\b", ":00", typed, flags=re.I)
    typed = re.sub(
        r"\b(?:12 )?(noon|midday|midnight)\b", lambda m: _NAMED_TIMES[m[1].lower()], typed, flags=re.I
    )
    typed = _EXCEPT.sub(lambda m: "except:" + ",".join(re.findall(_ANY_DAY, m[1], re.I)), typed)
    typed = re.sub(r"(?<!\S)([0-9]{1,3}) papers?\b(?: a (?:day|post))?", r"count:\1", typed, flags=re.I)
    typed = re.sub(r"\b(?:every|each) day\b|\bdaily$", "everyday", typed, flags=re.I)
    typed = re.sub(r"\b(?:every|each|once a|per) week\b", "weekly", typed, flags=re.I)
    typed = re.sub(
        r"\b(mon|tue|wed|thu|fri|sat|sun)(\w*) (?:to|through|thru|-) (?=mon|tue|wed|thu|fri|sat|sun)",
        r"\1\2-",
        typed,
        flags=re.I,
    )
    return re.sub(
        r"\b(new|los|hong|sao|buenos|tel) (york|angeles|kong|paulo|aires|aviv)\b", r"\1_\2", typed, flags=re.I
    )


def _take_plain(args: SubscriptionArgs, word: str) -> bool:
    """Settings that no topic could be mistaken for, wherever they stand."""
    lowered = word.lower()
    if _SURELY_A_TIME.fullmatch(word) and args.time is None:
        args.time = _time(word)
    elif re.fullmatch(r"#[0-9]+", word):
        args.number = number_from(word)
    elif looks_like_zone(word):
        args.zone = zone_from(word)
    elif lowered == "weekly" or lowered.removesuffix("s") in DAY_NAMES or _is_several_days(lowered):
        _set(args, "days", word)
    else:
        return False
    return True


def _take_leading(args: SubscriptionArgs, word: str, later: list[str]) -> bool:
    """Settings that count as such only before the topics: "SAT solving" and "CT scans" are topics."""
    if _SURELY_A_TIME.fullmatch(word):
        raise PaperbotError("A subscription has one time. For a second post a day, use /daily add 17:00")
    if _TIME.fullmatch(word) and args.time is None:
        args.time = _time(word)
    elif word != "SAT" and _days(word):
        _set(args, "days", word)
    elif word.lower() == "queue":
        args.from_queue = True
    elif args.zone is None and zone_named(word) and _stands_alone(word, later):
        args.zone = zone_from(word)
    else:
        return False
    return True


def _stands_alone(word: str, later: list[str]) -> bool:
    """Whether a zone's name is not the start of a topic."""
    is_also_a_word = word.lower() in ("ct", "mt", "central", "eastern", "mountain", "pacific")
    return not is_also_a_word or not later or bool(_days(later[0]))


def _set(args: SubscriptionArgs, name: str, value: str) -> None:
    if name == "which":
        args.number = number_from(value)
    elif name == "time":
        args.time = _time(value)
    elif name == "count":
        args.count = checked_count(value)
    elif name == "except":
        args.days_off += _days(value)
    elif name == "days":
        for word in _joined(value).lower().replace(",", " ").split() or [""]:
            _add_days(args, word)
    else:
        args.zone = zone_from(value)


def _add_days(args: SubscriptionArgs, word: str) -> None:
    if word == "weekly":
        args.weekly = True
    elif _days(word):
        args.days = "".join(sorted(set(_days(word) + (args.days or ""))))
    elif word not in _FILLERS:
        raise PaperbotError(f"I don't know the days “{word[:60]}”. Try weekdays, weekly, or mon wed fri.")


def _set_topics(args: SubscriptionArgs, topics: str, catalogue: Catalogue) -> None:
    if topics.lower() == "queue":
        args.from_queue = True
    elif topics and args.from_queue:
        raise PaperbotError("The queue takes no topics. Try /daily subscribe 10:00 weekly queue")
    elif topics.lower() in _WHOLE_LIBRARY:
        args.topics = Topics()
    elif topics:
        args.topics = parse_topics(topics, catalogue)


def _time(typed: str) -> str:
    match = _TIME.fullmatch(typed.strip())
    if match:
        hour = _hour_of_day(int(match[1]), (match[3] or "").lower())
        minute = int(match[2] or 0)
        if hour is not None and minute < 60:
            return f"{hour:02}:{minute:02}"
    raise PaperbotError(f"“{typed[:60]}” is no time of day. Try /daily subscribe 09:00")


def _hour_of_day(hour: int, am_or_pm: str) -> int | None:
    if not am_or_pm and hour < 24:
        return hour
    if not 1 <= hour <= 12:
        return None
    if am_or_pm == "pm":
        return hour % 12 + 12
    return hour % 12


def _hour_of_part_of_day(words: list[str]) -> int | None:
    """For the last of words such as "mornings"."""
    for word in reversed(words):
        part = word.lower().removesuffix("s")
        if part in _PARTS_OF_DAY:
            return _PARTS_OF_DAY[part]
    return None


def _likely_time(bare_time: str, usual_hour: int | None) -> str:
    """For "at 4" and "at 8 in the evening". With a leading zero, a time is meant as it stands."""
    time = _time(bare_time)
    hour, minute = map(int, time.split(":"))
    if bare_time.startswith("0") or not 1 <= hour < 12:
        return time
    if usual_hour is None and hour > _LAST_AFTERNOON_HOUR:
        return time
    if usual_hour is not None and usual_hour <= 12:
        return time
    return f"{hour + 12}:{minute:02}"


def _days(typed: str) -> str:
    """The digits for "weekdays", "mon,wed" or "mon-fri"; none for anything else."""
    days = ""
    for part in filter(None, re.split(r"[,/+]", typed.lower())):
        digits = DAY_GROUPS.get(_GROUP_NICKNAMES.get(part, part)) or _day_range(part)
        if not digits:
            return ""
        days += digits
    return days


def _day_range(typed: str) -> str:
    """For "fri-mon", or one day."""
    ends = re.split(r"[-–]", typed)
    first = _day(ends[0])
    last = _day(ends[-1])
    if len(ends) > 2 or first is None or last is None:
        return ""
    if first <= last:
        return EVERY_DAY[first : last + 1]
    return EVERY_DAY[first:] + EVERY_DAY[: last + 1]


def _is_several_days(word: str) -> bool:
    return word != "daily" and len(_days(word)) > 1


def _day(word: str) -> int | None:
    stem = word.removesuffix("s")
    for number, name in enumerate(DAY_NAMES):
        if len(stem) >= 3 and name.startswith(stem):
            return number
    return None
