"""What a TARGET means: a path, some lines, or a definition, which may have been removed."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from threadgraph.code.checkout import Checkout
from threadgraph.errors import InputError, NotFoundError
from threadgraph.git import diff, index, log, objects
from threadgraph.history import diffs, excerpts, pairing, progress
from threadgraph.history.excerpts import Excerpt
from threadgraph.history.lineage import Lineage, Step
from threadgraph.storage.falkordb import symbol_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.symbols import definitions, languages, names
from threadgraph.text import citations
from threadgraph.values import limits

_LINE_NUMBERS = re.compile(r"(?::\d[\d:,-]*|#L\d[\dL-]*)\Z")
_FIRST_LINES = re.compile(r"(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?")
_NAME = re.compile(
    r"(?!\d)[\w$~#]+(?:(?:\.|::|#)[\w$~#]+)*(?:[?!=]|(?<=operator)[^\w\s]+)?(?:\(\))?"
)
_MOST_LISTED = 20
_MOST_PARSED = 100


class Typed(NamedTuple):
    """A target taken apart. A single word may be a path or a name, and is then both."""

    path: str
    name: str
    lines: tuple[int, int] | None


class Place(NamedTuple):
    """Some lines or a definition, in the last version that has them."""

    commit: str
    file: str
    excerpt: Excerpt
    removal: Step | None = None

    @property
    def label(self) -> str:
        path, first, last, *_, name = self.excerpt
        lines = f"{path}:{first}" if first == last else f"{path}:{first}-{last}"
        if self.removal:
            renamed = self.removal.after
            return f"{name} in {path}, {f'renamed to {renamed.name}' if renamed else 'removed'}"
        return f"{name} in {lines}" if name else lines

    def steps(self, lineage: Lineage) -> list[Step]:
        return [*filter(None, [self.removal]), *lineage.trace(self.commit, self.excerpt)]


def parse(target: str) -> Typed:
    given = limits.check_label("path", target).removeprefix("file:")
    path = _LINE_NUMBERS.sub("", given)
    if numbers := _FIRST_LINES.match(given, len(path)):
        first, last = sorted(max(int(each or numbers[1]), 1) for each in numbers.groups())
        return Typed(_normal(path), "", (first, last))
    file, _, name = given.partition("::")
    if name and re.search(r"[./\\]", file):
        return Typed(_normal(file), names.dotted(name), None)
    is_a_name = _NAME.fullmatch(given) is not None
    return Typed("" if name else _normal(given), names.dotted(given) if is_a_name else "", None)


def is_bare(typed: Typed) -> bool:
    """Whether it is one word, or has no name."""
    return bool(typed.path) and not typed.lines and typed.name in ("", names.dotted(typed.path))


def is_a_path(checkout: Checkout, typed: Typed) -> bool:
    """Whether a bare target is spelt as a path, or is the name of a file or a folder here."""
    word = typed.path
    return (
        not typed.name or bool(citations.cited_files(f"`{word}`")) or checkout.files.has_part(word)
    )


def from_root(checkout: Checkout, working_dir: Path, typed: str) -> str:
    """A path counts from the working folder if that has it, and else from the root."""
    wanted = relative(working_dir / typed, checkout.repository.root)
    return wanted if os.path.isabs(typed) or checkout.files.holds(wanted) else typed


def file_of_name(checkout: Checkout, working_dir: Path, typed: Typed) -> str:
    """The FILE of FILE::NAME under its name today, or nothing if a name stands alone."""
    if is_bare(typed) or not typed.path:
        return ""
    path = from_root(checkout, working_dir, typed.path)
    return checkout.names_today([path])[path]


def relative(path: Path, root: Path) -> str:
    """Only the path's folder is resolved, as the file may itself be a link."""
    real = os.path.join(os.path.realpath(path.parent), path.name)
    return os.path.relpath(real, os.path.realpath(root))


