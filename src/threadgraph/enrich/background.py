"""The resident's enriching job. It works while the graph changes, and exits when that stops."""

import json
import os
import sys
import threading
import time

from threadgraph.enrich import backlog
from threadgraph.errors import ThreadgraphError
from threadgraph.settings import Settings
from threadgraph.workspace import Workspace

_POLL_SECONDS = 0.5
_QUIET_SECONDS = 15
_PAUSE_AFTER_FAILURE_SECONDS = 5


def main() -> None:
    os.nice(10)
    settings = Settings.from_json(json.loads(sys.stdin.readline()))
    threading.Thread(target=_exit_with_resident, daemon=True).start()
    workspace = Workspace(settings, notify=print, progress=lambda *_: None, may_start=False)
    # The caller may be about to do the same work itself, as `build` does.
    time.sleep(_POLL_SECONDS)
    seen, since, last_change = None, 0, time.monotonic()
    while time.monotonic() - last_change < min(_QUIET_SECONDS, settings.idle_seconds):
        head = workspace.graph.head()
        if seen != (head.epoch, head.revision):
            since = since if seen and seen[0] == head.epoch else 0
            work = backlog.work_off(workspace, backlog.Scope(in_background=True, since=since))
            seen, last_change = (head.epoch, head.revision), time.monotonic()
            since = since if work.problems else head.revision
            if work.problems:
                print(*work.problems, sep="\n", flush=True)
                time.sleep(_PAUSE_AFTER_FAILURE_SECONDS)
        time.sleep(_POLL_SECONDS)


def _exit_with_resident() -> None:
    while os.read(0, 1 << 16):
        pass
    os._exit(0)


if __name__ == "__main__":
    try:
        main()
    except ThreadgraphError as error:
        sys.exit(str(error))
