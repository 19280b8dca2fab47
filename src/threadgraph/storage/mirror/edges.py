"""edges.jsonl: a projection of a thread's edges."""

import re
from collections.abc import Iterable, Iterator

from threadgraph.decision_rules.mentions import Edge
from threadgraph.domain.fold import ThreadState
from threadgraph.domain.lines import NotARecordError
from threadgraph.domain.records import Line
from threadgraph.storage.mirror import jsonl

_FROM_THE_FOLD = {"contains", "followed_by", "follows"}
DERIVED_LINE = re.compile(
    rb'\{"source":"[\w:.-]+","target":"[\w:.-]+","type":"(?:contains|followed_by)"'
    rb'(?:,"timestamp":"[\w:.+-]+")?\}\n'
)
"""Most of the file, in its usual spelling."""


def render(state: ThreadState, links: Iterable[Edge]) -> bytes:
    """Edges are grouped by entry, so that a new entry only adds lines at the end."""
    by_source: dict[str, list[Edge]] = {}
    for link in sorted(links):
        by_source.setdefault(link.source, []).append(link)
    return jsonl.render(_lines(state, by_source))


def _lines(state: ThreadState, links: dict[str, list[Edge]]) -> Iterator[Line]:
    sources = {"contains": f"thread:{state.topic}"}
    if state.prefix.last_entry_id:
        sources["followed_by"] = f"entry:{state.prefix.last_entry_id}"
    for entry in state.entries:
        timestamp = entry.fields["timestamp"]
        for kind, source in sources.items():
            yield {
                "source": source,
                "target": entry.record.id,
                "type": kind,
                "timestamp": timestamp,
            }
        yield from (link._asdict() for link in links.get(entry.record.id, ()))
        sources["followed_by"] = entry.record.id


def stated_edge(line: Line) -> Edge | None:
    """The edge on a line in the local or hosted form, unless it follows from the entries."""
    kind = line.get("type")
    source, target = (line.get(end, line.get(f"{end}_id")) for end in ("source", "target"))
    if not (isinstance(kind, str) and isinstance(source, str) and isinstance(target, str)):
        raise NotARecordError("is not an edge")
    if kind.lower() in _FROM_THE_FOLD:
        return None
    return Edge(source, target, kind.lower(), str(line.get("mention") or ""))
