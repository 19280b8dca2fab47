"""The lines that a commit, the work tree, the index or a patch adds and removes."""

import codecs
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from threadgraph.errors import GitError, InputError, LimitError
from threadgraph.git import diff, objects, process
from threadgraph.git.diff import ChangedFile, Hunk
from threadgraph.git.repository import Repository
from threadgraph.values import limits
from threadgraph.values.batching import batches

# No line of a hunk can start so, which makes it a safe start for a commit's own line too.
_FILE = "diff --git "
_COMMIT = "commit "
_LIMITED = ("-c", f"core.bigFileThreshold={limits.SOURCE_BYTES}")
_OPTIONS = (
    *("-p", "-U1", "--inter-hunk-context=0", "-M", "--full-index", "--diff-algorithm=myers"),
    *("--no-prefix", "--no-ext-diff", "--no-textconv", "--submodule=short"),
)
_OF_COMMITS = ("--no-notes", "--stdin", f"--format=%n{_FILE}{_COMMIT}%H")
_SEPARATOR = f"\n{_FILE}".encode()
_HUNK = re.compile(r"\n@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)")
_BLOBS = re.compile(r"^index (\w+)\.\.(\w+)", re.MULTILINE)
_RENAME = re.compile(r"^rename from (.*)\nrename to (.*)", re.MULTILINE)
_STATUSES = {"\nnew file": diff.ADDED, "\ndeleted file": diff.DELETED, "\nrename": diff.RENAMED}


def of_commits(
    repository: Repository, commits: Sequence[str], paths: Collection[str] = ()
) -> Iterator[tuple[str, list[ChangedFile]]]:
    """Each commit with all its files or these, in order. A binary or huge file has no hunks."""
    if not commits:
        return
    arguments = (*_LIMITED, "log", *_OPTIONS, *_OF_COMMITS, "--no-walk=unsorted")
    stdin, commit, files = "\n".join([*commits, "--", *paths, ""]), "", list[ChangedFile]()
    for part in process.fields(repository.root, *arguments, stdin=stdin, separator=_SEPARATOR):
        if found := re.fullmatch(rf"{_COMMIT}(\w{{40,}})\s*", part):
            if commit:
                yield commit, files
            commit, files = found[1], []
        elif part:
            files.append(_parsed(part))
    if commit:
        yield commit, files


def of_paths(
    repository: Repository, paths: Collection[str]
) -> Iterator[tuple[str, list[ChangedFile]]]:
    """Each commit that changed these files, newest first. A partial clone gives none."""
    if not paths or repository.partial_filter():
        return
    # Git tries each path on each file of each commit, so it first gets only their folders.
    folders = {path.rpartition("/")[0] or path for path in paths}
    listing = ("log", "--date-order", "--name-only", "--no-renames", "--no-notes", "-z", "--stdin")
    stdin, commits = "\n".join(["HEAD", "--", *folders, ""]), list[str]()
    commit = ""
    for field in process.fields(repository.root, *listing, "--format=/%H", stdin=stdin):
        if field.startswith("/"):
            commit = field[1:]
        elif field.lstrip("\n") in paths:
            commits.append(commit)
    yield from of_commits(repository, [*dict.fromkeys(commits)], paths)


def of_diff(
    repository: Repository, *arguments: str, environment: Mapping[str, str] | None = None
) -> list[ChangedFile]:
    """What `git diff` shows for these arguments."""
    command = (*_LIMITED, "diff", *_OPTIONS, *arguments)
    parts = process.fields(repository.root, *command, separator=_SEPARATOR, environment=environment)
    return within_limit(_parsed(part.removeprefix(_FILE)) for part in parts)


def within_limit(files: Iterable[ChangedFile]) -> list[ChangedFile]:
    """The files of one change. It is refused as soon as they have too many lines."""
    kept, lines = [], 0
    for file in files:
        kept.append(file)
        lines += sum(len(hunk.added) + len(hunk.removed) for hunk in file.hunks)
        if lines > limits.DIFF_LINES:
            raise LimitError(
                f"The diff is over the limit of {limits.DIFF_LINES:,} lines. Check it in parts."
            )
    return kept


def of_untracked(repository: Repository, paths: Sequence[str]) -> Iterator[ChangedFile]:
    for path in paths:
        text = objects.text_on_disk(repository, path, most_bytes=limits.SOURCE_BYTES)
        hunks = [] if "\0" in text else [Hunk(0, 1, [], text.removesuffix("\n").split("\n"), [])]
        yield ChangedFile(diff.ADDED, path, path, None, None, hunks)


def of_patch(repository: Repository, base: str, patch: str) -> list[ChangedFile]:
    """It is applied to a scratch index with a scratch folder of objects, so nothing changes."""
    # A patch whose own first line ends in CRLF was converted as a whole.
    patch = patch.replace("\r\n", "\n") if re.match(r"[^\n]*\r\n", patch) else patch
    with tempfile.TemporaryDirectory() as scratch:
        own = objects.with_folder(repository, Path(scratch)) | {
            "GIT_INDEX_FILE": f"{scratch}/index"
        }
        process.run(repository.root, "read-tree", base, environment=own)
        applying = (
            "apply",
            "--cached",
            "--ignore-whitespace",
            "--whitespace=nowarn",
            "--unidiff-zero",
        )
        try:
            process.run(repository.root, *applying, stdin=f"{patch}\n", environment=own)
        except GitError as error:
            raise InputError(f"The patch does not apply to HEAD. {error}") from error
        return of_diff(repository, "--cached", base, "--", environment=own)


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
        _hunk(int(old_line), int(line), heading, text.split("\n")[1:])
        for old_line, line, heading, text in batches(rest, 4)
    ]
    return ChangedFile(status, path, old_path, old_blob, blob, hunks)


def _hunk(old_start: int, start: int, heading: str, lines: list[str]) -> Hunk:
    above = next((at for at, line in enumerate(lines) if line[:1] in ("+", "-")), 0)
    return Hunk(
        old_start + above,
        max(start + above, 1),
        _marked(lines, "-"),
        _marked(lines, "+"),
        [heading, *_marked(lines, " ")],
    )


def _marked(lines: list[str], mark: str) -> list[str]:
    return [line[1:] for line in lines if line[:1] == mark]


def _unquoted(path: str) -> str:
    """Git quotes a path with unusual characters as C would."""
    if not path.startswith('"'):
        return path
    raw = codecs.decode(path[1:-1].encode(), "unicode_escape")
    return raw.encode("latin-1").decode(errors="replace")
