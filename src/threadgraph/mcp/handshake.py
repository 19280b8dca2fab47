"""Answering a client's first requests from a recording, before the SDK has loaded.

That takes over half a second, and some clients send their first prompt without waiting for tools.
`make reference` records the real server's answers in handshake.json.
"""

import json
import os

RECORDING = os.path.join(os.path.dirname(__file__), "handshake.json")
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"

unread: list[bytes] = []
"""The lines that the server must still be given."""
answered: list[object] = []
"""The ids among them whose answers the client has."""


def answer(arguments: list[str]) -> None:
    """Answer requests until the tools are listed, or something else is asked."""
    if not set(arguments[1::2]) <= {"--threads-dir", "--agent"} or len(arguments) % 2 == 0:
        return
    with open(RECORDING, encoding="utf-8") as file:
        recorded = json.load(file)
    version = method = None
    while method != "tools/list" and not os.isatty(0) and (line := _read_line()):
        unread.append(line)
        try:
            request = json.loads(line)
            method, given = request["method"], request.get("params") or {}
            if method == "notifications/initialized":
                continue
            version = given.get("protocolVersion") or given.get("_meta", {}).get(
                VERSION_KEY, version
            )
            result = recorded["answers"][f"{method} {version}"]
            tools = {"tools": recorded["tools"]} if method == "tools/list" else {}
            reply = {"jsonrpc": "2.0", "id": request["id"], "result": result | tools}
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return
        print(json.dumps(reply), flush=True)
        answered.append(request["id"])


def _read_line() -> bytes:
    """Read a line a byte at a time, as what follows it belongs to the server."""
    line = bytearray()
    while not line.endswith(b"\n") and (byte := os.read(0, 1)):
        line += byte
    return bytes(line)
