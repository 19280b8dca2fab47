"""The connection to a server, a cluster or a Sentinel, which waits out a failover."""

import re
import time
from collections.abc import Callable
from typing import Any, TypeVar

import redis
from redis import exceptions as redis_errors

from threadgraph.errors import EngineError
from threadgraph.storage.falkordb import server
from threadgraph.storage.falkordb.connection import Connection, QueryError, pause_after

_T = TypeVar("_T")

_FIRST_CONTACT_SECONDS = 0.3
# A cluster takes some 20 seconds to replace a primary, unless it is set to be quicker.
_RECOVERY_SECONDS = 45.0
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


class ServerConnection(Connection):
    def __init__(self, url: str) -> None:
        self._server = server.RemoteServer(url)
        self._client: Any = None
        self._has_connected = False
        self.address = self._server.address

    def command(self, graph: str, *words: str) -> Any:
        def send(client: Any) -> Any:
            if _is_cluster(client):
                client = client.get_redis_connection(client.get_node_from_key(graph))
            return client.execute_command(*words)

        return self._call(send, repeatable=True)

    def info(self, graph: str, section: str) -> dict[str, str]:
        return {name: str(value) for name, value in self.command(graph, "INFO", section).items()}

    def server_run(self, graph: str) -> str:
        """It is empty if the server will not say."""
        try:
            return self.info(graph, "server").get("run_id", "")[:12]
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
                if not (may_resend and self._may_recover(error, waited)):
                    raise EngineError(self._describe_loss(error)) from error
            except redis_errors.RedisError as error:
                first_failure = first_failure or time.monotonic()
                waited = time.monotonic() - first_failure
                if not self._will_pass(error, client) or waited > _RECOVERY_SECONDS:
                    raise QueryError(self._describe_refusal(error)) from error
            time.sleep(pause_after(attempt))

    def _may_recover(self, error: Exception, waited: float) -> bool:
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
            return self._server.fails_over
        return str(error) == _QUEUE_FULL

    def _connected(self) -> Any:
        # No lock: threads would otherwise queue up to wait for a server that is down.
        client = self._client = self._client or self._server.connect()
        self._has_connected = True
        return client

    def _describe_loss(self, error: Exception) -> str:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            advice = "Use the host that its certificate names, and add ?ssl_ca_certs=FILE to "
            advice += "THREADGRAPH_URL if a private authority signed it."
        elif self._has_connected:
            advice = "If you were writing, that may have been saved: read before you repeat it."
        else:
            advice = "Start the server, or correct THREADGRAPH_URL (rediss:// is for TLS)."
        return f"Cannot reach FalkorDB at {self.address}: {str(error).rstrip('.')}. {advice}"

    def _describe_refusal(self, error: Exception) -> str:
        for sign, advice in _SERVER_ADVICE.items():
            if re.search(sign, str(error), re.IGNORECASE):
                return f"{self.address} {advice}"
        return str(error)


def _is_cluster(client: object) -> bool:
    return isinstance(client, redis.RedisCluster)
