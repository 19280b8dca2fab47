"""Writing local threads: documents, commits and private conversations. They have no records."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from threadgraph.decision_rules import mentions
from threadgraph.domain import records, sources
from threadgraph.domain.sources import Reference, SourceEntry, SourceThread
from threadgraph.results.nodes import OPTIONAL_FIELDS
from threadgraph.storage.falkordb import labels
from threadgraph.storage.falkordb.graph import Graph, in_steps
from threadgraph.text import citations
from threadgraph.values import ids, times
from threadgraph.values.batching import batches
from threadgraph.values.topics import entry_key

Row = dict[str, Any]

_CHARACTERS_A_QUERY = 1_500_000
_ROW_CHARACTERS = 600
_REWORDED = {"vectors": None, "vector_model": None, "summary": "", "summary_by": None}


class Origin(NamedTuple):
    """What a thread was read from."""

    signature: str
    outline: str = ""
    """What the thread's reader needs next time, so that it need not read the source again."""


def _no_labels() -> Row:
    return {name: [] for name in labels.LISTS}


@dataclass
class LocalChange:
    """A change to local threads. It collects rows, and sends them when they fill one query."""

    graph: Graph
    is_history: bool = False
    is_forgetting: bool = False
    threads: dict[str, tuple[Row, list[tuple[Row, list[str]]]]] = field(default_factory=dict)
    updated: list[tuple[Row, list[str]]] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    chain: list[tuple[str, str]] = field(default_factory=list)
    labelling: Row = field(default_factory=_no_labels)
    size: int = 0

    def replace(self, thread: SourceThread, origin: Origin, *, is_new: bool) -> None:
        """Store a whole thread. Its origin goes last, so a half-stored thread is read again."""
        known, row = {} if is_new else _stored(self.graph, [thread.key]), _thread_row(thread)
        keys = [entry_key(thread.key, entry.entry_id) for entry in thread.entries]
        self.deleted += sorted(known.keys() - keys)
        for index, (key, entry) in enumerate(zip(keys, thread.entries, strict=True)):
            new = dict.fromkeys(OPTIONAL_FIELDS) | _entry_row(thread, index, entry)
            new["signature"] = ids.digest(new | {"body": None}, entry.files, entry.co_authors)
            digest, signature = known.get(key, (None, None))
            if signature == new["signature"]:
                continue
            cited = citations.cited_files(f"{entry.title}\n{entry.body}")
            paths = list(dict.fromkeys([*cited, *entry.files]))
            if key in known:
                self.updated.append((new if digest == entry.digest else new | _REWORDED, paths))
                self.labelling["rewired"].append(key)
            else:
                self._create(row, new, paths)
            self._grown(thread, entry)
        self.threads.setdefault(thread.key, (row, []))[0].update(origin._asdict())
        self.chain += pairwise(keys)

    def add(self, thread: SourceThread, extra: Mapping[str, Row]) -> None:
        """Add entries that the graph lacks. `extra` has more properties, by entry id."""
        row = _thread_row(thread)
        for index, entry in enumerate(thread.entries):
            self._create(row, _entry_row(thread, index, entry) | extra[entry.entry_id], entry.files)
            self._grown(thread, entry)

    def remove_threads(self, keys: Iterable[str]) -> None:
        for batch in batches(sorted(keys), 50):
            self.deleted += _stored(self.graph, batch)
            self.retired += batch
            self.send()

    def send(self) -> None:
        if not (self.threads or self.updated or self.deleted or self.retired):
            return
        rows = [*(pair for _, pairs in self.threads.values() for pair in pairs), *self.updated]
        gone = [f"entry:{key.rpartition('/')[2]}" for key in self.deleted]
        task = {
            "arrived": [row["id"] for row, _ in rows],
            "forgotten": gone if self.is_forgetting else [],
            "removed": gone,
            "keeps_files": not (gone or self.updated),
        }
        self.graph.write(
            "sources/save",
            "Commit" if self.is_history else "",
            token=ids.new_id(),
            deleted=self.deleted,
            retired=self.retired,
            paths=sorted({path for _, paths in rows for path in paths}),
            only_committed=self.is_history or None,
            threads=[(in_steps(row), new) for row, new in self.threads.values()],
            updated=[(in_steps(row), paths) for row, paths in self.updated],
            chain=self.chain,
            tasks=[task],
            **self.labelling,
        )
        self.threads, self.updated, self.deleted, self.retired, self.chain = {}, [], [], [], []
        self.labelling, self.size = _no_labels(), 0

    def _create(self, thread: Row, entry: Row, paths: list[str]) -> None:
        stored = {name: value for name, value in entry.items() if value is not None}
        self.threads.setdefault(thread["key"], (thread, []))[1].append((stored, paths))

    def _grown(self, thread: SourceThread, entry: SourceEntry) -> None:
        labels.add(
            self.labelling,
            entry_key(thread.key, entry.entry_id),
            thread.kind,
            [entry.agent, *entry.co_authors],
            decides=entry.entry_type == "Decision",
            is_by_a_bot=entry.role == sources.BOT,
        )
        self.size += len(entry.body) + _ROW_CHARACTERS + 50 * len(entry.files)
        if self.size > _CHARACTERS_A_QUERY:
            self.send()


