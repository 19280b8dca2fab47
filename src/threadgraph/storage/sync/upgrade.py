"""`upgrade`: from format 1 to format 2.

Writing the format's number is the one step that counts. Before it, the store is a whole one of
format 1. After it, the files of format 1 are read as before, and any sync finishes the rest.
"""

from collections.abc import Iterator
from contextlib import closing

from threadgraph.errors import InputError
from threadgraph.results.reports import UpgradeReport
from threadgraph.storage.mirror import formats
from threadgraph.storage.sync import archive, whole_store
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.store import Store


def upgrade(store: Store, *, dry_run: bool) -> UpgradeReport:
    layout = store.layout
    store.check_layout()
    report = UpgradeReport(dry_run=dry_run, was=layout.format, format=formats.FORMAT)
    for each in _tenants(store) if report.was == 1 else ():
        _check_log_is_free(each)
        report.set_aside += whole_store.synchronise(each, dry_run=dry_run).set_aside
    for each in _tenants(store):
        moves = archive.plan(each.layout, BranchScope(each))
        report.moved |= {layout.relative(old): layout.relative(new) for old, new in moves.items()}
    if dry_run or not layout.root.exists():
        return report
    if report.was == 1:
        store.notify(
            f"Upgrading {layout.root} to format 2. Git will track log/. The files of format 1 "
            "stay on disk."
        )
        with store.locks.whole_mirror():
            formats.write(layout, formats.FORMAT)
    for each in _tenants(store):
        if moves := archive.plan(each.layout, BranchScope(each)):
            archive.apply(each, moves)
        report.set_aside += whole_store.synchronise(each).set_aside
    store.complete_scaffold()
    return report


def _tenants(store: Store) -> Iterator[Store]:
    for tenant in store.layout.all_tenants():
        with closing(store.for_tenant(tenant)) as each:
            each.check_layout()
            yield each


def _check_log_is_free(store: Store) -> None:
    log = f"{store.layout.log}/"
    pages = (path for found in store.layout.scan().threads.values() for path in found.markdown)
    if taken := next((path for path in pages if path.startswith(log)), None):
        raise InputError(
            f"Format 2 needs the folder {log} for itself. Move {taken} and its like to a folder "
            "of another name, and upgrade again. Nothing was changed."
        )
