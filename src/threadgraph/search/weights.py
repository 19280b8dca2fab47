"""How much each signal counts. One set serves every store: see docs/reference/quality.md.

These signals gave little or no gain: feedback from the first results, whitened vectors, word
prefixes, word pairs, BM25 over whole threads, and the title in every passage.
"""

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
    "asked_for_decision": 2.0,
}
# These were fitted to commits of git, musl and HAProxy that later commits describe.
OF_COMMITS = {"diff": 5.0, "subject": 3.0, "pull": 2.0, "recent": 1.2, "substantial": 0.2}
WEIGHTS = FITTED | JUDGED | OF_COMMITS
"""The weight of each feature in `features.py`, by its name."""

BM25_K1, BM25_B = 0.9, 0.5
COMMIT_K1, COMMIT_B = 1.5, 0.7
"""A long commit message is long for its logs and its story, so its length counts for more."""
NAME_AS_WORD = 0.1
"""How much an author's name counts as a word of the query."""
PRESENCE = 0.8
"""The least share of its IDF that a word has, so that a very long entry can be found."""
SAID_TWICE = 0.65
"""The share of its weight that a word in a diff loses if the commit's message has it too."""
MEANING_IN_OWN = 0.58
"""The share of an entry's own match that comes from its meaning. The rest is from its words."""
SELF_CONTAINED_LENGTH = 60.0
"""An entry of this many terms depends on its context half as much as the shortest."""
DATE_REACH_DAYS = 7.0
LATER, LATER_AND_CHANGED = 1.5, 2.0
"""What a later answer gains. Both were chosen on BEAM's twenty questions about updates."""

# These are the shares of its score that an entry loses. They are chosen, not fitted.
UNMERGED, PROPOSED = 0.5, 0.1
DEAD = 0.3
"""A rejected or superseded entry still leads if little else matches."""
SOURCE = 0.2
"""A document, issue or conversation loses this, unless it is a decision."""
COMMIT = 0.35
"""A commit loses more, as its subject and its diff are signals that the others lack."""
ROUTINE_SOURCE = 0.5
"""A bot's entry, a merge or a sweeping commit loses this instead."""
