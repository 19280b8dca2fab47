"""Paths that inotify reports as changed, which saves a stat of every file in a large store.

At 100,000 entries those stats take 17 ms, beside 39 ms for the search that they come before.
The feed is only a shortcut. Where it is not sure, the caller looks at everything.
"""

import contextlib
import os
import sys
import time
from collections.abc import Collection
from pathlib import Path
from typing import Any

# On a network or shared disk, inotify misses other machines' writes.
_LOCAL_DISKS = {"ext4", "xfs", "btrfs", "f2fs", "zfs", "tmpfs", "overlay"}
# It also misses a write through a link from another folder.
_TRUSTED_SECONDS = 10
_WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")
_FEW_WATCHES = 6000


class ChangeFeed:
    def __init__(self, root: Path, folders: Collection[str]) -> None:
        self._root, self._folders = root, folders
        self._inotify: Any = None
        self._watched: dict[int, str] = {}
        self._owner: int | None = None
        self._trusted_until = 0.0

    def touched(self) -> set[str] | None:
        """The paths that changed since the last call, and their folders. None if unknown."""
        if self._owner != os.getpid():
            self._subscribe()
        if self._inotify is None:
            return None
        from inotify_simple import flags

        events = self._inotify.read(timeout=0)
        lost = flags.Q_OVERFLOW | flags.IGNORED | flags.MOVE_SELF
        if any(event.mask & lost for event in events):
            self._subscribe()
        if time.monotonic() > self._trusted_until:
            self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
            return None
        folders = [self._watched[event.wd] for event in events]
        return {*folders, *(f"{at}/{e.name}" for at, e in zip(folders, events, strict=True))}

    def close(self) -> None:
        if self._inotify is not None:
            self._inotify.close()
        self._inotify = None

    def _subscribe(self) -> None:
        """Start watching. A forked child starts again, or it would take its parent's events."""
        self.close()
        self._owner, self._trusted_until, self._watched = os.getpid(), 0.0, {}
        if sys.platform != "linux":
            return
        from inotify_simple import INotify, flags

        wanted = flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE
        wanted |= flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF
        try:
            if _disk_type(self._root) not in _LOCAL_DISKS or not _can_spare(len(self._folders)):
                return
            self._inotify = INotify()
            for folder in self._folders:
                with contextlib.suppress(FileNotFoundError):
                    self._watched[self._inotify.add_watch(folder, wanted)] = folder
        except OSError:
            self.close()


def _can_spare(watches: int) -> bool:
    """Whether we may take so many. Each user has a limit, and editors need watches too."""
    return watches <= _FEW_WATCHES or watches <= int(_WATCH_LIMIT.read_text()) // 4


def _disk_type(path: Path) -> str | None:
    mounts = [
        row.split() for row in Path("/proc/self/mounts").read_text(errors="replace").splitlines()
    ]
    # A later mount hides an earlier one at the same place.
    types = {Path(row[1].replace("\\040", " ")): row[2] for row in mounts}
    return next((types[folder] for folder in (path, *path.parents) if folder in types), None)
