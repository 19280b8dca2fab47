"""`init`: a store that already knows the repository's documents and history."""

import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from threadgraph.decision_rules import standing
from threadgraph.git import log
from threadgraph.results.nodes import Entry
from threadgraph.results.reports import InitReport
from threadgraph.sources import followed_list
from threadgraph.sources.following import Follower
from threadgraph.storage.falkordb import code_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import formats, source_list
from threadgraph.storage.mirror.source_list import SourceList
from threadgraph.storage.sync import catch_up
from threadgraph.storage.sync.store import Store

_EVERYTHING = SourceList(documents=(".",), git=True)
_DECISIONS_TRIED = 20
_VERBS = frozenset(
    "add adopt allow change choose combine drop keep make merge migrate move prefer remove replace "
    "separate split stop switch use".split()
)
_PREFIX = re.compile(r"^(?:[A-Za-z]{0,5}[- ]?\d+\b\W*|\w+(?:\(.*?\))?!?: )|\s*\(#\d+\)$")


def plan(store: Store, follower: Follower) -> InitReport:
    """Says what `init` would do. It changes nothing, and starts no engine."""
    store.check_layout()
    layout, repository, chosen = store.layout, store.code_repository(), _chosen(store)
    count = repository and chosen.git and repository.commit() and log.count(repository, "HEAD")
    paths = [*formats.missing_files(layout)]
    paths += [] if layout.source_list.exists() else [str(layout.source_list)]
    return InitReport(
        dry_run=True,
        store=str(layout.root),
        repository=str(repository.root) if repository else None,
        documents=len(follower.selected(chosen).documents),
        commits=int(count or 0),
        is_shallow=bool(repository and repository.shallow_commits()),
        files=sorted(map(layout.relative, paths)),
    )


def init(
    store: Store, follower: Follower, meanwhile: Callable[[int], AbstractContextManager[None]]
) -> InitReport:
    """Makes the store and reads its sources. What was chosen before stays as it is.

    `meanwhile` is told how many commits are new, and is open while they are read.
    """
    planned = plan(store, follower)
    store.complete_scaffold()
    catch_up.catch_up(store)
    with meanwhile(planned.commits - store.graph.counts().nodes["Commit"]):
        found = followed_list.save(store, follower, _chosen(store))
    done = {"dry_run": False, "sources": found, "suggestions": list(_suggestions(store.graph))}
    return planned.model_copy(update=done)


def _chosen(store: Store) -> SourceList:
    return source_list.read(store.layout) if store.layout.source_list.exists() else _EVERYTHING


def _suggestions(graph: Graph) -> Iterator[str]:
    keys = code_queries.worth_asking(graph, _DECISIONS_TRIED)
    entries = thread_queries.entries(graph, keys).values()
    standing_ones = [each for each in entries if each.standing == standing.CURRENT and each.title]
    for entry in standing_ones[:2]:
        yield shlex.join(["threadgraph", "search", _question(entry)])
    if path := code_queries.best_explained_file(graph):
        yield shlex.join(["threadgraph", "why", path if path[0] != "-" else f"./{path}"])
        yield "threadgraph analyze hotspots"
    if any(each.entry_type.lower() == "decision" for each in entries):
        yield "threadgraph analyze decisions"


def _question(entry: Entry) -> str:
    """A question made from an entry's title, without a prefix such as `ADR-12:` or `fix(ui):`."""
    words = _PREFIX.sub("", entry.title).replace('"', "").rstrip(".?! ") or entry.title
    first, _, rest = words.partition(" ")
    if first.lower() in _VERBS:
        return f"why did we {first.lower()} {rest}?"
    return f"what was decided about {words}?" if entry.entry_type == "Decision" else words
