"""Before each read: bringing local sources up to date with the work tree, HEAD and private files.

The graph notes a signature for each kind. While those still fit, this costs a `stat` for each file.
"""

import json

from threadgraph.domain import sources
from threadgraph.errors import GitError, InputError
from threadgraph.git.repository import Repository
from threadgraph.results.reports import Skipped
from threadgraph.sources.documents import selection
from threadgraph.sources.documents.selection import Selection
from threadgraph.storage.falkordb import source_queries, symbol_queries
from threadgraph.storage.falkordb.graph import Head
from threadgraph.storage.mirror import source_list
from threadgraph.storage.mirror.layout import stat_of
from threadgraph.storage.mirror.source_list import SourceList
from threadgraph.storage.sync.store import Store
from threadgraph.values import ids

_BIG_CHANGE = 20
"""After this many revisions at once, the graph's log is shortened."""


class Follower:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._listed: tuple[object, Selection] | None = None

    def follow(self, head: Head) -> Head:
        """On a shared graph checkouts would undo each other's work, so only `update` reads."""
        store, state = self._store, json.loads(head.sources)
        try:
            if store.has_own_graph and self._wanted(source_list.read(store.layout)) != state:
                for each in self.update():
                    if each.reason != selection.GENERATED:
                        store.notify(str(each))
                return store.graph.head()
        except (GitError, InputError) as error:
            store.notify(f"Documents and commits may be out of date. {error}")
        return head

    def update(self) -> list[Skipped]:
        """Reads whatever has changed. Returns the files that were due and could not be read."""
        from threadgraph.storage.sync import post_commit

        store, graph, skipped = self._store, self._store.graph, []
        with store.locks.sources():
            chosen, before = source_list.read(store.layout), graph.head()
            state, wanted = json.loads(before.sources), self._wanted(chosen)
            # History goes first, as it finds the renames that documents need too.
            for kind in (sources.COMMIT, sources.DOCUMENT, sources.CONVERSATION):
                if (old := state.get(kind, "")) != (new := wanted.get(kind, "")):
                    # If this process dies halfway, the next must not trust the old state.
                    source_queries.note_state(graph, state | {kind: source_queries.UNFINISHED})
                    skipped += self._read(kind, chosen, old, new)
                    state = {k: v for k, v in (state | {kind: new}).items() if v}
                    source_queries.note_state(graph, state)
            post_commit.run(store)
            source_queries.drop_old_removals(graph)
            if graph.head().revision - before.revision > _BIG_CHANGE:
                graph.shorten_log()
        return skipped

    def selected(self, chosen: SourceList) -> Selection:
        """The documents to read. Git is asked again only when its index changes."""
        if (repository := self._store.code_repository()) is None:
            return Selection({}, {})
        key = chosen, repository, stat_of(repository.git_dir / "index")
        if self._listed is None or self._listed[0] != key:
            self._listed = key, selection.tracked(repository, chosen, self._store.layout.root)
        return self._listed[1]

    def _wanted(self, chosen: SourceList) -> dict[str, str]:
        """The signature that each kind of source has now."""
        store, wanted = self._store, {}
        repository = store.code_repository() if chosen.documents or chosen.git else None
        commit = repository and repository.commit()
        if repository and (signatures := self._signatures(repository, chosen)):
            wanted[sources.DOCUMENT] = f"{commit} {ids.digest(signatures)}"
        if repository and chosen.git and commit:
            wanted[sources.COMMIT] = f"{commit} {ids.digest(repository.history_version())}"
        stamps = [*map(stat_of, store.layout.private_folders())] if store.takes_private else []
        return wanted | ({sources.CONVERSATION: ids.digest(stamps)} if any(stamps) else {})

    def _signatures(self, repository: Repository, chosen: SourceList) -> dict[str, str]:
        root, found = repository.root, {}
        for path, sidecar in self.selected(chosen).documents.items():
            if stamp := stat_of(f"{root}/{path}"):
                beside = sidecar and stat_of(f"{root}/{sidecar}")
                found[path] = f"{stamp} {beside} {path in chosen.documents}"
        return found

    def _read(self, kind: str, chosen: SourceList, old: str, new: str) -> list[Skipped]:
        """Brings one kind of source from its old signature to the new one."""
        from threadgraph.sources import history
        from threadgraph.storage.falkordb import local_threads
        from threadgraph.storage.falkordb.local_threads import LocalChange
        from threadgraph.storage.sync import conversations

        store, repository = self._store, self._store.code_repository()
        (seen, _, old_digest), (head, _, digest) = old.partition(" "), new.partition(" ")
        if kind == sources.CONVERSATION:
            return conversations.update(store)
        if repository is None or not new:
            LocalChange(store.graph).remove_threads(local_threads.origins(store.graph, kind))
            if kind == sources.COMMIT:
                symbol_queries.remove_all(store.graph)
        elif kind == sources.COMMIT:
            history.update(store, repository, head, seen if digest == old_digest else None)
        elif digest != old_digest or self._awaits_a_commit():
            from threadgraph.sources.documents import in_place

            documents = self.selected(chosen).documents
            signatures = self._signatures(repository, chosen)
            return in_place.update(store, repository, documents, signatures, chosen.documents)
        return []

    def _awaits_a_commit(self) -> bool:
        """Whether any document was read with text that had no commit yet."""
        from threadgraph.storage.falkordb import local_threads

        stored = local_threads.origins(self._store.graph, sources.DOCUMENT)
        return not all(each.signature for each in stored.values())
