"""Posts JSON to an OpenAI-compatible server, and turns every failure into a ModelError.

The `openai` package is not used: importing it would add 0.6 s to each search with an endpoint.
"""

import json
import re
import threading
import time
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import httpx
import tenacity

from threadgraph.enrich.inference import refusals
from threadgraph.enrich.inference.failures import ModelUnavailableError, TimedOutError
from threadgraph.settings import Endpoint
from threadgraph.text import secrets

BACKOFF = tenacity.wait_exponential_jitter(multiplier=0.5, jitter=0.25)
_LONGEST_WAIT_SECONDS = 30
_CONNECT_SECONDS = 5.0
_MAX_REPLY_BYTES = 256 * 1024 * 1024
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")


class Transport:
    """One endpoint's connections. Safe to share between threads; connects on first use."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._closed = threading.Event()

    def post(self, route: str, payload: dict[str, Any], *, attempts: int = 3) -> dict[str, Any]:
        """Return the reply. Raises RefusalError when a changed request might work."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: getattr(error, "may_pass", False)),
            stop=tenacity.stop_after_attempt(attempts),
            wait=_seconds_to_wait,
            sleep=self._closed.wait,  # type: ignore[arg-type]
            reraise=True,
        )
        return retrying(self._post_once, route, json.dumps(secrets.masked_json(payload)).encode())

    def close(self) -> None:
        """Drop the connections and end any wait between attempts. Later calls fail."""
        self._closed.set()
        if client := vars(self).get("_client"):
            client.close()

    def _post_once(self, route: str, content: bytes) -> dict[str, Any]:
        endpoint = self._endpoint
        if self._closed.is_set():
            raise ModelUnavailableError(f"The client for {endpoint.address} is closed.")
        # No cause is chained below: httpx's errors can quote the URL and the headers.
        try:
            response, body = self._send(route, content)
        except (httpx.ReadTimeout, httpx.WriteTimeout, httpx.PoolTimeout):
            # This is not retried: the server may still be at work, and the caller has waited.
            raise TimedOutError(
                f"The model server at {endpoint.address} did not answer within "
                f"{endpoint.timeout:g} s. Check that it is healthy, or raise the time-out."
            ) from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, ValueError):
            raise ModelUnavailableError(
                "The model server's URL, its API key or a proxy's URL is not valid. Give a URL "
                "like http://localhost:8080/v1, and a key of one line of ASCII."
            ) from None
        except (httpx.HTTPError, OSError, RuntimeError, ImportError) as error:
            # These include a closed client, a missing CA file and an unusable proxy.
            raise ModelUnavailableError(
                f"Could not reach the model server at {endpoint.address} ({type(error).__name__}). "
                "Start it, or check the URL and any proxy or certificate settings.",
                may_pass=True,
            ) from None
        reply = refusals.json_object(body)
        # Some servers and gateways report a failure with status 200.
        if not response.is_success or (reply and reply.get("error")):
            retry_after = response.headers.get("retry-after", "")
            raise refusals.error_for(endpoint, response.status_code, body, retry_after)
        if reply is None:
            raise ModelUnavailableError(
                f"The server at {endpoint.address} did not answer as an OpenAI-compatible API "
                "does. Check the URL, which usually ends in /v1."
            )
        return reply

    def _send(self, route: str, content: bytes) -> tuple[httpx.Response, bytes]:
        base, mark, query = self._endpoint.api_base.strip().partition("?")
        url = f"{base.rstrip('/')}/{route}{mark}{query}"
        # httpx times each read, so a server that trickles bytes would never time out.
        deadline, body = time.monotonic() + self._endpoint.timeout, bytearray()
        with self._client.stream("POST", url, content=content) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The reply is still arriving.")
                if len(body) > _MAX_REPLY_BYTES:
                    return response, b""
        return response, bytes(body)

    @cached_property
    def _client(self) -> httpx.Client:
        key, seconds = self._endpoint.api_key.strip(), self._endpoint.timeout
        credentials = {"Authorization": f"Bearer {key}"} if key else {}
        host = urlsplit(self._endpoint.api_base.strip()).hostname or ""
        return httpx.Client(
            headers={"Content-Type": "application/json", **credentials},
            timeout=httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)),
            # Notes go only where the user said.
            follow_redirects=False,
            # An explicit transport ignores proxy variables, which must not divert local traffic.
            transport=httpx.HTTPTransport() if _LOOPBACK.fullmatch(host) else None,
        )


def _seconds_to_wait(state: tenacity.RetryCallState) -> float:
    """What the server's `Retry-After` asks for, as seconds or a date, or else the backoff."""
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        return min(float(asked), _LONGEST_WAIT_SECONDS)
    if (date := parsedate_tz(asked)) and date[0] <= 9999:
        return min(max(mktime_tz(date) - time.time(), 0), _LONGEST_WAIT_SECONDS)
    return BACKOFF(state)
