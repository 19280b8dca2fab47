"""A connection to FalkorDB that reconnects by itself, and raises our own errors."""

import re
import shutil
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import redis
from redis import exceptions as redis_errors

from threadgraph.daemon.control import DaemonClient
from threadgraph.errors import DiskFullError, EngineError
from threadgraph.storage.falkordb import plain_values, server
from threadgraph.system import address

_T = TypeVar("_T")

_FIRST_CONTACT_SECONDS = 0.3
# A cluster takes some 20 seconds to replace a primary, unless it is set to be quicker.
_RECOVERY_SECONDS = 45.0
_EMBEDDED_ATTEMPTS = 8
_LEAST_FREE_BYTES = 4 * 1024 * 1024
# This leaves a server's TIMEOUT_DEFAULT and TIMEOUT_MAX in force, but not the older TIMEOUT,
# which FalkorDB's image sets to one second: too little to load a large store.
_NO_TIMEOUT = 0
_DROPPED = (
    redis_errors.ConnectionError,
    redis_errors.TimeoutError,
    redis_errors.ClusterError,
    redis_errors.RedisClusterException,
    redis_errors.TryAgainError,
    OSError,
)
_QUEUE_FULL = "Max pending queries exceeded"
_SERVER_ADVICE = {
    "^unknown command .?graph": "is a Redis without the FalkorDB module. Check THREADGRAPH_URL.",
    "^You can.t write against": "is a replica. Put its primary in THREADGRAPH_URL.",
    "^command not allowed when used": "is out of memory. Raise its `maxmemory`.",
    r"^User \S+ has no permissions": "does not let this user do that. It needs the GRAPH commands.",
    f"^{_QUEUE_FULL}": "stays too busy to take a query. Raise its MAX_QUEUED_QUERIES.",
    "^Protocol Error": "does not answer as FalkorDB does. Check the port in THREADGRAPH_URL.",
}


class QueryError(EngineError):
    """The engine refused or abandoned a query. The message is the engine's."""


