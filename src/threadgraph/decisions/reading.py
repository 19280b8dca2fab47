"""What is compared of a decision."""

from typing import NamedTuple

from threadgraph.text import passages, prose, terms

_READ, _OPENING = 20_000, 700
_SHORTEST_SENTENCE = 40


class Reading(NamedTuple):
    passage: str
    """What is embedded: the same text as for its first stored vector."""
    terms: dict[str, int]
    """The weight of each term. A term of the title counts double."""
    is_long: bool


def read(title: str, text: str) -> Reading:
    first, *rest = passages.to_embed(title, text)
    # A record opens with its status, date and authors, which all records share.
    said = (each for each in prose.sentences(text[:_READ]) if len(each) > _SHORTEST_SENTENCE)
    opening = (" ".join(said) if rest else text)[:_OPENING]
    return Reading(
        passage=first,
        terms=dict.fromkeys(terms.query_terms(opening), 1)
        | dict.fromkeys(terms.query_terms(title), 2),
        is_long=bool(rest),
    )
