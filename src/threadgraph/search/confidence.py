"""Whether the store has anything on a question. A ranking cannot say: something is always first."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from threadgraph.search.absence import Absence
from threadgraph.search.hits import Ranked
from threadgraph.search.spelling import Count
from threadgraph.text import terms

NONE, WEAK, GOOD = "none", "weak", "good"
# Any of these is enough to give what there is.
_ALL_WORDS, _MOST_WORDS, _NEAR = 0.9, 0.65, 0.45
_FAR = 0.3


class Model(NamedTuple):
    """A logistic regression of on-topic against off-topic questions: see fit_confidence.py."""

    weights: Sequence[float]
    none_below: float
    good_from: float


WITH_MEANING = Model((23.6, 2.8, 2.5, 5.7, 0.8, -0.6), 10.6, 12.5)
BY_WORDS = Model((0, 5.4, 8.0, 6.5, 3.4, -1.1), 6.0, 9.6)


class ConfidenceFeatures(NamedTuple):
    cosine: float
    known: float
    """The share of the question's words that are anywhere."""
    together: float
    """The largest share of the question's words, weighted by rarity, that one text has."""
    names_an_author: bool
    log_words: float
    log_length: float
    """The log of the mean entry length. Long entries have more of the words by chance."""


def evidence(ranked: Ranked, count: Count) -> ConfidenceFeatures:
    question, corpus = ranked.question, ranked.corpus
    wanted = [t for t in question.terms if t not in question.name_terms and not terms.is_exact(t)]
    wanted = wanted or question.terms
    shares = np.zeros(corpus.rows)
    for term in wanted:
        shares[corpus.postings(term)[0]] += ranked.idf[term]
    return ConfidenceFeatures(
        cosine=ranked.best_cosine or 0,
        known=sum(count(term) > 0 for term in wanted) / max(len(wanted), 1),
        together=float(shares.max(initial=0)) / (sum(ranked.idf[term] for term in wanted) or 1),
        names_an_author=bool(question.authors),
        log_words=math.log(max(len(wanted), 1)),
        log_length=math.log(corpus.mean_length),
    )


def judge(ranked: Ranked, found: ConfidenceFeatures, absent: Absence) -> str:
    question = ranked.question
    if question.is_only_a_time or question.is_only_a_name or "id" in ranked.signals:
        return GOOD
    if absent.is_the_subject or (absent.names and not found.together):
        return NONE
    model = WITH_MEANING if found.cosine > 0 else BY_WORDS
    score = float(np.dot(model.weights, found))
    # In long entries a few words meet by chance, so the meaning must not be far off either.
    is_far = 0 < found.cosine < _FAR and question.is_a_sentence
    has_all = found.together >= (_MOST_WORDS if found.known == 1 else _ALL_WORDS) and not is_far
    if score < model.none_below and not has_all and found.cosine < _NEAR:
        return NONE
    is_good = score >= model.good_from or (has_all and not found.cosine)
    return GOOD if is_good and not absent.names else WEAK


def unknown_words(ranked: Ranked, count: Count) -> list[str]:
    """The question's words that the store lacks, as they were typed."""
    wanted = set(ranked.question.terms) - set(ranked.question.name_terms)
    found = (
        word
        for word in terms.words(ranked.question.text)
        if (own := wanted.intersection(terms.terms(word))) and not any(map(count, own))
    )
    return list(dict.fromkeys(found))


def in_words(confidence: str, unknown: Sequence[str], absent: Absence) -> str:
    """The line that `recall` opens with, if any."""
    if confidence == NONE:
        return absent.in_words or "Nothing is known about that."
    is_in_doubt = confidence == WEAK and (unknown or absent.names)
    return f"These may not answer it. {absent.in_words}".strip() if is_in_doubt else ""
