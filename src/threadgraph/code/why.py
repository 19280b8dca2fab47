"""`why`: the entries behind a file or a folder."""

import contextlib
import os
import posixpath
import re
from pathlib import Path

from threadgraph.code.history import History
from threadgraph.code.tree import Tree
from threadgraph.domain import limits
from threadgraph.domain.answers import Why
from threadgraph.errors import GitError
from threadgraph.storage.falkordb import code_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.git import Repository

_LINE_NUMBERS = re.compile(r"(?::\d[\d:,-]*|#L\d[\dL-]*)\Z")


def explain(
    graph: Graph, repository: Repository | None, working_dir: Path, path: str, *, limit: int | None
) -> Why:
    history = History.of(repository)
    most = limits.check_limit(limit)
    typed = _LINE_NUMBERS.sub("", limits.check_label("path", path).removeprefix("file:"))
    typed = posixpath.normpath(typed.replace("\\", "/"))
    cited, matching = code_queries.cited_paths(graph), None
    if history:
        with contextlib.suppress(GitError):
            matching = _in_repository(history, working_dir, typed, cited)
    if matching is None:
        matching = _by_names_alone(working_dir, typed, cited)
    paths, total = code_queries.entries_citing(graph, matching, most)
    entries = thread_queries.entries(graph, list(paths))
    return Why(
        entries=list(entries.values()),
        files={entry.entry_id: paths[key] for key, entry in entries.items()},
        total=total,
    )


def _in_repository(history: History, working_dir: Path, typed: str, cited: list[str]) -> list[str]:
    files, root = history.files, history.repository.root
    wanted = _relative(working_dir / typed, root)
    if not os.path.isabs(typed) and not _exists(wanted, files):
        wanted = typed
    meant = {path: files.locate(path) or path for path in cited}
    if lost := [path for path in cited if meant[path] not in files]:
        moves = history.moves()
        former = Tree(moves.gone)
        for path in lost:
            if not files.ending_in(path) and (old := former.locate(path)):
                meant[path] = moves.follow(old, files) or old
    return _matching(wanted, meant, is_whole=_exists(wanted, files))


def _by_names_alone(working_dir: Path, typed: str, cited: list[str]) -> list[str]:
    """With no list of files, a short name means the one longer path that is cited too."""
    everything = Tree(cited)
    longest = Tree(path for path in cited if not everything.ending_in(path))
    wanted = _relative(Path(typed), working_dir) if os.path.isabs(typed) else typed
    meant = {path: longest.locate(path) or path for path in cited}
    return _matching(wanted, meant, is_whole=_exists(wanted, longest))


def _matching(wanted: str, meant: dict[str, str], *, is_whole: bool) -> list[str]:
    """`meant` has the file that each cited path stands for. `is_whole` rules out a short name."""

    def fits(path: str) -> bool:
        return f"/{path}/".startswith(f"/{wanted}/") if is_whole else f"/{wanted}/" in f"/{path}/"

    return [path for path, file in meant.items() if wanted == "." or fits(path) or fits(file)]


def _exists(path: str, files: Tree) -> bool:
    return path == "." or path in files or files.has_folder(path)


def _relative(path: Path, root: Path) -> str:
    """Only the folder is resolved, as the file may itself be a link."""
    real = os.path.join(os.path.realpath(path.parent), path.name)
    return os.path.relpath(real, os.path.realpath(root))
