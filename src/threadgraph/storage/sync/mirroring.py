"""Making a thread's files what its plan says: the log first, then the projections."""

import contextlib
from typing import NamedTuple

from threadgraph.domain import mentions
from threadgraph.domain.reports import SetAside
from threadgraph.domain.text import stamps
from threadgraph.domain.tombstones import Forgotten
from threadgraph.errors import MirrorError
from threadgraph.storage.falkordb import checkpoints, logs
from threadgraph.storage.falkordb.checkpoints import OUT_OF_STEP, Checkpoint
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import files, layout, markdown_render, quarantine
from threadgraph.storage.mirror.layout import FileStat
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.segments import SegmentWriter
from threadgraph.storage.sync import appending, late_links, projection, scrub
from threadgraph.storage.sync.file_scan import signature
from threadgraph.storage.sync.projection import Contents
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import ThreadPlan


class Mirrored(NamedTuple):
    written: list[str]
    set_aside: list[SetAside]


def write_out(store: Store, plan: ThreadPlan, revision: int) -> Mirrored | None:
    """None if an editor or git changed a file since it was read, and nothing was overwritten."""
    read, writer = plan.snapshot, SegmentWriter(plan.places, plan.snapshot.files.key)
    wanted, is_whole = _contents(store.graph, plan)
    stale, repairs, new = _stale(plan, wanted), _log_repairs(plan), plan.went_out
    set_aside = keep_all(plan, plan.quarantined({*stale, *repairs}))
    written = store.complete_scaffold() if plan.ingest.log else []
    stats = dict(read.stats)
    if plan.places.format > 1:
        if layout.stat_of(writer.folder) != read.stats.get(writer.folder):
            return None
        writer.finish_twin(read.segments)
        for path, data in repairs.items():
            files.write_or_remove(path, data, durable=True)
        written += [*repairs, writer.append(new)] if new else repairs
        stats[writer.folder] = layout.stat_of(writer.folder)
        if read.files.log or new:
            writer.note_logged((read.segments.ids() | {record.id for record in new}) - read.logged)
    if not _write_projections(plan, stale, stats):
        return None
    blocked = [path for path in wanted if path in read.unreadable]
    in_step = is_whole and not read.unreadable
    seen = _checkpoint(
        store, plan, stats, revision, in_step=in_step, is_current=not read.unreadable
    )
    checkpoints.save(store.graph, [seen], mirrored=[] if blocked else [seen.key])
    if blocked and any(record.id not in plan.stored.log for record in new):
        raise MirrorError(f"Cannot write {blocked[0]}, because it cannot be read.")
    return Mirrored(written + list(stale), set_aside)


def refresh(store: Store, plan: ThreadPlan, revision: int) -> Checkpoint:
    """For a read: rewrite the projections, if git ignores them and nothing would be lost."""
    read, stats = plan.snapshot, dict(plan.snapshot.stats)
    if _may_refresh(plan):
        wanted, is_whole = _contents(store.graph, plan)
        stale = _stale(plan, wanted)
        with contextlib.suppress(MirrorError):
            if plan.places.format > 1 and read.files.log:
                writer = SegmentWriter(plan.places, read.files.key)
                writer.note_logged(read.segments.ids() - read.logged)
            if not plan.quarantined({*stale}) and _write_projections(plan, stale, stats):
                is_done = not (plan.went_out or _log_repairs(plan))
                in_step = is_whole and is_done
                return _checkpoint(
                    store, plan, stats, revision, in_step=in_step, is_current=is_done
                )
    markdown = plan.markdown if plan.ingest.log and plan.markdown in read.files.markdown else None
    place = markdown and plan.places.relative(markdown)
    return Checkpoint(read.files.key, signature(read.stats), OUT_OF_STEP, place)


def preview(graph: Graph, plan: ThreadPlan) -> Mirrored:
    paths = [*_log_repairs(plan), *_stale(plan, _contents(graph, plan)[0])]
    if plan.places.format > 1 and plan.went_out:
        paths.append(f"{plan.places.log_folder(plan.snapshot.files.key)}/")
    found = plan.quarantined({*paths})
    return Mirrored(paths, [quarantine.describe(plan.places, item, None) for item in found])


