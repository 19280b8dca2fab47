"""Telling which of the mirror's files changed, from their sizes and times alone."""

import hashlib
import threading
import time
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from threadgraph.domain.journal import JOURNAL
from threadgraph.storage.falkordb import checkpoints
from threadgraph.storage.falkordb.checkpoints import Checkpoint
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.storage.mirror.change_feed import ChangeFeed
from threadgraph.storage.mirror.layout import FileStat, Layout, names_in, stat_of

MONOLITH = "#monolith"
_FEW_GROUPS = 16
_GROUPS_FOR_INOTIFY = 20
_GROUPS_OF_A_LARGE_STORE = 100


def signature(stats: Mapping[str, FileStat]) -> str:
    present = sorted((path, stamp) for path, stamp in stats.items() if stamp)
    data = repr(present).encode(errors="replace")
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def _inode(stamp: FileStat) -> int | None:
    return stamp[3] if stamp else None


class FileScan:
    """Every file of the mirror and how it looked, by thread, journal and monolith."""

    def __init__(self, places: Layout) -> None:
        self.listing = places.scan()
        groups = {key: found.paths for key, found in self.listing.threads.items()}
        groups[MONOLITH] = places.monolith
        groups[JOURNAL] = places.journal if places.has_log else places.journal[:-1]
        self.stats = {key: {p: stat_of(p) for p in paths} for key, paths in groups.items()}

    def changed(self, seen: Mapping[str, Checkpoint]) -> set[str]:
        """The groups that differ from their checkpoints."""
        nothing = Checkpoint("", signature({}))
        return {
            key
            for key in self.stats.keys() | seen.keys()
            if signature(self.stats.get(key, {})) != seen.get(key, nothing).signature
        }

    def size_of(self, keys: Iterable[str]) -> int:
        groups = (self.stats.get(key, {}) for key in keys)
        return sum(stamp[2] for group in groups for stamp in group.values() if stamp)

    def moved_since(self, suspects: Collection[str] | None = None) -> set[str] | None:
        """The groups whose files changed since the scan. None if files came or went.

        If there are `suspects`, only those paths are looked at.
        """
        folders, groups = self.listing.folders, self.group_of
        for folder in folders if suspects is None else folders.keys() & suspects:
            if (now := stat_of(folder)) != folders[folder]:
                is_replaced = _inode(now) != _inode(folders[folder])
                if is_replaced or names_in(folder) != self.listing.names[folder]:
                    return None
                folders[folder] = now
        paths = groups if suspects is None else groups.keys() & suspects
        return {groups[p] for p in paths if stat_of(p) != self.stats[groups[p]][p]}

    @property
    def log_folders(self) -> list[str]:
        return [found.log for found in self.listing.threads.values() if found.log]

    @cached_property
    def group_of(self) -> dict[str, str]:
        return {path: key for key, group in self.stats.items() for path in group}


class Watcher:
    """Keeps the last scan, so that the next read need not list every folder again."""

    def __init__(self, graph: Graph, places: Layout) -> None:
        self._graph, self._root = graph, places.root
        # These may be missing, or be moved with a folder above them, which inotify does not report.
        tops = map(str, (places.base, places.events, places.thread_folders, places.log))
        self._unwatched = {*tops, *places.monolith, *places.journal}
        self._last: tuple[Head, FileScan] | None = None
        self._feed: ChangeFeed | None = None
        self._lock = threading.Lock()
        self._looked = "", 0.0

    def remember(self, head: Head, scan: FileScan) -> None:
        with self._lock:
            self.close()
            self._last = head, scan
            if len(scan.stats) > _GROUPS_FOR_INOTIFY:
                self._feed = ChangeFeed(self._root, [*scan.listing.folders, *scan.log_folders])

    def is_due(self, position: str) -> bool:
        """Whether a write should look at the files first.

        In a large store, a run of writes looks once a second, unless HEAD has moved meanwhile.
        """
        is_large = self._last is not None and len(self._last[1].stats) > _GROUPS_OF_A_LARGE_STORE
        then, looked_at = self._looked
        if is_large and position == then and time.monotonic() < looked_at + 1:
            return False
        self._looked = position, time.monotonic()
        return True

    def is_quiet(self, head: Head) -> bool:
        """Whether the graph has seen the files as they are now."""
        with self._lock:
            # inotify reports a change only once, so the scan is dropped unless it still holds.
            last, self._last = self._last, None
            if last and last[0].epoch == head.epoch and last[0].revision <= head.revision:
                self._last = last if self._is_seen(last[1]) else None
            return self._last is not None

    def close(self) -> None:
        if self._feed:
            self._feed.close()
        self._last = self._feed = None

    def _is_seen(self, scan: FileScan) -> bool:
        touched = self._feed.touched() if self._feed else None
        moved = scan.moved_since(None if touched is None else touched | self._unwatched)
        if moved is None or len(moved) > _FEW_GROUPS:
            return False
        # Usually a write of ours changed them, and saved a checkpoint.
        for key in moved:
            stats = {path: stat_of(path) for path in scan.stats[key]}
            seen = checkpoints.load(self._graph, key)
            if seen is None or seen.signature != signature(stats):
                return False
            scan.stats[key] = stats
        return True


class IdleSync:
    """How graph and files looked when a sync last found nothing to do."""

    def __init__(self) -> None:
        self._last: tuple[Head, FileScan] | None = None

    def remember(self, head: Head, scan: FileScan) -> None:
        self._last = head, scan

    def scan_if_unchanged(self, head: Head) -> FileScan | None:
        then, scan = self._last or (None, None)
        return scan if scan and then == head and scan.moved_since() == set() else None
