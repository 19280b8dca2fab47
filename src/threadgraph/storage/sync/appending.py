"""A write that only adds to the end of a thread, at a cost that hardly grows with the thread.

After each full sync of a thread, its **tail** is cached: all that an append needs to know. It holds
while the thread's revision and files stay as they were. Otherwise `reconcile` does the write.
"""

import contextlib
import json
from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from threadgraph.domain import fold, records, times, topics
from threadgraph.domain.fold import Prefix, ThreadState
from threadgraph.domain.records import Line, Record
from threadgraph.domain.tombstones import Forgotten
from threadgraph.errors import DiskFullError, MirrorError
from threadgraph.storage.falkordb import changes, checkpoints, logs
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.checkpoints import OUT_OF_STEP, Checkpoint
from threadgraph.storage.mirror import edges, files, jsonl, layout, markdown_render, meta
from threadgraph.storage.mirror.layout import FileStat, Layout
from threadgraph.storage.mirror.segments import SegmentWriter
from threadgraph.storage.sync.file_scan import signature
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import Change, ThreadPlan, ThreadView


class Tail(NamedTuple):
    epoch: str
    mirror_format: int
    revision: int
    seen: Checkpoint
    topic: str
    values: dict[str, Any]
    summary: Line | None
    last_instant: int
    prefix: Prefix
    other_ids: list[str]
    """Of entries that are forgotten, or on another branch."""

    def state(self) -> ThreadState:
        summary = [Record.of(self.summary)] if self.summary else []
        return ThreadState(self.topic, self.values, events=summary, prefix=self.prefix)


class Appended(NamedTuple):
    topic: str
    left_tasks: bool
    is_mirrored: bool
    """If not, it is in the graph, and `reconcile` must finish it."""


def append(
    store: Store, topic: str, change: Change, *, entry_id: str | None, fresh_ids: Collection[str]
) -> Appended | None:
    """For a change of state events and at most the entry `entry_id`. None if it did nothing."""
    key = topics.topic_key(topic)
    if key in store.graph.routes.names:
        return None
    with store.locks.thread(topic), ThreadPoolExecutor(1) as pool:
        tail = _load_tail(store, key)
        if tail is None or f"entry:{entry_id}" in (*tail.prefix.text_ids, *tail.other_ids):
            return None
        stats = _stats(store.layout, tail)
        if signature(stats) != tail.seen.signature:
            return None
        before, now = tail.state(), times.now()
        view = ThreadView(before, before, before, Forgotten(()), max(now, tail.last_instant + 1))
        if not (new := [record.written_at(now) for record in change.records(view)]):
            return None
        after = fold.appended(before, new)
        # The stamp is a hash of the whole page, which is made while the engine and the disk work.
        rendered = pool.submit(_page, store.layout, tail, after)
        context = WriteContext(
            origin=store.origin(),
            routes=store.graph.routes,
            unmirrored_for=store.graph.checkout,
            fresh_ids=fresh_ids,
        )
        commit = changes.plan_append(tail.revision, before, after, context)
        try:
            revision = logs.commit(store.graph, commit)
        except DiskFullError as error:
            raise DiskFullError(f"{error} Nothing was saved.") from error
        if revision is None:
            return None
        is_mirrored = False
        with contextlib.suppress(MirrorError, DiskFullError):
            is_mirrored = _mirror(store, tail, after, revision, stats, rendered)
        return Appended(tail.topic, commit.leaves_tasks, is_mirrored)


def save_tail(store: Store, plan: ThreadPlan, seen: Checkpoint, revision: int) -> None:
    """Call it when the files are just what the plan says."""
    ingest, state = plan.ingest, plan.ingest.state
    if not state.entries or (plan.held_back and not plan.decides) or plan.has_old_markdown:
        return
    summary = state.summary()
    tail = Tail(
        epoch=store.graph.epoch,
        mirror_format=store.layout.format,
        revision=revision,
        seen=seen,
        topic=state.topic,
        values=state.values,
        summary=summary.line if summary else None,
        last_instant=ingest.last_instant,
        prefix=state.as_prefix(),
        other_ids=[*ingest.elsewhere, *(f"entry:{each}" for each in ingest.forgotten.entry_ids)],
    )
    _save(store.layout, tail)


