"""Committing, merging and pushing for the user, with their hooks, signing and credentials."""

import contextlib
import shutil
from collections.abc import Iterator, Mapping, Sequence

from threadgraph.errors import GitError
from threadgraph.git import diff, process
from threadgraph.git.repository import Repository


class Committer:
    def __init__(self, repository: Repository, for_hooks: Mapping[str, str] | None = None) -> None:
        """`for_hooks` has variables for the environment of git's hooks."""
        self._repository, self._environment = repository, dict(for_hooks or {})

    def fetch(self, remote: str, ref: str, into: str) -> str | None:
        """The commit that was fetched, or None if the remote has no such ref."""
        try:
            self._run("fetch", "-q", remote, f"+{ref}:{into}")
        except GitError as error:
            with contextlib.suppress(GitError):
                if not self._run("ls-remote", remote, ref):
                    return None
            raise error
        return self._repository.resolve(into)

    def push(self, remote: str, ref: str) -> None:
        self._run("push", "-q", remote, f"HEAD:{ref}")

    def add(self, paths: Sequence[str]) -> None:
        self._run_on(paths, "add", "--force", "--all")

    def commit(self, message: str) -> None:
        self._run(*self._identity(), "commit", "-q", "-m", message)

    def start_empty_branch(self, name: str, message: str) -> None:
        first = self._run(*self._identity(), "commit-tree", self._run("mktree"), "-m", message)
        self._run("branch", name, first)

    def merge(self, commit: str, message: str, *, unrelated_too: bool) -> list[str]:
        """Returns the files in conflict. With any, `commit` or `abort_merge` must follow."""
        options = ["-q", "--ff", "--commit", "--no-squash", "--no-autostash", "-m", message]
        options += ["--allow-unrelated-histories"] if unrelated_too else []
        try:
            self._run(*self._identity(), "merge", *options, commit)
        except GitError:
            unmerged = self._run("ls-files", "-z", "--unmerged").split("\0")[:-1]
            if not unmerged:
                raise
            return sorted({row.partition("\t")[2] for row in unmerged})
        return []

    def abort_merge(self) -> None:
        if self._repository.resolve("MERGE_HEAD"):
            self._run("merge", "--abort")

    @contextlib.contextmanager
    def leaving_staged(self, paths: Sequence[str]) -> Iterator[None]:
        """Meanwhile git works on a copy of the index that lacks these staged changes."""
        if not paths:
            yield
            return
        repository = self._repository
        copy, before = repository.git_dir / "threadgraph-index", repository.commit()
        shutil.copy2(repository.git_dir / "index", copy)
        self._environment["GIT_INDEX_FILE"] = str(copy)
        try:
            self._run_on(paths, "reset", "-q")
            yield
        finally:
            del self._environment["GIT_INDEX_FILE"]
            copy.unlink(missing_ok=True)
            # The real index gets what the new commit changed.
            if changed := before and diff.between(repository, f"{before}..HEAD"):
                self._run_on([each.path for each in changed], "reset", "-q")

    def _identity(self) -> tuple[str, ...]:
        """Options for a commit, as an agent's machine often has no git identity."""
        with contextlib.suppress(GitError):
            self._run("var", "GIT_COMMITTER_IDENT")
            return ()
        return "-c", "user.name=Threadgraph", "-c", "user.email=threadgraph@localhost"

    def _run_on(self, paths: Sequence[str], *arguments: str) -> None:
        on_input = ("--pathspec-from-file=-", "--pathspec-file-nul")
        self._run("--literal-pathspecs", *arguments, *on_input, stdin="\0".join(paths))

    def _run(self, *arguments: str, stdin: str = "") -> str:
        root = self._repository.root
        return process.run_as_user(root, *arguments, stdin=stdin, environment=self._environment)
