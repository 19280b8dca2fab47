"""Giving the threads a git branch of their own."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from threadgraph.domain.reports import SyncReport
from threadgraph.errors import GitError, InputError
from threadgraph.storage import git
from threadgraph.storage.git import Repository
from threadgraph.storage.mirror import scaffold
from threadgraph.storage.sync import whole_store
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.store import Store


def set_up_worktree(store: Store, branch: str) -> SyncReport:
    """Make the threads folder a worktree of a branch that shares no history with the code."""
    threads_dir = store.layout.root
    repository = git.repository_of(threads_dir.parent)
    if repository is None:
        raise InputError(f"{threads_dir.parent} is not in a git repository. Run `git init` first.")
    if (threads_dir / ".git").exists():
        raise InputError(f"{threads_dir} is already a repository or worktree of its own.")
    if branch.startswith("-") or not repository.succeeds("check-ref-format", "--branch", branch):
        raise InputError(f"{branch!r} is not a valid branch name.")
    if repository.run("ls-files", "--", str(threads_dir)):
        raise InputError(
            f"{threads_dir} is tracked with the code. Run `git rm -r --cached` on it and commit "
            "first. Its files stay, and move to the new branch."
        )
    _release_branch(repository, branch)
    _ensure_branch(repository, branch)
    # The branch's files will replace those here, so the graph takes these in first.
    before = _sync_every_tenant(store, everything=False)
    _add_worktree(repository, threads_dir, branch)
    _adopt_format(store)
    _warn_of_rewrites(store, branch)
    exclude = repository.common_dir / "info" / "exclude"
    exclude.parent.mkdir(exist_ok=True)
    with open(exclude, "a", encoding="utf-8") as file:
        file.write(f"\n/{threads_dir.relative_to(repository.root)}/\n")
    _warn_of_older_branches(store, repository)
    return whole_store.combined(before, _sync_every_tenant(store, everything=True))


def reconnected(worktree: Repository) -> Repository:
    """A worktree names its repository by a full path, which is wrong once the project has moved."""
    if not worktree.git_dir.exists() and (around := git.repository_of(worktree.root.parent)):
        around.ask("worktree", "repair", str(worktree.root))
        worktree = git.repository_of(worktree.root) or worktree
    if not worktree.git_dir.exists():
        raise GitError(
            f"{worktree.root} is a worktree of a repository that has moved. "
            f"Run `git worktree repair` there, with this folder's path."
        )
    return worktree


def _release_branch(repository: Repository, branch: str) -> None:
    """From a worktree that was deleted. `git worktree prune` would drop the user's others too."""
    for folder in (repository.common_dir / "worktrees").glob("*"):
        if Repository(repository.root, folder).branch() == branch:
            marker = folder / (folder / "gitdir").read_text().strip()
            if marker.exists():
                raise InputError(
                    f"{branch} is checked out in {marker.parent}. Set THREADGRAPH_DIR to that."
                )
            shutil.rmtree(folder)


def _adopt_format(store: Store) -> None:
    """Joining a team's branch must not change its format. The graph has what was here."""
    layout, worktree = store.layout, store.repository()
    assert worktree is not None
    tracked = worktree.run("ls-files", "-z").split("\0")
    stated = worktree.ask("show", f"HEAD:{layout.relative(layout.format_file)}") or ""
    has_threads = any("baseline/" in path or path.endswith(".md") for path in tracked)
    if layout.format > 1 and layout.logged_ids.exists() and has_threads and "2" not in stated:
        for folder in (layout.logged_ids, layout.root / "log", *layout.tenants.glob("*/log")):
            shutil.rmtree(folder, ignore_errors=True)
        for name in (".gitignore", ".gitattributes"):
            (layout.root / name).unlink(missing_ok=True)
        _restore_deleted(worktree)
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
    path = store.layout.format_file.relative_to(repository.root)
    branches = repository.run("branch", "--format=%(refname:short)").splitlines()
    if older := [
        each for each in branches if repository.succeeds("cat-file", "-e", f"{each}:{path}")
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
    if repository.succeeds("rev-parse", "--verify", "-q", f"refs/heads/{branch}"):
        return
    for remote in repository.run("remote").split():
        if repository.succeeds("fetch", "-q", remote, f"refs/heads/{branch}:refs/heads/{branch}"):
            return
    empty = repository.run("mktree")
    first = repository.run(
        *repository.identity(), "commit-tree", empty, "-m", "Start the threads branch"
    )
    repository.run("branch", branch, first)


def _add_worktree(repository: Repository, folder: Path, branch: str) -> None:
    """Git makes worktrees only in empty folders, so this one is made elsewhere and moved in."""
    with tempfile.TemporaryDirectory(dir=repository.common_dir) as scratch:
        made = Path(scratch) / folder.name
        repository.run("worktree", "add", "-q", "--no-checkout", str(made), branch)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".git").write_bytes((made / ".git").read_bytes())
    repository.run("worktree", "repair", str(folder))
    worktree = git.repository_of(folder)
    assert worktree is not None
    worktree.run("reset", "-q")
    # Only records are replaced, as the graph can write them again. All else stays as it is.
    tracked = worktree.run("ls-files", "-z", "--", "graph", "tenants").split("\0")
    records = "".join(f"{path}\0" for path in tracked if path.endswith(".jsonl"))
    worktree.run("checkout-index", "--force", "-z", "--stdin", stdin=records)
    _restore_deleted(worktree)


def _restore_deleted(worktree: Repository) -> None:
    deleted = worktree.run("ls-files", "--deleted", "-z")
    worktree.run("checkout-index", "-z", "--stdin", stdin=deleted)
