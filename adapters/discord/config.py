"""What the Discord adapter needs to know. Importing this loads no Discord library."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from bot.errors import PaperbotError

PLATFORM = "discord"


@dataclass(frozen=True)
class DiscordConfig:
    token: str = field(repr=False)
    # For proxies and tests; None means Discord itself.
    api_url: str | None = None
    gateway_url: str | None = None
    # The privileged intent that lets the bot see links which nobody addressed to it.
    message_content: bool = False
    # None means one connection, until Discord asks for more.
    shard_count: int | None = None
    # The shards that this process holds; None means all.
    shard_ids: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        if self.shard_count is not None and self.shard_count < 1:
            raise PaperbotError("The Discord shard count must be at least 1.")
        if not self.shard_ids:
            return
        if self.shard_count is None:
            raise PaperbotError(
                "Discord shard ids need a shard count: set that too, the same on all replicas."
            )
        if not set(self.shard_ids) <= set(range(self.shard_count)):
            raise PaperbotError(f"Discord shard ids must lie between 0 and {self.shard_count - 1}.")

    @property
    def api(self) -> str:
        return (self.api_url or "https://discord.com/api/v10").rstrip("/")

    @property
    def proxy(self) -> str | None:
        """From HTTPS_PROXY and NO_PROXY, which discord.py doesn't read."""
        api = urlsplit(self.api)
        if proxy_bypass(api.hostname or ""):
            return None
        return getproxies().get(api.scheme)

    @property
    def gateway(self) -> str:
        return self.gateway_url or "wss://gateway.discord.gg/"

    @property
    def headers(self) -> dict[str, str]:
        """For requests made without discord.py. Discord refuses user agents of any other form."""
        return {"Authorization": f"Bot {self.token.strip()}", "User-Agent": "DiscordBot (paperbot, 1)"}
