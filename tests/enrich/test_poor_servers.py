"""A chat server that fails everything for a while, or answers one request at a time."""

import threading
import time

import pytest

from tests.model_server import ModelServer, chat_reply, error_reply

LONG = "The upload worker stalls every night, and nobody has found out why. " * 12
CUT_OFF = "Could not finish the message because max_tokens or model output limit was reached."


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as running:
        monkeypatch.setenv("THREADGRAPH_LLM_API_BASE", running.url)
        yield running


def filled(memory):
    for number in range(6):
        memory.say("notes", body=f"{number}. {LONG}")
    return memory


def summaries(memory):
    return [each.summary for each in memory.read("notes").entries].count("A summary.")


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (chat_reply("Half", finish_reason="length"), "cut off"),
        (error_reply(400, "Your credit balance is too low", retry_after="0"), "quota"),
        (error_reply(400, CUT_OFF), "cut its answer off"),
    ],
)
def test_what_a_failing_model_left_is_done_after_the_cure(server, open_memory, reply, advice):
    memory = filled(open_memory())
    server.intercept = lambda _: reply
    report = memory.build()
    assert (advice in report.problems[0], report.backlog) == (True, 6)
    server.recover()
    assert (memory.build().problems, summaries(memory)) == ([], 6)


def test_a_server_that_answers_one_at_a_time_gets_them_so(server, open_memory, monkeypatch):
    monkeypatch.setenv("THREADGRAPH_LLM_TIMEOUT", "1")
    queue = threading.Lock()

    def in_turn(*_):
        with queue:
            time.sleep(0.4)
        return "A summary."

    server.chat, memory = in_turn, filled(open_memory())
    assert (memory.build().problems, summaries(memory)) == ([], 6)


def test_an_address_from_watercoolers_file_is_announced_and_named(open_memory, notices, tmp_path):
    (file := tmp_path / "home/.watercooler/config.toml").parent.mkdir()
    with ModelServer(api_key="theirs") as server:
        file.write_text(
            f'[memory.embedding]\napi_base = "{server.url}"\n[llm]\napi_base = "{server.url}"'
        )
        memory = filled(open_memory())
        assert len([each for each in notices if "are sent to" in each and str(file) in each]) == 2
        assert server.requests == []
        assert str(file) in memory.build().problems[0]
