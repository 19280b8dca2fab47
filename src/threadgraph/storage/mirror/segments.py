"""Format 2's log: the segments in one thread's folder, or the journal's.

Git tracks only these, and no two branches ever change the same one. A checkout appends to a
segment of its own until git has seen it, and then starts another.

Only `forget` changes a committed segment. Git cannot merge changes to neighbouring lines, so a
blank line stands between records, and stays when a record goes.
"""

import contextlib
import json
import os
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from threadgraph.domain import union
from threadgraph.domain.records import Line, Record
from threadgraph.domain.union import Log
from threadgraph.errors import MirrorError
from threadgraph.git import index
from threadgraph.git.repository import Repository, repository_of
from threadgraph.storage.mirror import files, jsonl, segment_pages
from threadgraph.storage.mirror.layout import EDGES, Layout, stat_of
from threadgraph.storage.mirror.quarantine import Quarantined, unreadable
from threadgraph.values import ids, times

ARCHIVE = "format-1."
"""Starts the name of a file that `upgrade` moved here, so that git can merge older branches."""

_LARGEST_OPEN_BYTES = 1 << 20


@dataclass(slots=True)
class Segments:
    records: dict[str, list[Record]] = field(default_factory=dict)
    """Each segment's records, by its path."""
    others: list[str] = field(default_factory=list)
    """The paths of the markdown copies, and of archived projections."""
    is_whole: bool = True

    def departed(self, logged: set[str]) -> set[str]:
        """A segment that cannot be read may still hold any of them."""
        return logged - self.ids() if self.is_whole else set()

    def ids(self) -> set[str]:
        return {record.id for held in self.records.values() for record in held}

    def united(self) -> Log:
        log: Log = {}
        union.unite(log, (record for held in self.records.values() for record in held))
        return log

    def archived(self, ending: str) -> list[str]:
        return [path for path in self.others if is_archived(path) and path.endswith(ending)]


def is_archived(path: str) -> bool:
    """Git may take an upgrade for a renamed folder, and move a branch's new edges here too."""
    name = os.path.basename(path)
    return name.startswith(ARCHIVE) or name == EDGES


def read(folder: str, convert: Callable[[Line], Record], problems: list[Quarantined]) -> Segments:
    found = Segments()
    for path in _paths_in(folder):
        if not path.endswith(".jsonl") or path.endswith(EDGES):
            found.others.append(path)
            continue
        try:
            found.records[path] = jsonl.read(path, convert, problems)
        except OSError as error:
            problems.append(unreadable(path, error))
            found.is_whole = False
    return found


def oldest(folder: str) -> list[str]:
    """The first segment, if any. Names start with the time."""
    return [path for path in _paths_in(folder) if path.endswith(".jsonl")][:1]


def repairs(
    found: Segments, is_removed: Callable[[Record], bool], damaged: Collection[str]
) -> dict[str, bytes | None]:
    """The only rewrites: without forgotten records, without bad lines, and a page that is lost.

    An emptied file stays. Git would take it for renamed to a new one, and its folder with it.
    """
    wanted: dict[str, bytes | None] = {}
    present = set(found.others)
    for path, held in found.records.items():
        kept = [record for record in held if not is_removed(record)]
        is_rewritten, page = len(kept) < len(held) or path in damaged, segment_pages.path_of(path)
        gone = [] if path in damaged else [record for record in held if is_removed(record)]
        # The page goes first: after a crash, this is repeated only if the segment is unchanged.
        if not is_archived(path) and (is_rewritten or page not in present):
            shorter = (
                segment_pages.without(files.read_if_present(page) or b"", gone) if gone else None
            )
            wanted[page] = shorter or segment_pages.OPENING + segment_pages.render(kept)
        if is_rewritten:
            shorter = _without(files.read_if_present(path) or b"", gone) if gone else None
            wanted[path] = _spaced(kept) if shorter is None else shorter
    return wanted


def _spaced(held: Iterable[Record]) -> bytes:
    return b"\n".join(jsonl.render([record.line]) for record in held)


def _without(segment: bytes, gone: Sequence[Record]) -> bytes | None:
    """The segment less these records' lines, or None if one is not spelt as we write it."""
    unwanted, lines = {jsonl.render([each.line]) for each in gone}, segment.splitlines(True)
    kept = [line for line in lines if line not in unwanted]
    return b"".join(kept) if len(lines) - len(kept) == len(gone) else None


