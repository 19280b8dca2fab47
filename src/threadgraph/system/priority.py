"""Letting other programs go first.

Linux often shares the processor among sessions first, and weighs a process's niceness only within
its own. So work that yields to the user's build must make its whole session nice.
"""

import contextlib
import os
from pathlib import Path

LOWEST = 19
_OF_THE_SESSION = Path("/proc/self/autogroup")


def of_session() -> int:
    with contextlib.suppress(OSError, IndexError, ValueError):
        return int(_OF_THE_SESSION.read_text().split()[-1])
    return 0


def set_for_session(niceness: int) -> None:
    """Only a session that this process leads is changed. It may become less nice again."""
    if os.getsid(0) == os.getpid() and niceness != of_session():
        with contextlib.suppress(OSError):
            _OF_THE_SESSION.write_text(str(niceness))
