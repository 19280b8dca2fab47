"""The symbols of a history, each through all its names, and the commits that changed them. Pure."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from threadgraph.git import diff
from threadgraph.git.diff import ChangedFile
from threadgraph.git.renames import Renames, TrackedFile
from threadgraph.history import pairing
from threadgraph.history.diffs import Summary, SymbolChange
from threadgraph.storage.falkordb.symbol_queries import CommitDiff, SymbolNode
from threadgraph.values import ids

_SEPARATOR = "\0"
_MOST_PATHS = 20


class SymbolGraph(NamedTuple):
    symbols: dict[str, SymbolNode]
    """By key."""
    commits: dict[str, CommitDiff]
    """By hash."""


def plan(
    summaries: Mapping[str, Summary],
    present: Mapping[str, Sequence[tuple[str, str]]],
    foreign: Container[str],
) -> SymbolGraph:
    """`summaries` are oldest first. `present` has the key and kind of each file's definitions."""
    paths = _paths_today(summaries)
    alive = {f"{path}{_SEPARATOR}{key}": kind for path in present for key, kind in present[path]}
    # A definition is followed through its renames and moves just as a file is.
    followed, changed = Renames(), defaultdict[str, list[tuple[TrackedFile, SymbolChange]]](list)
    for commit, summary in summaries.items():
        for change in summary.symbols:
            moved = _as_a_file(change, paths[commit])
            changed[commit].append((followed.follow(moved), change))
    kinds, names = dict(alive), defaultdict[str, set[str]](set)
    keys, commits = dict[str, str](), dict[str, CommitDiff]()
    for commit, summary in summaries.items():
        edges = dict[str, tuple[str, str, str | None]]()
        for symbol, change in changed[commit]:
            own = (each for each in reversed(symbol.names) if followed.by_name[each] is symbol)
            place = next((each for each in own if each in alive), symbol.names[-1])
            if place.partition(_SEPARATOR)[0] not in foreign:
                kinds.setdefault(place, change.symbol_kind)
                names[place] |= {_name(change.key), _name(change.old_key)}
                takes_a_name = change.kind in (pairing.REMOVED, pairing.RENAMED)
                key = keys.get(place) or keys.setdefault(place, ids.digest(place))
                edges[place] = key, change.kind, _name(change.old_key) if takes_a_name else None
        counts = [
            (path, e.added, e.removed) for path, e in zip(paths[commit], summary.files, strict=True)
        ]
        named = " ".join([*paths[commit][:_MOST_PATHS], *summary.names])
        commits[commit] = CommitDiff(named, counts, sorted(edges.values()))
    nodes = (_node(place, kind, names[place], place in alive) for place, kind in kinds.items())
    return SymbolGraph({each.key: each for each in nodes if each.path not in foreign}, commits)


def _paths_today(summaries: Mapping[str, Summary]) -> dict[str, list[str]]:
    followed = Renames()
    files = {
        commit: [followed.follow(ChangedFile(*each[:3], None, None)) for each in summary.files]
        for commit, summary in summaries.items()
    }
    return {commit: [each.names[-1] for each in found] for commit, found in files.items()}


def _as_a_file(change: SymbolChange, paths: Sequence[str]) -> ChangedFile:
    old = f"{paths[change.old_file]}{_SEPARATOR}{change.old_key}"
    new = f"{paths[change.file]}{_SEPARATOR}{change.key}"
    status = diff.RENAMED if old != new else diff.MODIFIED
    return ChangedFile(diff.ADDED if change.kind == pairing.ADDED else status, new, old, None, None)


def _node(place: str, kind: str, names: set[str], is_alive: bool) -> SymbolNode:
    path, _, key = place.partition(_SEPARATOR)
    return SymbolNode(
        key=ids.digest(place),
        id=f"symbol:{path}::{key.replace(' ', '')}",
        name=_name(key),
        full_name=key.partition(" ")[0],
        kind=kind,
        path=path,
        names=sorted({_name(key), *names}),
        removed=None if is_alive else True,
    )


def _name(key: str) -> str:
    return key.partition(" ")[0].rpartition(".")[2]
