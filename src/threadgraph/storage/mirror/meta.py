"""meta.json: a projection of the thread that survives a union merge."""

import json
from dataclasses import dataclass
from itertools import filterfalse
from typing import Any

from threadgraph.domain import records
from threadgraph.domain.fold import ThreadState
from threadgraph.domain.records import Line
from threadgraph.storage.mirror import conflicts, jsonl
from threadgraph.storage.mirror.quarantine import TOO_DEEP, Quarantined, damage
from threadgraph.text import decoding
from threadgraph.values import ids, limits

_STAMP = "projected"
DERIVED_KEYS = frozenset({"id", "type", "topic", "entry_count", "last_updated", _STAMP})


@dataclass(frozen=True, slots=True)
class Meta:
    """One version of a meta.json. A merged file holds several."""

    path: str
    values: Line
    stamps: frozenset[str] = frozenset()

    def is_ours(self, key: str) -> bool:
        """Whether this value is still the one that we projected."""
        return _stamp(key, self.values.get(key)) in self.stamps


def render(state: ThreadState) -> bytes:
    """One key a line and a constant last key keep it valid JSON when git unites two versions."""
    summary = state.summary()
    values = {
        "title": state.title,
        "status": state.status,
        "ball": state.ball,
        "created": state.created,
        "summary": summary.line["summary"] if summary else "",
    }
    values |= {
        key: state.values[key] for key in sorted(state.values.keys() - values - DERIVED_KEYS)
    }
    values["last_updated"] = state.last_updated
    whole = {
        "id": f"thread:{state.topic}",
        "topic": state.topic,
        **values,
        "entry_count": state.entry_count,
        _STAMP: " ".join(_stamp(key, value) for key, value in values.items()),
        "type": "thread",
    }
    lines = (f"  {records.encode(key)}: {records.encode(value)}" for key, value in whole.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def parse(path: str, data: bytes, quarantined: list[Quarantined]) -> list[Meta]:
    text = decoding.decode(data)
    if first_bad_line := decoding.first_bad_line(data):
        quarantined.append(damage(path, first_bad_line, "is not valid UTF-8", data))
        return []
    if not text.strip():
        return []
    try:
        lines = text.split("\n")
        sides = conflicts.sides_of(lines, conflicts.hunks_in(lines))
        # Markers are left where a conflict was committed and then conflicted again.
        unmarked = ("\n".join(filterfalse(conflicts.is_marker, side)) for side in sides)
        pairs = [pair for side in unmarked for pair in _pairs_in(side)]
    except (ValueError, RecursionError) as error:
        reason = "is not a JSON object" if isinstance(error, ValueError) else TOO_DEEP
        quarantined.append(damage(path, getattr(error, "lineno", 1), reason, data))
        return []
    if limits.depth_of([value for _, value in pairs]) > limits.JSON_DEPTH:
        quarantined.append(damage(path, 1, TOO_DEEP, data))
        return []
    stamps = frozenset(word for key, value in pairs if key == _STAMP for word in str(value).split())
    return [Meta(path, jsonl.storable(values), stamps) for values in _versions(pairs)]


def _versions(pairs: list[tuple[str, Any]]) -> list[Line]:
    """Each merge can repeat a key, so there may be values between its first and its last."""
    first, last = dict(reversed(pairs)), dict(pairs)
    between = [
        {"last_updated": first.get("last_updated"), key: value}
        for key, value in pairs
        if key not in DERIVED_KEYS and value not in (first[key], last[key])
    ]
    return [*([first] if first != last else []), *between, last]


def _pairs_in(text: str) -> list[tuple[str, Any]]:
    try:
        return _top_level_pairs(text)
    except ValueError as error:
        # A merge can leave two compact objects, or a missing comma between two sides.
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        try:
            if all(line.startswith("{") for line in lines):
                return [pair for line in lines for pair in _top_level_pairs(line)]
            return _top_level_pairs("\n".join(map(_with_comma, lines, [*lines[1:], "}"])))
        except ValueError:
            raise error from None


def _with_comma(line: str, following: str) -> str:
    bare = line.removesuffix(",")
    return bare if bare.endswith(("{", "[")) or following.startswith(("}", "]")) else f"{bare},"


def _top_level_pairs(text: str) -> list[tuple[str, Any]]:
    objects: list[list[tuple[str, Any]]] = []

    def remember(pairs: list[tuple[str, Any]]) -> Line:
        objects.append(pairs)
        return dict(pairs)

    if not isinstance(json.loads(text, object_pairs_hook=remember), dict):
        raise ValueError
    return objects[-1]


def _stamp(key: str, value: Any) -> str:
    return ids.digest(key, value)[:6]
