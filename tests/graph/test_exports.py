"""Each format is read back by the kind of program that it is for."""

import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadgraph.errors import InputError
from threadgraph.graph.export import diagrams, graphml
from threadgraph.results.answers import GraphEdge, GraphNode, Subgraph
from threadgraph.storage.falkordb import dump
from threadgraph.values.ids import new_id

HOSTILE = [
    'x"}) DETACH DELETE n //',
    "ends in a backslash \\",
    "\\n \\u0041 \\\" \\' \\N $rows /*rows*/ /*name*/ `tick`; 'single'",
    "]]> <script>alert(1)</script> &amp; %%{init: {}}%% end -->",
    "line\r\nends\rand\ttabs\u2028 \x01\x1b\x7f\ufffe 🎉 用户",
]
needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def chain_of(texts):
    nodes = [
        GraphNode(id=f"entity:{at}{text}", kind="entity", label=text, properties={"name": text})
        for at, text in enumerate(texts)
    ]
    edges = [
        GraphEdge(type="REFERENCES", source=nodes[0].id, target=node.id, why=node.label)
        for node in nodes
    ]
    return Subgraph(nodes=nodes, edges=edges)


def loaded(memory, statements):
    """The nodes and edges of a new graph, made as `redis-cli -x GRAPH.QUERY` would make it."""
    connection, name = memory._workspace.graph.connection, f"copy-{new_id()}"
    for statement in statements:
        connection.command(name, "GRAPH.QUERY", name, statement)
    nodes, edges, indexes = (
        connection.query(name, query, {}).result_set[0][0]
        for query in (
            "MATCH (n) RETURN collect([labels(n), properties(n)])",
            "MATCH (a)-[e]->(b) "
            "RETURN collect([a.id, type(e), b.id, coalesce(e.mention, e.quote)])",
            "CALL db.indexes() YIELD label RETURN collect(label)",
        )
    )
    connection.command(name, "GRAPH.DELETE", name)
    assert indexes == []
    return {each["id"]: (labels, dict(each)) for labels, each in nodes}, sorted(edges, key=str)


def expected(subgraph):
    nodes = {n.id: ([n.kind.title()], {"id": n.id} | n.properties) for n in subgraph.nodes}
    edges = [[edge.source, edge.type, edge.target, edge.why or None] for edge in subgraph.edges]
    return nodes, sorted(edges, key=str)


def drawn(dot):
    svg = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True)
    groups = ElementTree.fromstring(svg.stdout).iter("{http://www.w3.org/2000/svg}g")
    found = {"node": [], "edge": []}
    for group in groups:
        lines = [text.text for text in group.iter("{http://www.w3.org/2000/svg}text")]
        found.get(group.get("class", "other").split()[0], []).append(" ".join(lines))
    return found


def test_networkx_reads_the_graphml_with_the_same_counts(project):
    read, stats = networkx.parse_graphml(project.export("graphml")), project.stats()
    assert (read.number_of_nodes(), read.number_of_edges()) == (stats.nodes, stats.edges)
    assert read.nodes["entry:a2"]["body"] == project.read_entry("a2").body
    assert read.nodes["thread:auth-redesign"]["entry_count"] == 3


def test_graphml_keeps_any_text_that_xml_can_hold():
    read = networkx.parse_graphml(graphml.render(chain_of(HOSTILE)))
    spelt_out = [
        text.replace("\x01\x1b", r"\x01\x1b").replace("\ufffe", r"\ufffe") for text in HOSTILE
    ]
    assert [name for _, name in read.nodes(data="name")] == spelt_out
    assert read.number_of_edges() == len(HOSTILE)


@needs_graphviz
def test_graphviz_renders_the_dot(project):
    found, stats = drawn(project.export("dot")), project.stats()
    assert (len(found["node"]), len(found["edge"])) == (stats.nodes, stats.edges)
    assert len(drawn(diagrams.dot(chain_of(["x"] * 320)))["node"]) == 320


@needs_graphviz
def test_graphviz_shows_hostile_text_as_it_is():
    shown = drawn(diagrams.dot(chain_of(HOSTILE)))["node"]
    assert len(shown) == len(HOSTILE)
    assert set(HOSTILE[:4]) <= set(shown)


