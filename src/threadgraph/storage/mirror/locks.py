"""The store's named locks, and Watercooler's lock file. docs/architecture.md has their order."""

import contextlib
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

from threadgraph.daemon import control
from threadgraph.daemon.filelock import FileLock
from threadgraph.domain import ids, times
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout

_STALE_SECONDS = 10
_OUR_MARK = "by=threadgraph"
_WHOLE_MIRROR = "mirror"


@contextlib.contextmanager
def held(layout: Layout, name: str, *, shared: bool = False) -> Iterator[None]:
    path = layout.state / "locks" / name
    with files.translating_errors(path):
        try:
            lock = FileLock(path)
        except FileNotFoundError:
            control.prepare_state_folder(layout.state)
            path.parent.mkdir(exist_ok=True)
            lock = FileLock(path)
    with lock:
        lock.acquire(shared=shared)
        yield


def tenant_task(layout: Layout, task: str) -> contextlib.AbstractContextManager[None]:
    return held(layout, ids.digest(layout.tenant, task))


def post_commit(layout: Layout) -> contextlib.AbstractContextManager[None]:
    return tenant_task(layout, "post-commit")


def whole_mirror(layout: Layout) -> contextlib.AbstractContextManager[None]:
    """Keeps every writer out, while git changes the files."""
    return held(layout, _WHOLE_MIRROR)


@contextlib.contextmanager
def writing(layout: Layout, key: str) -> Iterator[None]:
    with held(layout, _WHOLE_MIRROR, shared=True), tenant_task(layout, f"write {key}"):
        yield


@contextlib.contextmanager
def thread(layout: Layout, topic: str) -> Iterator[None]:
    """Keeps out our other writers and Watercooler's."""
    path = layout.base / f".{topic}.lock"
    with writing(layout, topic.casefold()):
        is_taken = _take_lock_file(path)
        try:
            yield
        finally:
            if is_taken:
                path.unlink(missing_ok=True)


def _take_lock_file(path: Path) -> bool:
    """False in a read-only or full folder, where the write itself gives the better error."""
    waiting_since = time.monotonic()
    while True:
        try:
            with open(path, "x") as file:
                file.write(f"pid={os.getpid()} time={times.to_text(times.now())} {_OUR_MARK}\n")
            return True
        except FileExistsError:
            if not _is_stale(path) and time.monotonic() - waiting_since < 3 * _STALE_SECONDS:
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
