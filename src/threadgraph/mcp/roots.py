"""Asking a client which folders it works in."""

import contextlib
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext

_SECONDS = 3
_KEY = "roots"


async def client_roots(
    context: ServerRequestContext[Any], call: types.CallToolRequestParams
) -> list[Path] | types.InputRequiredResult:
    """Ask for the roots. Since July 2026 the question is a result, and the client calls again."""
    session, answer = context.session, (call.input_responses or {}).get(_KEY)
    if session.client_capabilities is None or session.client_capabilities.roots is None:
        return []
    if session.can_send_request:
        with anyio.move_on_after(_SECONDS), contextlib.suppress(MCPError, ValueError):
            answer = await session.send_request(types.ListRootsRequest(), types.ListRootsResult)
    elif call.input_responses is None:
        return types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()})
    roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
    uris = (urlsplit(str(each.uri)) for each in roots)
    return [Path(unquote(each.path)) for each in uris if each.scheme == "file"]
