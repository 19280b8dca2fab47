"""`why`: the entries behind a file or a folder."""

from threadgraph.model import limits
from threadgraph.model.answers import Why
from threadgraph.model.nodes import Entry
from threadgraph.store import reading
from threadgraph.workspace import Workspace


def explain(workspace: Workspace, path: str, *, limit: int | None) -> Why:
    graph = workspace.graph
    most = None if limit is None else limits.check_count("limit", limit)
    wanted = limits.check_label("path", path).removeprefix("./").rstrip("/")
    paths = [each for each in graph.value("code/files") if f"/{wanted}/" in f"/{each}/"]
    cited: dict[str, list[str]] = {}
    for key, each in graph.value("code/citing", paths=paths):
        cited.setdefault(key, []).append(each)
    entries = reading.entries(graph, sorted(cited))
    newest_first = sorted(entries, key=lambda key: entries[key].timestamp, reverse=True)
    keys = sorted(newest_first, key=lambda key: _standing(entries[key]))[:most]
    return Why(
        entries=[entries[key] for key in keys],
        files={entries[key].entry_id: sorted(cited[key]) for key in keys},
        total=len(entries),
    )


def _standing(entry: Entry) -> tuple[bool, bool]:
    return bool(entry.superseded_by), entry.entry_type.lower() != "decision"
