"""Taking the files of format 1 out of git, in a way that older branches can still merge.

Each tracked file is copied into its thread's log as it is. Git takes that for a rename, and so
merges an older branch's changes into the copy, which is read with the segments.
"""

import os
from itertools import count

from threadgraph.git import index
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.segments import ARCHIVE
from threadgraph.storage.mirror.snapshot import MarkdownFile
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.store import Store
from threadgraph.values import topics

_STAYS = b"# Keeps this folder in git, so that a file that an older branch adds merges in here.\n"

Moves = dict[str, str]
"""Where each tracked file of format 1 goes."""


def plan(layout: Layout, scope: BranchScope) -> Moves:
    if not any(path.endswith((".jsonl", "meta.json", ".md")) for path in scope.tracked):
        return {}
    journal = (layout.records, layout.evidence, layout.facts_page)
    named = [(str(path), str(layout.journal_log), path.name) for path in journal]
    for key, found in layout.scan().threads.items():
        folder = layout.log_folder(topics.topic_key(key))
        named += [(path, folder, "events.jsonl") for path in found.events]
        named += [(path, folder, os.path.basename(path)) for path in found.data]
        named += [(p, folder, "md") for p in found.markdown if p in scope.tracked and _is_thread(p)]
    moves: Moves = {}
    for path, folder, name in named:
        if path in scope.tracked and os.path.isfile(path):
            moves[path] = _free_place(path, folder, name, set(moves.values()))
    return moves


def apply(store: Store, moves: Moves) -> None:
    """It can be repeated. The old paths stay on disk, as projections."""
    layout, repository = store.layout, store.repository()
    assert repository is not None
    folders = {layout.events, layout.thread_folders, *map(os.path.dirname, moves)}
    kept = [f"{folder}/.gitignore" for folder in map(str, folders) if _must_stay(layout, folder)]
    with store.locks.whole_mirror():
        store.complete_scaffold()
        for old, new in moves.items():
            files.write(new, files.read_if_present(old) or b"", durable=True)
        for path in kept:
            if not os.path.exists(path):
                files.write(path, _STAYS)
        fixed = [
            str(layout.format_file),
            *(f"{layout.root}/.git{n}" for n in ("ignore", "attributes")),
        ]
        index.stage_moves(repository, moves, [*kept, *fixed])


def _is_thread(path: str) -> bool:
    try:
        return MarkdownFile(path, files.read_if_present(path) or b"").is_thread
    except OSError:
        return False


def _free_place(path: str, folder: str, name: str, taken: set[str]) -> str:
    """The archived file's path. Two clones choose the same, and an equal copy is used again."""
    data = files.read_if_present(path)
    places = (f"{folder}/{ARCHIVE}{f'{n}.' if n > 1 else ''}{name}" for n in count(1))
    return next(p for p in places if p not in taken and files.read_if_present(p) in (None, data))


def _must_stay(layout: Layout, folder: str) -> bool:
    """Whether a folder must stay in git. If all of it moved, git would stop a merge to ask."""
    is_one_threads = folder.startswith(f"{layout.thread_folders}/")
    return folder != str(layout.root) and not is_one_threads
