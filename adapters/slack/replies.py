"""Puts a Reply where its placement says, and falls back to the next best place when Slack refuses."""

import logging
from dataclasses import replace

from adapters.platform import Core
from adapters.slack.api import Json, SlackApi, checked
from adapters.slack.errors import SlackFault
from adapters.slack.event_origin import Origin
from adapters.slack.render import as_plain_text, render
from bot.chat.reply import File, Placement, Reply, note, say

logger = logging.getLogger(__name__)


class Replier:
    """Answers one command, click or message."""

    def __init__(self, api: SlackApi, token: str, origin: Origin) -> None:
        self._api = api
        self._client = api.client(token, retry_rate_limits=True)
        self._origin = origin

    async def show(self, core: Core, reply: Reply) -> None:
        """Delivers it, and notes what it is about for follow-ups."""
        with core.posting(self._origin.channel):
            if anchor := await self.deliver(reply):
                await core.posted(self._origin.channel, anchor, reply)

    async def deliver(self, reply: Reply) -> str | None:
        """Returns the anchor for follow-ups if the reply is now an ordinary message. Raises SlackFault."""
        origin = self._origin
        if reply.placement is Placement.DELETE:
            await self._delete()
            return None
        if not render(reply).whole:
            whole = as_plain_text(reply).encode(errors="replace")
            reply = replace(
                reply, files=(*reply.files, File("reply.txt", whole, "text/plain", "Whole reply"))
            )
        if reply.placement is Placement.REPLACE and origin.replaceable:
            return await self._replace(reply)
        may_be_seen = origin.channel.direct or reply.placement is not Placement.PRIVATE
        if reply.placement is Placement.PUBLIC or (origin.spoken and may_be_seen):
            return await self._publish(reply)
        await self.send_privately(reply)
        return None

    async def send_privately(self, reply: Reply) -> None:
        """For the asker alone: by response URL, else as an ephemeral message, else by DM."""
        origin = self._origin
        message = render(await self._files_by_dm(reply)).message
        threaded = message | self._thread_field()
        if await self._respond({**threaded, "response_type": "ephemeral", "replace_original": False}):
            return
        try:
            # Slack shows an ephemeral message only in a thread that already has replies.
            placed = message if origin.starts_thread else threaded
            await checked(
                self._client.chat_postEphemeral(channel=origin.channel_id, user=origin.user, **placed)
            )
        except SlackFault as fault:
            logger.info("Answering by DM, as an ephemeral message failed: %s", fault)
            await checked(self._client.chat_postMessage(channel=origin.user, **message))

    async def _publish(self, reply: Reply) -> str | None:
        origin = self._origin
        message = render(reply).message | self._thread_field()
        try:
            posted = await checked(self._client.chat_postMessage(channel=origin.channel_id, **message))
        except SlackFault as fault:
            logger.warning("Cannot post in Slack channel %s: %s", origin.channel_id, fault)
            await self._publish_fallback(reply, fault)
            return None
        try:
            await self._upload(reply.files, origin.channel_id, origin.thread_ts)
        except SlackFault as fault:
            logger.info("Sending files by DM, as the channel refused them: %s", fault)
            documents = tuple(file for file in reply.files if not file.is_picture)
            if documents:
                await self.send_privately(Reply((), documents))
        return origin.thread_ts or posted.get("ts")

    async def _publish_fallback(self, reply: Reply, fault: SlackFault) -> None:
        if fault.outcome_unknown:
            await self.send_privately(
                say("Sorry, Slack did not confirm my post. If you don't see it, try again.")
            )
            return
        # A response URL can post where the bot is no member, but is no way round an admin's restriction.
        if fault.code in ("channel_not_found", "not_in_channel") and self._origin.response_url:
            reply = await self._files_by_dm(reply)
            message = render(reply).message | self._thread_field()
            if await self._respond({**message, "response_type": "in_channel", "replace_original": False}):
                return
        await self.send_privately(
            _with_note(reply, f"Only you see this, as I could not post here: {fault.reason}.")
        )

    async def _replace(self, reply: Reply) -> str | None:
        origin = self._origin
        reply = await self._files_by_dm(reply)
        message = render(reply).message
        if not await self._respond({**message, "replace_original": True}):
            if not origin.message_ts:
                await self.send_privately(reply)
                return None
            await checked(
                self._client.chat_update(channel=origin.channel_id, ts=origin.message_ts, **message)
            )
        if not origin.message_ts:
            return None
        return origin.anchor

    async def _delete(self) -> None:
        origin = self._origin
        if origin.replaceable and await self._respond({"delete_original": True}):
            return
        if origin.message_ts:
            await checked(self._client.chat_delete(channel=origin.channel_id, ts=origin.message_ts))
        else:
            await self.send_privately(
                say("Sorry, I cannot remove that. Use Slack's own menu on the message.")
            )

    async def _respond(self, message: Json) -> bool:
        if not self._origin.response_url:
            return False
        try:
            await self._api.respond(self._origin.response_url, message)
        except SlackFault as fault:
            logger.warning("A Slack response URL failed: %s", fault)
            return False
        return True

    async def _files_by_dm(self, reply: Reply) -> Reply:
        """The reply without its files, saying where they went."""
        if not reply.files:
            return reply
        files = reply.files
        without_files = replace(reply, files=())
        names = ", ".join("the chart" if file.is_picture else file.name for file in files)
        try:
            await self._upload(files, await self._dm_channel())
        except SlackFault as fault:
            logger.warning("Cannot upload a file to Slack: %s", fault)
            # A reply reads whole without its picture.
            if all(file.is_picture for file in files):
                return without_files
            return _with_note(without_files, f"Sorry, I could not send {names}: {fault}.")
        return _with_note(without_files, f"I sent you {names} in a direct message.")

    async def _dm_channel(self) -> str:
        user = self._origin.user
        try:
            opened = await checked(self._client.conversations_open(users=user))
        except SlackFault:
            opened = {}
        channel = opened.get("channel") or {}
        if channel.get("id"):
            return str(channel["id"])
        # Posting to a person also opens the DM, and needs no further scope.
        posted = await checked(self._client.chat_postMessage(channel=user, text="Here is your file."))
        return str(posted.get("channel") or user)

    async def _upload(self, files: tuple[File, ...], channel: str, thread_ts: str = "") -> None:
        if not files:
            return
        uploads = [_upload_of(file) for file in files]
        try:
            await checked(
                self._client.files_upload_v2(
                    file_uploads=uploads, channel=channel, thread_ts=thread_ts or None
                )
            )
        except (TypeError, KeyError):
            # The SDK trips over an answer that names no place to upload to.
            raise SlackFault("no_upload_url") from None

    def _thread_field(self) -> Json:
        if not self._origin.thread_ts:
            return {}
        return {"thread_ts": self._origin.thread_ts}


def _upload_of(file: File) -> Json:
    upload = {"filename": file.name, "content": file.content, "title": file.name}
    if file.description:
        field = "alt_txt" if file.is_picture else "title"
        upload[field] = file.description[:1000]
    return upload


def _with_note(reply: Reply, words: str) -> Reply:
    return replace(reply, blocks=(*reply.blocks, note(words)))
