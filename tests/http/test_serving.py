"""Starting and stopping: which addresses, with which tokens, and what happens to writes."""

import json
import signal
import socket
from urllib.parse import urlsplit

import pytest
from starlette.datastructures import Headers

from tests import stores
from tests.running import wait_until
from threadgraph.http.access import Sites
from threadgraph.http.problems import Refusal


@pytest.mark.parametrize(
    "flags",
    [("--host", "0.0.0.0"), ("--allow-host", "memory.example"), ("--tokens-file", "mistyped.json")],
)
def test_a_server_meant_for_others_does_not_start_without_a_token(cold_cli, flags):
    assert "create-token" in cold_cli("serve", "--port", 0, *flags, expect=2).stderr


def test_a_port_in_use_is_named(cold_cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in cold_cli("ui", "--port", port, expect=2).stderr


def test_loopback_is_open_until_the_first_token_and_never_again(site, cold_cli):
    server = site.start("serve", "--tenant", "acme")
    assert server.url.startswith("http://127.0.0.1:")
    server.post("say", topic="open", body="no token needed")

    token = cold_cli("create-token", "ada", "--tenant", "acme").stdout.strip()
    server.get("list", expect=401)
    assert server.get("list", token)["threads"][0]["topic"] == "open"

    (file,) = (site.folder / "home").rglob("*.json")
    file.write_text("{ damaged")
    assert str(file) not in server.get("list", token, expect=503)["message"]
    assert str(file) in server.log()
    file.unlink()
    server.get("list", expect=401)
    server.get("list", token, expect=401)


def test_a_store_that_moves_does_not_lose_its_need_for_a_token(site, cold_cli):
    cold_cli("create-token", "ada")
    site.threads_dir.rename(site.folder / "moved")
    refused = cold_cli("serve", "--port", 0, "--threads-dir", "moved", expect=2)
    assert "This store has moved" in refused.stderr
    cold_cli("create-token", "bo", "--threads-dir", "moved")
    site.start("serve", "--threads-dir", "moved").get("list", expect=401)


def test_read_only_outranks_a_token_and_an_allowed_host_is_served(site):
    token = site.token("ada", write=True)
    server = site.serve_with_tokens("--read-only", "--allow-host", "Memory.example")
    server.post("say", token, topic="t", body="b", expect=403)
    for headers in ({"Host": "memory.example"}, {"Origin": "https://memory.example"}):
        assert server.request("GET", "/v1/whoami", token, headers=headers).json()["write"] is False


def test_off_loopback_any_name_is_served_unless_some_are_listed():
    Sites(on_loopback=False).check(Headers({"host": "service:8765"}))
    listed = Sites(on_loopback=False, names=["memory.example"])
    listed.check(Headers({"host": "192.0.2.7:8765"}))
    with pytest.raises(Refusal, match="--allow-host"):
        listed.check(Headers({"host": "service:8765"}))


def test_a_server_whose_engine_is_down_is_alive_but_not_ready(site):
    server = site.start("serve", THREADGRAPH_URL=f"unix://{site.folder}/none.sock")
    assert server.request("GET", "/health").status_code == 200
    ready = server.request("GET", "/ready")
    assert ready.status_code == 503
    assert "none.sock" not in ready.text
    assert server.get("list", expect=503)["code"] == "engine"


def test_shutdown_finishes_a_write_under_way(site):
    server = site.start("serve")
    address = urlsplit(server.url).hostname, urlsplit(server.url).port
    body = json.dumps({"topic": "last", "body": "the last word"}).encode()
    head = (
        "POST /v1/say HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
    )

    def has_stopped_listening():
        with socket.socket() as another:
            return another.connect_ex(address) != 0

    with socket.create_connection(address) as client:
        client.sendall(head.encode())
        assert b"100 Continue" in client.recv(1024)
        server.process.send_signal(signal.SIGTERM)
        wait_until(has_stopped_listening)
        client.sendall(body)
        assert client.recv(1024).startswith(b"HTTP/1.1 200")
    assert server.process.wait(120) == 0
    lines = stores.read_jsonl(stores.thread_folder(site.threads_dir, "last") / "entries.jsonl")
    assert [line["body"] for line in lines] == ["the last word"]
