"""Keeping facts.md and knowledge.json up to date. They show what follows from the journal."""

import contextlib
from typing import NamedTuple

from threadgraph.domain.journal import JOURNAL
from threadgraph.domain.tombstones import Forgotten
from threadgraph.errors import MirrorError
from threadgraph.results.reports import SetAside
from threadgraph.storage.falkordb import checkpoints, journal_queries, logs, standings
from threadgraph.storage.mirror import files, quarantine
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import reading, scrub
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.file_scan import signature
from threadgraph.storage.sync.memo import Memo
from threadgraph.storage.sync.store import Store


class Written(NamedTuple):
    paths: list[str]
    set_aside: list[SetAside]
    fact_count: int = 0


def refresh(store: Store, scope: BranchScope) -> None:
    """Bring the pages up to date for a read, if git ignores them and nobody has typed in them."""
    layout = store.layout
    is_ignored = layout.has_log and _are_due(store) and str(layout.facts_page) not in scope.tracked
    if is_ignored and store.has_own_graph:
        with contextlib.suppress(MirrorError):
            _write(store, is_read=True)


def synchronise(store: Store, *, held_back: bool, dry_run: bool) -> Written:
    """Write the pages for `sync`. In a shared graph they wait while records are held back."""
    graph, layout = store.graph, store.layout
    waits = held_back and not store.has_own_graph
    if waits and layout.facts_page.exists() and logs.tombstones(graph):
        waits = store.load_facts().pages_can_wait(graph, layout)
    return _write(store, dry_run=dry_run) if _are_due(store) and not waits else Written([], [])


def write(store: Store) -> int | None:
    """Returns how many facts they hold, or None if they would show other checkouts' facts."""
    scope = BranchScope(store)
    may_hold_back = not store.has_own_graph and not reading.is_journal_in_step(store)
    if may_hold_back and reading.plan(store, scope, JOURNAL, None).held_back:
        store.notify(
            "facts.md is left as it is, because some facts come from another branch or "
            "checkout. `threadgraph project` writes everything here."
        )
        return None
    done = _write(store)
    for item in done.set_aside:
        store.notify(str(item))
    return done.fact_count


def _are_due(store: Store) -> bool:
    return store.layout.facts_page.exists() or store.layout.evidence.exists()


def _write(store: Store, *, is_read: bool = False, dry_run: bool = False) -> Written:
    graph, layout = store.graph, store.layout
    with store.locks.log(JOURNAL):
        memo = _memo(store)
        if not dry_run and (count := memo.read()) is not None:
            return Written([], [], count)
        pages = store.load_facts().pages(graph, layout)
        if is_read and pages.quarantined:
            return Written([], [])
        forgotten = Forgotten(logs.tombstones(graph) if pages.quarantined else ())
        typed = (scrub.without_forgotten_text(item, forgotten) for item in pages.quarantined)
        set_aside = [quarantine.set_aside(layout, item, dry_run=dry_run) for item in typed]
        stale = {
            str(p): data for p, data in pages.contents.items() if files.read_if_present(p) != data
        }
        if not dry_run:
            _replace(store, stale)
            memo.keep(pages.fact_count)
        scaffold = store.complete_scaffold() if stale and not (is_read or dry_run) else []
        return Written([*stale, *scaffold], set_aside, pages.fact_count)


def _replace(store: Store, contents: dict[str, bytes]) -> None:
    """Write the pages, and keep the journal's checkpoint current, as facts.md is part of it."""

    def current() -> str:
        return signature(Snapshot.before_reading(store.layout.journal_files()).stats)

    seen, before = checkpoints.load(store.graph, JOURNAL), current()
    for path, data in contents.items():
        files.write(path, data, locked=True)
    if contents and seen and seen.signature == before:
        checkpoints.save(store.graph, [seen._replace(signature=current())])


def _memo(store: Store) -> Memo:
    """It has the number of facts, while the pages are up to date."""
    graph, layout = store.graph, store.layout
    head, version = graph.head(), journal_queries.versions(graph).facts
    # A supersession or a status retires facts without touching them.
    judged = standings.not_current(graph) if version else {}
    replaced = sorted((key, each.standing) for key, each in judged.items())
    made_from = [head.graph_id, head.epoch, version, replaced]
    return Memo(layout.cache / "facts.memo", [layout.facts_page, layout.knowledge], made_from)
