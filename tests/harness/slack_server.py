"""The stand-in's loopback server: Web API, response URLs, uploads and Socket Mode, with injected faults."""

import asyncio
import json
import threading
import time
from collections import Counter
from dataclasses import dataclass

from aiohttp import BasicAuth, WSMsgType, web

from tests.harness.slack_rules import Refused, check_message
from tests.harness.slack_state import CLIENT_ID, CLIENT_SECRET, Message, RateLimited, Workspaces, bot_token


@dataclass
class Fault:
    kind: str
    method: str
    times: float
    team: str | None
    channel: str | None
    retry_after: int

    def hits(self, method, token, arguments):
        return (
            self.times > 0
            and method == self.method
            and (self.team is None or token == bot_token(self.team))
            and self.channel in (None, arguments.get("channel"))
        )


@dataclass
class ResponseUrl:
    team: str
    channel: str
    user: str
    clicked: Message | None
    uses_left: int = 5


class SlackServer(Workspaces):
    """Runs in a thread of its own between `__enter__` and `__exit__`."""

    def __init__(self, enforce_rate_limits=False):
        super().__init__(enforce_rate_limits)
        # How often each method was called, whatever came of it.
        self.calls = Counter()
        # Every message that Slack would have refused as malformed.
        self.malformed = []
        # The host and the token of each request for a file.
        self.downloads = []
        self._faults = []
        self._sockets = []
        self._acked_at = {}
        self._response_urls = {}
        self._changed = threading.Condition()

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="slack stand-in", daemon=True)
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def fail(self, kind, method="chat.postMessage", *, times=1, team=None, channel=None, retry_after=1):
        """Make the next calls of a method, or of "response_url", go wrong.

        Not carried out: "429", "500", "drop", "hang", "bare ok", or any Slack error code.
        Carried out first: "500 after", "drop after", "hang after". A hang lasts until `heal()`.
        """
        self._faults.append(Fault(kind, method, times, team, channel, retry_after))

    def heal(self):
        """End all faults. Calls that hang lose their connection."""
        self._faults = []
        self._loop.call_soon_threadsafe(lambda: (self._healed.set(), self._healed.clear()))

    def wait(self, condition, seconds=60):
        """The first true value of `condition`."""
        deadline = time.monotonic() + seconds
        with self._changed:
            while not (value := condition()):
                assert time.monotonic() < deadline, (
                    f"the stand-in waited in vain; malformed: {self.malformed}"
                )
                self._changed.wait(0.05)
        return value

    @property
    def connections(self):
        return len(self._sockets)

    @property
    def sockets(self):
        return [socket for socket, _ in list(self._sockets)]

    def disconnect(self, warn=True):
        """Ask clients to reconnect, as Slack does every few hours, or just cut them off."""
        for socket, request in list(self._sockets):
            if warn:
                self._run(socket.send_json({"type": "disconnect", "reason": "refresh_requested"}))
            else:
                self._loop.call_soon_threadsafe(request.transport.abort)

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)

    async def _start(self):
        self._healed = asyncio.Event()
        app = web.Application(client_max_size=2**28, middlewares=[self._notifying])
        app.router.add_route("*", "/api/{method}", self._on_api)
        app.router.add_post("/respond/{id}", self._on_response)
        app.router.add_post("/upload/{id}", self._on_upload)
        app.router.add_get("/files/{id}", self._on_file)
        app.router.add_get("/socket", self._on_socket)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _stop(self):
        self._healed.set()
        await self._runner.cleanup()

    def _notify(self):
        with self._changed:
            self._changed.notify_all()

    @web.middleware
    async def _notifying(self, request, handler):
        try:
            return await handler(request)
        finally:
            self._notify()

    async def _on_api(self, request):
        method = request.match_info["method"]
        sent = await request.json() if request.content_type == "application/json" else await request.post()
        arguments = {**request.query, **sent}
        authorization = request.headers.get("Authorization", "")
        token = authorization.removeprefix("Bearer ") or arguments.get("token", "")

        def answer():
            if method == "oauth.v2.access" and BasicAuth.decode(authorization)[:2] != (
                CLIENT_ID,
                CLIENT_SECRET,
            ):
                raise Refused("bad_client_secret")
            body = {"ok": True} | self.call(method, token, arguments)
            return web.json_response(body, headers={"x-oauth-scopes": ",".join(sorted(self.scopes))})

        return await self._with_faults(request, method, token, arguments, answer, refusal_status=200)

    async def _on_response(self, request):
        response_id, body = request.match_info["id"], await request.json()
        target = self._response_urls[response_id]

        def answer():
            target.uses_left -= 1
            if target.uses_left < 0:
                raise Refused("used_url")
            if body.get("delete_original"):
                self.change(target.clicked, None, response_id)
                return web.Response(text="ok")
            check_message(body)
            if target.clicked and body.get("replace_original", True):
                self.change(target.clicked, body, response_id)
            else:
                only_for = None if body.get("response_type") == "in_channel" else target.user
                self.add_message(
                    target.team, target.channel, body, only_for=only_for, response_id=response_id
                )
            return web.Response(text="ok")

        token, arguments = bot_token(target.team), {"channel": target.channel}
        return await self._with_faults(request, "response_url", token, arguments, answer, refusal_status=404)

    async def _with_faults(self, request, method, token, arguments, answer, refusal_status):
        self.calls[method] += 1
        fault = next((fault for fault in self._faults if fault.hits(method, token, arguments)), None)
        try:
            if fault is None:
                return answer()
            fault.times -= 1
            if fault.kind.endswith(" after"):
                answer()
            return await self._misbehave(request, fault)
        except RateLimited as limit:
            body = {"ok": False, "error": "ratelimited"}
            return web.json_response(body, status=429, headers={"Retry-After": str(limit.seconds)})
        except Refused as refusal:
            if fault is None and refusal.code.startswith(
                ("invalid_blocks", "invalid_json", "msg_", "no_text")
            ):
                self.malformed.append(str(refusal))
            return web.json_response({"ok": False, "error": refusal.code}, status=refusal_status)

    async def _misbehave(self, request, fault):
        match fault.kind.removesuffix(" after"):
            case "429":
                raise RateLimited(fault.retry_after)
            case "500":
                return web.Response(status=500, text="<h1>Server error</h1>", content_type="text/html")
            case "bare ok":
                return web.json_response({"ok": True})
            case "hang":
                self._notify()
                await self._healed.wait()
            case "drop":
                pass
            case code:
                raise Refused(code)
        if request.transport:
            request.transport.abort()
        return web.Response()

    async def _on_upload(self, request):
        self._uploads[request.match_info["id"]].content = await request.read()
        return web.Response(text="OK")

    async def _on_file(self, request):
        file = self.sent_files[request.match_info["id"]]
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        self.downloads.append((request.host, token))
        if not self.may_read(file, token):
            return web.Response(text="<!DOCTYPE html><html>Sign in</html>", content_type="text/html")
        if file.moved_to and "moved" not in request.query:
            raise web.HTTPFound(f"{file.moved_to}{request.path}?moved")
        return web.Response(body=file.content)

    async def _on_socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self._sockets.append((socket, request))
        self._notify()
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    self._acked_at[json.loads(frame.data)["envelope_id"]] = time.monotonic()
                    self._notify()
        finally:
            self._sockets.remove((socket, request))
        return socket
