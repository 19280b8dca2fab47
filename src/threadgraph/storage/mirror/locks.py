"""The store's named locks, and Watercooler's lock file. docs/architecture.md has their order."""

import contextlib
import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from threadgraph.daemon import control
from threadgraph.domain.journal import JOURNAL
from threadgraph.errors import MirrorError
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout
from threadgraph.system.filelock import FileLock
from threadgraph.text.notices import Notify
from threadgraph.values import ids, times

IN_HOOK = "THREADGRAPH_IN_HOOK_OF"
"""Set to the store's folder for git's hooks, while `sync --git` holds locks and waits for them."""

_QUIET_SECONDS = 2.0
_WRITE_SECONDS = 120.0
_TASK_SECONDS = 3600.0
_STALE_SECONDS = 10
_OUR_MARK = "by=threadgraph"
_log = logging.getLogger("threadgraph")


def wait_for(
    lock: FileLock,
    what: str,
    notify: Notify = _log.warning,
    *,
    shared: bool = False,
    seconds: float | None = None,
) -> None:
    """A wait is announced, and has an end."""
    seconds = seconds or _WRITE_SECONDS
    if not lock.acquire(shared=shared, timeout=_QUIET_SECONDS):
        notify(f"Waiting for another process, which is busy with {what}...")
        if not lock.acquire(shared=shared, timeout=seconds):
            raise MirrorError(
                f"Another process has been busy with {what} for {seconds:,.0f} s. "
                "Let it finish or end it, and try again."
            )


class Locks:
    def __init__(self, layout: Layout, notify: Notify) -> None:
        self._layout, self._notify = layout, notify

    @property
    def in_hook(self) -> bool:
        return os.environ.get(IN_HOOK) == str(self._layout.root)

    def store(self, name: str) -> AbstractContextManager[None]:
        """A lock that all tenants share."""
        return self._held(name, name)

    def task(self, name: str) -> AbstractContextManager[None]:
        """A lock for one tenant's long work."""
        return self._held(ids.digest(self._layout.tenant, name), name, seconds=_TASK_SECONDS)

    def sources(self) -> AbstractContextManager[None]:
        """The lock for changing local threads and the private mirror."""
        return self.task("reading sources")

    def post_commit(self) -> AbstractContextManager[None]:
        return self.task("post-commit tasks")

    def whole_mirror(self) -> AbstractContextManager[None]:
        """Keeps every writer out, while git changes the files."""
        return contextlib.nullcontext() if self.in_hook else self._held("mirror", "writing")

    def writer(self, key: str) -> AbstractContextManager[None]:
        return self._held(ids.digest(self._layout.tenant, f"write {key}"), f"writing {key}")

    def mirror(self) -> AbstractContextManager[None]:
        """Keeps `sync --git` from changing the files. Its own hooks run in its place."""
        if self.in_hook:
            return contextlib.nullcontext()
        return self._held("mirror", "`sync --git`", shared=True)

    @contextlib.contextmanager
    def log(self, topic: str, *, is_reading: bool = False) -> Iterator[None]:
        """Keeps our other writers from a thread or the journal, and Watercooler from a thread."""
        path = self._layout.base / f".{topic}.lock"
        changes_files = topic != JOURNAL and (self._layout.has_log or not is_reading)
        with self.mirror(), self.writer(topic.casefold()):
            is_taken = changes_files and _take_lock_file(path, self._notify)
            try:
                yield
            finally:
                if is_taken:
                    path.unlink(missing_ok=True)

    @contextlib.contextmanager
    def _held(
        self, name: str, what: str, *, shared: bool = False, seconds: float | None = None
    ) -> Iterator[None]:
        path = self._layout.state / "locks" / name
        with files.translating_errors(path):
            try:
                lock = FileLock(path)
            except FileNotFoundError:
                control.prepare_state_folder(self._layout.state)
                path.parent.mkdir(exist_ok=True)
                lock = FileLock(path)
        with lock:
            wait_for(lock, what, self._notify, shared=shared, seconds=seconds)
            yield


def _take_lock_file(path: Path, notify: Notify) -> bool:
    """Take Watercooler's lock. False if the folder is unwritable, which the write will report."""
    waiting_since, has_told = time.monotonic(), False
    while True:
        try:
            with open(path, "x") as file:
                file.write(f"pid={os.getpid()} time={times.to_text(times.now())} {_OUR_MARK}\n")
            return True
        except FileExistsError:
            waited = time.monotonic() - waiting_since
            if not _is_stale(path) and waited < 3 * _STALE_SECONDS:
                if waited > _QUIET_SECONDS and not has_told:
                    notify(f"Waiting for Watercooler, which holds {path}...")
                    has_told = True
                time.sleep(0.02)
                continue
            try:
                path.unlink(missing_ok=True)
            except OSError:
                return False
        except FileNotFoundError:
            with files.translating_errors(path):
                path.parent.mkdir(parents=True, exist_ok=True)
        except OSError:
            return False


def _is_stale(path: Path) -> bool:
    try:
        text, age = path.read_text(errors="replace"), time.time() - path.stat().st_mtime
    except OSError:
        return False
    # We hold our own lock, so a file with our mark was left by a process that died. An empty
    # one was too, unless it was made this instant.
    is_ours = re.search(rf"\b{_OUR_MARK}$", text) is not None
    return is_ours or age > (_STALE_SECONDS if text else 0.5)
