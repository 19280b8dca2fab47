"""Prewarming: the engine and the model load while the command is still importing the library."""

import contextlib
import os
import sys
import threading
from pathlib import Path

from threadgraph.daemon import control, embedded
from threadgraph.errors import EngineError
from threadgraph.system import address
from threadgraph.system.location import is_on, own_variable


def start(state: Path, *, wants_the_model: bool) -> None:
    """Start loading, but only a store with engine data, so a mistyped command creates nothing."""
    if own_variable("URL") or not os.path.isdir(state / embedded.DATA_FOLDER):
        return
    if address.look_up(str(state)):
        return
    try:
        idle = float(own_variable("IDLE_SECONDS") or control.IDLE_SECONDS)
    except ValueError:
        return
    if idle > 0:
        needs_model = wants_the_model and is_on("EMBEDDINGS")
        threading.Thread(target=_load, args=[state, idle, needs_model], daemon=True).start()


def _load(state: Path, idle_seconds: float, needs_model: bool) -> None:
    daemon = control.DaemonClient(state, idle_seconds=idle_seconds, notify=_warn, may_start=True)
    # The command itself meets any error again, and reports it.
    with contextlib.suppress(EngineError, OSError, ValueError):
        # Even with no model, the command ends by asking the user's daemon for a runner.
        control.start_with_the_users(state, idle_seconds)
        if needs_model:
            threading.Thread(target=control.model_socket, args=[idle_seconds], daemon=True).start()
        daemon.engine_socket(own_variable("ENGINE"))


def _warn(message: str) -> None:
    if message != control.SLOW_START:
        print(message, file=sys.stderr)
