"""The entries that cite a file or a folder, by any of its names."""

import os
from pathlib import Path
from typing import NamedTuple

from threadgraph.code import splits, targets
from threadgraph.code.checkout import Checkout
from threadgraph.code.tree import Tree
from threadgraph.storage.falkordb import code_queries
from threadgraph.storage.falkordb.code_queries import Citation
from threadgraph.storage.falkordb.graph import Graph


class _Match(NamedTuple):
    wanted: str
    is_whole: bool
    """Whether it is a whole path from the root, and not the end of one."""
    cited: list[str]


def entries(
    graph: Graph,
    checkout: Checkout | None,
    working_dir: Path,
    typed: str,
    *,
    with_origins: bool = True,
) -> tuple[str, list[Citation]]:
    """The path that is meant, and its entries. Origins are the files that its code came from."""
    cited = code_queries.cited_paths(graph)
    if checkout:
        wanted = targets.from_root(checkout, working_dir, typed)
        meant = checkout.names_today(cited)
        match = _matching(wanted, meant, is_whole=checkout.files.holds(wanted))
        if with_origins and cited and (file := checkout.files.locate(wanted)):
            origins = splits.origins(graph, checkout, file, meant.values())
            match.cited.extend(path for path in cited if meant[path] in origins)
    else:
        match = _by_names_alone(working_dir, typed, cited)
    committed = code_queries.committed_paths(graph, match.wanted, is_whole=match.is_whole)
    return match.wanted, code_queries.entries_citing(
        graph, [*dict.fromkeys(match.cited + committed)]
    )


def _by_names_alone(working_dir: Path, typed: str, cited: list[str]) -> _Match:
    """Match without a repository: a short name means the one longer path that is cited too."""
    everything = Tree(cited)
    longest = Tree(path for path in cited if not everything.ending_in(path))
    wanted = targets.relative(Path(typed), working_dir) if os.path.isabs(typed) else typed
    meant = {path: longest.locate(path) or path for path in cited}
    return _matching(wanted, meant, is_whole=longest.holds(wanted))


def _matching(wanted: str, meant: dict[str, str], *, is_whole: bool) -> _Match:
    """The cited paths that fit. `meant` has the file for each. `is_whole` rules out short names."""

    def fits(path: str) -> bool:
        return f"/{path}/".startswith(f"/{wanted}/") if is_whole else f"/{wanted}/" in f"/{path}/"

    cited = [path for path, file in meant.items() if wanted == "." or fits(path) or fits(file)]
    return _Match(wanted, is_whole, cited)
