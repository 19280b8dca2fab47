"""`files`: one folder of the repository, with what is on record about each thing in it."""

import posixpath
from collections import Counter, defaultdict
from pathlib import Path

from threadgraph.code import file_decisions
from threadgraph.code.checkout import store_prefix
from threadgraph.git import index
from threadgraph.git.repository import Repository
from threadgraph.results.answers import FileTree, Person, TreeItem
from threadgraph.storage.falkordb import code_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import limits

_MOST_PEOPLE = 3


def listed(graph: Graph, code: Repository | None, store_folder: Path, folder: str) -> FileTree:
    """List one folder. Outside a repository, it holds the files that entries cite."""
    prefix = posixpath.normpath(f"/{limits.check_short('folder', folder)}").strip("/")
    prefix += "/" if prefix else ""
    tracked = []
    if code and code.has_git:
        # The names of the store's files would give away other tenants' topics.
        store = store_prefix(code, store_folder)
        tracked = [e for e in index.tracked(code, prefix or ".") if not e.startswith(store)]
    paths = tracked or code_queries.cited_paths(graph)
    parts = (path.removeprefix(prefix).partition("/") for path in paths if path.startswith(prefix))
    is_folder = {name: bool(slash) for name, slash, _ in parts if name}
    commits, decided = defaultdict[str, Counter[str]](Counter), defaultdict[str, set[str]](set)
    for name, person, count in code_queries.commits_under(graph, prefix):
        commits[name][person] = count
    for path, keys in file_decisions.by_path(graph, code).items():
        if path.startswith(prefix):
            decided[path.removeprefix(prefix).partition("/")[0]].update(keys)
    in_force = file_decisions.in_force(graph, sorted(set().union(*decided.values()))).keys()
    items = [
        TreeItem(
            path=prefix + name,
            is_folder=is_folder[name],
            decisions=len(decided[name] & in_force),
            commits=commits[name].total(),
            people=_most_active(commits[name]),
        )
        for name in sorted(is_folder, key=lambda name: (not is_folder[name], name.casefold()))
    ]
    return FileTree(items=items)


def _most_active(commits: Counter[str]) -> list[Person]:
    people = [Person(name=name, commits=count) for name, count in commits.most_common() if name]
    return people[:_MOST_PEOPLE]
