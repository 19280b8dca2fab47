"""Giving what an import reads the ids that it had before, and a new file ids of its own.

A name does not tell two files apart, and a path must not reach git. So this checkout remembers
which path was which file, and a file at any other path is recognised by its text.
"""

import contextlib
import filecmp
import json
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple

from threadgraph.domain import fold, sources
from threadgraph.domain.fold import ThreadState
from threadgraph.domain.records import Record
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.domain.tombstones import Forgotten
from threadgraph.git.repository import Repository, repository_of
from threadgraph.sources import github, import_records, matching, memory_server
from threadgraph.storage.falkordb import logs, source_queries
from threadgraph.storage.mirror import files
from threadgraph.storage.sync import issue_links
from threadgraph.storage.sync.store import Store
from threadgraph.text import addresses
from threadgraph.values import ids, times, topics

_LEAST_SHARED = {sources.DOCUMENT: 0.6, sources.MEMORY: 0.5}
"""The share of the shorter text that another must have, to be a version of it."""


class _Seen(NamedTuple):
    """What was last imported from a path."""

    source_id: str
    digest: str


class Origins:
    """The files of earlier imports. Each has a source id, from which its threads' ids are made."""

    def __init__(self, store: Store, source: Path) -> None:
        self._graph, self._source = store.graph, source
        self._path = store.layout.state / f"imported-{store.layout.tenant}.json"
        self._seen: dict[str, _Seen] = {}
        with contextlib.suppress(ValueError, TypeError):  # Without it, the texts still tell.
            listed = json.loads(files.read_if_present(self._path) or "[]")
            self._seen = {path: _Seen(*rest) for path, *rest in listed}
        self._paths = defaultdict[str, list[str]](list)  # These two are by source id.
        self._stored = defaultdict[str, list[ThreadState]](list)
        for path, seen in self._seen.items():
            self._paths[seen.source_id].append(path)
        self._tombstones = defaultdict[str, list[Record]](list)
        for tombstone in logs.tombstones(self._graph):
            self._tombstones[_stem(tombstone.line.get("thread_topic", ""))].append(tombstone)
        self._namesakes = defaultdict[str, set[str]](set)  # The source ids for each file name.
        self._taken = set[str]()  # The source ids that files of this import have got.
        self._folders = {source}  # The source, and where it was before it moved.
        self._new_targets: dict[tuple[Path | None, str], str] = {}
        self._project = cache(_project)

    def place(self, threads: Sequence[SourceThread]) -> list[SourceThread]:
        """The threads with their lasting ids, and an empty one for each that its source lost."""
        by_file = defaultdict[Path, list[SourceThread]](list)
        for thread in threads:
            if thread.file:
                by_file[thread.file].append(thread)
            elif thread.kind != sources.CONVERSATION:
                self._match(thread, next(iter(self._load([thread.key])), None), is_known=True)
        if by_file or any(Path(path).is_relative_to(self._source) for path in self._seen):
            for state in self._load(source_queries.imported_files(self._graph)):
                kind, ref = state.values["source_kind"], state.values["source_ref"]
                # Earlier releases noted no id, and took all memory files for one.
                unnamed = kind if kind == sources.MEMORY else state.topic
                self._stored[source_id := str(state.values.get("source_id", unnamed))].append(state)
                self._namesakes[_name(kind, ref)].add(source_id)
        lost = []
        for file in sorted(by_file, key=lambda each: str(each) not in self._seen):
            lost += self._place_file(file, by_file[file])
        for thread, entry in ((each, entry) for each in threads for entry in each.entries):
            entry.links = [
                e._replace(target=self._new_targets.get((_scope(thread), e.target), e.target))
                for e in entry.links
            ]
        return [*threads, *lost, *self._of_deleted_files()]

    def save(self) -> None:
        if listed := [[path, *seen] for path, seen in self._seen.items()]:
            files.write(self._path, json.dumps(listed).encode())

    def _load(self, keys: Sequence[str]) -> list[ThreadState]:
        """Loads threads with the records of every branch, so that all branches agree on an id."""
        return [fold.fold(e.topic, e.log.values()) for e in logs.load(self._graph, keys).values()]

    def _place_file(self, file: Path, threads: list[SourceThread]) -> list[SourceThread]:
        """Gives a file's threads their ids, and returns an empty one for each that it has lost."""
        digest = ids.digest([addresses.masked(e.body) for each in threads for e in each.entries])
        seen = self._seen.get(str(file))
        is_changed = seen is not None and seen.digest != digest
        known = seen.source_id if seen else self._recognise(file, threads)
        if known in self._taken or (known and is_changed and self._has_rival(file, known)):
            known = None
        stored, source_id = self._stored[known] if known else [], known
        # A file that an earlier release imported gets an id too, and keeps its threads.
        if not source_id or not (seen or "source_id" in stored[0].values):
            project = self._project(repository_of(file))
            names = (f"{project}-{ids.digest(threads[0].ref, digest, n)}" for n in count())
            used = (self._stored, self._paths, self._taken)
            source_id = next(name for name in names if not any(name in each for each in used))
        self._taken.add(source_id)
        as_of = threads[0].as_of or 0
        if is_changed:  # A file that was restored from a backup has its old time.
            as_of = max([as_of, *(import_records.updated(each.shown) + 1 for each in stored)])
        self._seen[str(file)] = _Seen(source_id, digest)
        left = {topics.topic_key(each.topic): each for each in stored}
        for thread in threads:
            topic = _topic(thread, source_id)
            keys = [topics.topic_key(topic), thread.key]
            fitting = list(left) if thread.kind == sources.DOCUMENT else keys
            state = next((left.pop(key) for key in fitting if key in left), None)
            thread.source_id, thread.topic = source_id, state.topic if state else topic
            thread.as_of = as_of
            self._match(thread, state, is_known=known is not None)
        if known and known != source_id:  # The rest may have come from another file.
            self._stored[known] = list(left.values())
            return []
        return [_emptied(each, as_of) for each in left.values() if threads[0].is_whole]

    def _recognise(self, file: Path, threads: list[SourceThread]) -> str | None:
        """The id of the imported file that this one is a copy or a version of."""
        first, project = threads[0], self._project(repository_of(file))
        text, fitting = _pieces(first.kind, (e for each in threads for e in each.entries)), []
        is_memory = first.kind == sources.MEMORY
        for source_id in self._namesakes[_name(first.kind, first.ref)] - self._taken:
            stored, paths = self._stored[source_id], self._paths.get(source_id, [])
            stated = import_records.stated(stored[0]) if stored else {}
            has_name = is_memory or stated.get("source_ref") == first.ref
            has_title = is_memory or stated.get("title") == first.title
            has_moved = bool(paths) and not any(map(os.path.exists, paths))
            # Pages of two projects are much alike if they come from one template.
            theirs = str(stated.get("source_id", "")).partition("-")[0]
            is_foreign = project and theirs and project != theirs
            may_differ = has_title and (has_name or has_moved) and not is_foreign
            for is_original in (True, False) if has_name or has_title else ():
                entries = (
                    e for each in stored for e in import_records.imported(each, first=is_original)
                )
                other = _pieces(first.kind, entries)
                shared = len(text & other) / max(min(len(text), len(other)), 1)
                if text == other or (may_differ and shared >= _LEAST_SHARED[first.kind]):
                    fitting.append((text == other, has_name, shared, source_id))
        free = (each[-1] for each in sorted(fitting, reverse=True))
        found = next((each for each in free if not self._has_rival(file, each)), None)
        tail = str(file).removeprefix(str(self._source))
        old_folders = (Path(path.removesuffix(tail)) for path in self._paths.get(found or "", ()))
        self._folders.update(each for each in old_folders if not each.exists())
        return found

    def _has_rival(self, file: Path, source_id: str) -> bool:
        """Whether another document on this machine has that id, and other text than this one."""
        others = filter(os.path.isfile, self._paths.get(source_id, ()))
        is_document = source_id not in self._namesakes[sources.MEMORY]
        return is_document and not all(filecmp.cmp(file, each, shallow=False) for each in others)

    def _match(self, thread: SourceThread, state: ThreadState | None, *, is_known: bool) -> None:
        """Gives each entry its id, and leaves out those that were forgotten under another."""
        earlier = import_records.imported(state) if state else []
        own, bodies = {e.entry_id for e in earlier}, {e.body for e in earlier}
        forgotten = Forgotten(self._tombstones[_stem(thread.topic)])
        read, thread.entries = {each.entry_id: each for each in thread.entries}, []
        for read_as, entry in read.items():
            former = read_as if thread.file else github.former_id(thread.topic, entry)
            if thread.file and read_as not in own:
                entry.entry_id = f"{read_as[:4]}{ids.digest(thread.source_id, read_as)[:16]}"
            names = {entry.entry_id, former} if is_known else {entry.entry_id}
            may_be_old = thread.file or entry.instant <= forgotten.latest
            is_forgotten = names & forgotten.entry_ids or (may_be_old and _covers(forgotten, entry))
            if entry.entry_id in own or entry.body in bodies or not is_forgotten:
                thread.entries.append(entry)
        matches = matching.same_entries(thread.kind, thread.entries, earlier)
        for read_as, entry in read.items():
            entry.entry_id = matches.get(entry.entry_id, entry).entry_id
            self._new_targets[_scope(thread), f"entry:{read_as}"] = f"entry:{entry.entry_id}"

    def _of_deleted_files(self) -> list[SourceThread]:
        """Empties the threads of files that are gone from where this checkout saw them."""
        lost = []
        for path, (source_id, _) in list(self._seen.items()):
            if source_id in self._taken or not any(map(Path(path).is_relative_to, self._folders)):
                continue
            if all(map(_is_gone, self._paths[source_id])):
                self._seen[path] = _Seen(source_id, "")
                lost += [_emptied(each, times.now()) for each in self._stored[source_id]]
        return lost


