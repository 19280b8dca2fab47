"""Running functions in other processes, as Python keeps only one core busy.

`multiprocessing` would run the caller's script again in each, or fork in the midst of its threads.
"""

import contextlib
import gc
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class ProcessPool:
    """Its processes start when they are needed, and end on `close` or with this object."""

    def __init__(self, size: int) -> None:
        self._size, self._threads = size, ThreadPoolExecutor(size)
        self._children, self._own = list[subprocess.Popen[bytes]](), threading.local()
        self.close = weakref.finalize(self, _end, self._threads, self._children)

    def map(
        self, function: Callable[[_Item], _Result], items: Sequence[_Item]
    ) -> Iterator[_Result]:
        """The results in order. Whatever fails in another process is run here, and raises here."""
        if min(self._size, len(items)) < 2:
            yield from map(function, items)
            return
        for item, future in [(item, self.submit(function, item)) for item in items]:
            yield function(item) if future.exception() else future.result()

    def submit(self, function: Callable[[_Item], _Result], item: _Item) -> Future[_Result]:
        return self._threads.submit(self._call, function, item)

    def _call(self, function: Callable[[_Item], Any], item: _Item) -> Any:
        if not hasattr(self._own, "child"):
            self._own.child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            self._children.append(self._own.child)
        pickle.dump((function, item), self._own.child.stdin)
        self._own.child.stdin.flush()
        return pickle.load(self._own.child.stdout)


def _end(threads: ThreadPoolExecutor, children: list[subprocess.Popen[bytes]]) -> None:
    threads.shutdown(wait=False, cancel_futures=True)
    for child in children:
        child.kill()
        with contextlib.suppress(OSError), child:
            pass


if __name__ == "__main__":
    gc.set_threshold(50_000)
    while True:
        function, item = pickle.load(sys.stdin.buffer)
        pickle.dump(function(item), sys.stdout.buffer)
        sys.stdout.flush()
