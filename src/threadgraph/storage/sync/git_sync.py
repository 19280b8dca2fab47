"""`sync --git`: commit the mirror alone, merge the remote, and push."""

import random
import time
from pathlib import Path

from threadgraph.domain.messages import Arg, message
from threadgraph.domain.reports import GitOutcome, SyncReport
from threadgraph.errors import GitError, InputError
from threadgraph.storage.git import Repository
from threadgraph.storage.mirror import locks, scaffold
from threadgraph.storage.sync import whole_store, worktree
from threadgraph.storage.sync.store import Store

_ATTEMPTS = 8
_MESSAGE = "Sync threads"
_OUR_ENDINGS = (
    ".md",
    ".jsonl",
    "/meta.json",
    "/manifest.json",
    "/threadgraph.json",
    ".cypher",
    ".gitattributes",
    ".gitignore",
)
_PATHS_ON_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")
_LOST_RACE = ("fetch first", "non-fast-forward", "cannot lock ref", "failed to update ref")
_UNDER_WAY = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD")


def sync_with_git(store: Store) -> SyncReport:
    repository = store.repository()
    if repository is None:
        problem = (
            f"{store.layout.root} is not in a git repository. Run `git init`, or `threadgraph "
            "setup-worktree` in your code's repository, or sync without "
        )
        raise InputError(message(problem, Arg("git"), "."))
    with locks.held(store.layout, "git"):
        repository = worktree.reconnected(repository)
        return _GitSync(store, repository).run()


class _GitSync:
    def __init__(self, store: Store, repository: Repository) -> None:
        self._store, self._git = store, repository
        self._mirror = str(store.layout.root.relative_to(repository.root))
        self._outcome = GitOutcome()
        if any((repository.git_dir / name).exists() for name in _UNDER_WAY):
            raise GitError("A merge or rebase is under way. Finish or abort it, then sync again.")
        if (branch := repository.branch()) is None:
            raise GitError("HEAD is detached, so there is no branch to sync. Check one out.")
        remotes = repository.run("remote").split()
        usual = "origin" if "origin" in remotes else next(iter(remotes), None)
        tracked = repository.ask("config", f"branch.{branch}.remote")
        self._remote = tracked if tracked in remotes else usual
        self._branch = branch
        self._report = SyncReport()

    def run(self) -> SyncReport:
        self._outcome.remote = self._remote
        for attempt in range(_ATTEMPTS):
            theirs = self._fetch()
            self._sync()
            with locks.whole_mirror(self._store.layout):
                self._commit()
                merged = theirs is not None and self._merge(theirs)
            if merged:
                self._sync()
                with locks.whole_mirror(self._store.layout):
                    self._commit()
            if self._push(theirs):
                return self._report.model_copy(update={"git": self._outcome})
            time.sleep(random.random() * 0.2 * attempt)
        raise GitError("Others kept pushing first. Everything is committed here: sync again.")

    def _sync(self) -> None:
        self._report = whole_store.combined(self._report, whole_store.synchronise(self._store))
        scaffold.complete(self._store.layout)

    def _fetch(self) -> str | None:
        """The remote branch's commit, or None if there is no such remote or branch yet."""
        if self._remote is None:
            return None
        tracking = f"refs/remotes/{self._remote}/{self._branch}"
        try:
            self._git.run("fetch", "-q", self._remote, f"+refs/heads/{self._branch}:{tracking}")
        except GitError as error:
            if "couldn't find remote ref" in str(error):
                return None
            self._sync()
            with locks.whole_mirror(self._store.layout):
                self._commit()
            raise GitError(f"{error} The mirror is committed here: sync again later.") from error
        return self._git.run("rev-parse", tracking)

    def _commit(self) -> None:
        unstaged = ("ls-files", "--modified", "--others", "--exclude-standard")
        if paths := self._our_files(*unstaged):
            self._git.run("add", "--all", *_PATHS_ON_INPUT, stdin=paths)
        if paths := self._our_files("diff", "--cached", "--name-only", "--no-renames"):
            # With paths, git commits nothing else that is staged, and keeps it staged.
            commit = (*self._git.identity(), "commit", "-q", "-m", _MESSAGE)
            self._git.run(*commit, *_PATHS_ON_INPUT, stdin=paths)
            self._outcome.committed = True
        elif not self._git.run("ls-files", "--", self._mirror):
            raise GitError(
                f"Git ignores {self._store.layout.root}. Stop ignoring it, or give the threads "
                "a branch of their own with `threadgraph setup-worktree`."
            )

    def _our_files(self, *listing: str) -> str:
        """Not an editor's backup or a stray .env, which may hold what must not be pushed."""
        listed = self._git.run(*listing, "-z", "--", self._mirror).split("\0")
        return "".join(f"{path}\0" for path in listed if path.lower().endswith(_OUR_ENDINGS))

    def _merge(self, theirs: str) -> bool:
        """Merges in memory, since `git merge` refuses to run beside staged work."""
        if self._git.succeeds("merge-base", "--is-ancestor", theirs, "HEAD"):
            return False
        is_behind = self._git.succeeds("merge-base", "--is-ancestor", "HEAD", theirs)
        target = theirs if is_behind else self._merge_commit(theirs)
        try:
            self._git.run("merge", "-q", "--ff-only", "--no-autostash", target)
        except GitError as error:
            raise GitError(
                f"{error} The mirror is committed, and your work is as it was."
            ) from error
        self._outcome.pulled = True
        return True

    def _merge_commit(self, theirs: str) -> str:
        options = ("--write-tree", "--name-only", "--no-messages", "-z")
        unrelated = ("--allow-unrelated-histories",) if self._mirror == "." else ()
        output = self._git.run("merge-tree", *options, *unrelated, "HEAD", theirs, tolerate=1)
        tree, *conflicts = filter(None, output.split("\0"))
        # Inside the mirror a conflict is harmless: the next step reads both sides and rewrites it.
        if in_code := [path for path in conflicts if not Path(path).is_relative_to(self._mirror)]:
            raise GitError(
                f"The remote's changes conflict with yours in {in_code[0]}. The mirror is "
                "committed. Run `git pull`, resolve the conflict, and sync again."
            )
        parents = ("-p", "HEAD", "-p", theirs)
        return self._git.run(*self._git.identity(), "commit-tree", tree, *parents, "-m", _MESSAGE)

    def _push(self, theirs: str | None) -> bool:
        """False if someone else pushed first."""
        if self._remote is None or theirs == self._git.commit():
            return True
        try:
            self._git.run("push", "-q", self._remote, f"HEAD:refs/heads/{self._branch}")
        except GitError as error:
            if any(sign in str(error) for sign in _LOST_RACE):
                return False
            raise GitError(f"{error} The mirror is committed here.") from error
        self._outcome.pushed = True
        return True
