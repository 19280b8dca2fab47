"""One tenant's graph: its schema, and running templates on it.

Every template returns at most one row and collects its results into it, because a server whose
RESULTSET_SIZE is set cuts longer results without a word. Every write template is idempotent,
because a query is sent again after a lost connection.
"""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from threadgraph.domain import routes
from threadgraph.errors import EngineError, FormatError
from threadgraph.storage.falkordb import templates
from threadgraph.storage.falkordb.connection import Connection, QueryError
from threadgraph.values import ids
from threadgraph.values.batching import batches

_INDEX_WAIT_SECONDS = _REWRITE_SECONDS = 600


class Head(NamedTuple):
    graph_id: str
    epoch: str
    """An id that changes when anything is removed or lost, which revisions do not show."""
    revision: int
    schema: int
    tasks: int
    """How many commits have post-commit tasks left."""
    unmirrored: list[str]
    """Topics whose last write from this checkout may not have reached the mirror."""
    sources: str
    """JSON that says how far each local source has been read."""
    routes: str
    reroute_at: int
    """The revision of a commit that changed which thread shows a record, until all follow it."""


class GraphCounts(NamedTuple):
    nodes: Counter[str]
    """How many nodes have each label."""
    edges: Counter[str]
    """How many edges have each type."""


def in_steps(row: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """New properties for a node, as maps to apply in turn: the values, then each removal alone.

    On 4.16, one SET that removes two properties can keep one of them and drop another.
    """
    values = {name: value for name, value in row.items() if value is not None}
    return [values, *({name: None} for name in row if name not in values)]


class Graph:
    def __init__(self, connection: Connection, name: str, checkout: str, schema: int) -> None:
        self.connection = connection
        self.name = name
        self.checkout = checkout
        self.server_run = ""
        """The server's run. This, the epoch and the routes are as the last `head` found them."""
        self.epoch = ""
        self.routes = routes.Routes()
        self.schema = schema
        """The newest schema that this version knows."""

    # The four ways to run a template. Only this package calls them.

    def row(self, template: str, /, **parameters: Any) -> list[Any]:
        """The result of a read, or an empty list if it has none."""
        return self.connection.row(self.name, templates.text(template), parameters, write=False)

    def value(self, template: str, /, **parameters: Any) -> Any:
        return self.row(template, **parameters)[0]

    def in_batches(self, template: str, size: int, /, **parameters: Any) -> Iterator[Any]:
        """The items of a read that is run once for each batch of its first parameter."""
        name, items = next(iter(parameters.items()))
        for batch in batches(list(items), size):
            yield from self.value(template, **parameters | {name: batch})

    def write(self, template: str, label: str = "", /, **parameters: Any) -> list[Any]:
        """`label` fills the template's slot of that name, as a label cannot be a parameter."""
        query = templates.text(template).replace("/*label*/", label and f":{label}")
        return self.connection.row(self.name, query, parameters, write=True)

    def head(self) -> Head:
        """Read the graph's counters and pending work. A missing or deleted graph is created."""
        run = self.server_run = self.connection.server_run(self.name)
        try:
            row = self.row("schema/head", checkout=self.checkout)
        except QueryError as error:
            if "empty key" not in str(error):
                raise
            row = []
        if not row:
            self._create()
            row = self.row("schema/head", checkout=self.checkout)
        head = Head(*row)
        if head.schema > self.schema:
            raise FormatError(
                f"The graph has schema {head.schema}, newer than the {self.schema} that this "
                "version reads. Upgrade Threadgraph. Nothing was changed."
            )
        self.epoch, self.routes = head.epoch + run, routes.decode(head.routes)
        return head._replace(epoch=self.epoch)

    def create_indexes(self) -> None:
        for statement in templates.statements("schema/indexes"):
            try:
                self.connection.row(self.name, statement, {}, write=True)
            except QueryError as error:
                if "already indexed" not in str(error):
                    raise
        deadline = time.monotonic() + _INDEX_WAIT_SECONDS
        while any(status != "OPERATIONAL" for *_, status in self.value("schema/index_status")):
            if time.monotonic() > deadline:
                raise EngineError("The graph's indexes are still being built. Try again later.")
            time.sleep(0.002)

    def command(self, *words: str) -> Any:
        return self.connection.command(self.name, *words)

    def engine_version(self) -> str:
        with contextlib.suppress(QueryError):
            for module in map(_by_name, self.command("MODULE", "LIST")):
                if module["name"] == "graph":
                    number = module["ver"]
                    return f"{number // 10000}.{number // 100 % 100}.{number % 100}"
        return "unknown"

    def counts(self) -> GraphCounts:
        return GraphCounts(*map(Counter, self.row("threads/counts")))

    def note_schema(self, schema: int) -> None:
        self.write("schema/note_schema", schema=schema)

    def delete(self) -> None:
        with contextlib.suppress(QueryError):  # There may be none.
            self.command("GRAPH.DELETE", self.name)

    def new_epoch(self) -> str:
        """Invalidate every cache, in every checkout."""
        self.write("sync/new_epoch", epoch=(epoch := ids.new_id()))
        return epoch

    def server_settings(self, *names: str) -> dict[str, str]:
        """Some of the server's settings. There are none if it refuses, as managed ones do."""
        try:
            return _by_name(self.command("CONFIG", "GET", *names))
        except EngineError:
            return {}

    def shorten_log(self) -> None:
        """Have the embedded engine replace its log by a snapshot, which loads far faster."""
        if self.connection.is_embedded:
            with contextlib.suppress(QueryError):
                self.command("BGREWRITEAOF")

    def rewrite_log(self) -> bool:
        """Have the engine replace its log by a snapshot, and wait. False if a server will not.

        One with no log may keep a snapshot of its own, with the text in it.
        """

        def wait_until_quiet() -> dict[str, str]:
            deadline = time.monotonic() + _REWRITE_SECONDS
            while True:
                status = self.connection.info(self.name, "persistence")
                if status["aof_rewrite_in_progress"] == status["aof_rewrite_scheduled"] == "0":
                    return status
                if time.monotonic() > deadline:
                    raise EngineError("The engine is still rewriting its log.")
                time.sleep(0.01)

        try:
            # A rewrite that began before the removal still has the text.
            if has_a_log := wait_until_quiet()["aof_enabled"] == "1":
                self.command("BGREWRITEAOF")
            self.command("GRAPH.SLOWLOG", self.name, "RESET")
            return has_a_log and wait_until_quiet()["aof_last_bgrewrite_status"] == "ok"
        except EngineError:
            return False

    def _create(self) -> None:
        self.create_indexes()
        versions = {"schema": self.schema, "engine": self.engine_version()}
        self.write("schema/create_store", id=ids.new_id(), **versions)
        self.shorten_log()


def _by_name(names_and_values: list[Any]) -> dict[str, Any]:
    return dict(zip(names_and_values[::2], names_and_values[1::2], strict=True))
