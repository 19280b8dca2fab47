"""`why`: the entries behind a file or a folder."""

import os
import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from threadgraph.code import reasons
from threadgraph.code.history import History, moved_from
from threadgraph.code.tree import Tree
from threadgraph.domain import sources
from threadgraph.errors import GitError
from threadgraph.git import blame
from threadgraph.git.repository import Repository
from threadgraph.results.answers import Why
from threadgraph.storage.falkordb import code_queries, source_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text.notices import Notify
from threadgraph.values import limits

_LINE_NUMBERS = re.compile(r"(?::\d[\d:,-]*|#L\d[\dL-]*)\Z")
_FIRST_LINES = re.compile(r"(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?")
_USUAL_COMMITS = 10


class _Match(NamedTuple):
    wanted: str
    is_whole: bool
    """Whether it is a whole path from the root, and not the end of one."""
    cited: list[str]


def explain(
    graph: Graph,
    repository: Repository | None,
    working_dir: Path,
    path: str,
    *,
    limit: int | None,
    notify: Notify,
) -> Why:
    """Find the entries behind a path. With no limit, only the best commits are given."""
    history = History.of(repository)
    most = limits.check_limit(limit)
    given = limits.check_label("path", path).removeprefix("file:")
    typed = _LINE_NUMBERS.sub("", given)
    lines = _FIRST_LINES.match(given, len(typed))
    typed = posixpath.normpath(typed.replace("\\", "/"))
    cited = code_queries.cited_paths(graph)
    if history:
        match = _in_repository(history, working_dir, typed, cited)
    else:
        match = _by_names_alone(working_dir, typed, cited)
    committed = code_queries.committed_paths(graph, match.wanted, is_whole=match.is_whole)
    citing = code_queries.entries_citing(graph, match.cited + committed)
    paths = {each.key: sorted(each.paths) for each in citing if each.source_kind != sources.COMMIT}
    written = thread_queries.entries(graph, list(paths))
    commits = reasons.best_commits([each for each in citing if each.key not in paths])
    chosen = {each.key: sorted(each.paths) for each in commits}
    file = history.files.locate(match.wanted) if history and lines else None
    blamed = _blamed(history.repository, file, lines, notify) if history and lines and file else []
    if located := source_queries.local_entries(graph, blamed):
        chosen = {located[each].key: [file or typed] for each in blamed if each in located}
    shown = _with_pulls(graph, chosen, most or _USUAL_COMMITS)
    loaded = thread_queries.entries(graph, list(shown))
    ordered = reasons.in_order(written.values(), list(loaded.values()), of_line=bool(located))
    files = {entry.entry_id: (shown | paths)[key] for key, entry in (written | loaded).items()}
    return Why(
        entries=ordered[:most],
        files={entry.entry_id: files[entry.entry_id] for entry in ordered[:most]},
        total=len(paths.keys() | _with_pulls(graph, chosen, None).keys()),
    )


def _blamed(repository: Repository, file: str, lines: re.Match[str], notify: Notify) -> list[str]:
    """The commits behind some lines. Git fails past the file's end, or in a partial clone."""
    try:
        return blame.commits(repository, file, int(lines[1]), int(lines[2] or lines[1]))
    except GitError as error:
        notify(f"This is about the whole file, and not those lines. {error}")
        return []


def _with_pulls(
    graph: Graph, commits: dict[str, list[str]], most: int | None
) -> dict[str, list[str]]:
    """The first commits, each followed by its pull request, with the paths that made them match."""
    keys, found = list(commits)[:most], dict[str, list[str]]()
    pulls = code_queries.pull_requests(graph, keys) if keys else {}
    for key in keys:
        found[key] = commits[key]
        if key in pulls:
            found.setdefault(pulls[key], commits[key])
    return found


def _in_repository(history: History, working_dir: Path, typed: str, cited: list[str]) -> _Match:
    files, root = history.files, history.repository.root
    wanted = _relative(working_dir / typed, root)
    if not os.path.isabs(typed) and not _exists(wanted, files):
        wanted = typed
    meant = history.names_today(cited)
    match = _matching(wanted, meant, is_whole=_exists(wanted, files))
    if cited and (file := files.locate(wanted)):
        origins = moved_from(history.repository, history.head, file)
        match.cited.extend(path for path in cited if meant[path] in origins or path in origins)
    return match._replace(cited=list(dict.fromkeys(match.cited)))


def _by_names_alone(working_dir: Path, typed: str, cited: list[str]) -> _Match:
    """Match without a repository: a short name means the one longer path that is cited too."""
    everything = Tree(cited)
    longest = Tree(path for path in cited if not everything.ending_in(path))
    wanted = _relative(Path(typed), working_dir) if os.path.isabs(typed) else typed
    meant = {path: longest.locate(path) or path for path in cited}
    return _matching(wanted, meant, is_whole=_exists(wanted, longest))


def _matching(wanted: str, meant: dict[str, str], *, is_whole: bool) -> _Match:
    """The cited paths that fit. `meant` has the file for each. `is_whole` rules out short names."""

    def fits(path: str) -> bool:
        return f"/{path}/".startswith(f"/{wanted}/") if is_whole else f"/{wanted}/" in f"/{path}/"

    cited = [path for path, file in meant.items() if wanted == "." or fits(path) or fits(file)]
    return _Match(wanted, is_whole, cited)


def _exists(path: str, files: Tree) -> bool:
    return path == "." or path in files or files.has_folder(path)


def _relative(path: Path, root: Path) -> str:
    """A path from the root. Only its folder is resolved, as the file may itself be a link."""
    real = os.path.join(os.path.realpath(path.parent), path.name)
    return os.path.relpath(real, os.path.realpath(root))
