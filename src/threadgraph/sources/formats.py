"""Finding the reader for a file by its content, and reading a folder of such files."""

import functools
import os
from collections.abc import Collection, Iterator
from pathlib import Path

from threadgraph.errors import InputError, LimitError
from threadgraph.results.reports import Skipped
from threadgraph.sources import github, memory_server, stores
from threadgraph.sources.documents import copies, selection
from threadgraph.sources.reader import Batch, Context, Preview, Reader
from threadgraph.sources.transcripts import claude, codex, cursor, folders, gemini
from threadgraph.storage.mirror.quarantine import damage
from threadgraph.text.notices import Progress

_TRANSCRIPT_READERS: list[Reader] = [codex.READER, claude.READER, gemini.READER, cursor.READER]
READERS: list[Reader] = [*_TRANSCRIPT_READERS, memory_server, github]
"""The first that recognises a file reads it. Transcripts go first, as they can quote any other."""
_MOST_FILES = 200_000


def read(path: Path, context: Context, progress: Progress) -> Iterator[Batch]:
    """Yields a batch for each file, so that a folder of transcripts is never in memory at once."""
    is_private = folders.is_a_clients(path)
    try:
        if not path.is_dir() and (batch := _read_file(path, context, is_private, is_named=True)):
            yield batch
            return
    except LimitError as error:
        raise LimitError(f"{path} {error}.") from None
    store = Batch() if is_private else stores.read(path, context)
    if store.threads or store.journal or (not is_private and stores.is_a_store(path)):
        yield store
    elif path.is_dir():
        yield from _read_folder(path, context, progress)
    else:
        names = [path.name, *(path.stem + ending for ending in selection.YAML)]
        documents = selection.with_sidecars([n for n in names if (path.parent / n).is_file()])
        yield copies.read(path.parent, documents) if documents else store


def _read_file(path: Path, context: Context, is_private: bool, *, is_named: bool) -> Batch | None:
    preview = Preview(path)
    for reader in _TRANSCRIPT_READERS if is_private else READERS:
        if reader.recognises(preview):
            return reader.read(path, context)
    return folders.read_notes(path, is_named=is_named) if is_private else None


def _read_folder(folder: Path, context: Context, progress: Progress) -> Iterator[Batch]:
    paths, left_out = _files_in(folder, context.left_alone)
    is_private = functools.cache(lambda inner: folders.is_a_clients(folder / inner))
    documents = selection.with_sidecars([p for p in paths if not is_private(os.path.dirname(p))])
    others = sorted(set(paths).difference(documents, documents.values()))
    for done, name in enumerate(others):
        progress("Reading files", done, len(others))
        file = folder / name
        try:
            batch = _read_file(file, context, is_private(os.path.dirname(name)), is_named=False)
        except (OSError, InputError) as error:
            cause = f"cannot be read ({error.strerror})" if isinstance(error, OSError) else error
            batch = Batch(problems=[damage(str(file), 1, f"{cause}, and was left out")])
        if batch:
            yield batch
        else:
            left_out.append(Skipped(path=str(file), reason="is in no known format"))
    progress("Reading files", len(others), len(others))
    yield copies.read(folder, documents)
    yield Batch(skipped=left_out)


def _files_in(folder: Path, left_alone: Collection[Path]) -> tuple[list[str], list[Skipped]]:
    paths, left_out = list[str](), list[Skipped]()

    def leave_out(path: object, reason: str) -> None:
        left_out.append(Skipped(path=str(path), reason=reason))

    for top, below, names in os.walk(
        folder, onerror=lambda e: leave_out(e.filename, "cannot be read")
    ):
        for name in sorted([*below, *names]):
            path = Path(top, name)
            inner = str(path.relative_to(folder))
            if path in left_alone:
                below[:] = [each for each in below if each != name]
            elif path.is_symlink():
                leave_out(path, "is a symbolic link")
            elif name[0] == "." or selection.is_vendored(f"{inner}/"):
                leave_out(path, "is hidden or vendored")
                below[:] = [each for each in below if each != name]
            elif not path.is_dir():
                paths.append(inner)
        if len(paths) > _MOST_FILES:
            raise LimitError(f"{folder} has more than {_MOST_FILES:,} files. Import a part of it.")
    return paths, left_out
