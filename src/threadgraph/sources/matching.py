"""Telling which entry of an earlier import, or of another export, an entry is. Pure."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from threadgraph.domain import sources
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.text import addresses
from threadgraph.values import times

_DISCUSSIONS = (sources.ISSUE, sources.PULL)


def same_entries(
    kind: str, entries: Sequence[SourceEntry], earlier: Sequence[SourceEntry]
) -> dict[str, SourceEntry]:
    """The earlier entry for each id that has one, found by id, or else by text, or else by title.

    Ids alone are not enough: exports disagree on them, and a document's follow from its path.
    """
    found, left = dict[str, SourceEntry](), {each.entry_id: each for each in earlier}
    for key in _keys(kind):
        waiting = defaultdict[Hashable, list[SourceEntry]](list)
        for old in left.values():
            waiting[key(old)].append(old)
        for entry in (each for each in entries if each.entry_id not in found):
            alike = waiting[key(entry)]
            if match := next((old for old in alike if _may_be_one(entry, old)), None):
                alike.remove(match)
                found[entry.entry_id] = left.pop(match.entry_id)
    return found


def _keys(kind: str) -> Iterator[Callable[[SourceEntry], Hashable]]:
    yield lambda each: each.entry_id
    if kind in _DISCUSSIONS:
        yield lambda each: (each.instant // times.SECOND, addresses.masked(each.body))
        yield lambda each: (each.instant // times.SECOND, each.title, each.agent)
    else:
        yield lambda each: addresses.masked(each.body)
    if kind == sources.DOCUMENT:  # In a memory file, all observations of an entity have one title.
        yield lambda each: each.title


def merged(threads: Iterable[SourceThread]) -> list[SourceThread]:
    """Joins the parts of an issue that came in different files. The better copy of each wins."""
    by_key: dict[Hashable, SourceThread] = {}
    for thread in sorted(threads, key=lambda each: (each.title is not None, each.as_of or 0)):
        earlier = by_key.get((thread.file, thread.key)) or replace(thread, entries=[])
        rivals = earlier.entries if thread.kind in _DISCUSSIONS else []
        matches = same_entries(thread.kind, thread.entries, rivals)
        entries = {each.entry_id: each for each in earlier.entries}
        for entry in thread.entries:
            match = matches.get(entry.entry_id, entry)
            entries[match.entry_id] = max(entry, match, key=_worth)
        thread.entries, thread.claims = list(entries.values()), earlier.claims | thread.claims
        if thread.comment_count is None and thread.as_of == earlier.as_of:
            thread.comment_count = earlier.comment_count
        by_key[thread.file, thread.key] = thread
    for thread in by_key.values():
        thread.is_whole |= thread.comment_count == _comments_in(thread)
    return [each for each in by_key.values() if each.entries]


def _comments_in(thread: SourceThread) -> int:
    """How many plain comments were read. Only its id tells one from a part of a review."""
    prefix = sources.COMMENT_PREFIX if thread.kind == sources.PULL else ""
    return sum(e.entry_id.startswith(prefix) for e in thread.entries if e.entry_id != thread.topic)


def _may_be_one(entry: SourceEntry, other: SourceEntry) -> bool:
    """Two comments to which GitHub gave different numbers are never the same one."""
    return entry.entry_id == other.entry_id or not (_is_numbered(entry) and _is_numbered(other))


def _is_numbered(entry: SourceEntry) -> bool:
    return entry.entry_id.startswith((sources.COMMENT_PREFIX, sources.REVIEW_PREFIX))


def _worth(entry: SourceEntry) -> tuple[bool, str, bool]:
    """Ranks two copies of a comment. An export that numbers them also says more about them."""
    return _is_numbered(entry), entry.fields.get(sources.UPDATED, ""), bool(entry.files)