class Connection:
    """A connection to the server at `url`, or else to the store's embedded engine."""

    def __init__(self, daemon: DaemonClient, *, url: str | None, package: str | None) -> None:
        self._daemon = daemon
        self._server = server.RemoteServer(url) if url else None
        self._package = package
        self._client: Any = None
        self._identity: str | None = None
        self._has_connected = False
        self._starting = threading.Lock()
        self.address = self._server.address if self._server else ""

    @property
    def is_embedded(self) -> bool:
        return self._server is None

    def embedded_folders(self) -> tuple[Path, Path]:
        """The store's state folder, and the folder of its daemon's sockets."""
        return self._daemon.state, Path(self._daemon.start().sockets)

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
        """Run a query with FalkorDB's client. A repeatable one is resent if the link drops."""
        timeout = _NO_TIMEOUT if seconds is None else max(round(seconds * 1000), 1)

        def send(client: Any) -> Any:
            import falkordb

            selected = falkordb.Graph(client, graph)
            return (selected.query if write else selected.ro_query)(text, parameters, timeout)

        try:
            return self._call(send, repeatable=repeatable)
        except QueryError as error:
            if timeout and "exceed the TIMEOUT_MAX" in str(error):
                return self.query(graph, text, parameters, write=write, repeatable=repeatable)
            raise

    def row(
        self, graph: str, text: str, parameters: Mapping[str, Any], *, write: bool
    ) -> list[Any]:
        """The first row of a repeatable query that deals in plain values only."""
        verb = "GRAPH.QUERY" if write else "GRAPH.RO_QUERY"
        query = plain_values.with_parameters(text, parameters)
        words = (verb, graph, query, "--compact", "timeout", _NO_TIMEOUT)
        reply = self._call(lambda client: client.execute_command(*words), repeatable=True)
        return plain_values.first_row(reply)

    def command(self, graph: str, *words: str) -> Any:
        """A plain Redis command, sent to the node that holds the graph."""

        def send(client: Any) -> Any:
            if _is_cluster(client):
                client = client.get_redis_connection(client.get_node_from_key(graph))
            return client.execute_command(*words)

        return self._call(send, repeatable=True)

    def server_run(self, graph: str) -> str:
        """An id that changes when a server restarts or fails over, and so may have lost writes.

        It is empty for the embedded engine, which loses none, and if the server will not say.
        """
        if self.is_embedded:
            return ""
        try:
            return str(self.command(graph, "INFO", "server").get("run_id", ""))[:12]
        except QueryError:
            return ""

    def close(self) -> None:
        self._discard(self._client)

    def _discard(self, client: Any) -> None:
        """Drop a client, and close those of its sockets that no other thread is using."""
        if self._client is client:
            self._client = None
        nodes = (
            [n.redis_connection for n in client.get_nodes()] if _is_cluster(client) else [client]
        )
        for each in filter(None, nodes):
            each.connection_pool.disconnect(inuse_connections=False)

    def _call(self, send: Callable[[Any], _T], *, repeatable: bool) -> _T:
        """Send, and retry what may be retried. The client's own retries cannot start an engine."""
        attempt, first_failure = 0, None
        while True:
            attempt, client = attempt + 1, None
            try:
                client = self._connected()
                return send(client)
            except redis_errors.AuthenticationError as error:
                raise EngineError(
                    f"{self.address} refused the user or password. Check THREADGRAPH_URL."
                ) from error
            except _DROPPED as error:
                self._discard(client)
                first_failure = first_failure or time.monotonic()
                waited = time.monotonic() - first_failure
                may_resend = repeatable or client is None
                if not (may_resend and self._may_recover(error, attempt, waited)):
                    self._check_disk()
                    raise EngineError(self._describe_loss(error)) from error
            except redis_errors.RedisError as error:
                first_failure = first_failure or time.monotonic()
                waited = time.monotonic() - first_failure
                if not self._will_pass(error, client) or waited > _RECOVERY_SECONDS:
                    raise QueryError(self._describe_refusal(error)) from error
            time.sleep(min(0.02 * 2**attempt, 0.5))

    def _may_recover(self, error: Exception, attempt: int, waited: float) -> bool:
        if self._server is None:
            return attempt < _EMBEDDED_ATTEMPTS
        # A server that is loading or failing over is worth a wait. One that is down is not.
        if self._server.fails_over or isinstance(error, redis_errors.BusyLoadingError):
            return waited < _RECOVERY_SECONDS
        if self._has_connected:
            return waited < server.CONNECT_SECONDS
        return waited < _FIRST_CONTACT_SECONDS and not isinstance(error, redis_errors.TimeoutError)

    def _will_pass(self, error: Exception, client: Any) -> bool:
        """Whether the server turned the query away unrun, and is likely to take it soon."""
        if isinstance(error, redis_errors.ReadOnlyError):
            self._discard(client)
            return self._server is not None and self._server.fails_over
        return str(error) == _QUEUE_FULL

    def _connected(self) -> Any:
        if self._server is None:
            return self._embedded_client()
        # No lock: threads would otherwise queue up to wait for a server that is down.
        client = self._client = self._client or self._server.connect()
        self._has_connected = True
        return client

    def _embedded_client(self) -> Any:
        with self._starting:
            state, client = str(self._daemon.state), self._client
            # An engine outlives its deleted folder for a moment, and must not be written to.
            if client is None or self._identity != address.identity(state):
                self._discard(client)
                path = self._daemon.engine_socket(self._package)
                self.address, self._identity = f"unix://{path}", address.identity(state)
                client = self._client = redis.Redis(unix_socket_path=path, **server.CLIENT_OPTIONS)
            return client

    def _check_disk(self) -> None:
        """Report a full disk. The engine exits when it cannot write its log, and cannot say why."""
        state = self._daemon.state
        if (
            self.is_embedded
            and state.exists()
            and shutil.disk_usage(state).free < _LEAST_FREE_BYTES
        ):
            raise DiskFullError(f"The disk that holds {state} is full. Free some space.")

    def _describe_loss(self, error: Exception) -> str:
        if self.is_embedded:
            return (
                "The embedded engine stopped during a query, and starts again with the next "
                f"command. Its log is {self._daemon.state / 'engine.log'}."
            )
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            advice = "Use the host that its certificate names, and add ?ssl_ca_certs=FILE to "
            advice += "THREADGRAPH_URL if a private authority signed it."
        elif self._has_connected:
            advice = "If you were writing, that may have been saved: read before you repeat it."
        else:
            advice = "Start the server, or correct THREADGRAPH_URL (rediss:// is for TLS)."
        return f"Cannot reach FalkorDB at {self.address}: {str(error).rstrip('.')}. {advice}"

    def _describe_refusal(self, error: Exception) -> str:
        if "No space left" in str(error):
            return "The engine's disk is full, so nothing was saved. Free some space and try again."
        for sign, advice in _SERVER_ADVICE.items():
            if not self.is_embedded and re.search(sign, str(error), re.IGNORECASE):
                return f"{self.address} {advice}"
        return str(error)


def _is_cluster(client: object) -> bool:
    return isinstance(client, redis.RedisCluster)
