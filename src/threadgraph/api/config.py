"""The value of each setting, by its variable's name, from the environment and the config files.

pydantic-settings is not used: importing it would add at least 20 ms to every cold command.
"""

import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from threadgraph.errors import InputError
from threadgraph.storage.mirror import files
from threadgraph.text import decoding
from threadgraph.text.notices import Notify

_PROJECT_FILE = ".threadgraph.toml"
_WATERCOOLER_FILE = ".watercooler/config.toml"
_OFF = ("0", "off", "no", "false", "none")
_SWITCHES = {"EMBEDDINGS", "BACKGROUND", "CAPTURE"}
# A project's file arrives with a clone, so it may only tune the models and turn switches off.
_TUNING = {"LLM_MODEL", "LLM_TIMEOUT", "LLM_WORKERS", "LLM_MAX_TOKENS"}
_TUNING |= {"EMBEDDING_MODEL", "EMBEDDING_TIMEOUT", "EMBEDDING_BATCH_SIZE"}
_MODELS = _TUNING | {"LLM_API_BASE", "LLM_API_KEY"}
_MODELS |= {"EMBEDDING_API_BASE", "EMBEDDING_API_KEY", "EMBEDDING_FOLDER"}
_AUTHORS = {"AGENT", "AGENT_TAG", "AGENT_REGISTRY"}


class _Setting(NamedTuple):
    text: str
    origin: str = ""
    """Where it was set, for an error to name."""
    watercooler_file: str = ""


class Config:
    def __init__(self, project_folders: Sequence[Path], notify: Notify) -> None:
        """Read the sources from the weakest to the strongest."""
        home, xdg = Path(os.path.expanduser("~")), Path(os.environ.get("XDG_CONFIG_HOME", ""))
        # A relative XDG_CONFIG_HOME is ignored, as it would lead into a project.
        users = (xdg if xdg.is_absolute() else home / ".config") / "threadgraph/config.toml"
        theirs, ours = _read(home / _WATERCOOLER_FILE, notify), _read(users, notify)
        for model in ("LLM", "EMBEDDING"):
            if f"{model}_API_BASE" in ours:  # Watercooler's key is for Watercooler's server.
                theirs.pop(f"{model}_API_KEY", None)
        self._values = theirs | ours
        for name in (_WATERCOOLER_FILE, _PROJECT_FILE):
            path = next((f / name for f in project_folders if (f / name).exists()), None)
            if path and path.resolve() != (home / _WATERCOOLER_FILE).resolve():
                self._add_projects(path, path.parents[name.count("/")], users, notify)
        for prefix in ("WATERCOOLER", "THREADGRAPH"):
            for name in _MODELS | _AUTHORS | {"IDLE_SECONDS"}:
                self._add_variable(prefix, name)
        for name in _SWITCHES:
            self._add_variable("THREADGRAPH", name)

    def __getitem__(self, name: str) -> _Setting:
        return self._values.get(name, _Setting(""))

    def is_on(self, name: str) -> bool:
        return self[name].text.lower() not in _OFF

    def path(self, name: str) -> Path | None:
        return Path(self[name].text).expanduser().resolve() if self[name].text else None

    def number(self, name: str, default: float) -> float:
        try:
            if 0 < (number := float(self[name].text or default)) < 1e9:
                return number
        except ValueError:
            pass
        raise InputError(f"{self[name].origin} must be a positive number, not {self[name].text!r}.")

    def _add_variable(self, prefix: str, name: str) -> None:
        if text := os.environ.get(f"{prefix}_{name}", "").strip():
            self._values[name] = _Setting(text, f"{prefix}_{name}")

    def _add_projects(self, path: Path, project: Path, users: Path, notify: Notify) -> None:
        if not path.resolve().is_relative_to(project.resolve()):
            notify(f"Ignoring {path}: it is a link that leads out of the project.")
            return
        for name, setting in _read(path, notify).items():
            if name in _TUNING or (name in _SWITCHES and setting.text.lower() in _OFF):
                self._values[name] = setting
            elif setting.text != self[name].text:
                notify(f"Ignoring {setting.origin}: only {users} may set it.")


def _read(path: Path, notify: Notify) -> dict[str, _Setting]:
    try:
        text = decoding.decode(files.read_if_present(path) or b"")
        found = _flattened(tomllib.loads("\n".join(text.splitlines())))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"Cannot read {path}: {error}. Correct or remove it.") from error
    is_theirs, settings = path.match(_WATERCOOLER_FILE), {}
    # Watercooler also has the models' tables under [memory], and those give way to the others.
    for keys in sorted(found, key=len, reverse=True):
        name = "_".join(keys).upper().removeprefix("MEMORY_" if is_theirs else "")
        origin = f"[{'.'.join(keys[:-1])}] {keys[-1]} in {path}".removeprefix("[] ")
        if name in (_MODELS if is_theirs else _MODELS | _AUTHORS | _SWITCHES):
            settings[name] = _Setting(found[keys], origin, str(path) if is_theirs else "")
        elif not is_theirs:
            notify(f"Ignoring {origin}: a config file has no such setting.")
    return settings


def _flattened(value: Any, keys: tuple[str, ...] = ()) -> dict[tuple[str, ...], str]:
    """Each value in nested tables as text, by the keys that lead to it."""
    if not isinstance(value, dict):
        return {keys: str(value).strip()}
    return {k: v for key in value for k, v in _flattened(value[key], (*keys, key)).items()}
