"""The one way that processes exclude each other: `flock`, which ends with its holder.

The launcher imports this, so it uses nothing slow.
"""

import fcntl
import os
import time

_POLL_SECONDS = 0.005


class FileLock:
    """On a file, which is made if it is missing, or on a folder. Closing it releases it."""

    def __init__(self, path: "str | os.PathLike[str]") -> None:
        flags = os.O_RDONLY if os.path.isdir(path) else os.O_RDWR | os.O_CREAT
        self.descriptor = os.open(path, flags, 0o600)

    def acquire(self, *, shared: bool = False, timeout: float | None = None) -> bool:
        """False if someone else still holds it after `timeout` seconds. None waits for ever."""
        mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        deadline = time.monotonic() + (timeout or 0)
        while True:
            try:
                fcntl.flock(self.descriptor, mode if timeout is None else mode | fcntl.LOCK_NB)
                return True
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(_POLL_SECONDS)

    def __enter__(self) -> "FileLock":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)
