"""A connection to FalkorDB that reconnects by itself, and raises our own errors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from threadgraph.errors import EngineError
from threadgraph.storage.falkordb import plain_values

_T = TypeVar("_T")

# This leaves a server's TIMEOUT_DEFAULT and TIMEOUT_MAX in force, but not the older TIMEOUT,
# which FalkorDB's image sets to one second: too little to load a large store.
_NO_TIMEOUT = 0


class QueryError(EngineError):
    """The engine refused or abandoned a query. The message is the engine's."""

    def __init__(self, message: str) -> None:
        full = "The engine's disk is full, so nothing was saved. Free some space and try again."
        super().__init__(full if "No space left" in message else message)


class Connection(ABC):
    address = ""
    is_embedded = False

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

    @abstractmethod
    def command(self, graph: str, *words: str) -> Any:
        """A plain Redis command, sent to the node that holds the graph."""

    @abstractmethod
    def info(self, graph: str, section: str) -> dict[str, str]:
        """A section of that node's INFO."""

    @abstractmethod
    def server_run(self, graph: str) -> str:
        """An id that changes when a server restarts or fails over, and so may have lost writes."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _call(self, send: Callable[[Any], _T], *, repeatable: bool) -> _T:
        """Give `send` a client that has `execute_command`, and retry what may be retried."""


def pause_after(attempt: int) -> float:
    return float(min(0.02 * 2**attempt, 0.5))
