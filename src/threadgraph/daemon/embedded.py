"""The embedded FalkorDB process: starting it safely, and stopping it."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from itertools import chain
from pathlib import Path

from threadgraph.daemon import binaries, wire
from threadgraph.daemon.binaries import Binaries
from threadgraph.errors import EngineError
from threadgraph.system.filelock import FileLock

DATA_FOLDER = "engine"
SET_ASIDE_PREFIX = "engine-unloadable-"

_SERVER_SETTINGS = {
    "port": "0",
    "unixsocketperm": "600",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    # Replaying the log is much slower than loading its snapshot, so keep the log short.
    "auto-aof-rewrite-min-size": "8mb",
    "auto-aof-rewrite-percentage": "50",
    # A snapshot loads faster without it.
    "rdbcompression": "no",
    # The slow log and crash reports would hold users' text where `forget` cannot reach.
    "slowlog-log-slower-than": "-1",
    "crash-log-enabled": "no",
    "crash-memcheck-enabled": "no",
}
_MODULE_SETTINGS = {
    "CACHE_SIZE": "200",
    # Telemetry stores each query's text in the keyspace.
    "CMD_INFO": "no",
    "NODE_CREATION_BUFFER": "1024",
    # Our queries are small, and helper threads that spin on a busy core stall each of them.
    "OMP_THREAD_COUNT": "1",
}
# Below this threshold the default engine logs a write as text, above it as binary effects. After
# a rolled-back write, a log that mixes the two can lose data or fail to load.
_TEXT_ONLY_LOG = {"EFFECTS_THRESHOLD": "2000000000"}
# A snapshot includes the unused parts of the engine's matrices, which would show freed text.
_WIPE_FREED_MEMORY = {"JE_MALLOC_CONF": "junk:free"}
_LONG_LOG_BYTES = 256 * 1024


def _command(found: Binaries, socket_path: str, empty_folder: Path) -> list[str]:
    server = _SERVER_SETTINGS | {"unixsocket": socket_path}
    # LOAD CSV works in read-only queries, so it is pointed at nothing.
    module = _MODULE_SETTINGS | {"IMPORT_FOLDER": f"{empty_folder}/"}
    if found.package == binaries.DEFAULT:
        module |= _TEXT_ONLY_LOG
    options = (word for name, value in server.items() for word in (f"--{name}", value))
    return [found.server, *options, "--loadmodule", found.module, *chain(*module.items())]


class EmbeddedEngine:
    def __init__(self, state: Path, socket_path: str) -> None:
        self._state = state
        self._data = state / DATA_FOLDER
        self._socket = socket_path
        self._process: subprocess.Popen[bytes] | None = None
        self.package: str | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process and self._process.poll() is None else None

    def is_answering(self, *, if_busy: bool = True) -> bool:
        """Whether it runs and has loaded. One that is too busy to say gives `if_busy`."""
        try:
            return self.pid is not None and wire.ask(self._socket, "PING") == "+PONG"
        except TimeoutError:
            return if_busy
        except OSError:
            return False

    def start(self, found: Binaries) -> str | None:
        """Start the engine. Return a warning if data that would not load had to be moved aside."""
        self.kill()
        had_data = self._data.exists()
        failure = self._launch(found)
        if failure is None:
            return None
        # Only an engine that starts without the data proves that the data is at fault.
        if had_data and "No space left" not in failure:
            aside = self._state / f"{SET_ASIDE_PREFIX}{time.time_ns()}"
            self._data.rename(aside)
            if self._launch(found) is None:
                return (
                    f"The engine's data would not load and was moved to {aside}. "
                    "The graph is being rebuilt from the mirror."
                )
            shutil.rmtree(self._data)
            aside.rename(self._data)
        raise EngineError(binaries.explain_failure(failure))

    def commands_processed(self) -> int:
        return int(wire.info(self._socket, "stats")["total_commands_processed"])

    def stop(self) -> None:
        if self._process and self.pid:
            with contextlib.suppress(OSError, KeyError):
                self._shorten_log()
        self.kill()

    def kill(self) -> None:
        """Kill the engine. That is always safe, as every acknowledged write is on disk."""
        if process := self._process:
            process.kill()
            process.wait()
            self._process = None

    def _shorten_log(self) -> None:
        sizes = wire.info(self._socket, "persistence")
        if int(sizes["aof_current_size"]) - int(sizes["aof_base_size"]) > _LONG_LOG_BYTES:
            wire.ask(self._socket, "BGREWRITEAOF")
        while wire.info(self._socket, "persistence")["aof_rewrite_in_progress"] == "1":
            time.sleep(0.02)

    def _launch(self, found: Binaries) -> str | None:
        """Run the engine and wait for it to load. Return its output if it did not come up."""
        self._data.mkdir(exist_ok=True)
        empty = Path(self._socket).with_name("empty")
        empty.mkdir(exist_ok=True)
        log_path = self._state / "engine.log"
        with FileLock(self._state / "engine.lock") as lock, open(log_path, "wb") as log:
            _take_from_orphan(lock)
            try:
                self._process = subprocess.Popen(
                    _command(found, self._socket, empty),
                    cwd=self._data,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=os.environ | _WIPE_FREED_MEMORY | {"LC_ALL": "C"},
                    pass_fds=[lock.descriptor],
                    process_group=0,
                    preexec_fn=lambda: _tie_to_parent(lock.descriptor),
                )
            except OSError as error:
                return str(error)
        while self.pid and not self.is_answering(if_busy=False):
            time.sleep(0.005)
        output = log_path.read_text(errors="replace")
        if not self.pid:
            return output
        version = re.search(r"FalkorDB version ([\d.]*\d)", output)
        binaries.record_engine(self._state, found.package, version[1] if version else "unknown")
        self.package = found.package
        return None


def _take_from_orphan(lock: FileLock) -> None:
    """Take the engine's lock, killing any earlier engine that holds it.

    Redis takes no lock on its data, so each engine inherits ours and writes its pid in it.
    """
    deadline = time.monotonic() + 20
    while not lock.acquire(timeout=0.02):
        if time.monotonic() > deadline:
            raise EngineError(
                "An earlier engine still holds this store's data. End its redis-server process."
            )
        # The lock is held, so this group is that engine's, with any log rewriter it forked.
        with contextlib.suppress(OSError, ValueError):
            os.killpg(int(os.pread(lock.descriptor, 32, 0)), signal.SIGKILL)


def _tie_to_parent(lock: int) -> None:
    os.ftruncate(lock, 0)
    os.pwrite(lock, str(os.getpid()).encode(), 0)
    if sys.platform == "linux":
        import ctypes

        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
