"""The local model, as the user's one process runs it."""

from __future__ import annotations

import contextlib
import marshal
import os
import socket
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from threadgraph.daemon import control
from threadgraph.enrich.inference.failures import ModelChangedError, ModelUnavailableError
from threadgraph.enrich.inference.local import LocalEmbedder
from threadgraph.errors import ModelError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FAILURES = (ModelChangedError, ModelUnavailableError, ModelError)
_START_SECONDS = 5


class SharedEmbedder(LocalEmbedder):
    """If that process cannot be had, the model is loaded here."""

    def __init__(self, folder: Path | None, idle_seconds: float) -> None:
        super().__init__(folder)
        self._idle_seconds, self._socket, self._is_alone = idle_seconds, "", False

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        import numpy as np

        if not texts or self._is_alone or (reply := self._ask(texts)) is None:
            return super().embed(texts)
        failure, data = marshal.loads(reply)
        if failure >= 0:
            raise FAILURES[failure](data)
        return np.frombuffer(bytearray(data), np.float32).reshape(len(texts), -1)

    def _ask(self, texts: Sequence[str]) -> bytes | None:
        cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
        request = marshal.dumps(
            (str(self.folder), self.name, [*map(str, texts)], os.nice(0), cores)
        )
        if reply := _exchange(self._socket, request):
            return reply
        self._socket = control.model_socket(self._idle_seconds) or ""
        deadline = time.monotonic() + _START_SECONDS
        while self._socket and time.monotonic() < deadline:
            if reply := _exchange(self._socket, request):
                return reply
            time.sleep(0.01)
        self._is_alone = True
        return None


def _exchange(path: str, request: bytes) -> bytes:
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
        connection.connect(path)
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        return b"".join(iter(lambda: connection.recv(1 << 20), b""))
    return b""
