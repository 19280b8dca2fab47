"""A background worker: it runs at low priority, and the daemon wakes it when there is work."""

import json
import os
import sys
import threading
from collections.abc import Callable

from threadgraph.errors import ThreadgraphError
from threadgraph.settings import Settings
from threadgraph.system import priority

_LONG_TASK = 500


def serve(work: Callable[[Settings, threading.Event], None]) -> None:
    """Run `work` with the caller's settings, and with an event that each later message sets."""
    _lower_priority()
    settings = Settings.from_json(json.loads(sys.stdin.readline()))
    triggered = threading.Event()
    threading.Thread(target=_listen, args=[triggered], daemon=True).start()
    try:
        work(settings, triggered)
    except ThreadgraphError as error:
        sys.exit(str(error))


def _lower_priority() -> None:
    """Be nice, and keep to half the cores."""
    os.nice(priority.LOWEST)
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, cores[len(cores) // 2 :])


def yield_if_long(_label: str, _done: int, total: int) -> None:
    """Take a task's progress. Short work is not held up, but long work gets only idle time."""
    if total > _LONG_TASK:
        priority.set_for_session(priority.LOWEST)


def _listen(triggered: threading.Event) -> None:
    while os.read(0, 1 << 16):
        triggered.set()
    os._exit(0)
