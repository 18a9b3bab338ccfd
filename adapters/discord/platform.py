"""Keeps the bot logged in to Discord, and says why when it cannot be."""

import asyncio
import logging
from typing import Any

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from adapters.discord.channel_replies import NETWORK_ERRORS, Poster, describe
from adapters.discord.commands import command_tree, publish
from adapters.discord.config import PLATFORM, DiscordConfig
from adapters.discord.interactions import Interactions
from adapters.discord.late_replies import DiscordLateSender
from adapters.discord.messages import Messages
from adapters.discord.rest_client import Rest
from adapters.discord.sender import Connection, DiscordSender
from adapters.discord.setup import INTENT_FIX, TOKEN_FIX, invite_link
from adapters.platform import Core, PlatformError
from adapters.reconnecting import stay_connected

log = logging.getLogger(__name__)

_FIRST_WAIT = 1.0
# Discord resets the token of a bot that logs in 1,000 times a day.
_LONGEST_WAIT = 300.0
_STOP_SECONDS = 5.0
_BAD_TOKEN = 4004
_SHARDING_REQUIRED = 4011
_FATAL_CLOSES = {
    _BAD_TOKEN: f"Discord refused DISCORD_TOKEN. {TOKEN_FIX}",
    4010: "Discord refused the shard settings. Check the shard count and ids.",
    _SHARDING_REQUIRED: "Discord needs more shards. Raise the shard count, or leave it unset.",
    4012: "Discord no longer serves this gateway version. Upgrade paperbot.",
    4013: "Discord refused the bot's intents. Upgrade paperbot.",
}


class DiscordPlatform:
    name = PLATFORM

    def __init__(self, config: DiscordConfig, core: Core) -> None:
        self._config = config
        self._core = core
        self._connection: Connection | None = None
        self._must_shard = config.shard_count is not None
        self.sender = DiscordSender(self._ready_connection)
        self.late = DiscordLateSender(config.api)

    @property
    def connected(self) -> bool:
        connection = self._ready_connection()
        return connection is not None and all(connection.open_shards.values())

    async def run(self) -> None:
        _configure_library(self._config)
        rest = Rest(self._config)

        async def connection() -> None:
            cause = await self._serve_until_lost(rest)
            log.warning("No connection to Discord (%s); trying again", cause)

        try:
            await stay_connected(connection, _FIRST_WAIT, _LONGEST_WAIT)
        finally:
            await rest.close()

    def _ready_connection(self) -> Connection | None:
        connection = self._connection
        if connection and connection.client.is_ready():
            return connection
        return None

    async def _serve_until_lost(self, rest: Rest) -> str:
        """Returns why the connection ended, if a new one may work. discord.py mends short breaks itself."""
        try:
            await self._serve(rest)
        except discord.LoginFailure:
            raise PlatformError(_FATAL_CLOSES[_BAD_TOKEN]) from None
        except discord.PrivilegedIntentsRequired:
            raise PlatformError(f"Discord refused the message content intent. {INTENT_FIX}") from None
        except discord.ConnectionClosed as closed:
            if closed.code == _SHARDING_REQUIRED and self._config.shard_count is None:
                self._must_shard = True
                return "it asks for more shards"
            if closed.code in _FATAL_CLOSES:
                raise PlatformError(_FATAL_CLOSES[closed.code]) from None
            return f"closed with code {closed.code}"
        except NETWORK_ERRORS as error:
            return describe(error)
        except Exception as error:
            # discord.py fails in its own ways on an event it cannot parse, or a gateway it never reached.
            log.debug("The Discord client stopped", exc_info=True)
            return describe(error)
        return "closed"

    async def _serve(self, rest: Rest) -> None:
        client = self._new_client()
        poster = Poster(client, self._core)
        interactions = Interactions(self._core, poster)
        tree = command_tree(client, interactions)
        client.event(interactions.on_interaction)
        messages = Messages(client, self._core, poster)
        for listener in (messages.on_message, messages.on_guild_join, messages.on_guild_remove):
            client.event(listener)
        async with client:
            await client.login(self._config.token)
            assert client.application_id is not None
            log.info("Add the bot to a Discord server: %s", invite_link(client.application_id))
            await publish(tree, client.application_id)
            if self._must_shard and client.shard_count is None:
                client.shard_count, _, _ = await client.http.get_bot_gateway()
            self._connection = Connection(client, rest, asyncio.get_running_loop())
            self.late.link = client, poster, asyncio.get_running_loop()
            try:
                await client.connect()
            finally:
                self._connection = None
                self.late.link = None
                await poster.finish(_STOP_SECONDS)

    def _new_client(self) -> discord.Client:
        config = self._config
        options: dict[str, Any] = {
            "intents": discord.Intents(guilds=True, messages=True, message_content=config.message_content),
            "allowed_mentions": discord.AllowedMentions.none(),
            "max_messages": None,
            "proxy": config.proxy,
            "guild_ready_timeout": 0.5,
        }
        if not self._must_shard:
            return discord.Client(**options)
        if config.shard_ids:
            options["shard_ids"] = sorted(set(config.shard_ids))
        return discord.AutoShardedClient(shard_count=config.shard_count, **options)


def _configure_library(config: DiscordConfig) -> None:
    """discord.py keeps these for the whole process."""
    Route.BASE = config.api
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway)
    discord.VoiceClient.warn_nacl = False
    discord.VoiceClient.warn_dave = False
    # Its debug lines quote whole events and addresses, with interaction tokens.
    logging.getLogger("discord").setLevel(max(logging.INFO, logging.getLogger().getEffectiveLevel()))
    logging.getLogger("discord.app_commands.tree").addFilter(_is_not_a_lost_suggestion)


def _is_not_a_lost_suggestion(record: logging.LogRecord) -> bool:
    """Suggestions that came late or second are routine, and their error may quote a token."""
    return not (record.exc_info and isinstance(record.exc_info[1], NETWORK_ERRORS))
