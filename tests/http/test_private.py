"""Who can read a private conversation: under `ui` its owner alone, and under `serve` nobody."""

import contextlib
import os
import pty
import subprocess
import sys

import httpx
import pytest

from tests import stores
from tests.http.serving import Site
from tests.http.test_grants import EVERY, GETS
from tests.running import PROGRAM, wait_until

WORD = "ocelot"
# A server's graph never takes private conversations.
pytestmark = pytest.mark.embedded


@pytest.fixture(scope="module")
def site(tmp_path_factory, server_url):
    with contextlib.closing(Site(tmp_path_factory.mktemp("private"), server_url)) as site:
        site.run("say", "plan", "--title", "Cache", "--body", "Redis.", "--entry-id", "first")
        # This one has opened the store before anything in it is private.
        site.served = site.start("serve")
        site.served.get("list")
        said = {"role": "user", "content": f"The {WORD} service uses Redis. See src/cache.py."}
        turn = {
            "type": "user",
            "sessionId": "s",
            "parentUuid": None,
            "timestamp": "2026-01-01T00:00:00Z",
        }
        stores.write_jsonl(site.folder / "chat.jsonl", [turn | {"message": said}])
        site.run("import", "chat.jsonl")
        site.run("consolidate")
        site.ui = site.start("ui")
        yield site


def replies(server, token=None, headers=None):
    """Of every route, and of an MCP tool."""
    for verb, given in EVERY.items():
        given = {"query": "MATCH (n) RETURN n"} if verb == "cypher" else given
        method, part = ("GET", "params") if verb in GETS else ("POST", "json")
        yield server.request(method, f"/v1/{verb}", token, headers=headers, **{part: given})
    tool = {"name": "search", "arguments": {"query": "redis"}}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": tool}
    accept = {"Accept": "application/json, text/event-stream"} | (headers or {})
    yield server.request("POST", "/mcp", token, headers=accept, json=call)


def test_ui_answers_only_to_its_secret(site):
    ui = site.ui
    with httpx.Client(trust_env=False) as browser:
        assert "set-cookie" not in browser.get(f"{ui.page}é").headers
        entered = browser.get(ui.page)
        assert WORD in browser.get(f"{ui.url}/v1/search?query=redis").text
        (name,) = browser.cookies
    assert (entered.headers["location"], entered.headers["referrer-policy"]) == (
        "./",
        "no-referrer",
    )
    for token, headers in ((None, {}), (ui.secret[:-1], {"Cookie": f"{name}={ui.secret[:-1]}"})):
        assert {each.status_code for each in replies(ui, token, headers)} == {401}
    for path in ("/", "/health", "/ready", "/openapi.json"):
        assert WORD not in ui.request("GET", path).raise_for_status().text
    assert ui.secret not in ui.log()


def test_serve_gives_no_private_text_to_anyone(site):
    *_, by_tool = found = list(replies(site.served))
    assert "Cache" in by_tool.text
    assert not [each.url for each in found if WORD in f"{each.text} {each.headers}".lower()]
    assert WORD in str(site.ui.get("search", site.ui.secret, query="redis"))


def test_the_browser_is_given_a_private_file_and_not_the_secret(site):
    seen, browser = site.folder / "seen", site.folder / "browser"
    browser.write_text(
        f"#!{sys.executable}\nimport os, sys\n"
        f"open('part', 'w').write(sys.argv[1]); os.rename('part', {str(seen)!r})\n"
    )
    browser.chmod(0o700)
    terminal, output = pty.openpty()
    environment = site.environment | {"BROWSER": str(browser)}
    with subprocess.Popen(
        [PROGRAM, "ui", "--port", "0"], cwd=site.folder, env=environment, stdout=output
    ) as process:
        try:
            wait_until(seen.exists)
            opener = site.folder / seen.read_text().removeprefix("file://")
            assert opener.stat().st_mode & 0o077 == 0
            assert "/?secret=" in opener.read_text()
        finally:
            process.terminate()
            os.close(terminal)
            os.close(output)
