import pytest
import tenacity

from tests.model_server import ModelServer
from threadgraph.enrich.inference import transport


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(transport, "BACKOFF", tenacity.wait_none())
    with ModelServer() as running:
        yield running


@pytest.fixture
def embedding_server(with_model, server, monkeypatch):
    """Ask for it before `memory`."""
    monkeypatch.setenv("WATERCOOLER_EMBEDDING_API_BASE", server.url)
    return server


@pytest.fixture
def chat_server(server, monkeypatch):
    """Ask for it before `memory`."""
    monkeypatch.setenv("WATERCOOLER_LLM_API_BASE", server.url)
    monkeypatch.setenv("WATERCOOLER_LLM_MODEL", "small")
    return server


def notes(count, word="note"):
    return [f"This {word} is about part{number} of the pump." for number in range(count)]


def embedded_notes(server):
    """Without the fixed text that identifies a model."""
    return [text for text in server.embedded if "pump" in text]


def first_id(memory, query, **options):
    return memory.search(query, **options).results[0].node_id
