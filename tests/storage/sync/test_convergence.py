"""Three real clones work at random. Each always shows what a fresh clone of it would.

`make test-long` sets THREADGRAPH_TEST_LONG, for 1,000 histories.
"""

import os
import random

import pytest

from tests.conftest import LONG
from tests.storage.falkordb import servers
from tests.storage.sync.team import Team

HISTORIES = int(os.environ.get("THREADGRAPH_TEST_HISTORIES") or (1000 if LONG else 2))
STEPS = 16


@pytest.fixture(scope="module")
def spare_server(tmp_path_factory):
    """For the fresh clones, as an engine of its own for each would take most of the time."""
    with servers.running(tmp_path_factory.mktemp("fresh") / "server", appendonly="no") as server:
        yield server


# In history 606, git moves a file of format 1 into the log as it merges.
@pytest.mark.parametrize("seed", sorted({*range(HISTORIES), 606}))
def test_three_clones_converge(seed, tmp_path, spare_server):
    with Team(tmp_path, random.Random(seed), spare_server, mirror_format=1 + seed % 2) as team:
        for _ in range(STEPS):
            team.step()
        team.converge()
