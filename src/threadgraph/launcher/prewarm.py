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
        threading.Thread(target=_load_engine, args=[state, idle], daemon=True).start()
        if wants_the_model and is_on("EMBEDDINGS"):
            threading.Thread(target=control.model_socket, args=[idle], daemon=True).start()


def _load_engine(state: Path, idle_seconds: float) -> None:
    daemon = control.DaemonClient(state, idle_seconds=idle_seconds, notify=_warn, may_start=True)
    # The command itself meets any error again, and reports it.
    with contextlib.suppress(EngineError, OSError, ValueError):
        daemon.engine_socket(own_variable("ENGINE"))
        # The command ends by asking this one for a runner.
        control.user_daemon()


def _warn(message: str) -> None:
    if message != control.SLOW_START:
        print(message, file=sys.stderr)
