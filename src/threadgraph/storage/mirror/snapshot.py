"""Everything that one log's files hold, read at one moment."""

import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar

from threadgraph.decision_rules.mentions import Edge
from threadgraph.domain import journal, lines
from threadgraph.domain.records import Line, Record
from threadgraph.domain.union import Log
from threadgraph.storage.mirror import (
    edges,
    files,
    jsonl,
    layout,
    markdown_parse,
    meta,
    quarantine,
    segments,
)
from threadgraph.storage.mirror.layout import FileStat, Layout, LogFiles
from threadgraph.storage.mirror.markdown_parse import Document
from threadgraph.storage.mirror.meta import Meta
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.segments import Segments, SegmentWriter
from threadgraph.text import decoding
from threadgraph.values import limits

_T = TypeVar("_T")
_LAST = b"\xff"
_ENTRY_ID = re.compile(rb"<!-- Entry-ID: ([\w.:-]+) -->")
_TIMESTAMP = re.compile(rb'"timestamp": ?"([^"]*)')


class MarkdownFile:
    """A thread's page. It is parsed on demand, as most are exactly what we rendered."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.copy_of: str | None = None
        """The thread whose file an editor, a merge tool or a person copied or renamed."""

    @cached_property
    def text(self) -> str:
        return decoding.decode(self.data)

    @cached_property
    def first_bad_line(self) -> int | None:
        return decoding.first_bad_line(self.data)

    @cached_property
    def documents(self) -> list[Document]:
        return markdown_parse.parse(limits.replace_unstorable(self.text))

    @property
    def is_thread(self) -> bool:
        return not self.copy_of and (self.is_stamped or any(d.is_thread for d in self.documents))

    @cached_property
    def entry_ids(self) -> list[str]:
        """The ids in its comments. They are found without parsing, so a quoted one counts too."""
        return [found.decode("latin-1") for found in _ENTRY_ID.findall(self.data)]

    @property
    def stated_topic(self) -> str | None:
        """The topic in its header, if we wrote the file and so can trust it."""
        return self.documents[0].header.get("topic") if self.is_stamped else None

    @property
    def is_stamped(self) -> bool:
        return b"\n<!-- threadgraph: " in self.data


@dataclass(slots=True)
class MonolithPart:
    """A thread's share of Watercooler's monolithic files, which may be stale."""

    entries: list[Record] = field(default_factory=list)
    metas: list[Meta] = field(default_factory=list)
    edges: list[tuple[str, Edge]] = field(default_factory=list)


@dataclass(slots=True)
class Snapshot:
    files: LogFiles
    stats: dict[str, FileStat]
    records: list[tuple[str, Record]] = field(default_factory=list)
    """The records in the JSONL projections, each with its path."""
    segments: Segments = field(default_factory=Segments)
    logged: set[str] = field(default_factory=set)
    """The ids that its segments have ever held here."""
    departed: set[str] = field(default_factory=set)
    """The logged ids that git has since taken away. A projection that has one is stale."""
    archived_markdown: list[MarkdownFile] = field(default_factory=list)
    metas: list[Meta] = field(default_factory=list)
    edges: list[tuple[str, Edge]] = field(default_factory=list)
    markdown: list[MarkdownFile] = field(default_factory=list)
    leftovers: MonolithPart = field(default_factory=MonolithPart)
    quarantined: list[Quarantined] = field(default_factory=list)
    unreadable: set[str] = field(default_factory=set)
    ids_of_others: set[str] = field(default_factory=set)
    """The entry ids in its markdown that other threads own."""
    all_tombstones: list[Record] = field(default_factory=list)
    """Every thread's tombstones, if its markdown has an id that its records lack."""

    @classmethod
    def before_reading(cls, found: LogFiles) -> "Snapshot":
        """It has only the files' stats. They come first, so that a change meanwhile is noticed."""
        return cls(found, {path: layout.stat_of(path) for path in found.paths})

    @property
    def all_records(self) -> list[tuple[str, Record]]:
        in_log = [(path, r) for path, held in self.segments.records.items() for r in held]
        return self.records + in_log

    def tracked_records(self, places: Layout) -> Log:
        """The records in the files that git is meant to track."""
        return self.segments.united() if places.has_log else {r.id: r for _, r in self.records}

    def without(self, is_unwanted: Callable[[Record], bool]) -> "Snapshot":
        logged = {
            path: [record for record in held if not is_unwanted(record)]
            for path, held in self.segments.records.items()
        }
        kept = [(path, record) for path, record in self.records if not is_unwanted(record)]
        return replace(self, records=kept, segments=Segments(logged, self.segments.others))

    @property
    def holds_a_thread(self) -> bool:
        parts = (
            self.all_records,
            self.metas,
            self.quarantined,
            self.leftovers.entries,
            self.leftovers.metas,
        )
        return any(parts) or any(file.is_thread for file in self.markdown)


