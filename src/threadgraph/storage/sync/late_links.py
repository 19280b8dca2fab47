"""Edges that an old entry gains when its target arrives in the graph from elsewhere.

Like the target's own records, they stay out of the files until git brings it. Writing them first
would leave a change in format 1's edges.jsonl that blocks that very pull.
"""

from collections.abc import Mapping

from threadgraph.decision_rules.mentions import Edge
from threadgraph.storage.mirror import files, layout
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.sync.plan import Plan
from threadgraph.text import decoding
from threadgraph.values import topics


def waiting(plan: Plan, target_topics: Mapping[Edge, str]) -> set[Edge]:
    read = plan.snapshot
    if plan.store.layout.has_log or not read.files.named(layout.EDGES):
        return set()
    on_disk = {record.id for _, record in read.records}
    written = {edge[:3] for _, edge in read.edges}
    late = [edge for edge in target_topics if edge.source in on_disk and edge[:3] not in written]
    absent = {
        edge for edge in late if not _is_here(plan.store.layout, target_topics[edge], edge.target)
    }
    return absent if absent and plan.scope.may_hold_back else set()


def _is_here(places: Layout, topic: str, target: str) -> bool:
    key = topics.topic_key(topic)
    usual = places.usual_files(topic, places.new_markdown_file(topic))
    paths = usual.paths or places.scan(only=key).threads.get(key, usual).paths
    if target.startswith("thread:"):
        return bool(paths)
    return any(_names(path, target.removeprefix("entry:")) for path in paths)


def _names(path: str, entry_id: str) -> bool:
    try:
        return entry_id in decoding.decode(files.read_if_present(path) or b"")
    except OSError:
        return False
