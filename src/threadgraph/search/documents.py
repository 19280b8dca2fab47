"""The graph's threads and entries as the index's documents."""

from threadgraph.results.nodes import FILTER_FIELDS
from threadgraph.search.segment import (
    REMOVED_POSITION,
    THREAD_POSITION,
    UNMERGED_POSITION,
    IndexDocument,
)
from threadgraph.storage.falkordb.search_queries import EntryRow, ThreadRow
from threadgraph.text import cues
from threadgraph.values.topics import entry_key


def of_thread(thread: ThreadRow) -> IndexDocument:
    spaced = thread.topic.replace("-", " ")
    title = thread.title if thread.title == spaced else f"{thread.title} {spaced}"
    # A source's topic is made up, and its title is already in its entries.
    is_own = not thread.source_kind
    return IndexDocument(
        key=thread.key,
        thread=thread.key,
        position=THREAD_POSITION,
        instant=thread.instant,
        title=title if is_own else "",
        text=f"{thread.topic} {thread.summary or ''}" if is_own else "",
        status=thread.status,
        filter_values=[thread.source_kind if f == "source_kind" else "" for f in FILTER_FIELDS],
    )


def removal(key: str) -> IndexDocument:
    return IndexDocument(
        key=key, thread="", position=REMOVED_POSITION, instant=0, title="", text=""
    )


def of_entry(entry: EntryRow) -> IndexDocument:
    offset = UNMERGED_POSITION if entry.is_unmerged else 0
    return IndexDocument(
        key=entry_key(entry.thread_key, entry.entry_id),
        thread=entry.thread_key,
        entry_id=entry.entry_id,
        position=entry.position % UNMERGED_POSITION + offset,
        instant=entry.instant,
        filter_values=entry.filter_values,
        title=entry.title,
        text=f"{entry.body} {entry.summary}",
        names=entry.names,
        cues=cues.held_by(entry.body).value,
        vector_model=entry.vector_model,
        vectors=entry.vectors,
        links=entry.links,
    )
