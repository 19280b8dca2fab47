"""Other spellings of a query's words: small typos, and joined or split words."""

import re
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
_AFFIX = re.compile(r"^(?:re|un)(?=\w{4})|(?<=\w{4})(?:s|ed|ing|ly|less|able)$")


def corrections(query: str, count: Count) -> dict[str, str]:
    """The correction for each mistyped word. A long query has enough other words to go by."""
    words, found = terms.words(query), dict[str, str]()
    for word in words if len(words) <= _MOST_WORDS else ():
        lower = word.lower()
        is_a_word = word.isascii() and word.replace("_", "").isalpha() and not word.isupper()
        is_unknown = is_a_word and _SHORTEST <= len(word) <= _LONGEST and not _count(lower, count)
        if is_unknown and lower not in _english():
            near = (each for each in one_edit_from(lower) if _is_likely(word, each))
            counts = {each: min(_count(part, count) for part in each.split()) for each in near}
            best = max(counts, key=lambda each: _likelihood(lower, each, counts[each]))
            # "Linkerd" is a name, and no slip for "linked".
            is_a_name = word[0].isupper() and word != words[0] and is_english(best)
            found |= {word: best} if counts[best] and not is_a_name else {}
    return found


def _likelihood(typed: str, meant: str, count: int) -> tuple[int, ...]:
    """Two swapped letters are the usual slip. Of spellings with one stem, a whole word is best."""
    is_a_swap = sorted(typed) == sorted(meant)
    return count > 0, " " not in meant, is_a_swap, count, meant in _english(), len(meant)


def joined_terms(query: str, count: Count) -> list[str]:
    """The terms that two neighbouring words make and the store has, as `login` for "log in"."""
    words = terms.words(query)
    pairs = (a + b for a, b in pairwise(words if len(words) <= _MOST_WORDS else ()))
    plain = (pair.lower() for pair in pairs if pair.isalpha() and len(pair) >= _SHORTEST)
    return [terms.token_terms(pair)[0] for pair in plain if _count(pair, count)]


def one_edit_from(word: str) -> Iterator[str]:
    """The first letter is kept, as it is seldom wrong."""
    for at in range(1, min(len(word), _LONGEST) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        for letter in string.ascii_lowercase:
            yield from (head + letter + tail, head + letter + tail[1:])
        if min(len(head), len(tail)) >= _SHORTEST_PART:
            yield f"{head} {tail}"


def _is_likely(typed: str, meant: str) -> bool:
    """In a short word another letter makes another word, as in "login" and "logic"."""
    is_a_swap = sorted(typed.lower()) == sorted(meant)
    return (
        len(typed) >= _SHORTEST_NAME or is_a_swap or (typed.islower() and len(meant) != len(typed))
    )


def _count(word: str, count: Count) -> int:
    """An identifier counts as a whole."""
    found = terms.token_terms(word)
    return count(found[-1]) if found else 0


def is_english(word: str) -> bool:
    parts = re.split("[- ]", word.lower())
    return all(part in _english() or _AFFIX.sub("", part) in _english() for part in parts)


@cache
def _english() -> frozenset[str]:
    """The English words, which are no typos. They are read without loading the tagger."""
    spec = find_spec("textblob")
    assert spec and spec.origin
    lines = Path(spec.origin).with_name("en").joinpath("en-lexicon.txt").read_text("utf-8")
    return frozenset(line.partition(" ")[0].lower() for line in lines.splitlines())
