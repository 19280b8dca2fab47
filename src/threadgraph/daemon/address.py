"""Where a store's daemon listens.

Socket paths are limited to about 100 bytes, so sockets live in a short private folder and the
store holds a file that points to it. The launcher imports this, so it uses nothing slow.
"""

import os

STATE_FOLDER = ".threadgraph"
# Every version must take the same lock, so the file keeps its first name.
LOCK_FILE = "resident.lock"
ADDRESS_FILE = "address"


class Address:
    def __init__(self, sockets: str, version: str, pid: int) -> None:
        self.sockets = sockets
        self.version = version
        self.pid = pid

    @property
    def control_socket(self) -> str:
        return os.path.join(self.sockets, "control.sock")

    @property
    def engine_socket(self) -> str:
        return os.path.join(self.sockets, "engine.sock")


def identity(state: str) -> str | None:
    """Differs once the folder is moved, copied, or deleted and made again.

    The daemon keeps the lock file open, so no other file can take its inode meanwhile.
    """
    try:
        lock = os.stat(os.path.join(state, LOCK_FILE))
    except OSError:
        return None
    return f"{lock.st_dev}:{lock.st_ino}:{os.path.realpath(state)!a}"


def publish(state: str, address: Address) -> None:
    path = os.path.join(state, ADDRESS_FILE)
    with open(f"{path}.new", "w", encoding="utf-8") as file:
        file.write(f"{identity(state)}\n{address.sockets}\n{address.version}\n{address.pid}\n")
    os.replace(f"{path}.new", path)


def look_up(state: str) -> Address | None:
    """The published address, unless it is another folder's or another user's."""
    try:
        with open(os.path.join(state, ADDRESS_FILE), encoding="utf-8") as file:
            owner, sockets, version, pid = file.read().splitlines()[:4]
        folder = os.lstat(sockets)
        is_private = folder.st_uid == os.geteuid() and not folder.st_mode & 0o077
        return (
            Address(sockets, version, int(pid)) if is_private and owner == identity(state) else None
        )
    except (OSError, ValueError):
        return None
