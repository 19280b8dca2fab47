"""A query's parameters and a row's values, for the plain JSON types that templates deal in.

FalkorDB's client does both, but makes an import half as slow again: see benchmarks/encoding.py.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

_NULL, _STRING, _INTEGER, _BOOLEAN, _DOUBLE, _ARRAY, _MAP = 1, 2, 3, 4, 5, 6, 10


def with_parameters(text: str, parameters: Mapping[str, Any]) -> str:
    pairs = (f"{_name(name)}={_literal(value)}" for name, value in parameters.items())
    return f"CYPHER {' '.join(pairs)} {text}" if parameters else text


def first_row(reply: list[Any]) -> list[Any]:
    """The first row of a compact reply. It is empty if the query returned nothing."""
    return _values(reply[1][0]) if len(reply) == 3 and reply[1] else []


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{_name(k)}:{_literal(v)}" for k, v in value.items()]) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_literal, value)) + "]"
    if value is None:
        return "null"
    raise TypeError(f"a {type(value).__name__} cannot be a query's parameter")


@lru_cache(maxsize=1024)
def _name(name: str) -> str:
    if not name.isidentifier():
        raise TypeError(f"{name!r} cannot be a key in a query's parameter")
    return f"`{name}`"


def _values(cells: list[list[Any]]) -> list[Any]:
    return [value if kind in (_STRING, _INTEGER) else _other(kind, value) for kind, value in cells]


def _other(kind: int, value: Any) -> Any:
    if kind == _ARRAY:
        return _values(value)
    if kind == _NULL:
        return None
    if kind == _MAP:
        return dict(zip(value[::2], _values(value[1::2]), strict=True))
    if kind in (_BOOLEAN, _DOUBLE):
        return value == "true" if kind == _BOOLEAN else float(value)
    raise TypeError(f"a template returned a value of the engine's type {kind}")
