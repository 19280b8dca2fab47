"""Starting, asking and stopping a store's daemon."""

import contextlib
import errno
import json
import os
import re
import selectors
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from threadgraph.errors import EngineError
from threadgraph.system import address, user
from threadgraph.system.address import DaemonAddress
from threadgraph.system.filelock import FileLock
from threadgraph.text.messages import Arg, message
from threadgraph.version import __version__

IDLE_SECONDS, _WORKER_IDLE_SECONDS = 900, 300
SLOW_START = "Loading the graph, which takes a while for a large store..."

_SLOW_START_SECONDS = 2.0
_STOP_SECONDS = 300
_ATTEMPTS = 6
_starting_the_users = threading.Lock()
_MODEL_WORKER = "threadgraph.enrich.inference.model_process"


def prepare_state_folder(state: Path) -> None:
    """Create a store's state folder. It ignores itself, so reading a store leaves git quiet."""
    if os.path.exists(state / ".gitignore"):
        return
    if os.path.isdir(state) and not os.access(state, os.X_OK):
        raise EngineError(
            f"{state} belongs to another user, and holds their private graph. Work in a clone of "
            "your own, or share a server with THREADGRAPH_URL."
        )
    try:
        state.parent.mkdir(parents=True, exist_ok=True)
        state.mkdir(mode=0o700, exist_ok=True)
        (state / ".gitignore").write_text("*\n")
    except OSError as error:
        problem = (
            f"Cannot create {state}: {error.strerror}. Nothing was saved. Threadgraph keeps its "
            "graph there, so make the folder writable"
        )
        another = message(" or pass another ", Arg("threads_dir"))
        raise EngineError(message(problem, another, ".")) from error


class DaemonClient:
    """Sends requests to the daemon, and starts it if need be."""

    def __init__(
        self, state: Path, *, idle_seconds: float, notify: Callable[[str], None], may_start: bool
    ) -> None:
        """`may_start` is false in the daemon's workers, which would bring back a deleted folder."""
        self._may_start = may_start
        self.state = state
        self._idle_seconds = idle_seconds
        self._notify = notify

    def engine_socket(self, package: str | None) -> str:
        """The socket of an engine that has finished loading."""
        found, reply = self._ask({"do": "engine", "package": package, "limits": user.limits()})
        if reply["warning"]:
            self._notify(reply["warning"])
        return found.engine_socket

    def start(self) -> DaemonAddress:
        return self._ask({"do": "status"})[0]

    def send_to_worker(self, name: str, module: str, message: Mapping[str, Any]) -> None:
        self._ask({"do": "job", **_job(name, module, message)})

    def serve_at(self, path: str, module: str, idle_seconds: float) -> None:
        """Have a worker answer at this socket until it is idle. The socket gives it its name."""
        idle = min(_WORKER_IDLE_SECONDS, idle_seconds)
        self.send_to_worker(Path(path).stem, module, {"socket": path, "idle": idle})

    def watch_pages(self, folder: Path, module: str, message: Mapping[str, Any]) -> None:
        """Have a worker run whenever a page in the folder was edited by hand."""
        self._ask({"do": "watch", "folder": str(folder), **_job(f"save {folder}", module, message)})

    def end_workers(self, prefix: str) -> None:
        if found := address.look_up(str(self.state)):
            _exchange(found, {"do": "end", "prefix": prefix})

    def _ask(self, request: Mapping[str, Any]) -> tuple[DaemonAddress, dict[str, Any]]:
        for _ in range(_ATTEMPTS):
            found = address.look_up(str(self.state))
            if found and _numbers(found.version) < _numbers(__version__):
                stop(self.state)
            elif found and (reply := _exchange(found, request, self._notify)):
                if "error" in reply:
                    raise EngineError(reply["error"])
                return found, reply
            self._spawn()
        raise EngineError(f"The daemon keeps exiting. See {self.state}/daemon.log.")

    def _spawn(self) -> None:
        if not self._may_start:
            raise EngineError("The daemon has stopped.")
        _spawn({self.state: self._idle_seconds})


