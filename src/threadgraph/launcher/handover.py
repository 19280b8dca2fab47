"""Handing a command to a warm runner.

Importing the library takes many times longer than most commands do. So the command, with its
streams, folder and environment, goes to a runner that has the library loaded. Only modules that
Python has loaded anyway are imported here.
"""

import _socket
import marshal
import os
import sys
import time

from threadgraph.launcher import paging
from threadgraph.system import address, location, user
from threadgraph.system.filelock import FileLock
from threadgraph.version import __version__

SLOTS = 3
ACCEPTED = b"+"
INTERRUPTED = 130
HOOK = "hook"
_PAUSE_SECONDS = 0.005
# These may want the terminal, as git does for a password, or run for hours.
_OWN_PROCESS = (
    "build check-health consolidate create-token export export-falkordb forget import init "
    "list-tokens mcp project revoke-token serve setup-worktree source stop ui upgrade"
)
_SEARCHING = ("search", "recall", HOOK)
# Read once, at import, so a runner cannot change them for a caller.
_FIXED_AT_START = (
    "PYTHON",
    "HF_",
    "HOME",
    "XDG_",
    "LANG",
    "LC_",
    "TZ",
    "SSL_",
    "OMP_",
    "OPENBLAS_",
)


def run_warm(arguments: list[str]) -> int | None:
    """Have a runner run a command. Return its exit code, or None if no runner took it."""
    if connection := start_warm(arguments, [0, 1, 2]):
        return _wait(connection)
    prewarm(arguments)
    return None


def start_warm(
    arguments: list[str], streams: list[int], *, until: float = 0
) -> _socket.socket | None:
    """Hand a command to a runner, and return the connection. `until` ends the wait for one."""
    found = address.look_up(user.state_folder()) if is_quick(arguments) else None
    while found:
        is_any_busy = False
        for slot in range(SLOTS):
            try:
                if connection := _offer(runner_socket(found.sockets, slot), arguments, streams):
                    return connection
            except OSError as error:
                is_any_busy |= isinstance(error, BlockingIOError)
        if not is_any_busy or time.monotonic() >= until:
            break
        time.sleep(_PAUSE_SECONDS)
    return None


def prewarm(arguments: list[str]) -> None:
    """Start loading the engine and the model for a command that runs in its own process."""
    state = state_folder(arguments) if is_quick(arguments) else None
    if state and not {"-h", "--help"}.intersection(arguments):
        from pathlib import Path

        from threadgraph.launcher import prewarm

        prewarm.start(Path(state), wants_the_model=arguments[0] in _SEARCHING)


def is_quick(arguments: list[str]) -> bool:
    words = arguments[1:] if arguments[:1] == ["baseline-graph"] else arguments
    # Paths such as /dev/fd/63 mean something only in this process.
    names_a_descriptor = any(word.partition("/")[2].startswith(("dev/", "proc/")) for word in words)
    return (
        bool(words)
        and not words[0].startswith("-")
        and words[0] not in _OWN_PROCESS.split()
        and not names_a_descriptor
        and "--git" not in words
        and not opens_an_editor(words)
        and location.is_on("WARM")
    )


def opens_an_editor(words: list[str]) -> bool:
    flags = {word.partition("=")[0] for word in words}
    others = ("--title", "--type", "--entry-type") if words[0] == "edit" else ()
    return words[0] in ("say", "edit") and flags.isdisjoint(("--body", *others))


def kind_of_process() -> list[object]:
    """What a runner and its caller must share, so that a command behaves alike in both."""
    fixed = sorted(
        pair
        for pair in os.environ.items()
        if pair[0].startswith(_FIXED_AT_START) or pair[0].lower().endswith("_proxy")
    )
    return [sys.prefix, __file__, __version__, fixed, user.confinement()]


def runner_socket(sockets: str, slot: int) -> str:
    return f"{sockets}/runner-{user.short_name(kind_of_process())}-{slot}.sock"


def slot_lock(socket: str) -> FileLock:
    """The lock that is held for as long as the runner at that socket works for a caller."""
    return FileLock(f"{socket}.turn")


def state_folder(arguments: list[str]) -> str | None:
    """Guess the store's state folder from a command's arguments, without parsing them."""
    given = None
    for flag, value in zip(arguments, [*arguments[1:], ""], strict=True):
        if flag.startswith("--threads-dir"):
            given = flag.partition("=")[2] or value
    try:
        return f"{location.threads_dir(given, os.getcwd())}/{address.STATE_FOLDER}"
    except OSError:
        return None


def _offer(path: str, arguments: list[str], streams: list[int]) -> _socket.socket | None:
    umask = os.umask(0)
    os.umask(umask)
    request = marshal.dumps((kind_of_process(), arguments, os.getcwd(), dict(os.environ), umask))
    for stream in streams:
        os.fstat(stream)
    with slot_lock(path) as lock:
        if not lock.acquire(timeout=0):
            raise BlockingIOError
        # The runner gets the lock too, and so stays taken even if we leave first.
        passed = b"".join(each.to_bytes(4, sys.byteorder) for each in (*streams, lock.descriptor))
        connection = _socket.socket(_socket.AF_UNIX)
        connection.connect(path)
        connection.sendmsg(
            [len(request).to_bytes(4)], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, passed)]
        )
        connection.sendall(request)
        return connection if connection.recv(1) == ACCEPTED else None


def _wait(connection: _socket.socket) -> int:
    """Wait for the runner's exit code. The command may have had effects, so it is never rerun."""
    try:
        try:
            status = connection.recv(1)
        except KeyboardInterrupt:
            # The runner takes the end of our input as Ctrl-C, just as it does if we are killed.
            connection.shutdown(_socket.SHUT_WR)
            status = connection.recv(1)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError:
        status = b""
    if not status:
        os.write(
            2,
            b"Error: the command's process was killed. `threadgraph read` shows what was saved.\n",
        )
    elif paged := b"".join(iter(lambda: connection.recv(1 << 20), b"")):
        paging.show(paged)
    return status[0] if status else 1
