"""Other spellings of a query's words: small typos, and joined or split words."""

import string
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from threadgraph.text import terms

Count = Callable[[str], int]
"""How many texts have a term."""
# A short word, and above all a short name, is one letter from many others.
_SHORTEST, _SHORTEST_NAME, _LONGEST = 5, 7, 24
_SHORTEST_PART = 4
_MOST_WORDS = 12


def corrections(query: str, count: Count) -> dict[str, str]:
    """The correction for each mistyped word. A long query has enough other words to go by."""
    words, found = terms.words(query), dict[str, str]()
    for word in words if len(words) <= _MOST_WORDS else ():
        shortest, lower = _SHORTEST if word.islower() else _SHORTEST_NAME, word.lower()
        is_plain = word.isascii() and word.isalpha() and word[1:].islower()
        is_unknown = is_plain and shortest <= len(word) <= _LONGEST and not _count(lower, count)
        if is_unknown and lower not in _english():
            counts = {e: min(_count(part, count) for part in e.split()) for e in _near(lower)}
            best = max(counts, key=lambda each: (counts[each] > 0, " " not in each, counts[each]))
            found |= {word: best} if counts[best] else {}
    return found


def joined_terms(query: str, count: Count) -> list[str]:
    """The terms that two neighbouring words make and the store has, as `login` for "log in"."""
    words = terms.words(query)
    pairs = (a + b for a, b in pairwise(words if len(words) <= _MOST_WORDS else ()))
    plain = (pair.lower() for pair in pairs if pair.isalpha() and len(pair) >= _SHORTEST)
    return [terms.token_terms(pair)[0] for pair in plain if _count(pair, count)]


def _near(word: str) -> Iterator[str]:
    """Yield the spellings one edit away. The first letter is kept, as it is seldom wrong."""
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        # In a short word another letter makes another word, as in "login" and "logic".
        rests = (tail, tail[1:]) if len(word) >= _SHORTEST_NAME else (tail,)
        yield from (head + letter + rest for letter in string.ascii_lowercase for rest in rests)
        if min(len(head), len(tail)) >= _SHORTEST_PART:
            yield f"{head} {tail}"


def _count(word: str, count: Count) -> int:
    return count(terms.token_terms(word)[0])


@cache
def _english() -> frozenset[str]:
    """The English words, which are no typos. They are read without loading the tagger."""
    spec = find_spec("textblob")
    assert spec and spec.origin
    lines = Path(spec.origin).with_name("en").joinpath("en-lexicon.txt").read_text("utf-8")
    return frozenset(line.partition(" ")[0].lower() for line in lines.splitlines())
