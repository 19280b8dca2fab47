"""Reaching a server, and what is said when that fails."""

import contextlib
import socket
import socketserver
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests import stores
from tests.storage.falkordb import servers
from tests.storage.falkordb.proxy import Proxy, self_signed
from tests.storage.falkordb.servers import HOST
from threadgraph.errors import EngineError, InputError
from threadgraph.storage.falkordb import server as engine_server

PASSWORD = "hunter/2@#?:%,"


def round_trip(memory):
    memory.say("hello", body="Over the wire.")
    return stores.bodies(memory, "hello") == ["Over the wire."]


def test_a_password_is_needed_and_never_shown(tmp_path, checkout):
    with servers.running(tmp_path / "server", requirepass=PASSWORD) as server:
        place = f"{HOST}:{server.port}"
        memory = checkout("a", f"redis://:{quote(PASSWORD, safe='')}@{place}")
        assert round_trip(memory)
        assert memory.stats().address == f"redis://{place}"
        for url in (server.url, f"redis://:hunter@{place}", f"{server.url}?password=hunter"):
            with pytest.raises(EngineError, match="refused the user or password") as refusal:
                checkout("b", url).list()
            assert "hunter" not in str(refusal.value)


def test_a_user_needs_only_the_graph_commands(tmp_path, checkout):
    users = "user team on >pw ~* +graph.query +graph.ro_query\nuser idle on >pw ~*"
    with servers.running(tmp_path / "server", config=users) as server:
        memory = checkout("a", f"falkor://team:pw@{HOST}:{server.port}")
        assert round_trip(memory)
        assert memory.search("wire").results
        health = memory.check_health()
        assert health.healthy
        assert any("durability was not checked" in note for note in health.notes)
        with pytest.raises(EngineError, match="needs the GRAPH commands"):
            checkout("b", f"redis://idle:pw@{HOST}:{server.port}").list()


@pytest.mark.parametrize(
    "form",
    [
        "{place}",
        "http://{place}",
        "redis://{place}x",
        "redis://[{place}",
        "redis://{place},",
        "redis://{place}/graph",
        "redis://{place}?hunter=2",
        # What stands before the bare sign would pass for a host and a port.
        "redis://{place}/hunter@{place}",
        "redis://{place}#hunter@{place}",
        "redis://{place}?hunter@{place}",
        "redis://{place}?x=hunter@{place}",
    ],
)
def test_an_unusable_url_is_refused_without_being_repeated(form, server, checkout):
    with pytest.raises(InputError, match="THREADGRAPH_URL") as refusal:
        checkout("a", form.format(place=f"{HOST}:{server.port}")).list()
    assert "hunter" not in str(refusal.value)


def test_tls_checks_the_certificate_and_its_name(tmp_path, server, checkout):
    """The embedded binaries are built without TLS, so a proxy ends it."""
    context, certificate = self_signed(tmp_path)
    with Proxy(server.port, tls=context) as proxy:
        url = f"rediss://{HOST}:{proxy.port}"
        assert round_trip(checkout("a", f"{url}?ssl_ca_certs={certificate}"))
        with pytest.raises(EngineError, match="ssl_ca_certs=FILE"):
            checkout("b", url).list()
        with pytest.raises(EngineError, match="rediss:// is for TLS"):
            checkout("b", proxy.url).list()
    context, certificate = self_signed(tmp_path, "127.0.0.2")
    with Proxy(server.port, tls=context) as proxy, pytest.raises(EngineError, match="mismatch"):
        checkout("b", f"rediss://{HOST}:{proxy.port}?ssl_ca_certs={certificate}").list()


def test_a_unix_socket(tmp_path_factory, checkout):
    folder = tmp_path_factory.mktemp("s")
    with servers.running(folder / "server", unixsocket=folder / "s"):
        assert round_trip(checkout("a", f"unix://{folder}/s"))


def test_a_sentinel_leads_to_its_primary(tmp_path, server, checkout):
    watch = f"sentinel monitor team {HOST} {server.port} 1"
    with servers.Server(tmp_path / "sentinel", module=None, config=watch) as sentinel:
        assert round_trip(checkout("a", sentinel.start("--sentinel").url))
    assert stores.bodies(checkout("b", server.url), "hello") == ["Over the wire."]


