"""What a thread's files should hold, given its records. Pure."""

import os
from collections.abc import Iterable

from threadgraph.decision_rules.mentions import Edge
from threadgraph.domain import records
from threadgraph.domain.fold import ThreadState
from threadgraph.domain.records import Record
from threadgraph.storage.mirror import edges, jsonl, layout, markdown_render, meta
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.snapshot import Snapshot

Contents = dict[str, bytes | None]
"""By path, records before projections. None is a file that should not be there."""


def record_paths(places: Layout, topic: str) -> list[str]:
    """Where entries, events and annotations go, in that order."""
    entries, annotations = (
        places.data_file(topic, n) for n in (layout.ENTRIES, layout.ANNOTATIONS)
    )
    return [entries, places.events_file(topic), annotations]


def markdown_path(places: Layout, snapshot: Snapshot, topic: str, remembered: str | None) -> str:
    """An existing file stays where it is, and a deleted one comes back where it was."""
    default = f"{places.root}/{remembered}" if remembered else places.new_markdown_file(topic)
    if all(path == default for path in snapshot.files.markdown):
        return default  # Whether or not it is a thread, which only parsing it would show.
    existing = [file.path for file in snapshot.markdown if file.is_thread]
    existing += [path for path in snapshot.files.markdown if path in snapshot.unreadable]
    # Chosen by name first, so that clones which made `API.md` and `api.md` agree.
    named = [path for path in existing if os.path.basename(path) == f"{topic}.md"]
    return next(iter(named + existing), default)


def contents(
    places: Layout,
    snapshot: Snapshot,
    local: list[Record],
    state: ThreadState,
    links: Iterable[Edge],
    markdown: str,
) -> Contents:
    entries, events, annotations = record_paths(places, state.topic)
    path_of = {records.ENTRY: entries, records.ANNOTATION: annotations}
    grouped: dict[str, list[Record]] = {entries: [], events: [], annotations: []}
    for record in local:
        grouped[path_of.get(record.kind, events)].append(record)
    # Events go first. An entry that a crash leaves without them would lack its thread's title.
    wanted: Contents = {
        path: jsonl.render(record.line for record in grouped[path]) or None
        for path in (events, entries, annotations)
    }
    # A file that a forgetting empties stays, as git cannot merge a deletion with new lines.
    if_empty = b"" if state.exists and any(r.kind == records.FORGET for r in local) else None
    wanted[entries] = wanted[entries] or if_empty
    renderings: Contents = dict.fromkeys((layout.META, layout.EDGES, ".md"))
    if state.exists:
        renderings[layout.META] = meta.render(state)
        renderings[layout.EDGES] = edges.render(state, links) or if_empty
        renderings[".md"] = markdown_render.render(state)
    for name in (layout.META, layout.EDGES):
        wanted[places.data_file(state.topic, name)] = renderings[name]
    if state.exists or any(file.path == markdown and file.is_thread for file in snapshot.markdown):
        wanted[markdown] = renderings[".md"]
    # A second spelling's files are kept as copies, so that they hold nothing forgotten or stale.
    for path in snapshot.files.data:
        wanted.setdefault(path, wanted[places.data_file(state.topic, os.path.basename(path))])
    for path in snapshot.files.events:
        wanted.setdefault(path, wanted[events])
    for file in snapshot.markdown:
        if file.is_thread:
            wanted.setdefault(file.path, renderings[".md"])
        elif file.copy_of:
            wanted.setdefault(file.path, None)
    return wanted
