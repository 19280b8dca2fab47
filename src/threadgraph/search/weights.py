"""How much each signal counts. One set for every store; docs/search.md says how it was chosen."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Weights:
    # BM25's k1 and b, and the weight of an author's name as a word.
    saturation: float = 0.9
    length_penalty: float = 0.5
    name_as_word: float = 0.1
    presence: float = 0.8
    """The least share of its IDF that a word has, so that a very long entry can be found."""

    # An entry's own match, which the best entry gets about this much for.
    words: float = 4.0
    meaning: float = 5.5
    exact: float = 1.5
    title: float = 4.0

    # Shares of another entry's own match.
    after_question: float = 0.7
    adjacent: float = 0.1
    two_away: float = 0.1
    thread_best: float = 0.6
    references: float = 0.03

    words_nearby: float = 5.0
    first_mention: float = 2.0
    thread_title: float = 0.5

    author: float = 2.5
    author_match: float = 0.4
    date: float = 10.0
    date_reach_days: float = 7.0

    asked_for_time: float = 5.0
    asked_for_name: float = 3.0
    asked_for_decision: float = 0.1

    length: float = 0.8
    event: float = 1.0
    asking: float = 1.2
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


WEIGHTS = Weights()
