"""A repository: where it is, what is checked out, and its branches.

Every write needs the branch and the commit, so those are read from git's files where possible.
"""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from threadgraph.git import process

_HASH = re.compile(r"[0-9a-f]{40,64}")
_SWITCH = re.compile(r"^HEAD@\{(\d+)\} checkout: moving from (\S+) to ", re.MULTILINE)
_REFLOG_DEPTH = "--max-count=500"
_TABLES = "reftable/tables.list"


@dataclass(frozen=True)
class Repository:
    root: Path
    git_dir: Path

    @cached_property
    def common_dir(self) -> Path:
        """The git folder that all of a repository's worktrees share."""
        return Path(os.path.realpath(self.git_dir / _text(self.git_dir / "commondir")))

    @property
    def has_git(self) -> bool:
        """Whether git and its folder are there. Without them a store can still be used."""
        return shutil.which("git") is not None and self.git_dir.exists()

    def relative(self, path: Path) -> str:
        """The path as git names it. One outside the repository starts with `..`."""
        return os.path.relpath(path, self.root)

    def branch(self) -> str | None:
        head = _text(self.git_dir / "HEAD")
        if head.endswith("/.invalid"):  # The refs are in a reftable, which only git can read.
            head = f"ref: {self._about_refs('symbolic-ref', '--quiet', 'HEAD')}"
        return head.partition("ref: refs/heads/")[2] or None

    def commit(self) -> str | None:
        """The hash of HEAD. None before the first commit."""
        head = _text(self.git_dir / "HEAD")
        if head.startswith("ref: "):
            head = _text(self.common_dir / head.removeprefix("ref: "))
        if _HASH.fullmatch(head):
            return head
        return self._about_refs("rev-parse", "--quiet", "--verify", "HEAD") or None

    def line_of_work(self) -> str:
        """The branch, also while it is being rebased, or else the commit that HEAD is at."""
        names = (_text(self.git_dir / f"rebase-{how}/head-name") for how in ("merge", "apply"))
        rebased = (n.removeprefix("refs/heads/") for n in names if n.startswith("refs/heads/"))
        return self.branch() or next(rebased, None) or f"HEAD at {(self.commit() or '')[:12]}"

    def position(self) -> str:
        """A value that changes whenever HEAD moves, even if it comes back."""
        moved_at = _changed_at(self.git_dir / "logs/HEAD") or _changed_at(self.git_dir / _TABLES)
        return f"{_text(self.git_dir / 'HEAD')} {moved_at or self.commit()}"

    def branch_at(self, nanoseconds: int) -> str | None:
        """What was checked out at that time, if HEAD has been switched since."""
        switched_at = _changed_at(self.git_dir / _TABLES) or _changed_at(self.git_dir / "HEAD")
        if nanoseconds >= switched_at or not self.commit():
            return None
        log = ("log", "-g", _REFLOG_DEPTH, "--date=unix", "--format=%gd %gs", "HEAD", "--")
        switches = [(int(at), name) for at, name in _SWITCH.findall(process.run(self.root, *log))]
        # The reflog has only seconds. Within one, only the last switch is known to be later.
        second = nanoseconds // 10**9
        later = [name for at, name in switches if at > second]
        return later[-1] if later else next((n for at, n in switches if at == second), None)

    def resolve(self, name: str) -> str | None:
        """The full hash of the commit that a ref or a short hash names, if there is one."""
        verify = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}")
        return process.run(self.root, *verify, or_none=True) or None

    def tip_of(self, branch: str) -> str | None:
        return self.resolve(f"refs/heads/{branch}")

    def past_tips(self, branch: str) -> list[str]:
        """The commits that a branch has been at, by its reflog."""
        log = ("log", "-g", _REFLOG_DEPTH, "--format=%H", f"refs/heads/{branch}", "--")
        return process.run(self.root, *log).split() if self.tip_of(branch) else []

    def stashes(self) -> list[str]:
        return process.run(self.root, "stash", "list", "--format=%H").split()

    def refs(self, *prefixes: str) -> list[tuple[str, str, str]]:
        """Each ref's commit, its name, and the ref that it points to if it is symbolic."""
        listing = ("for-each-ref", "--format=%(objectname) %(refname) %(symref)", *prefixes)
        rows = (line.split(" ") for line in process.run(self.root, *listing).splitlines())
        return [(commit, name, target) for commit, name, target in rows]

    def merge_base(self, commits: Sequence[str], *, of_all: bool = False) -> str | None:
        """Where the first parted from the nearest of the others, or with `of_all` from each."""
        options = ["--octopus"] if of_all else []
        return process.run(self.root, "merge-base", *options, *commits, or_none=True) or None

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return process.holds(self.root, "merge-base", "--is-ancestor", earlier, later)

    def is_mid_merge(self) -> bool:
        """Whether a merge, a rebase, a cherry-pick or a revert waits to be finished."""
        is_rebasing = any((self.git_dir / f"rebase-{how}").exists() for how in ("merge", "apply"))
        return is_rebasing or any(
            map(self.resolve, ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"))
        )

    def shallow_commits(self) -> list[str]:
        """Those at which a shallow clone's history is cut off."""
        return _text(self.common_dir / "shallow").split()

    def history_version(self) -> list[object]:
        """It changes when the same commits would read differently."""
        mailmap = self.root / ".mailmap"
        names = _text(mailmap) if mailmap.is_file() and not mailmap.is_symlink() else ""
        return [names, self.shallow_commits(), self._about_refs("replace", "--format=medium")]

    def settings(self, pattern: str) -> dict[str, str]:
        """Those whose names fit a regular expression. Git is asked again when its files change."""
        home = os.path.expanduser("~")
        usual = (f"{self.common_dir}/config", f"{home}/.gitconfig", f"{home}/.config/git/config")
        overrides = [pair for pair in os.environ.items() if pair[0].startswith("GIT_CONFIG")]
        version = (home, *map(_changed_at, usual), *overrides)
        listed = _remembered(self.root, version, "config", "-z", "--get-regexp", pattern)
        return dict(each.partition("\n")[::2] for each in listed.split("\0") if each)

    def user_name(self) -> str | None:
        name = self.settings(r"^user\.name$").get("user.name", "") if shutil.which("git") else ""
        return " ".join(name.split())[:200] or None

    def remotes(self) -> dict[str, str]:
        """Their addresses, by name."""
        found = self.settings(r"^remote\..*\.url$")
        return {key.removeprefix("remote.").removesuffix(".url"): url for key, url in found.items()}

    def upstream_of(self, branch: str) -> tuple[str | None, str]:
        """The remote and the ref that a branch follows, or else would be pushed to."""
        remotes, settings = self.remotes(), self.settings(r"^branch\.")
        if (remote := settings.get(f"branch.{branch}.remote")) in remotes:
            return remote, settings.get(f"branch.{branch}.merge") or f"refs/heads/{branch}"
        return "origin" if "origin" in remotes else min(
            remotes, default=None
        ), f"refs/heads/{branch}"

    def partial_filter(self) -> str:
        """What a partial clone has left on its remote, such as `blob:none`. Otherwise empty."""
        return next(iter(self.settings(r"^remote\..*\.partialclonefilter$").values()), "")

    def _about_refs(self, *arguments: str) -> str:
        """An answer that holds until a ref changes that we cannot read from its own file."""
        names = (_TABLES, "packed-refs", "refs/replace")
        stores = [self.git_dir / _TABLES, *(self.common_dir / name for name in names)]
        if not any(version := tuple(map(_changed_at, stores))) or not self.has_git:
            return ""
        return _remembered(self.root, (_text(self.git_dir / "HEAD"), *version), *arguments)


@lru_cache(maxsize=256)
def _remembered(folder: Path, _version: object, *arguments: str) -> str:
    return process.run(folder, *arguments, or_none=True)


def user_name(folder: Path) -> str | None:
    """It also works outside a repository."""
    return (repository_of(folder) or Repository(folder, folder / ".git")).user_name()


def repository_of(path: Path) -> Repository | None:
    """The work tree that holds a path, which need not exist yet."""
    for folder in (path, *path.parents):
        marker = f"{folder}/.git"
        if os.path.isfile(f"{marker}/HEAD"):
            return Repository(folder, Path(marker))
        if os.path.isfile(marker) and (pointer := _text(Path(marker))).startswith("gitdir: "):
            return Repository(folder, folder / pointer.removeprefix("gitdir: "))
    return None


def code_repository(threads_dir: Path, working_dir: Path) -> Repository | None:
    """The repository that entries are about: the one around the threads, else the caller's."""
    around, current = repository_of(threads_dir.parent), repository_of(working_dir)
    if current is None or current == around or current.root == threads_dir:
        return around
    # Agents in several worktrees of one repository may share one threads folder.
    return current if around is None or around.common_dir == current.common_dir else around


def _changed_at(path: str | Path) -> int:
    """In nanoseconds, or 0 for a file that is missing."""
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""
