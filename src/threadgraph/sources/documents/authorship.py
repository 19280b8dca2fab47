"""When, by whom and under what name each document was first committed.

That gives it, and each section, a date and an author, and ids that outlast a rename.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import NamedTuple

from threadgraph.git import diff, log, patches, renames
from threadgraph.git.renames import Renames
from threadgraph.git.repository import Repository
from threadgraph.sources.documents.selection import SYNTAXES
from threadgraph.values import times

UNKNOWN = "Unknown"
"""The author of text that no commit has."""


class Stamp(NamedTuple):
    instant: int
    author: str


class Authorship(NamedTuple):
    first_name: str
    """The file's ids are made from this."""
    added: Stamp
    lines: Mapping[str, Stamp] = {}
    """The first commit of each line, if it is known. A blank stands for any uncommitted line."""

    def of_section(self, lines: Iterable[str]) -> Stamp:
        """The date and author of the commit that wrote the most of these lines."""
        shares = Counter[Stamp]()
        for line in map(str.strip, lines):
            shares[self.lines.get(line) or self.lines.get("") or self.added] += len(line)
        return shares.most_common(1)[0][0]


def of(repository: Repository, paths: Set[str], split: Set[str]) -> dict[str, Authorship]:
    """The authorship of each document, and for those in `split` that of each line too.

    `paths` must have every document, as a new one may have the name that another has given up.
    """
    head = repository.commit()
    history = renames.up_to(repository, head) if head else Renames()
    staged = diff.uncommitted(repository, staged=True, renames=True)
    files = {k: e for k, e in history.with_uncommitted(staged).by_name.items() if e.commit}
    owners = {name: path for path in split & files.keys() for name in files[path].names}
    lines = defaultdict[str, dict[str, Stamp]](dict)
    changes = dict(patches.of_paths(repository, owners))
    commits = log.named(repository, [*changes])
    for key, changed in changes.items():
        stamp = Stamp(commits[key].instant, commits[key].author)
        for each in changed:
            added = (line.strip() for hunk in each.hunks for line in hunk.added)
            lines[owners.get(each.path, "")] |= dict.fromkeys(added, stamp)
    found, taken = {}, set()
    for path in sorted(paths, key=lambda p: (files[p].instant if p in files else 2**62, p)):
        file, saved = files.get(path), uncommitted(repository.root / path)
        # A file such as README becomes a document when it is renamed to README.md.
        name = next(e for e in file.names if e.lower().endswith(tuple(SYNTAXES))) if file else path
        found[path] = Authorship(
            f"{path}#" if name in taken else name,
            Stamp(file.instant, file.author) if file else saved,
            lines[path] | {"": saved} if path in lines else {},
        )
        taken.add(name)
    return found


def uncommitted(file: Path) -> Stamp:
    """Text that no commit has dates from when its file was saved."""
    try:
        return Stamp(file.stat().st_mtime_ns // 1000, UNKNOWN)
    except OSError:
        return Stamp(times.now(), UNKNOWN)
