"""What every capability works on: one tenant's graph and mirror."""

import re
import socket
from collections.abc import Callable
from typing import Any, TypeVar

from threadgraph import git
from threadgraph.engine.connection import Connection
from threadgraph.engine.control import ResidentLink
from threadgraph.errors import InputError
from threadgraph.mirror import files, locks, scaffold
from threadgraph.mirror.layout import DEFAULT_TENANT, Layout
from threadgraph.model import ids, notices
from threadgraph.settings import Settings
from threadgraph.store.graph import Graph

_T = TypeVar("_T")

Notify = Callable[[str], None]
Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""


class Workspace:
    def __init__(
        self, settings: Settings, *, notify: Notify, progress: Progress, may_start: bool = True
    ) -> None:
        self.settings = settings
        self._notify = notify
        self.progress = progress
        self.layout = Layout(settings.threads_dir, settings.tenant)
        self.resident = ResidentLink(
            self.layout.state,
            idle_seconds=settings.idle_seconds,
            notify=self.notify,
            may_start=may_start,
        )
        connection = Connection(self.resident, url=settings.url, package=settings.engine)
        # An embedded graph moves with its folder, so it has just the one checkout.
        place = ids.digest(socket.gethostname(), str(settings.threads_dir))[:12]
        checkout = place if settings.url else "local"
        name = _graph_name(settings, self.layout, place)
        self.graph = Graph(connection, name, checkout, scaffold.FORMAT)
        self._kept: dict[Callable[[Workspace], Any], Any] = {}

    def notify(self, message: str) -> None:
        notices.note(message)
        self._notify(message)

    def kept(self, make: Callable[["Workspace"], _T]) -> _T:
        """An object that lives as long as the workspace, such as a cache or a model client."""
        if make not in self._kept:
            self._kept.setdefault(make, make(self))
        kept: _T = self._kept[make]
        return kept

    def code_repository(self) -> git.Repository | None:
        return git.code_repository(self.layout.root, self.settings.working_dir)

    def mirror_repository(self) -> git.Repository | None:
        return git.repository_of(self.layout.root)

    def home(self) -> str:
        """The checkout and the branch that new records belong to."""
        repository = self.mirror_repository()
        branch = (repository.branch() or "HEAD") if repository else ""
        return f"{self.graph.checkout}:{branch}"

    def close(self) -> None:
        for kept in self._kept.values():
            if close := getattr(kept, "close", None):
                close()
        self._kept.clear()
        self.graph.connection.close()


def _own_mark(layout: Layout) -> str:
    """Tells apart projects that have had the same host name and path, as in containers."""
    path = layout.state / "mark"
    with locks.held(layout, "mark"):
        files.write_if_missing(path, ids.new_id().encode())
        return path.read_text(errors="replace")


def _graph_name(settings: Settings, layout: Layout, place: str) -> str:
    """On a server, checkouts share a graph only by naming the same one."""
    name = "threadgraph"
    if settings.url:
        name = settings.graph or f"threadgraph-{ids.digest(place, _own_mark(layout))[:12]}"
    if not re.fullmatch(r"[\w.-]{1,128}", name, re.ASCII):
        raise InputError(
            f"THREADGRAPH_GRAPH is {name!r}. Use up to 128 characters of A-Z, a-z, 0-9, _, . and -."
        )
    return name if settings.tenant == DEFAULT_TENANT else f"{name}:{settings.tenant}"
