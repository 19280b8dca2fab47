"""What comes before every read: finish unfinished work, and take in files that changed.

This changes no file that git tracks, except to finish a write that died, and to save text that only
an ignored file holds, such as a hand edit. Mostly there is nothing to do, so the code that does it
is loaded only when needed.
"""

from threadgraph.storage.falkordb import checkpoints
from threadgraph.storage.falkordb.graph import Head
from threadgraph.storage.sync import (
    restoring,
)
from threadgraph.storage.sync.file_scan import FileScan
from threadgraph.storage.sync.store import Store


def finish_unfinished(store: Store) -> Head:
    """Finish the writes and tasks that a killed process left."""
    head = store.prepare()
    if not (head.unmirrored or head.tasks or head.reroute_at):
        return head
    from threadgraph.storage.sync import taking_in

    taking_in.finish(store, head)
    return store.graph.head()


def catch_up(store: Store) -> tuple[Head, bool]:
    """The graph's head, and whether any file had to be read."""
    head, watch, changed = finish_unfinished(store), store.watcher, set[str]()
    if not watch.is_quiet(head):
        scan = FileScan(store.layout)
        if changed := scan.changed(checkpoints.load_all(store.graph)):
            from threadgraph.storage.sync import taking_in

            # One process imports while the others wait, and then find nothing left.
            with store.locks.mirror(), store.locks.task("importing threads"):
                scan = FileScan(store.layout)
                taking_in.take_in(store, scan, scan.changed(checkpoints.load_all(store.graph)))
            head = store.graph.head()
        watch.remember(head, scan)
    return (store.graph.head(), True) if restoring.restore_edits(store) else (head, bool(changed))


def before_write(store: Store) -> None:
    """Catch up if git ignores the pages, as any may hold a hand edit or be another branch's."""
    store.check_layout()
    repository = store.repository()
    if store.layout.has_log and store.watcher.is_due(repository.position() if repository else ""):
        catch_up(store)
    else:
        finish_unfinished(store)
