"""A file of JSON values by key, which several processes may share. Deleting it loses only time."""

import contextlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from threadgraph.errors import MirrorError

_WAIT_SECONDS = 60


class Cache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        query = (
            "SELECT name, cache.value FROM json_each(?) AS asked JOIN cache ON name = asked.value"
        )
        rows = self._database.execute(query, [json.dumps([*keys])])
        return {key: json.loads(value) for key, value in rows}

    def put(self, values: Mapping[str, object]) -> None:
        with self._database:
            rows = [(key, json.dumps(value)) for key, value in values.items()]
            self._database.executemany("REPLACE INTO cache VALUES (?, ?)", rows)


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Cache]:
    try:
        path.parent.mkdir(exist_ok=True)
        with contextlib.closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS cache (name TEXT PRIMARY KEY, value TEXT)")
            yield Cache(database)
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):
            path.unlink()  # It is damaged, and the next run makes it again.
        raise MirrorError(f"Cannot use the cache {path}: {error}. Try again.") from error
