"""The WebSocket side of the Discord stand-in."""

from contextlib import suppress
from dataclasses import dataclass

from aiohttp import WSMsgType, web

from tests.harness import discord_world as world

MESSAGE_CONTENT = 1 << 15


@dataclass(eq=False)
class Session:
    id: str
    socket: web.WebSocketResponse
    shard: list | None
    intents: int
    sequence: int = 0

    def holds(self, guild):
        number, count = self.shard or (0, 1)
        return (int(guild or 0) >> 22) % count == number

    async def dispatch(self, event, data):
        self.sequence += 1
        with suppress(ConnectionError):
            await self.socket.send_json({"op": 0, "t": event, "s": self.sequence, "d": data})


class Gateway:
    def __init__(self, discord):
        self._discord = discord
        self._known = {}
        self.sessions = []
        self.identifies = self.resumes = 0

    async def handle(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(socket, **frame.json())
                    self._discord.notify()
        except ConnectionError:
            pass
        finally:
            self.sessions = [session for session in self.sessions if session.socket is not socket]
            self._discord.notify()
        return socket

    async def _receive(self, socket, op, d):
        if op == 1:
            await socket.send_json({"op": 11})
        elif op == 2:
            self.identifies += 1
            if code := self._objection(d):
                await socket.close(code=code)
                return
            session = Session(world.snowflake(), socket, d.get("shard"), d["intents"])
            self._known[session.id] = session
            await self.ready(session)
            self.sessions.append(session)
        elif op == 6 and d["token"] != self._discord.token:
            await socket.close(code=4004)
        elif op == 6 and d["session_id"] in self._known:
            session = self._known[d["session_id"]]
            session.socket = socket
            await session.dispatch("RESUMED", {})
            self.sessions = [*(other for other in self.sessions if other is not session), session]
            self.resumes += 1
        elif op == 6:
            await socket.send_json({"op": 9, "d": False})

    def _objection(self, identify):
        if identify["token"] != self._discord.token:
            return 4004
        if identify["intents"] & MESSAGE_CONTENT and not self._discord.message_content:
            return 4014
        return 4011 if identify.get("shard", [0, 1])[1] < self._discord.shards else None

    async def ready(self, session):
        rooms = list(self._discord.rooms.values())
        guilds = {room.guild: [] for room in rooms if room.guild and session.holds(room.guild)}
        for room in rooms:
            guilds.get(room.guild, []).append(room)
        ready = {
            "user": world.user_payload(world.BOT),
            "guilds": [{"id": guild, "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self._discord.gateway_url,
        }
        await session.dispatch("READY", ready | ({"shard": session.shard} if session.shard else {}))
        for guild, its_rooms in guilds.items():
            await session.dispatch("GUILD_CREATE", self.guild_payload(guild, its_rooms))

    def guild_payload(self, guild, rooms):
        payload = {"id": guild, "name": "Lab", "unavailable": False, "member_count": 3}
        if self._discord.minimal:
            return payload | {"roles": [], "members": [], "channels": [room.payload() for room in rooms]}
        return payload | {
            "roles": [
                {"id": guild, "name": "@everyone", "permissions": str(world.MEMBER)},
                {"id": "1", "name": "moderators", "permissions": str(world.MODERATOR)},
                {"id": world.BOT_ROLE, "name": "paperbot", "permissions": "0", "tags": {"bot_id": world.BOT}},
            ],
            "members": [world.member_payload(world.BOT)],
            "channels": [room.payload() for room in rooms if not room.parent],
            "threads": [room.payload() for room in rooms if room.parent],
        }

    async def dispatch(self, guild, event, data, addressed=True):
        """Every session that holds the guild's shard gets the event, as replicas do."""
        for session in [session for session in self.sessions if session.holds(guild)]:
            readable = addressed or session.intents & MESSAGE_CONTENT
            await session.dispatch(
                event, data if readable else data | {"content": "", "message_snapshots": []}
            )

    async def to_all(self, act):
        for session in list(self.sessions):
            await act(session)
