"""Changing every text in a JSON value."""

from collections.abc import Callable
from typing import Any


def map_texts(change: Callable[[str], str], value: Any) -> Any:
    """A copy of the value with `change` applied to each text. Keys stay as they are."""
    if isinstance(value, dict):
        return {key: map_texts(change, item) for key, item in value.items()}
    if isinstance(value, list):
        return [map_texts(change, item) for item in value]
    return change(value) if isinstance(value, str) else value
