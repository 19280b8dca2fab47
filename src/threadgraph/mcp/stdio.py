"""Serving on standard input and output, from where `handshake` left off."""

import io
import sys
from typing import Any

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from threadgraph.mcp import handshake


class _Input(io.TextIOBase):
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        line = handshake.unread.pop(0) if handshake.unread else sys.stdin.buffer.readline()
        return line.decode(errors="replace")


def serve(server: Server[Any]) -> None:
    """Serve until the client closes standard input."""
    anyio.run(_serve, server)


async def _serve(server: Server[Any]) -> None:
    given: Any = anyio.wrap_file(_Input())  # type: ignore[arg-type]
    replies, to_pass_on = anyio.create_memory_object_stream[SessionMessage]()
    async with stdio_server(given) as (incoming, outgoing), anyio.create_task_group() as tasks:

        async def pass_on() -> None:
            async with outgoing, to_pass_on:
                async for each in to_pass_on:
                    key = getattr(each.message, "id", None)
                    if key in handshake.answered and not hasattr(each.message, "method"):
                        handshake.answered.remove(key)
                    else:
                        await outgoing.send(each)

        tasks.start_soon(pass_on)
        async with replies:
            await server.run(incoming, replies, server.create_initialization_options())
