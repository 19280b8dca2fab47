"""Handing a command to a warm runner.

Importing the library takes many times longer than most commands do. So the command, with its
streams, folder and environment, goes to a runner that has the library loaded. Only modules that
Python has loaded anyway are imported here.
"""

import _socket
import marshal
import os
import resource
import sys

from threadgraph.daemon import address, location
from threadgraph.daemon.filelock import FileLock
from threadgraph.version import __version__

SLOTS = 3
ACCEPTED = b"+"
INTERRUPTED = 130
# These may want the terminal, as git does for a password, or run for hours.
_OWN_PROCESS = (
    "build check-health consolidate create-token export export-falkordb forget import init "
    "list-tokens mcp project revoke-token serve setup-worktree source stop ui upgrade"
)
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
    """The exit code, or None if no runner took the command and the caller must run it."""
    state = _state_folder(arguments) if is_quick(arguments) else None
    if found := address.look_up(state) if state else None:
        return _hand_over(found.sockets, arguments)
    if state and not {"-h", "--help"}.intersection(arguments):
        from pathlib import Path

        from threadgraph.daemon import prewarm

        prewarm.start(Path(state))
    return None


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
        and location.is_on("WARM")
    )


def kind_of_process() -> list[object]:
    """A runner serves only callers that would have behaved as it does."""
    fixed = sorted(
        pair
        for pair in os.environ.items()
        if pair[0].startswith(_FIXED_AT_START) or pair[0].lower().endswith("_proxy")
    )
    rights = (
        os.geteuid(),
        os.getegid(),
        sorted(os.getgroups()),
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )
    return [sys.executable, __file__, __version__, fixed, rights]


def runner_socket(sockets: str, slot: int) -> str:
    return f"{sockets}/runner-{slot}.sock"


def slot_lock(socket: str) -> FileLock:
    """A caller holds it for as long as the runner at that socket works for it."""
    return FileLock(f"{socket}.turn")


def _state_folder(arguments: list[str]) -> str | None:
    """Only a guess is needed: a runner reads the arguments properly, and can serve any store."""
    given = None
    for flag, value in zip(arguments, [*arguments[1:], ""], strict=True):
        if flag.startswith("--threads-dir"):
            given = flag.partition("=")[2] or value
    try:
        return f"{location.threads_dir(given, os.getcwd())}/{address.STATE_FOLDER}"
    except OSError:
        return None


def _hand_over(sockets: str, arguments: list[str]) -> int | None:
    """The command's exit code, or None if no runner took it."""
    for slot in range(SLOTS):
        path, connection = runner_socket(sockets, slot), _socket.socket(_socket.AF_UNIX)
        try:
            for stream in range(3):
                os.fstat(stream)
            with slot_lock(path) as lock:
                if lock.acquire(timeout=0):
                    connection.connect(path)
                    if _offer(connection, arguments):
                        return _wait(connection)
        except OSError:
            continue
        finally:
            connection.close()
    return None


def _offer(connection: _socket.socket, arguments: list[str]) -> bool:
    umask = os.umask(0)
    os.umask(umask)
    request = marshal.dumps((kind_of_process(), arguments, os.getcwd(), dict(os.environ), umask))
    streams = b"".join(stream.to_bytes(4, sys.byteorder) for stream in range(3))
    connection.sendmsg(
        [len(request).to_bytes(4)], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)]
    )
    connection.sendall(request)
    return connection.recv(1) == ACCEPTED


def _wait(connection: _socket.socket) -> int:
    """From here on the command may have had its effect, so it must not be run again."""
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
    return status[0] if status else 1
