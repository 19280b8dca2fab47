"""The journal's files: records.jsonl and facts.jsonl, and in format 2 its segments."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from threadgraph.domain import journal, records
from threadgraph.domain.records import Record
from threadgraph.storage.mirror import files, jsonl, quarantine, segments
from threadgraph.storage.mirror.layout import JOURNAL_FOLDER, FileStat, Layout, stat_of
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.segments import Segments, SegmentWriter

_TAIL_BYTES = 1 << 16


@dataclass
class JournalSnapshot:
    stats: dict[str, FileStat]
    projected: dict[Path, list[Record]] = field(default_factory=dict)
    """The lines of each file of format 1 that could be read."""
    segments: Segments = field(default_factory=Segments)
    logged: set[str] = field(default_factory=set)
    """The ids that its segments have ever held here."""
    quarantined: list[Quarantined] = field(default_factory=list)

    @property
    def all_records(self) -> list[Record]:
        parts = (*self.projected.values(), *self.segments.records.values())
        return [record for part in parts for record in part]

    @property
    def departed(self) -> set[str]:
        """The ids that git has taken out of the segments. A projection that has one is stale."""
        return self.segments.departed(self.logged)


def read(layout: Layout) -> JournalSnapshot:
    found = JournalSnapshot(stats(layout), logged=writer(layout).logged_ids())
    for path, convert in (
        (layout.records, journal.episode_from),
        (layout.evidence, journal.event_from),
    ):
        try:
            found.projected[path] = jsonl.read(str(path), convert, found.quarantined)
        except OSError as error:
            found.quarantined.append(quarantine.unreadable(str(path), error))
    if layout.is_log(str(layout.journal_log)):
        found.segments = segments.read(
            str(layout.journal_log), journal.record_from, found.quarantined
        )
    return found


def writer(layout: Layout) -> SegmentWriter:
    return SegmentWriter(layout, JOURNAL_FOLDER)


def stats(layout: Layout) -> dict[str, FileStat]:
    return {path: stat_of(path) for path in layout.journal}


def file_of(layout: Layout, record: Record) -> Path:
    return layout.records if record.kind == records.EPISODE else layout.evidence


def by_file(layout: Layout, lines: Sequence[Record]) -> dict[Path, list[Record]]:
    grouped: dict[Path, list[Record]] = {layout.records: [], layout.evidence: []}
    for record in records.in_order(lines):
        grouped[file_of(layout, record)].append(record)
    return grouped


def ends_a_line(path: Path) -> bool:
    """Whether a line can be appended: not to a torn one, nor to a file that was saved as UTF-16."""
    try:
        return _tail(path, 2) in (b"", b"}\n")
    except OSError:
        return False


def comes_last(record: Record, path: Path) -> bool:
    try:
        lines = _tail(path, _TAIL_BYTES).splitlines()
        return not lines or Record.of(json.loads(lines[-1])).order < record.order
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def _tail(path: Path, size: int) -> bytes:
    try:
        with files.open_regular(path) as file:
            file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
            return file.read()
    except FileNotFoundError:
        return b""
