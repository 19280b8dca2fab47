"""How each group of files looked when this checkout last read it, so that it need not again."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from threadgraph.storage.falkordb.graph import Graph

OUT_OF_STEP = -1


class Checkpoint(NamedTuple):
    key: str
    """A thread's key, or one that stands for the journal or the monolith."""
    signature: str
    in_step_at: int = OUT_OF_STEP
    """The revision at which these files were exactly what the graph would write."""
    markdown: str | None = None


def load_all(graph: Graph) -> dict[str, Checkpoint]:
    columns = graph.row("sync/checkpoints", checkout=graph.checkout)
    return {row[0]: _trusted(graph, *row) for row in zip(*columns, strict=True)}


def load(graph: Graph, key: str) -> Checkpoint | None:
    signature, in_step_at = graph.row("sync/checkpoint", slot=graph.checkout + key)
    return None if signature is None else _trusted(graph, key, signature, in_step_at)


def save(graph: Graph, groups: Iterable[Checkpoint], *, mirrored: Sequence[str] = ()) -> None:
    """Store checkpoints. `mirrored` has the keys whose last write has now reached the files."""
    dated = [each._replace(signature=graph.server_run + each.signature) for each in groups]
    graph.write("sync/save_checkpoints", checkout=graph.checkout, groups=dated, mirrored=mirrored)


def forget_all(graph: Graph) -> None:
    graph.write("sync/forget_checkpoints")


def _trusted(graph: Graph, key: str, signature: str, in_step_at: int) -> Checkpoint:
    """Blank a checkpoint from an earlier run of a server, which may have lost records since."""
    if signature.startswith(graph.server_run):
        return Checkpoint(key, signature.removeprefix(graph.server_run), in_step_at)
    return Checkpoint(key, "")
