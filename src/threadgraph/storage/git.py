"""Asking git. Branch and commit are read from its files, as every write needs them."""

import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from threadgraph.errors import GitError

# Set inside hooks, where they would send our commands to the wrong repository or index.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_COMMIT = re.compile(r"[0-9a-f]{40,64}")
_SWITCH = re.compile(r"^HEAD@\{(\d+)\} checkout: moving from (\S+) to ", re.MULTILINE)
_LONGEST_EXPLANATION = 4000


@dataclass(frozen=True)
class Repository:
    root: Path
    git_dir: Path

    @property
    def common_dir(self) -> Path:
        """Shared by all of a repository's worktrees."""
        return (self.git_dir / (_text(self.git_dir / "commondir") or ".")).resolve()

    def branch(self) -> str | None:
        head = _text(self.git_dir / "HEAD")
        if head.endswith("/.invalid"):  # Refs are in a reftable.
            return self.ask("symbolic-ref", "--quiet", "--short", "HEAD") or None
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else None

    def line_of_work(self) -> str:
        """The branch, also while it is being rebased, or else the commit that HEAD is at."""
        names = (_text(self.git_dir / f"rebase-{how}/head-name") for how in ("merge", "apply"))
        rebased = (n.removeprefix("refs/heads/") for n in names if n.startswith("refs/heads/"))
        return self.branch() or next(rebased, None) or f"HEAD at {(self.commit() or '')[:12]}"

    def branch_at(self, nanoseconds: int) -> str | None:
        """What was checked out at that time, if HEAD has been switched since."""
        if nanoseconds >= (self.git_dir / "HEAD").stat().st_mtime_ns:
            return None
        moves = self.ask("log", "-g", "-n", "500", "--date=unix", "--format=%gd %gs", "HEAD", "--")
        switches = [(int(at), name) for at, name in _SWITCH.findall(moves or "")]
        # The log has only seconds. Within the same second, the last switch is the one known to
        # be later.
        second = nanoseconds // 10**9
        later = [name for at, name in switches if at > second]
        return later[-1] if later else next((n for at, n in switches if at == second), None)

    def tip_of(self, branch: str) -> str | None:
        return self.ask("rev-parse", "-q", "--verify", f"refs/heads/{branch}")

    def position(self) -> str:
        """Changes whenever HEAD moves, even if it comes back."""
        moves = self.git_dir / "logs/HEAD"
        if moves.exists():
            return f"{_text(self.git_dir / 'HEAD')} {moves.stat().st_ctime_ns}"
        return f"{_text(self.git_dir / 'HEAD')} {self.commit()}"

    def ignores(self, path: Path) -> bool:
        return self.succeeds("--no-literal-pathspecs", "check-ignore", "--quiet", str(path))

    def changed_under(self, folder: Path) -> set[str]:
        """The full paths of the tracked files that differ from HEAD's."""
        listed = self.ask("diff", "--name-only", "--no-renames", "-z", "HEAD", "--", str(folder))
        return {f"{self.root}/{path}" for path in (listed or "").split("\0") if path}

    def has_changes_under(self, folder: str) -> bool:
        """Whether a file there is new, or differs from HEAD's."""
        return self.ask("status", "--porcelain", "--untracked-files=all", "--", folder) != ""

    def commit(self) -> str | None:
        return self.loose_commit() or self.ask("rev-parse", "-q", "--verify", "HEAD")

    def loose_commit(self) -> str | None:
        """HEAD's, if it can be read without running git."""
        head = _text(self.git_dir / "HEAD")
        if head.startswith("ref: "):
            head = _text(self.common_dir / head.removeprefix("ref: "))
        return head if _COMMIT.fullmatch(head) else None

    def run(self, *arguments: str, stdin: str | None = None) -> str:
        """For plumbing: paths are literal, and the output is not translated."""
        plain = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}
        if "--no-literal-pathspecs" in arguments:
            del plain["GIT_LITERAL_PATHSPECS"]
        return self.run_as_user("-c", "core.quotepath=off", *arguments, stdin=stdin, extra=plain)

    def run_as_user(
        self, *arguments: str, stdin: str | None = None, extra: Mapping[str, str] | None = None
    ) -> str:
        """For a command that runs hooks, which must see the user's own environment."""
        environment = {key: value for key, value in os.environ.items() if key not in _REDIRECTIONS}
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.root,
                env=environment | dict(extra or {}),
                input=(stdin or "").encode(),
                capture_output=True,
                check=False,
            )
        except OSError as error:
            raise GitError(f"Cannot run git: {error.strerror}. Install it.") from error
        if done.returncode:
            # A merge explains itself on stdout, where a log leaves all that it had listed.
            printed = done.stdout if len(done.stdout) < _LONGEST_EXPLANATION else b""
            said = " ".join((done.stderr + printed).decode(errors="replace").split())
            verb = next(word for word in arguments if word[0] != "-" and "=" not in word)
            cause = said or "it gave no reason, as when a hook refuses."
            raise GitError(f"`git {verb}` failed in {self.root}: {cause}")
        return done.stdout.decode(errors="replace").removesuffix("\n")

    def ask(self, *arguments: str, stdin: str | None = None) -> str | None:
        """The output, or None if git says no or is not installed."""
        try:
            return self.run(*arguments, stdin=stdin)
        except GitError:
            return None

    def user_name(self) -> str | None:
        """Git is asked again only when one of its usual settings files changes."""
        home = os.path.expanduser("~")
        usual = (self.common_dir / "config", f"{home}/.gitconfig", f"{home}/.config/git/config")
        stamps = tuple(os.path.exists(each) and os.stat(each).st_ctime_ns for each in usual)
        overrides = tuple(pair for pair in os.environ.items() if pair[0].startswith("GIT_CONFIG"))
        return _user_name(self, (home, stamps, overrides))

    def identity(self) -> tuple[str, ...]:
        """Options for a commit. An agent's machine often has no git identity."""
        if self.succeeds("var", "GIT_COMMITTER_IDENT"):
            return ()
        return "-c", "user.name=Threadgraph", "-c", "user.email=threadgraph@localhost"

    def succeeds(self, *arguments: str) -> bool:
        return self.ask(*arguments) is not None


@lru_cache(maxsize=16)
def _user_name(repository: Repository, _settings: object) -> str | None:
    return " ".join((repository.ask("config", "user.name") or "").split())[:200] or None


def user_name(folder: Path) -> str | None:
    """Outside a repository too."""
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
    if current is None or current.root == threads_dir:
        return around
    # Agents in several worktrees of one repository may share one threads folder.
    return current if around is None or around.common_dir == current.common_dir else around


def _text(path: Path) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read().strip()
    except OSError:
        return ""
