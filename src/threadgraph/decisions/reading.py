"""What is compared of a decision."""

import re
from typing import NamedTuple

from threadgraph.domain.text import extracts, passages, terms

_OPENING = 700
_SHORTEST_SENTENCE = 40
_CHANGE = re.compile(
    r"\b(?:instead|no longer|any ?more|from now on|going forward|rather than|in favou?r of|back to"
    r"|(?:replac|switch|migrat|revers|revert|retir|abandon|drop|stop|remov|deprecat|supersed)\w*"
    r"|mov(?:e|es|ing) (?:\w+ ){0,4}(?:to|off|from)|now|old|existing|current|previous\w*)\b",
    re.IGNORECASE,
)
_MOST_CUES = 3


class Reading(NamedTuple):
    passage: str
    """What is embedded: the same text as for its first stored vector."""
    terms: dict[str, int]
    """With their weights. A title's count double."""
    words: frozenset[str]
    """Unstemmed, and with the small ones: tense and negation tell a change."""
    cues: int
    is_long: bool


def read(title: str, text: str) -> Reading:
    first, *rest = passages.to_embed(title, text)
    # A record opens with its status, date and authors, which all records share.
    prose = (each for each in extracts.sentences(text) if len(each) > _SHORTEST_SENTENCE)
    opening = (" ".join(prose) if rest else text)[:_OPENING]
    return Reading(
        passage=first,
        terms=dict.fromkeys(terms.query_terms(opening), 1)
        | dict.fromkeys(terms.query_terms(title), 2),
        words=frozenset(re.findall("[a-z]+", f"{title} {opening}".lower())),
        cues=min(len(_CHANGE.findall(f"{title} {opening}")), _MOST_CUES),
        is_long=bool(rest),
    )
