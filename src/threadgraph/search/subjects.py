"""The phrases of a question that may be its subject. Pure, and English only."""

import re
from collections.abc import Container, Iterator
from itertools import groupby
from typing import NamedTuple

from threadgraph.text import terms
from threadgraph.values import patterns

# These say what is asked about a thing, and are never the thing.
_ASKING = frozenset(
    terms.terms(
        """abandon add adopt against anymore away choose consider decide delete deprecate disable
        drop enable ever exist get go handle happen here instead introduce keep know longer make
        move need off out pick policy prefer reject remove replace rid set setup start still stop
        support team try turn use want work"""
    )
)
# In "which city" the noun is what the answer will be, and after "we" comes a verb.
_NO_SUBJECT = patterns.lazy(
    r"\b([Ww]h(?:at|ich) (?!(?:is|are|was|were|about|do\w*|did)\b)|(?:we|I|you|they) )[a-z]+\b"
    r"|\bswitch\w* (?=to\b|from\b)"
)
_BREAK = patterns.lazy(r"[,;?!()\"“”]|[.:]\s")
_ASKS = patterns.lazy(
    r"\b(?:wh(?:y|at|en|ere|ich|o)|how)\b"
    r"|^\W*(?:do|does|did|is|are|was|were|has|have|can|should)(?:n['’]t)?"
    r" (?:we|i|you|it|the|there)\b",
    re.IGNORECASE,
)
_LONGEST_QUESTION, _LONGEST_LOOKUP = 25, 4


class Phrase(NamedTuple):
    words: tuple[str, ...]
    is_capitalised: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def terms(self) -> set[str]:
        return {*content_terms(self.text)}


def is_asked(query: str) -> bool:
    """Whether it is a short question. A pasted report has such words too."""
    return len(query.split()) <= _LONGEST_QUESTION and _ASKS.search(query) is not None


def of(query: str, left_out: Container[str]) -> tuple[list[Phrase], bool]:
    """The phrases, and whether the query asks about them. A task only has some names in it."""
    words = terms.words(query)
    runs = [
        _without_a_verb(tuple(run))
        for piece in _BREAK.split(_NO_SUBJECT.sub(r"\1", query))
        for says, run in groupby(
            terms.words(piece), lambda e: e not in left_out and _says_something(e)
        )
        if says
    ]
    names = [name for run in runs for name in _names(run, words[0])]
    asks = is_asked(query) or (len(runs) == 1 and len(runs[0]) <= _LONGEST_LOOKUP)
    phrases = [*names, *map(Phrase, runs)] if asks else names
    return [each for each in phrases if each.text.isascii()], asks


def content_terms(text: str) -> list[str]:
    return [each for each in terms.terms(text) if not (terms.is_stop(each) or terms.is_exact(each))]


def _says_something(word: str) -> bool:
    return not _ASKING.issuperset(content_terms(word))


def _without_a_verb(run: tuple[str, ...]) -> tuple[str, ...]:
    """In "why was the cache rewritten?", the subject is the cache."""
    return run[:-1] if len(run) > 1 and terms.is_a_past_form(run[-1]) else run


def _names(run: tuple[str, ...], opening: str) -> Iterator[Phrase]:
    for is_capitalised, group in groupby(run, lambda word: word[0].isupper()):
        # The first word of a sentence has a capital anyway.
        if is_capitalised and (words := tuple(group)) != (opening,):
            yield Phrase(words, is_capitalised=True)
