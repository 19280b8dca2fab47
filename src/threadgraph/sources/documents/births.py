"""When and under what name each document was first committed.

That gives it, and each section, a date and an author, and ids that outlast a rename.
"""

import contextlib
import json
import re
from collections import defaultdict
from collections.abc import Set
from pathlib import Path

from threadgraph.domain import times
from threadgraph.errors import GitError, MirrorError
from threadgraph.git.repository import Repository
from threadgraph.sources import git_log
from threadgraph.sources.documents import selection
from threadgraph.sources.documents.reading import Birth
from threadgraph.storage.mirror import files

_SUFFIXES = tuple(selection.SYNTAXES)
_PATCHES = (
    "-c log.showRoot=true -c log.follow=false log -p -U0 --inter-hunk-context=0 -M --date-order "
    "--format=%x00%at%x20%aN --encoding=UTF-8 --dst-prefix=b/ --no-color --no-ext-diff "
    "--no-textconv --no-show-signature"
)


def of(repository: Repository, paths: Set[str], split: Set[str], cache: Path) -> dict[str, Birth]:
    """`paths` has every document, as a new one may have the name that another has given up.

    Those in `split` have sections, and so need the births of their lines.
    """
    known = _committed(repository, cache)
    for change in git_log.staged(repository, selection.pathspecs(_SUFFIXES)):
        if change.old in known:
            known[change.path] = known[change.old]
    found, taken = {}, set()
    for path in sorted(paths, key=lambda p: (known[p].instant if p in known else 2**62, p)):
        birth = known.get(path) or Birth(path, _saved_at(repository.root / path), "Unknown")
        found[path] = birth._replace(identity=f"{path}#") if birth.identity in taken else birth
        taken.add(birth.identity)
    wanted = {known[path].identity for path in split if path in known}
    lines = _lines(repository, {k: v.identity for k, v in known.items() if v.identity in wanted})
    for path in split:
        if path in known and (committed := lines.get(known[path].identity)):
            unsaved = {"": (_saved_at(repository.root / path), "Unknown")}
            found[path] = found[path]._replace(lines=committed | unsaved)
    return found


def _lines(repository: Repository, names: dict[str, str]) -> dict[str, dict[str, tuple[int, str]]]:
    """By identity, from one walk of the history. `names` has each name that a document has had."""
    found = defaultdict[str, dict[str, tuple[int, str]]](dict)
    # A partial clone would download each old version by itself.
    if not names or repository.ask("config", "--get-regexp", r"^remote\..*\.promisor$", "true"):
        return found
    log = repository.ask(*_PATCHES.split(), "--stdin", stdin="\n".join(["HEAD", "--", *names, ""]))
    for seconds, author, patch in re.findall(r"\0(\d{1,11}) (.*)\n([^\0]*)", log or ""):
        birth = int(seconds) * times.SECOND, author
        for name, added in re.findall(r"(?m)^\+\+\+ b/(.*?)\t?\n((?:[-+@\\].*\n?)*)", patch):
            lines = map(str.strip, re.findall(r"(?m)^\+(.*)", added))
            found[names.get(name, "")] |= dict.fromkeys(lines, birth)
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
