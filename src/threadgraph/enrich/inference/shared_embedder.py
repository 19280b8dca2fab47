"""Embeds by asking the one process that holds the local model for a user (`model_process`)."""

from __future__ import annotations

import contextlib
import os
import pickle
import socket
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from threadgraph.daemon import control
from threadgraph.enrich.inference.local_embedder import LocalEmbedder
from threadgraph.errors import ModelError
from threadgraph.system import priority

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_START_SECONDS = 5


class SharedEmbedder(LocalEmbedder):
    """Loads the model in this process only if the shared one cannot be started."""

    def __init__(self, folder: Path | None, idle_seconds: float) -> None:
        super().__init__(folder)
        self._idle_seconds, self._socket, self._is_alone = idle_seconds, "", False

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if self._is_alone or (reply := self._ask(texts)) is None:
            return super().embed(texts)
        # The socket is in a folder that only this user can enter.
        answer: NDArray[np.float32] | ModelError = pickle.loads(reply)
        if isinstance(answer, ModelError):
            raise answer
        return answer

    def _ask(self, texts: Sequence[str]) -> bytes | None:
        cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
        urgency = os.nice(0), max(priority.of_session(), 0), cores
        request = pickle.dumps((self.folder, self.name, [*map(str, texts)], *urgency))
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
