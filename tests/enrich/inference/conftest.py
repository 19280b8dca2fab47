from collections.abc import Iterator

import pytest

from tests.model_server import ModelServer
from threadgraph.enrich.inference import backoff


@pytest.fixture
def server(monkeypatch: pytest.MonkeyPatch) -> Iterator[ModelServer]:
    monkeypatch.setattr(backoff, "FIRST_DELAY_SECONDS", 0.0)
    with ModelServer() as running:
        yield running
