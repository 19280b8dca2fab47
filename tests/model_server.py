"""A fake OpenAI-compatible server on a loopback port.

    with ModelServer(dimensions=64, chat=lambda system, user: "A summary.") as server:
        server.fail(503, times=2)
        ChatClient(server.endpoint()).complete("Be brief.", "Hello")

Every attribute can be changed while it runs.
"""

import hashlib
import json
import re
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from threadgraph.settings import Endpoint


@dataclass(frozen=True)
class Request:
    """What a client sent. Header names are in lower case."""

    path: str
    headers: dict[str, str]
    body: dict[str, Any]

    @property
    def inputs(self) -> list[str]:
        """The texts of an embedding request, and none for a chat request."""
        texts = self.body.get("input", [])
        return [texts] if isinstance(texts, str) else texts


@dataclass(frozen=True)
class Reply:
    """What to send back: bytes as they are, anything else as JSON."""

    body: Any
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def error_reply(status: int, message: str = "failed", *, retry_after: str | None = None) -> Reply:
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    return Reply({"error": {"message": message}}, status, headers)


def chat_reply(content: Any, *, finish_reason: str = "stop", **message: Any) -> Reply:
    message = {"role": "assistant", "content": content, **message}
    return Reply({"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]})


def bag_of_words(text: str, dimensions: int, seed: str = "") -> list[float]:
    """Count words in hashed buckets. Another seed is another model of the same size."""
    vector = [0.0] * dimensions
    for word in re.findall(r"\w+", text.lower()) or [""]:
        digest = hashlib.sha256(f"{seed}:{word}".encode()).digest()
        vector[int.from_bytes(digest[:4]) % dimensions] += 1.0
    return vector


@dataclass(kw_only=True)
class ModelServer:
    """Answers from `script` first, then from `intercept`, then as a working server would."""

    dimensions: int = 64
    seed: str = ""
    chat: Callable[[str, str], str | Reply] = lambda system, user: "A summary."
    api_key: str | None = None
    max_batch: int | None = None
    max_characters: int | None = None
    too_long_status: int = 500
    truncates_silently: bool = False
    intercept: Callable[[Request], Reply | None] = lambda request: None
    script: deque[Reply] = field(default_factory=deque)
    requests: list[Request] = field(default_factory=list)

    def __enter__(self) -> Self:
        self._answering = threading.Event()
        self._answering.set()
        self._http = _Listener(self)
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._http.stopped = True
        self._answering.set()
        self._http.shutdown()
        self._http.server_close()

    def endpoint(self, **settings: Any) -> Endpoint:
        return Endpoint(**{"api_base": self.url, "model": "fake", **settings})

    @property
    def embedded(self) -> list[str]:
        """Every text sent for embedding, refused or not."""
        return [text for request in self.requests for text in request.inputs]

    def fail(
        self,
        status: int,
        message: str = "failed",
        *,
        times: int | None = None,
        retry_after: str | None = None,
    ) -> None:
        """Fail the next requests, or with no count every one until `recover`."""
        reply = error_reply(status, message, retry_after=retry_after)
        if times is None:
            self.intercept = lambda request: reply
        else:
            self.script.extend([reply] * times)

    def hang(self) -> None:
        """Record requests and hold their answers until `recover`."""
        self._answering.clear()

    def recover(self) -> None:
        self.script.clear()
        self.intercept = lambda request: None
        self._answering.set()

    def answer(self, request: Request) -> Reply:
        self.requests.append(request)
        self._answering.wait()
        with suppress(IndexError):
            return self.script.popleft()
        if reply := self.intercept(request):
            return reply
        if self.api_key and request.headers.get("authorization") != f"Bearer {self.api_key}":
            return error_reply(401, f"Incorrect API key: {request.headers.get('authorization')}")
        route = request.path.partition("?")[0]
        if route == "/v1/embeddings":
            return self._embeddings(request.inputs)
        if route == "/v1/chat/completions":
            said = {message["role"]: message["content"] for message in request.body["messages"]}
            answer = self.chat(said.get("system", ""), said.get("user", ""))
            return answer if isinstance(answer, Reply) else chat_reply(answer)
        return error_reply(404, "no such route")

    def _embeddings(self, texts: list[str]) -> Reply:
        if not all(texts):
            return error_reply(400, "input cannot be an empty string")
        if self.max_batch and len(texts) > self.max_batch:
            return error_reply(422, f"batch size {len(texts)} > maximum {self.max_batch}")
        read = [text[: self.max_characters] for text in texts]
        if read != texts and not self.truncates_silently:
            return error_reply(self.too_long_status, "input is too large to process")
        vectors = [bag_of_words(text, self.dimensions, self.seed) for text in read]
        return Reply({"data": [{"index": n, "embedding": v} for n, v in enumerate(vectors)]})


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, model: ModelServer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = model
        self.stopped = False


class _Handler(BaseHTTPRequestHandler):
    server: _Listener
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # A client that timed out has hung up.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        if self.server.stopped:  # A kept-alive connection outlives the listener.
            self.close_connection = True
            return
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.model.answer(Request(self.path, headers, json.loads(content or "{}")))
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_HEAD = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """Keep test output clean."""