class SegmentWriter:
    """Use it under the lock of the folder's log."""

    def __init__(self, layout: Layout, key: str) -> None:
        self._layout, self.folder = layout, layout.log_folder(key)
        name = os.path.basename(self.folder)
        self._open = layout.state / "segments" / layout.tenant / name
        self._logged = layout.logged_ids / layout.tenant / name

    def write(
        self,
        found: Segments,
        repaired: dict[str, bytes | None],
        new: list[Record],
        logged: set[str],
    ) -> list[str]:
        """Repair and append. Returns what changed, with the folder for any new records."""
        self._finish_page(found)
        for path, data in repaired.items():
            files.write_or_remove(path, data, durable=True)
        if new:
            self.append(new)
        if found.records or new:
            self.note_logged((found.ids() | {record.id for record in new}) - logged)
        return [*repaired, f"{self.folder}/"] if new else [*repaired]

    def append(self, new: Sequence[Record]) -> None:
        if os.path.islink(self.folder) or os.path.islink(self._layout.log):
            raise MirrorError(f"Cannot write {self.folder}, because it is a link.")
        repository = repository_of(self._layout.root)
        position = repository.position() if repository else ""
        if path := self._open_segment(repository, position):
            files.append(path, b"\n" + _spaced(new))
            files.append(segment_pages.path_of(path), segment_pages.render(new), durable=False)
        else:
            stamp = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(times.now() // times.SECOND))
            path = f"{self.folder}/{stamp}-{ids.new_id()[-10:].lower()}.jsonl"
            files.write(path, _spaced(new), durable=True)
            files.write(
                segment_pages.path_of(path), segment_pages.OPENING + segment_pages.render(new)
            )
        # Readers watch the folder, which an append does not change.
        with files.translating_errors(self.folder):
            os.utime(self.folder, ns=(time.time_ns(),) * 2)
        state = [path, _stats(path), position, _index_of(repository)]
        files.write(self._open, json.dumps(state).encode(), locked=True)

    def _finish_page(self, found: Segments) -> None:
        """A writer that died between a segment and its page left the page short."""
        if found.records and (path := self._state()[0]) in found.records:
            whole = segment_pages.OPENING + segment_pages.render(found.records[path])
            held = files.read_if_present(segment_pages.path_of(path)) or b""
            if held != whole and whole.startswith(held):
                files.write(segment_pages.path_of(path), whole)

    def logged_ids(self) -> set[str]:
        """The ids that a segment has ever held here. Any other id in a projection is new."""
        with contextlib.suppress(OSError):
            return set((files.read_if_present(self._logged) or b"").decode("latin-1").split())
        return set()

    def note_logged(self, record_ids: Iterable[str]) -> None:
        """Call it before the projections show these. It is kept beside them, not with the graph."""
        files.write_if_missing(self._layout.logged_ids / ".gitignore", b"*\n")
        data = "".join(f"\n{each}" for each in record_ids).encode()
        files.append(self._logged, data, durable=False)

    def drop_logged(self) -> None:
        files.remove(self._logged)

    def has_edited_segment(self) -> bool:
        """Whether one was written in place since we last looked, which its folder does not show."""
        looked = stat_of(self._logged)
        stats = (stat_of(path) for path in _paths_in(self.folder) if path.endswith(".jsonl"))
        return any(stat and (looked is None or stat[1] > looked[1]) for stat in stats)

    def _open_segment(self, repository: Repository | None, position: str) -> str | None:
        """The segment that we may still append to, because git has not seen it."""
        path, stats, then, index_then = self._state()
        if not path or then != position or stats != _stats(path) or None in stats:
            return None
        is_unstaged = index_then == _index_of(repository) or (
            repository is not None and repository.has_git and not index.tracked(repository, path)
        )
        return path if is_unstaged and os.path.getsize(path) < _LARGEST_OPEN_BYTES else None

    def _state(self) -> tuple[str, list[str | None], str, str | None]:
        try:
            path, stats, position, index_then = json.loads(self._open.read_bytes())
        except (OSError, ValueError):
            return "", [], "", None
        return (path if os.path.dirname(path) == self.folder else ""), stats, position, index_then


def _paths_in(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as listed:
            return sorted(
                each.path for each in listed if each.name[0] != "." and not each.is_symlink()
            )
    except OSError:
        return []


def _stats(segment: str) -> list[str | None]:
    return [_stat_text(segment), _stat_text(segment_pages.path_of(segment))]


def _index_of(repository: Repository | None) -> str | None:
    return _stat_text(str(repository.git_dir / "index")) if repository else None


def _stat_text(path: str) -> str | None:
    return str(stat) if (stat := stat_of(path)) else None
