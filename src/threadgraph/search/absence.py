"""Whether the subject of a question occurs nowhere, under any spelling, and nothing is near it."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from threadgraph.search import hits, spelling, subjects
from threadgraph.search.hits import Ranked
from threadgraph.search.spelling import Count
from threadgraph.search.subjects import Phrase
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import terms
from threadgraph.text.cues import Asks

_BY_CHANCE = 0.125
"""Times the root of twice the log of the store's size, this is the cosine of a mere neighbour."""
_NEAR_A_NAME = 0.75
"""What is said of other tools is near in meaning to "why Kafka?", so a name needs far more."""
_SHARE, _SHARE_OF_A_NAME, _SHARE_IF_ASKED = 0.5, 0.4, 0.25
"""How much of the query a subject is at least, with rare words counting more."""
_LONGEST_PHRASE = 3
_NEARLY_ALL = 0.95
_ABBREVIATION = re.compile(r"(?=(?:.*[A-Z]){2})\w{2,4}")
_FEWEST_INITIALS, _SHORTEST_STEM = 3, 5
_COMPARED, _MOST_READ, _MOST_NAMED = 5, 30, 8


class Absence(NamedTuple):
    names: Sequence[str] = ()
    """What the query names and the store does not, as it was typed."""
    is_the_subject: bool = False
    """Whether the query is about that, so that nothing can answer it."""

    @property
    def in_words(self) -> str:
        listed = ", ".join(self.names[:_MOST_NAMED])
        return listed and f"Nothing on record names {listed}."


def find(graph: Graph, ranked: Ranked, count: Count) -> Absence:
    """`count` says how many texts of any kind have a term."""
    question, record = ranked.question, _Record(graph, ranked, count)
    if question.is_only_a_time or "id" in ranked.signals or ranked.losses:
        return Absence()
    phrases, asks = subjects.of(question.text, question.time_words)
    names = []
    for phrase in phrases:
        unknown = [word for word in phrase.words if record.lacks(word)]
        jargon = [word for word in unknown if not spelling.is_english(word)]
        name = phrase.text if phrase.is_capitalised else " ".join(jargon)
        is_the_subject = asks and (
            _hinges_on_name(ranked, name) if name else _hinges_on_words(ranked, phrase, unknown)
        )
        is_missing = unknown if is_the_subject or phrase.is_capitalised else []
        if not (is_missing or (is_the_subject and record.keeps_apart(phrase))):
            continue
        if not record.has_a_form_of(phrase, unknown):
            if is_the_subject:
                return Absence([name or phrase.text], is_the_subject=True)
            names.append(name)
    return Absence([*dict.fromkeys(names)])


def _hinges_on_name(ranked: Ranked, name: str) -> bool:
    """Whether a name is much of the query, and no text is near enough to do without it."""
    is_direct = subjects.is_asked(ranked.question.text) and not ranked.question.authors
    is_much = ranked.wanted.share_in(name) >= (_SHARE_IF_ASKED if is_direct else _SHARE_OF_A_NAME)
    # "DFS" may stand for words that are there, so the rest of the question must decide.
    is_much &= not _ABBREVIATION.fullmatch(name) or ranked.wanted.share_in(name) > _NEARLY_ALL
    return is_much and (_cosine(ranked) or 0) < _NEAR_A_NAME


def _hinges_on_words(ranked: Ranked, phrase: Phrase, unknown: Sequence[str]) -> bool:
    """The same for ordinary words. Without meaning, a synonym cannot be told from an absence."""
    question = ranked.question
    # A few words to look up need not belong together, nor need those around a name.
    belong_together = subjects.is_asked(question.text) and phrase.text.islower()
    # Whoever asks what was said or discussed sums it up in words of their own.
    is_a_summary = question.authors or Asks.FOR_MANY in question.asks
    if is_a_summary or len(phrase.words) > _LONGEST_PHRASE or not (unknown or belong_together):
        return False
    cosine, near = _cosine(ranked), _BY_CHANCE * math.sqrt(2 * math.log(ranked.corpus.size + 5))
    return ranked.wanted.share_in(phrase.text) >= _SHARE and cosine is not None and cosine < near


