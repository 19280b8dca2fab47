"""What every request passes through before a route sees it, or a byte of its body is read."""

import json
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from threadgraph.http import logs
from threadgraph.http.access import Callers, Owner, Sites
from threadgraph.http.problems import Refusal
from threadgraph.text import notices
from threadgraph.text.messages import as_json_key
from threadgraph.values import limits

_POLLED = "/v1/revision"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class RequestGuard:
    """`open_paths` need no token. Every other path does, whether or not it has a route."""

    def __init__(
        self,
        app: ASGIApp,
        *,
        sites: Sites,
        callers: Callers | Owner,
        open_paths: set[str],
        paths: set[str],
    ) -> None:
        self._app, self._sites, self._callers = app, sites, callers
        self._open_paths, self._paths = open_paths, paths | open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        with notices.collected() as warnings:
            await self._serve(scope, receive, send, warnings)

    async def _serve(self, scope: Scope, receive: Receive, send: Send, warnings: list[str]) -> None:
        started, status = time.perf_counter(), 0

        async def reply(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if warnings:
                    headers["Threadgraph-Warnings"] = json.dumps(
                        notices.in_brief(warnings, as_json_key)
                    )
            await send(message)

        try:
            await self._app(scope, await self._admit(scope, receive), reply)
        except Refusal as refusal:
            await refusal.response()(scope, receive, reply)
        except ClientDisconnect:
            pass
        except Exception:
            logs.service.exception("A request failed. This is a bug.")
            if not status:
                bug = Refusal(500, "bug", "This is a bug. The server's log shows where it is.")
                await bug.response()(scope, receive, reply)
        self._log(scope, status, time.perf_counter() - started)

    async def _admit(self, scope: Scope, receive: Receive) -> Receive:
        self._sites.check(Headers(scope=scope))
        if scope["path"] in self._open_paths:
            return receive
        scope["auth"] = self._callers.grant_for(Request(scope))
        waiting = [{"type": "http.request", "body": await _json_body(Request(scope, receive))}]

        async def again() -> Message:
            return waiting.pop() if waiting else await receive()

        return again

    def _log(self, scope: Scope, status: int, seconds: float) -> None:
        # A mistyped path may hold a token, and a query string holds what was searched for.
        path = scope["path"] if scope["path"] in self._paths else "(no route)"
        caller = f"{grant.name} {grant.tenant}" if (grant := scope.get("auth")) else "- -"
        if status != 200 or not (path in self._open_paths or path == _POLLED):
            method = scope["method"][:10]
            logs.service.info("%s %s %s %d %.0f ms", caller, method, path, status, seconds * 1000)


async def _json_body(request: Request) -> bytes:
    too_large = Refusal(413, "limit", "The request body is over the limit of 8 MiB. Split it.")
    if int(request.headers.get("content-length", 0)) > limits.HTTP_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.HTTP_BODY_BYTES:
            raise too_large
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if body and media_type != "application/json":
        raise Refusal(415, "input", "Send the body with `Content-Type: application/json`.")
    return bytes(body)