def _mirror(
    store: Store,
    tail: Tail,
    after: ThreadState,
    revision: int,
    stats: dict[str, FileStat],
    rendered: Future[bytes],
) -> bool:
    """False if an editor or git changed a file since it was looked at."""
    places, topic, key, new = store.layout, tail.topic, tail.seen.key, after.shown
    page = f"{places.root}/{tail.seen.markdown}"
    keys = (topics.entry_key(key, entry.entry_id) for entry in after.entries)
    links = [edge for each in keys for edge in logs.links_of_entry(store.graph, each)]
    store.complete_scaffold()
    if _stats(places, tail) != stats:
        return False
    if places.format > 1:
        writer = SegmentWriter(places, key)
        writer.append(new)
        writer.note_logged(record.id for record in new)
        stats[writer.folder] = layout.stat_of(writer.folder)
    for path, data, is_record in (
        (places.events_file(topic), _lines(new, records.STATE), True),
        (places.data_file(topic, layout.ENTRIES), _lines(new, records.ENTRY), True),
        (places.data_file(topic, layout.EDGES), edges.render(after, links), False),
    ):
        if data:
            files.append(path, data, durable=is_record and places.format == 1)
            stats[path] = layout.stat_of(path)
    for path, data in (
        (places.data_file(topic, layout.META), meta.render(after)),
        (page, rendered.result()),
    ):
        if layout.stat_of(path) != stats.get(path):
            return False
        files.write(path, data, locked=True)
        stats[path] = layout.stat_of(path)
    in_step_at = OUT_OF_STEP if tail.seen.in_step_at == OUT_OF_STEP else revision
    seen = tail.seen._replace(signature=signature(stats), in_step_at=in_step_at)
    checkpoints.save(store.graph, [seen], mirrored=[key])
    _save(
        places,
        tail._replace(
            revision=revision,
            seen=seen,
            prefix=after.as_prefix(),
            values=after.values,
            last_instant=after.last_instant,
        ),
    )
    return True


def _page(places: Layout, tail: Tail, after: ThreadState) -> bytes:
    path = f"{places.root}/{tail.seen.markdown}"
    with files.translating_errors(path):
        return markdown_render.stamped(after, earlier=files.read_if_present(path) or b"")[0]


def _lines(new: Sequence[Record], kind: str) -> bytes:
    return jsonl.render(record.line for record in new if record.kind == kind)


def _stats(places: Layout, tail: Tail) -> dict[str, FileStat]:
    found = places.usual_files(tail.topic, f"{places.root}/{tail.seen.markdown}")
    return {path: layout.stat_of(path) for path in found.paths}


def _path(places: Layout, key: str) -> Path:
    return places.cache / f"{key}.tail"


def _save(places: Layout, tail: Tail) -> None:
    # One string is saved and loaded far more quickly than thousands. No id holds a NUL.
    prefix = tail.prefix._replace(text_ids="\0".join(tail.prefix.text_ids))
    data = json.dumps(tail._replace(prefix=prefix)).encode()
    with contextlib.suppress(MirrorError):
        files.write(_path(places, tail.seen.key), data, locked=True)


def _load_tail(store: Store, key: str) -> Tail | None:
    try:
        tail = Tail(*json.loads(_path(store.layout, key).read_bytes()))
        prefix = Prefix(*tail.prefix)
        prefix = prefix._replace(text_ids=str(prefix.text_ids).split("\0"))
        tail = tail._replace(seen=Checkpoint(*tail.seen), prefix=prefix)
    except (OSError, ValueError, TypeError):
        return None
    return tail if tail[:2] == (store.graph.epoch, store.layout.format) else None
