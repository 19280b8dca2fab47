"""What one commit did to the code, in the few values that the graph needs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threadgraph.git import diff, objects, patches
from threadgraph.git.diff import ChangedFile
from threadgraph.git.objects import Read
from threadgraph.git.repository import Repository
from threadgraph.history import pairing
from threadgraph.history.pairing import FileVersions, Pairing
from threadgraph.symbols import languages, tokens
from threadgraph.text import secrets
from threadgraph.values import ids

_SETTING = re.compile(r"^[ \t\"'-]*(\w+)[\"']? *[:=]", re.MULTILINE)
# Letters alone, or a name with few digits. A run of base64 is neither.
_WORD = re.compile(r"\b(?:[A-Za-z_]{3,}|[A-Za-z_]+(?:\d+[A-Za-z_]*){1,2})\b")
_MOST_DEFINED, _MOST_CHANGED, _MOST_OTHERS = 300, 30, 80
_MOST_READ = 400
_LONGEST_NAME = 80


class FileSummary(NamedTuple):
    status: str
    path: str
    old_path: str
    added: int
    removed: int
    patch_id: str
    inverse_id: str
    """The patch id of a change that undid exactly this one."""


class SymbolChange(NamedTuple):
    kind: str
    symbol_kind: str
    file: int
    """A place in the commit's list of files."""
    key: str
    old_file: int
    old_key: str


class Summary(NamedTuple):
    files: list[FileSummary]
    symbols: list[SymbolChange]
    names: list[str]
    """Those of the definitions that it touched, and those in the lines that it changed."""


def summarise_all(repository: Repository, commits: Sequence[str]) -> dict[str, Summary]:
    with objects.reading(repository) as read:
        changes = patches.of_commits(repository, commits)
        return {commit: summarise(read, commit, files) for commit, files in changes}


def summarise(read: Read, commit: str, files: Sequence[ChangedFile]) -> Summary:
    place = {(each.old_path, each.path): at for at, each in enumerate(files)}
    others = dict[str, None]()

    def sources() -> Iterator[FileVersions]:
        for each in files:
            if languages.is_source(each.old_path) or languages.is_source(each.path):
                both = versions(read, commit, each)
                if len(others) < _MOST_READ and not languages.is_generated(both.new or both.old):
                    others.update(dict.fromkeys(_names_in_code(each)))
                yield both
            elif len(others) < _MOST_READ and languages.of(each.path) is languages.OTHER:
                others.update(dict.fromkeys(_names_of_settings(each)))

    symbols, defined, changed = list[SymbolChange](), dict[str, None](), dict[str, None]()
    for paired in pairing.pair(sources()):
        if (kind := paired.kind) and kind != pairing.REFORMATTED:
            symbols.append(_change(kind, paired, place))
            is_news = kind in (pairing.ADDED, pairing.REMOVED, pairing.RENAMED)
            (defined if is_news else changed).update({e.symbol.name: None for e in paired if e})
    telling = sorted(others, key=lambda word: not tokens.looks_like_a_name(word))[:_MOST_OTHERS]
    names = dict.fromkeys([*[*defined][:_MOST_DEFINED], *[*changed][:_MOST_CHANGED], *telling])
    short = " ".join(name for name in names if len(name) <= _LONGEST_NAME)
    kept = [name for name in secrets.masked(short).split() if name in names]
    return Summary([*map(_of_file, files)], symbols, kept)


def versions(read: Read, commit: str, file: ChangedFile) -> FileVersions:
    if file.status == diff.RENAMED and not file.blob:
        text = read(f"{commit}:{file.path}") or ""  # A patch names no blob if it is unchanged.
        return FileVersions(file.old_path, text, file.path, text)
    old, new = ((blob and read(blob)) or "" for blob in (file.old_blob, file.blob))
    return FileVersions(file.old_path, old, file.path, new)


def _change(kind: str, paired: Pairing, place: dict[tuple[str, str], int]) -> SymbolChange:
    before, after = paired.before or paired.after, paired.after or paired.before
    assert before and after
    file, old_file = (place[each.file.old_path, each.file.path] for each in (after, before))
    return SymbolChange(
        kind, after.symbol.kind, file, after.symbol.key, old_file, before.symbol.key
    )


def _names_in_code(file: ChangedFile) -> Iterator[str]:
    """Strings and comments are left out, as they are no names and may hold a credential."""
    language = languages.of(file.path)
    for hunk in file.hunks[:_MOST_READ]:
        for lines in (hunk.added, hunk.removed):
            yield from _WORD.findall(tokens.without_prose(language, "\n".join(lines[:200])))


def _names_of_settings(file: ChangedFile) -> Iterator[str]:
    old = {*_SETTING.findall("\n".join(line for hunk in file.hunks for line in hunk.removed))}
    new = {*_SETTING.findall("\n".join(line for hunk in file.hunks for line in hunk.added))}
    return filter(tokens.looks_like_a_name, sorted(old ^ new))


def _of_file(file: ChangedFile) -> FileSummary:
    # The order of the lines is left out, as a diff and its inverse may be cut differently.
    removed = sorted(line for hunk in file.hunks for line in hunk.removed)
    added = sorted(line for hunk in file.hunks for line in hunk.added)
    # Only the blobs tell what happened to a binary file, or to lines that moved.
    old, new = (file.old_blob, file.blob) if removed == added else map(ids.digest, (removed, added))
    # The same lines at another place are another change.
    place = sorted({line for hunk in file.hunks for line in hunk.context[1:]})
    before = file.old_path, old, file.status == diff.ADDED, place
    after = file.path, new, file.status == diff.DELETED, place
    both = ids.digest(before, after)[:12], ids.digest(after, before)[:12]
    return FileSummary(file.status, file.path, file.old_path, len(added), len(removed), *both)
