"""Giving a branch the hand edits that were typed on it, and that its files lack."""

from functools import partial

from threadgraph.git import diff, index
from threadgraph.git.repository import Repository
from threadgraph.storage.mirror import files
from threadgraph.storage.sync import edit_backup
from threadgraph.storage.sync.edit_backup import Backup
from threadgraph.storage.sync.memo import Memo
from threadgraph.storage.sync.store import Store


def restore_edits(store: Store) -> bool:
    """Returns whether any came back."""
    layout, repository = store.layout, store.repository()
    backups = edit_backup.listed(layout) if layout.has_log else []
    if not (backups and repository and repository.has_git):
        return False
    watched = [path for each in backups for path in (each.path, layout.log / each.key)]
    memo = Memo(layout.cache / "edits.memo", watched, [repository.position()])
    if memo.read() is not None:
        return False
    from threadgraph.storage.sync import post_commit

    restored = [each for each in backups if _restore(store, repository, each)]
    post_commit.run(store)
    memo.keep(0)
    return bool(restored)


def _restore(store: Store, repository: Repository, backup: Backup) -> bool:
    from threadgraph.domain import lines
    from threadgraph.storage.falkordb import logs
    from threadgraph.storage.mirror import segments
    from threadgraph.storage.sync import reconcile
    from threadgraph.storage.sync.branch_scope import BranchScope

    scope, folder = BranchScope(store, restoring=False), store.layout.log_folder(backup.key)
    is_here = backup.branch == scope.branch
    if not is_here and repository.tip_of(backup.branch):
        return False
    held = backup.read()
    known = segments.read(folder, partial(lines.thread_record, topic=backup.key), []).ids()
    if not is_here and (stored := logs.load(store.graph, [backup.key]).get(backup.key)):
        # Of a deleted branch, only what never reached a log comes here.
        known |= stored.log.keys()
    if missing := [record for record in held if record.id not in known]:
        topic = missing[0].line["thread_topic"]
        reconcile.reconcile(store, topic, scope, change=missing)
    is_committed = not (
        index.untracked(repository, folder) or diff.uncommitted(repository, [folder])
    )
    with store.locks.writer(backup.key):
        if (is_committed or not is_here or not held) and backup.read() == held:
            files.remove(backup.path)
    return bool(missing)
