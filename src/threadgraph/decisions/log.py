"""`decisions`: what has been decided, as a list."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from threadgraph.decision_rules import decisions, standing
from threadgraph.domain import sources
from threadgraph.results.answers import DecisionLog, LoggedDecision, Replaced
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb import decision_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import extracts

_GIST_LENGTH = 240
_PROSE = (".md", ".rst", ".adoc", ".png", ".jpg", ".svg", ".pdf")


def listed(graph: Graph, root: Path, *, retired: bool, limit: int | None) -> DecisionLog:
    found = [e for e in whole(graph, root) if retired or e.entry.standing not in standing.DEAD]
    for each in found:
        each.entry.body = ""
    return DecisionLog(decisions=found[:limit], total=len(found))


def whole(graph: Graph, root: Path) -> Iterator[LoggedDecision]:
    """Every decision, with its body. `root` is the project's folder."""
    rows = decision_queries.log(graph)
    entries = thread_queries.entries(graph, [each.key for each in rows])
    for key, paths, replaced in rows:
        if entry := entries.get(key):
            yield LoggedDecision(
                entry=entry,
                gist=extracts.shorten(decisions.gist(entry.body), _GIST_LENGTH),
                area=_area(entry, paths, root),
                replaced=[Replaced(id=i, title=t, relation=r) for i, t, r in sorted(replaced)],
            )


def _area(entry: Entry, paths: Sequence[str], root: Path) -> str:
    code = (path for path in sorted(paths) if "/" in path and not path.endswith(_PROSE))
    folders = [name for name, _ in Counter(path.partition("/")[0] for path in code).most_common()]
    if entry.source_kind != sources.DOCUMENT:
        return f"{folders[0]}/" if folders else entry.thread_topic
    # A document's examples cite paths that the project does not have.
    real = (name for name in folders if os.path.isdir(root / name))
    return f"{next(real, posixpath.dirname(entry.source_ref or '') or '.')}/"
