import pytest

from tests.mcp.client import connected
from threadgraph.mcp import server


@pytest.fixture
def agent(memory):
    """The SDK's client on a server in this process, which starts far sooner than the command."""
    with connected(server.build(memory)) as client:
        yield client
