"""The connection to a store's embedded engine, which starts the engine when it is not running.

It does without the `redis` package, whose import would be a quarter of a cold command's time.
"""

import contextlib
import os
import shutil
import socket
import threading
import time
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import hiredis

from threadgraph.daemon import wire
from threadgraph.daemon.control import DaemonClient
from threadgraph.errors import DiskFullError, EngineError
from threadgraph.storage.falkordb.connection import Connection, QueryError, pause_after
from threadgraph.system import address

_T = TypeVar("_T")

_ATTEMPTS = 8
_LEAST_FREE_BYTES = 4 * 1024 * 1024


class SocketClient:
    """Sends commands to a unix socket. Threads may share it, as each takes a link of its own."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._idle = SimpleQueue[socket.socket]()

    def execute_command(self, *words: Any) -> Any:
        """Raises QueryError if the engine refuses, and OSError if the link drops."""
        with contextlib.ExitStack() as on_failure:
            try:
                link = on_failure.enter_context(self._idle.get_nowait())
            except Empty:
                link = on_failure.enter_context(socket.socket(socket.AF_UNIX))
                link.settimeout(None)
                link.connect(self._path)
            link.sendall(hiredis.pack_command(words))
            reader = hiredis.Reader(encoding="utf-8", replyError=_refusal)
            while (reply := reader.gets()) is False:
                if not (received := link.recv(1 << 16)):
                    raise ConnectionResetError("the engine closed the connection")
                reader.feed(received)
            on_failure.pop_all()
        self._idle.put(link)
        # A query that fails while it runs has its error last, after the rows so far.
        if isinstance(last := reply[-1] if isinstance(reply, list) and reply else reply, Exception):
            raise last
        return reply

    def close(self) -> None:
        """Close the links that no thread is using."""
        with contextlib.suppress(Empty):
            while True:
                self._idle.get_nowait().close()


def _refusal(said: str) -> Exception:
    is_loading = said.startswith("LOADING")
    return ConnectionError(said) if is_loading else QueryError(said.removeprefix("ERR "))


class EmbeddedConnection(Connection):
    is_embedded = True

    def __init__(self, daemon: DaemonClient, package: str | None) -> None:
        self._daemon, self._package = daemon, package
        self._client: SocketClient | None = None
        self._made_for: object = None
        self._starting = threading.Lock()

    def folders(self) -> tuple[Path, Path]:
        """The store's state folder, and the folder of its daemon's sockets."""
        return self._daemon.state, Path(self._daemon.start().sockets)

    def command(self, graph: str, *words: str) -> Any:
        return self._call(lambda client: client.execute_command(*words), repeatable=True)

    def info(self, graph: str, section: str) -> dict[str, str]:
        return wire.fields(self.command(graph, "INFO", section))

    def server_run(self, graph: str) -> str:
        """It is empty, as the embedded engine loses no write."""
        return ""

    def close(self) -> None:
        client, self._client = self._client, None
        if client:
            client.close()

    def _call(self, send: Callable[[Any], _T], *, repeatable: bool) -> _T:
        state, loss = self._daemon.state, None
        for attempt in range(_ATTEMPTS if repeatable else 1):
            if attempt:
                time.sleep(pause_after(attempt))
            try:
                return send(self._connected())
            except OSError as error:
                loss = error
                self.close()
        # The engine exits when it cannot write its log, and cannot say why.
        if state.exists() and shutil.disk_usage(state).free < _LEAST_FREE_BYTES:
            raise DiskFullError(f"The disk that holds {state} is full. Free some space.")
        raise EngineError(
            "The embedded engine stopped during a query, and starts again with the next "
            f"command. Its log is {state / 'engine.log'}."
        ) from loss

    def _connected(self) -> SocketClient:
        with self._starting:
            state, client = str(self._daemon.state), self._client
            # An engine outlives its deleted folder for a moment, and must not be written to.
            # A forked process must not read its parent's replies.
            if client is None or self._made_for != (address.identity(state), os.getpid()):
                self.close()
                path = self._daemon.engine_socket(self._package)
                self.address = f"unix://{path}"
                self._made_for = address.identity(state), os.getpid()
                client = self._client = SocketClient(path)
            return client
