"""What arguments, variables and config files decide. `api.settings` reads them."""

import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

DEFAULT_TENANT = "default"


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """An OpenAI-compatible server, such as `http://localhost:8080/v1`.

    Its address and key are never taken from a project's files.
    """

    api_base: str
    model: str
    api_key: str = field(default="", repr=False)
    timeout: float = 60.0
    max_tokens: int = 1024
    batch_size: int = 32
    watercooler_file: str = ""
    """Watercooler's config file, if the address comes from there."""

    @property
    def address(self) -> str:
        """The URL to show and store: without its password or query, which may be secrets."""
        return re.sub(r"[^/]*@|[?#].*", "", self.api_base.strip()).rstrip("/")

    @property
    def identity(self) -> str:
        """Names the model. Many servers ignore the model's name, so the address is part of it."""
        return f"{self.model}@{self.address}"


@dataclass(frozen=True, kw_only=True)
class Settings:
    threads_dir: Path
    working_dir: Path
    tenant: str
    url: str | None = field(repr=False)
    graph: str | None
    engine: str | None
    idle_seconds: float
    agent: str | None
    agent_tag: str
    agents_file: Path | None
    llm: Endpoint | None
    llm_workers: int
    embedding: Endpoint | None
    embeddings_on: bool
    model_folder: Path | None
    background: bool
    warm: bool = False
    """Whether the user's daemon may run commands and the model for this process."""
    captures: bool = True
    """Whether hooks keep conversations."""
    is_a_person: bool = False
    """Whether a call that names no author is the user's own, and not a program's."""
    without_private: bool = False
    """Whether to use a second graph, which private conversations never enter."""

    def as_json(self) -> dict[str, Any]:
        """The settings as they are handed to a worker."""
        return {k: str(v) if isinstance(v, Path) else v for k, v in asdict(self).items()}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Settings":
        paths = ("threads_dir", "working_dir", "agents_file", "model_folder")
        values = values | {name: Path(values[name]) for name in paths if values[name]}
        values |= {name: Endpoint(**values[name]) for name in ("llm", "embedding") if values[name]}
        return cls(**values)
