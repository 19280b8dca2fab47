"""Prewarming: the engine loads a store while the command is still importing the library."""

import contextlib
import sys
import threading
from pathlib import Path

from threadgraph.daemon import control, embedded
from threadgraph.daemon.location import own_variable
from threadgraph.errors import EngineError


def start(state: Path) -> None:
    """Only for a store that has engine data, so that a mistyped command creates nothing."""
    if not own_variable("URL") and (state / embedded.DATA_FOLDER).is_dir():
        threading.Thread(target=_load, args=[state], daemon=True).start()


def _load(state: Path) -> None:
    # The command itself meets any error again, and reports it.
    with contextlib.suppress(EngineError, ValueError):
        idle_seconds = float(own_variable("IDLE_SECONDS") or control.IDLE_SECONDS)
        if idle_seconds > 0:
            link = control.DaemonClient(
                state, idle_seconds=idle_seconds, notify=_warn, may_start=True
            )
            link.engine_socket(own_variable("ENGINE"))


def _warn(message: str) -> None:
    if message != control.SLOW_START:
        print(message, file=sys.stderr)
