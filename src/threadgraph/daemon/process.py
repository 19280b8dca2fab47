"""The daemon: one for each store, and one for the user.

Run it as `python -m` with a state folder and its idle time. A second such pair starts a second one.

It holds the store's lock, owns the embedded engine and the workers, and exits when idle or when its
folder is gone. It holds no data of its own, so killing it loses nothing.
"""

import contextlib
import json
import operator
import os
import shutil
import signal
import socket
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from threadgraph.daemon import binaries, control
from threadgraph.daemon.embedded import EmbeddedEngine
from threadgraph.daemon.page_watch import PageWatch
from threadgraph.daemon.workers import Workers
from threadgraph.errors import EngineError
from threadgraph.system import address, user
from threadgraph.system.address import DaemonAddress
from threadgraph.system.filelock import FileLock
from threadgraph.version import __version__

_WATCH_SECONDS = 0.4
_LOCK_WAIT_SECONDS = 60
_UNSEEN_SECONDS = 0.8


class Daemon:
    def __init__(self, state: Path, idle_seconds: float) -> None:
        self._state = state
        self._idle_seconds = idle_seconds
        self._identity = address.identity(str(state))
        self._address = DaemonAddress(_private_folder(), __version__, os.getpid())
        self._engine = EmbeddedEngine(state, self._address.engine_socket)
        self._workers = Workers()
        self._watches: dict[str, tuple[PageWatch, dict[str, Any]]] = {}
        """For each folder of pages, its watch and the job that saves a hand edit."""
        self._listener = socket.create_server(self._address.control_socket, family=socket.AF_UNIX)
        self._listener.settimeout(_WATCH_SECONDS)
        self._last_used = self._last_probed = time.monotonic()
        self._commands_seen = 0
        self._stopping = False
        address.publish(str(state), self._address)

    def serve(self) -> None:
        signal.signal(signal.SIGTERM, lambda *_: setattr(self, "_stopping", True))
        try:
            while not self._stopping and self._is_published() and not self._is_idle():
                with contextlib.suppress(OSError, ValueError):
                    self._answer(self._listener.accept()[0])
                self._save_edits()
        finally:
            # Whoever still finds an address, and no socket, then knows that it cannot see ours.
            if is_named := self._is_named():
                with contextlib.suppress(OSError):
                    (self._state / address.ADDRESS_FILE).unlink()
            self._listener.close()
            self._workers.stop()
            self._engine.stop()
            shutil.rmtree(self._address.sockets, ignore_errors=True)
            if is_named and self._state.name != address.STATE_FOLDER:
                shutil.rmtree(self._state, ignore_errors=True)

    def _save_edits(self) -> None:
        for watch, job in self._watches.values():
            if job["name"] not in self._workers.pids() and watch.has_new_edit():
                with contextlib.suppress(OSError):
                    self._workers.send(job)

    def _is_named(self) -> bool:
        with contextlib.suppress(OSError):
            return self._address.sockets in (self._state / address.ADDRESS_FILE).read_text()
        return False

    def _answer(self, caller: socket.socket) -> None:
        with caller, caller.makefile("rwb") as stream:
            caller.settimeout(5)
            request = json.loads(stream.readline())
            # A limit of the caller that started this must not bind one that has none.
            self._stopping |= any(map(operator.gt, request.get("limits", ()), user.limits()))
            if self._stopping or not self._is_published():
                return
            try:
                reply = self._handle(request)
            except (EngineError, OSError) as error:
                reply = {"error": str(error)}
            stream.write(json.dumps(reply).encode() + b"\n")

    def _handle(self, request: dict[str, Any]) -> dict[str, Any]:
        warning = None
        if request["do"] == "stop":
            self._stopping = True
        elif request["do"] == "job":
            self._workers.send(request)
        elif request["do"] == "watch":
            folder = request["folder"]
            watch, _ = self._watches.get(folder) or (PageWatch(folder), None)
            self._watches[folder] = watch, request
        elif request["do"] == "end":
            self._workers.end(request["prefix"])
        elif request["do"] == "engine":
            wanted = request["package"]
            if not self._engine.is_answering() or wanted not in (None, self._engine.package):
                warning = self._engine.start(binaries.choose(self._state, wanted))
        if request["do"] != "status":
            self._last_used = time.monotonic()
        pids = {"daemon": os.getpid(), "engine": self._engine.pid, **self._workers.pids()}
        return {"warning": warning, "pids": pids}

    def _is_published(self) -> bool:
        """Whether callers can still find us: the folder is in place and no other daemon has it."""
        has_socket = os.path.exists(self._address.control_socket)
        published = address.look_up(str(self._state))
        is_ours = published is not None and published.sockets == self._address.sockets
        return has_socket and is_ours and address.identity(str(self._state)) == self._identity

    def _is_idle(self) -> bool:
        now = time.monotonic()
        if self._workers.pids():
            self._last_used = now
        if self._engine.pid and now - self._last_probed > self._idle_seconds / 4:
            self._last_probed = now
            # Callers talk to the engine directly, so its counter is the sign of their work.
            with contextlib.suppress(OSError, KeyError):
                seen, self._commands_seen = self._commands_seen, self._engine.commands_processed()
                if self._commands_seen > seen + 1:
                    self._last_used = now
        return now - self._last_used > self._idle_seconds


def _private_folder() -> str:
    base = tempfile.gettempdir()
    return tempfile.mkdtemp(prefix="threadgraph-", dir=base if len(base.encode()) < 50 else "/tmp")


def _take_lock(state: Path) -> bool:
    """Lock the store for good, once any exiting daemon is gone. False if another one answers."""
    lock = FileLock(state / address.LOCK_FILE)
    deadline = longest = time.monotonic() + _LOCK_WAIT_SECONDS
    while time.monotonic() < deadline:
        if lock.acquire(timeout=0.02):
            return True
        if control.is_listening(state):
            return False
        if not (state / address.ADDRESS_FILE).exists():
            deadline = longest
        elif not address.look_up(str(state)):
            deadline = min(deadline, time.monotonic() + _UNSEEN_SECONDS)
    raise SystemExit(
        "another process holds its lock but cannot be reached, perhaps from another container, "
        "sandbox or user. Run `threadgraph stop` there, or share a server with THREADGRAPH_URL"
    )


def main(state: Path, idle_seconds: float) -> None:
    os.umask(0o077)
    os.chdir("/")
    if not _take_lock(state):
        return
    if left_behind := address.look_up(str(state)):
        shutil.rmtree(left_behind.sockets, ignore_errors=True)
    # The caller waits for this process and for the end of its output. The child carries on.
    if os.fork():
        os._exit(0)
    daemon = Daemon(state, idle_seconds)
    with open(state / "daemon.log", "wb") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    daemon.serve()


if __name__ == "__main__":
    own, second = sys.argv[1:3], sys.argv[3:]
    if second and not os.fork():
        os.setsid()
        own = second
    try:
        main(Path(own[0]), float(own[1]))
    except OSError as error:
        sys.exit(f"{error.strerror}. Nothing was saved. The folder must be writable, with room")
