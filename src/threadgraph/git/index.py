"""What git tracks, ignores or does not know yet."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from threadgraph.git import process
from threadgraph.git.repository import Repository


def tracked(repository: Repository, *paths: str | Path, globs: bool = False) -> list[str]:
    """From the repository's root."""
    return list(dict.fromkeys(_listed(repository, ["--cached"], paths, globs)))


def untracked(repository: Repository, *paths: str | Path) -> list[str]:
    """New files that git does not ignore."""
    return _listed(repository, ["--others", "--exclude-standard"], paths)


def modified(repository: Repository, *paths: str | Path) -> list[str]:
    """Tracked files that the work tree has changed or removed, and that are not staged so."""
    return _listed(repository, ["--modified"], paths)


def deleted(repository: Repository) -> list[str]:
    """Tracked files that were removed from the work tree."""
    return _listed(repository, ["--deleted"], ())


def tracked_and_deleted(repository: Repository) -> tuple[set[str], list[str]]:
    """`tracked` and `deleted` from one run of git."""
    rows = _listed(repository, ["-t", "--cached", "--deleted"], ())
    # A removed file is listed a second time, with an R.
    return {row[2:] for row in rows}, [row[2:] for row in rows if row.startswith("R ")]


def outside_sparse_checkout(repository: Repository, *paths: str | Path) -> list[str]:
    is_sparse = (repository.git_dir / "info/sparse-checkout").exists()
    rows = _listed(repository, ["-t"], paths) if is_sparse else []
    return [row[2:] for row in rows if row.startswith("S ")]


def ignores(repository: Repository, path: Path) -> bool:
    return process.holds(repository.root, "check-ignore", "--quiet", str(path), globs=True)


def current_blobs(repository: Repository, paths: Collection[str]) -> dict[str, str]:
    """The blob id of each tracked file, as it is in the work tree."""
    rows = (row.split("\t", 1) for row in _listed(repository, ["--stage"], ()))
    known = {path: about.split()[1] for about, path in rows if path in paths}
    edited = [p for p in modified(repository) if p in known and p.isprintable()]
    if edited := [path for path in edited if (repository.root / path).is_file()]:
        hashed = process.run(
            repository.root, "hash-object", "--stdin-paths", stdin="\n".join(edited)
        )
        known |= dict(zip(edited, hashed.split(), strict=True))
    return known


def grep(repository: Repository, words: Collection[str], *, skip: Sequence[str]) -> set[str]:
    """Those of the words that a tracked file has. `skip` has patterns of files."""
    # One pattern is many times quicker than a list of them.
    pattern = "|".join(re.sub(r"[][\\.*+?(){}|^$]", r"\\\g<0>", word) for word in sorted(words))
    search = ("grep", "-IohwE", "-f", "-", "--", *(f":!{each}" for each in skip))
    found = process.run(repository.root, *search, stdin=pattern, globs=True, or_none=True)
    return set(found.split("\n"))


def having(repository: Repository, word: str, files: Sequence[str], *commit: str) -> list[str]:
    """The files of some patterns that have a word, in the work tree or in a commit."""
    search = ("grep", "-IlzwF", "-e", word, *commit, "--", *files)
    return process.run(repository.root, *search, globs=True, or_none=True).split("\0")[:-1]


def marked_as_foreign(repository: Repository) -> set[str]:
    """The files that .gitattributes calls generated or vendored."""
    marks = [f"linguist-{name}{to}" for name in ("generated", "vendored") for to in ("", "=true")]
    return {*tracked(repository, *(f":(attr:{mark})" for mark in marks), globs=True)}


def stage_moves(repository: Repository, moves: Mapping[str, str], more: Sequence[str]) -> None:
    """Stage files in place of others that stay on disk, and `more` besides. Paths are full.

    It is one update, so that no commit can have the removals without the additions.
    """
    root, added = repository.root, [*moves.values(), *more]
    blobs = process.run(root, "hash-object", "-w", "--stdin-paths", stdin="\n".join(added)).split()
    rows = [(f"0 {'0' * len(blobs[0])}", path) for path in moves]
    rows += [(f"100644 {blob}", path) for blob, path in zip(blobs, added, strict=True)]
    stdin = "".join(f"{about}\t{Path(path).relative_to(root)}\0" for about, path in rows)
    process.run(root, "update-index", "-z", "--index-info", stdin=stdin)


def restore(repository: Repository, paths: Sequence[str]) -> None:
    """Write these files as the index has them."""
    stdin = "".join(f"{path}\0" for path in paths)
    process.run_as_user(repository.root, "checkout-index", "--force", "-z", "--stdin", stdin=stdin)


def _listed(
    repository: Repository, options: list[str], paths: Sequence[str | Path], globs: bool = False
) -> list[str]:
    listing = ("ls-files", "-z", *options, "--", *map(str, paths))
    return process.run(repository.root, *listing, globs=globs).split("\0")[:-1]
