"""Wiring a project's coding agents to the memory. Every file is planned before any is written."""

import codecs
import contextlib
import difflib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from threadgraph.agents.clients import CLIENTS, Edit, files_of
from threadgraph.agents.config_files import NAME
from threadgraph.errors import InputError
from threadgraph.results.reports import AgentSetup
from threadgraph.storage.mirror import files
from threadgraph.text.messages import Arg, message

_LARGEST = 8 * 1024 * 1024


class SetupPlan(NamedTuple):
    contents: dict[Path, bytes | None]
    report: AgentSetup


def chosen(root: Path, named: Sequence[str], *, remove: bool) -> list[str]:
    """The agents that are named, or else those that this machine or this project has."""
    names = [named] if isinstance(named, str) else named
    keys = [name.strip().lower().removesuffix("-code").removesuffix("-cli") for name in names]
    if unknown := [name for name, key in zip(names, keys, strict=True) if key not in CLIENTS]:
        raise InputError(f"The agent must be one of {', '.join(CLIENTS)}, not {unknown[0][:80]!r}.")
    return list(dict.fromkeys(keys)) or [key for key in CLIENTS if remove or _is_found(root, key)]


def plan(root: Path, agents: Sequence[str], *, remove: bool) -> SetupPlan:
    edits = {name: edit for key in agents for name, edit in files_of(key, root).items()}
    staying = [key for key in CLIENTS if remove and key not in agents and is_set_up(root, key)]
    shared = {_real(root, name) for key in staying for name in files_of(key, root)}
    contents, diffs = dict[Path, bytes | None](), dict[str, str]()
    for name, edit in edits.items():
        path = _real(root, name)
        if path not in contents and path not in shared:
            is_linked = remove and any(_real(root, each) == path for each in edits if each != name)
            before, after, contents[path] = _edited(root, path, edit, not remove, is_linked)
            shown = str(path.relative_to(root))
            old, new = ((text or "").splitlines() for text in (before, after))
            diffs[shown] = "\n".join(difflib.unified_diff(old, new, shown, shown, lineterm=""))
    changed = {root / name: contents[root / name] for name, diff in diffs.items() if diff}
    notes = [] if remove else [f"{CLIENTS[key].title}: {CLIENTS[key].to_trust}" for key in agents]
    if notes and not shutil.which(NAME):
        notes.append(f"`{NAME}` is not on the PATH. The agents do without it until it is.")
    report = AgentSetup(
        agents=[key for key in agents if not remove or is_set_up(root, key)],
        diffs={name: diff for name, diff in diffs.items() if diff},
        notes=notes,
    )
    return SetupPlan(changed, report)


def apply(planned: SetupPlan) -> None:
    for path, data in planned.contents.items():
        files.write_or_remove(path, data, durable=True)
        if data is None and path.parent.name in (each.folder for each in CLIENTS.values()):
            with contextlib.suppress(OSError):
                path.parent.rmdir()


def is_set_up(root: Path, key: str) -> bool:
    with contextlib.suppress(OSError):
        hooks = files.read_if_present(root / next(iter(CLIENTS[key].files)))
        return f"{NAME} hook --client {key}".encode() in (hooks or b"")
    return False


def _is_found(root: Path, key: str) -> bool:
    client, home = CLIENTS[key], Path(os.path.expanduser("~"))
    has_folder = any((each / client.folder).is_dir() for each in (root, home))
    return has_folder or any(map(shutil.which, client.programs))


def _real(root: Path, name: str) -> Path:
    """CLAUDE.md is often a link to AGENTS.md."""
    return Path(os.path.realpath(root / name))


def _edited(
    root: Path, path: Path, edit: Edit, is_wanted: bool, must_stay: bool
) -> tuple[str | None, str | None, bytes | None]:
    """The text before and after, and the new bytes, with the file's own line ends and BOM."""
    try:
        if not path.is_relative_to(root) or ".git" in path.relative_to(root).parts:
            raise ValueError("a link leads there from the project, and it is none of its files")
        if path.exists() and path.stat().st_size > _LARGEST:
            raise ValueError("it is larger than 8 MiB")
        data = files.read_if_present(path)
        text = None if data is None else data.decode("utf-8-sig")
        is_crlf = bool(text and text.count("\r\n") == text.count("\n") > 0)
        before = text.replace("\r\n", "\n") if text and is_crlf else text
        after = edit(before, is_wanted)
    except (ValueError, OSError, RecursionError) as error:
        cause = str(error).rstrip(".")
        problem = f"Cannot change {path}: {cause}. Nothing was changed. Mend it, or pass "
        raise InputError(message(problem, Arg("no_agents", True), ".")) from error
    if after is None and not must_stay:
        return before, None, None
    mark = codecs.BOM_UTF8 if data and data.startswith(codecs.BOM_UTF8) else b""
    return before, after, mark + (after or "").replace("\n", "\r\n" if is_crlf else "\n").encode()
