"""`sync --git`: commit the mirror alone, merge the upstream, and push.

Commits, merges and pushes are git's own, so the user's hooks and signing apply.
"""

import random
import time
from pathlib import Path

from threadgraph.errors import GitError, InputError
from threadgraph.git import diff, index, log, worktrees
from threadgraph.git.repository import Repository
from threadgraph.git.sharing import Committer
from threadgraph.results.reports import GitOutcome, SyncReport
from threadgraph.storage.mirror import locks
from threadgraph.storage.sync import whole_store
from threadgraph.storage.sync.store import Store
from threadgraph.text.messages import Arg, message

_ATTEMPTS = 8
_WRITTEN_BY_PEOPLE = ("sources.json", ".cypher")
_MESSAGE = "Sync threads"
_OUR_ENDINGS = (
    *(".md", ".jsonl", ".cypher", ".gitattributes", ".gitignore"),
    *("/meta.json", ".meta.json", "/manifest.json", "/threadgraph.json", "sources.json"),
)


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
        return _GitSync(store, worktrees.reconnected(repository), push_code).run()


class _GitSync:
    def __init__(self, store: Store, repository: Repository, push_code: bool) -> None:
        self._store, self._repository, self._push_code = store, repository, push_code
        self._mirror = str(store.layout.root.relative_to(repository.root))
        self._git = Committer(repository, {locks.IN_HOOK: str(store.layout.root)})
        if repository.is_mid_merge():
            raise GitError("A merge or rebase is under way. Finish or abort it, then sync again.")
        if (branch := repository.branch()) is None:
            raise GitError("HEAD is detached, so there is no branch to sync. Check one out.")
        self._remote, self._ref = repository.upstream_of(branch)
        self._upstream = f"{self._remote}/{self._ref.removeprefix('refs/heads/')}"
        self._outcome, self._report = GitOutcome(remote=self._remote), SyncReport()

    def run(self) -> SyncReport:
        theirs = self._fetch_or_commit()
        for attempt in range(_ATTEMPTS):
            self._sync_and_commit()
            if theirs and not self._has(theirs):
                with self._store.locks.whole_mirror():
                    self._merge(theirs)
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
        try:
            return self._git.fetch(self._remote, self._ref, f"refs/remotes/{self._upstream}")
        except GitError as error:
            self._sync_and_commit()
            raise GitError(f"{error} The mirror is committed here: sync again later.") from error

    def _commit(self) -> None:
        repository, root = self._repository, self._store.layout.root
        unstaged = index.modified(repository, root) + index.untracked(repository, root)
        if ours := list(filter(self._is_ours, unstaged)):
            self._git.add(ours)
        if any(map(self._is_ours, staged := self._staged())):
            with self._git.leaving_staged([path for path in staged if not self._is_ours(path)]):
                self._git.commit(_MESSAGE)
            self._outcome.committed = True
        elif self._store.layout.format_file.exists() and not index.tracked(repository, root):
            raise GitError(
                f"Git ignores {root}. Stop ignoring it, or give the threads "
                "a branch of their own with `threadgraph setup-worktree`."
            )

    def _merge(self, theirs: str) -> None:
        staged = self._staged()
        may_clash = staged and self._repository.merge_base(["HEAD", theirs])
        incoming = diff.between(self._repository, f"HEAD...{theirs}") if may_clash else []
        if both := {each.path for each in incoming}.intersection(staged):
            raise GitError(
                f"The upstream changes {min(both)}, which you have staged. The mirror is "
                "committed. Commit or unstage that file, and sync again."
            )
        with self._git.leaving_staged(staged):
            try:
                if conflicts := self._git.merge(
                    theirs, _MESSAGE, unrelated_too=self._mirror == "."
                ):
                    self._keep_both_sides(conflicts)
            except GitError as error:
                self._git.abort_merge()
                raise GitError(
                    f"{error} The mirror is committed, and your work is as it was."
                ) from error
        self._outcome.pulled = True

    def _keep_both_sides(self, conflicts: list[str]) -> None:
        """Among records and their projections a conflict is harmless, as sync reads both sides."""
        for path in conflicts:
            if not Path(path).is_relative_to(self._mirror) or path.endswith(_WRITTEN_BY_PEOPLE):
                raise GitError(
                    f"The remote's changes conflict with yours in {path}. Run `git pull`, "
                    "resolve the conflict, and sync again."
                )
        self._git.add(conflicts)
        self._git.commit(_MESSAGE)

    def _push(self, theirs: str | None) -> None:
        if self._remote is None or self._repository.commit() in (theirs, None):
            return
        outgoing = ("HEAD", "--not", theirs or f"--remotes={self._remote}")
        may_carry_code = not self._push_code and self._mirror != "."
        if may_carry_code and (
            count := log.count(self._repository, *outgoing, outside=self._mirror)
        ):
            self._outcome.code_commits = count
            problem = (
                f"Nothing was pushed: {count} of the commits that {self._upstream} lacks "
                "change more than the threads. Push them yourself, or pass "
            )
            self._store.notify(message(problem, Arg("push_code", True), "."))
        else:
            self._git.push(self._remote, self._ref)
            self._outcome.pushed = True

    def _has(self, commit: str) -> bool:
        return bool(self._repository.commit()) and self._repository.is_ancestor(commit, "HEAD")

    def _staged(self) -> list[str]:
        return [each.path for each in diff.uncommitted(self._repository, staged=True)]

    def _is_ours(self, path: str) -> bool:
        """An editor's backup or a stray .env is not, as it may hold what must not be pushed."""
        return Path(path).is_relative_to(self._mirror) and path.lower().endswith(_OUR_ENDINGS)
