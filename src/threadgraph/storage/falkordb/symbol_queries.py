"""Symbols in the graph, with the commits that changed them and the entries that name them."""

from collections.abc import Collection, Container, Sequence
from typing import NamedTuple

from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values.batching import batches

Link = tuple[str, str, str]
"""The newer commit's hash, the type of edge, and the older commit's hash."""


class SymbolNode(NamedTuple):
    key: str
    id: str
    name: str
    full_name: str
    kind: str
    path: str
    names: list[str]
    """Every name that it has had."""
    removed: bool | None


class CommitNode(NamedTuple):
    key: str
    title: str
    role: str
    diff: str | None
    """A digest of the `CommitDiff` that the graph has of it."""


class CommitDiff(NamedTuple):
    names: str
    files: Sequence[tuple[str, int, int]]
    """Each path, with its counts of added and removed lines."""
    symbols: Sequence[tuple[str, str, str | None]]
    """Each symbol's key, the kind of change, and any name that it lost."""


class DiffProgress(NamedTuple):
    read_at: str
    """The state of the commits at which all was done."""
    unread: int
    mentions_at: int
    """The revision up to which entries are linked to the symbols that they name."""


class Loss(NamedTuple):
    """A commit that removed or renamed a symbol."""

    name: str
    kind: str
    entry_key: str
    commit: str
    title: str
    symbol_key: str
    path: str
    name_now: str


class Fate(NamedTuple):
    """A commit that added or removed a symbol."""

    symbol_key: str
    name: str
    kind: str
    instant: int
    commit_key: str
    commit: str
    title: str


def progress(graph: Graph) -> DiffProgress:
    return DiffProgress(*graph.row("symbols/progress"))


def note_progress(graph: Graph, *, read_at: str, unread: int | None, mentions_at: int = 0) -> None:
    graph.write("symbols/note_progress", read_at=read_at, unread=unread, mentions_at=mentions_at)


def note_unread(graph: Graph, count: int) -> None:
    graph.write("symbols/note_unread", unread=count)


def symbols(graph: Graph) -> dict[str, SymbolNode]:
    return {row[0]: SymbolNode(*row) for row in graph.value("symbols/all")}


def commits(graph: Graph) -> dict[str, CommitNode]:
    return {commit: CommitNode(*rest) for commit, *rest in graph.value("symbols/commits")}


def save_symbols(graph: Graph, nodes: Sequence[SymbolNode], present_files: Container[str]) -> None:
    files = [[path, path not in present_files or None] for path in sorted({e.path for e in nodes})]
    graph.write("symbols/save", files=files, symbols=[each._asdict() for each in nodes])


def remove_symbols(graph: Graph, keys: Sequence[str]) -> None:
    graph.write("symbols/remove", keys=keys)


def remove_all(graph: Graph) -> None:
    note_progress(graph, read_at="", unread=None)
    for keys in batches(sorted(symbols(graph)), 2000):
        remove_symbols(graph, keys)


def save_diffs(graph: Graph, rows: Sequence[tuple[str, str | None, CommitDiff | None]]) -> None:
    """Each row has a commit's key, and its diff with that diff's digest."""
    whole = [[key, digest, *(diff or CommitDiff("", [], []))] for key, digest, diff in rows]
    graph.write("symbols/save_diffs", commits=whole)


def reverts(graph: Graph) -> tuple[set[tuple[str, str]], set[Link]]:
    """The reverts that messages state, and the links that follow from the diffs."""
    rows = graph.value("symbols/reverts")
    stated = {(newer, older) for newer, _, older, is_derived in rows if not is_derived}
    return stated, {(newer, kind, older) for newer, kind, older, is_derived in rows if is_derived}


def change_reverts(graph: Graph, stale: Collection[Link], new: Collection[Link]) -> None:
    graph.write("symbols/change_reverts", stale=sorted(stale), new=sorted(new))


def entries_since(graph: Graph, revision: int) -> list[str]:
    return list(graph.value("symbols/entries_since", since=revision))


def mentioning(graph: Graph, keys: Sequence[str]) -> list[tuple[str, str, list[str]]]:
    """Each entry's key, its text, and the keys of the symbols that it is linked to."""
    return list(graph.value("symbols/mentioning", keys=keys))


def save_mentions(graph: Graph, rows: Sequence[tuple[str, list[str]]]) -> None:
    graph.write("symbols/save_mentions", entries=rows)


def defining(graph: Graph, name: str) -> list[str]:
    """The paths of the files that define a name."""
    return list(graph.value("symbols/defining", name=name))


def has(graph: Graph, name: str) -> bool:
    return bool(graph.value("symbols/named", name=name))


def losses(graph: Graph, names: Sequence[str]) -> list[Loss]:
    """The commits that took these names from a symbol, newest first."""
    return [Loss(*row) for row in graph.value("symbols/losses", names=names)]


def fates(graph: Graph, keys: Sequence[str]) -> dict[str, list[Fate]]:
    """Those of the symbols that each entry names, oldest first."""
    found: dict[str, list[Fate]] = {}
    for key, *row in graph.value("symbols/fates", keys=keys):
        found.setdefault(key, []).append(Fate(*row))
    return found


def entries_about(graph: Graph, symbol_key: str) -> list[str]:
    """The ids of the commits that changed a symbol, and of the entries that name it."""
    return list(graph.value("symbols/entries_about", key=symbol_key))
