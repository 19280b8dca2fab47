"""`stale`, and recall's marks: entries of whose cited lines, names and files much is gone."""

import contextlib
import re
from collections.abc import Collection, Iterable, Sequence

from threadgraph.code import comparing
from threadgraph.code.branches import UNMERGED, Branches
from threadgraph.code.checkout import Checkout
from threadgraph.code.comparing import CitedFile, Outdated
from threadgraph.errors import GitError
from threadgraph.git import log
from threadgraph.git.repository import Repository
from threadgraph.results.answers import FileChange, Stale
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb import code_queries, thread_queries
from threadgraph.storage.falkordb.code_queries import Citing
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import citations
from threadgraph.text.notices import Notify
from threadgraph.values import limits, times

CHANGED, VANISHED = "changed", "vanished"
_MOST_NAMED = 4
# Each takes a walk through the file's history.
_MOST_TRACED = 3


def stale(
    graph: Graph, code: Repository | None, *, entry_type: str, limit: int | None, notify: Notify
) -> Stale:
    most = limits.check_limit(limit)
    wanted = limits.check_label("entry type", entry_type).lower()
    if (checkout := Checkout.of(code)) is None:
        notify(
            "There is no git history here to compare with. Run `stale` in the code's repository."
        )
        return Stale(entries=[], changes={}, total=0, checked=0)
    citing = code_queries.standing_citations(graph, None if wanted == "*" else wanted)
    changes = comparing.outdated(checkout, Branches(checkout), citing)
    entries = thread_queries.entries(graph, list(changes)[:most])
    return Stale(
        entries=list(entries.values()),
        changes={e.entry_id: _described(checkout, changes[key]) for key, e in entries.items()},
        scores={e.entry_id: round(changes[key].score, 2) for key, e in entries.items()},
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
            f"{entry.title}\n{entry.body}",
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
    if not has_doubt or (checkout := Checkout.of(repository)) is None:
        return found
    with contextlib.suppress(GitError):
        branches = Branches(checkout)
        found = _unmerged(branches, ((e.key, e.branch, e.commit) for e in citing)) | found
        for key, outdated in comparing.outdated(checkout, branches, citing).items():
            first, *others = outdated.files
            more = f" and {len(others)} more" if others else ""
            found.setdefault(key, []).append(f"stale: {_brief(first.path)} {_kind(first)}{more}")
    return found


def branch_marks(
    graph: Graph, repository: Repository | None, entry_ids: Collection[str]
) -> dict[str, list[str]]:
    """Only the warnings about unmerged branches, which need no entry's text."""
    rows = code_queries.written_on(graph, entry_ids) if repository else []
    if repository and {each.branch for each in rows} - {repository.branch()}:
        with contextlib.suppress(GitError):
            if checkout := Checkout.of(repository):
                return _unmerged(Branches(checkout), rows)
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


def _described(checkout: Checkout, found: Outdated) -> list[FileChange]:
    changes = []
    for place, file in enumerate(found.files):
        lost = [each for each in file.lost if each.label or file.now]
        labels = [each.label for each in lost if each.label]
        more = f" and {len(labels) - _MOST_NAMED} more" if len(labels) > _MOST_NAMED else ""
        change = FileChange(
            path=file.path,
            change=_kind(file),
            now=file.now if file.now != file.path else None,
            detail=", ".join(labels[:_MOST_NAMED]) + more,
        )
        paths, evidence = {file.path, file.now or file.path}, lost[0].evidence if file.now else None
        since = f"{found.base}..{checkout.head}"
        if place < _MOST_TRACED and (
            commit := log.last_to_remove(checkout.repository, since, paths, evidence)
        ):
            change.commit, change.commit_title = commit.hash, commit.subject
        changes.append(change)
    return changes


def _kind(file: CitedFile) -> str:
    return CHANGED if file.now else VANISHED
