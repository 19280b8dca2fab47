"""`source add`, `remove` and `list`: what is read in place."""

import os
import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from threadgraph.domain import sources
from threadgraph.errors import InputError
from threadgraph.git.repository import Repository
from threadgraph.results.reports import Skipped, SourceCount, Sources
from threadgraph.sources.documents import selection
from threadgraph.sources.following import Follower
from threadgraph.storage.falkordb import local_threads, source_queries
from threadgraph.storage.mirror import source_list
from threadgraph.storage.mirror.source_list import SourceList
from threadgraph.storage.sync.store import Store
from threadgraph.text.messages import Arg, message
from threadgraph.values import limits


def add(store: Store, follower: Follower, path: Path | None, *, git: bool) -> Sources:
    repository, chosen = _repository(store, path, git), source_list.read(store.layout)
    if path is not None:
        named = relative(repository, path)
        if not follower.selected(SourceList((named,))).documents:
            raise InputError(
                f"Git tracks no markdown, reStructuredText or AsciiDoc at {named}. "
                "`git add` it, or copy it in with `threadgraph import`."
            )
        chosen = replace(
            chosen,
            documents=tuple(sorted({*chosen.documents, named})),
            excluded=_outside(named, chosen.excluded),
        )
    return save(store, follower, replace(chosen, git=chosen.git or git))


def remove(store: Store, follower: Follower, path: Path | None, *, git: bool) -> Sources:
    repository, chosen = _repository(store, path, git), source_list.read(store.layout)
    if path is not None:
        named = relative(repository, path)
        documents, excluded = _outside(named, chosen.documents), _outside(named, chosen.excluded)
        is_read = any(selection.nearest(e, [named]) for e in follower.selected(chosen).documents)
        if not is_read and documents == chosen.documents:
            raise InputError(f"No document at {named} is read. See `threadgraph source list`.")
        excluded += (named,) if selection.nearest(named, documents) else ()
        chosen = replace(chosen, documents=documents, excluded=tuple(sorted(excluded)))
    return save(store, follower, replace(chosen, git=chosen.git and not git))


def save(store: Store, follower: Follower, chosen: SourceList) -> Sources:
    if chosen != source_list.read(store.layout) or not store.layout.source_list.exists():
        store.complete_scaffold()
        source_list.write(store.layout, chosen)
    return listed(store, follower, follower.update())


def listed(store: Store, follower: Follower, skipped: Sequence[Skipped] = ()) -> Sources:
    """What is read, and every tracked document that is not in the graph, with the reason."""
    from threadgraph.sources.documents import header, in_place, statuses

    chosen, repository = source_list.read(store.layout), store.code_repository()
    stored = local_threads.origins(store.graph, sources.DOCUMENT)
    selected, profiles = follower.selected(chosen), in_place.profiles_in(stored).values()
    records = sorted((each.path, each.status) for each in profiles if each.is_decision)
    folders = Counter(posixpath.dirname(header.stem_of(path)) or "." for path, _ in records)
    reasons = {each.path: each.problems[0] for each in profiles if each.problems}
    for path in selected.documents.keys() - {each.path for each in profiles}:
        reasons[path] = in_place.why_unread(repository.root, path) if repository else ""
    reasons |= selected.left_out | {each.path: each.reason for each in skipped}
    return Sources(
        documents=list(chosen.documents),
        excluded=list(chosen.excluded),
        git=chosen.git,
        counts=[SourceCount(**each._asdict()) for each in source_queries.counts(store.graph)],
        decisions=len(records),
        decision_folders=dict(folders.most_common()),
        unknown_statuses={path: said for path, said in records if not statuses.is_known(said)},
        skipped=[Skipped(path=path, reason=reason) for path, reason in sorted(reasons.items())],
    )


def relative(repository: Repository, path: Path) -> str:
    limits.check_text("path", str(path))
    named = os.path.relpath(os.path.realpath(path), os.path.realpath(repository.root))
    if named.split(os.sep)[0] == os.pardir:
        raise InputError(f"{path} is outside the repository. Copy it in with `threadgraph import`.")
    return named


def _repository(store: Store, path: Path | None, git: bool) -> Repository:
    if path is None and not git:
        raise InputError(message("Give a file or a folder, or ", Arg("git", True), "."))
    if (repository := store.code_repository()) is None:
        raise InputError(
            "Sources are read from a git repository, and there is none here. "
            "`threadgraph import` copies documents in from anywhere."
        )
    return repository


def _outside(folder: str, paths: Sequence[str]) -> tuple[str, ...]:
    return tuple(path for path in paths if not selection.nearest(path, [folder]))
