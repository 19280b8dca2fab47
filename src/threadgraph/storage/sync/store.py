"""One tenant's graph and mirror together, which is what syncing and writing work on."""

import re
import shutil
import socket
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from threadgraph.daemon.control import DaemonClient
from threadgraph.errors import InputError
from threadgraph.git.repository import Repository, code_repository, repository_of
from threadgraph.settings import DEFAULT_TENANT, Settings
from threadgraph.storage.falkordb.connection import Connection
from threadgraph.storage.falkordb.embedded_connection import EmbeddedConnection
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.storage.mirror import files, formats
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.locks import Locks
from threadgraph.storage.sync import migrations
from threadgraph.storage.sync.file_scan import IdleSync, Watcher
from threadgraph.text.notices import Notify, Progress
from threadgraph.values import ids

if TYPE_CHECKING:
    from threadgraph.storage.mirror.monolith import MonolithCache
    from threadgraph.storage.mirror.quarantine import Quarantined

_SERVED = ".served"


class FactPages(NamedTuple):
    contents: dict[Path, bytes]
    quarantined: list["Quarantined"]
    """What writing them would lose."""
    fact_count: int


class FactProjection(Protocol):
    """What follows from the journal. `facts` implements it, and sync says when it is due."""

    def update(
        self, graph: Graph, arrived: Collection[str], forgotten: Sequence[str], *, has_given: bool
    ) -> None:
        """Bring the graph's facts up to date with these new, reworded and forgotten nodes."""

    def pages(self, graph: Graph, layout: Layout) -> FactPages:
        """What facts.md and knowledge.json should hold."""

    def pages_can_wait(self, graph: Graph, layout: Layout) -> bool:
        """Whether facts.md is at worst out of date: not edited, and with no forgotten fact."""


class Store:
    def __init__(
        self,
        settings: Settings,
        daemon: DaemonClient,
        load_facts: Callable[[], FactProjection],
        *,
        notify: Notify,
        progress: Progress,
    ) -> None:
        self._settings, self._daemon = settings, daemon
        self.load_facts, self.notify, self.progress = load_facts, notify, progress
        self.layout = Layout(settings.threads_dir, settings.tenant, served=settings.without_private)
        self.locks = Locks(self.layout, notify)
        self.graph = _open_graph(settings, self.layout, self.locks, daemon)
        self.has_own_graph = not (settings.url and settings.graph)
        """Whether only this checkout's records count. In a shared graph, everyone's do."""
        self.takes_private = not (settings.url or settings.without_private)
        """Whether private conversations may enter this graph. Others can read a server."""
        self.watcher = Watcher(self.graph, self.layout)
        self.idle_sync = IdleSync()

    @cached_property
    def monolith(self) -> "MonolithCache":
        from threadgraph.storage.mirror.monolith import MonolithCache

        return MonolithCache(self.layout)

    def for_tenant(self, tenant: str) -> "Store":
        """Another tenant of the same folder. The caller closes it."""
        settings = replace(self._settings, tenant=tenant)
        return Store(
            settings, self._daemon, self.load_facts, notify=self.notify, progress=self.progress
        )

    def repository(self) -> Repository | None:
        """The one that holds the mirror, which need not be the code's."""
        return repository_of(self.layout.root)

    def code_repository(self) -> Repository | None:
        return code_repository(self.layout.root, self._settings.working_dir)

    def drop_served_graph(self) -> None:
        """It would keep forgotten text until its next request. That builds it again."""
        if self.takes_private:
            served = Graph(self.graph.connection, self.graph.name + _SERVED, "", migrations.SCHEMA)
            served.delete()
            cache = Layout(self.layout.root, self.layout.tenant, served=True).cache
            shutil.rmtree(cache, ignore_errors=True)

    def origin(self) -> str:
        """The checkout and the branch that new records belong to."""
        repository = self.repository()
        branch = repository.line_of_work() if repository else ""
        return f"{self.graph.checkout}:{branch}"

    def check_layout(self) -> None:
        formats.read(self.layout)
        formats.check_tenant_spelling(self.layout)

    def prepare(self) -> Head:
        """Before any work: refuse a newer store, and bring an older graph up to date."""
        self.check_layout()
        if (head := self.graph.head()).schema == self.graph.schema:
            return head
        with self.locks.post_commit():
            migrations.apply(self.graph, self.progress)
        return self.graph.head()

    def complete_scaffold(self) -> list[str]:
        return formats.complete(self.layout)

    def close(self) -> None:
        self.watcher.close()
        self.graph.connection.close()


def _open_graph(settings: Settings, layout: Layout, locks: Locks, daemon: DaemonClient) -> Graph:
    if settings.url:
        from threadgraph.storage.falkordb.server_connection import ServerConnection

        connection: Connection = ServerConnection(settings.url)
    else:
        connection = EmbeddedConnection(daemon, settings.engine)
    # An embedded graph moves with its folder, so it has just the one checkout.
    place = ids.digest(socket.gethostname(), str(settings.threads_dir))[:12]
    checkout = place if settings.url else "local"
    return Graph(
        connection, _graph_name(settings, layout, locks, place), checkout, migrations.SCHEMA
    )


def _graph_name(settings: Settings, layout: Layout, locks: Locks, place: str) -> str:
    """The graph's name. On a server, checkouts share a graph only by naming the same one."""
    name = "threadgraph"
    if settings.url:
        name = settings.graph or f"threadgraph-{ids.digest(place, _own_mark(layout, locks))[:12]}"
    if not re.fullmatch(r"[\w.-]{1,128}", name, re.ASCII):
        raise InputError(
            f"THREADGRAPH_GRAPH is {name!r}. Use up to 128 characters of A-Z, a-z, 0-9, _, . and -."
        )
    name = name if settings.tenant == DEFAULT_TENANT else f"{name}:{settings.tenant}"
    return name + _SERVED if settings.without_private else name


def _own_mark(layout: Layout, locks: Locks) -> str:
    """A random mark that tells apart projects with one host name and path, as in containers."""
    path = layout.state / "mark"
    with locks.store("mark"):
        files.write_if_missing(path, ids.new_id().encode())
        return path.read_text(errors="replace")
