"""Markdown that was copied from another thread: a whole file, or entries pasted from it."""

import os

from threadgraph.mirror import layout
from threadgraph.mirror.snapshot import Snapshot
from threadgraph.model import topics
from threadgraph.sync import scrub
from threadgraph.workspace import Workspace


def notice(workspace: Workspace, read: Snapshot) -> None:
    """Marks the snapshot, so that no entry is doubled, and none that was forgotten comes back."""
    recorded = {record.entry_id for _, record in read.records}
    stamped = [file for file in read.markdown if file.is_stamped]
    if not (unrecorded := {each for file in stamped for each in file.entry_ids} - recorded):
        return
    places, key = workspace.layout, read.files.key
    for file in stamped if not (read.files.data or read.files.events) else ():
        topic = topics.slug(file.stated_topic or key)
        originals = (places.events_file(topic), places.data_file(topic, layout.META))
        if topics.topic_key(topic) != key and any(map(os.path.exists, originals)):
            file.copy_of = topic
    owned = workspace.graph.value("sync/other_owners", ids=sorted(unrecorded), key=key)
    read.ids_of_others, read.all_tombstones = set(owned), scrub.tombstones(workspace.graph)
