"""Session times as the conference sites print them: "Tue 12 Dec 3:15 p.m. PST — 5:15 p.m. PST"."""

import re
from datetime import datetime, timedelta, timezone

from dateutil.parser import parse

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# CST and IST are left out: each names several zones.
_UTC_OFFSETS = {
    "HST": -10,
    "PST": -8,
    "PDT": -7,
    "MST": -7,
    "MDT": -6,
    "CDT": -5,
    "EST": -5,
    "EDT": -4,
    "BRT": -3,
    "UTC": 0,
    "GMT": 0,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "CAT": 2,
    "EET": 2,
    "EEST": 3,
    "SGT": 8,
    "HKT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
}
_NAMED_TIMES = {"noon": "12:00", "midnight": "0:00"}
_CLOCK = r"(?:noon|midnight|\d{1,2}(?::\d\d)? ?[ap]\.?m\.?|\d{1,2}:\d\d)"
_ZONE = r"(?-i:[A-Z]{3,4})|[+-]\d\d"
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
TIMES = re.compile(
    rf"\b(?P<weekday>{'|'.join(_WEEKDAYS)})[a-z]*,? (?P<date>\d{{1,2}} {_MONTH}|"
    rf"{_MONTH} \d{{1,2}}),?(?: (?P<year>\d{{4}}),?)? "
    rf"(?P<starts>{_CLOCK})(?: (?P<zone>{_ZONE}))? ?[—–-]+ ?(?P<ends>{_CLOCK})(?: \(?(?P<end_zone>{_ZONE}))?",
    re.IGNORECASE,
)


def parse_times(text: str, year: int | None) -> tuple[str | None, str | None]:
    """Start and end in ISO 8601. Unknown without a zone, or if the weekday does not fit the year."""
    found = TIMES.search(text)
    if not found:
        return None, None
    zone = found["zone"] or found["end_zone"] or ""
    offset = int(zone) if zone.startswith(("+", "-")) else _UTC_OFFSETS.get(zone)
    if found["year"]:
        year = int(found["year"])
    if not year or offset is None:
        return None, None
    try:
        starts = _moment(f"{year} {found['date']}", found["starts"], offset)
        ends = _moment(f"{year} {found['date']}", found["ends"], offset)
    except ValueError:
        return None, None
    if _WEEKDAYS[starts.weekday()] != found["weekday"].lower():
        return None, None
    if ends <= starts:
        ends += timedelta(days=1)
    return starts.isoformat(), ends.isoformat()


def _moment(day: str, clock: str, utc_offset: int) -> datetime:
    # dateutil refuses "noon" and "midnight".
    clock = _NAMED_TIMES.get(clock.lower(), clock)
    return parse(f"{day} {clock}").replace(tzinfo=timezone(timedelta(hours=utc_offset)))
