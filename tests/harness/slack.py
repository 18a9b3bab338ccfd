"""A loopback stand-in for Slack that refuses what Slack refuses. All calls are synchronous.

    with SlackStandIn() as slack:
        ...  # start the bot with the environment `slack.settings`
        card = slack.command("/paper", "tabular data").answer()
        abstract = slack.click(card, "Abstract").answer()
        slack.fail("drop after")                  # the next post is accepted, but never confirmed
        slack.room("C2").archived = True
        slack.revoked.add(bot_token("T1"))
        slack.wait(lambda: slack.history("C1"))   # the bot's messages there; see their `delivery_id`

Any team, channel or user id exists as soon as it is used, and `bot_token(team)` is that team's token.
"""

import hashlib
import hmac
import json
import mimetypes
import time
import uuid
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode, urlsplit

import httpx

from tests.harness.slack_server import ResponseUrl, SlackServer
from tests.harness.slack_state import (
    APP_TOKEN,
    BOT_USER,
    CHANNEL,
    SIGNING_SECRET,
    TEAM,
    USER,
    SentFile,
    bot_token,
    dm_channel,
)


@dataclass
class Sent:
    """One payload that went to the bot."""

    slack: "SlackStandIn"
    id: str
    kind: str
    payload: dict
    team: str
    channel: str
    shown_before: int
    at: float

    def ack_seconds(self):
        return self.slack.wait(lambda: self.slack._acked_at.get(self.id)) - self.at

    def answers(self):
        """What has come through its response URL, and what else the bot has since shown in its channel.

        A scheduled post, which has metadata, can arrive meanwhile and is no answer.
        """
        return [
            message
            for message in self.slack.shown[self.shown_before :]
            if "metadata" not in message.body or message.how != "posted"
            if message.response_id == self.id
            or (not message.response_id and (message.team, message.channel) == (self.team, self.channel))
        ]

    def answer(self):
        return self.slack.wait(self.answers)[0]

    def redeliver(self):
        return self.slack.send(self.kind, self.payload, self.team, self.channel, retry_attempt=1)


