"""Running the installed `threadgraph` command."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

from threadgraph.daemon import control
from threadgraph.system import address, user

PROGRAM = str(Path(sys.executable).with_name("threadgraph"))


def wait_until(condition, seconds=60):
    """The condition's first true value. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def is_running(pid):
    """A process that has ended, and that nothing has reaped yet, does not count."""
    status = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return status.strip()[:1] not in (b"", b"Z")


def processes_of(tmp_path):
    """The command lines of the processes that have a test's home folder."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if f"HOME={tmp_path}/home\0".encode() in (folder / "environ").read_bytes():
                found.append((folder / "cmdline").read_text().replace("\0", " "))
    return found


class Cli:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, expect=0, stdin=b"", cwd=None):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=cwd or self.folder,
            timeout=300,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == expect, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        assert "This is a bug" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def start(self, *arguments, **options):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, **streams | options
        )

    def warm_up(self):
        # On a server, a read of an empty store leaves no folder for a runner to belong to.
        (self.folder / "threads" / address.STATE_FOLDER).mkdir(0o700, parents=True, exist_ok=True)
        self("list")
        sockets = address.look_up(user.state_folder()).sockets
        wait_until(lambda: list(Path(sockets).glob("runner-*.sock")))


def runner_pids():
    found = control.running_pids(Path(user.state_folder()))
    return [pid for name, pid in found.items() if name.startswith("runner")]
