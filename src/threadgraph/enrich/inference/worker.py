"""The process that holds a user's embedding model, for all stores and agents."""

import contextlib
import io
import json
import marshal
import os
import select
import socket
import sys
import threading
from pathlib import Path

from threadgraph.enrich.inference.local import LocalEmbedder
from threadgraph.enrich.inference.shared import FAILURES
from threadgraph.errors import ModelError


def serve(path: str, idle_seconds: float) -> None:
    Path(path).unlink(missing_ok=True)
    with socket.create_server(path, family=socket.AF_UNIX) as listener:
        with contextlib.suppress(ModelError):
            LocalEmbedder().embed(["warm"] * LocalEmbedder().is_present())
        while (
            ready := select.select([0, listener.fileno()], [], [], idle_seconds)[0]
        ) or _is_busy():
            if 0 in ready and not os.read(0, 1 << 16):
                return
            if listener.fileno() in ready:
                threading.Thread(target=_answer, args=[listener.accept()[0]], daemon=True).start()


def _is_busy() -> bool:
    return threading.active_count() > 1


def _answer(caller: socket.socket) -> None:
    with caller, caller.makefile("rb") as reader, contextlib.suppress(OSError, EOFError):
        folder, name, texts, niceness, cores = marshal.loads(reader.read())
        if sys.platform == "linux":
            # There both belong to a thread, so background work gives way to a search.
            with contextlib.suppress(OSError):
                os.sched_setaffinity(0, cores)
                os.setpriority(os.PRIO_PROCESS, 0, niceness)
        try:
            vectors = LocalEmbedder(Path(folder), name=name).embed(texts)
            reply: tuple[int, str | bytes] = -1, vectors.tobytes()
        except ModelError as error:
            reply = [isinstance(error, each) for each in FAILURES].index(True), str(error)
        caller.sendall(marshal.dumps(reply))


if __name__ == "__main__":
    message = json.loads(io.FileIO(0, closefd=False).readline())
    serve(message["socket"], message["idle"])
    os._exit(0)
