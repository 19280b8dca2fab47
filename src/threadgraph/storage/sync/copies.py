"""Markdown that was copied from another thread: a whole file, or entries pasted from it."""

import os

from threadgraph.storage.falkordb import logs
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import layout
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.values import topics


def mark(graph: Graph, places: Layout, read: Snapshot) -> None:
    """Marks the snapshot, so that no entry is doubled, and none that was forgotten comes back."""
    recorded = {record.entry_id for _, record in read.all_records}
    stamped = [file for file in read.markdown if file.is_stamped]
    if not (unrecorded := {each for file in stamped for each in file.entry_ids} - recorded):
        return
    key = read.files.key
    for file in stamped if not (read.files.data or read.files.events or read.files.log) else ():
        topic = topics.slug(file.stated_topic or key)
        originals = (places.events_file(topic), places.data_file(topic, layout.META))
        if topics.topic_key(topic) != key and any(map(os.path.exists, originals)):
            file.copy_of = topic
    read.ids_of_others = logs.ids_of_other_threads(graph, key, unrecorded)
    read.all_tombstones = logs.tombstones(graph)
