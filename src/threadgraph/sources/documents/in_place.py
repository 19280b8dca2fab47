"""Bringing the graph's documents up to date with the work tree."""

import os
from collections.abc import Mapping
from pathlib import Path

from threadgraph.domain import sources, topics
from threadgraph.domain.reports import Skipped
from threadgraph.errors import InputError
from threadgraph.sources.documents import births, reading, resolving, selection
from threadgraph.sources.documents.reading import Birth, Document
from threadgraph.sources.documents.resolving import Profile
from threadgraph.storage.falkordb import local_threads
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.local_threads import Change, Origin
from threadgraph.storage.git import Repository
from threadgraph.storage.sync.store import Store


def update(
    store: Store,
    repository: Repository,
    documents: Mapping[str, str | None],
    signatures: Mapping[str, str],
    named: tuple[str, ...],
) -> list[Skipped]:
    """Reads those whose signatures changed. One that is `named` is read even if generated."""
    stored = local_threads.origins(store.graph, sources.DOCUMENT)
    profiles = {
        key: Profile.from_json(each.outline) for key, each in stored.items() if each.outline
    }
    kept = {k: p for k, p in profiles.items() if signatures.get(p.path) == stored[k].signature}
    todo = sorted(signatures.keys() - {each.path for each in kept.values()})
    born = births.of(repository, signatures, store.layout.cache / "births.json") if todo else {}
    change, skipped = Change(store.graph), []
    for done, path in enumerate(todo):
        store.progress("Reading documents", done, len(todo))
        try:
            found = _read(repository.root, path, documents[path], born[path], path in named)
        except (OSError, InputError) as error:
            skipped.append(Skipped(path=path, reason=_reason(error)))
            continue
        if found:
            origin = Origin(signatures[path], found.profile.as_json())
            change.replace(found.thread, origin, is_new=found.thread.key not in stored)
            kept[found.thread.key] = found.profile
            skipped += [Skipped(path=path, reason=each) for each in found.profile.problems]
    change.send()
    change.remove_threads(stored.keys() - kept.keys())
    _link(store.graph, kept)
    store.progress("Reading documents", len(todo), len(todo))
    return skipped


def profiles_in(graph: Graph) -> list[Profile]:
    origins = local_threads.origins(graph, sources.DOCUMENT).values()
    return [Profile.from_json(each.outline) for each in origins if each.outline]


def why_unread(root: Path, path: str) -> str:
    try:
        found = _read(root, path, None, Birth(path, 0, ""), is_named=False)
    except (OSError, InputError) as error:
        return _reason(error)
    return "is not read yet" if found else "is empty"


def _reason(error: OSError | InputError) -> str:
    return f"cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)


def _read(
    root: Path, path: str, sidecar: str | None, birth: Birth, is_named: bool
) -> Document | None:
    if _is_linked(root, path):
        raise InputError("is a symbolic link")
    if not is_named and selection.is_generated(root / path):
        raise InputError(selection.GENERATED)
    has_sidecar = sidecar and (root / sidecar).is_file() and not _is_linked(root, sidecar)
    return reading.read(
        root / path, path, root / sidecar if sidecar and has_sidecar else None, birth
    )


def _is_linked(root: Path, path: str) -> bool:
    """A link arrives with a clone, and could show any file of the user's to an agent."""
    return os.path.realpath(root / path) != os.path.join(os.path.realpath(root), path)


def _link(graph: Graph, profiles: Mapping[str, Profile]) -> None:
    by_id = resolving.links(list(profiles.values()))
    wanted = {
        topics.entry_key(key, entry_id): by_id.get(entry_id, [])
        for key, each in profiles.items()
        for entry_id in each.entry_ids
    }
    stored = local_threads.links(graph, list(wanted))
    local_threads.set_links(
        graph, {k: new for k, new in wanted.items() if stored.get(k, []) != new}
    )
