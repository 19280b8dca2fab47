"""Watercooler's monolithic nodes.jsonl and edges.jsonl, which only `forget` changes."""

from collections import defaultdict
from dataclasses import dataclass, field

from threadgraph.domain import lines
from threadgraph.domain.lines import NotARecordError
from threadgraph.domain.records import Line
from threadgraph.storage.mirror import edges, jsonl
from threadgraph.storage.mirror.layout import FileStat, Layout, stat_of
from threadgraph.storage.mirror.meta import Meta
from threadgraph.storage.mirror.quarantine import Quarantined, unreadable
from threadgraph.storage.mirror.snapshot import MonolithPart
from threadgraph.values import topics


@dataclass(slots=True)
class Monolith:
    threads: dict[str, MonolithPart] = field(default_factory=lambda: defaultdict(MonolithPart))
    topics: dict[str, str] = field(default_factory=dict)
    quarantined: list[Quarantined] = field(default_factory=list)


def read(layout: Layout) -> Monolith:
    nodes_path, edges_path = layout.monolith
    monolith = Monolith()
    thread_of: dict[str, MonolithPart] = {}

    def take_node(line: Line) -> None:
        is_thread = line.get("type") == "thread"
        topic = topic_of(line)
        if not topic:
            raise NotARecordError("names no thread")
        record = None if is_thread else lines.entry_record(line, topic)
        monolith.topics.setdefault(topics.topic_key(topic), topics.slug(topic))
        share = monolith.threads[topics.topic_key(topic)]
        if record is None:
            share.metas.append(Meta(nodes_path, line))
        else:
            share.entries.append(record)
            thread_of[record.id] = share

    def take_edge(line: Line) -> None:
        if (edge := edges.stated_edge(line)) and edge.source in thread_of:
            thread_of[edge.source].edges.append((edges_path, edge))

    for path, take in ((nodes_path, take_node), (edges_path, take_edge)):
        try:
            jsonl.read(path, take, monolith.quarantined)
        except OSError as error:
            monolith.quarantined.append(unreadable(path, error))
    return monolith


def topic_of(node: Line) -> str:
    names = ("topic", "id") if node.get("type") == "thread" else ("thread_topic", "thread_id")
    return str(node.get(names[0]) or node.get(names[1]) or "").removeprefix("thread:")


class MonolithCache:
    """Reads the files again only when they have changed."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._last: tuple[list[FileStat], Monolith] = [None, None], Monolith()

    def current(self) -> Monolith:
        if (stats := [stat_of(path) for path in self._layout.monolith]) != self._last[0]:
            self._last = stats, read(self._layout)
        return self._last[1]
