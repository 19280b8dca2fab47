import contextlib
from types import SimpleNamespace

import pytest

from tests.http.serving import Site


@pytest.fixture
def site(tmp_path, server_url):
    with contextlib.closing(Site(tmp_path, server_url)) as made:
        yield made


@pytest.fixture(scope="session")
def team(tmp_path_factory, server_url):
    """One server that most tests share. A test that writes makes a tenant of its own."""
    with contextlib.closing(Site(tmp_path_factory.mktemp("team"), server_url)) as site:
        reader = site.token("reader")
        yield SimpleNamespace(site=site, reader=reader, server=site.serve_with_tokens())


@pytest.fixture
def server(team):
    return team.server


@pytest.fixture
def tenant(request):
    return f"t{abs(hash(request.node.nodeid))}"


@pytest.fixture
def token(team, tenant):
    """Every grant, on an empty tenant."""
    return team.site.token(tenant, tenant, write=True, cypher=True)
