"""What arguments, variables and config files decide. `api.settings` reads them."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from threadgraph.domain.endpoints import Endpoint

DEFAULT_TENANT = "default"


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
