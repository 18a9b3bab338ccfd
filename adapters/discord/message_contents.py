"""The words and files in a person's message. One that is forwarded has them in a snapshot."""

from collections.abc import Iterable

import discord

from adapters.discord.markup import typed_text
from bot.tasks.kinds import Attachment


def words_in(message: discord.Message) -> str:
    parts = [message.content]
    for snapshot in message.message_snapshots:
        parts.append(snapshot.content)
        # Beside a link, an embed is only its preview.
        if "://" not in snapshot.content:
            parts += _texts_of_embeds(snapshot.embeds)
    return typed_text(" ".join(parts))


def links_in(message: discord.Message) -> str:
    """All of its text that may hold a link."""
    parts = [message.content, *_texts_of_embeds(message.embeds)]
    for snapshot in message.message_snapshots:
        parts += [snapshot.content, *_texts_of_embeds(snapshot.embeds)]
    return typed_text(" ".join(parts))


def files_in(message: discord.Message) -> tuple[Attachment, ...]:
    attachments = list(message.attachments)
    for snapshot in message.message_snapshots:
        attachments += snapshot.attachments
    return files_of(attachments)


def files_of(attachments: Iterable[discord.Attachment | None]) -> tuple[Attachment, ...]:
    """A screenshot beside a question is no paper."""
    files = []
    for file in attachments:
        if file and not (file.content_type or "").startswith("image/"):
            files.append(Attachment(file.filename, file.url))
    return tuple(files)


def _texts_of_embeds(embeds: list[discord.Embed]) -> list[str]:
    """Feed bots put their links into embeds."""
    texts = []
    for embed in embeds:
        if embed.url:
            texts.append(embed.url)
        if embed.description:
            texts.append(embed.description)
    return texts
