"""Fitting a long result into a budget of tokens, and saying how to get the rest."""

import bisect
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from threadgraph.mcp.tool import Caller, Tool
from threadgraph.results.recall_format import count_tokens

USUAL_BUDGET = 6_000
LEAST_BUDGET = 500
# Claude Code refuses a result of over 25,000 tokens.
MOST_BUDGET = 20_000
_SHORTEST_CUT = 40
_CHARACTERS_PER_ELEMENT = 40
_MOST_CHARACTERS_PER_TOKEN = 4

Budget = Annotated[int, AfterValidator(lambda tokens: max(LEAST_BUDGET, min(tokens, MOST_BUDGET)))]
Format = Literal["text", "markdown", "json"]


@dataclass(frozen=True, kw_only=True)
class Pageable:
    """A result as JSON values, with the means to show them as text."""

    key: str
    items: Iterable[Any]
    """The items from the offset on. They are read only as far as the budget reaches."""
    show: Callable[[Any], str]
    empty: str
    heading: str = ""
    beside: Mapping[str, Any] = field(default_factory=dict)
    """What the JSON form has in place of the heading."""
    gap: str = "\n"
    footing: str = ""
    rest_of: Callable[[Any, int], str] = lambda item, kept: (
        "This one is cut short: raise `budget`, or ask for less."
    )
    """How to get the rest of an item whose texts were cut to so many characters."""


class PagedTool(Tool):
    offset: int = Field(0, ge=0)
    limit: int | None = Field(None, ge=1)
    budget: Budget = USUAL_BUDGET
    format: Format = "text"

    def listing(self, caller: Caller) -> Pageable:
        """Call the verb. A tool that does not override this shows each item as JSON."""
        found = self.verb.method(caller.memory, **self.given()).model_dump(mode="json")
        key = self.verb.paged or ""
        items = found.pop(key)[self.offset :]
        return Pageable(key=key, items=items, show=as_json, empty="None.", beside=found)

    def run(self, caller: Caller) -> str:
        listing = self.listing(caller)
        laid_out = partial(self._laid_out, caller, listing)
        taken: list[Any] = []
        room = self.budget - count_tokens(laid_out([], [self._next(10**6)]))
        for item in listing.items:
            shown = as_json(item) if self.format == "json" else listing.show(item)
            room -= tokens_in(shown, self.budget) + 2
            if len(taken) == self.limit or (room < 0 and taken):
                notes = [self._next(len(taken))]
                break
            taken.append(item)
        else:
            notes = []
        whole = laid_out(taken, notes)
        if len(taken) != 1 or tokens_in(whole, self.budget) <= self.budget:
            return whole

        def cut_to(length: int) -> str:
            advice = listing.rest_of(taken[0], length)
            return laid_out([clipped(taken[0], length)], [advice, *notes])

        # Only an item that is too long for a page of its own is ever cut.
        return longest_within(self.budget, cut_to)

    def _next(self, shown: int) -> str:
        return f"There are more: call again with offset={self.offset + shown}."

    def _laid_out(
        self, caller: Caller, listing: Pageable, items: list[Any], notes: list[str]
    ) -> str:
        note = caller.in_own_terms(" ".join(notes))
        if self.format == "json":
            return as_json({**listing.beside, listing.key: items, "more": note or None})
        nothing = f"There are none from offset {self.offset} on." if self.offset else listing.empty
        shown = (
            listing.gap.join(map(listing.show, items)) if items else caller.in_own_terms(nothing)
        )
        note = f"{caller.in_own_terms(listing.footing)} {note}".strip() if items or note else ""
        return "\n\n".join(filter(None, [listing.heading, shown, note and f"[{note}]"]))


def longest_within(budget: int, cut_to: Callable[[int], str]) -> str:
    """The result at the greatest length of cut that fits, or else at the shortest."""
    lengths = range(_SHORTEST_CUT, budget * _MOST_CHARACTERS_PER_TOKEN)
    fitting = bisect.bisect_right(lengths, budget, key=lambda n: tokens_in(cut_to(n), budget))
    return cut_to(lengths[max(fitting - 1, 0)])


def tokens_in(text: str, budget: int) -> int:
    """Count the tokens, but no further than it takes to know that the budget is passed."""
    return count_tokens(text[: (budget + 1) * _MOST_CHARACTERS_PER_TOKEN])


def clipped(value: Any, length: int) -> Any:
    """Cut each text to `length` characters, and each list in proportion, but no row."""
    most = length // _CHARACTERS_PER_ELEMENT
    if isinstance(value, str):
        return value[:length]
    if isinstance(value, list):
        return [clipped(each, length) for each in value[:most]]
    if isinstance(value, tuple):
        return tuple(clipped(each, length) for each in value)
    if isinstance(value, dict):
        return {key: clipped(each, length) for key, each in value.items()}
    return value


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
