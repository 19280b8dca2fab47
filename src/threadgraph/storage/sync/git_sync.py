"""`sync --git`: commit the mirror alone, merge the upstream, and push.

Commits, merges and pushes are git's own, so the user's hooks and signing apply.
"""

import contextlib
import random
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from threadgraph.domain.messages import Arg, message
from threadgraph.domain.reports import GitOutcome, SyncReport
from threadgraph.errors import GitError, InputError
from threadgraph.storage.git import Repository
from threadgraph.storage.mirror import locks
from threadgraph.storage.sync import whole_store, worktree
from threadgraph.storage.sync.store import Store

_ATTEMPTS = 8
_WRITTEN_BY_PEOPLE = ("sources.json", ".cypher")
_MESSAGE = "Sync threads"
_OUR_ENDINGS = (
    *(".md", ".jsonl", ".cypher", ".gitattributes", ".gitignore"),
    *("/meta.json", ".meta.json", "/manifest.json", "/threadgraph.json", "sources.json"),
)
_PATHS_ON_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")
_UNDER_WAY = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD")
_CHANGED = ("diff", "--name-only", "--no-renames", "-z")


def sync_with_git(store: Store, *, push_code: bool) -> SyncReport:
    repository = store.repository()
    if repository is None:
        problem = (
            f"{store.layout.root} is not in a git repository. Run `git init`, or `threadgraph "
            "setup-worktree` in your code's repository, or sync without "
        )
        raise InputError(message(problem, Arg("git"), "."))
    if store.locks.in_hook:
        store.notify("This hook was run by a sync that is using git, so git is left to that one.")
        return whole_store.synchronise(store)
    with store.locks.store("git"):
        return _GitSync(store, worktree.reconnected(repository), push_code).run()


