"""The stand-in's workspaces: their channels and messages, and the Web API methods that change them."""

import itertools
import json
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from adapters.slack.setup import SCOPES
from tests.harness.slack_rules import (
    Refused,
    check_blocks,
    check_message,
    check_modal,
    check_preview,
    readable,
    text_objects,
    words_of,
)

TEAM, CHANNEL, USER, BOT_USER, BOT_ID = "T1", "C1", "U1", "UBOT", "BBOT"
APP_TOKEN, SIGNING_SECRET = "xapp-stand-in", "stand-in-signing-secret"
CLIENT_ID, CLIENT_SECRET = "1.2", "stand-in-client-secret"

# The scope that each method needs; a prefix for the kind of channel goes in the braces.
METHOD_SCOPES = {
    "auth.test": None,
    "chat.postMessage": "chat:write",
    "chat.postEphemeral": "chat:write",
    "chat.update": "chat:write",
    "chat.delete": "chat:write",
    "chat.unfurl": "links:write",
    "conversations.history": "{}:history",
    "conversations.info": "{}:read",
    "conversations.open": "im:write",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
    "users.info": "users:read",
    "views.open": None,
    "views.publish": None,
    "agents.sessions.setStatus": "chat:write",
    "files.info": "files:read",
    "reactions.add": "reactions:write",
    "reactions.remove": "reactions:write",
}


def bot_token(team=TEAM):
    return f"xoxb-stand-in-{team}"


def dm_channel(user=USER):
    return "D" + user


@dataclass
class Message:
    team: str
    channel: str
    ts: str
    body: dict
    # The one person who sees an ephemeral message.
    only_for: str | None = None
    user: str = BOT_USER
    deleted: bool = False
    # "posted", "replaced", "deleted" or "unfurled".
    how: str = "posted"
    response_id: str | None = None

    @property
    def blocks(self):
        return self.body.get("blocks") or []

    @property
    def thread_ts(self):
        return self.body.get("thread_ts")

    @property
    def delivery_id(self):
        return self.body.get("metadata", {}).get("event_payload", {}).get("delivery_id")

    @property
    def words(self):
        """The text as a person reads it, without controls."""
        texts = text_objects([block for block in self.blocks if block["type"] != "actions"])
        return "\n".join(map(words_of, texts)) or readable(self.body.get("text", ""))

    @property
    def controls(self):
        """(label, the action that a click sends) for each button and menu choice."""
        found = []
        for element in (e for block in self.blocks if block["type"] == "actions" for e in block["elements"]):
            action = {"type": element["type"], "action_id": element["action_id"], "block_id": "b"}
            if element["type"] == "button":
                found.append((element["text"]["text"], action | {"value": element["value"]}))
            for option in element.get("options", ()):
                found.append(
                    (
                        option["text"]["text"],
                        action | {"selected_option": option, "placeholder": element["placeholder"]},
                    )
                )
        return found

    @property
    def labels(self):
        return [label for label, _ in self.controls]


@dataclass
class Upload:
    name: str
    alt_text: str | None
    content: bytes = b""
    channel: str | None = None
    thread_ts: str | None = None


@dataclass
class SentFile:
    team: str
    channel: str
    content: bytes
    details: dict
    # Where its own address sends a client on to, as on Enterprise Grid.
    moved_to: str | None = None


@dataclass
class Room:
    """A channel. One that no test has touched is public, with the bot in it."""

    archived: bool = False
    deleted: bool = False
    private: bool = False
    member: bool = True
    read_only: bool = False
    is_group_dm: bool = False
    # Shared with another organisation by Slack Connect.
    is_external: bool = False
    messages: list[Message] = field(default_factory=list)


class RateLimited(Exception):
    def __init__(self, seconds):
        self.seconds = seconds


