"""Zones and times that schedules find hard, and one that they don't."""

from datetime import UTC, datetime

# Havana and Santiago skip midnight, Nuuk skips 23:00, and Lord Howe moves its clocks by half an hour.
ZONES = (
    *("America/New_York", "America/St_Johns", "America/Havana", "America/Santiago", "America/Nuuk"),
    *("Europe/London", "Europe/Berlin", "Africa/Cairo", "Asia/Kolkata", "Asia/Kathmandu"),
    *("Australia/Adelaide", "Australia/Lord_Howe", "Pacific/Chatham", "Pacific/Kiritimati"),
)
TIMES = ("00:00", "00:30", "01:30", "02:15", "02:50", "09:00", "17:00", "23:30", "23:59")


def zone_at_noon():
    """Where the day neither begins nor ends while a test runs."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"
