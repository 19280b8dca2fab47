from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.model_server import ModelServer, Reply, Request, chat_reply, error_reply
from threadgraph.enrich.inference.chat import ChatClient
from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.errors import ModelError


@pytest.mark.parametrize(
    "reply",
    [
        chat_reply(" Yes.\n"),
        chat_reply("<think>No?</think>\nYes."),
        chat_reply("No?</think>Yes."),
        chat_reply("<think>a</think><THINKING>b</THINKING>Yes."),
        chat_reply("", reasoning_content="Yes."),
        chat_reply(None, reasoning="Yes."),
        chat_reply("Yes.", reasoning_content="No?"),
        chat_reply([{"type": "thinking", "text": "No?"}, {"type": "text", "text": "Yes."}]),
        chat_reply("Y\0es.\ud800"),
    ],
)
def test_the_answer_is_found(server: ModelServer, reply: Reply) -> None:
    server.script.append(reply)
    assert ChatClient(server.endpoint()).complete("system", "user") == "Yes."
    assert "response_format" not in server.requests[0].body


@pytest.mark.parametrize("answer", ["Strip `</think>` first.", '[{"quote": "a </think> b"}]'])
def test_a_quoted_think_tag_is_kept(server: ModelServer, answer: str) -> None:
    server.script.append(chat_reply(answer))
    assert ChatClient(server.endpoint()).complete("system", "user") == answer


@pytest.mark.parametrize(
    "reply",
    [
        chat_reply("[]", finish_reason="length"),
        chat_reply("", reasoning_content="[]", finish_reason="length"),
        chat_reply("[]", finish_reason="content_filter"),
        chat_reply("<think>Never closed []"),
        chat_reply("<think>[]</think>"),
        chat_reply(None),
        Reply({"choices": []}),
        Reply({"choices": [{"message": "text"}]}),
        error_reply(400, "the request exceeds the available context size"),
        error_reply(400, "flagged"),
    ],
)
def test_what_is_no_answer_fails_this_input_only(server: ModelServer, reply: Reply) -> None:
    server.script.append(reply)
    with pytest.raises(ModelError) as caught:
        ChatClient(server.endpoint()).complete("system", "user")
    assert not isinstance(caught.value, ModelUnavailableError)
    assert len(server.requests) == 1


def test_refused_options_are_learnt_by_all_threads(server: ModelServer) -> None:
    def refuse_options(request: Request) -> Reply | None:
        if "max_tokens" in request.body:
            return error_reply(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")
        if "temperature" in request.body:
            return error_reply(400, "'temperature' does not support 0 with this model.")
        return None

    server.intercept = refuse_options
    server.chat = lambda system, user: user
    client = ChatClient(server.endpoint(max_tokens=99))
    with ThreadPoolExecutor(4) as pool:
        assert "".join(pool.map(client.complete, "ssss", "abcd")) == "abcd"
    server.requests.clear()
    client.complete("system", "user")
    assert [request.body["max_completion_tokens"] for request in server.requests] == [99]


def test_negotiation_ends(server: ModelServer) -> None:
    server.fail(400, "max_tokens must be positive")
    with pytest.raises(ModelUnavailableError, match="max_tokens setting"):
        ChatClient(server.endpoint()).complete("system", "user")
    assert len(server.requests) == 2
