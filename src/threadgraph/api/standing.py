"""The verbs that settle which decisions still hold."""

from typing import Annotated

from threadgraph.api.base import Verbs
from threadgraph.api.verbs import Choices, verb
from threadgraph.results.answers import DecisionLog, Review
from threadgraph.results.nodes import Link
from threadgraph.values import choices, limits


class StandingVerbs(Verbs):
    @verb("write", "01KD2NEW0000000000000000AA supersedes 01KD1PAST000000000000000AA", tool=True)
    def link(
        self,
        a: str,
        relation: Annotated[str, Choices(choices.RELATIONS)],
        b: str,
        *,
        undo: bool = False,
    ) -> Link:
        """Record that one entry supersedes, amends or references another.

        Args:
            a: An entry's id, or a topic, path or number that has one decision.
            relation: supersedes, amends or references.
            b: The same. For references, a topic means the thread.
            undo: Remove the edge, also one that the entry's text made.
        """
        from threadgraph.threads import linking

        self._catch_up()
        return self._changed(linking.link(self._store, a, relation, b, undo=undo))

    @verb("read", "", "--retired --limit 20", paged="decisions")
    def decisions(self, *, retired: bool = False, limit: int | None = None) -> DecisionLog:
        """List the decisions that stand or are proposed, newest first, with what each replaced.

        Args:
            retired: Also those that are superseded or rejected.
        """
        from threadgraph.decisions import log

        most = limits.check_limit(limit)
        self._catch_up()
        return log.listed(self._graph, self._workspace.project_root(), retired=retired, limit=most)

    @verb("read", "", "--limit 5", paged="pairs")
    def review(self, *, limit: int | None = None) -> Review:
        """List pairs of decisions that are on the same subject, to link or to dismiss.

        Being listed does not mean that one replaces the other, and changes neither.
        """
        from threadgraph.decisions import review

        most = limits.check_limit(limit)
        self._catch_up()
        return review.open_pairs(self._graph, self._workspace.decisions, most)

    @verb("write", "01KD2NEW0000000000000000AA 01KD1PAST000000000000000AA", tool=True)
    def dismiss(self, newer: str, older: str, *, undo: bool = False) -> Link:
        """Record that a decision does not replace an earlier one, so that review drops the pair.

        Args:
            newer: The later decision's id.
            older: The earlier decision's id.
            undo: Open the question again.
        """
        from threadgraph.threads import linking

        self._catch_up()
        return linking.dismiss(self._store, newer, older, undo=undo)
