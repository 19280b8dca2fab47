"""The resident's enriching job. It works while the graph changes, and exits when that stops."""

import json
import os
import sys
import threading
import time

from threadgraph.enrich import backlog
from threadgraph.enrich.models import Models
from threadgraph.errors import ThreadgraphError
from threadgraph.settings import Settings
from threadgraph.workspace import Workspace

_POLL_SECONDS = 0.5
_QUIET_SECONDS = 15
_PAUSE_AFTER_FAILURE_SECONDS = 2


def main() -> None:
    _make_room()
    settings = Settings.from_json(json.loads(sys.stdin.readline()))
    reminded = threading.Event()
    threading.Thread(target=_listen_to_resident, args=[reminded], daemon=True).start()
    workspace = Workspace(settings, notify=print, progress=lambda *_: None, may_start=False)
    # The caller may be about to do the same work itself, as `build` does.
    time.sleep(_POLL_SECONDS)
    setting, seen, since, last_work = None, 0, 0, time.monotonic()
    while time.monotonic() - last_work < min(_QUIET_SECONDS, settings.idle_seconds):
        head = workspace.graph.head()
        # With a new graph, or a model that has just been downloaded, nothing is done yet.
        if setting != (now := (head.epoch, workspace.kept(Models).family())):
            setting, since = now, 0
            reminded.set()
        if reminded.is_set() or head.revision != seen:
            reminded.clear()
            work = backlog.work_off(workspace, backlog.Scope(in_background=True, since=since))
            seen, last_work = head.revision, time.monotonic()
            if work.problems:
                print(*work.problems, sep="\n", flush=True)
                time.sleep(_PAUSE_AFTER_FAILURE_SECONDS)
            else:
                since = head.revision
        time.sleep(_POLL_SECONDS)


def _make_room() -> None:
    """Niceness alone is not enough, as Linux may weigh it only within our own session."""
    os.nice(10)
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, cores[len(cores) // 2 :])


def _listen_to_resident(reminded: threading.Event) -> None:
    while os.read(0, 1 << 16):
        reminded.set()
    os._exit(0)


if __name__ == "__main__":
    try:
        main()
    except ThreadgraphError as error:
        sys.exit(str(error))
