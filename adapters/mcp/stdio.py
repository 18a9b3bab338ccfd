"""MCP on standard input and output, for one person."""

from mcp.server.stdio import stdio_server

from adapters.mcp.server import build_server
from bot.calls.caller import ToolCaller
from bot.tools.actor import Actor


async def serve_stdio(caller: ToolCaller, actor: Actor) -> None:
    """Until the input ends. Meanwhile the SDK sends whatever else is printed to standard error."""
    server = build_server(caller, lambda: actor)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
