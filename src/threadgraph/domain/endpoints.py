"""Where a model is served. The address and key are never taken from a project's files."""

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
    named_in: str = ""
    """The settings file that has its address, if one does."""
