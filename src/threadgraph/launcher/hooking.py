"""Running `threadgraph hook`, which must never fail or hold up the agent that calls it.

This process only passes the event on and waits for one line. The work is done by a warm runner
or a detached child, so a turn is still kept when time runs out or the client is killed.
"""

import _socket
import os
import select
import sys
import time

from threadgraph.launcher import handover, hook_log
from threadgraph.launcher.hook_queue import Ticket
from threadgraph.system import location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Run = Callable[[list[str]], int]

_SECONDS = 1.8
_SECONDS_FOR_INPUT = 1.0
_SECONDS_FOR_A_RUNNER = 1.0
_SECONDS_FOR_EARLIER_EVENTS = 60
_SECONDS_FOR_THE_CHILD = 300
_LARGEST_EVENT = 64 * 1024 * 1024


def run(arguments: list[str], run_here: "Run") -> None:
    started = time.monotonic()
    try:
        os.chdir(project_of("", arguments[-1]) or ".")
        event = _read(0, started + _SECONDS_FOR_INPUT, is_line=False)
        if len(event) > _LARGEST_EVENT:
            raise ValueError("The event is larger than 64 MiB.")
        reply = _ask(arguments, event, started, run_here)
        if not reply.endswith(b"\n") and time.monotonic() >= started + _SECONDS:
            raise TimeoutError("No answer within two seconds. The work went on in the background.")
        if reply.startswith(b"{") and reply.endswith(b"\n"):
            sys.stdout.buffer.write(reply)
            sys.stdout.flush()
    except BaseException as error:
        hook_log.add(handover.state_folder(arguments) or os.devnull, "", "", problem=str(error))


def project_of(folder: str, client: str) -> str:
    """An agent's shell may move into a submodule, and its turns still belong to the project.

    Only a further worktree that has a store takes the project's place.
    """
    project = os.environ.get(f"{client.upper()}_PROJECT_DIR")
    if not project or not os.path.isdir(location.threads_dir(None, project)):
        return folder
    store = location.threads_dir(None, folder or project)
    if os.path.isdir(store) and os.path.isfile(marker := f"{os.path.dirname(store)}/.git"):
        with open(marker, "rb") as file:
            if os.path.dirname(file.read()).endswith(b"/worktrees"):
                return folder
    return project


def _ask(arguments: list[str], event: bytes, started: float, run_here: "Run") -> bytes:
    ticket, until = Ticket(handover.state_folder(arguments), event), started + _SECONDS_FOR_A_RUNNER
    ours, theirs = _socket.socketpair()
    passed = [theirs.fileno(), theirs.fileno(), os.open(os.devnull, os.O_WRONLY), ticket.descriptor]
    if ticket.is_next(until=until) and handover.start_warm(arguments, passed, until=until):
        ours.settimeout(_SECONDS)
        ours.sendall(event)
        ours.shutdown(_socket.SHUT_WR)
    elif not os.fork():
        try:
            ours.close()
            _detach(passed)
            ticket.is_next(until=started + _SECONDS_FOR_EARLIER_EVENTS)
            _run_cold(arguments, event, run_here)
        finally:
            os._exit(0)
    theirs.close()
    reply = _read(ours.fileno(), started + _SECONDS, is_line=True)
    if reply.endswith(b"\n"):
        ticket.release()
    return reply


def _detach(passed: list[int]) -> None:
    os.setsid()
    for number, descriptor in enumerate(passed):
        os.dup2(descriptor, number)
    # The client waits for every pipe that it gave us to close.
    os.closerange(len(passed), 1024)


def _run_cold(arguments: list[str], event: bytes, run_here: "Run") -> None:
    import io
    import signal

    signal.alarm(_SECONDS_FOR_THE_CHILD)
    # The old streams would try to seek in our socket if the client gave them a file.
    sys.stdout, sys.stderr = (os.fdopen(each, "w", closefd=False) for each in (1, 2))
    sys.stdin = io.TextIOWrapper(io.BytesIO(event))
    handover.prewarm(arguments)
    run_here(arguments)


def _read(descriptor: int, deadline: float, *, is_line: bool) -> bytes:
    data = bytearray()
    while len(data) <= _LARGEST_EVENT and not (is_line and data.endswith(b"\n")):
        is_ready = select.select([descriptor], [], [], max(deadline - time.monotonic(), 0))[0]
        if not is_ready or not (more := os.read(descriptor, 1 << 20)):
            break
        data += more
    return bytes(data)
