"""The process that holds a user's embedding model, for all stores and agents."""

import contextlib
import gc
import io
import json
import os
import pickle
import select
import socket
import sys
import threading
from pathlib import Path

from threadgraph.enrich.inference import local_embedder
from threadgraph.enrich.inference.local_embedder import LocalEmbedder
from threadgraph.errors import ModelError
from threadgraph.system import heap, priority

_PAUSE_SECONDS = 3
_callers_sessions: list[int] = []
"""How nice the session of each waiting caller is. Ours follows the most urgent."""


def serve(path: str, idle_seconds: float) -> None:
    Path(path).unlink(missing_ok=True)
    with socket.create_server(path, family=socket.AF_UNIX) as listener:
        # Imports make many objects that last, and no garbage.
        gc.disable()
        with contextlib.suppress(ModelError):
            LocalEmbedder().embed(["Load the default model before the first caller comes."])
        gc.freeze()
        gc.enable()
        watched = [0, listener.fileno()]
        while True:
            if not (ready := select.select(watched, [], [], _PAUSE_SECONDS)[0]):
                local_embedder.shrink_all()
                heap.trim()
                ready = select.select(watched, [], [], max(idle_seconds - _PAUSE_SECONDS, 0))[0]
            is_idle = not ready and threading.active_count() == 1
            # The daemon closes our standard input when it wants us to end.
            if is_idle or (0 in ready and not os.read(0, 1 << 16)):
                return
            if listener.fileno() in ready:
                threading.Thread(target=_answer, args=[listener.accept()[0]], daemon=True).start()


def _answer(caller: socket.socket) -> None:
    with caller, caller.makefile("rb") as reader, contextlib.suppress(OSError, EOFError):
        folder, name, texts, niceness, of_session, cores = pickle.load(reader)
        if sys.platform == "linux":
            # Linux keeps cores and priority for each thread, so background work yields to a search.
            with contextlib.suppress(OSError):
                os.sched_setaffinity(0, cores)
                os.setpriority(os.PRIO_PROCESS, 0, niceness)
        _callers_sessions.append(of_session)
        try:
            priority.set_for_session(min(_callers_sessions))
            caller.sendall(pickle.dumps(LocalEmbedder(folder, name=name).embed(texts)))
        except ModelError as error:
            caller.sendall(pickle.dumps(error))
        finally:
            _callers_sessions.remove(of_session)


if __name__ == "__main__":
    message = json.loads(io.FileIO(0, closefd=False).readline())
    serve(message["socket"], message["idle"])
    os._exit(0)
