"""When, by whom and under what name each document was first committed.

That gives it, and each section, a date and an author, and ids that outlast a rename.
"""

from collections import defaultdict
from collections.abc import Set
from pathlib import Path

from threadgraph.domain import times
from threadgraph.git import diff, log, renames
from threadgraph.git.renames import Renames
from threadgraph.git.repository import Repository
from threadgraph.sources.documents.reading import Birth
from threadgraph.sources.documents.selection import SYNTAXES


def of(repository: Repository, paths: Set[str], split: Set[str]) -> dict[str, Birth]:
    """`paths` has every document, as a new one may have the name that another has given up.

    Those in `split` have sections, and so need the births of their lines.
    """
    head = repository.commit()
    history = renames.up_to(repository, head) if head else Renames()
    files = history.with_uncommitted(
        diff.uncommitted(repository, staged=True, renames=True)
    ).by_name
    known = {
        path: Birth(_first_name(file.names), file.instant, file.author)
        for path in paths
        if (file := files.get(path)) and file.commit
    }
    owners = {name: path for path in split & known.keys() for name in files[path].names}
    lines = defaultdict[str, dict[str, tuple[int, str]]](dict)
    for instant, author, name, added in log.added_lines(repository, owners):
        lines[owners.get(name, "")] |= dict.fromkeys(map(str.strip, added), (instant, author))
    found, taken = {}, set()
    for path in sorted(paths, key=lambda p: (known[p].instant if p in known else 2**62, p)):
        unsaved = _saved_at(repository.root / path), "Unknown"
        birth = known.get(path) or Birth(path, *unsaved)
        birth = birth._replace(lines=lines[path] | {"": unsaved}) if path in lines else birth
        found[path] = birth._replace(identity=f"{path}#") if birth.identity in taken else birth
        taken.add(birth.identity)
    return found


def _first_name(names: list[str]) -> str:
    """A file such as README becomes a document when it is renamed to README.md."""
    return next(name for name in names if name.lower().endswith(tuple(SYNTAXES)))


def _saved_at(file: Path) -> int:
    try:
        return file.stat().st_mtime_ns // 1000
    except OSError:
        return times.now()
