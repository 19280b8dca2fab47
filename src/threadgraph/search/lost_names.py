"""What became of a name that a question asks about, if a commit removed or renamed it."""

import re
from collections.abc import Sequence

import numpy as np

from threadgraph.history import pairing
from threadgraph.results.answers import Hit
from threadgraph.search.hits import Ranked
from threadgraph.storage.falkordb import symbol_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.symbol_queries import Loss
from threadgraph.symbols import names
from threadgraph.text import extracts, terms

_ASKS_ITS_FATE = re.compile(
    r"\b(?:happened|became|remov\w+|delet\w+|drop\w*|renam\w+|replac\w+|gone?|went|where)\b", re.I
)
_MOST_NAMES, _MOST_LIFTED = 5, 3


def asked_about(graph: Graph, question: str) -> list[Loss]:
    """The commits that took away a name that the question has, newest first."""
    written = names.in_prose(question)
    if len(rest := _subject(question)) == 1:
        written.add(names.dotted(rest[0]))
    asked = sorted({name.rpartition(".")[2] for name in written})[:_MOST_NAMES]
    return symbol_queries.losses(graph, asked) if asked else []


def lift(ranked: Ranked, losses: Sequence[Loss]) -> None:
    """Put those commits first, if the question is where the name went."""
    if losses and _ASKS_ITS_FATE.search(ranked.question.text):
        keys = [*dict.fromkeys(each.entry_key for each in losses)][:_MOST_LIFTED]
        gain, step = np.zeros(ranked.corpus.rows), 1 + np.ptp(ranked.scores())
        for place, key in enumerate(keys):
            if (row := ranked.corpus.row(key)) is not None:
                # Twice the range outlasts the discount for a sweeping commit.
                gain[row] = 2 * step * (len(keys) - place)
        ranked.signals["removed"] = gain
        ranked.matches |= gain > 0


def annotate(graph: Graph, hits: Sequence[Hit], losses: Sequence[Loss]) -> None:
    """Say which hits took a name away, and which speak of one that is gone."""
    notes = dict[str, str]()
    for loss in {each.symbol_key: each for each in reversed(losses)}.values():
        is_back = loss.name_now == loss.name and loss.path in symbol_queries.defining(
            graph, loss.name
        )
        fate = "removed from" if loss.kind == pairing.REMOVED else f"renamed to {loss.name_now} in"
        by = f"{loss.commit[:8]} ({extracts.shorten(loss.title, 80)})"
        about = [] if is_back else symbol_queries.entries_about(graph, loss.symbol_key)
        notes |= dict.fromkeys(about, f"{loss.name} was {fate} {loss.path} by {by}")
        later = ", and brought back later" if is_back else ""
        notes[loss.commit] = f"{loss.name} was {fate} {loss.path} by this commit{later}"
    for hit in hits:
        hit.note = notes.get(hit.node_id, hit.note)


def _subject(question: str) -> list[str]:
    words = terms.words(_ASKS_ITS_FATE.sub("", question))
    return [each for each in words if each.lower() not in terms.STOP_WORDS]