def origins(graph: Graph, kind: str) -> dict[str, Origin]:
    """What each local thread of this kind was read from, by its key."""
    return {key: Origin(*rest) for key, *rest in graph.value("sources/threads", kind=kind)}


def links(graph: Graph, keys: Sequence[str]) -> dict[str, list[Reference]]:
    """The links that were last set for these entries, by entry key."""
    rows = graph.in_batches("sources/links", 5000, keys=keys)
    return {key: [Reference(*each) for each in json.loads(text)] for key, text in rows}


def set_links(graph: Graph, wanted: Mapping[str, Sequence[Reference]]) -> None:
    """Replace these entries' links. One to a missing entry becomes an edge when that arrives."""
    for batch in batches(list(wanted), 2000):
        edges = {name: list[list[str]]() for name in (*mentions.RELATIONS, sources.REVERTS)}
        entries = []
        for key in batch:
            found = wanted[key]
            targets = [each.target for each in found]
            entries.append([key, records.encode(found), targets] if found else [key, None, None])
            for relation, target, mention in found:
                edges[relation].append([key, target.removeprefix("entry:"), mention])
        graph.write("sources/link", entries=entries, **edges)


def _stored(graph: Graph, thread_keys: Sequence[str]) -> dict[str, list[str]]:
    """The digest and the signature of each entry of these threads, by its key."""
    return {key: rest for key, *rest in graph.value("sources/entries", keys=thread_keys)}


def _thread_row(thread: SourceThread) -> Row:
    by_time = sorted(thread.entries, key=lambda each: each.instant)
    first, last = by_time[0], by_time[-1]
    return {
        "key": thread.key,
        "id": f"thread:{thread.topic}",
        "type": "thread",
        "topic": thread.topic,
        "title": thread.title,
        "status": thread.status,
        "ball": sources.NO_BALL,
        "created": times.to_text(first.instant),
        "last_updated": times.to_text(last.instant),
        "instant": last.instant,
        "entry_count": len(thread.entries),
        "last_agent": last.agent,
        "tags": [],
        "summary": "",
        "source_kind": thread.kind,
        "source_ref": thread.ref,
        "local": True,
    }


def _entry_row(thread: SourceThread, index: int, entry: SourceEntry) -> Row:
    return {
        "key": entry_key(thread.key, entry.entry_id),
        "id": f"entry:{entry.entry_id}",
        "type": "entry",
        "entry_id": entry.entry_id,
        "thread_key": thread.key,
        "thread_topic": thread.topic,
        "index": index,
        "agent": entry.agent,
        "role": entry.role,
        "entry_type": entry.entry_type,
        "title": entry.title,
        "body": entry.body,
        "timestamp": times.to_text(entry.instant),
        "instant": entry.instant,
        "digest": entry.digest,
        "decides": entry.entry_type == "Decision" or None,
        "source_kind": thread.kind,
        "source_ref": thread.ref,
        "local": True,
        "file_refs": entry.files if thread.kind == sources.CONVERSATION else None,
    } | entry.fields
