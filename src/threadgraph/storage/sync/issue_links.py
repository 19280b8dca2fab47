"""Tying commits to imported issues and pull requests by number.

A commit's `#12` names no repository, and a store may hold the issues of several.
"""

import re
from collections.abc import Collection, Sequence

from threadgraph.domain import sources
from threadgraph.git.repository import Repository
from threadgraph.storage.falkordb import history_queries
from threadgraph.storage.falkordb.graph import Graph

_ISSUE_URL = re.compile(r"([^/]+/[^/]+)/(?:issues|pull)/\d+\Z")
_HOSTED = re.compile(r"(?:(?!file:)\w+:/|[\w.-]+@).*?[/:]([^/:\s]+/[^/:\s]+?)(?:\.git)?/?")


def link(graph: Graph, code: Repository | None, commit_keys: Sequence[str] | None = None) -> None:
    """Make the edges from these commits, or else from all, to the issues that they name."""
    urls = history_queries.issue_urls(graph)
    imported = {found[1].lower() if (found := _ISSUE_URL.search(url)) else "" for url in urls}
    if imported and (home := _home(imported, remotes(code))) is not None:
        keys = history_queries.numbered_commits(graph) if commit_keys is None else commit_keys
        history_queries.link_issues(graph, keys, sources.issue_name(home, 0).removesuffix("0"))


def remotes(code: Repository | None) -> list[str]:
    """Each remote on a host, as owner/name."""
    addresses = code.remotes().values() if code and code.has_git else ()
    return [found[1].lower() for each in addresses if (found := _HOSTED.fullmatch(each))]


def _home(imported: Collection[str], hosted: Sequence[str]) -> str | None:
    """The one that is a remote, or that a remote is a fork of. With no remote, the only one."""
    names = {each.partition("/")[2] for each in hosted}
    for fitting in (
        [each for each in imported if each in hosted],
        [each for each in imported if each.partition("/")[2] in names],
        [each for each in imported if not (hosted and each)],
    ):
        if len(fitting) == 1:
            return fitting[0]
    return None
