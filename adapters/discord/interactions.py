"""Commands, clicks, forms and autocomplete: acknowledge first, then ask the core, then show its reply."""

import asyncio
import logging
from collections.abc import Awaitable, Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

import discord
from discord import app_commands

from adapters.discord.channel_permissions import Place, channel_of
from adapters.discord.channel_replies import APOLOGY, NETWORK_ERRORS, Poster, describe
from adapters.discord.components import clicked_id, form_answer, modal_of
from adapters.discord.config import PLATFORM
from adapters.discord.late_replies import Address
from adapters.discord.message_contents import files_in, files_of, links_in
from adapters.discord.render import MessageLimits, Page, render
from adapters.platform import Core
from adapters.printable import one_line
from adapters.truncation import utf16_length
from bot.chat.button_ids import form_for
from bot.chat.command_descriptions import NO_PAPER_LINKED
from bot.chat.reply import Placement, Reply, say
from bot.chat.request import Kind
from bot.store.scope import Person

log = logging.getLogger(__name__)

_ALREADY_ACKNOWLEDGED = 40060
# Of Discord's three seconds, one is left for the way there and back.
_SUGGESTION_SECONDS = 2.0
_MOST_SUGGESTIONS = 25
_SUGGESTION_LENGTH = 100
_NO_PAPER_LINKED = say(NO_PAPER_LINKED)
_NOTHING_TO_SAY = say("I have no answer to that here.")


