"""The lines that commits added and removed."""

import codecs
import re
from collections.abc import Iterator, Sequence

from threadgraph.git import diff, process
from threadgraph.git.diff import ChangedFile, Hunk
from threadgraph.git.repository import Repository
from threadgraph.values import limits

# No line of a hunk can start so, which makes it a safe start for a commit's own line too.
_FILE = "diff --git "
_COMMIT = "commit "
_OPTIONS = (
    *("-p", "-U0", "--inter-hunk-context=0", "-M", "--full-index", "--diff-algorithm=myers"),
    *("--no-prefix", "--no-ext-diff", "--no-textconv", "--no-notes", "--submodule=short"),
    *("--no-walk=unsorted", "--stdin", f"--format=%n{_FILE}{_COMMIT}%H"),
)
_HUNK = re.compile(r"\n@@ -(\d+)(?:,\d+)? \+(\d+).*")
_BLOBS = re.compile(r"^index (\w+)\.\.(\w+)", re.MULTILINE)
_RENAME = re.compile(r"^rename from (.*)\nrename to (.*)", re.MULTILINE)
_STATUSES = {"\nnew file": diff.ADDED, "\ndeleted file": diff.DELETED, "\nrename": diff.RENAMED}


def of_commits(
    repository: Repository, commits: Sequence[str]
) -> Iterator[tuple[str, list[ChangedFile]]]:
    """Each commit with its files, in the order given. A binary or huge file has no hunks."""
    if not commits:
        return
    arguments = ("-c", f"core.bigFileThreshold={limits.SOURCE_BYTES}", "log", *_OPTIONS)
    stdin, separator = "\n".join([*commits, ""]), f"\n{_FILE}".encode()
    commit, files = "", list[ChangedFile]()
    for part in process.fields(repository.root, *arguments, stdin=stdin, separator=separator):
        if found := re.fullmatch(rf"{_COMMIT}(\w{{40,}})\s*", part):
            if commit:
                yield commit, files
            commit, files = found[1], []
        elif part:
            files.append(_parsed(part))
    yield commit, files


def _parsed(part: str) -> ChangedFile:
    header, *rest = _HUNK.split(part)
    # The first line has the path twice, unless the file was renamed.
    twice = header.partition("\n")[0]
    renamed = _RENAME.search(header)
    old_path, path = map(_unquoted, renamed.groups() if renamed else [twice[: len(twice) // 2]] * 2)
    blobs = found.groups() if (found := _BLOBS.search(header)) else ("", "")
    old_blob, blob = (each if each.strip("0") else None for each in blobs)
    status = next((s for words, s in _STATUSES.items() if words in header), diff.MODIFIED)
    hunks = [
        Hunk(int(old_line), _marked(lines, "-"), int(line), _marked(lines, "+"))
        for old_line, line, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
        if (lines := text.split("\n"))
    ]
    return ChangedFile(status, path, old_path, old_blob, blob, hunks)


def _marked(lines: list[str], mark: str) -> list[str]:
    return [line[1:] for line in lines if line[:1] == mark]


def _unquoted(path: str) -> str:
    """Git quotes a path with unusual characters as C would."""
    if not path.startswith('"'):
        return path
    raw = codecs.decode(path[1:-1].encode(), "unicode_escape")
    return raw.encode("latin-1").decode(errors="replace")