class Workspaces:
    def __init__(self, enforce_rate_limits):
        self.url = ""
        self.scopes = set(SCOPES)
        self.revoked = set()
        # Fields of users.info, by user id.
        self.users = defaultdict(dict)
        self.history_page = 200
        # All that the bot showed, changed or removed, in order.
        self.shown = []
        self.modals = []
        # Each person's Home tab, and the files that people have sent.
        self.homes, self.sent_files = {}, {}
        # Only an app that is declared as an agent may give a thread a status.
        self.is_agent = False
        # The status of each thread and the bot's reaction to each message, by channel and ts.
        self.statuses, self.reactions = {}, {}
        self.rate_limited = 0
        self._uploads = {}
        self._triggers = {}
        self._rooms = defaultdict(Room)
        self._enforce_rate_limits = enforce_rate_limits
        self._recent = defaultdict(deque)
        self._serial = itertools.count(1)

    def room(self, channel=CHANNEL, team=TEAM):
        return self._rooms[team, channel]

    def history(self, channel=CHANNEL, team=TEAM):
        """The bot's ordinary messages that are in the channel now, oldest first."""
        return [m for m in self.room(channel, team).messages if m.user == BOT_USER and not m.deleted]

    @property
    def files(self):
        return [upload for upload in list(self._uploads.values()) if upload.channel]

    def add_message(self, team, channel, body, **fields):
        message = Message(
            team, channel, f"{int(time.time())}.{next(self._serial) % 10**6:06}", body, **fields
        )
        if not message.only_for:
            self.room(channel, team).messages.append(message)
        if message.user == BOT_USER:
            self.shown.append(message)
        return message

    def change(self, message, body, response_id=None):
        """Replace a message's content or, with no body, delete it."""
        message.deleted = body is None
        if body:
            message.body = message.body | {"text": body.get("text"), "blocks": body.get("blocks")}
        how = "replaced" if body else "deleted"
        self.shown.append(Message(**vars(message) | {"how": how, "response_id": response_id}))

    def call(self, method, token, arguments):
        """The answer to a Web API call. Raises Refused or RateLimited."""
        if method == "oauth.v2.access":
            return self._install(arguments)
        if method == "apps.connections.open":
            if token != APP_TOKEN or token in self.revoked:
                raise Refused("invalid_auth")
            return {"url": self.url.replace("http", "ws") + "/socket"}
        if method not in METHOD_SCOPES:
            raise Refused("unknown_method")
        if not token.startswith(bot_token("")):
            raise Refused("invalid_auth" if token else "not_authed")
        if token in self.revoked:
            raise Refused("token_revoked")
        team, channel = token.removeprefix(bot_token("")), arguments.get("channel", "")
        kind = "im" if channel[:1] == "D" else "groups" if self.room(channel, team).private else "channels"
        if (scope := METHOD_SCOPES[method]) and scope.format(kind) not in self.scopes:
            raise Refused("missing_scope")
        return getattr(self, "_" + method.replace(".", "_").lower())(team, arguments) or {}

    def _install(self, arguments):
        team = arguments.get("code", "").removeprefix("code-for-")
        if team == arguments.get("code", ""):
            raise Refused("invalid_code")
        self.revoked.discard(bot_token(team))
        return {
            "access_token": bot_token(team),
            "team": {"id": team, "name": f"Team {team}"},
            "bot_user_id": BOT_USER,
            "app_id": "A1",
        }

    def _auth_test(self, team, arguments):
        return {"team_id": team, "user_id": BOT_USER, "bot_id": BOT_ID}

    def _chat_postmessage(self, team, arguments):
        channel = arguments["channel"]
        channel = dm_channel(channel) if channel.startswith("U") else channel
        room = self._writable(team, channel, membership="chat:write.public" not in self.scopes)
        if room.read_only:
            raise Refused("restricted_action_read_only_channel")
        check_message(arguments)
        self._limit(((team, channel), 1, 1), ((team, "posts"), 300, 60))
        return {"channel": channel, "ts": self.add_message(team, channel, arguments).ts}

    def _chat_postephemeral(self, team, arguments):
        self._writable(team, arguments["channel"])
        check_message(arguments)
        self.add_message(team, arguments["channel"], arguments, only_for=arguments["user"])

    def _chat_update(self, team, arguments):
        check_message(arguments)
        self.change(self._own_message(team, arguments), arguments)

    def _chat_delete(self, team, arguments):
        self.change(self._own_message(team, arguments), None)

    def _chat_unfurl(self, team, arguments):
        channel, ts = arguments.get("channel"), arguments.get("ts")
        if arguments.get("unfurl_id") and arguments.get("source"):
            channel, ts = arguments["unfurl_id"].split("-")
        elif channel == "COMPOSER" or not ts:
            raise Refused("cannot_find_message")
        for url, preview in arguments["unfurls"].items():
            check_preview(preview["blocks"])
            self.shown.append(Message(team, channel, ts, preview | {"text": url}, how="unfurled"))

    def _conversations_history(self, team, arguments):
        room = self._visible(team, arguments["channel"])
        if not room.member:
            raise Refused("not_in_channel")
        self._limit(((team, "history"), 50, 60))
        oldest, before = float(arguments.get("oldest", 0)), arguments.get("cursor", "~")
        found = [
            m
            for m in reversed(room.messages)
            if float(m.ts) > oldest and m.ts < before and not m.deleted and not m.thread_ts
        ]
        page = found[: min(int(arguments.get("limit", 100)), self.history_page)]
        more = len(found) > len(page)
        return {
            "messages": [
                _as_history(m, arguments.get("include_all_metadata") in ("1", "true")) for m in page
            ],
            "has_more": more,
            "response_metadata": {"next_cursor": page[-1].ts if more else ""},
        }

    def _conversations_info(self, team, arguments):
        room = self._visible(team, arguments["channel"])
        return {
            "channel": {
                "is_archived": room.archived,
                "is_private": room.private or room.is_group_dm,
                "is_member": room.member,
                "is_mpim": room.is_group_dm,
                "is_ext_shared": room.is_external,
            }
        }

    def _conversations_open(self, team, arguments):
        return {"channel": {"id": dm_channel(arguments["users"])}}

    def _files_getuploadurlexternal(self, team, arguments):
        if not int(arguments["length"]):
            raise Refused("missing_argument")
        file_id = f"F{next(self._serial)}"
        self._uploads[file_id] = Upload(arguments["filename"], arguments.get("alt_txt"))
        return {"file_id": file_id, "upload_url": f"{self.url}/upload/{file_id}"}

    def _files_completeuploadexternal(self, team, arguments):
        if arguments["channel_id"][0] not in "CGD":
            raise Refused("invalid_arguments")
        self._writable(team, arguments["channel_id"])
        files = json.loads(arguments["files"])
        for upload in (self._uploads[file["id"]] for file in files):
            upload.thread_ts, upload.channel = arguments.get("thread_ts"), arguments["channel_id"]
        return {"files": files}

    def _users_info(self, team, arguments):
        return {
            "user": {"id": arguments["user"], "team_id": team, "tz": "UTC"} | self.users[arguments["user"]]
        }

    def _views_open(self, team, arguments):
        if time.monotonic() - self._triggers.pop(arguments.get("trigger_id"), float("-inf")) > 3:
            raise Refused("expired_trigger_id")
        check_modal(arguments["view"])
        self.modals.append(arguments["view"])

    def _views_publish(self, team, arguments):
        check_blocks(arguments["view"]["blocks"])
        self.homes[arguments["user_id"]] = Message(team, "", "", arguments["view"])

    def _agents_sessions_setstatus(self, team, arguments):
        if not self.is_agent:
            raise Refused("not_authorized")
        if arguments["status"] not in ("processing", "active", "suspended", "closed"):
            raise Refused("invalid_arguments")
        self.statuses[arguments["channel_id"], arguments["thread_ts"]] = arguments["status"]

    def _reactions_add(self, team, arguments):
        message = arguments["channel"], arguments["timestamp"]
        if message in self.reactions:
            raise Refused("already_reacted")
        self.reactions[message] = arguments["name"]

    def _reactions_remove(self, team, arguments):
        if self.reactions.pop((arguments["channel"], arguments["timestamp"]), None) is None:
            raise Refused("no_reaction")

    def _files_info(self, team, arguments):
        file = self.sent_files.get(arguments["file"])
        if file is None or not self.may_read(file, bot_token(team)):
            raise Refused("file_not_found")
        return {"file": file.details}

    def may_read(self, file, token):
        has_joined = self.room(file.channel, file.team).member
        return token == bot_token(file.team) and "files:read" in self.scopes and has_joined

    def _visible(self, team, channel):
        room = self.room(channel, team)
        if room.deleted or (room.private and not room.member):
            raise Refused("channel_not_found")
        return room

    def _writable(self, team, channel, membership=True):
        room = self._visible(team, channel)
        if room.archived:
            raise Refused("is_archived")
        if membership and not room.member:
            raise Refused("not_in_channel")
        return room

    def _own_message(self, team, arguments):
        for message in self.history(arguments["channel"], team):
            if message.ts == arguments["ts"]:
                return message
        raise Refused("message_not_found")

    def _limit(self, *limits):
        if not self._enforce_rate_limits:
            return
        now = time.monotonic()
        for key, calls, seconds in limits:
            recent = self._recent[key]
            while recent and recent[0] <= now - seconds:
                recent.popleft()
            if len(recent) >= calls:
                self.rate_limited += 1
                raise RateLimited(int(recent[0] + seconds - now) + 1)
        for key, _, _ in limits:
            self._recent[key].append(now)


def _as_history(message, with_metadata):
    entry = {"type": "message", "ts": message.ts, "user": message.user, "blocks": message.blocks}
    if message.user == BOT_USER:
        entry["bot_id"] = BOT_ID
    if metadata := message.body.get("metadata"):
        entry["metadata"] = metadata if with_metadata else {"event_type": metadata["event_type"]}
    return entry
