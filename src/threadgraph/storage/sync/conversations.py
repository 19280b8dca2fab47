"""Private conversations: their files come first, and the graph follows them."""

import contextlib
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from threadgraph.domain import journal, sources, turns
from threadgraph.domain.records import Record
from threadgraph.domain.sources import SourceThread
from threadgraph.domain.turns import Notes, Sighting, Transcript
from threadgraph.errors import MirrorError
from threadgraph.git.repository import Repository
from threadgraph.results.reports import Skipped
from threadgraph.storage.falkordb import local_threads, logs, source_queries
from threadgraph.storage.falkordb.local_threads import LocalChange, Origin
from threadgraph.storage.mirror import private
from threadgraph.storage.mirror.layout import stat_of
from threadgraph.storage.mirror.private import Conversation
from threadgraph.storage.sync import post_commit
from threadgraph.storage.sync.store import Store
from threadgraph.text import secrets
from threadgraph.values import topics

_RETRACTIONS = "retractions"
"""The name of a private file that has no entries. A conversation's name ends in a digest."""


class _Index:
    """Where each fingerprint occurs. It spares an import reading every file for each transcript."""

    def __init__(self) -> None:
        self._stamps: object = None
        self._seen = defaultdict[str, set[Sighting]](set)

    def inherited(self, store: Store, thread: Transcript) -> set[str]:
        if self._stamps != _stamps(store):
            self._stamps, self._seen = _stamps(store), defaultdict(set)
            for path in private.listed(store.layout).values():
                with contextlib.suppress(MirrorError):
                    self._add(private.read(path))
        return turns.inherited(thread, self._seen)

    def write(self, store: Store, path: Path, kept: Conversation) -> None:
        is_current = self._stamps == _stamps(store)
        private.write(path, kept)
        if is_current:
            self._stamps = _stamps(store)
            self._add(kept)

    def _add(self, kept: Conversation) -> None:
        held = (each for entry in kept.entries.values() for each in turns.fingerprints(entry))
        for digest, instant in (*held, *kept.gone.values()):
            self._seen[digest].add(Sighting(kept.topic, kept.family or kept.ref, instant))


_INDEX = _Index()


def _stamps(store: Store) -> object:
    return [(folder, stat_of(folder)) for folder in store.layout.private_folders()]


def keep(store: Store, thread: SourceThread) -> int:
    """Returns how many entries are new."""
    with store.locks.sources():
        path = private.path_of(store.layout, thread.key)
        kept = private.read(path) if path.exists() else Conversation(thread.topic, thread.ref)
        before = kept.entries
        _take(store, kept, thread)
        if kept.entries != before:
            _INDEX.write(store, path, kept)
        return len(kept.entries) - len(before)


def _take(store: Store, kept: Conversation, thread: SourceThread) -> None:
    unwanted = kept.forgotten | turns.repeating(thread, kept.gone)
    if isinstance(thread, Transcript):
        kept.family = thread.family
        unwanted |= _INDEX.inherited(store, thread)
    entries = turns.merged(list(kept.entries.values()), thread, unwanted)
    kept.entries = {each.entry_id: each for each in entries}


def place_files(thread: SourceThread, code: Repository | None) -> None:
    """A full path, perhaps of another machine, becomes one from the repository's root."""
    for entry in thread.entries:
        entry.files = list(
            dict.fromkeys(filter(None, (_placed(path, code) for path in entry.files)))
        )


def _placed(path: str, code: Repository | None) -> str | None:
    if not re.match(r"/|\w:/", path):
        return path
    if code is None:
        return None
    if path.startswith(f"{code.root}/"):
        return path.removeprefix(f"{code.root}/")
    endings = (path[slash.end() :] for slash in re.finditer("/", path))
    return next((each for each in endings if os.path.isfile(f"{code.root}/{each}")), None)


