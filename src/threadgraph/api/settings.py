"""Works out once which store, author and models a call is to use."""

import dataclasses
import getpass
import json
import math
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from threadgraph.api.config import Config
from threadgraph.daemon import control
from threadgraph.domain.agents import Roster
from threadgraph.errors import InputError
from threadgraph.git.repository import code_repository, repository_of, user_name
from threadgraph.settings import DEFAULT_TENANT, Endpoint, Settings
from threadgraph.storage.mirror.layout import Layout
from threadgraph.system import location
from threadgraph.system.location import own_variable
from threadgraph.text import decoding
from threadgraph.text.messages import Arg, message
from threadgraph.values import limits

_NO_PROJECTS = "/ /home /Users /root /tmp /private/tmp /usr /usr/bin /var /opt /etc".split()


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
    code = code_repository(folder, working_dir)
    config = Config([working_dir, code.root if code else working_dir, folder.parent], notify)
    return Settings(
        threads_dir=folder,
        working_dir=working_dir,
        tenant=limits.check_tenant(tenant),
        url=url or own_variable("URL"),
        graph=graph or own_variable("GRAPH"),
        engine=own_variable("ENGINE"),
        idle_seconds=config.number("IDLE_SECONDS", control.IDLE_SECONDS),
        agent=config["AGENT"].text or None,
        agent_tag=config["AGENT_TAG"].text or _user_name(),
        agents_file=config.path("AGENT_REGISTRY"),
        llm=_endpoint(config, "LLM", default_model="default"),
        llm_workers=min(math.ceil(config.number("LLM_WORKERS", 4)), 64),
        embedding=_endpoint(config, "EMBEDDING", default_model="text-embedding-3-small"),
        embeddings_on=config.is_on("EMBEDDINGS"),
        model_folder=config.path("EMBEDDING_FOLDER"),
        background=config.is_on("BACKGROUND"),
        warm=location.is_on("WARM"),
        captures=config.is_on("CAPTURE"),
    )


def for_others(settings: Settings) -> Settings:
    """Remote callers get a graph with no private conversation, as Cypher can read any node."""
    private = Layout(settings.threads_dir, settings.tenant).private_folders()
    has_private = not settings.url and any(folder.is_dir() for folder in private)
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
        is_hidden_in_home = not code and top.is_relative_to(home) and f"{home}/." in str(top)
        return top != home and str(top) not in _NO_PROJECTS and not is_hidden_in_home

    # The current folder comes first if it is in a named one: it may be the agent's own worktree.
    inside = [here] if any(here.is_relative_to(each.resolve()) for each in named) else []
    fitting = (
        *filter(has_a_store, [*inside, *named]),
        *filter(may_be_a_project, named),
        *([here] if has_a_store(here) or may_be_a_project(here) else []),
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


def _user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "user"


def _endpoint(config: Config, kind: str, *, default_model: str) -> Endpoint | None:
    base = config[f"{kind}_API_BASE"]
    if base.text.lower() in ("", "off"):
        return None
    if not base.text.lower().startswith(("http://", "https://")):
        raise InputError(f"{base.origin} must start with http:// or https://.")
    is_openai = urlsplit(base.text).netloc == "api.openai.com"
    usual_key = os.environ.get("OPENAI_API_KEY", "") if is_openai else ""
    return Endpoint(
        api_base=base.text,
        model=config[f"{kind}_MODEL"].text or default_model,
        api_key=config[f"{kind}_API_KEY"].text or usual_key,
        timeout=config.number(f"{kind}_TIMEOUT", Endpoint.timeout),
        max_tokens=math.ceil(config.number(f"{kind}_MAX_TOKENS", Endpoint.max_tokens)),
        batch_size=math.ceil(config.number(f"{kind}_BATCH_SIZE", Endpoint.batch_size)),
        watercooler_file=base.watercooler_file,
    )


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
