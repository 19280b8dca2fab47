"""Settings, read once: arguments, `THREADGRAPH_*`, `WATERCOOLER_*`, project file, user's file."""

import dataclasses
import getpass
import json
import math
import os
import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from threadgraph.daemon import control, location
from threadgraph.daemon.location import own_variable
from threadgraph.domain import limits
from threadgraph.domain.agents import Roster
from threadgraph.domain.endpoints import Endpoint
from threadgraph.domain.messages import Arg, message
from threadgraph.domain.settings import DEFAULT_TENANT, Settings
from threadgraph.domain.text import decoding
from threadgraph.errors import InputError
from threadgraph.git.repository import code_repository, repository_of, user_name
from threadgraph.storage.mirror import files, private
from threadgraph.storage.mirror.layout import Layout

_CONFIG = Path(".watercooler/config.toml")
# A project's file arrives with a clone, so it may not say where text or keys are sent.
_USER_ONLY = ("api_base", "api_key", "folder")
_NO_PROJECTS = "/ /home /Users /root /tmp /private/tmp /usr /usr/bin /var /opt /etc".split()
_DEFAULT_MODELS = {"llm": "default", "embedding": "text-embedding-3-small"}


def load(
    threads_dir: str | os.PathLike[str] | None,
    *,
    tenant: str,
    notify: Callable[[str], None],
    url: str | None = None,
    graph: str | None = None,
    code_path: str | os.PathLike[str] | None = None,
) -> Settings:
    working_dir = Path(code_path).resolve() if code_path else _current_folder()
    folder = find_threads_dir(threads_dir, working_dir)
    sources = _Sources(_config_files(folder, working_dir, notify))
    model_folder = sources.text("EMBEDDING_FOLDER", "embedding", "folder")
    agents_file = _variable("AGENT_REGISTRY")
    return Settings(
        threads_dir=folder,
        working_dir=working_dir,
        tenant=limits.check_tenant(tenant),
        url=url or own_variable("URL"),
        graph=graph or own_variable("GRAPH"),
        engine=own_variable("ENGINE"),
        idle_seconds=sources.number("IDLE_SECONDS", "", "", control.IDLE_SECONDS),
        agent=_variable("AGENT"),
        agent_tag=_variable("AGENT_TAG") or _user_name(),
        agents_file=Path(agents_file).expanduser() if agents_file else None,
        llm=sources.endpoint("llm"),
        llm_workers=min(math.ceil(sources.number("LLM_WORKERS", "llm", "workers", 4)), 64),
        embedding=sources.endpoint("embedding"),
        embeddings_on=location.is_on("EMBEDDINGS"),
        model_folder=Path(model_folder).expanduser().resolve() if model_folder else None,
        background=location.is_on("BACKGROUND"),
        warm=location.is_on("WARM"),
        captures=location.is_on("CAPTURE"),
    )


def for_others(settings: Settings) -> Settings:
    """For remote callers: a graph without private conversations, as Cypher can read any node."""
    has_private = not settings.url and private.exists(Layout(settings.threads_dir, settings.tenant))
    return dataclasses.replace(settings, without_private=has_private, is_a_person=False)


def roster(settings: Settings, agents_file: str | os.PathLike[str] | None = None) -> Roster:
    path = Path(agents_file) if agents_file else settings.agents_file
    listed = _read_agents(path) if path else {}
    named = settings.agent or listed.get("default_ball")
    person = None if named or not settings.is_a_person else user_name(settings.working_dir)
    return Roster(
        tag=settings.agent_tag,
        default_author=named or person or "Team",
        person=person,
        canonical=_by_lower_name(listed.get("canonical", {})),
        counterparts=_by_lower_name(listed.get("counterpart", {})),
    )


def find_threads_dir(given: str | os.PathLike[str] | None, working_dir: Path) -> Path:
    named = None if given is None else limits.check_text("threads folder", os.fspath(given))
    folder = Path(location.threads_dir(named, str(working_dir)))
    if folder.exists() and not folder.is_dir():
        raise InputError(
            message(f"{folder} is a file. Give the threads folder with ", Arg("threads_dir"), ".")
        )
    return folder


def project_among(roots: Sequence[Path]) -> Path:
    """An MCP client's project. A client may start its servers anywhere, such as in / or ~."""
    variables = (
        os.environ.get(f"{client}_PROJECT_DIR") for client in ("CLAUDE", "CURSOR", "GEMINI")
    )
    named = [each for each in (*roots, *map(Path, filter(None, variables))) if each.is_dir()]
    home, here = Path(os.path.expanduser("~")).resolve(), _current_folder()

    def has_a_store(folder: Path) -> bool:
        return Layout(find_threads_dir(None, folder), DEFAULT_TENANT).is_a_store()

    def may_be_a_project(folder: Path) -> bool:
        code = repository_of(folder.resolve())
        top = code.root if code else folder.resolve()
        is_a_programs = not code and top.is_relative_to(home) and f"{home}/." in str(top)
        return top != home and str(top) not in _NO_PROJECTS and not is_a_programs

    # A worktree that the agent works in is nearer the truth than where its session began.
    inside = [here] * any(here.is_relative_to(each.resolve()) for each in named)
    fitting = (
        *filter(has_a_store, [*inside, *named]),
        *filter(may_be_a_project, named),
        *[here] * (has_a_store(here) or may_be_a_project(here)),
    )
    if not fitting:
        raise InputError(
            f"The server was started in {here}, which is no project, and the client names none. "
            "Nothing was read or saved. Tell the user to run `threadgraph init` in the project."
        )
    return fitting[0]


