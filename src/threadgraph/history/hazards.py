"""What an editor of a file should know of its past: reverted attempts, and fixes that look idle."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.git import objects
from threadgraph.git.repository import Repository
from threadgraph.history import past
from threadgraph.history.edits import Edit
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb import history_queries, source_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import reasons

_PLAIN_PURPOSE = re.compile(
    r"\b(?:if|else|for|while|return|raise|throw|case|goto|include|import)\b"
)
_SEEMS_IDLE = re.compile(r"(?i)sleep|flush|\bsync|yield|nop\b|noop|volatile|^(\w+) = \1\b|^_ =")
_SAYS_SO = re.compile(
    r"(?i)work(?:s|ing)? ?-?around|\b(?:looks?|seem\w*) (?:\w+ )?(?:un\w+|redundant|odd)|not remove"
)
_FEW_TOKENS, _FEW_HUNKS = 30, 3
_MOST_OF_A_KIND, _MOST_LOADED = 2, 40


class Hazard(NamedTuple):
    commit: Entry
    purpose: str
    reason: str


def of_file(graph: Graph, repository: Repository, spare_folder: Path, path: str) -> list[Hazard]:
    """The newest few whose code is still there, and whose message says why."""
    purposes = history_queries.purposes(graph, [path])
    if not purposes or repository.partial_filter():
        return []
    text = "".join(objects.text_on_disk(repository, path).replace("'", '"').split())
    edits = past.edits_of(repository, spare_folder, [*purposes])
    standing_edits = {
        commit: own
        for commit, purpose in purposes.items()
        if (own := [*(_attempted if purpose == sources.REVERT else _small)(edits[commit], text)])
    }
    located = source_queries.local_entries(graph, [*standing_edits][:_MOST_LOADED])
    entries = thread_queries.entries(
        graph, [located[e].key for e in standing_edits if e in located]
    )
    is_back = {
        revert for revert, _, relanded in history_queries.undone(graph, [*located]) if relanded
    }
    found = {sources.REVERT: list[Hazard](), sources.FIX: list[Hazard]()}
    for entry in entries.values():
        purpose, own = purposes[entry.entry_id], standing_edits[entry.entry_id]
        said = " ".join(reasons.best(entry.title, entry.body))
        looks_idle = _SAYS_SO.search(entry.body) or any(_SEEMS_IDLE.search(e.new) for e in own)
        holds = entry.standing in standing.IN_FORCE and entry.entry_id not in is_back
        if holds and (purpose == sources.REVERT or looks_idle) and said:
            found[purpose].append(Hazard(entry, purpose, said))
    return [each for of_a_kind in found.values() for each in of_a_kind[:_MOST_OF_A_KIND]]


def _attempted(edits: Sequence[Edit], text: str) -> Iterator[Edit]:
    """The hunks of a revert whose place still looks as the revert left it."""
    for each in edits:
        parts = ["".join(each.new.split()), *(line.replace("'", '"') for line in each.context)]
        if any(parts) and all(part in text for part in parts):
            yield each


def _small(edits: Sequence[Edit], text: str) -> Iterator[Edit]:
    """The hunks of a fix that only added a statement or two, which are still there."""
    for each in edits if len(edits) <= _FEW_HUNKS else ():
        is_small = not each.old and len(each.new.split()) <= _FEW_TOKENS
        if is_small and not _PLAIN_PURPOSE.search(each.new) and "".join(each.new.split()) in text:
            yield each
