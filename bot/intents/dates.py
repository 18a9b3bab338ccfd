"""Reads the day on which a pause ends."""

import re
from datetime import date, datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from bot.intents.pointers import amount_in

_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_UNIT = re.compile(rf"\b({'|'.join(_UNITS)})s?\b")
# "Next week" starts on Monday, where "a week" is seven days.
_CALENDAR_WORD = re.compile(r"\b(?:next|this|new|rest|end)\b")
_MOST_UNITS = 1000


def end_of_pause(words: str, today: date) -> date | None:
    """The first day with posts again, always after today. None if the words name no day."""
    words = words.lower()
    if "tomorrow" in words:
        return today + timedelta(days=1)
    match = _UNIT.search(words)
    if not match:
        return _named_day(words, today)
    unit = match[1]
    amount = amount_in(words)
    if not amount and _CALENDAR_WORD.search(words):
        return _start_of(unit, today) + _UNITS[unit]
    return today + _UNITS[unit] * min(amount or 1, _MOST_UNITS)


def _start_of(unit: str, today: date) -> date:
    if unit == "week":
        return today - timedelta(days=today.weekday())
    if unit == "month":
        return today.replace(day=1)
    if unit == "year":
        return today.replace(month=1, day=1)
    return today


def _named_day(words: str, today: date) -> date | None:
    """dateutil fills in what is not said, so defaults are tried in order until the day is to come."""
    tomorrow = today + timedelta(days=1)
    names_month = any(parser.parserinfo().month(word) for word in re.findall(r"[a-z]+", words))
    first_of_month = today.replace(day=1)
    if names_month:
        defaults = [first_of_month, first_of_month + _UNITS["year"]]
    else:
        defaults = [tomorrow, first_of_month + _UNITS["month"]]
    for default in defaults:
        try:
            day = parser.parse(words, default=datetime.combine(default, time()), fuzzy=True).date()
            if names_month and "end" in words.split():
                day = day.replace(day=1) + _UNITS["month"]
        except (ValueError, OverflowError):
            return None
        if day > today:
            return day
    return None
