"""When and under what name each document was first committed.

That gives it a date and an author if it states none, and ids that outlast a rename.
"""

import contextlib
import json
from collections.abc import Collection
from pathlib import Path

from threadgraph.domain import times
from threadgraph.errors import GitError, MirrorError
from threadgraph.sources import git_log
from threadgraph.sources.documents import selection
from threadgraph.sources.documents.reading import Birth
from threadgraph.storage.git import Repository
from threadgraph.storage.mirror import files

_SUFFIXES = tuple(selection.SYNTAXES)


def of(repository: Repository, paths: Collection[str], cache: Path) -> dict[str, Birth]:
    """`paths` has every document, as a new one may have the name that another has given up."""
    known = _committed(repository, cache)
    for change in git_log.staged(repository, selection.pathspecs(_SUFFIXES)):
        if change.old in known:
            known[change.path] = known[change.old]
    found, taken = {}, set()
    for path in sorted(
        paths, key=lambda path: (known[path].instant if path in known else 2**62, path)
    ):
        birth = known.get(path) or Birth(path, _saved_at(repository.root / path), "Unknown")
        found[path] = birth._replace(identity=f"{path}#") if birth.identity in taken else birth
        taken.add(birth.identity)
    return found


def _committed(repository: Repository, cache: Path) -> dict[str, Birth]:
    """Old names stay, so that another branch finds them. Only new commits are read."""
    head, seen, known = repository.commit(), None, {}
    with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
        grafts, seen, rows = json.loads(cache.read_bytes())
        known = {path: Birth(*row) for path, row in rows.items()}
        seen = seen if grafts == git_log.rewrites(repository) else None
    if head is None or head == seen:
        return known
    try:
        commits = git_log.read(repository, f"{seen}..{head}" if seen else head)
    except GitError:  # The commit that was seen is gone.
        commits = git_log.read(repository, head)
    for commit in reversed(commits):
        for change in commit.changes:
            born = Birth(change.path, commit.instant, commit.author)
            if change.status in "AR" and change.path.lower().endswith(_SUFFIXES):
                known[change.path] = known.get(change.old or "", born)
    with contextlib.suppress(MirrorError):
        files.write(cache, json.dumps([git_log.rewrites(repository), head, known]).encode())
    return known


def _saved_at(file: Path) -> int:
    try:
        return file.stat().st_mtime_ns // 1000
    except OSError:
        return times.now()
