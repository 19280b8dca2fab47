import hashlib
import json
from pathlib import Path

from threadgraph.decision_rules.standing import BY_DOCUMENT_STATUS, DEAD
from threadgraph.domain.fold import CLOSED_STATUSES
from threadgraph.graph.export import page
from threadgraph.results.answers import GraphEdge, GraphNode, Subgraph

SOURCES = Path(__file__).parents[3] / "explorer"


def test_the_bundle_was_built_from_these_sources():
    sources = sorted((SOURCES / "src").rglob("[!.]*"), key=str)
    files = [SOURCES / "build.js", SOURCES / "package-lock.json", *filter(Path.is_file, sources)]
    retired = (word for word, meant in BY_DOCUMENT_STATUS.items() if meant in DEAD)
    statuses = ",".join([*CLOSED_STATUSES, *sorted(word.replace(" ", "_") for word in retired)])
    digest = hashlib.sha256(b"".join([*map(Path.read_bytes, files), statuses.encode()])).hexdigest()
    banner = (page.ASSETS / "explorer.js").read_text("utf-8").partition("\n")[0]
    assert digest in banner, "Run `npm ci && npm run build` in explorer/."


def test_each_library_is_pinned_and_ships_with_its_licence(ui):
    licences = ui.request("GET", "/assets/LICENSES.txt").text
    for name, version in json.loads((SOURCES / "package.json").read_text())["dependencies"].items():
        assert f"==== {name} {version} ====" in licences


def test_a_large_export_opens_on_its_threads(tab, tmp_path):
    threads = [GraphNode(id=f"thread:{n}", kind="thread", label=f"Thread {n}") for n in range(100)]
    entries = [GraphNode(id=f"entry:{n}", kind="entry", label=f"Entry {n}") for n in range(2000)]
    edges = [
        GraphEdge(type="CONTAINS", source=threads[n // 20].id, target=entry.id)
        for n, entry in enumerate(entries)
    ]
    edges.append(GraphEdge(type="REFERENCES", source="entry:0", target="entry:20"))
    file = tmp_path / "large.html"
    file.write_text(page.render(Subgraph(nodes=threads + entries, edges=edges)), encoding="utf-8")
    tab.page.goto(file.as_uri())
    assert tab.drawn("thread:0") == {thread.id for thread in threads}
    assert tab.edges() == {("thread:0", "REFERENCES", "thread:1")}
    tab.click_node("thread:0")
    assert tab.drawn("entry:0") == {"thread:0", "thread:1", *(each.id for each in entries[:20])}
