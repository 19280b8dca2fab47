"""Many stores and callers on one machine: what they share, and what they must not."""

import os
import resource
import shlex
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests import stores
from tests.running import PROGRAM, processes_of, runner_pids, wait_until
from threadgraph import InputError, LimitError, ModelError
from threadgraph.daemon import control
from threadgraph.enrich.inference import download
from threadgraph.errors import TimeLimitError
from threadgraph.system import user

pytestmark = pytest.mark.embedded
SAY = ("say", "a", "--title", "T", "--body")
ENDLESS = "RETURN reduce(s=0, x IN range(1,60000) | s + reduce(t=0, y IN range(1,60000) | t+1))"


def in_own_mounts(script):
    command = ["unshare", "--mount", "--map-root-user", "sh", "-c"]
    if subprocess.run(shlex.join([*command, "true"]), shell=True).returncode:
        pytest.skip("this machine allows no mount namespace")
    return subprocess.run([*command, script], capture_output=True, text=True, timeout=50)


def test_stores_and_programs_share_one_runner_and_one_model(
    with_model, monkeypatch, cold_cli, open_memory, tmp_path
):
    monkeypatch.delenv("THREADGRAPH_WARM")
    cold_cli.warm_up()
    for name in ("one", "two"):
        cold_cli(*SAY, "The kiln burns propane.", "--threads-dir", name)
        assert "propane" in cold_cli("search", "fuel", "--semantic", "--threads-dir", name).stdout
    assert open_memory(tmp_path / "one").search("fuel", semantic=True).results
    workers = control.running_pids(Path(user.state_folder()))
    with_runtime = [
        name
        for name, pid in workers.items()
        if "onnxruntime" in Path(f"/proc/{pid}/maps").read_text()
    ]
    assert (with_runtime, len(runner_pids())) == (["model"], 1)


def test_daemons_that_started_together_end_apart(monkeypatch, cold_cli, tmp_path):
    monkeypatch.delenv("THREADGRAPH_WARM")
    cold_cli(*SAY, "Propane.")
    cold_cli("stop")
    assert "Propane" in cold_cli("read", "a").stdout
    states = [tmp_path / "threads/.threadgraph", Path(user.state_folder())]
    of_store, of_user = (control.running_pids(each)["daemon"] for each in states)
    assert Path(f"/proc/{of_store}/cmdline").read_text() == (
        Path(f"/proc/{of_user}/cmdline").read_text()
    )
    os.killpg(os.getpgid(of_store), signal.SIGKILL)
    wait_until(lambda: not control.running_pids(states[0]))
    assert control.running_pids(states[1])["daemon"] == of_user


def test_nothing_is_left_after_the_idle_time(with_model, monkeypatch, cold_cli, tmp_path):
    monkeypatch.delenv("THREADGRAPH_WARM")
    monkeypatch.setenv("THREADGRAPH_IDLE_SECONDS", "1")
    cold_cli(*SAY, "Propane.")
    cold_cli("search", "fuel")
    wait_until(lambda: not processes_of(tmp_path))
    assert not Path(user.state_folder()).exists()


def test_a_runner_does_not_stand_in_for_a_sandbox(monkeypatch, cold_cli, memory, tmp_path):
    monkeypatch.delenv("THREADGRAPH_WARM")
    cold_cli.warm_up()
    (tmp_path / "own").mkdir()
    hidden = "mount -t tmpfs tmpfs own && echo Plan > own/p.md"
    in_own_mounts(f"{hidden} && {PROGRAM} {shlex.join(SAY)} @own/p.md")
    assert stores.bodies(memory, "a") == ["Plan\n"]
    sockets = memory.stats().address.rpartition("/")[0].removeprefix("unix://")
    done = in_own_mounts(f"mount -t tmpfs tmpfs {sockets} && chmod 777 {sockets} && {PROGRAM} list")
    assert (done.returncode, "cannot be reached" in done.stderr) == (1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads another process's limits")
def test_the_daemon_keeps_no_limit_of_its_first_caller(memory):
    limit, own = 200_000, resource.getrlimit(resource.RLIMIT_FSIZE)[0]

    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    def file_limits():
        pids = control.running_pids(memory.threads_dir / ".threadgraph")
        return {name: resource.prlimit(pid, resource.RLIMIT_FSIZE)[0] for name, pid in pids.items()}

    subprocess.run([PROGRAM, *SAY, "Short."], preexec_fn=limited, check=True)
    assert file_limits() == {"daemon": limit, "engine": limit}
    memory.say("a", body=(past_the_limit := "x" * 2 * limit))
    assert file_limits() == {"daemon": own, "engine": own}
    assert stores.bodies(memory, "a") == ["Short.", past_the_limit]


def test_a_raw_query_ends_in_time_and_in_memory_and_lets_writers_by(memory):
    memory.say("a", body="One.")
    with ThreadPoolExecutor(1) as pool:
        endless = pool.submit(memory.cypher, ENDLESS, timeout=3)
        sockets = memory._graph.connection.folders()[1]
        wait_until(lambda: list(sockets.glob("*/s")))
        memory.say("a", body="Two.")
        assert not endless.done()
        with pytest.raises(TimeLimitError):
            endless.result()
    with pytest.raises(LimitError, match="512 MiB"):
        memory.cypher("RETURN size(range(1, 60000000))")
    assert memory.cypher("UNWIND range(1, 1) AS n MATCH (e:Entry) RETURN count(e)").rows == [[2]]
    with pytest.raises(InputError, match="read-only"):
        memory.cypher("UNWIND range(1, 2) AS n CREATE ()")


def test_background_work_can_be_paused(monkeypatch, open_memory):
    monkeypatch.delenv("THREADGRAPH_BACKGROUND")
    memory = open_memory()
    memory.pause()
    memory.say("a", body="One.")
    assert (memory.status().background, memory.stats().backlog) == ("paused", 1)
    assert list(control.running_pids(memory.threads_dir / ".threadgraph")) == ["daemon", "engine"]
    memory.pause(undo=True)
    wait_until(lambda: memory.stats().backlog == 0)


def test_a_download_drops_a_stale_token_and_is_not_waited_for(monkeypatch, tmp_path):
    asked, may_end = [], threading.Event()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append("Authorization" in self.headers)
            if not asked[-1]:
                may_end.wait(60)
            self.send_error(401 if asked[-1] else 404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_TOKEN", "expired")
        with pytest.raises(ModelError, match="still being downloaded"):
            download.in_background(0.1)
        wait_until(lambda: asked[:2] == [True, False])
        may_end.set()
        hub.shutdown()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_get_its_parents_replies(memory):
    memory.say("api", body="b")
    child = os.fork()
    is_right = False
    try:
        graph, words = memory._graph, [f"{child} {number}" for number in range(300)]
        is_right = [graph.command("ECHO", each) for each in words] == words
    finally:
        if not child:
            os._exit(not is_right)
    assert (is_right, os.waitpid(child, 0)[1]) == (True, 0)
