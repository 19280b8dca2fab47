"""Bringing the graph's documents up to date with the work tree."""

import os
from collections.abc import Mapping
from pathlib import Path

from threadgraph.domain import sources
from threadgraph.errors import InputError
from threadgraph.git.repository import Repository
from threadgraph.results.reports import Skipped
from threadgraph.sources.documents import authorship, reading, records, resolving, selection
from threadgraph.sources.documents.header import ParsedPage
from threadgraph.sources.documents.resolving import PageProfile
from threadgraph.storage.falkordb import local_threads
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.local_threads import LocalChange, Origin
from threadgraph.storage.sync.store import Store
from threadgraph.values import topics


def update(
    store: Store,
    repository: Repository,
    documents: Mapping[str, str | None],
    signatures: Mapping[str, str],
    named: tuple[str, ...],
) -> list[Skipped]:
    """Reads the documents whose signatures changed. A generated one is read only if `named`."""
    stored = local_threads.origins(store.graph, sources.DOCUMENT)
    profiles = profiles_in(stored)
    kept = {k: p for k, p in profiles.items() if signatures.get(p.path) == stored[k].signature}
    shapes = {each.path: each.shape for each in kept.values()}
    pages, skipped = dict[str, ParsedPage](), list[Skipped]()

    def parse(paths: list[str]) -> None:
        for done, path in enumerate(paths):
            store.progress("Reading documents", done, len(paths))
            try:
                if page := _parse(repository.root, path, documents[path], path in named):
                    pages[path], shapes[path] = page, records.shape_of(page)
            except (OSError, InputError) as error:
                skipped.append(Skipped(path=path, reason=_reason(error)))
        store.progress("Reading documents", len(paths), len(paths))

    parse(sorted(signatures.keys() - shapes.keys()))
    verdicts = dict(records.judge(shapes))
    # A page that is unchanged reads differently when its siblings say otherwise of it.
    parse([each.path for each in kept.values() if each.verdict != verdicts[each.path]])
    split = {k for k, page in pages.items() if reading.is_split(page, verdicts[k])}
    written = authorship.of(repository, signatures.keys(), split) if pages else {}
    change = LocalChange(store.graph)
    for path, page in pages.items():
        thread, profile = reading.document(page, verdicts[path], written[path])
        saved = authorship.uncommitted(repository.root / path)
        # Without a signature it is read again, when a commit may have given it a date and author.
        is_open = any(e.instant == saved.instant or e.agent == saved.author for e in thread.entries)
        origin = Origin("" if is_open else signatures[path], profile.model_dump_json())
        change.replace(thread, origin, is_new=thread.key not in stored)
        kept[thread.key] = profile
        skipped += [Skipped(path=path, reason=each) for each in profile.problems]
    change.send()
    change.remove_threads(stored.keys() - kept.keys())
    _link(store.graph, kept)
    return skipped


def profiles_in(stored: Mapping[str, Origin]) -> dict[str, PageProfile]:
    return {k: PageProfile.model_validate_json(e.outline) for k, e in stored.items() if e.outline}


def why_unread(root: Path, path: str) -> str:
    try:
        found = _parse(root, path, None, is_named=False)
    except (OSError, InputError) as error:
        return _reason(error)
    return "is not read yet" if found else "is empty"


def _reason(error: OSError | InputError) -> str:
    return f"cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)


def _parse(root: Path, path: str, sidecar: str | None, is_named: bool) -> ParsedPage | None:
    if _is_linked(root, path):
        raise InputError("is a symbolic link")
    if not is_named and selection.is_generated(root / path):
        raise InputError(selection.GENERATED)
    has_sidecar = sidecar and (root / sidecar).is_file() and not _is_linked(root, sidecar)
    return reading.parse(root / path, path, root / sidecar if sidecar and has_sidecar else None)


def _is_linked(root: Path, path: str) -> bool:
    """A link arrives with a clone, and could show any file of the user's to an agent."""
    return os.path.realpath(root / path) != os.path.join(os.path.realpath(root), path)


def _link(graph: Graph, profiles: Mapping[str, PageProfile]) -> None:
    by_id = resolving.links(list(profiles.values()))
    wanted = {
        topics.entry_key(key, entry_id): by_id.get(entry_id, [])
        for key, each in profiles.items()
        for entry_id in each.entry_ids
    }
    stored = local_threads.links(graph, list(wanted))
    local_threads.set_links(graph, {k: v for k, v in wanted.items() if stored.get(k, []) != v})
