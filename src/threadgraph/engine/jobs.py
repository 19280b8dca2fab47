"""The resident's helper processes, such as the enricher and the warm command runners.

A job is a Python module that reads JSON messages, one a line, from standard input. It exits when
that closes or when it has been idle. Running jobs apart keeps the resident small and unblockable.
"""

import contextlib
import json
import os
import subprocess
from collections.abc import Mapping
from typing import Any


class Jobs:
    def __init__(self) -> None:
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def send(self, request: Mapping[str, Any]) -> None:
        """Give a message to the job of that name, starting it if need be."""
        if request["name"] not in self.pids():
            self._running[request["name"]] = subprocess.Popen(
                [request["python"], "-P", "-m", request["module"]],
                stdin=subprocess.PIPE,
                env=request["environment"],
                bufsize=0,
            )
        pipe = self._running[request["name"]].stdin
        assert pipe is not None
        os.set_blocking(pipe.fileno(), False)
        # A full pipe means that the job has plenty of reminders already.
        with contextlib.suppress(OSError):
            pipe.write(json.dumps(request["message"]).encode() + b"\n")

    def pids(self) -> dict[str, int]:
        self._running = {name: job for name, job in self._running.items() if job.poll() is None}
        return {name: job.pid for name, job in self._running.items()}

    def stop(self) -> None:
        """Closing its input lets a job finish the command that it is running for someone."""
        for job in self._running.values():
            if job.stdin:
                job.stdin.close()
        for job in self._running.values():
            with contextlib.suppress(subprocess.TimeoutExpired):
                job.wait(1)
