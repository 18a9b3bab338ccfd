"""Tells a database that is down from a fault in the bot."""

from bot.store.database import cause_of, is_outage


def outage_behind(error: Exception) -> str | None:
    """Its cause, for the log. None if the error is no outage."""
    if not is_outage(error):
        return None
    return cause_of(error)
