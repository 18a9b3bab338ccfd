"""MCP over HTTP at /mcp. Every request needs a person's token, and acts as that person."""

import asyncio
from ipaddress import ip_address
from socket import socket
from urllib.parse import urlsplit

import uvicorn
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import AnyHttpUrl

from adapters.mcp.server import build_server
from bot.calls.caller import ToolCaller
from bot.calls.token_gate import TokenGate
from bot.tools.actor import Actor

_LOOPBACK_HOSTS = ("127.0.0.1:*", "localhost:*", "[::1]:*")
_STOP_SECONDS = 15


class _Verifier:
    def __init__(self, gate: TokenGate) -> None:
        self._gate = gate

    async def verify_token(self, token: str) -> AccessToken | None:
        actor = await asyncio.to_thread(self._gate.actor_of, token)
        if actor is None:
            return None
        return AccessToken(token=token, client_id=actor.person.owner, scopes=[])


def url_of(listener: socket) -> str:
    host, port = listener.getsockname()[:2]
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}/mcp"


def http_server(
    caller: ToolCaller, gate: TokenGate, listener: socket, public_url: str | None = None
) -> uvicorn.Server:
    """Run it with `sockets=[listener]`. It keeps no sessions, so there may be replicas."""

    def current_actor() -> Actor:
        access = get_access_token()
        assert access, "the SDK lets no request through without a token"
        return gate.admit(access.token)

    # The SDK wants an issuer. With no resource URL it advertises none, so clients try no OAuth.
    auth = AuthSettings(issuer_url=AnyHttpUrl(url_of(listener)), resource_server_url=None)
    app = build_server(caller, current_actor).streamable_http_app(
        stateless_http=True,
        json_response=True,
        auth=auth,
        token_verifier=_Verifier(gate),
        transport_security=_allowed_hosts(listener, public_url),
    )
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=_STOP_SECONDS)
    return uvicorn.Server(config)


def _allowed_hosts(listener: socket, public_url: str | None) -> TransportSecuritySettings:
    hosts = [*_LOOPBACK_HOSTS, urlsplit(url_of(listener)).netloc]
    origins = [f"http://{host}" for host in hosts]
    if public_url:
        public = urlsplit(public_url)
        hosts.append(public.netloc)
        origins.append(f"{public.scheme}://{public.netloc}")
    # Open to a network, and with no public address set, it cannot know the names that it goes by.
    knows_its_names = bool(public_url) or ip_address(listener.getsockname()[0]).is_loopback
    return TransportSecuritySettings(
        allowed_hosts=hosts, allowed_origins=origins, validate_host=knows_its_names
    )
