"""A throwaway copy of the embedded engine, for a raw query that may run long.

The engine holds writers up while it reads, and cannot stop an expression. A copy can be killed.
"""

import contextlib
import resource
import shutil
import sys
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from threadgraph.daemon import binaries, embedded
from threadgraph.daemon.embedded import EmbeddedEngine
from threadgraph.errors import EngineError, LimitError
from threadgraph.storage.falkordb.connection import QueryError
from threadgraph.storage.falkordb.embedded_connection import EmbeddedConnection, SocketClient
from threadgraph.storage.falkordb.graph import Graph

_MOST_BYTES = 512 * 1024 * 1024
_GRACE_SECONDS = 0.2
_COPY_ATTEMPTS = 5


def query(graph: Graph, text: str, parameters: Mapping[str, Any], seconds: float) -> Any:
    import falkordb

    assert isinstance(graph.connection, EmbeddedConnection)
    state, sockets = graph.connection.folders()
    # The daemon removes its folder of sockets, so not even a crash leaves the copy for long.
    with tempfile.TemporaryDirectory(dir=sockets) as folder:
        _copy(state / embedded.DATA_FOLDER, data := Path(folder, embedded.DATA_FOLDER))
        engine = EmbeddedEngine(Path(folder), socket := f"{folder}/s")
        timer = threading.Timer(seconds + _GRACE_SECONDS, engine.kill)
        try:
            if engine.start(binaries.choose(state, None)):
                raise EngineError("A copy of the graph for this query would not load. Try again.")
            shutil.rmtree(data)
            _cap_memory(engine.pid or 0)
            with contextlib.closing(SocketClient(socket)) as client:
                timer.start()
                milliseconds = max(round(seconds * 1000), 1)
                return falkordb.Graph(client, graph.name).ro_query(text, parameters, milliseconds)
        except ConnectionError as error:
            if timer.finished.wait(_GRACE_SECONDS):
                raise QueryError("Query timed out") from error
            raise LimitError(
                f"The query needs more than its {_MOST_BYTES // 2**20} MiB of memory. Narrow it."
            ) from error
        finally:
            timer.cancel()
            engine.kill()


def _copy(source: Path, target: Path) -> None:
    """Copy the engine's data, and do so again if it swapped its files meanwhile."""
    for _ in range(_COPY_ATTEMPTS):
        shutil.rmtree(target, ignore_errors=True)
        before = sorted(source.rglob("*"))
        with contextlib.suppress(shutil.Error, FileNotFoundError):
            shutil.copytree(source, target)
            if before == sorted(source.rglob("*")):
                return
    raise EngineError("The graph could not be copied for this query. Check the room in /tmp.")


def _cap_memory(pid: int) -> None:
    if sys.platform == "linux":
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[5])
        most = pages * resource.getpagesize() + _MOST_BYTES
        resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # A lower limit is in force already.
            resource.prlimit(pid, resource.RLIMIT_DATA, (most, most))