def _cosine(ranked: Ranked) -> float | None:
    """That of the nearest passage, once nearly all have been embedded."""
    corpus = ranked.corpus
    is_embedded = ranked.model and corpus.embedded(ranked.model) >= _NEARLY_ALL * corpus.size
    return ranked.best_cosine if is_embedded else None


class _Record:
    """What the store has of a question's words."""

    def __init__(self, graph: Graph, ranked: Ranked, count: Count) -> None:
        self._graph, self._ranked, self._count = graph, ranked, count

    def lacks(self, word: str) -> bool:
        """A word that was corrected is no longer among the question's terms."""
        own = {*subjects.content_terms(word)}.intersection(self._ranked.question.terms)
        whole = terms.identifier_term(word)
        is_a_figure = not any(map(str.isalpha, word))
        return not (is_a_figure or (whole and self._count(whole)) or all(map(self._count, own)))

    def keeps_apart(self, phrase: Phrase) -> bool:
        """Whether its words are all there, but nowhere beside each other."""
        ranked, corpus = self._ranked, self._ranked.corpus
        wanted = phrase.terms.intersection(ranked.question.terms)
        # Episodes and facts are not in the corpus, and their words are not placed.
        is_elsewhere = all(self._count(term) != corpus.count(term) for term in wanted)
        if len(phrase.words) < 2 or len(wanted) < 2 or is_elsewhere:
            return False
        # "CloudWatch VPC" is two names, as no ordinary word binds them.
        if phrase.is_capitalised and not any(map(spelling.is_english, phrase.words)):
            return False
        having = np.zeros(corpus.rows)
        for term in wanted:
            having[corpus.postings(term)[0]] += 1
        rows = np.flatnonzero(having == len(wanted))
        best = rows[np.argsort(-ranked.scores()[rows])[:_MOST_READ]].tolist()
        nodes = (hits.load(self._graph, ranked, e) for e in (best[:_COMPARED], best[_COMPARED:]))
        texts = (hits.text_of(node) for _, node in chain.from_iterable(nodes))
        return not any(_has_together(text, wanted) for text in texts)

    def has_a_form_of(self, phrase: Phrase, unknown: Sequence[str]) -> bool:
        """Whether it has the phrase as one word or by its initials, or the other way round."""
        joined = (terms.terms(joint.join(phrase.words).lower())[-1] for joint in ("", "_"))
        if len(phrase.words) > 1 and any(map(self._count, joined)):
            return True
        ranked = self._ranked
        short = subjects.content_terms(" ".join(_initials(phrase.words)))
        if any(ranked.matches[ranked.corpus.postings(term)[0]].any() for term in short):
            return True
        best = hits.best_rows(self._graph, ranked, _COMPARED) if unknown else []
        words = terms.words(" ".join(hits.text_of(each.node) for each in best).lower())
        return bool(unknown) and all(_is_a_form(each, words) for each in unknown)


def _has_together(text: str, wanted: set[str]) -> bool:
    """In any order, and with at most one other word among them."""
    found = subjects.content_terms(text)
    return any(
        wanted.issubset(found[at : at + len(wanted) + 1])
        for at, term in enumerate(found)
        if term in wanted
    )


def _initials(words: Sequence[str]) -> Iterator[str]:
    for size in range(_FEWEST_INITIALS, len(words) + 1):
        for at in range(len(words) - size + 1):
            yield "".join(word[0] for word in words[at : at + size]).lower()


def _is_a_form(asked: str, words: Sequence[str]) -> bool:
    """`Postgres` is a form of `PostgreSQL`, `Splnk` of `Splunk`, and `CDN` of its words."""
    lower = asked.lower()
    if len(asked) < _SHORTEST_STEM:
        initials = "".join(" " if word in terms.STOP_WORDS else word[0] for word in words)
        return len(asked) >= _FEWEST_INITIALS and asked.isupper() and lower in initials
    long = {word for word in words if len(word) >= _SHORTEST_STEM}
    alike = long.intersection(spelling.one_edit_from(lower)) | {*filter(lower.startswith, long)}
    return any(e.startswith(lower) for e in long) or not all(map(spelling.is_english, alike))