class _GitSync:
    def __init__(self, store: Store, repository: Repository, push_code: bool) -> None:
        self._store, self._git, self._push_code = store, repository, push_code
        self._mirror = str(store.layout.root.relative_to(repository.root))
        self._for_hooks = {locks.IN_HOOK: str(store.layout.root)}
        if any((repository.git_dir / name).exists() for name in _UNDER_WAY):
            raise GitError("A merge or rebase is under way. Finish or abort it, then sync again.")
        if (branch := repository.branch()) is None:
            raise GitError("HEAD is detached, so there is no branch to sync. Check one out.")
        remotes = repository.run("remote").split()
        remote = repository.ask("config", f"branch.{branch}.remote")
        upstream = repository.ask("config", f"branch.{branch}.merge") if remote in remotes else None
        usual = "origin" if "origin" in remotes else next(iter(remotes), None)
        self._remote = remote if remote in remotes else usual
        self._ref = upstream or f"refs/heads/{branch}"
        self._outcome, self._report = GitOutcome(remote=self._remote), SyncReport()

    def run(self) -> SyncReport:
        theirs = self._fetch_or_commit()
        for attempt in range(_ATTEMPTS):
            self._sync_and_commit()
            with self._store.locks.whole_mirror():
                merged = theirs is not None and self._merge(theirs)
            if merged:
                self._sync_and_commit()
            try:
                self._push(theirs)
                return self._report.model_copy(update={"git": self._outcome})
            except GitError as error:
                before, theirs = theirs, self._fetch_or_commit()
                if theirs == before:
                    raise GitError(f"{error} The mirror is committed here.") from error
            time.sleep(random.random() * 0.2 * attempt)
        raise GitError("Others kept pushing first. Everything is committed here: sync again.")

    def _sync_and_commit(self) -> None:
        self._report = whole_store.combined(self._report, whole_store.synchronise(self._store))
        with self._store.locks.whole_mirror():
            self._commit()

    def _fetch_or_commit(self) -> str | None:
        """The upstream's commit, or None if there is no such remote or branch yet."""
        if self._remote is None:
            return None
        tracking = f"refs/remotes/{self._remote}/{self._ref.removeprefix('refs/heads/')}"
        try:
            self._as_user("fetch", "-q", self._remote, f"+{self._ref}:{tracking}")
        except GitError as error:
            if self._git.ask("ls-remote", self._remote, self._ref) == "":
                return None
            self._sync_and_commit()
            raise GitError(f"{error} The mirror is committed here: sync again later.") from error
        return self._git.run("rev-parse", tracking)

    def _commit(self) -> None:
        unstaged = self._paths("ls-files", "--modified", "--others", "--exclude-standard", "-z")
        if ours := list(filter(self._is_ours, unstaged)):
            self._git.run("add", "--all", *_PATHS_ON_INPUT, stdin=_listed(ours))
        staged = self._paths(*_CHANGED, "--cached")
        if any(map(self._is_ours, staged)):
            with self._without([path for path in staged if not self._is_ours(path)]) as index:
                self._as_user(*self._git.identity(), "commit", "-q", "-m", _MESSAGE, index=index)
            self._outcome.committed = True
        elif self._store.layout.format_file.exists() and not self._paths("ls-files", "-z"):
            raise GitError(
                f"Git ignores {self._store.layout.root}. Stop ignoring it, or give the threads "
                "a branch of their own with `threadgraph setup-worktree`."
            )

    def _merge(self, theirs: str) -> bool:
        if self._git.succeeds("merge-base", "--is-ancestor", theirs, "HEAD"):
            return False
        staged = self._paths(*_CHANGED, "--cached")
        incoming = self._git.ask(*_CHANGED, f"HEAD...{theirs}") if staged else None
        if both := set(staged).intersection((incoming or "").split("\0")):
            raise GitError(
                f"The upstream changes {min(both)}, which you have staged. The mirror is "
                "committed. Commit or unstage that file, and sync again."
            )
        options = ["-q", "--ff", "--commit", "--no-squash", "--no-autostash", "-m", _MESSAGE]
        options += ["--allow-unrelated-histories"] * (self._mirror == ".")
        with self._without(staged) as index:
            try:
                self._as_user(*self._git.identity(), "merge", *options, theirs, index=index)
            except GitError as error:
                self._finish_merge(error, index)
        self._outcome.pulled = True
        return True

    def _finish_merge(self, error: GitError, index: dict[str, str]) -> None:
        """Among records and their projections a conflict is harmless: sync reads both sides."""
        listed = self._git.run_as_user(*_CHANGED, "--diff-filter=U", extra=index)
        conflicts = list(filter(None, listed.split("\0")))
        by_hand = [
            path
            for path in conflicts
            if not Path(path).is_relative_to(self._mirror) or path.endswith(_WRITTEN_BY_PEOPLE)
        ]
        try:
            if by_hand:
                raise GitError(
                    f"The remote's changes conflict with yours in {by_hand[0]}. Run `git pull`, "
                    "resolve the conflict, and sync again."
                )
            if not conflicts:
                raise error
            literal = index | {"GIT_LITERAL_PATHSPECS": "1"}
            self._git.run_as_user(
                "add", "--force", "--all", *_PATHS_ON_INPUT, stdin=_listed(conflicts), extra=literal
            )
            self._as_user(*self._git.identity(), "commit", "-q", "-m", _MESSAGE, index=index)
        except GitError as cause:
            if (self._git.git_dir / "MERGE_HEAD").exists():
                self._as_user("merge", "--abort", index=index)
            raise GitError(
                f"{cause} The mirror is committed, and your work is as it was."
            ) from cause

    def _push(self, theirs: str | None) -> None:
        if self._remote is None or self._git.commit() in (theirs, None):
            return
        if not self._push_code and (commits := self._code_commits(theirs)):
            self._outcome.code_commits = commits
            upstream = f"{self._remote}/{self._ref.removeprefix('refs/heads/')}"
            problem = (
                f"Nothing was pushed: {commits} of the commits that {upstream} lacks "
                "change more than the threads. Push them yourself, or pass "
            )
            self._store.notify(message(problem, Arg("push_code", True), "."))
            return
        self._as_user("push", "-q", self._remote, f"HEAD:{self._ref}")
        self._outcome.pushed = True

    def _code_commits(self, theirs: str | None) -> int:
        if self._mirror == ".":
            return 0
        outgoing = ("HEAD", "--not", theirs or f"--remotes={self._remote}")
        outside = (":/", f":(exclude,top,literal){self._mirror}")
        counted = (
            "rev-list",
            "--count",
            "--no-merges",
            "--full-history",
            *outgoing,
            "--",
            *outside,
        )
        return int(self._git.run("--no-literal-pathspecs", *counted))

    @contextlib.contextmanager
    def _without(self, staged: list[str]) -> Iterator[dict[str, str]]:
        """The environment for an index that lacks this staged work, which stays in the real one."""
        if not staged:
            yield {}
            return
        copy, before = self._git.git_dir / "threadgraph-index", self._git.commit()
        shutil.copy2(self._git.git_dir / "index", copy)
        index = {"GIT_INDEX_FILE": str(copy)}
        try:
            reset = ("reset", "-q", *_PATHS_ON_INPUT)
            literal = index | {"GIT_LITERAL_PATHSPECS": "1"}
            self._git.run_as_user(*reset, stdin=_listed(staged), extra=literal)
            yield index
        finally:
            copy.unlink(missing_ok=True)
            # The real index gets what the new commit changed.
            changed = self._git.run(*_CHANGED, before, "HEAD") if before else ""
            if changed:
                self._git.run("reset", "-q", *_PATHS_ON_INPUT, stdin=changed)

    def _as_user(self, *arguments: str, index: dict[str, str] | None = None) -> None:
        self._git.run_as_user(*arguments, extra=self._for_hooks | (index or {}))

    def _paths(self, *listing: str) -> list[str]:
        within = ("--", self._mirror) if listing[0] == "ls-files" else ()
        return list(filter(None, self._git.run(*listing, *within).split("\0")))

    def _is_ours(self, path: str) -> bool:
        """Not an editor's backup or a stray .env, which may hold what must not be pushed."""
        return Path(path).is_relative_to(self._mirror) and path.lower().endswith(_OUR_ENDINGS)


def _listed(paths: Iterable[str]) -> str:
    return "".join(f"{path}\0" for path in paths)
