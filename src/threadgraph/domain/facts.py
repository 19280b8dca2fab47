"""A fact as the graph keeps it."""

from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.values import times

_MOST_RIVALS = 20


class Observation(NamedTuple):
    """One source's statement of a fact. They sort oldest first."""

    instant: int
    source: str
    quote: str = ""
    rival: str = ""
    """The id of the opposing fact, where only one of the two has its scope in its object.

    "Uses Redis", said "for sessions", names "does not use Redis for sessions", and the reverse.
    """
    ends: str = ""
    """What its words say has ended, such as an earlier value. `facts/endings.py` names these."""
    is_given: bool = False
    reason: str = ""


class FactSummary(NamedTuple):
    """A fact in brief. Its size does not grow with its weight."""

    id: str
    subject: str
    predicate: str
    object: str
    retracted_at: int | None
    weight: int = 0
    first_at: int = 0
    first_source: str = ""
    last_at: int = 0
    last_source: str = ""
    rivals: Sequence[str] = ()
    is_given: bool = False
    """Whether a writer gave it. Those outrank the extracted ones."""

    @property
    def text(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"

    @property
    def last_date(self) -> str:
        return times.to_text(self.last_at)[:10]

    def seen_in(self, observations: Sequence[Observation]) -> "FactSummary":
        first, last = observations[0], observations[-1]
        rivals = sorted({each.rival for each in observations[-_MOST_RIVALS:]} - {""})
        is_given = any(each.is_given for each in observations)
        return FactSummary(*self[:5], len(observations), *first[:2], *last[:2], rivals, is_given)
