"""The files that a good part of a file's code was moved out of."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from threadgraph.code.checkout import Checkout
from threadgraph.git import log, objects, patches
from threadgraph.git.diff import ChangedFile
from threadgraph.history import progress
from threadgraph.storage.falkordb import code_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import limits

_MANY_LINES, _SHARE = 15, 6
"""So many lines are a good part, and so is one in `_SHARE` of a short file's."""


def origins(graph: Graph, checkout: Checkout, file: str, among: Collection[str]) -> set[str]:
    """Those of `among` that one commit moved many of the file's lines out of.

    `git blame -C` would take seconds. Such a commit makes the file grow and the other shrink, which
    the graph shows, so only a few diffs are read.
    """
    repository, others = checkout.repository, sorted({*among} - {file})
    if not others or repository.partial_filter():
        return set()
    text = objects.text_on_disk(repository, file, most_bytes=limits.SOURCE_BYTES)
    least = min(max(text.count("\n") // _SHARE, 1), _MANY_LINES)
    commits = None
    if progress.head_of(graph):
        if not (pairs := code_queries.shrunk_beside(graph, file, others, least)):
            return set()
        commits, others = (sorted({*column}) for column in zip(*pairs, strict=True))
    known = checkout.renames()
    own = known.names_of(file)
    today = {name: other for other in others for name in known.names_of(other)}
    commits = commits or [e.hash for e in log.commits(repository, checkout.head, paths=[*own])]
    lines = _with_words(text.split("\n"))
    return {
        today[path]
        for _, changes in patches.of_commits(repository, commits, own | today.keys())
        for path in _moved_out_of(changes, own, lines, least)
    }


def _moved_out_of(
    changes: Sequence[ChangedFile], own: set[str], lines: set[str], least: int
) -> list[str]:
    """The files that lost at least so many of `lines` to a file with one of the names `own`."""
    growth = {each.path: _growth(each) for each in changes}
    grown = [count for path, count in growth.items() if path in own and count.total() >= least]
    gained = lines & _with_words(line for count in grown for line in +count)
    return [
        path
        for path, count in growth.items()
        if path not in own and count.total() <= -least
        if len(gained & _with_words(-count)) >= least
    ]


def _growth(file: ChangedFile) -> Counter[str]:
    """How many more of each line the file has after the change. It may be fewer."""
    count = Counter(line for hunk in file.hunks for line in hunk.added)
    count.subtract(line for hunk in file.hunks for line in hunk.removed)
    return count


def _with_words(lines: Iterable[str]) -> set[str]:
    """White space is left out, as moved code is often indented anew."""
    return {"".join(line.split()) for line in lines if any(map(str.isalnum, line))}
