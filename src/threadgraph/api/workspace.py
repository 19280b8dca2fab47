"""Putting one tenant's parts together. Each verb hands on only the parts that it needs."""

import contextlib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from threadgraph.daemon.control import DaemonClient
from threadgraph.enrich.background import Trigger
from threadgraph.enrich.backlog import Enricher
from threadgraph.enrich.models import Models
from threadgraph.errors import EngineError
from threadgraph.settings import Settings
from threadgraph.sources.following import Follower
from threadgraph.storage.sync.store import FactProjection, Store
from threadgraph.system import address
from threadgraph.system.address import STATE_FOLDER
from threadgraph.text import notices
from threadgraph.text.notices import Notify, Progress

if TYPE_CHECKING:
    from threadgraph.decisions.matching import Matcher
    from threadgraph.search.searching import Searcher


class Workspace:
    def __init__(
        self, settings: Settings, *, notify: Notify, progress: Progress, may_start: bool = True
    ) -> None:
        self.settings, self._notify = settings, notify
        daemon = DaemonClient(
            settings.threads_dir / STATE_FOLDER,
            idle_seconds=settings.idle_seconds,
            notify=self.notify,
            may_start=may_start,
        )
        self.store = Store(settings, daemon, _load_facts, notify=self.notify, progress=progress)
        self.graph, self.layout = self.store.graph, self.store.layout
        self.sources = Follower(self.store)
        self.models = Models(settings, self.graph, self.layout.state, self.notify)
        self.trigger = Trigger(settings, self.graph, daemon, "threadgraph.api.worker", self.notify)
        self._daemon = daemon
        self._watched_at: object = None
        self.enricher = Enricher(self.store, self.models, self.trigger.send)

    @cached_property
    def searcher(self) -> "Searcher":
        """The searcher is made on first use, as it loads numpy."""
        from threadgraph.search.index import Index
        from threadgraph.search.searching import Searcher

        index = Index(self.graph, self.layout.cache, self.store.progress, self.notify)
        return Searcher(self.graph, index, self.enricher, self.notify)

    def watch_pages(self) -> None:
        """Have hand edits saved in the background. Each daemon is told once."""
        settings, layout = self.settings, self.layout
        is_wanted = settings.background and layout.has_log and not settings.without_private
        found = address.look_up(str(layout.state)) if is_wanted else None
        if found and found.sockets != self._watched_at:
            self._watched_at = found.sockets
            with contextlib.suppress(EngineError):
                saver = "threadgraph.api.edit_saver"
                self._daemon.watch_pages(layout.base, saver, settings.as_json())

    @cached_property
    def decisions(self) -> "Matcher":
        from threadgraph.decisions.matching import Matcher

        return Matcher(self.graph, self.models, self.store.progress)

    def project_root(self) -> Path:
        code = self.store.code_repository()
        return code.root.resolve() if code else self.layout.root.parent

    def notify(self, message: str) -> None:
        notices.note(message)
        self._notify(message)

    def close(self) -> None:
        vars(self).pop("searcher", None)
        vars(self).pop("decisions", None)
        self.models.close()
        self.store.close()


def _load_facts() -> FactProjection:
    from threadgraph.facts.projection import Projection

    return Projection()
