"""Adding our part to a client's files and taking it out again, with all else kept. Pure.

A text is None where there is no file, or should be none.
"""

import copy
import json
import re
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

NAME = "threadgraph"
Json = dict[str, Any]
_OUR_HOOK = re.compile(r"\bthreadgraph hook --client\b")
_INDENT = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)


def in_json(text: str | None, edit: Callable[[Json], None]) -> str | None:
    """Raises ValueError for what is not a JSON object of the shape that the client reads."""
    is_blank = not (text or "").strip()
    before: Json = {} if is_blank else json.loads(text or "", object_pairs_hook=_keys_once)
    after = copy.deepcopy(before)
    if not isinstance(after, dict):
        raise ValueError("it is not a JSON object")
    edit(after)
    if _without_empty(after) == _without_empty(before):
        return text
    indent = _INDENT.search(text or "")
    written = json.dumps(after, indent=indent[0] if indent else 2, ensure_ascii=False)
    ending = "\n" if is_blank or (text or "").endswith("\n") else ""
    return written + ending if after else None


def set_server(settings: Json, server: Json | None) -> None:
    """Adds our server, or only the variables that it lacks if it is there. None removes it."""
    servers = _member(settings, "mcpServers", dict)
    if server:
        present = servers.setdefault(NAME, server)
        if "env" in server and isinstance(present, dict) and "command" in present:
            present["env"] = server["env"] | _member(present, "env", dict)
    else:
        servers.pop(NAME, None)
    _drop_if_empty(settings, "mcpServers")


def set_hooks(settings: Json, wanted: Mapping[str, Json]) -> None:
    """`wanted` has our one item for each event. Any others of ours are removed."""
    hooks = _member(settings, "hooks", dict)
    for event in dict.fromkeys([*hooks, *wanted]):
        items = _member(hooks, event, list) if event in wanted else hooks[event]
        if not isinstance(items, list) or wanted.get(event, ...) in items:
            continue
        kept = [each for item in items if (each := _without_ours(item)) is not None]
        hooks[event] = kept + ([wanted[event]] if event in wanted else [])
        if items:
            _drop_if_empty(hooks, event)
    _drop_if_empty(settings, "hooks")


def set_listed(settings: Json, path: list[str], value: str, *, is_wanted: bool) -> None:
    """Adds a value to the list at a path of keys, or removes it."""
    key, *rest = path
    inner = _member(settings, key, dict if rest else list)
    if rest:
        set_listed(inner, rest, value, is_wanted=is_wanted)
    elif is_wanted != (value in inner):
        inner.append(value) if is_wanted else inner.remove(value)
    _drop_if_empty(settings, key)


def in_toml(text: str | None, table: str | None) -> str | None:
    without = with_block(text, None, "# {}")
    is_adapted = NAME in _member(tomllib.loads(without or ""), "mcp_servers", dict)
    after = without if is_adapted else with_block(text, table, "# {}")
    tomllib.loads(after or "")
    return after


def with_block(text: str | None, block: str | None, comment: str) -> str | None:
    """Puts our lines between two comments of this form, or takes them out."""
    start, end = comment.format(f"{NAME}:start"), comment.format(f"{NAME}:end")
    marked, text = f"{start}\n{block}\n{end}\n", text or ""
    found = re.search(rf"(\n?)^{re.escape(start)}\n.*?^{re.escape(end)}$\n?", text, re.S | re.M)
    if text.count(start) != bool(found):
        raise ValueError(f"it needs one line {start!r} and one line {end!r}, or neither")
    if found:
        before, after = text[: found.start()], text[found.end() :]
        gap = found[1] if block or after else ""
        return before + gap + (marked if block else "") + after or None
    if block:
        return f"{text}\n{marked}" if text else marked
    return text or None


def _without_empty(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {k: kept for k, v in value.items() if (kept := _without_empty(v)) not in ({}, [])}


def _member(parent: Json, key: str, kind: type) -> Any:
    if not isinstance(parent.setdefault(key, kind()), kind):
        raise ValueError(f"its {key!r} is not {'a list' if kind is list else 'an object'}")
    return parent[key]


def _drop_if_empty(parent: Json, key: str) -> None:
    if not parent[key]:
        del parent[key]


def _without_ours(item: Any) -> Any:
    if isinstance(item, dict) and isinstance(item.get("hooks"), list) and item["hooks"]:
        others = [each for each in item["hooks"] if _without_ours(each) is not None]
        return item | {"hooks": others} if others else None
    return None if isinstance(item, dict) and _OUR_HOOK.search(str(item.get("command"))) else item


def _keys_once(pairs: list[tuple[str, Any]]) -> Json:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("an object has a key twice, and writing it would lose one")
    return found