def keep_all(plan: ThreadPlan, found: list[Quarantined]) -> list[SetAside]:
    is_copy = any(file.copy_of for file in plan.snapshot.markdown)
    forgotten = Forgotten(plan.snapshot.all_tombstones) if is_copy else plan.ingest.forgotten
    cleaned = (scrub.without_forgotten_text(item, forgotten) for item in found)
    return [quarantine.set_aside(plan.places, item) for item in cleaned]


def _may_refresh(plan: ThreadPlan) -> bool:
    read = plan.snapshot
    # In format 1 that is only what a format-2 branch left behind, which is to be removed.
    is_ours = plan.places.format > 1 or (bool(read.logged) and not plan.ingest.log)
    paths = [path for path in read.files.paths if path != read.files.log]
    return (
        is_ours
        and not read.unreadable
        and all(stamps.is_untouched(file.data) for file in read.markdown)
        and (not paths or plan.scope.tracked.isdisjoint(paths))
    )


def _write_projections(plan: ThreadPlan, stale: Contents, stats: dict[str, FileStat]) -> bool:
    """False if one has changed since it was read. `stats` gets how they were left."""
    is_format_1 = plan.places.format == 1
    # In format 2 the JSONL goes last, as stale markdown can only be read beside the JSONL it shows.
    for path, data in stale.items() if is_format_1 else reversed(stale.items()):
        if layout.stat_of(path) != plan.snapshot.stats.get(path):
            return False
        is_only_copy = is_format_1 and layout.holds_records(path)
        files.write_or_remove(path, data, durable=is_only_copy, locked=True)
        stats[path] = layout.stat_of(path)
    if is_format_1 and plan.snapshot.logged:
        SegmentWriter(plan.places, plan.snapshot.files.key).drop_logged()
    return True


def _checkpoint(
    store: Store,
    plan: ThreadPlan,
    stats: dict[str, FileStat],
    revision: int,
    *,
    in_step: bool,
    is_current: bool,
) -> Checkpoint:
    markdown = plan.places.relative(plan.markdown) if plan.ingest.state.exists else None
    in_step_at = revision if in_step else OUT_OF_STEP
    seen = Checkpoint(plan.snapshot.files.key, signature(stats), in_step_at, markdown)
    if is_current:
        appending.save_tail(store, plan, seen, revision)
    return seen


def _log_repairs(plan: ThreadPlan) -> Contents:
    read, forgotten = plan.snapshot, plan.ingest.forgotten
    return scrub.log_repairs(read.segments, forgotten, forgotten.covers, read.quarantined)


def _contents(graph: Graph, plan: ThreadPlan) -> tuple[Contents, bool]:
    """What the projections should hold, and whether that is all that the graph has of it."""
    state, key = plan.ingest.state, plan.snapshot.files.key
    target_topics = logs.links(graph, key)
    # Only a shared graph has edges to and from records that this checkout lacks.
    waiting = set() if plan.decides else late_links.waiting(plan, target_topics)
    links = [edge for edge in target_topics if edge not in waiting]
    if plan.held_back:
        meant = {
            (e.record.id, *p[:2]) for e in state.entries for p in mentions.references_of(e, key)
        }
        links = [e for e in links if (e.source, e.type, mentions.node_target(e.target)) in meant]
    made = projection.contents(plan.places, plan.snapshot, plan.local, state, links, plan.markdown)
    if plan.has_old_markdown:
        made[plan.markdown] = markdown_render.render(state, exact_times=True)
    return made, not (plan.held_back or waiting)


def _stale(plan: ThreadPlan, wanted: Contents) -> Contents:
    """The files that differ. Another tool's empty file is as good as none."""
    stale: Contents = {}
    is_gone = plan.places.format > 1 and not plan.ingest.state.exists
    for path, data in wanted.items():
        if path not in plan.snapshot.unreadable:
            with files.translating_errors(path):
                held = files.read_if_present(path)
                if held != data and (held or data is not None or is_gone):
                    stale[path] = data
    return stale
