"""Enriching in the background: asking the daemon for it, and the loop that its worker runs."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from threadgraph.daemon import control
from threadgraph.daemon.control import DaemonClient
from threadgraph.enrich.backlog import Enricher, WorkScope
from threadgraph.errors import EngineError
from threadgraph.settings import Settings
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text.notices import Notify
from threadgraph.values import ids

WORKER = "enrich"
_PAUSED = "paused"
_POLL_SECONDS = 0.5
_QUIET_SECONDS = 15
_PAUSE_AFTER_FAILURE_SECONDS = 2
_TRIGGER_SECONDS = 5
_OF_THE_CALLER = ("working_dir", "agent", "agent_tag", "agents_file", "captures", "is_a_person")


class Trigger:
    """Tells the daemon that there may be work for the background. Its worker runs `module`."""

    def __init__(
        self, settings: Settings, graph: Graph, daemon: DaemonClient, module: str, notify: Notify
    ) -> None:
        self._settings, self._graph, self._daemon = settings, graph, daemon
        self._module, self._notify = module, notify
        self._last: tuple[float, object] = (0, None)

    def send(self) -> bool:
        """Wake the worker. Returns False if background work is off, paused or cannot start."""
        if not self._settings.background or is_paused(self._daemon.state):
            return False
        now, engine = time.monotonic(), self._graph.connection.address
        if now - self._last[0] < _TRIGGER_SECONDS and engine == self._last[1]:
            return True
        self._last = now, engine
        try:
            self._daemon.send_to_worker(self._name(), self._module, self._settings.as_json())
        except EngineError as error:
            self._notify(f"Entries will not be enriched in the background. {error}")
            return False
        return True

    @contextlib.contextmanager
    def taken_over(self) -> Iterator[None]:
        """End the worker while the caller does its work, so as not to wait for its locks."""
        name = self._name()
        was_working = name in control.running_pids(self._daemon.state)
        self._daemon.end_workers(name)
        try:
            yield
        finally:
            if was_working:
                self._last = 0, None
                self.send()

    def _name(self) -> str:
        """There is one worker for each tenant and choice of models, whoever calls it."""
        chosen = {k: v for k, v in self._settings.as_json().items() if k not in _OF_THE_CALLER}
        return f"{WORKER} {ids.digest(self._module, chosen)}"

    def pause(self, *, undo: bool) -> None:
        """Stop the background work of every tenant. Work that is cut short stays in the backlog."""
        control.prepare_state_folder(state := self._daemon.state)
        if undo:
            (state / _PAUSED).unlink(missing_ok=True)
            self._last = 0, None
            self.send()
        else:
            (state / _PAUSED).touch()
            self._daemon.end_workers(WORKER)


def is_paused(state: Path) -> bool:
    return (state / _PAUSED).exists()


def keep_up(
    graph: Graph,
    enricher: Enricher,
    first: Callable[[], None],
    then: Callable[[], bool],
    triggered: threading.Event,
    idle_seconds: float,
) -> None:
    """Work for as long as the graph keeps changing. `first` and `then` do other work. The
    second does a share of it, and says whether there is more."""
    # The caller may be about to do the same work itself, as `build` does.
    time.sleep(_POLL_SECONDS)
    setting, seen, since, last_work = None, 0, 0, time.monotonic()
    while time.monotonic() - last_work < min(_QUIET_SECONDS, idle_seconds):
        head = graph.head()
        # With a new graph, or a model that has just been downloaded, nothing is done yet.
        if setting != (now := (head.epoch, enricher.models.family())):
            setting, since = now, 0
            triggered.set()
        if triggered.is_set() or head.revision != seen:
            triggered.clear()
            first()
            work = enricher.work_off(WorkScope(in_background=True, since=since))
            if then():
                triggered.set()
            seen, last_work = head.revision, time.monotonic()
            if work.problems:
                print(*work.problems, sep="\n", flush=True)
                time.sleep(_PAUSE_AFTER_FAILURE_SECONDS)
            else:
                since = head.revision
        time.sleep(_POLL_SECONDS)
