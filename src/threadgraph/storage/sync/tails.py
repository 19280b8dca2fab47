"""A thread's tail: a cache of all that a write to its end needs to know of the earlier records.

It holds while the thread's revision and files stay as they were.
"""

import contextlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from threadgraph.domain.fold import Prefix, ThreadState
from threadgraph.domain.records import Line, Record
from threadgraph.errors import MirrorError
from threadgraph.storage.falkordb.checkpoints import Checkpoint
from threadgraph.storage.mirror import files
from threadgraph.storage.sync.store import Store


class Tail(NamedTuple):
    state: ThreadState
    """It has no entries. Its prefix stands for them."""
    seen: Checkpoint
    revision: int
    other_ids: list[str]
    """The ids of its entries that are forgotten, or on another branch."""


def save(
    store: Store,
    state: ThreadState,
    seen: Checkpoint,
    revision: int,
    last_instant: int,
    other_ids: list[str],
) -> None:
    summary, prefix = state.summary(), state.as_prefix()
    # One string is saved and loaded far more quickly than thousands. No id holds a NUL.
    prefix = prefix._replace(text_ids="\0".join(prefix.text_ids))
    thread = [state.topic, state.values, [summary.line] if summary else [], last_instant, prefix]
    data = json.dumps([_version(store), thread, seen, revision, other_ids]).encode()
    with contextlib.suppress(MirrorError):
        files.write(_path(store, seen.key), data, locked=True)


def load(store: Store, key: str) -> Tail | None:
    try:
        version, thread, seen, revision, other_ids = json.loads(_path(store, key).read_bytes())
        tail = Tail(_state(*thread), Checkpoint(*seen), revision, other_ids)
    except (OSError, ValueError, TypeError):
        return None
    return tail if version == _version(store) else None


def _state(
    topic: str, values: Line, summary: list[Line], last_instant: int, saved: list[Any]
) -> ThreadState:
    prefix = Prefix(*saved)
    prefix = prefix._replace(text_ids=str(prefix.text_ids).split("\0"))
    events = [*map(Record.of, summary)]
    return ThreadState(topic, values, events=events, last_instant=last_instant, prefix=prefix)


def _version(store: Store) -> str:
    return f"{store.graph.epoch} {store.layout.format}"


def _path(store: Store, key: str) -> Path:
    return store.layout.cache / f"{key}.tail"
