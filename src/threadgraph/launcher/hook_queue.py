"""Keeping a conversation's events in order. The launcher imports this, so it uses nothing slow.

A hook that stops waiting leaves its event with a process that may still be starting, and the next
event could overtake it. So each event has a ticket: a file, locked for as long as the work goes on.
"""

import os
import time
from binascii import crc32

from threadgraph.system.filelock import FileLock

_PREFIX = "event-"
_NAMING_KEYS = (b'"conversation_id"', b'"session_id"')


class Ticket:
    """A process that is given `descriptor` holds the ticket too."""

    def __init__(self, state: str | None, event: bytes) -> None:
        self._earlier: list[str] = []
        self._path: str | None = None
        conversation = f"-{_conversation_of(event):08x}"
        try:
            names = [name for name in os.listdir(state or "") if name.startswith(_PREFIX)]
            own = f"{_PREFIX}{os.urandom(8).hex()}{conversation}"
            # It is locked before others can see it, or they would remove it.
            lock = FileLock(f"{state}/.{own}")
            lock.acquire(timeout=0)
            os.rename(f"{state}/.{own}", f"{state}/{own}")
        except OSError:
            # There is no store here, or none that can be written.
            self.descriptor = os.open(os.devnull, os.O_RDONLY)
            return
        self.descriptor, self._path = lock.descriptor, f"{state}/{own}"
        held = [name for name in names if _is_held(f"{state}/{name}")]
        self._earlier = [f"{state}/{name}" for name in held if name.endswith(conversation)]

    def is_next(self, *, until: float) -> bool:
        """Whether the earlier events were done by then."""
        while any(map(_is_held, self._earlier)):
            if time.monotonic() >= until:
                return False
            time.sleep(0.005)
        return True

    def release(self) -> None:
        """Later events go on, even if another process still holds the lock."""
        if self._path:
            _remove(self._path)


def _conversation_of(event: bytes) -> int:
    """Found without `json`, whose import would double a hook's time."""
    named = (event.partition(key)[2].split(b'"', 2)[1:2] for key in _NAMING_KEYS)
    return crc32(next(filter(None, named), [b""])[0])


def _is_held(path: str) -> bool:
    """A ticket that nobody holds is removed."""
    with FileLock(path) as lock:
        if not lock.acquire(timeout=0, shared=True):
            return True
    _remove(path)
    return False


def _remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        return
