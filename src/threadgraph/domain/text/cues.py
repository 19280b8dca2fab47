"""What kind of thing a text holds, and what kind a question asks for. English only."""

import re
from enum import Flag, auto


class Cue(Flag):
    ASKS = auto()
    TIME = auto()
    NAME = auto()
    """A proper name, a quoted title or a number."""


# Cues only tell short entries apart: a long one has them all.
_READ_AT_MOST = 600
_ENDING = 200
_WORD = re.compile(r"[a-z]+")
_TIME_WORDS = frozenset(
    """yesterday today tomorrow tonight ago recently last next week weeks weekend weekends month
    months year years monday tuesday wednesday thursday friday saturday sunday""".split()
)
_YEAR = re.compile(r"20\d\d\b")
_NAME = re.compile(r'[A-Z](?<=[a-z] .)|["“\d]')

_ASKS_TIME = re.compile(
    r"(?:^|[,.:;] |\b(?:and|since) )\W*when\b|\bhow long\b"
    r"|\b(?:which|what) (?:year|month|week|day|date)\b",
    re.IGNORECASE,
)
_ASKS_NAME = re.compile(r"\b(?:which|where|who|names?)\b", re.IGNORECASE)
_ASKS_DECISION = re.compile(
    r"\b(?:decid\w+|decisions?|cho(?:ose|sen?|ice)|pick(?:ed)?|settled?|agreed?)\b"
    r"|\bwhy (?:did|do|are|have) (?:we|the team)\b",
    re.IGNORECASE,
)


def held_by(body: str) -> Cue:
    start, found = body[:_READ_AT_MOST], Cue(0)
    if "?" in body[-_ENDING:]:
        found |= Cue.ASKS
    if not _TIME_WORDS.isdisjoint(_WORD.findall(start.lower())) or _YEAR.search(start):
        found |= Cue.TIME
    if _NAME.search(start):
        found |= Cue.NAME
    return found


def asked_for(question: str) -> Cue | None:
    if _ASKS_TIME.search(question):
        return Cue.TIME
    return Cue.NAME if _ASKS_NAME.search(question) else None


def asks_for_decision(question: str) -> bool:
    return _ASKS_DECISION.search(question) is not None
