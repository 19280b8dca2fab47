"""`why`: the entries behind a file or a folder."""

import contextlib
import os
import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from threadgraph.code.history import History
from threadgraph.code.tree import Tree
from threadgraph.errors import GitError
from threadgraph.model import limits
from threadgraph.model.answers import Why
from threadgraph.store import reading
from threadgraph.workspace import Workspace

_LINE_NUMBERS = re.compile(r"(?::\d[\d:,-]*|#L\d[\dL-]*)\Z")


class _Citing(NamedTuple):
    key: str
    is_superseded: bool
    is_decision: bool
    instant: int
    paths: list[str]


def explain(workspace: Workspace, path: str, *, limit: int | None) -> Why:
    graph, history = workspace.graph, History.of(workspace)
    most = limits.check_limit(limit)
    typed = _LINE_NUMBERS.sub("", limits.check_label("path", path).removeprefix("file:"))
    typed = posixpath.normpath(typed.replace("\\", "/"))
    cited, matching = graph.value("code/files"), None
    if history:
        with contextlib.suppress(GitError):
            matching = _in_repository(history, workspace.settings.working_dir, typed, cited)
    if matching is None:
        matching = _by_names_alone(workspace.settings.working_dir, typed, cited)
    rows = [_Citing(*row) for row in graph.value("code/citing", paths=matching)]
    rows.sort(key=lambda row: (row.is_superseded, not row.is_decision, -row.instant, row.key))
    paths = {row.key: sorted(row.paths) for row in rows[:most]}
    entries = reading.entries(graph, list(paths))
    return Why(
        entries=list(entries.values()),
        files={entry.entry_id: paths[key] for key, entry in entries.items()},
        total=len(rows),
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
