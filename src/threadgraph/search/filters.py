"""Search filters. They apply before the cut to the limit, in every mode."""

from dataclasses import astuple, dataclass

import numpy as np

from threadgraph.errors import InputError
from threadgraph.model import limits, times, topics
from threadgraph.model.times import Moment
from threadgraph.search.corpus import Corpus
from threadgraph.search.segment import Array


@dataclass(frozen=True, kw_only=True)
class Filters:
    thread_topic: str | None = None
    thread_status: str | None = None
    role: str | None = None
    entry_type: str | None = None
    agent: str | None = None
    start_time: Moment | None = None
    end_time: Moment | None = None
    code_branch: str | None = None

    def __bool__(self) -> bool:
        return any(astuple(self))

    def span(self) -> tuple[int | None, int | None]:
        start = (
            times.parse_bound("start time", self.start_time, end=False) if self.start_time else None
        )
        end = times.parse_bound("end time", self.end_time, end=True) if self.end_time else None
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
        if self.thread_status:
            passes &= _equal(corpus, "status", self.thread_status)[corpus.size :][corpus.thread_of]
        if self.code_branch and self.code_branch != "*":
            passes &= corpus.where("branch", {self.code_branch, "*", ""}.__contains__)
        for name, value in (("role", self.role), ("entry_type", self.entry_type)):
            if value:
                passes &= _equal(corpus, name, value)
        if self.agent:
            part = limits.check_short("agent", self.agent).strip().casefold()
            passes &= corpus.where("agent", lambda agent: part in agent.casefold())
        if self.role or self.entry_type or self.agent:
            passes[corpus.size :] = False
        return passes


def _equal(corpus: Corpus, name: str, value: str) -> Array:
    wanted = limits.check_short(name, value).strip().casefold()
    return corpus.where(name, lambda label: label.casefold() == wanted)
