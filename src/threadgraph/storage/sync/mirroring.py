"""Making a log's files what its plan says: the segments first, then the projections."""

import contextlib
from typing import NamedTuple

from threadgraph.domain.tombstones import Forgotten
from threadgraph.errors import MirrorError
from threadgraph.results.reports import SetAside
from threadgraph.storage.falkordb import checkpoints
from threadgraph.storage.falkordb.checkpoints import OUT_OF_STEP, Checkpoint
from threadgraph.storage.mirror import files, layout, quarantine
from threadgraph.storage.mirror.layout import FileStat
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.sync import scrub
from threadgraph.storage.sync.file_scan import signature
from threadgraph.storage.sync.plan import Addition, Plan
from threadgraph.storage.sync.projection import Contents
from threadgraph.text import stamps

_Stats = dict[str, FileStat]


class Mirrored(NamedTuple):
    written: list[str]
    set_aside: list[SetAside]


def write_out(plan: Plan, revision: int) -> Mirrored | None:
    """Write the files. Returns None, and spares it, if one has changed since it was read."""
    read, pages, repairs, new = plan.snapshot, plan.pages(), _log_repairs(plan), plan.went_out
    set_aside = keep_all(plan, plan.quarantined({*pages.stale, *repairs}))
    written = plan.store.complete_scaffold() if plan.ingest.log else []
    stats = dict(read.stats)
    if plan.store.layout.has_log:
        writer = plan.writer
        if layout.stat_of(writer.folder) != stats.get(writer.folder):
            return None
        written += writer.write(read.segments, repairs, new, read.logged)
        stats[writer.folder] = layout.stat_of(writer.folder)
    if not _write_projections(plan, pages.stale, stats):
        return None
    seen = _checkpoint(plan, stats, revision if pages.is_whole else OUT_OF_STEP)
    if not read.unreadable:
        plan.remember(seen, revision)
    checkpoints.save(plan.store.graph, [seen], mirrored=[] if pages.blocked else [seen.key])
    if pages.blocked and any(record.id not in plan.stored.log for record in new):
        raise MirrorError(f"Cannot write {pages.blocked[0]}, because it cannot be read.")
    return Mirrored([*written, *pages.stale], set_aside)


def refresh(plan: Plan, revision: int) -> Checkpoint:
    """Rewrite the projections for a read, if git ignores them and nothing would be lost."""
    read, stats = plan.snapshot, dict(plan.snapshot.stats)
    if _may_refresh(plan):
        pages = plan.pages()
        with contextlib.suppress(MirrorError):
            if read.files.log:
                plan.writer.note_logged(read.segments.ids() - read.logged)
            if not plan.quarantined({*pages.stale}) and _write_projections(
                plan, pages.stale, stats
            ):
                is_done = not (plan.went_out or _log_repairs(plan))
                seen = _checkpoint(
                    plan, stats, revision if pages.is_whole and is_done else OUT_OF_STEP
                )
                if is_done:
                    plan.remember(seen, revision)
                return seen
    seen = _checkpoint(plan, read.stats, OUT_OF_STEP)
    return seen if plan.page_path() in read.files.markdown else seen._replace(markdown=None)


def preview(plan: Plan) -> Mirrored:
    places, paths = plan.store.layout, [*_log_repairs(plan), *plan.pages().stale]
    if places.has_log and plan.went_out:
        paths.append(f"{plan.writer.folder}/")
    found = plan.quarantined({*paths})
    return Mirrored(paths, [quarantine.describe(places, item, None) for item in found])


def keep_all(plan: Plan, found: list[Quarantined]) -> list[SetAside]:
    is_copy = any(file.copy_of for file in plan.snapshot.markdown)
    forgotten = Forgotten(plan.snapshot.all_tombstones) if is_copy else plan.ingest.forgotten
    cleaned = (scrub.without_forgotten_text(item, forgotten) for item in found)
    return [quarantine.set_aside(plan.store.layout, item) for item in cleaned]


def _may_refresh(plan: Plan) -> bool:
    read = plan.snapshot
    # Without a log, that is only what a branch with one left behind, which is to be removed.
    is_ours = plan.store.layout.has_log or (bool(read.logged) and not plan.ingest.log)
    paths = [path for path in read.files.paths if path != read.files.log]
    return (
        is_ours
        and not read.unreadable
        and all(stamps.is_untouched(file.data) for file in read.markdown)
        and (not paths or plan.scope.tracked.isdisjoint(paths))
    )


def _write_projections(plan: Plan, stale: Contents, stats: _Stats) -> bool:
    """Write them, and note in `stats` how they were left. False if one changed meanwhile."""
    has_log = plan.store.layout.has_log
    # A stale page can only be read beside the JSONL that it shows, so that is replaced last.
    is_replacing = has_log and not any(isinstance(data, Addition) for data in stale.values())
    for path, data in reversed(stale.items()) if is_replacing else stale.items():
        if layout.stat_of(path) != plan.snapshot.stats.get(path):
            return False
        is_only_copy = not has_log and layout.holds_records(path)
        if isinstance(data, Addition):
            files.append(path, data, durable=is_only_copy)
        else:
            files.write_or_remove(path, data, durable=is_only_copy, locked=True)
        stats[path] = layout.stat_of(path)
    if plan.snapshot.logged and not has_log:
        plan.writer.drop_logged()
    return True


def _checkpoint(plan: Plan, stats: _Stats, in_step_at: int) -> Checkpoint:
    page = plan.page_path()
    return Checkpoint(
        plan.key, signature(stats), in_step_at, page and plan.store.layout.relative(page)
    )


def _log_repairs(plan: Plan) -> Contents:
    read = plan.snapshot
    return scrub.log_repairs(read.segments, plan.ingest.forgotten, read.quarantined)