def _spawn(idle_seconds: Mapping[Path, float]) -> None:
    """Start a daemon for each of these state folders. Only the first one's failure is raised."""
    _check_sockets_are_allowed()
    for state in idle_seconds:
        prepare_state_folder(state)
    arguments = [str(word) for pair in idle_seconds.items() for word in pair]
    started = subprocess.run(
        [sys.executable, "-P", "-m", "threadgraph.daemon.process", *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        start_new_session=True,
        check=False,
    )
    if started.returncode > 0:
        cause = started.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise EngineError(f"Cannot start the daemon for {arguments[0]}: {cause}.")


def start_with_the_users(state: Path, idle_seconds: float) -> None:
    """Start a store's daemon and the user's from one interpreter, which halves their cost."""
    with _starting_the_users:
        of_user = _users_state()
        if of_user and not address.look_up(str(of_user)):
            _spawn({state: idle_seconds, of_user: user.IDLE_SECONDS})


def _job(name: str, module: str, message: Mapping[str, Any]) -> dict[str, Any]:
    program = {"python": sys.executable, "module": module, "environment": dict(os.environ)}
    return {"name": name, "message": message, **program}


def user_daemon() -> tuple[DaemonClient, str] | None:
    """Start the user's daemon. Return it and its folder of sockets, or None if it cannot run."""
    with _starting_the_users, contextlib.suppress(EngineError, OSError):
        if state := _users_state():
            daemon = DaemonClient(
                state, idle_seconds=user.IDLE_SECONDS, notify=lambda _: None, may_start=True
            )
            return daemon, daemon.start().sockets
    return None


def _users_state() -> Path | None:
    os.makedirs(state := user.state_folder(), 0o700, exist_ok=True)
    # Anyone can make a folder of that name in /tmp first.
    return Path(state) if address.is_private(state) else None


def model_socket(idle_seconds: float) -> str | None:
    """Where the user's one embedding model will answer. It is started if need be."""
    if (started := user_daemon()) is None:
        return None
    daemon, sockets = started
    with contextlib.suppress(EngineError):
        daemon.serve_at(f"{sockets}/model.sock", _MODEL_WORKER, idle_seconds)
        return f"{sockets}/model.sock"
    return None


def stop_user_daemon() -> bool:
    return stop(Path(user.state_folder()))


def _check_sockets_are_allowed() -> None:
    try:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.connect(os.devnull)
    except OSError as error:
        if error.errno in (errno.EPERM, errno.EACCES, errno.EAFNOSUPPORT):
            raise EngineError(
                "This process may not use unix sockets, so it cannot reach the graph. An agent's "
                "sandbox, such as Codex's, does that. Nothing was saved. Use Threadgraph's MCP "
                "tools, which run outside the sandbox, or run the command outside it."
            ) from error


def is_listening(state: Path) -> bool:
    found = address.look_up(str(state))
    with socket.socket(socket.AF_UNIX) as probe:
        return found is not None and probe.connect_ex(found.control_socket) == 0


def running_pids(state: Path) -> dict[str, int]:
    """The process ids of the daemon, the engine and the workers, by name. This starts nothing."""
    found = address.look_up(str(state))
    reply = _exchange(found, {"do": "status"}) if found else None
    return {name: pid for name, pid in reply["pids"].items() if pid} if reply else {}


def stop(state: Path) -> bool:
    """End the daemon and wait for it. False if none was running."""
    found = address.look_up(str(state))
    if not found or not _exchange(found, {"do": "stop"}):
        return False
    with contextlib.suppress(OSError), FileLock(state / address.LOCK_FILE) as lock:
        # A successor may take the lock first, so the sockets' removal counts as the end too.
        deadline = time.monotonic() + _STOP_SECONDS
        while os.path.exists(found.sockets) and not lock.acquire(shared=True, timeout=0.01):
            if time.monotonic() > deadline:
                raise EngineError(f"The daemon has not stopped. Its process id is {found.pid}.")
    return True


def _exchange(
    found: DaemonAddress, request: Mapping[str, Any], notify: Callable[[str], None] | None = None
) -> dict[str, Any] | None:
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(found.control_socket)
            connection.sendall(json.dumps(request).encode() + b"\n")
            with selectors.DefaultSelector() as waiting:
                waiting.register(connection, selectors.EVENT_READ)
                if notify and not waiting.select(_SLOW_START_SECONDS):
                    notify(SLOW_START)
            with connection.makefile("rb") as stream:
                return dict(json.loads(stream.readline()))
    except (OSError, ValueError):
        return None


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
