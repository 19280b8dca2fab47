"""Which signals and which rows each mode of search uses. Pure."""

import numpy as np

from threadgraph.decision_rules import standing
from threadgraph.enrich import packed_vectors
from threadgraph.results.nodes import Entry
from threadgraph.search import question as questions
from threadgraph.search import ranking, standings, weights
from threadgraph.search.corpus import Corpus
from threadgraph.search.hits import Ranked
from threadgraph.search.question import Question
from threadgraph.search.segment import Array
from threadgraph.search.word_match import WordMatch
from threadgraph.text import terms


def by_filters(corpus: Corpus, *, has_filters: bool) -> Ranked:
    """Filters alone give what passes them, newest first."""
    signals, matches = {"filters": np.ones(corpus.rows)}, np.full(corpus.rows, has_filters)
    return Ranked("filter", corpus, Question("", []), signals, matches)


def by_query(
    words: WordMatch, mode: str, passing: Array, model: str | None, vector: Array | None
) -> Ranked:
    """Score the rows for a query. Without its `vector`, `semantic` falls back on `keyword`."""
    corpus, question = words.corpus, words.question
    similarity = corpus.similarity(model, vector) if model and vector is not None else None
    if mode == "semantic" and similarity is not None:
        signals, matches = _by_meaning(corpus, similarity.best)
    elif mode == "hybrid" and corpus.size:
        signals, matches = ranking.hybrid(words, similarity, passing)
    else:
        mode, signals = "keyword", {"words": words.scores, "diff": words.in_diff}
        matches = words.scores + words.in_diff > 0
    required = questions.phrase_terms(question)
    if mode != "semantic" and not question.is_several_words:
        # If the identifier is nowhere as it was typed, its parts may still be.
        required += [t for t in question.identifiers if words.having(t)[: corpus.size].any()]
    for term in dict.fromkeys(required):
        matches &= words.having(term)
    if (named := questions.named_entries(question, corpus)) is not None and named.any():
        signals["id"] = named * (1 + np.ptp(sum(signals.values())))
        matches |= named
    nearest = None if similarity is None else float(np.nanmax(similarity.best, initial=-1))
    return Ranked(mode, corpus, question, signals, matches, words.idf, model, vector, nearest)


def like_entry(corpus: Corpus, entry: Entry, row: int, model: str | None) -> Ranked:
    own = corpus.passage_vectors(row, model) if model else None
    if model is None or own is None:
        question = Question("", terms.query_terms(f"{entry.title} {entry.body}")[:300])
        words = WordMatch(corpus, question)
        matches = (words.scores > 0) & (np.arange(corpus.rows) < corpus.size)
        return Ranked("similar", corpus, question, {"words": words.scores}, matches, words.idf)
    vector = as_query(own.mean(axis=0, keepdims=True))
    signals, matches = _by_meaning(corpus, corpus.similarity(model, vector).overall)
    return Ranked("similar", corpus, Question("", []), signals, matches, {}, model, vector)


def narrow(ranked: Ranked, passing: Array) -> None:
    """Keep the rows that pass the filters, and rank lower those that do not hold here."""

    def discount(signal: str, lost: Array) -> None:
        if lost.any():
            ranked.signals[signal] = -lost * np.abs(ranked.scores())

    ranked.matches &= passing
    if ranked.mode != "filter":
        discount("source", ranking.source_discounts(ranked.corpus))
        judged = standings.of(ranked.corpus)
        if len(judged.newer):
            gain = ranking.lift_successors(judged, ranked.scores(), ranked.matches)
            ranked.signals["supersedes"] = gain
            ranked.matches |= (gain > 0) & passing
        is_dead, is_proposed = judged.are(*standing.DEAD), judged.are(standing.PROPOSED)
        discount("standing", weights.DEAD * is_dead + weights.PROPOSED * is_proposed)
    discount("unmerged", weights.UNMERGED * ranked.corpus.is_unmerged)


def as_query(vector: Array) -> Array:
    query: Array = packed_vectors.quantise(vector)[0].astype(np.float32)
    return query


def _by_meaning(corpus: Corpus, similarity: Array) -> tuple[ranking.Signals, Array]:
    scores = np.pad(np.nan_to_num(similarity), (0, corpus.rows - corpus.size))
    return {"meaning": scores}, scores > 0
