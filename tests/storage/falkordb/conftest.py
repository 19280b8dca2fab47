import pytest

from tests.storage.falkordb import servers
from threadgraph.values import ids


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """Shared by the tests that neither stop it nor change its settings."""
    with servers.running(tmp_path_factory.mktemp("shared") / "server") as started:
        yield started


@pytest.fixture
def checkout(tmp_path, open_memory):
    """Opens a named checkout of this test's one graph."""
    graph = ids.new_id()

    def open_one(name, url, **options):
        return open_memory(tmp_path / name / "threads", url=url, graph=graph, **options)

    return open_one
