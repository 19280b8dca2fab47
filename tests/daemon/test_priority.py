"""Long background work gives way to other sessions, such as the user's build."""

import os
import subprocess
import sys

import pytest

from threadgraph.system import priority

SCRIPT = """
from threadgraph.daemon import background
from threadgraph.system import priority
for total in (64, 5000):
    background.yield_if_long("Embedding", 0, total)
    print(priority.of_session())
"""


@pytest.mark.skipif(not os.path.exists("/proc/self/autogroup"), reason="needs Linux's autogroups")
def test_only_long_work_and_only_its_own_session_is_made_nice():
    def seen(**options):
        return [
            *map(int, subprocess.check_output([sys.executable, "-c", SCRIPT], **options).split())
        ]

    before = priority.of_session()
    assert seen(start_new_session=True) == [0, 19]
    assert seen() == [before, before]
