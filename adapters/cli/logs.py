"""Logging to standard error, with every secret masked."""

import logging
import re
import sys
from collections.abc import Iterable

from bot.store.access_tokens import TOKEN_PATTERN

# Slack's tokens, also those of OAuth installs, which no setting holds.
_SLACK_TOKEN = r"\bx(?:ox[a-z]|app)[-.][\w.-]+"
_SHORTEST_SECRET = 6


class _MaskingFormatter(logging.Formatter):
    def __init__(self, layout: str, secrets: Iterable[str]) -> None:
        super().__init__(layout)
        known = [re.escape(secret) for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        self._secret = re.compile("|".join([*known, _SLACK_TOKEN, TOKEN_PATTERN.pattern]))

    def format(self, record: logging.LogRecord) -> str:
        return self._secret.sub("[secret]", super().format(record))


def start_logging(level: str, secrets: Iterable[str], *, timestamps: bool) -> None:
    handler = logging.StreamHandler(sys.stderr)
    layout = "%(asctime)s %(levelname)s %(name)s: %(message)s" if timestamps else "%(message)s"
    handler.setFormatter(_MaskingFormatter(layout, secrets))
    # Libraries log whole payloads below this level.
    logging.basicConfig(
        level=max(logging.WARNING, logging.getLevelName(level)), handlers=[handler], force=True
    )
    for package in ("bot", "adapters"):
        logging.getLogger(package).setLevel(level)
    # It warns whenever a job is still running at its next turn, which is usual here.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
