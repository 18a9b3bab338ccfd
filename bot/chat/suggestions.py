"""What a platform offers while a command is being typed."""

import numpy as np

from bot.chat.context import Context
from bot.chat.daily.wording import describe
from bot.intents.commands import DAILY_WORDS
from bot.intents.time_zones import suggest_zones
from bot.papers.normalization import words
from bot.papers.terms import content_words, stem
from bot.search.areas.area_map import area_names
from bot.search.snapshot import IndexSnapshot, top_k
from bot.store.scope import Channel
from bot.tools.subscription_status import current_alerts, current_subscriptions

_MOST = 25
_TITLES = 10
_DAYS = ("every day", "weekdays", "weekends", "weekly", "mon wed fri", "tue thu", "monday", "friday")
_SAVED = (
    "recommend",
    "export bibtex",
    "export ris",
    "export csv",
    "calendar",
    "interests",
    "token",
    "token revoke",
    "data",
    "delete",
    "help",
)


def suggest(context: Context, channel: Channel, command: str, option: str, typed: str) -> list[str]:
    match command:
        case "paper":
            return _titles(context.library.snapshot(), typed)
        case "area":
            return _areas(context.library.snapshot(), typed)[:_MOST]
        case "daily":
            return (suggest_zones(typed) if option == "timezone" else _daily(context, option, typed))[:_MOST]
        case "saved" | "reading":
            return [each for each in _SAVED if typed.lower().strip() in each]
    return []


def _titles(snapshot: IndexSnapshot, typed: str) -> list[str]:
    """By keywords alone: this runs at every keystroke."""
    catalogue = snapshot.catalogue
    *whole, started = content_words(typed[:200]) or [""]
    endings = [started, *catalogue.keywords.completions(started)]
    scores = catalogue.keywords.scores({stem(word): 1.0 for word in (*whole, *endings)})
    rows = np.flatnonzero((scores > 0) & catalogue.facts["titled"])
    titles = [catalogue.labels[row] for row in rows[top_k(scores[rows], 5 * _TITLES)]]
    return sorted(titles, key=lambda title: typed.strip().lower() not in title.lower())[:_TITLES]


def _areas(snapshot: IndexSnapshot, typed: str) -> list[str]:
    """Those with a word that begins as each typed word does; largest first."""
    starts = words(typed)
    names = dict.fromkeys([*area_names(snapshot), *(snapshot.catalogue.source_topics if starts else ())])
    return [name for name in names if all(f" {s}" in f" {' '.join(words(name))}" for s in starts)]


def _daily(context: Context, option: str, typed: str) -> list[str]:
    choices: list[str] = []
    match option:
        case "action":
            choices += DAILY_WORDS
        case "days":
            choices += _DAYS
        case "which":
            for subscription in current_subscriptions(context.actor):
                choices.append(f"{subscription.number}: {describe(subscription)}")
        case "topics":
            choices += [subscription.label for subscription in current_subscriptions(context.actor)]
            choices += [alert.label for alert in current_alerts(context.actor)]
            choices += ["everything", "queue"]
    start = typed.lower().strip()
    return [choice for choice in dict.fromkeys(choices) if choice and start in choice.lower()]
