"""A file's source as HEAD has it, with the commit behind each line.

Text comes from git's objects and never from the disk, so no link is followed and nothing that is
untracked or uncommitted is shown.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from threadgraph.code import file_decisions, timeline
from threadgraph.code.checkout import Checkout
from threadgraph.errors import InputError, LimitError, NotFoundError
from threadgraph.git import blame, diff, log, objects
from threadgraph.git.repository import Repository
from threadgraph.results.source_code import Blame, BlamedCommit, BlamedLines, Definition, SourceFile
from threadgraph.storage.falkordb import standings
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.symbols import definitions
from threadgraph.text import reasons, secrets
from threadgraph.text.notices import Notify
from threadgraph.values import limits, times

_MARKS_OF_A_STORE = ("graph/baseline", "graph/threadgraph.json")


@dataclass
class Source:
    checkout: Checkout

    def file(self, graph: Graph, path: str) -> SourceFile:
        repository, head = self.checkout.repository, self.checkout.head
        lines = self.lines(head, self.tracked(path))
        symbols = definitions.in_file(path, "\n".join([*lines, ""]))
        return SourceFile(
            path=path,
            commit=head,
            lines=lines,
            definitions=[
                Definition(name=each.full_name, kind=each.kind, first=each.first, last=each.last)
                for each in symbols
            ],
            decisions=[each for each, _ in file_decisions.decisions(graph, repository, [path])],
            is_edited=bool(diff.uncommitted(repository, [path])),
        )

    def blame(self, graph: Graph, path: str, notify: Notify) -> Blame:
        repository, head = self.checkout.repository, self.checkout.head
        lines = tuple(self.lines(head, self.tracked(path)))
        version = str(repository.history_version()), *blame.ignored(repository)
        found = _blamed(repository, head, path, lines, version).model_copy(deep=True)
        for key, verdict in standings.not_current(graph, found.commits).items():
            if commit := found.commits.get(key.removeprefix("entry:")):
                commit.standing = verdict.standing
        if sum(run.last - run.first + 1 for run in found.runs) < len(lines):
            notify(timeline.CUT_OFF)
        return found

    @cached_property
    def paths(self) -> set[str]:
        """HEAD's regular files, but for those of any store. Links and submodules are not files."""
        return {path for path in self._blobs if not self._is_hidden(path)}

    @cached_property
    def _blobs(self) -> set[str]:
        return {*objects.blobs_in(self.checkout.repository, self.checkout.head)}

    @cached_property
    def _stores(self) -> tuple[str, ...]:
        parts = (path.partition(f"/{mark}") for path in self._blobs for mark in _MARKS_OF_A_STORE)
        return tuple({f"{folder}/" for folder, mark, _ in parts if mark})

    def _is_hidden(self, path: str) -> bool:
        return path.startswith(self._stores) or not self.checkout.shows(path)

    def tracked(self, path: str) -> str:
        limits.check_short("path", path)
        if path not in self.paths:
            if path in self.checkout.files and not self._is_hidden(path):
                raise InputError(
                    f"{path} is a link, a submodule, or not committed yet, so it is not shown."
                )
            raise NotFoundError(f"Git tracks no file {path}.")
        return path

    def lines(self, commit: str, path: str) -> list[str]:
        """Those of one version, with credentials masked."""
        return _masked_lines(self._text(commit, path))

    def lines_and_fingerprints(self, commit: str, path: str) -> tuple[list[str], list[int]]:
        """A line's fingerprint differs also where only a masked credential does."""
        text = self._text(commit, path)
        return _masked_lines(text), [*map(hash, _lines_of(text))]

    def _text(self, commit: str, path: str) -> str:
        if "\ufffd" in path or "\n" in path or path.endswith("\r"):
            raise InputError(
                f"The name {path!r} has a line break or is not UTF-8, so the file is not shown."
            )
        with objects.reading(self.checkout.repository) as read:
            text = read(f"{commit}:{path}")
        if self._is_in_a_store(commit, path):
            raise InputError(f"{path} is a file of a store. Read its threads instead.")
        if text is None:
            raise InputError(f"{path} is binary or over the limit of 2 MiB, so it is not shown.")
        if text.count("\n") > limits.SHOWN_LINES:
            raise LimitError(
                f"{path} is over the limit of {limits.SHOWN_LINES:,} lines, so it is not shown."
            )
        return text.removeprefix("\ufeff").replace("\r\n", "\n")

    def _is_in_a_store(self, commit: str, path: str) -> bool:
        """A store's files hold every tenant's text, and their history what was forgotten.

        The store may have been in another folder at that commit.
        """
        repository = self.checkout.repository
        marks = [
            (commit, str(folder / mark))
            for folder in PurePosixPath(path).parents[:-1]
            for mark in _MARKS_OF_A_STORE
        ]
        return not self.checkout.shows(path) or bool(objects.blobs_at(repository, marks))


def _masked_lines(text: str) -> list[str]:
    return _lines_of(secrets.masked(text, keep_lines=True))


def _lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


@lru_cache(maxsize=16)
def _blamed(
    repository: Repository, head: str, path: str, lines: tuple[str, ...], _version: object
) -> Blame:
    # Git gives every older line to the commit at which a shallow clone ends.
    cut_off = repository.shallow_commits()
    runs = [run for run in blame.runs(repository, head, path) if run.commit not in cut_off]
    commits = log.named(repository, sorted({run.commit for run in runs}))
    written = defaultdict[str, list[str]](list)
    for first, last, commit in runs:
        written[commit] += lines[first - 1 : last]
    return Blame(
        runs=[BlamedLines(**run._asdict()) for run in runs],
        commits={
            each.hash: BlamedCommit(
                title=each.subject,
                reason=" ".join(
                    reasons.best(
                        each.subject, each.message.strip(), code="\n".join(written[each.hash])
                    )
                ),
                author=each.author,
                timestamp=times.to_text(each.instant),
            )
            for each in commits.values()
        },
    )
