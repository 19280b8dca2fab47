import socket
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
import tenacity

from tests.model_server import ModelServer, Reply, Request, error_reply
from threadgraph.enrich.inference import transport
from threadgraph.enrich.inference.chat import ChatClient
from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.enrich.inference.transport import Transport
from threadgraph.errors import ModelError
from threadgraph.settings import Endpoint

KEY = "key-that-must-stay-hidden"
NOTE = "note that must stay hidden"


def ask(endpoint: Endpoint) -> str:
    return ChatClient(endpoint).complete("Be brief.", NOTE)


def test_key_is_a_bearer_token_and_optional(server: ModelServer) -> None:
    ask(server.endpoint(api_key=f"{KEY}\n"))
    ask(server.endpoint())
    sent = [request.headers.get("authorization") for request in server.requests]
    assert sent == [f"Bearer {KEY}", None]


@pytest.mark.parametrize("status", [408, 429, 500, 502, 503])
def test_passing_failures_are_retried(server: ModelServer, status: int) -> None:
    server.fail(status, times=2)
    assert ask(server.endpoint()) == "A summary."


@pytest.mark.parametrize(
    ("status", "message", "requests"),
    [
        (503, "loading", 3),
        (500, "crashed", 3),
        (429, "too many tokens a minute", 3),
        (401, "no", 1),
        (404, "no", 1),
        (501, "no", 1),
        (400, "model 'fake' not found", 1),
        (200, "unexpected endpoint", 1),
    ],
)
def test_lasting_failures_mean_unavailable(
    server: ModelServer, status: int, message: str, requests: int
) -> None:
    server.fail(status, message)
    with pytest.raises(ModelUnavailableError, match=f"HTTP {status}"):
        ask(server.endpoint())
    assert len(server.requests) == requests


@pytest.mark.parametrize("status", [200, 400, 401, 413, 500])
@pytest.mark.parametrize("key", [KEY, f"{KEY}\nx", f"{KEY}é"])
def test_errors_hold_neither_key_nor_text(server: ModelServer, status: int, key: str) -> None:
    server.fail(status, f"bad: {KEY} {NOTE}")
    with pytest.raises(ModelError) as caught:
        ask(server.endpoint(api_key=key))
    assert "stay" not in "".join(traceback.format_exception(caught.value))


def test_secrets_in_the_url_stay_out_of_the_name(server: ModelServer) -> None:
    url = server.url.replace("//", f"//me:{KEY}@") + f"/?key={KEY}"
    client = ChatClient(server.endpoint(api_base=url))
    client.complete("", NOTE)
    assert client.name == f"fake@{server.url}"
    assert server.requests[0].path == f"/v1/chat/completions?key={KEY}"


def test_redirects_are_not_followed(server: ModelServer) -> None:
    with ModelServer() as other:
        server.script.append(Reply({}, 307, {"Location": f"{other.url}/chat/completions"}))
        with pytest.raises(ModelUnavailableError, match="redirect"):
            ask(server.endpoint())
    assert not other.requests


def test_local_traffic_skips_a_proxy(server: ModelServer, monkeypatch: pytest.MonkeyPatch) -> None:
    with ModelServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        ask(server.endpoint())
    assert not proxy.requests


def test_a_hanging_server_times_out(server: ModelServer) -> None:
    server.hang()
    with pytest.raises(ModelUnavailableError, match="did not answer within"):
        ask(server.endpoint(timeout=0.2))


def test_a_server_that_is_down(server: ModelServer) -> None:
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}/v1"
        with pytest.raises(ModelUnavailableError, match="Could not reach"):
            ask(server.endpoint(api_base=url))


@pytest.mark.parametrize("url", ["", "no-scheme/v1", "http://[broken/v1"])
def test_an_invalid_url(url: str) -> None:
    with pytest.raises(ModelUnavailableError, match="not valid"):
        ask(Endpoint(api_base=url, model="fake"))


@pytest.mark.parametrize("body", [b"<html>", b"[]", b""])
def test_a_reply_from_something_else(server: ModelServer, body: bytes) -> None:
    server.script.append(Reply(body))
    with pytest.raises(ModelUnavailableError, match="OpenAI-compatible"):
        ask(server.endpoint())


def in_hours(hours: int) -> str:
    return format_datetime(datetime.now(UTC) + timedelta(hours=hours), usegmt=True)


@pytest.mark.parametrize(
    ("retry_after", "seconds"),
    [("7", 7), ("0.5", 0.5), ("86400", 30), (in_hours(9), 30), (in_hours(-9), 0)]
    + [(nonsense, 2) for nonsense in (None, "soon", "nan", "1 Jan 99999 00:00:00 GMT")],
    ids=range(9),
)
def test_retry_after_sets_the_wait(
    server: ModelServer, monkeypatch: pytest.MonkeyPatch, retry_after: str | None, seconds: float
) -> None:
    waits: list[float] = []
    client = Transport(server.endpoint())
    monkeypatch.setattr(transport, "BACKOFF", tenacity.wait_fixed(2))
    monkeypatch.setattr(client._closed, "wait", waits.append)
    server.fail(429, times=1, retry_after=retry_after)
    client.post("embeddings", {"input": ["text"]})
    assert waits == [seconds]


def test_a_credential_is_masked_in_every_attempt(server: ModelServer) -> None:
    token = "ghp_" + "x7Kq2Lm9Zr4Tb8Vn1Wc5Yd3Hf6Js0Pg2Ue7A"
    server.fail(503, times=1)
    Transport(server.endpoint()).post("embeddings", {"input": [f"Use {token} to push."]})
    assert [token in text for text in server.embedded] == [False, False]


def test_closing_ends_the_retries(server: ModelServer) -> None:
    client = ChatClient(server.endpoint(timeout=0.5))

    def close_and_refuse(request: Request) -> Reply:
        client.close()
        return error_reply(429, retry_after="30")

    server.intercept = close_and_refuse
    with pytest.raises(ModelUnavailableError):
        client.complete("", NOTE)
    assert len(server.requests) == 1