def file_meant(checkout: Checkout, path: str) -> str | None:
    """The file that has this path, or that ends in it."""
    if path in checkout.files:
        return path
    if len(found := checkout.files.ending_in(path)) > 1:
        raise _ambiguous(path, found)
    return found[0] if found else None


def lines(lineage: Lineage, path: str, first: int, last: int) -> Place:
    commit, file = _latest(lineage, path)
    if not file:
        raise InputError(f"{path} is empty, binary or over the limit of 2 MiB, so it has no lines.")
    if first > (count := len(file.removesuffix("\n").split("\n"))):
        raise InputError(f"{path} has no line {first}. Its last is {count}.")
    return Place(commit, file, excerpts.of_lines(path, file, first, min(last, count)))


def enclosing(place: Place) -> Place:
    """The innermost definition around some lines, or else the lines themselves."""
    symbol = place.excerpt.definition(place.file)
    path = place.excerpt.path
    return place._replace(excerpt=excerpts.of_symbol(path, place.file, symbol)) if symbol else place


def definition(graph: Graph, lineage: Lineage, name: str, path: str = "") -> Place:
    """The one that has this name, or else the last that had it. `path` may be the end of one."""
    found = living(graph, lineage, name, path) or _variables(lineage, name, path)
    found = found or _removed(graph, lineage, name, path)
    if path:
        found = [each for each in found if each.excerpt.path == path] or found
        found = [each for each in found if each.excerpt.name == name] or found
    if len(found) > 1:
        rows = (f"{each.path}:{each.first}  {each.name}" for _, _, each, gone in found if not gone)
        gone = (f"{each.excerpt.path}::{each.excerpt.name}  (removed)" for each in found)
        if len(listed := [*dict.fromkeys([*rows] or gone)]) > 1:
            raise _ambiguous(name, listed)
    if not found:
        where = f" in {path}" if path else ""
        raise NotFoundError(
            f"No file, function, class or constant is or was called {name}{where}. "
            "`threadgraph search` finds a name in the commits' messages and diffs."
        )
    return found[0]


def living(graph: Graph, lineage: Lineage, name: str, path: str = "") -> list[Place]:
    repository, word = lineage.repository, name.rpartition(".")[2]
    if progress.is_current(graph):
        paths = symbol_queries.defining(graph, word)
    else:
        paths = [
            *{*index.having(repository, word, languages.PATTERNS)}
            - index.marked_as_foreign(repository)
        ]

    def among(files: Iterable[str], version: Callable[[str], tuple[str, str]]) -> list[Place]:
        fitting = sorted(
            {each for each in files if _fits(each, path) and languages.is_source(each)}
        )
        return [place for each in fitting for place in _defined(each, *version(each), name)]

    def at_head(file: str) -> tuple[str, str]:
        return lineage.head, lineage.file(lineage.head, file)

    latest = partial(_latest, lineage)
    if all((repository.root / each).exists() for each in paths) and (found := among(paths, latest)):
        return found
    # Comparing the work tree takes long, so it comes last. What it removed still has a history.
    edited = {each.path: each.status for each in diff.uncommitted(repository)}
    here = (each for each in (*paths, *edited) if edited.get(each) != diff.DELETED)
    return among(here, latest) or among([*paths, *edited], at_head)


def _variables(lineage: Lineage, name: str, path: str) -> list[Place]:
    """A top-level variable is no definition, so its name stands for the line that sets it."""
    sets = re.compile(rf"(?m)^(?:[a-z]\w*[ *]+)*{re.escape(name)}\b[\w :*.\[\]]*=(?!=)")
    files = (
        index.having(lineage.repository, name, languages.PATTERNS) if name.isidentifier() else []
    )
    found = []
    for each in (each for each in files if _fits(each, path) and languages.is_source(each)):
        commit, file = _latest(lineage, each)
        if (match := sets.search(file)) and "require(" not in file[match.end() :].partition("\n")[
            0
        ]:
            line = file.count("\n", 0, match.start()) + 1
            found.append(Place(commit, file, excerpts.of_lines(each, file, line, line)))
    return found


