"""The slash commands and the message command, as Discord lists them."""

import logging
from typing import Any

import discord
from discord import app_commands

from adapters.discord.channel_replies import describe
from adapters.discord.interactions import Interactions
from bot.chat.command_descriptions import DESCRIPTIONS
from bot.subscriptions.subscriptions import MOST_PAPERS

log = logging.getLogger(__name__)


def command_tree(client: discord.Client, interactions: Interactions) -> app_commands.CommandTree[Any]:
    everywhere = app_commands.AppCommandContext(guild=True, dm_channel=True)
    tree = app_commands.CommandTree(client, allowed_contexts=everywhere)
    tree.error(interactions.on_error)

    @tree.command(description=DESCRIPTIONS["paper"])
    @app_commands.describe(
        query="A title, description, author, link or question; empty for help",
        file="A paper's PDF, to add it",
    )
    async def paper(
        interaction: discord.Interaction, query: str = "", file: discord.Attachment | None = None
    ) -> None:
        await interactions.command(interaction, "paper", query, file)

    @tree.command(description=DESCRIPTIONS["area"])
    @app_commands.describe(topic="Any topic; empty for the whole map")
    async def area(interaction: discord.Interaction, topic: str = "") -> None:
        await interactions.command(interaction, "area", topic)

    # Options, not subcommands: a command that has subcommands cannot be run bare.
    @tree.command(description=DESCRIPTIONS["daily"])
    @app_commands.describe(
        action="subscribe, status, history, pause, resume, unsubscribe and more; empty for today's paper",
        time="When to post, such as 09:00",
        timezone="Whose clock to follow, such as Europe/Berlin",
        days="Such as weekdays, or mon wed fri; every day unless told",
        topics="Such as diffusion, protein design",
        count="Papers in each post",
        which="The number of the subscription, where the channel has several",
    )
    async def daily(
        interaction: discord.Interaction,
        action: str | None = None,
        time: str | None = None,
        timezone: str | None = None,
        days: str | None = None,
        topics: str | None = None,
        count: app_commands.Range[int, 1, MOST_PAPERS] | None = None,
        which: str | None = None,
    ) -> None:
        await interactions.command(
            interaction,
            "daily",
            action=action,
            time=time,
            timezone=timezone,
            days=days,
            topics=topics,
            count=count,
            which=which,
        )

    @tree.command(description=DESCRIPTIONS["reading"])
    @app_commands.describe(action="What to do with the list; empty to see it")
    async def saved(interaction: discord.Interaction, action: str = "") -> None:
        await interactions.command(interaction, "saved", action)

    reading: app_commands.Command[Any, ..., None] = app_commands.Command(
        name="reading", description=saved.description, callback=saved.callback
    )
    tree.add_command(reading)

    @tree.context_menu(name="Show linked papers")
    async def links(interaction: discord.Interaction, message: discord.Message) -> None:
        await interactions.links(interaction, message)

    _add_autocomplete(interactions, paper, "query")
    _add_autocomplete(interactions, area, "topic")
    _add_autocomplete(interactions, saved, "action")
    _add_autocomplete(interactions, reading, "action")
    for option in ("action", "timezone", "days", "topics", "which"):
        _add_autocomplete(interactions, daily, option)
    return tree


async def publish(tree: app_commands.CommandTree[Any], application_id: int) -> None:
    """Like `tree.sync`, without parsing the echo, of which the bot needs nothing."""
    commands: list[Any] = [command.to_dict(tree) for command in tree.get_commands()]
    try:
        await tree.client.http.bulk_upsert_global_commands(application_id, commands)
    except discord.HTTPException as error:
        if error.status >= 500:
            raise
        # Mentions, scheduled posts and the commands of the last start still work.
        log.error("Discord refused the list of commands (%s)", describe(error))


def _add_autocomplete(
    interactions: Interactions, command: app_commands.Command[Any, ..., None], option: str
) -> None:
    @command.autocomplete(option)
    async def suggest(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await interactions.suggest(interaction, command.name, option, typed)
