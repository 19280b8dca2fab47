"""Bringing the graph's commits up to date with HEAD. Each month's are one thread."""

from collections import defaultdict
from collections.abc import Sequence

from threadgraph.domain import sources
from threadgraph.domain.sources import SourceThread
from threadgraph.git import diff, log, renames
from threadgraph.git.log import Commit
from threadgraph.git.renames import Renames
from threadgraph.git.repository import Repository
from threadgraph.sources import commit_names, commits
from threadgraph.sources.commits import CommitEntry
from threadgraph.storage.falkordb import (
    history_queries,
    local_threads,
    source_queries,
    symbol_queries,
)
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.local_threads import LocalChange
from threadgraph.storage.sync import issue_links
from threadgraph.storage.sync.store import Store
from threadgraph.text.notices import reported
from threadgraph.values import limits, topics

# Past this many renames, reading everything again is quicker than moving each file.
_MOST_MOVES = 500


def update(store: Store, repository: Repository, head: str, seen: str | None) -> None:
    """Moves the graph from the commit `seen` to `head`. Running it twice does no harm."""
    graph = store.graph
    gone, new = list[Commit](), list[Commit]()
    symbol_queries.note_progress(graph, read_at="", unread=None)
    if seen := seen and repository.resolve(seen):  # It may have been pruned.
        gone = [*log.commits(repository, f"{head}..{seen}")]
        new = [*log.commits(repository, f"{seen}..{head}")]
    moves = [(c.path, c.old_path) for each in gone for c in each.changes]
    moves += [(c.old_path, c.path) for each in reversed(new) for c in each.changes]
    moves = [(old, path) for old, path in moves if old != path]
    if is_first := seen is None or len(moves) > _MOST_MOVES:
        LocalChange(graph).remove_threads(local_threads.origins(graph, sources.COMMIT))
        listed, total = log.commits(repository, head), log.count(repository, head)
        gone, moves, new = [], [], [*reported(store.progress, "Listing commits", listed, total)]
    else:
        new = _with_merged_branches(repository, head, new)
    if len(new) == limits.COMMITS:
        store.notify(f"Only the newest {limits.COMMITS:,} commits were read, which is the limit.")
    months = _remove(graph, gone)
    for old, path in moves:
        history_queries.move_file(graph, old, path)
    own = repository.relative(store.layout.root)
    followed = Renames()
    files = {commit.hash: followed.apply(commit) for commit in reversed(new)}
    if is_first:
        renames.save(repository, head, followed)
    paths = {key: [*dict.fromkeys(e.names[-1] for e in found)] for key, found in files.items()}
    # The oldest commits of a shallow clone seem to add every file.
    meant = commits.interpret(new, paths | {e: [] for e in repository.shallow_commits()}, own)
    read = [*reported(store.progress, "Reading commits", meant, len(new))]
    entries = [each.entry for each in read]
    commit_names.name_co_authors(repository, entries)
    months |= _add(store, read, is_first=is_first)
    commit_names.settle_links(graph, repository, entries)
    local_threads.set_links(graph, {_key(e): e.entry.links for e in read if e.entry.links})
    history_queries.renumber(graph, months)
    revived = {c.path: False for each in gone for c in each.changes if c.status == diff.DELETED}
    changes = (change for each in reversed(new) for change in each.changes)
    is_gone = {c.path: c.status == diff.DELETED for c in changes if c.status in "ADR"}
    marks = {path: mark for path, mark in is_gone.items() if mark or not is_first}
    history_queries.mark_deleted(graph, revived | marks)
    if numbered := [_key(each) for each in read if each.entry.fields["pr_refs"]]:
        issue_links.link(graph, repository, numbered)


def _with_merged_branches(repository: Repository, head: str, new: list[Commit]) -> list[Commit]:
    """Adds the commits of merged branches, which may be known already but now get a number."""
    parents = {each.hash: each.parents for each in new}
    if all(len(each) < 2 for each in parents.values()):
        return new
    base = [head]
    while base and base[0] in parents:
        base = parents[base[0]][:1]
    return [*log.commits(repository, head, *(f"^{each}" for each in base))]


def _remove(graph: Graph, gone: Sequence[Commit]) -> set[str]:
    """Removes commits from the graph, and returns the keys of the threads that lost any."""
    found = source_queries.local_entries(graph, (each.hash for each in gone))
    keys = [each.key for each in found.values()]
    months = {key.partition("/")[0] for key in keys}
    LocalChange(graph, deleted=keys, retired=sorted(months)).send()
    return months


def _add(store: Store, read: Sequence[CommitEntry], *, is_first: bool) -> set[str]:
    """Adds commits to the graph, and returns the keys of the threads to number again."""
    graph, hashes = store.graph, (each.entry.entry_id for each in read)
    known = {} if is_first else source_queries.local_entries(graph, hashes)
    by_month: dict[str, list[CommitEntry]] = defaultdict(list)
    for each in sorted(read, key=lambda each: (each.entry.instant, each.entry.entry_id)):
        if each.entry.entry_id not in known:
            by_month[each.topic].append(each)
    change, done = LocalChange(graph, is_history=True), 0
    for topic, month in by_month.items():
        store.progress("Storing commits", done, len(read))
        name = topic.partition(".")[2]
        thread = SourceThread(
            kind=sources.COMMIT, ref=name, topic=topic, title=f"Commits of {name}"
        )
        thread.entries = [each.entry for each in month]
        change.add(thread, {each.entry.entry_id: each.properties for each in month})
        done += len(month)
    change.send()
    merged = [each for each in read if each.entry.entry_id in known and each.properties["pull"]]
    pulls = [(_key(e), e.entry.fields["pr_refs"], e.properties["pull"]) for e in merged]
    history_queries.set_pulls(graph, pulls)
    store.progress("Storing commits", len(read), len(read))
    return set() if is_first else set(by_month)


def _key(read: CommitEntry) -> str:
    return topics.entry_key(read.topic, read.entry.entry_id)