@contextlib.contextmanager
def sharing(store: Store, thread: SourceThread) -> Iterator[None]:
    """While a thread enters the mirror, in place of a private copy. What was forgotten stays so."""
    path = private.path_of(store.layout, thread.key)
    if isinstance(thread, Notes):  # The user asked to share conversations, and these are none.
        keep(store, thread)
        thread.entries = []
    if thread.kind != sources.CONVERSATION or not thread.entries:
        yield
        return
    with store.locks.sources():
        kept = private.read(path) if path.exists() else Conversation(thread.topic, thread.ref)
        was_private = bool(kept.entries)
        _take(store, kept, thread)
        is_whole = kept.entries.keys() >= {each.entry_id for each in thread.entries}
        thread.entries = list(kept.entries.values())
        thread.title = thread.title if is_whole else kept.as_thread().title
        if was_private:
            os.utime(path.parent)  # If this process dies, the next reads the private copy again.
            LocalChange(store.graph).remove_threads([thread.key])
            post_commit.run(store)
        yield
        kept.remove(set(kept.entries))
        _INDEX.write(store, path, kept)


def add_evidence(store: Store, key: str, evidence: Sequence[Record]) -> None:
    """That of an entry which was forgotten meanwhile is dropped."""
    with store.locks.sources():
        kept = private.read(path := private.path_of(store.layout, key))
        kept.evidence |= {each.id: each for each in evidence}
        kept.forget(kept.forgotten)
        private.write(path, kept)


def add_retraction(store: Store, event: Record) -> None:
    """Keep a retraction of private facts out of the mirror, as its digests name them."""
    with store.locks.sources():
        path = private.path_of(store.layout, _RETRACTIONS)
        kept = private.read(path) if path.exists() else Conversation(_RETRACTIONS, "")
        kept.evidence[event.id] = event
        private.write(path, kept)
    source_queries.add_evidence(store.graph, [event])
    post_commit.run(store)


def forget(store: Store, topic: str, entry_ids: Collection[str] | None) -> list[str]:
    """None is every entry. Returns their ids. Importing the transcript again does not undo it."""
    with store.locks.sources():
        path = private.path_of(store.layout, topics.topic_key(topic))
        kept = private.read(path)
        gone = sorted(kept.entries if entry_ids is None else entry_ids)
        kept.forget(set(gone))
        private.write(path, kept)
        update(store)
        post_commit.run(store)
    return gone


def update(store: Store) -> list[Skipped]:
    graph, skipped = store.graph, []
    stored = local_threads.origins(graph, sources.CONVERSATION)
    paths = private.listed(store.layout) if store.takes_private else {}
    for key, path in paths.items():
        origin = Origin(str(stat_of(path)))
        if stored.get(key) != origin and not logs.load(graph, [key]):  # Or it has been shared.
            try:
                _load(store, private.read(path), origin, is_known=key in stored)
            except MirrorError as error:
                skipped.append(Skipped(path=str(path), reason=str(error).removeprefix(f"{path} ")))
    LocalChange(graph).remove_threads(stored.keys() - paths.keys())
    return skipped


def _load(store: Store, kept: Conversation, origin: Origin, *, is_known: bool) -> None:
    for entry in kept.entries.values():  # An earlier release knew fewer kinds of credential.
        entry.body = secrets.masked(entry.body)
    graph, thread = store.graph, kept.as_thread()
    is_forgetting = is_known and bool(source_queries.local_entries(graph, kept.forgotten))
    if is_forgetting:
        shutil.rmtree(store.layout.cache, ignore_errors=True)
    current = {(f"entry:{key}", entry.digest) for key, entry in kept.entries.items()}
    evidence = [
        each
        for each in kept.evidence.values()
        if each.kind != journal.EVIDENCE or (journal.source_of(each), each.line["of"]) in current
    ]
    source_queries.add_evidence(graph, evidence)
    change = LocalChange(graph, is_forgetting=is_forgetting)
    if thread.entries:
        change.replace(thread, origin, is_new=not is_known)
        change.send()
    elif is_known:
        change.remove_threads([thread.key])