class SlackStandIn(SlackServer):
    # Set to the bot's address, such as http://127.0.0.1:3000, to deliver by signed HTTP and not by socket.
    bot_url = None

    @property
    def api_url(self):
        return self.url + "/api/"

    @property
    def settings(self):
        return {
            "SLACK_BOT_TOKEN": bot_token(),
            "SLACK_APP_TOKEN": APP_TOKEN,
            "PAPERBOT_SLACK_API_URL": self.api_url,
        }

    def command(self, command, text="", *, user=USER, channel=CHANNEL, team=TEAM):
        id_, url = self._response_url(team, channel, user, None)
        where = {"team_id": team, "user_id": user, "channel_id": channel, "response_url": url}
        return self.send(
            "slash_commands", {"command": command, "text": _escape(text), **where}, team, channel, id_
        )

    def mention(self, text, *, user=USER, channel=CHANNEL, team=TEAM, **fields):
        """Further fields, such as thread_ts or bot_id, go into the event."""
        return self._message("app_mention", f"<@{BOT_USER}> {_escape(text)}", user, channel, team, fields)

    def dm(self, text, *, user=USER, team=TEAM, **fields):
        return self._message(
            "message", _escape(text), user, dm_channel(user), team, {"channel_type": "im", **fields}
        )

    def file(self, name, content, team=TEAM, *, channel=CHANNEL, host=None, moved_to=None, connect=False):
        """For a message's `files`. One from another organisation (`connect`) comes as little but its id."""
        file_id = f"F{uuid.uuid4().hex}"
        details = {"id": file_id, "name": name, "mimetype": mimetypes.guess_type(name)[0] or ""}
        details["url_private_download"] = f"{host or self.url}/files/{file_id}"
        self.sent_files[file_id] = SentFile(team, channel, content, details, moved_to)
        if connect:
            return {"id": file_id, "mode": "file_access", "file_access": "check_file_info"}
        return details

    def shortcut(self, text, *, user=USER, channel=CHANNEL, team=TEAM, files=()):
        id_, url = self._response_url(team, channel, user, None)
        payload = {"type": "message_action", "callback_id": "add_papers", "response_url": url}
        payload |= {"team": {"id": team}, "user": {"id": user}, "channel": {"id": channel}}
        payload["message"] = {"text": _escape(text), "files": list(files)}
        return self.send("interactive", payload, team, channel, id_)

    def paste_links(self, *urls, composing=False, user=USER, channel=CHANNEL, team=TEAM):
        channel = "COMPOSER" if composing else channel
        ts = self.add_message(team, channel, {"text": " ".join(urls)}, user=user).ts
        event = {"type": "link_shared", "user": user, "channel": channel, "message_ts": ts}
        source = {
            "source": "composer" if composing else "conversations_history",
            "unfurl_id": f"{channel}-{ts}",
        }
        return self.event(event | source | {"links": [{"url": url} for url in urls]}, team)

    def click(self, message, label, *, user=USER):
        """Click the first button or menu choice whose label starts with `label`."""
        actions = [action for shown, action in message.controls if shown.startswith(label)]
        assert actions, f"no {label!r} among {message.labels} under {message.words!r}"
        return self.click_action(message, actions[0], user=user)

    def click_action(self, message, action, *, user=USER):
        team, channel = message.team, message.channel
        stored = next((m for m in self.room(channel, team).messages if m.ts == message.ts), message)
        id_, url = self._response_url(team, channel, user, stored)
        self._triggers[id_] = time.monotonic()
        container = {"message_ts": message.ts, "is_ephemeral": bool(message.only_for)}
        if message.thread_ts:
            container["thread_ts"] = message.thread_ts
        if message.how == "unfurled":
            container["is_app_unfurl"] = True
        payload = {
            "type": "block_actions",
            "team": {"id": team},
            "user": {"id": user},
            "channel": {"id": channel},
        }
        payload |= {"container": container, "response_url": url, "trigger_id": id_, "actions": [action]}
        return self.send("interactive", payload, team, channel, id_)

    def fill_form(self, click, text):
        """Wait for the form that `click` opens, and submit it."""
        view = self.wait(lambda: [view for view in self.modals if click.id in view["private_metadata"]])[0]
        block = view["blocks"][0]
        values = {block["block_id"]: {block["element"]["action_id"]: {"value": text}}}
        payload = {key: click.payload[key] for key in ("team", "user")}
        payload |= {"type": "view_submission", "view": view | {"state": {"values": values}}}
        self._acked_at.pop(click.id, None)
        return self.send("interactive", payload, click.team, click.channel, click.id)

    def install(self, bot_url, team):
        """Go through the bot's OAuth pages as a browser would, and return the last response."""
        start = httpx.get(f"{bot_url}/slack/install", timeout=60)
        state = parse_qs(urlsplit(start.headers["location"]).query)["state"][0]
        return httpx.get(
            f"{bot_url}/slack/oauth_redirect",
            params={"code": f"code-for-{team}", "state": state},
            headers={"Cookie": start.headers["set-cookie"].split(";")[0]},
            timeout=60,
        )

    def uninstall(self, team=TEAM):
        self.revoked.add(bot_token(team))
        return self.event({"type": "app_uninstalled"}, team)

    def event(self, event, team=TEAM, **fields):
        payload = {
            "type": "event_callback",
            "team_id": team,
            "event_id": f"Ev{uuid.uuid4().hex}",
            "event": event,
            "is_ext_shared_channel": self.room(event.get("channel", ""), team).is_external,
        }
        return self.send("events_api", payload | fields, team, event.get("channel", ""))

    def send(self, kind, payload, team=TEAM, channel=CHANNEL, id_=None, retry_attempt=0):
        if not self.bot_url:
            socket, _ = self.wait(lambda: self._sockets[-1:])[0]
        sent = Sent(
            self, id_ or uuid.uuid4().hex, kind, payload, team, channel, len(self.shown), time.monotonic()
        )
        if self.bot_url:
            self.post_signed(kind, payload).raise_for_status()
            self._acked_at[sent.id] = time.monotonic()
        else:
            envelope = {
                "envelope_id": sent.id,
                "type": kind,
                "payload": payload,
                "retry_attempt": retry_attempt,
            }
            self._run(socket.send_json(envelope))
        return sent

    def post_signed(self, kind, payload, secret=SIGNING_SECRET, age=0):
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            form = {"payload": json.dumps(payload)} if kind == "interactive" else payload
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        timestamp = str(int(time.time() - age))
        digest = hmac.new(secret.encode(), f"v0:{timestamp}:{body}".encode(), hashlib.sha256).hexdigest()
        headers = {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": f"v0={digest}"}
        url = f"{self.bot_url}/slack/events"
        return httpx.post(url, content=body, headers=headers | {"Content-Type": content_type}, timeout=60)

    def _message(self, kind, text, user, channel, team, fields):
        ts = self.add_message(team, channel, {"text": text, **fields}, user=user).ts
        return self.event(
            {"type": kind, "user": user, "channel": channel, "ts": ts, "text": text, **fields}, team
        )

    def _response_url(self, team, channel, user, clicked):
        id_ = uuid.uuid4().hex
        self._response_urls[id_] = ResponseUrl(team, channel, user, clicked)
        return id_, f"{self.url}/respond/{id_}"


def _escape(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
