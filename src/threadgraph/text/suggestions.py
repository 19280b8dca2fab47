"""Near matches for a mistyped name."""

import difflib


def did_you_mean(typed: str, spellings: dict[str, str]) -> str:
    """A question that offers the nearest names, or nothing. `spellings` has each by its key."""
    near = difflib.get_close_matches(typed, spellings, n=3)
    near += sorted(key for key in spellings if typed in key and key not in near)
    return f"Did you mean {', '.join(spellings[key] for key in near[:3])}?" if near else ""
