"""`consolidate --extractor llm`, against a fake model server."""

import json

import pytest

from tests import stores
from tests.facts.beliefs import rebuild, weights
from tests.model_server import ModelServer, chat_reply
from threadgraph import InputError


def answer(system, text):
    said = {
        "subject": "gateway",
        "predicate": "fronts",
        "object": "billing",
        "quote": "sits before",
    }
    invented = said | {"object": "payroll", "quote": "The gateway fronts payroll."}
    return json.dumps([said, invented] if "sits before" in text else [])


@pytest.fixture
def server(monkeypatch):
    with ModelServer(chat=answer) as running:
        monkeypatch.setenv("THREADGRAPH_LLM_API_BASE", running.url)
        monkeypatch.setenv("THREADGRAPH_LLM_MODEL", "fake")
        yield running


def test_quoted_triples_are_kept_and_nobody_pays_for_them_twice(server, memory):
    memory.remember("The gateway sits before billing. The API uses Redis.")
    memory.remember("A quiet day.")
    memory.consolidate()
    by_rules = weights(memory)
    assert memory.consolidate(extractor="llm").extracted == len(server.requests) == 2
    assert weights(memory) == by_rules | {"gateway fronts billing": 1}
    assert memory.sync().files == []

    rebuild(memory)
    assert memory.consolidate(extractor="LLM").extracted == 0
    assert weights(memory) == by_rules | {"gateway fronts billing": 1}
    assert len(server.requests) == 2


def test_a_bad_answer_removes_nothing_and_is_asked_for_again(server, memory, cold_cli):
    episode = memory.remember("The gateway sits before billing. The API uses Redis.")
    memory.consolidate()
    before = stores.mirror_files(memory.threads_dir), weights(memory)
    for reply in (
        '{"delete": ["API uses Redis"]}',
        "I cannot help with that.",
        chat_reply("[", finish_reason="length"),
    ):
        server.chat = lambda system, text, reply=reply: reply
        (failure,) = memory.consolidate(extractor="llm").failed
        assert failure.startswith(episode.id)
    assert "Failed on 1 source" in cold_cli("consolidate", "--extractor", "llm", expect=1).stderr
    assert (stores.mirror_files(memory.threads_dir), weights(memory)) == before

    server.chat = answer
    assert memory.consolidate(extractor="llm").failed == []
    assert "gateway fronts billing" in weights(memory)


def test_a_server_that_refuses_is_not_asked_about_every_source(server, memory):
    stores.write_thread(memory.threads_dir, "log", [f"Note {number}." for number in range(60)])
    server.fail(401, "Incorrect API key")
    report = memory.consolidate(extractor="llm")
    assert (report.extracted, bool(report.failed)) == (0, True)
    assert len(server.requests) <= 16


@pytest.mark.parametrize(("name", "advice"), [("llm", "LLM_API_BASE"), ("magic", "rules or llm")])
def test_an_extractor_that_cannot_run_is_refused(memory, name, advice):
    with pytest.raises(InputError, match=advice):
        memory.consolidate(extractor=name)
