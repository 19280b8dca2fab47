"""Search filters. They apply before the cut to the limit, in every mode."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace

import numpy as np

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.errors import InputError
from threadgraph.results.nodes import FILTER_FIELDS, Match
from threadgraph.search import standings
from threadgraph.search.corpus import Corpus
from threadgraph.search.segment import Array
from threadgraph.values import limits, times, topics
from threadgraph.values.times import Moment


@dataclass(frozen=True, kw_only=True)
class Filters:
    thread_topic: str | None = None
    thread_status: str | None = None
    source: str | None = None
    standing: str | None = None
    start_time: Moment | None = None
    end_time: Moment | None = None
    outside_topic: str | None = None
    fields: Mapping[str, str | None] = field(default_factory=dict)
    """The wanted value of each entry field, by its name in `FILTER_FIELDS`."""

    def __bool__(self) -> bool:
        return any((*astuple(self)[:-1], *self.fields.values()))

    @property
    def are_for_entries(self) -> bool:
        """Whether they ask for anything but a time, which is all that an episode has."""
        return bool(replace(self, start_time=None, end_time=None, outside_topic=None))

    def span(self) -> tuple[int | None, int | None]:
        first, last = self.start_time, self.end_time
        start = times.parse_bound("start time", first, end=False) if first else None
        end = times.parse_bound("end time", last, end=True) if last else None
        if start is not None and end is not None and start > end:
            raise InputError("The start time is after the end time. Swap them.")
        return start, end

    def passing(self, corpus: Corpus) -> Array:
        passes = np.ones(corpus.rows, bool)
        start, end = self.span()
        if start is not None:
            passes &= corpus["instant"] >= start
        if end is not None:
            passes &= corpus["instant"] <= end
        if self.thread_topic:
            key = topics.topic_key(topics.check_topic(self.thread_topic))
            passes &= corpus.where("thread", key.__eq__)
        if self.outside_topic:
            passes &= ~corpus.where("thread", topics.topic_key(self.outside_topic).__eq__)
        if self.thread_status:
            passes &= _equal(corpus, "status", self.thread_status)[corpus.size :][corpus.thread_of]
        if self.standing:
            passes &= standings.of(corpus).are(standing.check(self.standing))
        if self.source:
            passes &= corpus.where("source_kind", sources.stored_kind(self.source).__eq__)
        for name, value in self.fields.items():
            if value:
                passes &= _matching(corpus, name, value)
        return passes


def _matching(corpus: Corpus, name: str, value: str) -> Array:
    if FILTER_FIELDS[name] is Match.BRANCH:
        return corpus.where(name, lambda label: value == "*" or label in (value, "*", ""))
    if FILTER_FIELDS[name] is Match.PART:
        part = limits.check_short(name, value).strip().casefold()
        passes = corpus.where(name, lambda label: part in label.casefold())
    else:
        passes = _equal(corpus, name, value)
    passes[corpus.size :] = False  # Threads do not have the field.
    return passes


def _equal(corpus: Corpus, name: str, value: str) -> Array:
    wanted = limits.check_short(name, value).strip().casefold()
    return corpus.where(name, lambda label: label.casefold() == wanted)