class Interactions:
    def __init__(self, core: Core, poster: Poster) -> None:
        self._core = core
        self._poster = poster
        self._editing: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def command(
        self,
        interaction: discord.Interaction,
        name: str,
        text: str = "",
        file: discord.Attachment | None = None,
        **options: str | int | None,
    ) -> None:
        given = {option: str(value).strip() for option, value in options.items() if value is not None}
        await self._answer(
            interaction,
            Kind.COMMAND,
            command=name,
            text=text.strip(),
            options=given,
            attachments=files_of([file]),
        )

    async def links(self, interaction: discord.Interaction, message: discord.Message) -> None:
        await self._answer(
            interaction,
            Kind.LINKS,
            text=links_in(message),
            on_private_message=True,
            attachments=files_in(message),
        )

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Clicks and forms are routed by their id alone, so they work on messages of any age."""
        data: Mapping[str, Any] = interaction.data or {}
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return
        button = clicked_id(data)
        if _is_click(interaction) and (form := form_for(button)):
            await _acknowledged(interaction.response.send_modal(modal_of(form)))
            return
        private = _on_private_message(interaction) or not _is_click(interaction)
        await self._answer(
            interaction, Kind.CLICK, button=button, text=form_answer(data), on_private_message=private
        )

    async def suggest(
        self, interaction: discord.Interaction, command: str, option: str, typed: str
    ) -> list[app_commands.Choice[str]]:
        channel = channel_of(interaction.guild_id, interaction.channel_id)
        suggestions: list[str] = []
        try:
            async with asyncio.timeout(_SUGGESTION_SECONDS):
                suggestions = await self._core.suggest(
                    channel, command, option, typed, Person(PLATFORM, "", str(interaction.user.id))
                )
        except TimeoutError:
            log.debug("Suggestions came too late")
        except Exception:
            log.exception("Suggestions failed")
        if option == "query" and suggestions and typed.strip().lower() not in suggestions[0].lower():
            # Enter takes the first suggestion, which must not turn a question into some title.
            if utf16_length(typed) > _SUGGESTION_LENGTH:
                return []
            suggestions = [typed, *suggestions]
        names = [one_line(suggestion, _SUGGESTION_LENGTH) for suggestion in suggestions]
        choices = []
        for name in dict.fromkeys(names):
            if name.strip("…"):
                choices.append(app_commands.Choice(name=name, value=name.removesuffix("…")))
        return choices[:_MOST_SUGGESTIONS]

    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """A command that this version lacks, or whose options have changed."""
        log.error("A Discord command could not be run", exc_info=error)
        if not interaction.response.is_done():
            (page,) = render(APOLOGY, MessageLimits())
            await _acknowledged(interaction.response.send_message(page.content, ephemeral=True))

    async def _answer(self, interaction: discord.Interaction, kind: Kind, **details: Any) -> None:
        async with self._poster.answering():
            # A click gets no placeholder, which leaves every placement open until the core has answered.
            deferring = interaction.response.defer(ephemeral=True, thinking=not _is_click(interaction))
            if not await _acknowledged(deferring):
                return
            place = Place.of_interaction(interaction)
            try:
                address = Address(interaction.user.id, token=interaction.token)
                reply = await self._core.handle(place.request(kind, address=str(address), **details))
                if reply is None and not _is_click(interaction):
                    reply = _NO_PAPER_LINKED if kind is Kind.LINKS else _NOTHING_TO_SAY
                if reply is not None:
                    await self._show(interaction, place, reply)
                    await self._core.shown(reply)
                return
            except NETWORK_ERRORS as error:
                log.error("Discord did not take a reply (%s)", describe(error))
            except Exception:
                log.exception("A Discord reply failed")
            await self._show(interaction, place, APOLOGY)

    async def _show(self, interaction: discord.Interaction, place: Place, reply: Reply) -> None:
        if reply.placement is Placement.DELETE:
            await interaction.delete_original_response()
        elif reply.placement is Placement.PUBLIC:
            await self._share(interaction, place, reply)
        elif not _is_click(interaction):
            await _edit(interaction, _pages(interaction, reply), private=True)
        elif reply.placement is Placement.REPLACE:
            await self._replace(interaction, place, reply)
        else:
            await _follow_up(interaction, _pages(interaction, reply), private=True)

    async def _replace(self, interaction: discord.Interaction, place: Place, reply: Reply) -> None:
        private = _on_private_message(interaction)
        message_id = interaction.message.id if interaction.message else interaction.id
        # In turn, or a slow edit could put an older tally over a newer one.
        async with self._editing.setdefault(message_id, asyncio.Lock()):
            added = await _edit(interaction, _pages(interaction, reply), private)
        if not private:
            await self._record_posts(place, [message_id, *added], reply)

    async def _share(self, interaction: discord.Interaction, place: Place, reply: Reply) -> None:
        if not place.posting_problem():
            with suppress(discord.Forbidden, discord.NotFound):
                await self._poster.post(place.channel, reply, place.bot_rights, interaction.id)
                await _replace_placeholder(interaction)
                return
        # A follow-up needs no right to post. While a placeholder stands, it would only edit that.
        await _replace_placeholder(interaction)
        message_ids = await _follow_up(interaction, _pages(interaction, reply), private=False)
        await self._record_posts(place, message_ids, reply)

    async def _record_posts(self, place: Place, message_ids: list[int], reply: Reply) -> None:
        for message_id in message_ids:
            await self._core.posted(place.channel, str(message_id), reply)


async def _acknowledged(response: Awaitable[object]) -> bool:
    """Discord takes one acknowledgement, so of the replicas that got this event, one goes on."""
    try:
        await response
    except NETWORK_ERRORS as error:
        level = logging.WARNING
        if isinstance(error, discord.HTTPException) and error.code == _ALREADY_ACKNOWLEDGED:
            level = logging.DEBUG
        log.log(level, "Discord did not take an acknowledgement (%s)", describe(error))
        return False
    return True


async def _edit(interaction: discord.Interaction, pages: list[Page], private: bool) -> list[int]:
    """Overwrite the placeholder or the clicked message; returns the ids of any further messages."""
    first, *others = pages
    await interaction.edit_original_response(**first.arguments(files_as="attachments"))
    return await _follow_up(interaction, others, private)


async def _follow_up(interaction: discord.Interaction, pages: list[Page], private: bool) -> list[int]:
    message_ids = []
    for page in pages:
        message = await interaction.followup.send(ephemeral=private, wait=True, **page.arguments())
        message_ids.append(message.id)
    return message_ids


async def _replace_placeholder(interaction: discord.Interaction) -> None:
    if not _is_click(interaction):
        await _edit(interaction, [Page("Posted in the channel.")], private=True)


def _pages(interaction: discord.Interaction, reply: Reply) -> list[Page]:
    return render(reply, MessageLimits(upload_bytes=interaction.filesize_limit))


def _is_click(interaction: discord.Interaction) -> bool:
    return interaction.type is discord.InteractionType.component


def _on_private_message(interaction: discord.Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral
