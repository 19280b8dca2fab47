"""The `threadgraph` command's entry point.

Importing the library takes many times longer than most commands do. So this hands the command,
with its streams, folder and environment, to a runner that has the library loaded. If none is
free, the command runs here as usual. Only modules that Python has loaded anyway are imported.
"""

import sys

if sys.platform == "win32":
    sys.exit("Error: Threadgraph needs Linux or macOS. On Windows, install it inside WSL.")

import _socket
import fcntl
import marshal
import os
import resource

from threadgraph import location
from threadgraph.engine import address
from threadgraph.version import __version__

SLOTS = 3
ACCEPTED = b"+"
INTERRUPTED = 130
# Quick commands only. Others may want the terminal, as git does for a password, or run for hours.
_QUICK = (
    "say ack handoff append-entry init-thread set-status set-ball link list read read-entry inbox "
    "stats search recall why stale remember facts entities alias retract path related cypher "
    "analyze list-threads list-entries sync reconcile"
)
# A loaded library has read these once and for all.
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


def main() -> None:
    arguments = sys.argv[1:]
    state = _state_folder(arguments) if is_quick(arguments) else None
    found = address.look_up(state) if state else None
    if found and (status := _hand_over(found.sockets, arguments)) is not None:
        os._exit(status)
    if state and not found and not {"-h", "--help"}.intersection(arguments):
        from pathlib import Path

        from threadgraph.engine import head_start

        head_start.begin(Path(state))
    from threadgraph.cli.main import run_here

    sys.exit(run_here(arguments))


def is_quick(arguments: list[str]) -> bool:
    words = arguments[1:] if arguments[:1] == ["baseline-graph"] else arguments
    # Paths such as /dev/fd/63 mean something only in this process.
    names_a_descriptor = any(word.partition("/")[2].startswith(("dev/", "proc/")) for word in words)
    return (
        bool(words)
        and words[0] in _QUICK.split()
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
            with open(f"{path}.turn", "wb") as turn:
                fcntl.flock(turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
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
