"""Giving the threads a git branch of their own."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from threadgraph.domain.reports import SyncReport
from threadgraph.errors import GitError, InputError
from threadgraph.git import index, objects, worktrees
from threadgraph.git.sharing import Committer
from threadgraph.git.repository import repository_of
from threadgraph.git.repository import Repository
from threadgraph.storage.mirror import scaffold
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
    _adopt_format(store, worktree)
    _warn_of_rewrites(store, branch)
    exclude = repository.common_dir / "info" / "exclude"
    exclude.parent.mkdir(exist_ok=True)
    with open(exclude, "a", encoding="utf-8") as file:
        file.write(f"\n/{threads_dir.relative_to(repository.root)}/\n")
    _warn_of_older_branches(store, repository)
    return whole_store.combined(before, _sync_every_tenant(store, everything=True))


def _adopt_format(store: Store, worktree: Repository) -> None:
    """Joining a team's branch must not change its format. The graph has what was here."""
    layout, tracked = store.layout, index.tracked(worktree)
    blobs = objects.blobs_at(worktree, [("HEAD", layout.relative(layout.format_file))])
    stated = "".join(objects.texts(worktree, blobs.values()).values())
    has_threads = any("baseline/" in path or path.endswith(".md") for path in tracked)
    if layout.format > 1 and layout.logged_ids.exists() and has_threads and "2" not in stated:
        for folder in (layout.logged_ids, layout.root / "log", *layout.tenants.glob("*/log")):
            shutil.rmtree(folder, ignore_errors=True)
        for name in (".gitignore", ".gitattributes"):
            (layout.root / name).unlink(missing_ok=True)
        index.restore(worktree, index.deleted(worktree))
        scaffold.write_format(layout, 1)
    elif layout.format == 1 and "2" in stated:
        scaffold.write_format(layout, 2)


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
    if older := [ref.removeprefix("refs/heads/") for ref, _ in objects.blobs_at(repository, wanted)]:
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
