"""What kind of thing a text holds, and what kind a question asks for. English only."""

import re
from enum import Flag, auto

from threadgraph.values import patterns


class Cue(Flag):
    ASKS = auto()
    TIME = auto()
    NAME = auto()
    """A proper name, a quoted title or a number."""
    FIRST_PERSON = auto()
    UPDATE = auto()
    """It says that something is now otherwise."""


class Asks(Flag):
    """What a question wants, apart from its subject."""

    OF_ONESELF = auto()
    FOR_MANY = auto()
    """A summary, an order of events, or a whole discussion."""
    FOR_THE_PRESENT = auto()
    """A value as it is now."""
    FOR_A_REASON = auto()
    FOR_A_FIGURE = auto()


# Cues only tell short entries apart: a long one has them all.
_READ_AT_MOST = 600
_ENDING = 200
_LONGEST_UNMARKED = 14
_WORD = patterns.lazy(r"[a-z]+")
_TIME_WORDS = frozenset(
    """yesterday today tomorrow tonight ago recently last next week weeks weekend weekends month
    months year years monday tuesday wednesday thursday friday saturday sunday""".split()
)
_YEAR = patterns.lazy(r"20\d\d\b")
_NAME = patterns.lazy(r'[A-Z](?<=[a-z] .)|["“\d]')
_FIRST_PERSON = patterns.lazy(r"\bI\b|\b[Mm]y\b")
_UPDATE_WORDS = frozenset(
    """now recently instead new updated changed moved switched raised lowered increased decreased
    reduced extended improved adjusted rescheduled postponed revised reached bumped doubled
    halved shortened grew grown rose dropped anymore""".split()
)
_TO_A_FIGURE = patterns.lazy(r" [tT][oO] \W?\d")
_UPDATE = patterns.lazy(
    rf"\b(?:no longer|any more|from \S+ (?:\S+ )?to \W?\d+|{'|'.join(sorted(_UPDATE_WORDS))})\b",
    re.IGNORECASE,
)

_ASKS_MANY = patterns.lazy(
    r"\b(?:summar\w+|overview|recap|discuss\w*|talk\w* about|present\w*|opinions?"
    r"|(?:think|say|said|thought) (?:about|of)"
    r"|order in which|in order|timeline|history of|over time|across|throughout)\b",
    re.IGNORECASE,
)
_ASKS_VALUE = patterns.lazy(
    r"\b(?:(?:what|when|which|where|who)"
    r"(?:['’]s|(?: \S+){0,6} (?:is|are|do|does|am|should|will|has|have))"
    r"|how (?:many|much|long|often)|current\w*|now|today|latest|still)\b",
    re.IGNORECASE,
)
_ASKS_PAST = patterns.lazy(
    r"\b(?:did|was|were|at first|original\w*|initial\w*|between|before)\b", re.IGNORECASE
)
_ASKS_TIME = patterns.lazy(
    r"(?:^|[,.:;] |\b(?:and|since) )\W*when\b|\bhow long\b"
    r"|\b(?:which|what) (?:year|month|week|day|date)\b",
    re.IGNORECASE,
)
_ASKS_REASON = patterns.lazy(
    r"\b(?:why|how come|reason\w*|rationale|motivat\w+|purpose|point of|what for)\b", re.IGNORECASE
)
_ASKS_FIGURE = patterns.lazy(
    r"\b(?:how (?:many|much|long|often)|when|what (?:is|was|are))\b", re.IGNORECASE
)
_ASKS_NAME = patterns.lazy(r"\b(?:which|where|who|names?)\b", re.IGNORECASE)
_ASKS_DECISION = patterns.lazy(
    r"\b(?:decid\w+|decisions?|cho(?:ose|sen?|ice)|pick(?:ed)?|settled?|agreed?)\b"
    r"|\bwhy (?:did|do|are|have) (?:we|the team)\b",
    re.IGNORECASE,
)


def held_by(body: str) -> Cue:
    start, found = body[:_READ_AT_MOST], Cue(0)
    # Indexing reads every entry, and the words rule out most before a slow pattern is tried.
    words = set(_WORD.findall(start.lower()))
    if "?" in body[-_ENDING:]:
        found |= Cue.ASKS
    if words & _TIME_WORDS or _YEAR.search(start):
        found |= Cue.TIME
    if _NAME.search(start):
        found |= Cue.NAME
    if words & {"i", "my"} and _FIRST_PERSON.search(start):
        found |= Cue.FIRST_PERSON
    may_update = words & _UPDATE_WORDS or "longer" in words or {"any", "more"} <= words
    if (may_update or ("from" in words and _TO_A_FIGURE.search(start))) and _UPDATE.search(start):
        found |= Cue.UPDATE
    return found


def tells_of_a_change(sentence: str) -> bool:
    return _UPDATE.search(sentence) is not None


def manner_of(question: str) -> Asks:
    found = Asks.OF_ONESELF if _FIRST_PERSON.search(question) else Asks(0)
    found |= Asks.FOR_A_REASON if _ASKS_REASON.search(question) else Asks(0)
    found |= Asks.FOR_A_FIGURE if _ASKS_FIGURE.search(question) else Asks(0)
    if _ASKS_MANY.search(question):
        return found | Asks.FOR_MANY
    # A pasted statement has such words too.
    is_asked = question.rstrip().endswith("?") or len(question.split()) <= _LONGEST_UNMARKED
    is_present = is_asked and _ASKS_VALUE.search(question) and not _ASKS_PAST.search(question)
    return found | Asks.FOR_THE_PRESENT if is_present else found


def asked_for(question: str) -> Cue | None:
    if _ASKS_TIME.search(question):
        return Cue.TIME
    return Cue.NAME if _ASKS_NAME.search(question) else None


def asks_for_decision(question: str) -> bool:
    return _ASKS_DECISION.search(question) is not None
