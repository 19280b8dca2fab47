"""Where a model is served. The address and key are never taken from a project's files."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """An OpenAI-compatible server, such as `http://localhost:8080/v1`."""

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
