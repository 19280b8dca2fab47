"""Noticing that a thread's page was edited by hand, so that the daemon can have the edit saved."""

import contextlib
import os
import time
from collections.abc import Iterator

from threadgraph.text import stamps

_QUIET_SECONDS = 1.5
"""How long a page must be left alone, as an editor may save while its user types."""
_REST_FACTOR = 100
"""The pause after a look at the pages is this many times as long as the look took."""
_NO_PAGES = ("graph", "log", "tenants", "node_modules")


class PageWatch:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._settled_until = time.time() - _QUIET_SECONDS
        self._next_look = 0.0

    def has_new_edit(self) -> bool:
        """Whether a page was edited since the last look. It is true once for each edit."""
        if (started := time.monotonic()) < self._next_look:
            return False
        since, self._settled_until = self._settled_until, time.time() - _QUIET_SECONDS
        found = any(edited_pages(self._folder, since, self._settled_until))
        self._next_look = started + (time.monotonic() - started) * _REST_FACTOR
        return found


def edited_pages(folder: str, since: float = 0, until: float = float("inf")) -> Iterator[str]:
    """The pages that last changed between two times, and that are not as we wrote them."""
    for top, folders, names in os.walk(folder):
        skipped = _NO_PAGES if top == folder else ()
        folders[:] = [name for name in folders if name[0] not in "._" and name not in skipped]
        for path in (f"{top}/{name}" for name in names if name.lower().endswith(".md")):
            with contextlib.suppress(OSError):
                if since < os.stat(path).st_ctime <= until and _is_edited(path):
                    yield path


def _is_edited(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        page = file.read()
    return stamps.was_edited(page) or (b"\nEntry:" in page and not stamps.is_untouched(page))
