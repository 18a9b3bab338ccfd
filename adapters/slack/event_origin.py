"""Where a payload came from, and so where its answer can go. Only ids are taken for granted."""

import json
from dataclasses import asdict, dataclass, field

from adapters.slack.api import Json
from adapters.slack.config import PLATFORM
from bot.store.scope import Channel, Person


@dataclass(frozen=True, kw_only=True)
class Origin:
    team: str
    user: str
    channel_id: str
    response_url: str = field(default="", repr=False)
    # The thread in which to answer.
    thread_ts: str = ""
    # The clicked message, if the bot can edit it through the Web API.
    message_ts: str = ""
    ephemeral: bool = False
    # Whether `response_url` can replace or delete a message of the bot's.
    replaceable: bool = False
    # A mention or a DM, which is answered with an ordinary message.
    spoken: bool = False
    # The answer would be the first reply in its thread.
    starts_thread: bool = False
    # The mention or DM that asked.
    asked_ts: str = ""
    # Commands also work in a DM with a colleague, who sees what is shared there.
    is_other_dm: bool = False

    @property
    def channel(self) -> Channel:
        is_direct = self.channel_id.startswith("D") and not self.is_other_dm
        return Channel(PLATFORM, self.team, self.channel_id, direct=is_direct)

    @property
    def person(self) -> Person:
        return Person(PLATFORM, self.team, self.user)

    @property
    def anchor(self) -> str:
        return self.thread_ts or self.message_ts

    @property
    def address(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def of_command(cls, team: str, body: Json) -> "Origin":
        return cls(
            team=team,
            user=body["user_id"],
            channel_id=body["channel_id"],
            response_url=body.get("response_url") or "",
        )

    @classmethod
    def of_message(cls, team: str, event: Json) -> "Origin":
        thread_ts = event.get("thread_ts") or ""
        starts_thread = not thread_ts and not event["channel"].startswith("D")
        if starts_thread:
            thread_ts = event.get("ts") or ""
        return cls(
            team=team,
            user=event["user"],
            channel_id=event["channel"],
            thread_ts=thread_ts,
            spoken=True,
            starts_thread=starts_thread,
            asked_ts=event.get("ts") or "",
        )

    @classmethod
    def of_links(cls, team: str, event: Json) -> "Origin":
        return cls(
            team=team,
            user=event.get("user", ""),
            channel_id=event.get("channel", ""),
            thread_ts=event.get("thread_ts") or event.get("message_ts", ""),
        )

    @classmethod
    def of_click(cls, team: str, body: Json) -> "Origin":
        container = body.get("container") or {}
        message = body.get("message") or {}
        view = body.get("view") or {}
        if view.get("type") == "home":
            # The Home tab has no channel, so it carries that of the person's DM, where the answer goes.
            return cls(team=team, user=body["user"]["id"], channel_id=view["private_metadata"], spoken=True)
        ts = container.get("message_ts") or message.get("ts", "")
        thread_ts = container.get("thread_ts") or message.get("thread_ts", "")
        if thread_ts == ts:
            # A message that has replies names itself as its thread.
            thread_ts = ""
        ephemeral = bool(container.get("is_ephemeral"))
        # A link preview hangs on a person's message, which is not the bot's to change.
        preview = bool(container.get("is_app_unfurl"))
        is_editable = not ephemeral and not preview
        return cls(
            team=team,
            user=body["user"]["id"],
            channel_id=(body.get("channel") or {}).get("id") or container.get("channel_id", ""),
            response_url=body.get("response_url") or "",
            thread_ts=thread_ts,
            message_ts=ts if is_editable else "",
            ephemeral=ephemeral,
            replaceable=not preview,
        )

    @classmethod
    def of_shortcut(cls, team: str, body: Json) -> "Origin":
        return cls(
            team=team,
            user=body["user"]["id"],
            channel_id=body["channel"]["id"],
            response_url=body.get("response_url") or "",
            thread_ts=body["message"].get("thread_ts", ""),
            ephemeral=True,
        )

    @classmethod
    def of_form(cls, team: str, body: Json) -> "Origin":
        """A submission names no channel, so the form carries that of the click which opened it."""
        user = body["user"]["id"]
        opener = json.loads(body["view"].get("private_metadata") or "{}")
        return cls(
            team=team,
            user=user,
            channel_id=opener.get("channel_id") or user,
            response_url=opener.get("response_url", ""),
            thread_ts=opener.get("thread_ts", ""),
            ephemeral=True,
        )

    def for_form(self) -> str:
        opener = {
            "channel_id": self.channel_id,
            "response_url": self.response_url,
            "thread_ts": self.thread_ts,
        }
        return json.dumps(opener)
