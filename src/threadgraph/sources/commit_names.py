"""Settling what commit messages name: short hashes, reverted merges and pulls, and co-authors."""

import re
from collections.abc import Iterator, Sequence

from threadgraph.domain import sources
from threadgraph.domain.sources import Reference, SourceEntry
from threadgraph.git import log, objects
from threadgraph.git.repository import Repository
from threadgraph.sources import commits
from threadgraph.storage.falkordb import history_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync import issue_links

_REVERTED_MERGE = re.compile(
    r"reverts commit ([0-9a-f]{7,64}),\s+reversing\s+changes\s+made\s+to\s+([0-9a-f]{7,64})"
)
_REVERTED_PULL = re.compile(r"^Reverts ([\w.-]+/[\w.-]+)?#(\d{1,9})\s*$", re.MULTILINE)
_MOST_MEMBERS = 1000


def name_co_authors(repository: Repository, entries: Sequence[SourceEntry]) -> None:
    """Replace each name and address by the name that .mailmap gives."""
    names = log.mapped_names(repository, {each for entry in entries for each in entry.co_authors})
    for entry in entries:
        entry.co_authors = [names[each] for each in entry.co_authors]


def settle_links(graph: Graph, repository: Repository, entries: Sequence[SourceEntry]) -> None:
    """Give each link a whole hash, and add those to the commits that a reverted whole brought in.

    The graph must have the commits already.
    """
    named = {link.target.removeprefix("entry:") for each in entries for link in each.links}
    whole = objects.commits(repository, named)
    wanted = {int(n) for each in entries for _, n in _REVERTED_PULL.findall(each.body)}
    pulls = history_queries.commits_of_pulls(graph, sorted(wanted)) if wanted else {}
    for entry in entries:
        links = [
            link._replace(target=f"entry:{whole[name]}")
            for link in entry.links
            if (name := link.target.removeprefix("entry:")) in whole
        ]
        undone = [*_of_merge(repository, entry, whole), *_of_pull(repository, entry, pulls)]
        links += (
            Reference(commits.undoing(entry.title), f"entry:{e}", entry.title) for e in undone
        )
        others = (link for link in links if link.target != f"entry:{entry.entry_id}")
        entry.links = [*{link[:2]: link for link in reversed([*others])}.values()][::-1]


def _of_merge(repository: Repository, entry: SourceEntry, whole: dict[str, str]) -> Iterator[str]:
    for merge, kept in _REVERTED_MERGE.findall(entry.body):
        if merge in whole and kept in whole:
            yield from log.hashes(repository, f"{whole[kept]}..{whole[merge]}")[:_MOST_MEMBERS]


def _of_pull(
    repository: Repository, entry: SourceEntry, pulls: dict[int, list[tuple[str, str]]]
) -> Iterator[str]:
    """The number may be another repository's, so its name or the quoted title must fit."""
    for home, number in _REVERTED_PULL.findall(entry.body):
        members = pulls.get(int(number), [])
        is_quoted = any(sources.bare_title(title) in entry.body for _, title in members)
        if not home or is_quoted or home.lower() in issue_links.remotes(repository):
            yield from (commit for commit, _ in members)
