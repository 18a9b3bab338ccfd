"""Slack's settings, and which way of running they select."""

from dataclasses import dataclass, field

PLATFORM = "slack"
EVENTS_PATH = "/slack/events"
INSTALL_PATH = "/slack/install"
REDIRECT_PATH = "/slack/oauth_redirect"

_SHORTEST_KEY = 32


@dataclass(frozen=True, kw_only=True)
class SlackConfig:
    bot_token: str | None = field(default=None, repr=False)
    app_token: str | None = field(default=None, repr=False)
    signing_secret: str | None = field(default=None, repr=False)
    api_url: str | None = None
    client_id: str | None = None
    client_secret: str | None = field(default=None, repr=False)
    encryption_key: str | None = field(default=None, repr=False)
    # Where HTTP mode and the OAuth pages listen, behind the operator's HTTPS proxy.
    host: str = "127.0.0.1"
    port: int = 3000

    @property
    def is_configured(self) -> bool:
        """Whether the operator means to run on Slack at all."""
        return any((self.bot_token, self.app_token, self.signing_secret, self.client_id, self.client_secret))

    @property
    def oauth(self) -> bool:
        return bool(self.client_id and self.client_secret)

    @property
    def base_url(self) -> str:
        return (self.api_url or "https://slack.com/api").rstrip("/") + "/"

    def problems(self) -> list[str]:
        """What is missing, each with its fix. Asks nothing of Slack."""
        found = []
        if bool(self.client_id) != bool(self.client_secret):
            found.append("Set both SLACK_CLIENT_ID and SLACK_CLIENT_SECRET, or neither.")
        if not self.bot_token and not self.oauth:
            found.append("SLACK_BOT_TOKEN is not set. Copy it (xoxb-…) from the app's Install App page.")
        if not self.app_token and not self.signing_secret:
            found.append(
                "Set SLACK_APP_TOKEN (xapp-…) for Socket Mode, or SLACK_SIGNING_SECRET for HTTP. "
                "Both are on the app's Basic Information page."
            )
        if self.oauth and len(self.encryption_key or "") < _SHORTEST_KEY:
            found.append(
                f"Installing by OAuth needs PAPERBOT_ENCRYPTION_KEY, of {_SHORTEST_KEY} characters or more. "
                "Make one with: openssl rand -hex 32"
            )
        if (self.bot_token or "").startswith("xapp-"):
            found.append("SLACK_BOT_TOKEN holds the app token (xapp-…). It takes the bot token (xoxb-…).")
        for name, token in (("SLACK_BOT_TOKEN", self.bot_token), ("SLACK_APP_TOKEN", self.app_token)):
            if token and not (token.isascii() and token.isprintable() and " " not in token):
                found.append(f"{name} holds a space or another character that no token has. Copy it again.")
        if not self.base_url.startswith(("http://", "https://")):
            found.append("PAPERBOT_SLACK_API_URL must start with http:// or https://.")
        return found
