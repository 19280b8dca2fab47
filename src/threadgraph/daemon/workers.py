"""The daemon's workers: the enricher, the edit saver, the warm runners and the model.

A worker is a Python module that reads JSON messages, one a line, from standard input. It exits
when that closes or when it has been idle. As separate processes, workers cannot block the daemon.
"""

import contextlib
import json
import os
import subprocess
from collections.abc import Mapping
from typing import Any


class Workers:
    def __init__(self) -> None:
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def send(self, request: Mapping[str, Any]) -> None:
        """Give a message to the worker of that name, starting it if need be."""
        if request["name"] not in self.pids():
            self._running[request["name"]] = subprocess.Popen(
                [request["python"], "-P", "-m", request["module"]],
                stdin=subprocess.PIPE,
                env=request["environment"],
                bufsize=0,
                start_new_session=True,
            )
        pipe = self._running[request["name"]].stdin
        assert pipe is not None
        os.set_blocking(pipe.fileno(), False)
        # A full pipe means that the worker has enough messages already.
        with contextlib.suppress(OSError):
            pipe.write(json.dumps(request["message"]).encode() + b"\n")

    def end(self, prefix: str) -> None:
        for name in [each for each in self._running if each.startswith(prefix)]:
            (worker := self._running.pop(name)).kill()
            worker.wait()

    def pids(self) -> dict[str, int]:
        self._running = {
            name: worker for name, worker in self._running.items() if worker.poll() is None
        }
        return {name: worker.pid for name, worker in self._running.items()}

    def stop(self) -> None:
        """End the workers by closing their input, which lets each finish its command."""
        for worker in self._running.values():
            if worker.stdin:
                worker.stdin.close()
        for worker in self._running.values():
            with contextlib.suppress(subprocess.TimeoutExpired):
                worker.wait(1)
