"""Watercooler's monolithic nodes.jsonl and edges.jsonl, which we read and never write."""

from collections import defaultdict
from dataclasses import dataclass, field

from threadgraph.mirror import edges, jsonl
from threadgraph.mirror.asides import Aside
from threadgraph.mirror.layout import Layout
from threadgraph.mirror.meta import Meta
from threadgraph.mirror.snapshot import Leftovers, unreadable
from threadgraph.model import lines, topics
from threadgraph.model.lines import NotARecordError
from threadgraph.model.records import Line


@dataclass(slots=True)
class Monolith:
    threads: dict[str, Leftovers] = field(default_factory=lambda: defaultdict(Leftovers))
    topics: dict[str, str] = field(default_factory=dict)
    asides: list[Aside] = field(default_factory=list)


def read(layout: Layout) -> Monolith:
    nodes_path, edges_path = layout.monolith
    monolith = Monolith()
    thread_of: dict[str, Leftovers] = {}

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
            jsonl.read(path, take, monolith.asides)
        except OSError as error:
            monolith.asides.append(unreadable(path, error))
    return monolith


def topic_of(node: Line) -> str:
    names = ("topic", "id") if node.get("type") == "thread" else ("thread_topic", "thread_id")
    return str(node.get(names[0]) or node.get(names[1]) or "").removeprefix("thread:")
