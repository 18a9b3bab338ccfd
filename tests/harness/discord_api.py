"""The HTTP side of the Discord stand-in."""

import asyncio
import json
import time
from collections import defaultdict, deque

from aiohttp import web

from tests.harness import discord_rules as rules
from tests.harness import discord_world as world
from tests.harness.discord_rules import Refusal
from tests.harness.discord_world import Message, Upload

MESSAGES = "/channels/{channel_id}/messages"
WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
ORIGINAL = WEBHOOK + "/messages/@original"
_CALLBACKS_ALLOWED = {2: (4, 5, 9), 3: (4, 5, 6, 7, 9), 4: (8,), 5: (4, 5, 6, 7)}


def respond(body, status=200, headers=None):
    # discord.py wants exactly this content type, without a charset.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in", **(headers or {})}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def _limited(seconds, everywhere=False):
    body = {"message": "You are being rate limited.", "retry_after": seconds, "global": everywhere}
    return respond(body, 429, {"Retry-After": str(seconds)})


class Api:
    def __init__(self, discord):
        self._discord = discord
        self._nonces = {}
        self._recent = defaultdict(deque)

    def routes(self):
        needed = [
            ("GET", "/users/@me", "user", lambda *_: world.user_payload(world.BOT)),
            ("GET", "/oauth2/applications/@me", "application", self._application),
            ("PUT", "/applications/{application_id}/commands", "commands", self._commands),
            (
                "POST",
                "/interactions/{interaction_id}/{interaction_token}/callback",
                "callback",
                self._callback,
            ),
            ("PATCH", ORIGINAL, "edit", self._edit),
            ("POST", WEBHOOK, "follow-up", self._follow_up),
            ("POST", MESSAGES, "post", self._post),
        ]
        optional = [
            ("DELETE", ORIGINAL, "delete", self._delete),
            ("POST", "/channels/{channel_id}/typing", "typing", lambda *_: None),
            ("GET", MESSAGES, "history", self._history),
            ("GET", "/channels/{channel_id}", "channel", self._channel),
            ("POST", "/users/@me/channels", "open-dm", self._open_dm),
            ("GET", "/users/@me/guilds", "guilds", self._guilds),
            ("GET", "/guilds/{guild_id}", "guild", self._guild),
            ("GET", "/guilds/{guild_id}/members/{user_id}", "member", self._member),
            ("GET", "/gateway/bot", "gateway", self._gateway),
        ]
        return [
            web.route(method, "/api/v10" + path, self._handler(path, name, act))
            for method, path, name, act in (needed if self._discord.minimal else needed + optional)
        ]

    def _handler(self, path, name, act):
        async def handle(request):
            discord = self._discord
            body, files = await _read(request)
            discord.requests.append((name, time.monotonic()))
            if request.raw_path.startswith("http"):
                discord.proxied.append(name)
            fault = discord.take_fault(name, request.match_info.get("channel_id"))
            if fault is None or fault.kind.endswith("-after"):
                response = self._answer(request, path, act, body, files)
            discord.notify()
            if fault is None:
                return response
            kind = fault.kind.removesuffix("-after")
            if kind in ("429", "429-global"):
                return _limited(fault.seconds, kind == "429-global")
            if kind.isdigit():
                return respond({"message": "Injected", "code": fault.code}, int(kind))
            if kind == "hang":
                await asyncio.sleep(fault.seconds)
            if request.transport:
                request.transport.abort()
            return web.Response()

        return handle

    def _answer(self, request, path, act, body, files):
        try:
            headers = {}
            if not path.startswith(("/webhooks", "/interactions")):
                if request.headers.get("Authorization") != f"Bot {self._discord.token}":
                    raise Refusal(401, 0, "401: Unauthorized")
                if self._discord.rate_limits and (refusal := self._count(request, headers)) is not None:
                    self._discord.rate_limited += 1
                    return refusal
            if body is not None and self._discord.check_schema:
                rules.check_schema(request.method, path, body)
            answer = act(request, body, files)
            return web.Response(status=204) if answer is None else respond(answer, headers=headers)
        except Refusal as refusal:
            if refusal.code in (50035, 50006, 40005):
                self._discord.refused.append(str(refusal))
            return respond({"message": str(refusal), "code": refusal.code}, refusal.status)

    def _count(self, request, headers):
        """50 requests a second in all, and 5 posts in 5 seconds in one channel."""
        now = time.monotonic()
        limits = [("global", 50, 1)] + [(request.path, 5, 5)] * (request.method == "POST")
        for key, most, seconds in limits:
            recent = self._recent[key]
            while recent and recent[0] <= now - seconds:
                recent.popleft()
            if len(recent) >= most:
                return _limited(recent[0] + seconds - now, key == "global")
            recent.append(now)
            if key != "global":
                headers["X-RateLimit-Limit"] = str(most)
                headers["X-RateLimit-Remaining"] = str(most - len(recent))
                headers["X-RateLimit-Reset-After"] = str(recent[0] + seconds - now)
        return None

    def _application(self, *_):
        flags = {} if self._discord.minimal else {"flags": self._discord.message_content << 19}
        names = {
            "id": world.APPLICATION,
            "name": "paperbot",
            "description": "",
            "icon": None,
            "verify_key": "",
        }
        access = {"bot_public": True, "bot_require_code_grant": False, "owner": world.user_payload(world.BOB)}
        return names | access | flags | self._discord.application

    def _commands(self, _, body, __):
        rules.check_commands(body)
        self._discord.commands = {command["name"]: command for command in body}
        return [command | {"id": world.snowflake(), "application_id": world.APPLICATION} for command in body]

    def _guilds(self, request, *_):
        limit, after = int(request.query.get("limit", 200)), int(request.query.get("after", 0))
        rooms = {room.guild: room for room in self._discord.rooms.values() if room.guild}
        return [
            {"id": guild, "name": self._discord.servers[guild].name, "permissions": str(rooms[guild].bot_may)}
            for guild in sorted(rooms, key=int)
            if int(guild) > after
        ][:limit]

    def _server(self, request):
        guild = request.match_info["guild_id"]
        if not guild.isdecimal():
            raise Refusal(400, 50035, "Invalid Form Body: not a snowflake")
        if all(room.guild != guild for room in list(self._discord.rooms.values())):
            raise Refusal(404, 10004, "Unknown Guild")
        return self._discord.servers[guild]

    def _guild(self, request, *_):
        server, guild = self._server(request), request.match_info["guild_id"]
        roles = {guild: world.MEMBER, "1": world.MODERATOR, "2": world.MANAGE_SERVER}
        return {
            "id": guild,
            "name": server.name,
            "owner_id": server.owner,
            "roles": [{"id": role, "permissions": str(rights)} for role, rights in roles.items()],
        }

    def _member(self, request, *_):
        server, user = self._server(request), request.match_info["user_id"]
        if not server.has(user):
            raise Refusal(404, 10007, "Unknown Member")
        return world.member_payload(user) | {"roles": ["1", "2"] if user in server.managers else ["1"]}

    def _gateway(self, *_):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {
            "url": self._discord.gateway_url,
            "shards": self._discord.shards,
            "session_start_limit": limit,
        }

    def _callback(self, request, body, _):
        interaction = self._discord.interactions[request.match_info["interaction_token"]]
        if interaction.callback is not None:
            raise Refusal(400, 40060, "Interaction has already been acknowledged.")
        seconds = time.monotonic() - interaction.started
        if seconds > self._discord.acknowledge_within:
            raise Refusal(404, 10062, "Unknown interaction")
        kind, data = body["type"], body.get("data") or {}
        if kind not in _CALLBACKS_ALLOWED[interaction.type]:
            raise Refusal(400, 50035, f"Invalid Form Body: callback {kind} to interaction {interaction.type}")
        rules.check_callback(kind, data)
        if kind in (4, 5):
            interaction.original = self._add(interaction.room, data, [])
        if kind in (4, 7):
            self._change(interaction, data, [])
        interaction.callback, interaction.acknowledged_after = body, seconds
        return {"interaction": {"id": interaction.id, "type": interaction.type}}

    def _acknowledged(self, request):
        interaction = self._discord.interactions[request.match_info["webhook_token"]]
        if interaction.callback is None:
            raise Refusal(404, 10015, "Unknown Webhook")
        return interaction

    def _edit(self, request, body, files):
        return self._change(self._acknowledged(request), body, files)

    def _change(self, interaction, body, files):
        message = interaction.original
        if message.deleted:
            raise Refusal(404, 10008, "Unknown Message")
        rules.check_message(message.body | body, files)
        message.body = message.body | body
        message.files = files if "attachments" in body else message.files
        interaction.messages.append(message)
        return message.payload()

    def _delete(self, request, *_):
        interaction = self._acknowledged(request)
        message = interaction.original
        message.deleted = True
        if message in message.room.messages:
            message.room.messages.remove(message)
        interaction.messages.append(message)

    def _follow_up(self, request, body, files):
        interaction = self._acknowledged(request)
        if interaction.callback["type"] == 5 and not interaction.messages:
            return self._change(interaction, body, files)
        rules.check_message(body, files)
        message = self._add(interaction.room, body, files)
        interaction.messages.append(message)
        return message.payload()

    def _add(self, room, body, files):
        message = Message(room, body, private=bool(body.get("flags", 0) & world.EPHEMERAL), files=files)
        if not message.private:
            room.messages.append(message)
        return message

    def _room(self, request):
        room = self._discord.rooms.get(request.match_info["channel_id"])
        if room is None or room.deleted:
            raise Refusal(404, 10003, "Unknown Channel")
        if not room.bot_may & world.VIEW:
            raise Refusal(403, 50001, "Missing Access")
        return room

    def _post(self, request, body, files):
        room = self._room(request)
        rules.check_message(body, files)
        needed = (world.SEND_IN_THREADS if room.parent else world.SEND) | (world.ATTACH if files else 0)
        if room.bot_may & needed != needed:
            raise Refusal(403, 50013 if room.guild else 50007, "Missing Permissions")
        if body.get("message_reference") and not room.bot_may & world.HISTORY:
            raise Refusal(400, 160002, "Cannot reply without permission to read message history")
        if not room.bot_may & world.EMBED:
            body = body | {"embeds": []}
        earlier, sent = self._nonces.get(body.get("nonce"), (None, 0))
        if earlier and body.get("enforce_nonce") and time.monotonic() - sent < self._discord.nonce_seconds:
            return earlier.payload()
        message = self._add(room, body, files)
        self._nonces[body.get("nonce")] = message, time.monotonic()
        return message.payload()

    def _history(self, request, *_):
        room = self._room(request)
        limit, before = int(request.query.get("limit", 50)), int(request.query.get("before", 1 << 64))
        if limit > 100:
            raise Refusal(400, 50035, "Invalid Form Body: limit over 100")
        readable = room.messages if room.bot_may & world.HISTORY else []
        newest_first = sorted(readable, key=lambda message: -int(message.id))
        return [message.payload() for message in newest_first if int(message.id) < before][:limit]

    def _channel(self, request, *_):
        room = self._room(request)
        return room.payload() | {"last_message_id": room.messages[-1].id if room.messages else None}

    def _open_dm(self, _, body, __):
        return self._discord.dm(str(body["recipient_id"])).payload()


async def _read(request):
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else None), []
    form = await request.post()
    body = json.loads(form["payload_json"])
    files = []
    for attachment in body["attachments"]:
        part = form[f"files[{attachment['id']}]"]
        with part.file:
            files.append(Upload(part.filename, part.file.read(), attachment.get("description")))
    return body, files
