"""Making a folder a worktree of its own branch, and keeping it one."""

import contextlib
import shutil
import tempfile
from pathlib import Path

from threadgraph.errors import GitError, InputError
from threadgraph.git import process
from threadgraph.git.repository import Repository, repository_of


def check_branch_name(repository: Repository, name: str) -> None:
    is_well_formed = process.holds(repository.root, "check-ref-format", f"refs/heads/{name}")
    if name.startswith("-") or name == "HEAD" or not is_well_formed:
        raise InputError(f"{name!r} is not a valid branch name.")


def release(repository: Repository, branch: str) -> None:
    """Free a branch from a deleted worktree. `git worktree prune` would drop others too."""
    for folder in (repository.common_dir / "worktrees").glob("*"):
        marker = folder / (folder / "gitdir").read_text().strip()
        if not marker.exists():
            if (folder / "HEAD").read_text().strip() == f"ref: refs/heads/{branch}":
                shutil.rmtree(folder)
        elif Repository(marker.parent, folder).branch() == branch:
            raise InputError(
                f"{branch} is checked out in {marker.parent}. Set THREADGRAPH_DIR to that."
            )


def add(repository: Repository, folder: Path, branch: str) -> Repository:
    """No file in the folder changes.

    Git makes worktrees only in empty folders, so this one is made elsewhere and moved in.
    """
    with tempfile.TemporaryDirectory(dir=repository.common_dir) as scratch:
        made = Path(scratch) / folder.name
        process.run(repository.root, "worktree", "add", "-q", "--no-checkout", str(made), branch)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".git").write_bytes((made / ".git").read_bytes())
    process.run(repository.root, "worktree", "repair", str(folder))
    process.run_as_user(folder, "reset", "-q")
    worktree = repository_of(folder)
    assert worktree is not None
    return worktree


def reconnected(worktree: Repository) -> Repository:
    """A worktree names its repository by a full path, which is wrong once the project has moved."""
    if not worktree.git_dir.exists() and (around := repository_of(worktree.root.parent)):
        with contextlib.suppress(GitError):
            process.run(around.root, "worktree", "repair", str(worktree.root))
        worktree = repository_of(worktree.root) or worktree
    if not worktree.git_dir.exists():
        raise GitError(
            f"{worktree.root} is a worktree of a repository that has moved. "
            f"Run `git worktree repair` there, with this folder's path."
        )
    return worktree
