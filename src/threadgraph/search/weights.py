"""How much each signal counts. One set for every store; docs/search.md says how it was chosen."""

from collections.abc import Mapping
from dataclasses import dataclass

# `benchmarks/fit_weights.py` prints these.
FITTED = {
    "after_question": 1.2,
    "asked_for_name": 2.5,
    "asked_for_time": 2.7,
    "asking": -0.5,
    "author": 0.9,
    "author_match": 1.1,
    "before_answer": 0.8,
    "date": 5.3,
    "event": 0.7,
    "first_person": 1.7,
    "longer_than_usual": -1.2,
    "meaning": 2.3,
    "meaning_if_long": 2.4,
    "mere_mention": -2.2,
    "short": 1.7,
    "speaking": 3.4,
    "stretch": 2.9,
    "thread_best": 5.0,
    "title": 1.1,
    "words": 3.4,
    "words_if_long": -0.8,
    "words_nearby": 1.8,
}
# No evaluation set tests these, or can tell the first from `words`.
JUDGED = {
    "first_mention": 1.5,
    "exact": 1.0,
    "references": 0.15,
    "thread_title": 0.4,
    "asked_for_decision": 0.5,
}


@dataclass(frozen=True, kw_only=True)
class Weights:
    # BM25's k1 and b, and the weight of an author's name as a word.
    saturation: float = 0.9
    length_penalty: float = 0.5
    name_as_word: float = 0.1
    presence: float = 0.8
    """The least share of its IDF that a word has, so that a very long entry can be found."""

    of: Mapping[str, float]
    """Each of `features.Features`, by its name."""
    meaning_in_own: float = 0.58
    date_reach_days: float = 7.0
    later: float = 1.5
    later_and_changed: float = 2.0
    """Both chosen on BEAM's twenty questions about updates."""

    unmerged: float = 0.5
    """The share of its score that an entry of another branch loses. It is chosen, not fitted."""
    dead: float = 0.3
    """The same for one that is rejected or superseded. It still leads if little else matches."""
    proposed: float = 0.1
    source: float = 0.2
    """The share that a document, commit, issue or conversation loses, unless it is a decision."""
    routine_source: float = 0.4
    """The same for a bot's entry, a merge or a sweeping commit."""
    self_contained_length: float = 60.0
    """In terms. An entry this long depends on its context half as much as the shortest."""


WEIGHTS = Weights(of=FITTED | JUDGED)
