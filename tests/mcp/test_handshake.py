"""The recorded handshake is the real server's. `make reference` records it again."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from tests.running import PROGRAM
from threadgraph.mcp import handshake

CLIENT = {"name": "test", "version": "1"}


def requests_of(version):
    if version in MODERN_PROTOCOL_VERSIONS:
        about = {"protocolVersion": version, "clientInfo": CLIENT, "clientCapabilities": {}}
        given = {"_meta": {f"io.modelcontextprotocol/{key}": v for key, v in about.items()}}
        return [("server/discover", given), ("tools/list", given)]
    hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": CLIENT}
    return [("initialize", hello), ("notifications/initialized", {}), ("tools/list", {})]


def exchange(command, requests):
    """The results by method, and what else was printed."""
    results = {}
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, text=True) as server:
        for number, (method, given) in enumerate(requests):
            key = {} if method.startswith("notifications") else {"id": number}
            sent = {"jsonrpc": "2.0", "method": method, "params": given} | key
            print(json.dumps(sent), file=server.stdin, flush=True)
            if key:
                reply = json.loads(server.stdout.readline())
                assert reply["id"] == number
                results[method] = reply["result"]
        return results, server.communicate()


def record():
    # With this flag the recording is not used.
    real = [PROGRAM, "mcp", "--tenant", "default"]
    versions = (*HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS)
    with ThreadPoolExecutor() as pool:
        found = [*pool.map(lambda version: exchange(real, requests_of(version))[0], versions)]
    tools, *others = (results["tools/list"].pop("tools") for results in found)
    assert all(each == tools for each in others)
    answers = {
        f"{method} {version}": result
        for version, results in zip(versions, found, strict=True)
        for method, result in results.items()
    }
    return {"answers": answers, "tools": tools}


def test_the_recording_is_current():
    assert json.loads(Path(handshake.RECORDING).read_text()) == record()


def test_the_server_goes_on_from_the_recording_and_repeats_no_answer():
    call = ("tools/call", {"name": "say", "arguments": {"topic": "a", "body": "b"}})
    requests = [*requests_of(HANDSHAKE_PROTOCOL_VERSIONS[-1]), call]
    results, (rest, _) = exchange([sys.executable, "-m", "threadgraph", "mcp"], requests)
    assert "Saved" in results["tools/call"]["content"][0]["text"]
    assert rest == ""


if __name__ == "__main__":
    Path(handshake.RECORDING).write_text(json.dumps(record(), indent=1) + "\n")
