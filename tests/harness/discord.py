"""A loopback Discord that refuses what Discord refuses. It has its own thread, so all calls are synchronous.

with DiscordStandIn() as discord:
    room = discord.room()                 # a new channel; also .dm(user)
    ...                                   # start the bot with discord.environment or discord.config()
    card = discord.command(room, "paper", query="tabular data")
    abstract = discord.click(card, "Abstract")
    answer = discord.mention(room, "who wrote it?")
    discord.fail("drop-after")            # the next post is stored, but the bot never hears so
    discord.wait(lambda: room.posts)
"""

import asyncio
import re
import threading
import time
from collections import defaultdict
from dataclasses import dataclass

from aiohttp import web

from adapters.discord.config import DiscordConfig
from tests.harness import discord_world as world
from tests.harness.discord_api import Api
from tests.harness.discord_gateway import Gateway
from tests.harness.discord_world import ALICE, BOT, MODERATOR, Interaction, Message, Room

PATIENCE = 60
_FAULTS = ("429-global", "drop", "hang")


@dataclass
class Fault:
    kind: str
    on: str
    room: Room | None
    times: int
    seconds: float
    code: int


class DiscordStandIn:
    def __init__(self, *, rate_limits=False, check_schema=True, nonce_seconds=120, minimal=False):
        """`nonce_seconds=0` forgets nonces at once; `minimal` has only what discord.py cannot do without."""
        self.rate_limits, self.check_schema, self.minimal = rate_limits, check_schema, minimal
        self.nonce_seconds = nonce_seconds
        # Change these to make the token wrong, allow the intent, demand shards, or alter the app's settings.
        self.token, self.message_content, self.shards, self.application = world.TOKEN, False, 1, {}
        # Discord allows 3. A loaded test machine gets longer; `Interaction.acknowledged_after` has the truth.
        self.acknowledge_within = PATIENCE
        self.servers = defaultdict(world.Server)
        self.rooms, self.interactions, self.commands = {}, {}, {}
        # (route name, monotonic time) of each request; why bodies were refused; how many got an earned 429.
        self.requests, self.refused, self.rate_limited = [], [], 0
        self.sent_files = {}
        # The names of the routes that were asked for as one asks a proxy, by a whole address.
        self.proxied = []
        self.gateway = Gateway(self)
        self._faults, self._dms = [], {}
        self._changed = threading.Condition()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self._call(self._start())
        return self

    def __exit__(self, *_):
        self._call(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=50 * 2**20)
        app.add_routes([web.get("/gateway", self.gateway.handle), *Api(self).routes()])
        app.router.add_get("/attachments/{id}", self._on_file)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url, self.gateway_url = f"http://{address}/api/v10", f"ws://{address}/gateway"

    async def _on_file(self, request):
        assert "Authorization" not in request.headers
        return web.Response(body=self.sent_files[request.match_info["id"]])

    async def _stop(self):
        await self._runner.cleanup()
        hanging = asyncio.all_tasks() - {asyncio.current_task()}
        for task in hanging:
            task.cancel()
        await asyncio.gather(*hanging, return_exceptions=True)

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    @property
    def environment(self):
        return {
            "DISCORD_TOKEN": world.TOKEN,
            "PAPERBOT_DISCORD_API_URL": self.api_url,
            "PAPERBOT_DISCORD_GATEWAY_URL": self.gateway_url,
        }

    def config(self, token=world.TOKEN, **settings):
        return DiscordConfig(token, self.api_url, self.gateway_url, **settings)

    # Places

    def room(self, guild=None, *, bot_may=world.MEMBER, parent=None, started_on=None, private=False):
        """A new channel, in a new server unless `guild` names one; with a `parent` room, a thread.

        A thread that is `started_on` a message has that message's id.
        """
        guild = parent.guild if parent else guild or world.snowflake()
        room = Room(started_on.id if started_on else world.snowflake(), guild, bot_may, parent and parent.id)
        room.private = private
        self.rooms[room.id] = room
        if self.gateway.sessions:
            payload = self.gateway.guild_payload(
                guild, [each for each in self.rooms.values() if each.guild == guild]
            )
            self._call(self.gateway.dispatch(guild, "GUILD_CREATE", payload))
        return room

    def server(self, **details):
        """A channel in a new server with these details of a Server."""
        guild = world.snowflake()
        self.servers[guild] = world.Server(**details)
        return self.room(guild)

    def join(self, *, welcomes=True, **details):
        """Adds the bot to a new server, and returns its channel, which may have its welcomes."""
        room = Room(world.snowflake(), world.snowflake())
        self.servers[room.guild] = world.Server(**details)
        self.rooms[room.id] = room
        payload = self.gateway.guild_payload(room.guild, [room]) | {
            "system_channel_id": room.id if welcomes else None
        }
        del payload["unavailable"]
        self._call(self.gateway.dispatch(room.guild, "GUILD_CREATE", payload))
        return room

    def leave(self, guild):
        self._call(self.gateway.dispatch(guild, "GUILD_DELETE", {"id": guild}))

    def dm(self, user=ALICE):
        room = self._dms.setdefault(user, Room(world.snowflake(), None))
        return self.rooms.setdefault(room.id, room)

    # Waiting

    def notify(self):
        with self._changed:
            self._changed.notify_all()

    def wait(self, condition, seconds=PATIENCE):
        """The condition's first true value. Fails at once if Discord had to refuse a body."""
        deadline = time.monotonic() + seconds
        with self._changed:
            while not (value := condition()):
                assert not self.refused, self.refused
                assert time.monotonic() < deadline, "waited in vain"
                self._changed.wait(0.05)
        return value

    def count(self, route):
        return sum(name == route for name, _ in self.requests)

    # Faults

    def fail(self, kind, *, on="post", room=None, times=1, seconds=1.0, code=0):
        """Spoil the next requests to a route ("post", "history", "callback", "edit", ...: see discord_api).

        `kind` is a status such as "500" or "429", or "429-global", "drop" or "hang". With "-after" appended,
        the request takes effect first. `seconds` is the length of a hang, or a 429's retry_after.
        """
        assert kind.removesuffix("-after").isdigit() or kind.removesuffix("-after") in _FAULTS
        self._faults.append(Fault(kind, on, room, times, seconds, code))

    def heal(self):
        self._faults.clear()

    def take_fault(self, route, room_id):
        for fault in self._faults:
            if fault.times and fault.on == route and (fault.room is None or fault.room.id == room_id):
                fault.times -= 1
                return fault
        return None

    def ready_again(self):
        self._call(self.gateway.to_all(self.gateway.ready))

    def resume(self):
        """Make every client reconnect, and wait until each has resumed."""
        expected = self.gateway.resumes + len(self.gateway.sessions)
        self._call(self.gateway.to_all(lambda session: session.socket.send_json({"op": 7, "d": None})))
        self.wait(lambda: self.gateway.resumes >= expected)

    def disconnect(self, code):
        self._call(self.gateway.to_all(lambda session: session.socket.close(code=code)))

    # What people do. `start_…` and `write` return at once; the others wait for the bot's message.

    def interact(self, room, kind, data, *, message=None, user=ALICE, rights=MODERATOR):
        interaction = Interaction(room, kind, message)
        self.interactions[interaction.token] = interaction
        payload = {"id": interaction.id, "application_id": world.APPLICATION, "type": kind, "version": 1}
        payload |= {"token": interaction.token, "attachment_size_limit": 10 * 2**20}
        payload |= {"channel": room.payload(), "data": data} | (
            {"message": message.payload()} if message else {}
        )
        if room.guild is None:
            payload["user"] = world.user_payload(user)
        else:
            payload |= {
                "guild_id": room.guild,
                "member": world.member_payload(user) | {"permissions": str(rights)},
            }
            payload |= {} if self.minimal else {"app_permissions": str(room.bot_may)}
        self._call(self.gateway.dispatch(room.guild, "INTERACTION_CREATE", payload))
        return interaction

    def answer_to(self, interaction):
        """The first message that the interaction made, changed or deleted."""
        return self.wait(lambda: interaction.messages)[0]

    def start_command(self, room, name, *, user=ALICE, rights=MODERATOR, focused=None, **options):
        declared = {option["name"]: option for option in self.commands[name].get("options", [])}
        file = options.get("file")
        options |= {"file": file["id"]} if file else {}
        assert focused is None or declared[focused].get("autocomplete")
        given = [
            {"name": key, "type": declared[key]["type"], "value": value, "focused": key == focused}
            for key, value in options.items()
        ]
        data = {"id": "1", "name": name, "type": 1, "options": given}
        data |= {"resolved": {"attachments": {file["id"]: file}}} if file else {}
        return self.interact(room, 4 if focused else 2, data, user=user, rights=rights)

    def command(self, room, name, **options):
        return self.answer_to(self.start_command(room, name, **options))

    def autocomplete(self, room, name, option, typed):
        interaction = self.start_command(room, name, focused=option, **{option: typed})
        return self.wait(lambda: interaction.callback)["data"]["choices"]

    def message_command(self, room, content, **who):
        """On a message with these words, or on a Message."""
        (name,) = [name for name, command in self.commands.items() if command["type"] == 3]
        target = content if isinstance(content, Message) else Message(room, {"content": content}, world.BOB)
        data = {"id": "1", "name": name, "type": 3, "target_id": target.id}
        data["resolved"] = {"messages": {target.id: target.payload()}}
        return self.answer_to(self.interact(room, 2, data, **who))

    def start_click(self, message, label, **who):
        _, control, menu = message.control(label)
        data = {"custom_id": menu or control, "component_type": 3 if menu else 2}
        return self.interact(
            message.room, 3, data | ({"values": [control]} if menu else {}), message=message, **who
        )

    def click(self, message, label, **who):
        """Press a button or choose from a menu. The answer may be a new post, as after Share."""
        before = set(message.room.posts)
        interaction = self.start_click(message, label, **who)
        return self.wait(lambda: interaction.messages or [p for p in message.room.posts if p not in before])[
            0
        ]

    def fill_in(self, message, label, answer, **who):
        """Press a button that opens a form, and submit it."""
        opening = self.start_click(message, label, **who)
        callback = self.wait(lambda: opening.callback)
        assert callback["type"] == 9
        box = {"type": 4, "custom_id": callback["data"]["components"][0]["components"][0]["custom_id"]}
        rows = [{"type": 1, "components": [box | {"value": answer}]}]
        data = {"custom_id": callback["data"]["custom_id"], "components": rows}
        return self.answer_to(self.interact(message.room, 5, data, message=message, **who))

    def write(self, room, content, *, user=ALICE, reply_to=None, bot=False, moderator=False, file=None):
        message = Message(room, {"content": content}, user)
        room.messages.append(message)
        pinged = f"<@{BOT}>" in content or (reply_to is not None and reply_to.author == BOT)
        payload = message.payload() | {"mentions": [world.user_payload(BOT)] * pinged}
        payload["mention_roles"] = re.findall(r"<@&(\d+)>", content)
        payload["author"]["bot"] = bot
        payload["attachments"] = [self.attachment(*file)] if file else []
        if room.guild:
            payload |= {"guild_id": room.guild, "member": {"roles": ["1"] * moderator, "flags": 0}}
        if reply_to:
            payload |= {"type": 19, "message_reference": {"message_id": reply_to.id, "channel_id": room.id}}
        self._call(self.gateway.dispatch(room.guild, "MESSAGE_CREATE", payload, pinged or not room.guild))
        return message

    def forward(self, room, content="", *, user=ALICE, file=None, embeds=()):
        """The message itself is empty: what was forwarded is in its snapshot."""
        snapshot = {"type": 0, "content": content, "embeds": list(embeds), "edited_timestamp": None}
        snapshot["timestamp"] = "2031-01-01T00:00:00+00:00"
        snapshot["attachments"] = [self.attachment(*file)] if file else []
        message = Message(room, {}, user, forwarded=snapshot)
        room.messages.append(message)
        payload = message.payload() | {"mention_roles": []} | ({"guild_id": room.guild} if room.guild else {})
        self._call(self.gateway.dispatch(room.guild, "MESSAGE_CREATE", payload, not room.guild))
        return message

    def attachment(self, name, content):
        file_id = world.snowflake()
        self.sent_files[file_id] = content
        url = self.api_url.replace("/api/v10", f"/attachments/{file_id}")
        return {"id": file_id, "filename": name, "size": len(content), "url": url, "proxy_url": url}

    def say(self, room, content, **details):
        before = len(room.posts)
        self.write(room, content, **details)
        return self.wait(lambda: room.posts[before:])[0]

    def mention(self, room, words, **details):
        return self.say(room, f"<@{BOT}> {words}", **details)
