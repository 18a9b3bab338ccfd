"""Asks Discord who manages a server and who is in it. It needs no intent, and works from any shard."""

import logging
import time
from typing import Any

import httpx

from adapters.discord.config import DiscordConfig
from bot.admission import AdmissionUnknown
from bot.rate_limit import Rate, RateLimiter

log = logging.getLogger(__name__)

# What scheduled posts leave of Discord's 50 requests a second.
_RATE = Rate(0.1, burst=20)
_LONGEST_WAIT_SECONDS = 2
_TIMEOUT_SECONDS = 5
_PAGE_SIZE = 200
_ACCEPTED_INVITATION = 2
_ADMINISTRATOR_OR_MANAGE_SERVER = 1 << 3 | 1 << 5
# Unknown server, member and user, and no access. Any other refusal says nothing of who is where.
_NOT_FOUND_CODES = (10004, 10007, 10013, 50001)


class DiscordDirectory:
    def __init__(self, config: DiscordConfig) -> None:
        self._headers = config.headers
        transport = httpx.HTTPTransport(proxy=config.proxy)
        self._http = httpx.Client(base_url=config.api, transport=transport, timeout=_TIMEOUT_SECONDS)
        self._limiter = RateLimiter()

    def close(self) -> None:
        self._http.close()

    def servers(self) -> dict[str, str]:
        names: dict[str, str] = {}
        after = "0"
        while True:
            page = self._get("/users/@me/guilds", limit=_PAGE_SIZE, after=after) or []
            for server in page:
                names[server["id"]] = server["name"]
            if len(page) < _PAGE_SIZE:
                return names
            after = page[-1]["id"]

    def is_operators(self, server: str) -> bool:
        details = self._get(f"/guilds/{server}")
        if details is None:
            return False
        owners = self._application_owners()
        if details["owner_id"] in owners:
            return True
        managing_roles = set()
        for role in details["roles"]:
            if int(role["permissions"]) & _ADMINISTRATOR_OR_MANAGE_SERVER:
                managing_roles.add(role["id"])
        for owner in owners:
            member = self._get(f"/guilds/{server}/members/{owner}")
            # Every member has the role @everyone, whose id is the server's.
            if member and managing_roles & {server, *member["roles"]}:
                return True
        return False

    def has_member(self, server: str, person: str) -> bool:
        # PAPERBOT_WORKSPACES holds Slack's ids too.
        if not server.isdecimal():
            return False
        return self._get(f"/guilds/{server}/members/{person}") is not None

    def _application_owners(self) -> list[str]:
        application = self._get("/oauth2/applications/@me")
        if application is None:
            raise AdmissionUnknown
        team = application.get("team")
        if not team:
            return [application["owner"]["id"]]
        members = team["members"]
        return [
            member["user"]["id"] for member in members if member["membership_state"] == _ACCEPTED_INVITATION
        ]

    def _get(self, path: str, **query: str | int) -> Any:
        """None if Discord says that there is no such thing. A short rate limit is waited out, once."""
        try:
            response = self._request(path, query)
            if response.status_code == 429:
                response = self._request(path, query)
            if response.status_code in (403, 404) and response.json().get("code") in _NOT_FOUND_CODES:
                return None
            return response.raise_for_status().json()
        except (httpx.HTTPError, ValueError) as error:
            # The error's own message may quote the token.
            cause = type(error).__name__
            if isinstance(error, httpx.HTTPStatusError):
                cause = f"HTTP {error.response.status_code}"
            log.warning("Discord did not tell who is admitted (%s)", cause)
            raise AdmissionUnknown from None

    def _request(self, path: str, query: dict[str, str | int]) -> httpx.Response:
        wait = self._limiter.retry_after({"requests": _RATE}, _LONGEST_WAIT_SECONDS)
        if wait > _LONGEST_WAIT_SECONDS:
            raise AdmissionUnknown
        time.sleep(wait)
        response = self._http.get(path, params=query, headers=self._headers)
        if response.status_code == 429:
            self._limiter.hold("requests", _RATE, float(response.headers.get("Retry-After", 1)))
        return response
