"""Creating the Slack app, and checking its tokens and scopes."""

import json
import ssl
from http.client import HTTPException
from urllib.parse import quote

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from adapters.check_result import CERTIFICATE_FIX, Finding
from adapters.slack.api import Json, fault_of, library_logger
from adapters.slack.config import EVENTS_PATH, REDIRECT_PATH, SlackConfig
from adapters.slack.errors import refused_token
from bot.chat.command_descriptions import DESCRIPTIONS
from bot.errors import PaperbotError

_HISTORY = "checking whether a daily post went out"
_INFO = "warning when the bot cannot post in a channel"
# Each scope, and what needs it.
SCOPES = {
    "commands": "slash commands",
    "chat:write": "answers to mentions, and daily posts",
    "chat:write.public": "posting in public channels without an invitation",
    "app_mentions:read": "mentions",
    "im:history": "direct messages",
    "im:write": "sending files by direct message",
    "files:write": "charts and exports",
    "files:read": "reading the PDFs that people send",
    "reactions:write": "showing that the bot is at work",
    "users:read": "time zones, and telling who is an admin",
    "links:read": "link previews",
    "links:write": "link previews",
    "channels:history": _HISTORY,
    "groups:history": _HISTORY,
    "mpim:history": _HISTORY,
    "channels:read": _INFO,
    "groups:read": _INFO,
    "im:read": _INFO,
    "mpim:read": _INFO,
}
# Installs from before these were needed go on working without them.
_OPTIONAL_SCOPES = ("files:read", "reactions:write")
_EVENTS = (
    "app_home_opened",
    "app_mention",
    "app_uninstalled",
    "link_shared",
    "member_joined_channel",
    "message.im",
    "tokens_revoked",
)
_SHORTCUT = {
    "name": "Add linked papers",
    "type": "message",
    "callback_id": "add_papers",
    "description": "Shows the papers that a message links to or attaches, and adds those that are new",
}
_USAGE_HINTS = {
    "paper": "title, description, author, link or question",
    "area": "[topic]",
    "daily": "[subscribe 09:00 weekdays topics | status]",
}
# Slack allows five.
_PREVIEW_DOMAINS = ("arxiv.org", "openreview.net", "proceedings.mlr.press", "aclanthology.org")


def manifest(public_url: str | None = None) -> Json:
    """The app for Socket Mode or, given the bot's public address, for HTTP and OAuth."""
    if public_url is not None and not public_url.startswith("https://"):
        raise PaperbotError("Slack needs a public address that starts with https://.")
    base = (public_url or "").rstrip("/")

    commands = []
    for name, description in DESCRIPTIONS.items():
        command = {"command": f"/{name}", "description": description, "should_escape": True}
        if name in _USAGE_HINTS:
            command["usage_hint"] = _USAGE_HINTS[name]
        if base:
            command["url"] = base + EVENTS_PATH
        commands.append(command)
    oauth: Json = {"scopes": {"bot": list(SCOPES)}}
    events: Json = {"bot_events": list(_EVENTS)}
    interactivity: Json = {"is_enabled": True}
    if base:
        oauth["redirect_urls"] = [base + REDIRECT_PATH]
        events["request_url"] = base + EVENTS_PATH
        interactivity["request_url"] = base + EVENTS_PATH
    return {
        "display_information": {
            "name": "paperbot",
            "description": "Finds conference papers, answers with quotations, and posts a paper a day.",
        },
        "features": {
            "bot_user": {"display_name": "paperbot", "always_online": True},
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "slash_commands": commands,
            "shortcuts": [_SHORTCUT],
            "unfurl_domains": list(_PREVIEW_DOMAINS),
        },
        "oauth_config": oauth,
        "settings": {
            "event_subscriptions": events,
            "interactivity": interactivity,
            "socket_mode_enabled": not base,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }


def create_app_link(public_url: str | None = None) -> str:
    """Opens Slack's "create an app" page with the manifest filled in."""
    compact = json.dumps(manifest(public_url), separators=(",", ":"))
    return f"https://api.slack.com/apps?new_app=1&manifest_json={quote(compact, safe='')}"


def check(config: SlackConfig) -> list[Finding]:
    """Asks Slack about each token that is set. Blocks for some seconds at most."""
    if problems := config.problems():
        return [Finding(False, "Slack's settings are incomplete.", problem) for problem in problems]
    findings = []
    if config.bot_token:
        findings += _check_token(config, "SLACK_BOT_TOKEN", config.bot_token, "auth.test")
    if config.app_token:
        findings += _check_token(config, "SLACK_APP_TOKEN", config.app_token, "apps.connections.open")
    else:
        findings.append(Finding(True, "SLACK_SIGNING_SECRET is set; only a request from Slack can prove it."))
    if config.oauth:
        findings.append(Finding(True, "OAuth is set up; only an install can prove the client id and secret."))
    return findings


def own_workspace(config: SlackConfig) -> str:
    """The id of the bot token's workspace. Raises PaperbotError."""
    try:
        return str(_client(config, config.bot_token).auth_test()["team_id"])
    except (SlackApiError, OSError, HTTPException):
        raise PaperbotError("Slack did not tell the workspace of SLACK_BOT_TOKEN.") from None


def _client(config: SlackConfig, token: str | None) -> WebClient:
    return WebClient(token, config.base_url, timeout=10, logger=library_logger(), retry_handlers=[])


def _check_token(config: SlackConfig, setting: str, token: str, method: str) -> list[Finding]:
    try:
        response = _client(config, token).api_call(method)
    except SlackApiError as error:
        fault = fault_of(error.response)
        if not fault.worth_retrying:
            return [Finding(False, *refused_token(setting, fault.code))]
        return [Finding(False, f"Cannot check {setting}: {fault}.", "Try again in a minute.")]
    except (OSError, HTTPException) as error:
        if isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError):
            return [
                Finding(
                    False, f"Cannot check {setting}: Slack's certificate is not trusted.", CERTIFICATE_FIX
                )
            ]
        fix = "Check the network, any proxy, and PAPERBOT_SLACK_API_URL."
        return [Finding(False, f"Cannot check {setting}: Slack cannot be reached.", fix)]
    team = response.get("team") or response.get("team_id")
    message = f"{setting} works."
    if team:
        message = f"{setting} works in the workspace {team}."
    findings = [Finding(True, message)]
    headers = {name.lower(): value for name, value in response.headers.items()}
    if method == "auth.test" and "x-oauth-scopes" in headers:
        granted = {scope.strip() for scope in headers["x-oauth-scopes"].split(",")}
        findings += _missing_scopes(granted)
    return findings


def _missing_scopes(granted: set[str]) -> list[Finding]:
    findings = []
    for scope, purpose in SCOPES.items():
        if scope not in granted:
            message = f"The Slack app lacks the scope {scope}, needed for {purpose}."
            fix = f"Add {scope} under OAuth & Permissions > Bot Token Scopes, then reinstall the app."
            findings.append(Finding(False, message, fix, warning=scope in _OPTIONAL_SCOPES))
    return findings
