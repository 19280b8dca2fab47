"""Telling which of the mirror's files changed, from their sizes and times alone."""

import hashlib
import threading
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from threadgraph.mirror.change_feed import ChangeFeed
from threadgraph.mirror.layout import Stamp, names_in, stamp_of
from threadgraph.store import ledger
from threadgraph.store.graph import Head
from threadgraph.store.knowledge import JOURNAL
from threadgraph.store.ledger import Seen
from threadgraph.workspace import Workspace

MONOLITH = "#monolith"
_FEW_GROUPS = 16
_WORTH_A_FEED = 20


def signature(stamps: Mapping[str, Stamp]) -> str:
    present = sorted((path, stamp) for path, stamp in stamps.items() if stamp)
    return hashlib.blake2b(repr(present).encode(errors="replace"), digest_size=8).hexdigest()


def _inode(stamp: Stamp) -> int | None:
    return stamp[3] if stamp else None


class Survey:
    """Every file of the mirror and how it looked, by thread, journal and monolith."""

    def __init__(self, workspace: Workspace) -> None:
        places = workspace.layout
        self.scan = places.scan()
        groups = {key: found.paths for key, found in self.scan.threads.items()}
        groups[MONOLITH] = places.monolith
        groups[JOURNAL] = places.journal
        self.stamps = {key: {p: stamp_of(p) for p in paths} for key, paths in groups.items()}

    def changed(self, seen: Mapping[str, Seen]) -> set[str]:
        """The groups that are not as the graph last saw them."""
        nothing = Seen("", signature({}))
        return {
            key
            for key in self.stamps.keys() | seen.keys()
            if signature(self.stamps.get(key, {})) != seen.get(key, nothing).signature
        }

    def size_of(self, keys: Iterable[str]) -> int:
        groups = (self.stamps.get(key, {}) for key in keys)
        return sum(stamp[2] for group in groups for stamp in group.values() if stamp)

    def moved_since(self, suspects: Collection[str] | None = None) -> set[str] | None:
        """The groups whose files changed since the survey. None if files came or went.

        If there are `suspects`, only those paths are looked at.
        """
        folders, groups = self.scan.folders, self.group_of
        for folder in folders if suspects is None else folders.keys() & suspects:
            if (now := stamp_of(folder)) != folders[folder]:
                is_replaced = _inode(now) != _inode(folders[folder])
                if is_replaced or names_in(folder) != self.scan.names[folder]:
                    return None
                folders[folder] = now
        paths = groups if suspects is None else groups.keys() & suspects
        return {groups[p] for p in paths if stamp_of(p) != self.stamps[groups[p]][p]}

    @cached_property
    def group_of(self) -> dict[str, str]:
        return {path: key for key, group in self.stamps.items() for path in group}


class Watch:
    """Spares a caller that asks again the listing of every folder."""

    def __init__(self, workspace: Workspace) -> None:
        self._graph, places = workspace.graph, workspace.layout
        self._root = places.root
        # These may be missing, or be moved with a folder above them, and no feed tells of that.
        tops = map(str, (places.home, places.events, places.thread_folders))
        self._unwatched = {*tops, *places.monolith, *places.journal}
        self._last: tuple[Head, Survey] | None = None
        self._feed: ChangeFeed | None = None
        self._lock = threading.Lock()

    def remember(self, head: Head, survey: Survey) -> None:
        with self._lock:
            self.close()
            self._last = head, survey
            if len(survey.stamps) > _WORTH_A_FEED:
                self._feed = ChangeFeed(self._root, survey.scan.folders)

    def is_quiet(self, head: Head) -> bool:
        """Whether the graph has seen the files as they are now."""
        with self._lock:
            # The feed tells of a change once, so the survey is dropped unless all is well.
            last, self._last = self._last, None
            if last and last[0].epoch == head.epoch and last[0].revision <= head.revision:
                self._last = last if self._is_seen(last[1]) else None
            return self._last is not None

    def close(self) -> None:
        if self._feed:
            self._feed.close()
        self._last = self._feed = None

    def _is_seen(self, survey: Survey) -> bool:
        touched = self._feed.touched() if self._feed else None
        moved = survey.moved_since(None if touched is None else touched | self._unwatched)
        if moved is None or len(moved) > _FEW_GROUPS:
            return False
        # Usually a write of ours moved them, and then it noted how it left them.
        for key in moved:
            stamps = {path: stamp_of(path) for path in survey.stamps[key]}
            seen = ledger.seen(self._graph, key)
            if seen is None or seen.signature != signature(stamps):
                return False
            survey.stamps[key] = stamps
        return True