def _defined(path: str, commit: str, file: str, name: str) -> Iterator[Place]:
    for symbol in definitions.in_file(path, file) if name.rpartition(".")[2] in file else ():
        if _is_called(path, symbol.full_name, _without_namespaces(name, file)):
            yield Place(commit, file, excerpts.of_symbol(path, file, symbol))


def _removed(graph: Graph, lineage: Lineage, name: str, path: str) -> list[Place]:
    """The definitions that lost this name. Git alone takes long, so it gives only the last."""
    repository, word = lineage.repository, name.rpartition(".")[2]
    losses, found = symbol_queries.losses(graph, [word]), dict[tuple[str, str], Place]()
    commits: Iterable[str] = [*dict.fromkeys(each.commit for each in losses)][:_MOST_LISTED]
    # The graph has no changes of merges, but it knows a name that one removed.
    asks_git = not progress.is_current(graph) or (not losses and symbol_queries.has(graph, word))
    if asks_git:
        commits = log.touching(repository, lineage.head, word, languages.PATTERNS)
    cut_off = repository.shallow_commits()
    for commit in (each for each in commits if each not in cut_off):
        for place in _lost(lineage, commit, name, path):
            found.setdefault((place.excerpt.path, place.excerpt.name), place)
        if found and asks_git:
            break
    return [*found.values()]


def _lost(lineage: Lineage, commit: str, name: str, path: str) -> Iterator[Place]:
    for parent in objects.parents(lineage.read, commit):
        changes = diff.between(lineage.repository, f"{parent}..{commit}", renames=True)
        sources = [each for each in changes if languages.is_source(each.old_path)]
        files = (diffs.versions(lineage.read, commit, each) for each in sources)
        word = name.rpartition(".")[2]
        for before, after in pairing.pair(
            e for e in files if len(sources) <= _MOST_PARSED or word in e.old
        ):
            if not before or not _fits(old_path := before.file.old_path, path):
                continue
            then = (
                excerpts.of_symbol(old_path, before.file.old, before.symbol)
                if _is_called(old_path, before.symbol.full_name, name)
                else None
            )
            if not then or (
                after
                and _fits(after.file.path, path)
                and _is_called(after.file.path, after.symbol.full_name, name)
            ):
                continue
            now = after and excerpts.of_symbol(after.file.path, after.file.new, after.symbol)
            kind = pairing.Pairing(before, after).kind or pairing.MOVED
            yield Place(parent, before.file.old, then, Step(commit, kind, then, now))


def _is_called(path: str, full_name: str, name: str) -> bool:
    """A name may start with its module. A class's name does not mean its constructor."""
    *owners, own = full_name.split(".")
    if owners[-1:] == [own] and name == own:
        return False
    folder, _, file = path.rpartition(".")[0].rpartition("/")
    modules = (f"{folder}/{file}", folder)
    return any(f".{each.replace('/', '.')}.{full_name}".endswith(f".{name}") for each in modules)


def _without_namespaces(name: str, file: str) -> str:
    first, _, rest = name.partition(".")
    is_declared = rest and re.search(
        rf"\b(?:namespace|mod|package) [\w:.]*\b{re.escape(first)}\b", file
    )
    return _without_namespaces(rest, file) if is_declared else name


def _fits(path: str, wanted: str) -> bool:
    return not wanted or f"/{path}".endswith(f"/{wanted}")


def _latest(lineage: Lineage, path: str) -> tuple[str, str]:
    """A sparse checkout has some files only in its commits."""
    commit = lineage.latest if (lineage.repository.root / path).exists() else lineage.head
    return commit, lineage.file(commit, path)


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _ambiguous(given: str, candidates: list[str]) -> InputError:
    more = [f"and {len(candidates) - _MOST_LISTED} more"] if len(candidates) > _MOST_LISTED else []
    listed = "".join(f"\n  {each}" for each in [*candidates[:_MOST_LISTED], *more])
    return InputError(f"{given} could mean several things. Give one of these:{listed}")
