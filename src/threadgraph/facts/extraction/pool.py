"""Sharing much text out among processes, as the rules keep one core busy.

`multiprocessing` would run the caller's script again in each, or fork in the midst of its threads.
"""

import contextlib
import gc
import pickle
import subprocess
import sys
import weakref
from collections.abc import Sequence

from threadgraph.domain.claims import Claim
from threadgraph.facts.extraction import rules

CHARACTERS_A_PROCESS = 400_000
"""With less text than this for each process, starting one costs more than it saves."""


class ProcessPool:
    """Runs the rules in several processes, which end with this object or with this process."""

    def __init__(self, most: int) -> None:
        self._most, self._children = most, list[subprocess.Popen[bytes]]()
        weakref.finalize(self, _end, self._children)

    def read(self, texts: Sequence[str]) -> list[list[Claim]]:
        count = max(min(self._most, sum(map(len, texts)) // CHARACTERS_A_PROCESS), 1)
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            return self._shared_out(texts, count)
        # If the rules themselves failed, their error is raised here.
        _end(self._children)
        self._most = 1
        return self._shared_out(texts, 1)

    def _shared_out(self, texts: Sequence[str], count: int) -> list[list[Claim]]:
        while len(self._children) < count - 1:
            self._children.append(_start())
        helping, found = self._children[: count - 1], [list[Claim]()] * len(texts)
        for at, child in enumerate(helping, 1):
            assert child.stdin
            pickle.dump(texts[at::count], child.stdin)
            child.stdin.flush()
        found[::count] = map(rules.extract_claims, texts[::count])
        for at, child in enumerate(helping, 1):
            assert child.stdout
            found[at::count] = pickle.load(child.stdout)
        return found


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _end(children: list[subprocess.Popen[bytes]]) -> None:
    while children:
        with contextlib.suppress(OSError), children.pop() as child:
            child.kill()


if __name__ == "__main__":
    gc.set_threshold(50_000)
    while True:
        found = [*map(rules.extract_claims, pickle.load(sys.stdin.buffer))]
        pickle.dump(found, sys.stdout.buffer)
        sys.stdout.flush()
