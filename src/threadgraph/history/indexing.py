"""Bringing the commits' diffs and the code's symbols into the graph.

Each commit is read once, into a cache. The graph is then made to match a plan that follows from
the cache alone. So a kill loses nothing, and any way to a HEAD gives the same graph.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from threadgraph.git import ancestry, index, log, objects
from threadgraph.git.repository import Repository
from threadgraph.history import cache, diffs, past, progress, reverts, symbol_graph
from threadgraph.history.diffs import FileSummary, Summary, SymbolChange
from threadgraph.history.mentions import SymbolNames
from threadgraph.storage.cache import Cache
from threadgraph.storage.falkordb import history_queries, symbol_queries, task_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync.store import Store
from threadgraph.symbols import definitions, languages
from threadgraph.system import cores
from threadgraph.system.pool import ProcessPool
from threadgraph.text.notices import reported
from threadgraph.values import ids
from threadgraph.values.batching import batches

_FIRST_SHARE, _GROWTH = 1000, 4
_BATCH, _COMMITS_A_PART = 500, 200
_Write = Callable[[], object]


def update(store: Store, *, in_shares: bool = False) -> bool:
    """Returns whether there is more to do. Each share is the newest of what is unread."""
    if not (repository := progress.readable(store)):
        return False
    with store.locks.task("reading diffs"):
        with store.locks.sources():
            state, before = progress.state_of(store.graph), symbol_queries.progress(store.graph)
            # Whoever changes the commits meanwhile takes this mark away.
            mark = state if before.read_at == state else ids.new_id()
            if mark != state:
                symbol_queries.note_progress(store.graph, read_at=mark, unread=before.unread)
        if mark == state:
            return not _apply(store, mark, _mentions(store.graph, state, before.mentions_at))
        if not repository.resolve(head := state.partition(" ")[0]):
            return False
        with cache.opened(repository, store.layout.state) as known:
            summaries, left = _read_commits(store, repository, known, head, in_shares)
            present = _read_files(repository, known, head)
        if not left:
            past.edits_of(repository, store.layout.state, history_queries.with_purpose(store.graph))
        writes = _writes(store, repository, summaries, present)
        last = () if left else _mentions(store.graph, state, None)
        return not _apply(store, mark, chain(writes, last)) or left > 0


def _read_commits(
    store: Store, repository: Repository, known: Cache, head: str, in_shares: bool
) -> tuple[dict[str, Summary], int]:
    """The summaries that there are, oldest first, and how many commits are left."""
    # The oldest commits of a shallow clone seem to add every file.
    cut_off = {*repository.shallow_commits()}
    hashes = [each for each in log.hashes(repository, head) if each not in cut_off]
    found = {commit: _summary(*row) for commit, row in known.get(hashes).items()}
    missing = [each for each in hashes if each not in found]
    if len(hashes) > progress.SMALL:
        ancestry.speed_up(repository, head)
    share = missing[: max(_FIRST_SHARE, _GROWTH * len(found))] if in_shares else missing
    parts, done = [*batches(share, _COMMITS_A_PART)], 0
    with contextlib.closing(ProcessPool(cores.usable())) as pool:
        for new in pool.map(partial(diffs.summarise_all, repository), parts):
            known.put(new)
            found |= new
            done += len(new)
            symbol_queries.note_unread(store.graph, len(missing) - done)
            store.progress("Reading diffs", done, len(share))
    oldest_first = {each: found[each] for each in reversed(hashes) if each in found}
    return oldest_first, len(missing) - len(share)


def _summary(files: list[Any], symbols: list[Any], names: list[str]) -> Summary:
    return Summary([*map(FileSummary._make, files)], [*map(SymbolChange._make, symbols)], names)


def _read_files(
    repository: Repository, known: Cache, head: str
) -> dict[str, list[tuple[str, str]]]:
    """The key and the kind of each definition that the commit has, by path."""
    blobs = {
        p: blob for p, blob in objects.blobs_in(repository, head).items() if languages.is_source(p)
    }
    keys = {path: f"{blob}.{path.rpartition('.')[2]}" for path, blob in blobs.items()}
    found = known.get(keys.values())
    with objects.reading(repository) as read:
        for paths in batches([path for path in keys if keys[path] not in found], _BATCH):
            parsed = {keys[p]: definitions.in_file(p, read(blobs[p]) or "") for p in paths}
            new = {key: [(e.key, e.kind) for e in symbols] for key, symbols in parsed.items()}
            known.put(new)
            found |= new
    return {path: found[key] for path, key in keys.items()}


def _writes(
    store: Store,
    repository: Repository,
    summaries: Mapping[str, Summary],
    present: Mapping[str, Sequence[tuple[str, str]]],
) -> Iterator[_Write]:
    """What turns the graph into the plan. A symbol goes only once no commit leads to it."""
    graph, foreign = store.graph, index.marked_as_foreign(repository)
    wanted, stored = symbol_graph.plan(summaries, present, foreign), symbol_queries.symbols(graph)
    changed = [each for key, each in wanted.symbols.items() if each != stored.get(key)]
    for symbols in batches(
        reported(store.progress, "Storing symbols", changed, len(changed)), 2000
    ):
        yield partial(symbol_queries.save_symbols, graph, symbols, present)
    commits, due = symbol_queries.commits(graph), []
    for commit, node in commits.items():
        digest = ids.digest(diff) if (diff := wanted.commits.get(commit)) else None
        due += [(node.key, digest, diff)] if digest != node.diff else []
    for rows in batches(reported(store.progress, "Storing diffs", due, len(due)), _BATCH):
        yield partial(symbol_queries.save_diffs, graph, rows)
    for keys in batches(sorted(stored.keys() - wanted.symbols.keys()), 2000):
        yield partial(symbol_queries.remove_symbols, graph, keys)
        yield partial(task_queries.drop_uncited_files, graph)
    stated, derived = symbol_queries.reverts(graph)
    own_folder = repository.relative(store.layout.root)
    if (links := reverts.find(summaries, commits, stated, own_folder)) != derived:
        yield partial(symbol_queries.change_reverts, graph, derived - links, links - derived)
    if len(due) > _BATCH:
        yield graph.shorten_log


def _mentions(graph: Graph, state: str, since: int | None) -> Iterator[_Write]:
    """What links the entries that changed since a revision, or all, and notes that all is done."""
    if (revision := graph.head().revision) == since:
        return
    keys = symbol_queries.entries_since(graph, since or 0)
    names = SymbolNames(symbol_queries.symbols(graph).values() if keys else ())
    for batch in batches(keys, 2000):
        texts = symbol_queries.mentioning(graph, batch)
        rows = [(key, names.mentioned_in(text), {*linked}) for key, text, linked in texts]
        if changed := [(key, sorted(wanted)) for key, wanted, linked in rows if wanted != linked]:
            yield partial(symbol_queries.save_mentions, graph, changed)
    yield partial(
        symbol_queries.note_progress, graph, read_at=state, unread=0, mentions_at=revision
    )


def _apply(store: Store, mark: str, writes: Iterator[_Write]) -> bool:
    """False if HEAD has moved meanwhile. The lock is held briefly, as every command may need it."""
    for write in writes:
        with store.locks.sources():
            if symbol_queries.progress(store.graph).read_at != mark:
                return False
            write()
    return True
