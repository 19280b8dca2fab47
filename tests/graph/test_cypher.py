"""`cypher`, and the queries in the manual."""

import json
import re
from pathlib import Path

import pytest

from tests.graph.conftest import BOT, KIM
from tests.stores import write_thread
from threadgraph.errors import EngineError, InputError, LimitError

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "graph.md").read_text() + (DOCS / "reference" / "schema.md").read_text()
EXAMPLES = re.findall(r"```cypher\n(.*?)```", MANUAL, re.DOTALL)
ANSWERS = {
    "thread title": [["auth-redesign", "Short tokens"], ["cache-layer", "Cache"]],
    "agent cited mention": [
        [BOT, "Cache", "See [[c1]] and [[l1]]"],
        [BOT, "Cache eviction", "From the cache-layer thread, and [[c2]]"],
        [BOT, "Login form", "See [[c1]] and [[l1]]"],
        [BOT, "Short tokens", "Login tokens as in [[a3]], via `auth.py`"],
        [KIM, "Short tokens", "Login review of src/web/form.py and [[a3]]"],
    ],
    "file entries": [["auth.py", 1], ["src/auth.py", 3], ["src/web/form.py", 1]],
    "f.subject f.predicate f.object a.quote source.id": [
        ["API", "does not use", "Redis", "The API does not use Redis.", "entry:c2"],
        ["API", "uses", "Redis", "The API uses Redis.", "entry:c1"],
        ["worker", "uses", "Redis", "The worker uses Redis.", "entry:s2"],
    ],
    "decision replaced": [["Short tokens", 2]],
}
"""The right rows for each of the manual's queries, by the names of its columns."""


def test_each_example_in_the_manual_gives_the_right_rows(project):
    assert EXAMPLES
    for table in map(project.cypher, EXAMPLES):
        assert sorted(table.rows) == ANSWERS[" ".join(table.columns)]


def test_the_manuals_schema_names_every_exported_property_and_edge(project):
    whole = json.loads(project.export("json"))
    for node in whole["nodes"]:
        row = re.search(rf"^\| `{node['kind'].title()}` .*", MANUAL, re.MULTILINE)[0]
        assert set(node["properties"]) - {"type"} <= set(re.findall(r"`(\w+)`", row))
    assert all(f"[:{edge['type']}" in MANUAL for edge in whole["edges"])


def test_parameters_arrive_as_data(project):
    value = {"text": "'\"}) RETURN 1 //\\", "list": [1, 2.5, None, True], "a b": "é\n"}
    table = project.cypher("RETURN $value AS value", params={"value": value})
    assert (table.columns, table.rows) == (["value"], [[value]])


def test_nodes_and_paths_come_without_bookkeeping(project):
    query = "MATCH p = (e:Entry {entry_id: 'a2'})-[:SUPERSEDES]->() RETURN e, p"
    [[entry, path]] = project.cypher(query).rows
    assert (entry["title"], entry["labels"]) == ("Tokens for login", ["Entry", "Decision"])
    assert "record" not in entry
    assert [(e["source"], e["target"]) for e in path["edges"]] == [("entry:a2", "entry:a1")]


@pytest.mark.parametrize(
    ("query", "params", "said"),
    [
        ("CREATE (:Entry)", {}, "read-only"),
        ("MATCH (e:Entry) SET e.body = ''", {}, "read-only"),
        ("CALL { MATCH (e:Entry) DETACH DELETE e } RETURN 1", {}, "read-only"),
        ("CALL { CALL db.labels() } RETURN 1", {}, "crashes the engine"),
        ("call /* } */ { call db.labels() yield label // RETURN\n} return 1", {}, "crashes"),
        ("LOAD CSV FROM 'file://a.csv' AS row RETURN row", {}, "LOAD CSV"),
        ("// nothing", {}, "blank"),
        ("MATCH (", {}, "query failed"),
        ("RETURN $missing", {}, "query failed"),
        ("RETURN $x", {"x": float("nan")}, "finite"),
        ("RETURN $x", {"x": Path("a")}, "must be JSON"),
        ("RETURN 1", {"a b": 1}, "not a parameter name"),
    ],
)
def test_a_query_that_cannot_run_is_refused(project, query, params, said):
    with pytest.raises(InputError, match=said):
        project.cypher(query, params=params)
    assert project.cypher("MATCH (e:Entry) WHERE e.body <> '' RETURN count(e)").rows == [[11]]


def test_what_only_looks_dangerous_runs(project):
    assert project.cypher("RETURN 'CALL { CALL db.labels() }' AS text;").rows
    assert project.cypher("CALL { CALL db.labels() YIELD label RETURN label } RETURN label").rows


def test_a_query_has_limits_on_time_and_length(project):
    with pytest.raises(EngineError, match=r"time limit of 0\.05 s"):
        project.cypher("MATCH (a), (b), (c), (d), (e), (f) RETURN count(*)", timeout=0.05)
    with pytest.raises(LimitError, match="10,000"):
        project.cypher("RETURN 1" + " " * 10_000)


@pytest.mark.embedded
def test_a_servers_cap_on_rows_loses_none(memory, threads_dir, open_memory, tmp_path, monkeypatch):
    address = memory.stats().address
    memory._workspace.graph.command("GRAPH.CONFIG", "SET", "RESULTSET_SIZE", "10")
    monkeypatch.setenv("THREADGRAPH_URL", address)
    monkeypatch.setenv("THREADGRAPH_GRAPH", "capped")
    write_thread(tmp_path / "other", "many", [{"body": "x", "entry_type": "Decision"}] * 25)
    remote = open_memory(tmp_path / "other")
    table = remote.cypher("MATCH (e:Entry) RETURN e.index AS n ORDER BY n // last")
    assert table.rows == [[number] for number in range(25)]
    assert len(remote.analyze("decisions").rows) == 25
    assert len(json.loads(remote.export("json"))["nodes"]) == 27


def test_table_json_and_csv_at_the_terminal(run):
    query = "MATCH (e:Entry {entry_id: $id}) RETURN e.title AS title, -1 AS n"
    arguments = ("cypher", query, "--param", "id=p1")
    assert run(*arguments).split() == ["title", "n", "-----", "--", "=1+1", "-1"]
    assert run(*arguments, "--format", "csv").split() == ["title,n", "'=1+1,-1"]
    printed = json.loads(run(*arguments, "--json"))
    assert printed == {"columns": ["title", "n"], "rows": [["=1+1", -1]]}
