"""A warm runner: a worker that runs the launcher's commands, one at a time.

It takes on the caller's streams, folder, environment and umask for each, so a command behaves as
it would in a process of its own. It keeps the library and the search index loaded.
"""

import contextlib
import io
import json
import marshal
import os
import select
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from threadgraph.daemon import control
from threadgraph.launcher import handover, paging
from threadgraph.settings import Settings
from threadgraph.system import address, heap, user

_PAUSE_SECONDS = 2


def request(settings: Settings, module: str) -> None:
    """Have the user's daemon start `module`, which calls `serve`, in the first free slot."""
    of_store = address.look_up(str(settings.threads_dir / address.STATE_FOLDER))
    if of_store and not user.sees_the_files_of(of_store.pid):
        return
    if (started := control.user_daemon()) is None:
        return
    daemon, sockets = started
    for slot in range(handover.SLOTS):
        path = handover.runner_socket(sockets, slot)
        if not _is_busy(path):
            daemon.serve_at(path, module, settings.idle_seconds)
            return


def _is_busy(path: str) -> bool:
    with contextlib.suppress(OSError), handover.slot_lock(path) as lock:
        return not lock.acquire(timeout=0)
    return True


class _Runner:
    def __init__(self, run: Callable[[list[str]], int], sources: Sequence[Path]) -> None:
        self._run_command = run
        self._kind = handover.kind_of_process()
        self._sources = {path: _version_of(path) for path in sources}
        self._own_streams = [os.dup(stream) for stream in range(3)]
        self._interruptible = False
        signal.signal(signal.SIGINT, self._interrupt)

    def serve(self, path: str, idle_seconds: float, should_end: Callable[[], bool]) -> None:
        from_daemon = self._own_streams[0]
        Path(path).unlink(missing_ok=True)
        with socket.create_server(path, family=socket.AF_UNIX) as listener:
            watched = [from_daemon, listener.fileno()]
            used_at = time.monotonic()
            while time.monotonic() < used_at + idle_seconds:
                ready = select.select(watched, [], [], min(idle_seconds, _PAUSE_SECONDS))[0]
                if from_daemon in ready and not os.read(from_daemon, 1 << 16):
                    return
                if listener.fileno() in ready:
                    with listener.accept()[0] as caller, contextlib.suppress(OSError, EOFError):
                        if not self._answer(caller):
                            return
                if ready:
                    used_at = time.monotonic()
                elif should_end():
                    return
                else:
                    heap.trim()

    def _answer(self, caller: socket.socket) -> bool:
        """Run one caller's command. Return False if this runner should make room for another."""
        # After the three streams come locks, which are held until the command ends.
        size, streams, _, _ = socket.recv_fds(caller, 4, 8)
        try:
            with caller.makefile("rb") as reader:
                offer = reader.read(int.from_bytes(size))
            kind, arguments, folder, environment, umask = marshal.loads(offer)
            if kind != self._kind or self._is_outdated():
                return False
            with self._as_caller(streams[:3], folder, environment, umask):
                caller.sendall(handover.ACCEPTED)
                status, paged = self._run(arguments, caller), paging.take()
        finally:
            for stream in streams:
                os.close(stream)
        with contextlib.suppress(OSError):
            caller.sendall(bytes([status]) + paged)
            caller.shutdown(socket.SHUT_RDWR)
        # An interrupted command may have left a connection or a cache halfway.
        return status != handover.INTERRUPTED

    def _is_outdated(self) -> bool:
        return any(_version_of(path) != then for path, then in self._sources.items())

    def _run(self, arguments: list[str], caller: socket.socket) -> int:
        is_running = threading.Event()

        def interrupt_when_caller_stops() -> None:
            with contextlib.suppress(OSError):
                caller.recv(1)
            if is_running.is_set():
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

        try:
            is_running.set()
            # A hook's caller may give up, and the turn must be kept all the same.
            self._interruptible = arguments[0] != handover.HOOK
            threading.Thread(target=interrupt_when_caller_stops, daemon=True).start()
            return self._run_command(arguments)
        except KeyboardInterrupt:
            return handover.INTERRUPTED
        finally:
            self._interruptible = False
            is_running.clear()

    def _interrupt(self, *_: object) -> None:
        if self._interruptible:
            raise KeyboardInterrupt

    @contextlib.contextmanager
    def _as_caller(
        self, streams: Sequence[int], folder: str, environment: dict[str, str], umask: int
    ) -> Iterator[None]:
        os.chdir(folder)
        os.umask(umask)
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update({k: v for k, v in environment.items() if os.environ.get(k) != v and k})
        _attach(streams)
        try:
            yield
        finally:
            for stream in (sys.stdout, sys.stderr):
                with contextlib.suppress(OSError, ValueError):
                    stream.close()
            # The caller's pipes must close when it ends, and its folder must be free to delete.
            _attach(self._own_streams)
            os.chdir("/")


def _attach(streams: Sequence[int]) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    encoding = sys.__stdout__.encoding if sys.__stdout__ else None
    sys.stdin = os.fdopen(0, "r", encoding=encoding, closefd=False)
    sys.stdout = os.fdopen(1, "w", encoding=encoding, closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, encoding=encoding, closefd=False)


def _version_of(path: Path) -> int | None:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return None


def serve(
    run: Callable[[list[str]], int], sources: Sequence[Path], should_end: Callable[[], bool]
) -> None:
    """Run commands until idle, or until an upgrade or an edit changes one of the `sources`.

    `should_end` is asked in the pauses between commands.
    """
    # Unbuffered, so that what the daemon sends later is left for the loop to see.
    message = json.loads(io.FileIO(0, closefd=False).readline())
    _Runner(run, sources).serve(message["socket"], message["idle"], should_end)
    os._exit(0)