def _current_folder() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError as error:
        raise InputError("The current folder no longer exists. Change to another.") from error


def _variable(name: str) -> str | None:
    return own_variable(name) or os.environ.get(f"WATERCOOLER_{name}", "").strip() or None


def _user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "user"


_Config = dict[tuple[str, str], tuple[Any, Path]]


class _Sources:
    def __init__(self, config: _Config) -> None:
        self._config = config

    def text(self, variable: str, section: str, key: str) -> str | None:
        value = _variable(variable) or self._config.get((section, key), ("",))[0]
        return str(value).strip() or None

    def number(self, variable: str, section: str, key: str, default: float) -> float:
        text = self.text(variable, section, key)
        try:
            if 0 < (number := float(default if text is None else text)) < 1e9:
                return number
        except ValueError:
            pass
        where = self._origin(variable, section, key)
        raise InputError(f"{where} must be a positive number, not {text!r}.")

    def endpoint(self, section: str) -> Endpoint | None:
        prefix = section.upper()
        api_base = self.text(f"{prefix}_API_BASE", section, "api_base")
        if api_base is None or api_base.lower() == "off":
            return None
        if not api_base.lower().startswith(("http://", "https://")):
            where = self._origin(f"{prefix}_API_BASE", section, "api_base")
            raise InputError(f"{where} must start with http:// or https://.")
        is_openai = urlsplit(api_base).netloc == "api.openai.com"
        usual_key = os.environ.get("OPENAI_API_KEY", "") if is_openai else ""

        def number(key: str) -> float:
            return self.number(f"{prefix}_{key.upper()}", section, key, getattr(Endpoint, key))

        return Endpoint(
            api_base=api_base,
            model=self.text(f"{prefix}_MODEL", section, "model") or _DEFAULT_MODELS[section],
            api_key=self.text(f"{prefix}_API_KEY", section, "api_key") or usual_key,
            timeout=number("timeout"),
            max_tokens=math.ceil(number("max_tokens")),
            batch_size=math.ceil(number("batch_size")),
            named_in=""
            if _variable(f"{prefix}_API_BASE")
            else str(self._config[section, "api_base"][1]),
        )

    def _origin(self, variable: str, section: str, key: str) -> str:
        if _variable(variable):
            return f"{'THREADGRAPH' if own_variable(variable) else 'WATERCOOLER'}_{variable}"
        return f"[{section}] {key} in {self._config[section, key][1]}"


def _config_files(threads_dir: Path, working_dir: Path, notify: Callable[[str], None]) -> _Config:
    users = Path(os.path.expanduser("~")) / _CONFIG
    config = _read_config(users)
    repository = code_repository(threads_dir, working_dir)
    folders = [working_dir, *([repository.root] if repository else []), threads_dir.parent]
    projects = next((f / _CONFIG for f in folders if (f / _CONFIG).exists()), users)
    if projects.resolve() != users.resolve():
        for (section, key), value in _read_config(projects).items():
            if key not in _USER_ONLY:
                config[section, key] = value
            elif config.get((section, key), (None,))[0] != value[0]:
                notify(f"Ignoring [{section}] {key} in {projects}: only {users} may set it.")
    return config


def _read_config(path: Path) -> _Config:
    try:
        text = decoding.decode(files.read_if_present(path) or b"")
        tables = _lower_keys(tomllib.loads("\n".join(text.splitlines())))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"Cannot read {path}: {error}. Correct or remove it.") from error
    return {
        (section, key): (value, path)
        for parent in (_lower_keys(tables.get("memory")), tables)
        for section in _DEFAULT_MODELS
        for key, value in _lower_keys(parent.get(section)).items()
    }


def _lower_keys(table: object) -> dict[str, Any]:
    return {key.lower(): value for key, value in table.items()} if isinstance(table, dict) else {}


def _by_lower_name(names: Mapping[str, str]) -> dict[str, str]:
    return {key.strip().lower(): name.strip() for key, name in names.items()}


def _read_agents(path: Path) -> Mapping[str, Any]:
    try:
        listed = json.loads(decoding.decode(path.read_bytes()))
        names = [*listed.get("canonical", {}).values(), *listed.get("counterpart", {}).values()]
        for name in [*names, listed.get("default_ball") or "Team"]:
            limits.check_label("agent name", name)
    except (OSError, ValueError, AttributeError, InputError) as error:
        raise InputError(
            f"Cannot use the agents file {path}: {str(error).rstrip('.')}. It must be a "
            "JSON object with any of `canonical`, `counterpart` and `default_ball`."
        ) from error
    return dict(listed)
