"""A FalkorDB server, cluster or Sentinel that is named by a URL, and getting a client for it."""

import contextlib
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import redis
from redis import exceptions as redis_errors
from redis.backoff import NoBackoff
from redis.cluster import RedisCluster
from redis.connection import parse_url
from redis.retry import Retry

from threadgraph.errors import InputError

CONNECT_SECONDS = 3.0
_CLIENT_OPTIONS: dict[str, Any] = {
    "decode_responses": True,
    "protocol": 2,
    "socket_connect_timeout": CONNECT_SECONDS,
    # The client's own default would give up on a reply after five seconds.
    "socket_timeout": None,
    # Each thread holds at most one, and past the limit a call would fail instead of waiting.
    "max_connections": 2**16,
    # Only the caller knows whether a query may be sent twice.
    "retry": Retry(NoBackoff(), 0),
}
_REPLY_SECONDS = 120.0
_USUAL_PORT = 6379
_FORMS = (
    "Use redis://[[user]:password@]host[:port], rediss:// for TLS, or unix:///path, "
    "and percent-encode any of @ : / ? # % [ ] in the password."
)


class RemoteServer:
    def __init__(self, url: str) -> None:
        self._url = re.sub(r"^falkor(s?)://", r"redis\1://", url, flags=re.IGNORECASE)
        self._cluster_nodes: list[dict[str, Any]] = []
        self.fails_over = False
        """Whether the last try to connect met a cluster or a Sentinel, which heal themselves."""

    @property
    def address(self) -> str:
        """The address to show in messages. It has no password, even if the URL is malformed."""
        try:
            _places(self._url)
        except InputError:
            return "THREADGRAPH_URL"
        parts = urlsplit(self._url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def connect(self) -> Any:
        """Get a client from the first host that answers: the URL's, then the cluster's others."""
        named = _places(self._url)
        others = [named[0] | node for node in self._cluster_nodes]
        failures = []
        for place in named + [each for each in others if each not in named]:
            try:
                mode = _greet(place)
            except redis_errors.AuthenticationError:
                raise
            except (redis_errors.ConnectionError, redis_errors.TimeoutError) as error:
                failures.append(error)
                continue
            self.fails_over = mode != "standalone"
            return self._client(mode, _CLIENT_OPTIONS | {"socket_timeout": _REPLY_SECONDS} | place)
        self.fails_over = False
        raise failures[0]

    def _client(self, mode: str, options: dict[str, Any]) -> Any:
        if mode == "cluster":
            return self._cluster_client(options)
        pool = redis.ConnectionPool(**options)
        if mode == "sentinel":
            from falkordb import FalkorDB

            return FalkorDB(connection_pool=pool).connection
        return redis.Redis(connection_pool=pool)

    def _cluster_client(self, options: dict[str, Any]) -> Any:
        """A client for a cluster. FalkorDB's own would lose the TLS and time-out options."""
        if options.pop("db", 0):
            raise InputError("A cluster has only database 0. Take the number off THREADGRAPH_URL.")
        cluster: Any = RedisCluster(
            ssl=options.pop("connection_class", None) is redis.SSLConnection,
            require_full_coverage=False,
            **options,
        )
        self._cluster_nodes = [{"host": n.host, "port": n.port} for n in cluster.get_nodes()]
        return cluster


def _places(url: str) -> list[dict[str, Any]]:
    """The connection options for each of the URL's hosts, which commas separate."""
    options_of: Callable[[str], dict[str, Any]] = parse_url
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme == "unix" and parts.path and not parts.hostname:
            return [options_of(url)]
        user, at, hosts = parts.netloc.rpartition("@")
        urls = [parts._replace(netloc=user + at + host).geturl() for host in hosts.split(",")]
        places = [{"port": _USUAL_PORT} | options_of(each) for each in urls]
        # A bare / ? or # in a password ends the host early, and the rest reads as something else.
        is_misread = "@" in parts.query + parts.fragment or not re.fullmatch(r"/?\d*", parts.path)
        if not is_misread and all("host" in place for place in places):
            return places
    raise InputError(f"THREADGRAPH_URL is not a usable address. {_FORMS}")


def _greet(place: dict[str, Any]) -> str:
    """What kind of server this is. One that accepts and then says nothing fails quickly here."""
    options = _CLIENT_OPTIONS | place
    options["socket_timeout"] = options["socket_connect_timeout"]
    try:
        pool = redis.ConnectionPool(**options)
        with redis.Redis.from_pool(pool) as client:
            words = client.execute_command("HELLO", 2)
    except (TypeError, ValueError) as error:
        raise InputError(
            "THREADGRAPH_URL has an option after its ? that this kind of address does not take."
        ) from error
    return str(dict(zip(words[::2], words[1::2], strict=True))["mode"])