def test_mermaid_has_a_line_for_each_node_and_edge_and_no_live_text():
    text = diagrams.mermaid(chain_of([*HOSTILE, "a__b_ _c direction TB"]))
    assert "direction TB" not in text
    labels = re.findall(r'^  \w+\(\["([^"<>`%\\]*)"\]\):::entity$', text, re.MULTILINE)
    decoded = [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels]
    assert (decoded[:4], decoded[5]) == (HOSTILE[:4], "a__b_ _c direction TB")
    assert len(re.findall(r'^  \w+ -->\|"REFERENCES"\| \w+$', text, re.MULTILINE)) == 6


def test_mermaid_keeps_apart_ids_that_it_spells_alike():
    nodes = [GraphNode(id=f"thread:{name}", kind="thread", label=name) for name in ("用", "户")]
    text = diagrams.mermaid(Subgraph(nodes=nodes, edges=[]))
    assert len(set(re.findall(r"thread_\w+", text))) == 2


def test_import_cypher_makes_the_same_graph_in_a_second_engine(
    project, memory, tmp_path, monkeypatch
):
    assert loaded(project, memory.export_falkordb().parts) == ({}, [])
    first = memory.say("hostile-text", body="The API uses Redis, in src/app.py.")
    for text in HOSTILE:
        memory.say(
            "other", title=text.replace("\r", "").replace("\n", ""), body=f"{first.id} {text}"
        )
    memory.remember(HOSTILE[0], outcome="success")
    memory.consolidate()
    original, stats = Subgraph.model_validate_json(memory.export("json")), memory.stats()
    assert (len(original.nodes), len(original.edges)) == (stats.nodes, stats.edges)

    monkeypatch.setattr(dump, "PART_CHARACTERS", 1000)
    parts = memory.export_falkordb().save(tmp_path / "out")
    assert parts == sorted((tmp_path / "out").iterdir())
    assert len(parts) > 10
    assert loaded(project, [part.read_bytes() for part in parts]) == expected(original)

    monkeypatch.setattr(dump, "PART_CHARACTERS", 1_000_000)
    memory.export_falkordb(output=tmp_path / "out")
    [whole] = (tmp_path / "out").iterdir()
    assert whole.name == "import.cypher"
    nodes, edges = loaded(project, [whole.read_bytes()])
    assert (nodes, edges) == expected(original)
    for entry in memory.read("other").entries:
        assert nodes[entry.id][1]["body"] == entry.body


@settings(max_examples=25)
@given(
    st.lists(
        st.text(st.characters(codec="utf-8", min_codepoint=1) | st.sampled_from("\\\"'nu\n")),
        min_size=1,
        max_size=5,
    )
)
def test_any_text_survives_import_cypher(project, texts):
    subgraph = chain_of(texts)
    assert loaded(project, dump.render(subgraph).parts) == expected(subgraph)


def test_html_holds_only_the_part_that_was_asked_for(project):
    page = project.export("html", thread="office-plants")
    assert page.lower().startswith("<!doctype html>")
    assert "Water ferns weekly." in page
    assert "Sessions in cookies" not in page


def test_an_unknown_format_is_refused(project):
    with pytest.raises(InputError, match="one of graphml, dot"):
        project.export("png")
    with pytest.raises(InputError, match="not 'png'"):
        project.export(output="all.png")


def test_exports_at_the_terminal(run, tmp_path):
    printed = json.loads(run("export", "--around", "a1", "--format", "json"))
    assert len(printed["nodes"]) == 4
    run("export", "--overview", "--output", "new/threads.graphml")
    assert networkx.read_graphml(tmp_path / "new" / "threads.graphml").number_of_nodes() == 6
    said = run("baseline-graph", "export-falkordb", "--output", "./falkordb-data")
    assert "redis-cli -x GRAPH.QUERY exported < falkordb-data/import.cypher" in said
    assert "Tokens for login" in (tmp_path / "falkordb-data" / "import.cypher").read_text()
