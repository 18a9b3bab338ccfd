"""Time zones as people type them."""

import re
from collections.abc import Iterator
from functools import cache
from zoneinfo import available_timezones

from rapidfuzz import fuzz, process

from bot.errors import PaperbotError

# People who say EST in July mean New York's clock, not a fixed offset.
_NICKNAMES = {
    "America/New_York": "et est edt eastern east_coast boston nyc",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific west_coast california san_francisco seattle",
    "Europe/London": "bst uk",
    "Europe/Berlin": "cet cest central_european germany german",
    "Europe/Athens": "eet eest",
    "Asia/Tehran": "utc+3:30",
    "Asia/Kabul": "utc+4:30",
    "Asia/Kolkata": "ist india indian utc+5:30",
    "Asia/Kathmandu": "utc+5:45",
    "Asia/Yangon": "utc+6:30",
    "Australia/Darwin": "utc+9:30",
    "Asia/Shanghai": "beijing china",
    "Asia/Singapore": "sgt",
    "Asia/Tokyo": "jst japan",
    "Asia/Seoul": "kst korea",
    "Australia/Sydney": "aest aedt",
    "UTC": "utc gmt etc/utc etc/gmt",
}
# Places whose names are likelier to begin a topic. They need their region.
_ORDINARY_WORDS = {"act", "canary", "center", "midway", "north", "oral", "south", "troll", "wake", "west"}
_REGIONS = ("Africa", "America", "Antarctica", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
_OFFSET = re.compile(r"(?:utc|gmt)([+-])(\d\d?)(?::?(\d\d))?")
_MISTYPED = 85
_PLACE = r"(?:(?:new|los|hong|sao|buenos|tel|san|west|east|central(?= europe)) )?[a-z]+"
_TIME_WORD = r"\s+(?:standard\s+)?time(?:\s?zone)?\b"
_IN_TEXT = re.compile(
    r"\b(?P<offset>(?:utc|gmt)(?:\s*[+−-]\s*\d\d?(?::?\d\d)?)?)\b|\b[a-z]+/[a-z_/]+"
    rf"|\b(?P<place>{_PLACE}){_TIME_WORD}"
    rf"|(?:(?<=\d )|(?<=[\d ][ap]m )|(?<=[ap]\.m\. )|(?<=noon ))(?![ap]\.?m\b|utc|gmt)"
    rf"(?P<after_time>{_PLACE})\b(?!/)",
    re.I,
)


def zone_named(typed: str) -> str | None:
    """By IANA name, city, abbreviation or offset."""
    key = _key(typed)
    if offset := _OFFSET.fullmatch(key):
        sign, hours, minutes = offset[1], int(offset[2]), int(offset[3] or 0)
        # IANA's signs are the other way round.
        key = f"utc{sign}{hours}:{minutes}" if minutes else f"etc/gmt{'-' if sign == '+' else '+'}{hours}"
    return _zones().get(key)


def zone_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where a text surely names a zone: "UTC +2", "Europe/Berlin", "Berlin time", "8am pacific"."""
    for match in _IN_TEXT.finditer(text):
        words = match["place"] or match["after_time"] or match[0]
        if match["offset"] or zone_named(words):
            yield (match.start("after_time") if match["after_time"] else match.start()), match.end()


def zone_key(words: str) -> str:
    """As one word, without "time"."""
    words = re.sub(r"(?:\s+(?:standard\s+)?time(?:\s?zone)?)$", "", words, flags=re.I)
    return "".join(words.split()) if words.lower().startswith(("utc", "gmt")) else "_".join(words.split())


def looks_like_zone(word: str) -> bool:
    """Whether the word was surely meant as one, unlike "Berlin" or "CT", and unlike "audio/video"."""
    key = _key(word)
    if key == "utc" or _OFFSET.fullmatch(key):
        return True
    if "/" not in key:
        return False
    in_region = key.split("/")[0].capitalize() in _REGIONS
    return in_region or bool(
        process.extractOne(key, list(_zones()), scorer=fuzz.ratio, score_cutoff=_MISTYPED)
    )


def zone_from(typed: str) -> str:
    if zone := zone_named(typed):
        return zone
    nearest = process.extractOne(_key(typed), list(_zones()), scorer=fuzz.ratio, score_cutoff=75)
    guess = _zones()[nearest[0]] if nearest and not _OFFSET.fullmatch(_key(typed)) else "Europe/Berlin"
    raise PaperbotError(f"I don't know the time zone “{typed[:60]}”. Try /daily subscribe 09:00 {guess}")


def zone_label(zone: str) -> str:
    offset = re.fullmatch(r"Etc/GMT([+-])(\d+)", zone)
    return f"UTC{'-' if offset[1] == '+' else '+'}{offset[2]}" if offset else zone


def suggest_zones(typed: str) -> list[str]:
    key = _key(typed)
    matching = (
        zone for name, zone in _zones().items() if key in name and zone.startswith((*_REGIONS, "UTC"))
    )
    return list(dict.fromkeys(matching))


def _key(typed: str) -> str:
    return "_".join(typed.lower().replace("−", "-").split())


@cache
def _zones() -> dict[str, str]:
    """The best known come first. Names without a region are left out: some are no zones at all."""
    zones = {name: zone for zone, names in _NICKNAMES.items() for name in names.split()}
    for zone in sorted(available_timezones()):
        if "/" in zone and not zone.startswith(("posix/", "right/")):
            zones.setdefault(zone.lower(), zone)
            if zone.startswith(_REGIONS) and (city := zone.rsplit("/", 1)[1].lower()) not in _ORDINARY_WORDS:
                zones.setdefault(city, zone)
    return zones
