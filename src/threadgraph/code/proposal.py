"""The change that `check` is asked about: the work tree, the index, commits or a patch."""

import os
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from threadgraph.errors import InputError, LimitError
from threadgraph.git import index, log, patches
from threadgraph.git.diff import ChangedFile
from threadgraph.git.repository import Repository
from threadgraph.symbols import languages
from threadgraph.text import decoding
from threadgraph.values import limits

_MOST_UNTRACKED = 100


class Proposal(NamedTuple):
    base: str
    """The commit that it is made on."""
    files: list[ChangedFile]
    messages: str = ""


def of_work_tree(repository: Repository, head: str) -> Proposal:
    """New source files count though git does not track them yet."""
    new = [*filter(languages.is_source, index.untracked(repository))][:_MOST_UNTRACKED]
    files = chain(patches.of_diff(repository, head, "--"), patches.of_untracked(repository, new))
    return Proposal(head, patches.within_limit(files))


def of_index(repository: Repository, head: str) -> Proposal:
    # In a hook, `git commit -a` and `git commit FILE` name an index of their own.
    named = os.environ.get("GIT_INDEX_FILE", "")
    is_ours = named and (repository.root / named).resolve().parent == repository.git_dir.resolve()
    own = {"GIT_INDEX_FILE": named} if is_ours else {}
    return Proposal(head, patches.of_diff(repository, "--cached", head, "--", environment=own))


def of_commits(repository: Repository, revisions: str) -> Proposal:
    """A range counts from where its ends parted, as a pull request does."""
    first, dots, last = (
        limits.check_label("revision", revisions).replace("...", "..").partition("..")
    )
    tip = _commit(repository, (last if dots else first) or "HEAD")
    if dots:
        base = repository.merge_base([_commit(repository, first or "HEAD"), tip])
    else:
        base = repository.resolve(f"{tip}^")
    if base is None:
        hint = (
            " This clone is shallow: `git fetch --unshallow`."
            if repository.shallow_commits()
            else ""
        )
        raise InputError(f"{revisions} has no earlier commit to be compared with.{hint}")
    files = patches.of_diff(repository, base, tip, "--")
    commits = log.commits(repository, f"{base}..{tip}", renames=False)
    return Proposal(base, files, "\n".join(each.message for each in commits))


def of_patch(repository: Repository, head: str, path: Path) -> Proposal:
    try:
        with path.open("rb") as file:
            data = file.read(limits.PATCH_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limits.PATCH_BYTES:
        raise LimitError(f"{path} is over the limit of 16 MiB for a patch.")
    if not (text := decoding.decode(data)).strip():
        return Proposal(head, [])
    return Proposal(
        head, patches.of_patch(repository, head, text), text.partition("diff --git ")[0]
    )


def _commit(repository: Repository, name: str) -> str:
    if (found := repository.resolve(name)) is None:
        raise InputError(f"Git knows no commit {name[:80]!r}.")
    return found
