"""sources.json: what is read in place. It is committed, so a teammate's clone needs no step."""

import contextlib
import json
import posixpath
from dataclasses import asdict, dataclass

from threadgraph.errors import InputError, MirrorError
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout
from threadgraph.text import decoding


@dataclass(frozen=True)
class SourceList:
    documents: tuple[str, ...] = ()
    """Files and folders, from the repository's root, which is `.`."""
    excluded: tuple[str, ...] = ()
    git: bool = False


def read(layout: Layout) -> SourceList:
    """Read the list. On a branch from before the file, the last one seen still counts."""
    path, last_seen = layout.source_list, layout.state / "sources" / layout.tenant
    try:
        data = None if path.is_symlink() else files.read_if_present(path)
        kept = files.read_if_present(last_seen)
        chosen = _parse(data if data is not None else kept or b"{}")
    except (OSError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"Cannot read {path}: {error}. It must be a JSON object with `documents` and "
            "`excluded`, which are lists of paths, and `git`, which is true or false."
        ) from error
    if data is not None and data != kept and layout.state.is_dir():
        with contextlib.suppress(MirrorError):
            files.write(last_seen, data)
    return chosen


def write(layout: Layout, chosen: SourceList) -> None:
    data = json.dumps(asdict(chosen), indent=2, ensure_ascii=False) + "\n"
    files.write(layout.source_list, data.encode(), durable=True)


def _parse(data: bytes) -> SourceList:
    stated = {key.lower(): value for key, value in json.loads(decoding.decode(data)).items()}
    lists = [stated.get(name, []) for name in ("documents", "excluded")]
    if (
        not all(isinstance(each, list) for each in lists)
        or type(stated.get("git", False)) is not bool
    ):
        raise TypeError("a value has the wrong type")
    documents, excluded = (
        tuple(posixpath.normpath(path.strip().replace("\\", "/")) for path in each)
        for each in lists
    )
    return SourceList(documents, excluded, stated.get("git", False))
