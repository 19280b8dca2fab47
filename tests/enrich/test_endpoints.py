from pathlib import Path

import pytest

from tests.enrich.conftest import embedded_notes, first_id, notes
from tests.model_server import error_reply
from tests.running import wait_until
from tests.stores import files_holding, write_thread


def test_the_users_config_file_sets_both_endpoints(with_model, server, open_memory, threads_dir):
    server.api_key = "key-of-the-test"
    config = Path.home() / ".watercooler" / "config.toml"
    config.parent.mkdir()
    both = f'api_base = "{server.url}"\napi_key = "{server.api_key}"\n'
    config.write_text(f'[llm]\n{both}model = "llama-3.1-8b"\ntimeout = 30\n[embedding]\n{both}')
    write_thread(threads_dir, "pump", notes(2))
    assert open_memory().build().problems == []
    assert {(request.path, request.body["model"]) for request in server.requests} == {
        ("/v1/chat/completions", "llama-3.1-8b"),
        ("/v1/embeddings", "text-embedding-3-small"),
    }
    assert files_holding(threads_dir, server.api_key) == []


def test_a_projects_file_cannot_name_an_endpoint(
    with_model, server, open_memory, tmp_path, notices
):
    config = tmp_path / ".watercooler" / "config.toml"
    config.parent.mkdir()
    config.write_text(f'[llm]\napi_base = "{server.url}"\n[embedding]\napi_base = "{server.url}"\n')
    memory = open_memory()
    memory.say("pump", body="The pump leaks.")
    assert "MiniLM" in memory.build().model
    assert server.requests == []
    assert "Ignoring [llm] api_base" in notices[0]


@pytest.mark.parametrize("swap", [{"dimensions": 96}, {"seed": "another of equal size"}])
def test_vectors_of_two_models_never_mix(embedding_server, memory, threads_dir, swap):
    write_thread(threads_dir, "pump", notes(250))
    before = memory.build().model
    assert "meaning" in memory.search("part7 pump", explain=True).results[0].signals
    vars(embedding_server).update(swap)
    hits = memory.search("part7 pump", explain=True).results
    assert hits[0].node_id == "pump-7"
    assert not any("meaning" in hit.signals for hit in hits)
    report = memory.build()
    assert (report.embedded, report.reused) == (250, 0)
    assert report.model != before
    assert memory.search(notes(8)[7], mode="semantic").results[0].score > 0.999


@pytest.mark.parametrize(
    "limit",
    [
        {"max_characters": 400},
        {"max_batch": 4},
        {"max_characters": 900, "truncates_silently": True},
    ],
)
def test_a_servers_limits_fail_no_entry(embedding_server, memory, threads_dir, limit):
    vars(embedding_server).update(limit, dimensions=512)
    long = "".join(f"Reading {number} was usual. " for number in range(2200))
    long += "zeppelin moored " * 20
    write_thread(threads_dir, "pump", [*notes(5), long])
    report = memory.build()
    assert (report.embedded, report.backlog, report.problems) == (6, 0, [])
    hit = memory.search("zeppelin moored", mode="semantic").results[0]
    assert hit.passage.endswith("zeppelin moored")


def test_an_entry_that_is_refused_fails_alone(embedding_server, memory, threads_dir):
    write_thread(threads_dir, "pump", notes(4))
    embedding_server.intercept = lambda request: (
        error_reply(400) if notes(4)[2] in request.inputs else None
    )
    report = memory.build()
    assert (report.embedded, report.backlog, len(report.problems)) == (3, 1, 1)


def test_a_busy_server_is_asked_again_but_not_for_ever(embedding_server, memory):
    memory.say("pump", body="The pump leaks.")
    embedding_server.fail(429, retry_after="0")
    assert "HTTP 429" in memory.build().problems[0]
    assert len(embedding_server.requests) == 3
    embedding_server.recover()
    embedding_server.fail(429, times=2, retry_after="0")
    assert memory.build().embedded == 1


@pytest.mark.parametrize("trouble", ["hang", "fail"])
def test_a_broken_server_holds_up_one_search_and_no_write(
    embedding_server, open_memory, notices, monkeypatch, trouble
):
    embedding_server.hang() if trouble == "hang" else embedding_server.fail(503)
    monkeypatch.setenv("WATERCOOLER_EMBEDDING_TIMEOUT", "0.3")
    memory = open_memory()
    written = memory.say("pump", body="The pump leaks.")
    assert (memory.stats().backlog, embedding_server.requests) == (1, [])
    for each in (memory, memory, open_memory()):
        assert first_id(each, "what leaks?") == written.entry_id
    assert len(wait_until(lambda: embedding_server.requests)) == 1
    assert all("keywords only" in notice for notice in notices)
    embedding_server.recover()
    monkeypatch.delenv("WATERCOOLER_EMBEDDING_TIMEOUT")
    memory = open_memory()
    assert memory.build().backlog == 0
    assert embedded_notes(embedding_server) == ["The pump leaks."]
    assert "embedding" in memory.search("pump leaks").results[0].matched_fields


def test_keyword_search_contacts_no_server(embedding_server, memory):
    written = memory.say("pump", body="The pump leaks.")
    assert first_id(memory, "leaks", mode="keyword") == written.entry_id
    assert embedding_server.requests == []
