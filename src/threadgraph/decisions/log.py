"""`decisions`: what has been decided, as a list."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from threadgraph.domain import decisions, sources, standing
from threadgraph.domain.answers import DecisionLog, LoggedDecision, Replaced
from threadgraph.domain.nodes import Entry
from threadgraph.domain.text import extracts
from threadgraph.storage.falkordb import decision_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph

_GIST_LENGTH = 240
_PROSE = (".md", ".rst", ".adoc", ".png", ".jpg", ".svg", ".pdf")


def listed(graph: Graph, *, retired: bool, limit: int | None) -> DecisionLog:
    found = [each for each in whole(graph) if retired or each.entry.standing not in standing.DEAD]
    for each in found:
        each.entry.body = ""
    return DecisionLog(decisions=found[:limit], total=len(found))


def whole(graph: Graph) -> Iterator[LoggedDecision]:
    """Every decision, with its body."""
    rows = decision_queries.log(graph)
    entries = thread_queries.entries(graph, [each.key for each in rows])
    for key, paths, replaced in rows:
        if entry := entries.get(key):
            yield LoggedDecision(
                entry=entry,
                gist=extracts.shorten(decisions.gist(entry.body), _GIST_LENGTH),
                area=_area(entry, paths),
                replaced=[Replaced(id=i, title=t, relation=r) for i, t, r in sorted(replaced)],
            )


def _area(entry: Entry, paths: Sequence[str]) -> str:
    code = (path for path in sorted(paths) if "/" in path and not path.endswith(_PROSE))
    if folders := Counter(path.partition("/")[0] for path in code):
        return f"{folders.most_common(1)[0][0]}/"
    if entry.source_kind == sources.DOCUMENT:
        return f"{posixpath.dirname(entry.source_ref or '') or '.'}/"
    return entry.thread_topic
