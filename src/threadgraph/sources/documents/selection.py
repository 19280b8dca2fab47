"""Which of a repository's files are documents to read. It imports no parser, as every read asks."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from threadgraph.git import index
from threadgraph.git.repository import Repository
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.source_list import SourceList
from threadgraph.text import decoding
from threadgraph.values import patterns

SYNTAXES = {".md": "markdown", ".markdown": "markdown", ".mdx": "markdown", ".rst": "rst"}
SYNTAXES |= {".adoc": "asciidoc", ".asciidoc": "asciidoc"}
YAML = (".yaml", ".yml")
VENDORED, GENERATED = "vendored", "generated"

_VENDORED = patterns.lazy(
    r"(?:^|/)(?:node_modules|bower_components|site-packages|_?vendor(?:ed)?|(?:third|3rd)[-_]?party"
    r"|\.?venv|Godeps|Pods|testdata|_*fixtures_*|__snapshots__|_build|_site)/",
    re.IGNORECASE,
)
# Only a comment or a line of its own near the top counts, and not prose about generating.
_GENERATED = patterns.lazy(
    r"^(?:\s*(?:<!--|\.\. |//|\[//\])\s*.{0,80}?"
    r"|(?![\W_]*#)[\W_]*(?:this (?:file|page|document) (?:is|was) )?)"
    r"(?:@generated|code generated|auto-?generated|automatically generated"
    r"|generated\b.{0,80}do not edit|do not edit\b.{0,80}generated)(?! (?:toc|table of contents))",
    re.IGNORECASE | re.MULTILINE,
)
_SIDECAR_NAMES = patterns.lazy(r"\w{1,2}[ei]p|adr|rfc|decision|proposal|meta(?:data)?")
_OPENING_BYTES, _OPENING_LINES = 1000, 5


class Selection(NamedTuple):
    documents: dict[str, str | None]
    """The path of each document, with that of its YAML file if it has one."""
    left_out: dict[str, str]
    """The path of each file that is not read, with the reason."""


def tracked(repository: Repository, chosen: SourceList, store: Path) -> Selection:
    """Selects among the tracked files. A vendored one is read only if it is named as a source."""
    if not chosen.documents:
        return Selection({}, {})
    globs = [f":(icase)*{suffix}" for suffix in (*SYNTAXES, *YAML, ".gitattributes")]
    listed = index.tracked(repository, *globs, globs=True)
    marked: dict[str, str] = {}
    for mark in (VENDORED, GENERATED) if _has_marks(repository, listed) else ():
        specs = [f":(attr:linguist-{mark}{value})" for value in ("", "=true")]
        marked |= dict.fromkeys(index.tracked(repository, *specs, globs=True), mark)
    own = [str(store.relative_to(repository.root))] if store.is_relative_to(repository.root) else []
    found = Selection({}, {})
    for path, sidecar in with_sidecars(listed).items():
        named = nearest(path, chosen.documents)
        if named is None or len(nearest(path, [*chosen.excluded, *own]) or "") >= len(named):
            continue
        below = path if named == "." else path.removeprefix(named)
        reason = VENDORED if is_vendored(below) else marked.get(path) if named == "." else None
        if reason:
            found.left_out[path] = reason
        else:
            found.documents[path] = sidecar
    return found


def with_sidecars(paths: Collection[str]) -> dict[str, str | None]:
    """A YAML file is a document's if it has its name, or is a README's and named as metadata."""
    beside = defaultdict(list)
    for path in paths:
        if path.lower().endswith(YAML):
            beside[posixpath.dirname(path)].append(posixpath.splitext(path))
    found = {}
    for path in paths:
        stem, suffix = posixpath.splitext(path)
        if suffix.lower() in SYNTAXES:
            is_readme = posixpath.basename(stem).lower() in ("readme", "index")
            fitting = (
                name + ending
                for name, ending in beside.get(posixpath.dirname(path), ())
                if name == stem
                or (is_readme and _SIDECAR_NAMES.fullmatch(posixpath.basename(name)))
            )
            found[path] = next(fitting, None)
    return found


def nearest(path: str, places: Iterable[str]) -> str | None:
    """The longest of these files and folders that is or holds the path."""
    holding = (each for each in places if each == "." or f"{path}/".startswith(f"{each}/"))
    return max(holding, key=len, default=None)


def is_vendored(path: str) -> bool:
    return _VENDORED.search(path) is not None


def is_generated(file: Path) -> bool:
    with files.open_regular(file) as source:
        opening = decoding.decode(source.read(_OPENING_BYTES)).splitlines()[:_OPENING_LINES]
    return _GENERATED.search("\n".join(opening)) is not None


def _has_marks(repository: Repository, listed: Iterable[str]) -> bool:
    named = (repository.root / path for path in listed if path.endswith(".gitattributes"))
    return any(path.is_file() and b"linguist-" in path.read_bytes() for path in named)
