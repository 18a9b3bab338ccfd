"""For `paperbot setup` and `paperbot doctor`: how to create the Discord app, and whether it works."""

from typing import Any

import httpx

from adapters.check_result import Finding
from adapters.discord.config import DiscordConfig

_PORTAL = "https://discord.com/developers/applications"

STEPS = (
    f"Open {_PORTAL}, choose New Application, and name it.",
    "On its Bot page choose Reset Token, and copy the token: that is DISCORD_TOKEN. "
    "Leave the privileged intents off.",
    "Open the invite link, which paperbot prints once it has the token, and choose your server.",
)
TOKEN_FIX = (
    f"At {_PORTAL}, open the app's Bot page, choose Reset Token, and set DISCORD_TOKEN to the new one."
)
INTENT_FIX = (
    f"Turn on Message Content Intent on the app's Bot page at {_PORTAL}, "
    "or unset PAPERBOT_DISCORD_MESSAGE_CONTENT."
)

# Each with its bit, so that printing a link does not load discord.py.
PERMISSIONS = {
    "View Channel": 1 << 10,
    "Send Messages": 1 << 11,
    "Embed Links": 1 << 14,
    "Attach Files": 1 << 15,
    "Read Message History": 1 << 16,
    "Send Messages in Threads": 1 << 38,
}
_ADMINISTRATOR = 1 << 3
# One flag for apps that Discord has reviewed, one for smaller ones.
_MESSAGE_CONTENT_FLAGS = 1 << 18 | 1 << 19


def invite_link(application_id: int | str) -> str:
    return (
        f"https://discord.com/oauth2/authorize?client_id={application_id}"
        f"&scope=bot+applications.commands&permissions={sum(PERMISSIONS.values())}"
    )


def check(config: DiscordConfig) -> list[Finding]:
    """The first finding says whether the token works, and if so holds the invite link."""
    token = config.token.strip()
    if not (token.isascii() and token.isprintable()) or len(token.split()) != 1:
        return [Finding(False, "DISCORD_TOKEN is empty, or holds characters that no token has.", TOKEN_FIX)]
    try:
        transport = httpx.HTTPTransport(proxy=config.proxy)
        with httpx.Client(
            base_url=config.api, headers=config.headers, timeout=15, transport=transport
        ) as http:
            answer = http.get("/oauth2/applications/@me")
            if answer.status_code == 401:
                return [Finding(False, "Discord refused DISCORD_TOKEN.", TOKEN_FIX)]
            application = answer.raise_for_status().json()
            link = invite_link(application["id"])
            findings = [Finding(True, f"The token belongs to {application['name']}. Invite link: {link}")]
            findings += _application_findings(application, config)
            servers = http.get("/users/@me/guilds")
            if servers.is_success:
                findings += _server_findings(servers.json(), link)
            return findings
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, KeyError) as error:
        message = f"Discord did not answer properly at {config.api} ({type(error).__name__})."
        return [Finding(False, message, "Check the network, and PAPERBOT_DISCORD_API_URL if it is set.")]


def _application_findings(application: dict[str, Any], config: DiscordConfig) -> list[Finding]:
    findings = []
    flags = application.get("flags", _MESSAGE_CONTENT_FLAGS)
    if config.message_content and not flags & _MESSAGE_CONTENT_FLAGS:
        findings.append(Finding(False, "The app may not read message content.", INTENT_FIX))
    if application.get("interactions_endpoint_url"):
        fix = "Clear Interactions Endpoint URL on the app's General Information page."
        findings.append(Finding(False, "Discord sends commands to another address, not to this bot.", fix))
    if application.get("bot_require_code_grant"):
        fix = "Turn off Requires OAuth2 Code Grant on the app's Bot page."
        findings.append(Finding(False, "The invite link will not work.", fix, warning=True))
    return findings


def _server_findings(servers: list[dict[str, Any]], link: str) -> list[Finding]:
    if not servers:
        return [Finding(False, "The bot is in no server yet.", f"Open {link}", warning=True)]
    findings = []
    for server in servers:
        granted = int(server["permissions"])
        missing = [name for name, bit in PERMISSIONS.items() if not granted & (bit | _ADMINISTRATOR)]
        if missing:
            message = f"In {server['name']} the bot lacks {', '.join(missing)}."
            findings.append(Finding(False, message, f"Invite it again: {link}", warning=True))
    return findings or [Finding(True, "The bot has its permissions in every server checked.")]
