"""The embedded engine starts by itself, and recovers by itself."""

import json
import os
import shutil
import signal
import stat
import subprocess

import pytest

from tests.running import PROGRAM, is_running, wait_until
from tests.stores import bodies
from threadgraph import EngineError, FormatError
from threadgraph.daemon import binaries, control, embedded
from threadgraph.storage.sync import migrations
from threadgraph.system import address

pytestmark = pytest.mark.embedded


def pids_of(memory):
    return control.running_pids(memory.threads_dir / ".threadgraph")


def address_of(memory):
    return address.look_up(str(memory.threads_dir / ".threadgraph"))


def wait_for_the_end(pids):
    wait_until(lambda: not any(map(is_running, pids.values())))


@pytest.mark.parametrize("victims", [["engine"], ["daemon"], ["daemon", "engine"]])
def test_a_write_outlives_a_kill_without_the_mirrors_help(memory, threads_dir, victims):
    memory.say("api", body="acknowledged")
    shutil.rmtree(threads_dir / "graph")
    (threads_dir / "api.md").unlink()
    pids = pids_of(memory)
    for victim in victims:
        os.kill(pids[victim], signal.SIGKILL)
    wait_until(lambda: not is_running(pids["engine"]))
    assert bodies(memory, "api") == ["acknowledged"]


def test_a_stale_address_or_a_cleared_temporary_folder_is_got_over(memory, threads_dir):
    memory.say("api", body="one")
    pids = pids_of(memory)
    shutil.rmtree(address_of(memory).sockets)
    memory.close()
    memory.say("api", body="two")
    wait_for_the_end(pids)
    memory.stop()
    (threads_dir / ".threadgraph/address").write_bytes(b"\xff not an address")
    assert bodies(memory, "api") == ["one", "two"]


def test_a_moved_a_copied_and_a_deleted_folder(memory, open_memory, threads_dir, tmp_path):
    memory.say("api", body="one")
    pids = pids_of(memory)
    moved = open_memory(threads_dir.rename(tmp_path / "moved"))
    moved.say("api", body="two")
    wait_for_the_end(pids)
    assert not threads_dir.exists()

    copied = open_memory(shutil.copytree(moved.threads_dir, tmp_path / "copied"))
    copied.say("api", body="only in the copy")
    assert bodies(moved, "api") == ["one", "two"]
    assert bodies(copied, "api") == ["one", "two", "only in the copy"]

    pids = pids_of(moved)
    shutil.rmtree(moved.threads_dir)
    wait_for_the_end(pids)
    assert not moved.threads_dir.exists()
    assert moved.list().threads == []


def test_a_long_path_with_spaces_and_quotes(open_memory, tmp_path):
    memory = open_memory(tmp_path / ("a long name " * 10) / ('it\'s "é" ' * 12) / "threads")
    memory.say("api", body="mixer")
    assert len(str(memory.threads_dir)) > 200
    assert memory.search("mixer", mode="keyword").total == 1
    assert memory.check_health().healthy


def test_socket_and_data_are_private_and_every_write_is_synced(memory, threads_dir):
    memory.say("api", body="b")
    found = address_of(memory)
    for path in (found.sockets, found.engine_socket, threads_dir / ".threadgraph"):
        assert stat.S_IMODE(os.stat(path).st_mode) & 0o077 == 0
    wanted = {"appendonly": "yes", "appendfsync": "always", "port": "0"}
    assert memory._workspace.graph.server_settings(*wanted) == wanted


def test_stop_leaves_nothing_behind(memory):
    memory.say("api", body="b")
    pids, sockets = pids_of(memory), address_of(memory).sockets
    assert memory.stop().stopped
    assert not is_running(pids["engine"])
    assert not os.path.exists(sockets)
    wait_for_the_end(pids)
    assert not memory.stop().stopped


def test_an_idle_daemon_exits_and_comes_back(monkeypatch, open_memory):
    monkeypatch.setenv("THREADGRAPH_IDLE_SECONDS", "1")
    memory = open_memory()
    memory.say("api", body="b")
    wait_for_the_end(pids_of(memory))
    assert bodies(memory, "api") == ["b"]


def test_a_newer_version_replaces_the_daemon(memory):
    memory.say("api", body="b")
    pids, found = pids_of(memory), address_of(memory)
    address.publish(
        str(memory.threads_dir / ".threadgraph"),
        address.DaemonAddress(found.sockets, "0.0.1", found.pid),
    )
    memory.close()
    assert bodies(memory, "api") == ["b"]
    assert pids_of(memory)["daemon"] != pids["daemon"]
    wait_for_the_end(pids)


def test_the_daemon_holds_none_of_its_callers_pipes(tmp_path):
    reading, writing = os.pipe()
    subprocess.run([PROGRAM, "list"], capture_output=True, pass_fds=[writing], timeout=120)
    os.close(writing)
    os.set_blocking(reading, False)
    assert control.running_pids(tmp_path / "threads/.threadgraph")
    assert os.read(reading, 1) == b""


def test_versions_are_recorded_and_a_newer_schema_is_refused(memory, threads_dir):
    memory.say("api", body="b")
    versions = memory.stats().versions
    recorded = json.loads((threads_dir / ".threadgraph/engine.json").read_text())
    assert recorded["version"] == versions["engine"] != "unknown"
    in_graph = memory.cypher("MATCH (s:Store) RETURN s.schema, s.engine").rows
    assert in_graph == [[migrations.SCHEMA, versions["engine"]]]
    graph = memory._workspace.graph
    graph.connection.query(graph.name, "MATCH (s:Store) SET s.schema = 99", {}, write=True)
    with pytest.raises(FormatError, match="Upgrade Threadgraph"):
        memory.say("api", body="c")


@pytest.mark.parametrize(
    ("program", "advice"),
    [
        ("#!/bin/sh\necho 'libgomp.so.1: cannot open shared object file'; exit 1", "libgomp1"),
        ("\x7fELF for another machine", "do not run on"),
    ],
)
def test_an_engine_that_cannot_start_says_what_to_do(tmp_path_factory, program, advice):
    state = tmp_path_factory.mktemp("state")
    server = state / "redis-server"
    server.write_text(program)
    server.chmod(0o755)
    (state / "engine").mkdir()
    (state / "engine/data").write_text("kept")
    engine = embedded.EmbeddedEngine(state, str(state / "socket"))
    with pytest.raises(EngineError, match=f"{advice}.*THREADGRAPH_URL"):
        engine.start(binaries.Binaries(binaries.DEFAULT, str(server), "module"))
    assert (state / "engine/data").read_text() == "kept"
    assert not list(state.glob("engine-unloadable-*"))
