"""The one way that processes exclude each other: `flock`, which ends with its holder.

The launcher imports this, so it uses nothing slow.
"""

import fcntl
import os
import time

_FIRST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.01


class FileLock:
    """A lock on a folder, or on a file that is made if need be. Closing it releases it."""

    def __init__(self, path: "str | os.PathLike[str]") -> None:
        flags = os.O_RDONLY if os.path.isdir(path) else os.O_RDWR | os.O_CREAT
        self.descriptor = os.open(path, flags, 0o600)

    def acquire(self, *, timeout: float, shared: bool = False) -> bool:
        """Take the lock. Return False if someone else still holds it after `timeout` seconds."""
        mode = (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB
        deadline, pause = time.monotonic() + timeout, _FIRST_PAUSE
        while True:
            try:
                fcntl.flock(self.descriptor, mode)
                return True
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)

    def __enter__(self) -> "FileLock":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)
