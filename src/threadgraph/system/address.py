"""Where a store's daemon listens.

Socket paths are limited to about 100 bytes, so sockets live in a short private folder and the
store holds a file that points to it. The launcher imports this, so it uses nothing slow.
"""

import os

STATE_FOLDER = ".threadgraph"
# Every version must take the same lock, so the file keeps its first name.
LOCK_FILE = "resident.lock"
ADDRESS_FILE = "address"


class DaemonAddress:
    def __init__(self, sockets: str, version: str, pid: int) -> None:
        self.sockets = sockets
        self.version = version
        self.pid = pid
        self.control_socket = os.path.join(sockets, "control.sock")
        self.engine_socket = os.path.join(sockets, "engine.sock")


def identity(state: str) -> str | None:
    """A name for this very folder, which differs once it is moved, copied, or made again.

    The daemon keeps the lock file open, so no other file can take its inode meanwhile.
    """
    try:
        lock = os.stat(os.path.join(state, LOCK_FILE))
    except OSError:
        return None
    return f"{lock.st_dev}:{lock.st_ino}:{os.path.realpath(state)!a}"


def is_private(folder: str) -> bool:
    """Whether the folder is this user's, and closed to all others."""
    found = os.lstat(folder)
    return found.st_uid == os.geteuid() and not found.st_mode & 0o077


def publish(state: str, address: DaemonAddress) -> None:
    path = os.path.join(state, ADDRESS_FILE)
    with open(f"{path}.new", "w", encoding="utf-8") as file:
        file.write(f"{identity(state)}\n{address.sockets}\n{address.version}\n{address.pid}\n")
    os.replace(f"{path}.new", path)


def look_up(state: str) -> DaemonAddress | None:
    """The published address, unless it is another folder's or another user's."""
    try:
        with open(os.path.join(state, ADDRESS_FILE), encoding="utf-8") as file:
            owner, sockets, version, pid = file.read().splitlines()[:4]
        is_ours = is_private(sockets) and owner == identity(state)
        return DaemonAddress(sockets, version, int(pid)) if is_ours else None
    except (OSError, ValueError):
        return None