def test_a_server_that_is_down_is_an_error_and_nothing_is_written(cold_cli, tmp_path, monkeypatch):
    with servers.reserved_port() as closed:
        place = f"{HOST}:{closed.getsockname()[1]}"
        monkeypatch.setenv("THREADGRAPH_URL", f"redis://:hunter@{place}")
        said = cold_cli("say", "hello", "--title", "T", "--body", "Lost?", expect=1).stderr
    assert f"Cannot reach FalkorDB at redis://{place}" in said
    assert "hunter" not in said
    assert not stores.files_holding(tmp_path, "Lost?")
    assert not (tmp_path / "threads" / ".threadgraph" / "engine").exists()


def test_a_server_that_accepts_and_says_nothing_is_tried_once(checkout):
    with socket.create_server((HOST, 0)) as silent:
        url = f"redis://{HOST}:{silent.getsockname()[1]}?socket_connect_timeout=0.2"
        with pytest.raises(EngineError, match="Timeout"):
            checkout("a", url).list()
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_a_port_that_is_not_falkordb(tmp_path, checkout):
    with (
        servers.running(tmp_path / "plain", module=None) as plain,
        pytest.raises(EngineError, match="without the FalkorDB module"),
    ):
        checkout("a", plain.url).list()

    class Website(socketserver.BaseRequestHandler):
        def handle(self):
            with contextlib.suppress(OSError):
                while self.request.recv(1024):
                    self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socketserver.TCPServer((HOST, 0), Website) as website:
        threading.Thread(target=website.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(EngineError, match="Check the port"):
            checkout("a", f"redis://{HOST}:{website.server_address[1]}").list()
        website.shutdown()


def test_a_server_that_refuses_writes_says_why(tmp_path, checkout):
    with servers.running(tmp_path / "server") as server, servers.reserved_port() as primary:
        memory = checkout("a", server.url)
        assert round_trip(memory)
        server.client.config_set("maxmemory", 1)
        with pytest.raises(EngineError, match="out of memory"):
            memory.say("hello", body="Too much.")
        server.client.config_set("maxmemory", 0)
        server.client.replicaof(*primary.getsockname())
        with pytest.raises(EngineError, match="is a replica"):
            memory.say("hello", body="Wrong one.")
        assert stores.bodies(memory, "hello") == ["Over the wire."]


def test_one_memory_outlives_a_restart_of_its_server(tmp_path, checkout, monkeypatch):
    monkeypatch.setattr(engine_server, "CONNECT_SECONDS", 0.2)
    with servers.running(tmp_path / "server") as server:
        memory = checkout("a", server.url)
        assert round_trip(memory)
        server.kill()
        with pytest.raises(EngineError, match="Cannot reach"):
            memory.list()
        server.start()
        assert stores.bodies(checkout("b", server.url), "hello") == ["Over the wire."]
        assert memory.say("hello", body="Again.").index == 1


def test_a_full_queue_is_waited_out(tmp_path, checkout):
    slow = "UNWIND range(1, 100000) AS n RETURN count(n)"
    with servers.running(tmp_path / "server", module="MAX_QUEUED_QUERIES 1") as server:
        memory = checkout("a", server.url)
        assert round_trip(memory)
        with ThreadPoolExecutor(12) as pool:
            tables = list(pool.map(memory.cypher, [slow] * 12))
        assert [table.rows for table in tables] == [[[100000]]] * 12
        assert "errorstat_Max" in server.client.info("errorstats")


@pytest.mark.embedded
def test_a_slow_reply_is_waited_for(server, checkout):
    """Read from the client's settings, as a real wait would take the time that it is about."""
    for url, seconds in [
        (server.url, 120),
        (f"{server.url}?socket_timeout=600", 600),
    ]:
        client = checkout("a", url)._workspace.graph.connection._connected()
        assert client.connection_pool.connection_kwargs["socket_timeout"] == seconds
