"""Posts JSON to an OpenAI-compatible server, and turns every failure into a ModelError."""

from __future__ import annotations

import json
import re
import threading
import time
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from threadgraph.domain import secrets
from threadgraph.domain.endpoints import Endpoint
from threadgraph.enrich.inference.backoff import retry_delay
from threadgraph.enrich.inference.failures import ModelUnavailableError, TimedOutError
from threadgraph.enrich.inference.refusals import Reason, RefusalError, diagnose
from threadgraph.errors import ModelError

if TYPE_CHECKING:
    import httpx

_CONNECT_SECONDS = 5.0
_MAX_REPLY_BYTES = 256 * 1024 * 1024
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_HEADER_SAFE = re.compile(r"[ -~]*")
_SERVER_WIDE = {Reason.UNAUTHORISED, Reason.MISSING, Reason.REDIRECTED, Reason.BUSY}


class _Reply(NamedTuple):
    status: int
    retry_after: str | None
    body: bytes


class _DisconnectedError(ModelUnavailableError):
    """The connection failed or broke, so another attempt may work."""


class Transport:
    """One endpoint's connections. Safe to share between threads; connects on first use."""

    def __init__(self, endpoint: Endpoint, *, attempts: int) -> None:
        self._endpoint = endpoint
        self._attempts = attempts
        self._client: httpx.Client | None = None
        self._client_lock = threading.Lock()
        self._closed = threading.Event()
        # Shown and stored, so without the password or query, either of which may be a secret.
        self.address = re.sub(r"[^/]*@|[?#].*", "", endpoint.api_base.strip()).rstrip("/")
        # Many servers ignore the model name, so the name alone does not identify a model.
        self.model_identity = f"{endpoint.model}@{self.address}"

    def post(self, route: str, payload: dict[str, Any], *, retry: bool = True) -> dict[str, Any]:
        """Return the reply. Raises RefusalError when a changed request might work."""
        content = json.dumps(secrets.masked_json(payload)).encode()
        attempt = 0
        while True:
            attempt += 1
            may_retry = retry and attempt < self._attempts
            try:
                reply = self._send(route, content)
            except _DisconnectedError:
                if not may_retry:
                    raise
                self._closed.wait(retry_delay(attempt, None))
                continue
            if 200 <= reply.status < 300:
                return self._parse(reply.body)
            reason = diagnose(reply.status, reply.body)
            crashed = reason is Reason.UNEXPLAINED and reply.status == 500
            if not (may_retry and (crashed or reason is Reason.BUSY)):
                raise self._failure(reason, reply.status)
            self._closed.wait(retry_delay(attempt, reply.retry_after))

    def close(self) -> None:
        """Drop the connections and end any wait between attempts. Later calls fail."""
        self._closed.set()
        with self._client_lock:
            if self._client is not None:
                self._client.close()

    def _send(self, route: str, content: bytes) -> _Reply:
        import httpx

        base, mark, query = self._endpoint.api_base.strip().partition("?")
        url = f"{base.rstrip('/')}/{route}{mark}{query}"
        # httpx times each read, so a server that trickles bytes would never time out.
        deadline = time.monotonic() + self._endpoint.timeout
        # No cause is chained below: httpx's errors can quote the URL and the headers.
        try:
            with self._open_client().stream("POST", url, content=content) as response:
                body = bytearray()
                for chunk in response.iter_bytes():
                    body += chunk
                    if time.monotonic() > deadline:
                        raise self._timed_out()
                    if len(body) > _MAX_REPLY_BYTES:
                        raise self._not_the_api()
                return _Reply(
                    response.status_code, response.headers.get("retry-after"), bytes(body)
                )
        except (httpx.ReadTimeout, httpx.WriteTimeout, httpx.PoolTimeout):
            # Not retried: the server may still be working on it, and the caller has waited.
            raise self._timed_out() from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError):
            raise ModelUnavailableError(
                "The model server's URL, or a proxy's, is not valid. "
                "Give one like http://localhost:8080/v1."
            ) from None
        except (httpx.HTTPError, OSError, RuntimeError, ImportError) as error:
            # Also a client closed by another thread, a missing CA file or an unusable proxy.
            raise _DisconnectedError(
                f"Could not reach the model server at {self.address} ({type(error).__name__}). "
                "Start it, or check the URL and any proxy or certificate settings."
            ) from None

    def _open_client(self) -> httpx.Client:
        with self._client_lock:
            if self._closed.is_set():
                raise ModelUnavailableError(
                    f"The client for {self.address} is closed. Open a new one."
                )
            if self._client is None:
                self._client = _new_client(self._endpoint)
            return self._client

    def _parse(self, body: bytes) -> dict[str, Any]:
        try:
            reply = json.loads(body.decode(errors="replace"), strict=False)
        except (ValueError, RecursionError):
            raise self._not_the_api() from None
        if not isinstance(reply, dict):
            raise self._not_the_api()
        if reply.get("error"):
            # Some servers and gateways report a failure with status 200.
            reason = diagnose(200, body)
            raise self._failure(Reason.BUSY if reason is Reason.UNEXPLAINED else reason, 200)
        return reply

    def _failure(self, reason: Reason, status: int) -> ModelError:
        message = (
            f"The server at {self.address} (model {self._endpoint.model}, HTTP {status}) "
            f"{reason.value}"
        )
        if reason in _SERVER_WIDE and (file := self._endpoint.named_in):
            message += f" The address is from {file}. A key in credentials.toml is not read."
        if reason in _SERVER_WIDE:
            return ModelUnavailableError(message)
        return RefusalError(message, reason, status)

    def _timed_out(self) -> ModelUnavailableError:
        return TimedOutError(
            f"The model server at {self.address} did not answer within "
            f"{self._endpoint.timeout:g} s. Check that it is healthy, or raise the time-out."
        )

    def _not_the_api(self) -> ModelUnavailableError:
        return ModelUnavailableError(
            f"The server at {self.address} did not answer as an OpenAI-compatible API does. "
            "Check the URL, which usually ends in /v1."
        )


def _new_client(endpoint: Endpoint) -> httpx.Client:
    import httpx

    headers = {"Content-Type": "application/json"}
    key = endpoint.api_key.strip()
    if not _HEADER_SAFE.fullmatch(key):
        raise ModelUnavailableError(
            "The API key holds a line break or a character that is not ASCII. Copy it again."
        )
    if key:
        headers["Authorization"] = f"Bearer {key}"
    host = urlsplit(endpoint.api_base.strip()).hostname or ""
    return httpx.Client(
        headers=headers,
        timeout=httpx.Timeout(endpoint.timeout, connect=min(endpoint.timeout, _CONNECT_SECONDS)),
        # Notes go only where the user said.
        follow_redirects=False,
        # An explicit transport ignores proxy variables, which must not divert local traffic.
        transport=httpx.HTTPTransport() if _LOOPBACK.fullmatch(host) else None,
    )
