"""What a prompt needs from a chat model."""

from typing import Protocol


class ChatModel(Protocol):
    """Answers one question at a time."""

    def complete(self, system: str, user: str) -> str:
        """Return the whole answer, or raise a ModelError."""
