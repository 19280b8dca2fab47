"""`stale`, and recall's marks: entries whose cited files are no longer as they were."""

import contextlib
import re
from collections.abc import Collection, Iterable, Sequence

from threadgraph.code.branches import UNMERGED, Branches
from threadgraph.code.history import History
from threadgraph.code.tree import Tree
from threadgraph.domain import citations, limits, times
from threadgraph.domain.answers import FileChange, Stale
from threadgraph.domain.nodes import Entry
from threadgraph.domain.notices import Notify
from threadgraph.errors import GitError
from threadgraph.storage.falkordb import code_queries, thread_queries
from threadgraph.storage.falkordb.code_queries import Citing
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.git import Repository

CHANGED, VANISHED = "changed", "vanished"
# In microseconds. A file's time comes from a coarser clock than an entry's.
_CLOCK_TICK = 10_000


def stale(
    graph: Graph,
    repository: Repository | None,
    *,
    entry_type: str,
    limit: int | None,
    notify: Notify,
) -> Stale:
    most = limits.check_limit(limit)
    wanted = limits.check_label("entry type", entry_type).lower()
    if (history := History.of(repository)) is None:
        notify(
            "There is no git history here to compare with. Run `stale` in the code's repository."
        )
        return Stale(entries=[], changes={}, total=0, checked=0)
    citing = code_queries.standing_citations(graph, None if wanted == "*" else wanted)
    changes = _changes(history, Branches(history), citing)
    entries = thread_queries.entries(graph, list(changes)[:most])
    return Stale(
        entries=list(entries.values()),
        changes={entry.entry_id: changes[key] for key, entry in entries.items()},
        total=len(changes),
        checked=len(citing),
    )


def marks(repository: Repository | None, entries: Sequence[Entry]) -> dict[str, list[str]]:
    """Warnings by entry id. A repository that cannot be read gives none, and fails no recall."""
    citing = [
        Citing(
            entry.entry_id,
            times.parse(entry.timestamp) or 0,
            entry.code_branch,
            entry.code_commit,
            citations.cited_files(f"{entry.title}\n{entry.body}"),
        )
        for entry in entries
        if not entry.source_kind or entry.entry_type == "Decision"
    ]
    found = {
        entry.entry_id: [f"{UNMERGED} branch {_brief(entry.code_branch or '')}".strip()]
        for entry in entries
        if entry.standing == UNMERGED
    }
    has_doubt = any(each.paths or each.branch for each in citing)
    if not has_doubt or (history := History.of(repository)) is None:
        return found
    with contextlib.suppress(GitError):
        branches = Branches(history)
        found = _unmerged(branches, ((e.key, e.branch, e.commit) for e in citing)) | found
        for key, (first, *others) in _changes(history, branches, citing).items():
            more = f" and {len(others)} more" if others else ""
            found.setdefault(key, []).append(f"stale: {_brief(first.path)} {first.change}{more}")
    return found


def branch_marks(
    graph: Graph, repository: Repository | None, entry_ids: Collection[str]
) -> dict[str, list[str]]:
    """Only the warnings about unmerged branches, which need no entry's text."""
    rows = code_queries.written_on(graph, entry_ids) if repository else []
    if repository and {each.branch for each in rows} - {repository.branch()}:
        with contextlib.suppress(GitError):
            if history := History.of(repository):
                return _unmerged(Branches(history), rows)
    return {}


def _unmerged(
    branches: Branches, origins: Iterable[tuple[str, str | None, str | None]]
) -> dict[str, list[str]]:
    return {
        key: [f"{standing} branch {_brief(branch or '')}"]
        for key, branch, commit in origins
        if (standing := branches.standing(branch, commit))
    }


def _brief(name: str) -> str:
    """A mark stands in square brackets, on one line."""
    return re.sub(r"[\[\]\s]", "_", name)[-80:]


def _changes(
    history: History, branches: Branches, citing: Sequence[Citing]
) -> dict[str, list[FileChange]]:
    # On an unmerged branch the files differ because the work has not arrived here yet.
    citing = [each for each in citing if each.paths and not branches.is_unmerged(each.branch)]
    known = history.commits(each.commit for each in citing)
    based = [
        (each, base)
        for each in citing
        if (base := known.get(each.commit or "") or history.commit_at(each.instant))
    ]
    if not based:
        return {}
    comparison = _Comparison(history, based)
    return {each.key: found for each, base in based if (found := comparison.changes(each, base))}


class _Comparison:
    """Cited files as they were in their entries' commits and as they are, asked for in bulk."""

    def __init__(self, history: History, based: list[tuple[Citing, str]]) -> None:
        self._history = history
        self._moves = history.moves(sorted({base for _, base in based}))
        files, former = history.files, Tree(self._moves.gone)
        self._meanings = {
            cited: {cited, *files.ending_in(cited), *former.ending_in(cited)}
            for cited in {path for each, _ in based for path in each.paths}
        }
        self._name_today = {
            path: self._moves.follow(path, files)
            for paths in self._meanings.values()
            for path in paths
        }
        self._now = history.contents(filter(None, self._name_today.values()))
        self._then = history.objects(
            f"{base}:{path}"
            for each, base in based
            for cited in each.paths
            for path in self._meanings[cited]
        )

    def changes(self, entry: Citing, base: str) -> list[FileChange]:
        found = []
        files = {file for cited in entry.paths if (file := self._file_then(cited, base))}
        for path, content in sorted(files):
            name = self._name_today[path]
            if name is None:
                found.append(FileChange(path=path, change=VANISHED))
            elif self._now.get(name, content) != content and self._is_newer(name, entry.instant):
                renamed = name if name != path else None
                found.append(FileChange(path=path, change=CHANGED, now=renamed))
        return found

    def _file_then(self, cited: str, base: str) -> tuple[str, str] | None:
        """The one file that was meant, and its content's id then or when it was first committed."""
        paths = self._meanings[cited]
        contents = {path: held for path in paths if (held := self._then.get(f"{base}:{path}"))}
        if not contents:
            added = {path: self._moves.added[path] for path in paths if path in self._moves.added}
            contents = {
                path: content
                for path, (commit, content) in added.items()
                if not self._history.is_ancestor(commit, base)
            }
        path = Tree(contents).locate(cited)
        return (path, contents[path]) if path else None

    def _is_newer(self, path: str, instant: int) -> bool:
        """An edit that was made before the entry, and committed after it, is not news."""
        try:
            written = (self._history.repository.root / path).lstat().st_mtime_ns // 1000
        except OSError:
            return True
        return written > instant - _CLOCK_TICK
