"""What a platform offers while a command is being typed."""

from bot.chat.daily.wording import describe
from bot.intents.commands import DAILY_WORDS
from bot.intents.time_zones import suggest_zones
from bot.tools.actor import Actor
from bot.tools.completions import complete_area, complete_title
from bot.tools.subscription_status import current_alerts, current_subscriptions

_MOST = 25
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


def suggest(actor: Actor, command: str, option: str, typed: str) -> list[str]:
    match command:
        case "paper":
            return complete_title(actor, typed)
        case "area":
            return complete_area(actor, typed)[:_MOST]
        case "daily" if option == "timezone":
            return suggest_zones(typed)[:_MOST]
        case "daily":
            return _daily(actor, option, typed)[:_MOST]
        case "saved" | "reading":
            return [each for each in _SAVED if typed.lower().strip() in each]
    return []


def _daily(actor: Actor, option: str, typed: str) -> list[str]:
    choices: list[str] = []
    match option:
        case "action":
            choices += DAILY_WORDS
        case "days":
            choices += _DAYS
        case "which":
            for subscription in current_subscriptions(actor):
                choices.append(f"{subscription.number}: {describe(subscription)}")
        case "topics":
            choices += [subscription.label for subscription in current_subscriptions(actor)]
            choices += [alert.label for alert in current_alerts(actor)]
            choices += ["everything", "queue"]
    start = typed.lower().strip()
    return [choice for choice in dict.fromkeys(choices) if choice and start in choice.lower()]
