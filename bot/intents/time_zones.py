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
_OFFSET = re.compile(r"(?:utc|gmt)(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?")
# IANA's signs are the other way round.
_IANA_SIGN = {"+": "-", "-": "+"}
# Similarities, out of 100.
_MISTYPED = 85
_WORTH_SUGGESTING = 75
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
    offset = _OFFSET.fullmatch(key)
    if not offset:
        return _zones().get(key)
    hours = int(offset["hours"])
    minutes = int(offset["minutes"] or 0)
    if minutes:
        return _zones().get(f"utc{offset['sign']}{hours}:{minutes}")
    return _zones().get(f"etc/gmt{_IANA_SIGN[offset['sign']]}{hours}")


def zone_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where a text surely names a zone: "UTC +2", "Europe/Berlin", "Berlin time", "8am pacific"."""
    for match in _IN_TEXT.finditer(text):
        words = match["place"] or match["after_time"] or match[0]
        if match["offset"] or zone_named(words):
            yield match.span()


def zone_key(words: str) -> str:
    """As one word, without "time"."""
    words = re.sub(r"(?:\s+(?:standard\s+)?time(?:\s?zone)?)$", "", words, flags=re.I)
    if words.lower().startswith(("utc", "gmt")):
        return "".join(words.split())
    return "_".join(words.split())


def looks_like_zone(word: str) -> bool:
    """Whether the word was surely meant as one, unlike "Berlin" or "CT", and unlike "audio/video"."""
    key = _key(word)
    if key == "utc" or _OFFSET.fullmatch(key):
        return True
    if "/" not in key:
        return False
    region, _, _ = key.partition("/")
    return region.capitalize() in _REGIONS or _nearest_zone(key, _MISTYPED) is not None


def zone_from(typed: str) -> str:
    zone = zone_named(typed)
    if zone:
        return zone
    key = _key(typed)
    guess = "Europe/Berlin"
    if not _OFFSET.fullmatch(key):
        guess = _nearest_zone(key, _WORTH_SUGGESTING) or guess
    raise PaperbotError(f"I don't know the time zone “{typed[:60]}”. Try /daily subscribe 09:00 {guess}")


def zone_label(zone: str) -> str:
    offset = re.fullmatch(r"Etc/GMT(?P<sign>[+-])(?P<hours>\d+)", zone)
    if not offset:
        return zone
    return f"UTC{_IANA_SIGN[offset['sign']]}{offset['hours']}"


def suggest_zones(typed: str) -> list[str]:
    key = _key(typed)
    matching = []
    for name, zone in _zones().items():
        if key in name and zone.startswith((*_REGIONS, "UTC")):
            matching.append(zone)
    return list(dict.fromkeys(matching))


def _nearest_zone(key: str, least_similarity: int) -> str | None:
    match = process.extractOne(key, list(_zones()), scorer=fuzz.ratio, score_cutoff=least_similarity)
    if not match:
        return None
    name, _, _ = match
    return _zones()[name]


def _key(typed: str) -> str:
    return "_".join(typed.lower().replace("−", "-").split())


@cache
def _zones() -> dict[str, str]:
    """The best known come first. Names without a region are left out: some are no zones at all."""
    zones = {}
    for zone, nicknames in _NICKNAMES.items():
        for nickname in nicknames.split():
            zones[nickname] = zone
    for zone in sorted(available_timezones()):
        if "/" not in zone or zone.startswith(("posix/", "right/")):
            continue
        zones.setdefault(zone.lower(), zone)
        city = zone.split("/")[-1].lower()
        if zone.startswith(_REGIONS) and city not in _ORDINARY_WORDS:
            zones.setdefault(city, zone)
    return zones