def _project(repository: Repository | None) -> str:
    """A digest of the name that a file's repository has on its host, or a blank."""
    remotes = issue_links.remotes(repository)
    return ids.digest(remotes[0].partition("/")[2])[:6] if remotes else ""


def _name(kind: str, ref: str) -> str:
    return kind if kind == sources.MEMORY else posixpath.basename(ref)


def _stem(topic: str) -> str:
    """A topic's key without the digest that ends it."""
    return re.sub(r"\.[0-9a-f]{6}\Z", "", topics.topic_key(topic))


def _scope(thread: SourceThread) -> Path | None:
    """Where its links lead: documents link to each other, and a memory file only to itself."""
    return thread.file if thread.kind == sources.MEMORY else None


def _topic(thread: SourceThread, source_id: str) -> str:
    named = thread.title if thread.kind == sources.MEMORY else thread.ref
    has_address = addresses.MASK in addresses.masked(named or "")
    name = thread.kind if has_address else thread.topic.rpartition(".")[0]
    return sources.topic_for(name, source_id, thread.topic)


def _pieces(kind: str, entries: Iterable[SourceEntry]) -> set[Hashable]:
    """What two texts are compared by: pairs of words, or a memory file's observations."""
    texts = [(addresses.masked(each.title), addresses.masked(each.body)) for each in entries]
    if kind == sources.MEMORY:
        return {each for each in texts if not each[1].startswith(memory_server.TYPE)} or {*texts}
    return {pair for _, body in texts for pair in pairwise(["", *body.split()])}


def _covers(forgotten: Forgotten, entry: SourceEntry) -> bool:
    """Whether every line of an entry was forgotten."""
    lines = list(filter(str.strip, entry.body.splitlines())) if forgotten else []
    plain = [each for each in lines if addresses.MASK not in each] or lines
    return bool(plain) and all(map(forgotten.covers_line, plain))


def _is_gone(path: str) -> bool:
    return not os.path.isfile(path) or os.path.getsize(path) <= len("\r\n")


def _emptied(state: ThreadState, as_of: int | None) -> SourceThread:
    kind, ref = state.values["source_kind"], state.values["source_ref"]
    return SourceThread(
        kind=kind, ref=ref, topic=state.topic, title=None, status=None, as_of=as_of, is_whole=True
    )
