"""Giving the threads a git branch of their own."""

from contextlib import closing

from threadgraph.errors import InputError
from threadgraph.git import index, objects, worktrees
from threadgraph.git.repository import Repository, repository_of
from threadgraph.git.sharing import Committer
from threadgraph.results.reports import SyncReport
from threadgraph.storage.mirror import formats
from threadgraph.storage.sync import whole_store
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.store import Store


def set_up_worktree(store: Store, branch: str) -> SyncReport:
    """Make the threads folder a worktree of a branch that shares no history with the code."""
    threads_dir = store.layout.root
    repository = repository_of(threads_dir.parent)
    if repository is None:
        raise InputError(f"{threads_dir.parent} is not in a git repository. Run `git init` first.")
    if (threads_dir / ".git").exists():
        raise InputError(f"{threads_dir} is already a repository or worktree of its own.")
    worktrees.check_branch_name(repository, branch)
    if index.tracked(repository, threads_dir):
        raise InputError(
            f"{threads_dir} is tracked with the code. Run `git rm -r --cached` on it and commit "
            "first. Its files stay, and move to the new branch."
        )
    worktrees.release(repository, branch)
    _ensure_branch(repository, branch)
    # The branch's files will replace those here, so the graph takes these in first.
    before = _sync_every_tenant(store, everything=False)
    worktree = worktrees.add(repository, threads_dir, branch)
    # Only records are replaced, as the graph can write them again. All else stays as it is.
    logs = [path for path in index.tracked(worktree, "graph", "tenants") if path.endswith(".jsonl")]
    index.restore(worktree, [*logs, *index.deleted(worktree)])
    formats.adopt(store.layout, worktree)
    _warn_of_rewrites(store, branch)
    exclude = repository.common_dir / "info" / "exclude"
    exclude.parent.mkdir(exist_ok=True)
    with open(exclude, "a", encoding="utf-8") as file:
        file.write(f"\n/{threads_dir.relative_to(repository.root)}/\n")
    _warn_of_older_branches(store, repository)
    return whole_store.combined(before, _sync_every_tenant(store, everything=True))


def _warn_of_rewrites(store: Store, branch: str) -> None:
    tracked = BranchScope(store).tracked
    planned = whole_store.synchronise(store, dry_run=True, everything=True).files if tracked else []
    if paths := [path for path in planned if f"{store.layout.root}/{path}" in tracked]:
        store.notify(
            f"Rewriting {len(paths):,} files of {branch} in Threadgraph's form, such as "
            f"{paths[0]}. No entry changes, and nothing is committed: `git diff` in the threads "
            "folder shows it."
        )


def _warn_of_older_branches(store: Store, repository: Repository) -> None:
    path = str(store.layout.format_file.relative_to(repository.root))
    wanted = [(name, path) for _, name, _ in repository.refs("refs/heads")]
    if older := [
        ref.removeprefix("refs/heads/") for ref, _ in objects.blobs_at(repository, wanted)
    ]:
        store.notify(
            f"These branches still track the threads: {', '.join(older[:10])}. Checking one out "
            "overwrites the threads' files, so `sync` any hand edit first."
        )


def _sync_every_tenant(store: Store, *, everything: bool) -> SyncReport:
    report = SyncReport()
    for tenant in store.layout.all_tenants():
        with closing(store.for_tenant(tenant)) as each:
            done = whole_store.synchronise(each, everything=everything)
        report = whole_store.combined(report, done)
    return report


def _ensure_branch(repository: Repository, branch: str) -> None:
    """A teammate may have pushed it already."""
    git, ref = Committer(repository), f"refs/heads/{branch}"
    for remote in repository.remotes():
        if not repository.tip_of(branch):
            git.fetch(remote, ref, ref)
    if not repository.tip_of(branch):
        git.start_empty_branch(branch, "Start the threads branch")
