"""A connection to FalkorDB that mends itself, and whose errors are ours."""

import re
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import urlsplit

from falkordb import FalkorDB
from redis import exceptions as redis_errors
from redis.backoff import NoBackoff
from redis.retry import Retry

from threadgraph.engine import address
from threadgraph.engine.control import ResidentLink
from threadgraph.errors import EngineError, InputError

_T = TypeVar("_T")

_CONNECT_SECONDS = 3.0
_REPLY_SECONDS = 120.0
_RECOVERY_SECONDS = 20.0
_EMBEDDED_ATTEMPTS = 8
_DROPPED = (
    redis_errors.ConnectionError,
    redis_errors.TimeoutError,
    redis_errors.ClusterError,
    redis_errors.RedisClusterException,
    redis_errors.TryAgainError,
    redis_errors.ReadOnlyError,
    OSError,
)


class QueryError(EngineError):
    """The engine refused or abandoned a query. The message is the engine's."""


class Connection:
    """To the server at `url`, or else to the store's embedded engine."""

    def __init__(self, resident: ResidentLink, *, url: str | None, package: str | None) -> None:
        self._resident = resident
        self._url = url
        self._package = package
        self._client: Any = None
        self._identity: str | None = None
        self._has_connected = False
        self._patience = 0.0
        self._connecting = threading.Lock()
        self.address = without_credentials(url) if url else ""

    @property
    def is_embedded(self) -> bool:
        return self._url is None

    def query(
        self,
        graph: str,
        text: str,
        parameters: Mapping[str, Any],
        *,
        write: bool = False,
        seconds: float | None = None,
        repeatable: bool = True,
    ) -> Any:
        """A repeatable query is sent again after a lost connection, so it must be idempotent."""
        timeout = None if seconds is None else max(round(seconds * 1000), 1)

        def send(client: Any) -> Any:
            selected = client.select_graph(graph)
            return (selected.query if write else selected.ro_query)(text, parameters, timeout)

        return self._call(send, repeatable=repeatable)

    def command(self, graph: str, *words: str) -> Any:
        """A plain Redis command, sent to the node that holds the graph."""

        def send(client: Any) -> Any:
            redis = client.connection
            if hasattr(redis, "get_node_from_key"):
                redis = redis.get_redis_connection(redis.get_node_from_key(graph))
            return redis.execute_command(*words)

        return self._call(send, repeatable=True)

    def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            client.close()
            if pool := getattr(client.connection, "connection_pool", None):
                pool.disconnect(inuse_connections=False)

    def _call(self, send: Callable[[Any], _T], *, repeatable: bool) -> _T:
        started, attempt = time.monotonic(), 0
        while True:
            attempt += 1
            try:
                return send(self._connected())
            except redis_errors.AuthenticationError as error:
                raise EngineError(
                    f"{self.address} refused the user or password. Check THREADGRAPH_URL."
                ) from error
            except _DROPPED as error:
                was_cluster = hasattr(getattr(self._client, "connection", None), "get_nodes")
                self.close()
                if not repeatable or not self._may_recover(error, attempt, started, was_cluster):
                    raise EngineError(self._describe_loss(error)) from error
                time.sleep(min(0.02 * 2**attempt, 0.5))
            except redis_errors.RedisError as error:
                raise QueryError(self._describe_refusal(error)) from error

    def _may_recover(self, error: Exception, attempt: int, started: float, cluster: bool) -> bool:
        if self.is_embedded:
            return attempt < _EMBEDDED_ATTEMPTS
        # A server that is loading or failing over is worth a wait. One that is down is not.
        if cluster or isinstance(error, redis_errors.BusyLoadingError):
            self._patience = _RECOVERY_SECONDS
        elif attempt == 1:
            self._patience = _CONNECT_SECONDS if self._has_connected else 0.3
        return time.monotonic() - started < self._patience

    def _connected(self) -> Any:
        with self._connecting:
            state = str(self._resident.state)
            # An engine outlives its deleted folder for a moment, and must not be written to.
            if self.is_embedded and self._identity != address.identity(state):
                self.close()
            if self._client is None:
                self._client = self._connect()
                self._identity, self._has_connected = address.identity(state), True
            return self._client

    def _connect(self) -> Any:
        options = {"retry": Retry(NoBackoff(), 0), "socket_connect_timeout": _CONNECT_SECONDS}
        if self._url is None:
            path = self._resident.engine_socket(self._package)
            self.address = f"unix://{path}"
            return FalkorDB(unix_socket_path=path, **options)
        try:
            return FalkorDB.from_url(
                self._url, protocol=2, socket_timeout=_REPLY_SECONDS, **options
            )
        except (ValueError, TypeError) as error:
            raise InputError(
                "THREADGRAPH_URL is not a usable address. Use redis://[:password@]host:port, "
                "rediss:// for TLS, or unix:///path."
            ) from error

    def _describe_loss(self, error: Exception) -> str:
        if self.is_embedded:
            return (
                "The embedded engine stopped during a query, and starts again with the next "
                f"command. Its log is {self._resident.state / 'engine.log'}."
            )
        return (
            f"Cannot reach FalkorDB at {self.address}: {str(error).rstrip('.')}. "
            "Start the server, or correct THREADGRAPH_URL."
        )

    def _describe_refusal(self, error: Exception) -> str:
        if re.match(r"unknown command .?graph\.", str(error), re.IGNORECASE):
            return f"{self.address} is a Redis without the FalkorDB module. Check THREADGRAPH_URL."
        if "No space left" in str(error):
            return "The engine's disk is full, so nothing was saved. Free some space and try again."
        return str(error)


def without_credentials(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return "THREADGRAPH_URL"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
