"""A command that is handed to a warm runner behaves as one in a process of its own."""

import os
import pty
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.running import PROGRAM, Cli, runner_pids, wait_until
from tests.stores import bodies, git, new_repository, write_thread
from threadgraph.daemon import control
from threadgraph.launcher import handover

pytestmark = pytest.mark.embedded
SAY = ("say", "api", "--title", "T", "--body")


@pytest.fixture
def warm(tmp_path, monkeypatch):
    monkeypatch.delenv("THREADGRAPH_WARM")
    cli = Cli(tmp_path)
    cli.warm_up()
    return cli


def loads_the_library(*arguments):
    command = [sys.executable, "-X", "importtime", PROGRAM, *arguments]
    return b"pydantic" in subprocess.run(command, capture_output=True, check=True).stderr


def start_waiting_for_input(cli):
    """A command that a runner has taken. It fills the pipe, so the runner must be reading."""
    waiting = cli.start(*SAY, "-")
    waiting.stdin.write(b"x" * 200_000)
    waiting.stdin.flush()
    return waiting


def test_the_caller_loads_nothing_unless_the_setting_is_off(warm, monkeypatch):
    assert not loads_the_library("list")
    monkeypatch.setenv("THREADGRAPH_WARM", "off")
    assert loads_the_library("list")


def test_each_command_has_its_callers_folder_environment_and_umask(warm, tmp_path, monkeypatch):
    code = new_repository(tmp_path / "code")
    git(code, "checkout", "-qb", "feature")
    (code / "body.txt").write_text("from the caller's folder")
    monkeypatch.setenv("THREADGRAPH_AGENT", "Scribe")
    entry = warm.json(*SAY, "@body.txt", "--threads-dir", "../threads", cwd=code)
    assert (entry["agent"], entry["code_branch"]) == ("Scribe (dev)", "feature")
    assert entry["body"] == "from the caller's folder"

    monkeypatch.delenv("THREADGRAPH_AGENT")
    assert warm.json(*SAY, "b")["agent"] == "Test (dev)"
    assert warm.start("init-thread", "private", umask=0o077).wait() == 0
    assert stat.S_IMODE((tmp_path / "threads/private.md").stat().st_mode) == 0o600


def test_a_terminal_is_seen_as_one(warm):
    controller, terminal = pty.openpty()
    warm(*SAY, "b")
    assert warm.start("list", stdout=terminal).wait() == 0
    assert b"TOPIC" in os.read(controller, 1000)
    assert "TOPIC" not in warm("list").stdout


def test_a_pipe_gets_the_path_and_stderr_the_id(warm):
    done = warm(*SAY, "b")
    assert Path(done.stdout.strip()).is_file()
    assert warm.json("read-entry", done.stderr.split()[2].strip(",."))["body"] == "b"


def test_a_slow_command_blocks_no_other_and_ctrl_c_ends_it(warm, memory):
    waiting = start_waiting_for_input(warm)
    warm(*SAY, "meanwhile")
    waiting.send_signal(signal.SIGINT)
    assert waiting.wait() == 130
    assert b"Traceback" not in waiting.communicate()[1]
    assert bodies(memory, "api") == ["meanwhile"]


def test_a_killed_runner_is_reported_and_replaced(warm, memory, threads_dir):
    waiting = start_waiting_for_input(warm)
    os.kill(runner_pids()[0], signal.SIGKILL)
    assert waiting.wait() == 1
    assert b"was killed" in waiting.communicate()[1]
    warm(*SAY, "afterwards")
    assert bodies(memory, "api") == ["afterwards"]
    wait_until(lambda: not loads_the_library("list"))


def test_the_first_command_after_idling_still_tells_of_a_rebuild(warm, memory, threads_dir):
    memory.say("api", body="b")
    memory.stop()
    for path in (threads_dir / ".threadgraph/engine").rglob("*.rdb"):
        path.write_bytes(b"REDIS0012 not a snapshot")
    done = warm("list")
    assert ("api.md" in done.stdout, done.stderr.count("would not load")) == (True, 1)


def test_another_version_is_not_served(warm, monkeypatch):
    monkeypatch.setattr(handover, "__version__", "99.0")
    assert handover.start_warm(["list"], [0, 1, 2]) is None


def test_a_runner_ends_with_a_store_that_it_held(warm, tmp_path):
    write_thread(tmp_path / "threads", "api", [f"Note {number}." for number in range(80)])
    warm("search", "note")
    assert runner_pids()
    control.stop(tmp_path / "threads/.threadgraph")
    wait_until(lambda: not runner_pids())
    assert "Note 7." in warm("search", "note 7").stdout


def test_init_leaves_a_runner(tmp_path, monkeypatch):
    monkeypatch.delenv("THREADGRAPH_WARM")
    Cli(new_repository(tmp_path / "code"))("init", "--yes", "--no-agents")
    assert runner_pids()