def read_journal(places: Layout) -> Snapshot:
    snapshot = Snapshot.before_reading(places.journal_files())
    snapshot.records = [
        *_lines_of(snapshot, [str(places.records)], journal.episode_from),
        *_lines_of(snapshot, [str(places.evidence)], journal.event_from),
    ]
    _read_log(snapshot, journal.record_from, SegmentWriter(places, journal.JOURNAL).logged_ids())
    return snapshot


def read_thread(found: LogFiles, logged: set[str] | None = None) -> Snapshot:
    snapshot = Snapshot.before_reading(found)
    lines_of = partial(_lines_of, snapshot)
    snapshot.records = [
        *lines_of(found.named(layout.ENTRIES), lambda line: lines.entry_record(line, found.topic)),
        *lines_of(found.events, lines.event_record),
        *lines_of(found.named(layout.ANNOTATIONS), lines.annotation_record),
    ]
    _read_log(snapshot, partial(lines.thread_record, topic=found.topic), logged or set())
    archived = snapshot.segments.archived
    edge_files = found.named(layout.EDGES) + archived(layout.EDGES)
    snapshot.edges = _lines_of(snapshot, edge_files, edges.stated_edge, edges.DERIVED_LINE)
    for path in found.named(layout.META) + archived(layout.META):
        with _reporting(snapshot, path):
            snapshot.metas += meta.parse(
                path, files.read_if_present(path) or b"", snapshot.quarantined
            )
    for paths, pages in (
        (found.markdown, snapshot.markdown),
        (archived(".md"), snapshot.archived_markdown),
    ):
        for path in paths:
            with _reporting(snapshot, path):
                pages.append(MarkdownFile(path, files.read_if_present(path) or b""))
    return snapshot


def first_timestamp(found: LogFiles) -> bytes:
    """Roughly when a thread began, from the start of its entries. One without any comes last."""
    first = segments.oldest(found.log) if found.log else []
    for path in found.named(layout.ENTRIES) + first:
        with contextlib.suppress(OSError), files.open_regular(path) as file:
            if stated := _TIMESTAMP.search(file.read(2048)):
                return stated[1]
    return _LAST


def _read_log(snapshot: Snapshot, convert: Callable[[Line], Record], logged: set[str]) -> None:
    if snapshot.files.log:
        snapshot.segments = segments.read(snapshot.files.log, convert, snapshot.quarantined)
    snapshot.logged, snapshot.departed = logged, snapshot.segments.departed(logged)


def _lines_of(
    snapshot: Snapshot,
    paths: list[str],
    convert: Callable[[Line], _T | None],
    skip: re.Pattern[bytes] | None = None,
) -> list[tuple[str, _T]]:
    read: list[tuple[str, _T]] = []
    for path in paths:
        with _reporting(snapshot, path):
            items = jsonl.read(path, convert, snapshot.quarantined, skip)
            read += [(path, item) for item in items if item is not None]
    return read


@contextlib.contextmanager
def _reporting(snapshot: Snapshot, path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        snapshot.unreadable.add(path)
        snapshot.quarantined.append(quarantine.unreadable(path, error))
