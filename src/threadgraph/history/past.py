"""What a change is compared with: its files' fixes, reverts and recent commits."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from threadgraph.git import log, patches, renames
from threadgraph.git.repository import Repository
from threadgraph.history import cache, companions, edits
from threadgraph.history.edits import Edit
from threadgraph.sources import commits
from threadgraph.values.batching import batches


class Past(NamedTuple):
    purposes: dict[str, str]
    """Whether each commit is a fix or a revert, newest first."""
    recent: dict[str, dict[str, list[str]]]
    """For each path, the files of each of its recent commits."""


def from_git(repository: Repository, base: str, paths: Sequence[str]) -> Past:
    """What the graph would say, where it lacks the history or has it up to another commit."""
    known = renames.up_to(repository, base)
    names = {path: known.names_of(path) for path in paths}
    asked, found = sorted(set().union(*names.values())), Past({}, {path: {} for path in paths})
    options, cut_off = ("--no-merges", "--full-diff"), repository.shallow_commits()
    for commit in (
        log.commits(repository, base, paths=asked, renames=False, options=options) if asked else ()
    ):
        if commit.hash in cut_off:
            continue
        if purpose := commits.purpose(commit.message):
            found.purposes[commit.hash] = purpose
        files = [each.path for each in commit.changes]
        for path, recent in found.recent.items() if len(files) <= companions.MOST_FILES else ():
            if len(recent) < companions.RECENT_COMMITS and not names[path].isdisjoint(files):
                recent[commit.hash] = sorted(
                    {known.by_name[e].names[-1] if e in known.by_name else e for e in files}
                )
    return found


def edits_of(
    repository: Repository, spare_folder: Path, hashes: Sequence[str]
) -> dict[str, list[Edit]]:
    """Each commit's edits. They are read once, and then come from the cache."""
    with cache.opened(repository, spare_folder) as known:
        stored = known.get(f"edits {each}" for each in hashes)
        missing = [each for each in hashes if f"edits {each}" not in stored]
        for batch in batches(missing, 500):
            read = patches.of_commits(repository, batch)
            new = {f"edits {commit}": edits.of_past_commit(files) for commit, files in read}
            known.put(new)
            stored |= new
    return {each: [*map(Edit._make, stored[f"edits {each}"])] for each in hashes}
