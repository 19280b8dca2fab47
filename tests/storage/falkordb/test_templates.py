"""Cypher lives in `cypher/`, and each template there is documented, used, and valid."""

import re
from pathlib import Path

import pytest

import threadgraph
from threadgraph.storage.falkordb import templates

NAMES = sorted(
    str(p.relative_to(templates.FOLDER).with_suffix("")) for p in templates.FOLDER.rglob("*.cypher")
)
SOURCE = "\n".join(path.read_text() for path in Path(threadgraph.__file__).parent.rglob("*.py"))


@pytest.mark.parametrize("name", NAMES)
def test_a_template_says_what_it_is_for_and_names_its_parameters(name):
    comments = " ".join(re.findall(r"^//.*", templates.source(name), re.MULTILINE))
    assert templates.source(name).startswith("// ")
    assert set(re.findall(r"\$\w+", templates.text(name))) <= set(re.findall(r"\$\w+", comments))


def test_every_template_is_used():
    written = "".join(path.read_text() for path in templates.FOLDER.rglob("*.cypher"))
    unused = [e for e in NAMES if f'"{e}"' not in SOURCE and f"/*include {e}*/" not in written]
    assert [name for name in unused if not name.startswith("analyses/")] == []


def test_only_the_storage_package_runs_a_template():
    package = Path(threadgraph.__file__).parent
    outside = [path for path in package.rglob("*.py") if path.parent.name != "falkordb"]
    named = re.compile(
        "|".join([*(f'"{name}"' for name in NAMES), r"graph\.(?:row|value|in_batches|write)\("])
    )
    assert [path.name for path in outside if named.search(path.read_text())] == []


def test_no_cypher_is_written_in_python():
    assert (
        re.findall(
            r"""["'](?:OPTIONAL )?(?:MATCH|MERGE|UNWIND|CREATE) +[($].*""",
            SOURCE.replace("\"'MATCH", ""),
        )
        == []
    )


@pytest.mark.parametrize(
    "name",
    [
        "sync/commit_thread",
        "sync/load_threads",
        "threads/entries",
        "search/documents",
        "facts/assert",
    ],
)
def test_a_hot_query_never_scans_the_entries(memory, name):
    memory.say("api", title="t", body="b")
    graph = memory._workspace.graph
    parameters = " ".join(
        f"{each}=[]" for each in set(re.findall(r"\$(\w+)", templates.text(name)))
    )
    parameters = re.sub(r"\b(key|checkout|topic)=\[\]", r"\1='x'", parameters)
    plan = "\n".join(
        graph.command("GRAPH.EXPLAIN", graph.name, f"CYPHER {parameters} {templates.text(name)}")
    )
    assert "Node By Index Scan" in plan
    assert not re.findall(
        r"(?:Label Scan \| \(\w*:(?:Entry|Thread|Event|Fact)|All Node Scan).*", plan
    )


def test_no_clause_removes_two_properties():
    for path in templates.FOLDER.rglob("*.cypher"):
        for clause in re.split(r"\b(?:SET|WITH|CALL|MATCH|RETURN)\b", path.read_text()):
            assert len(re.findall(r"\w\.\w+ = null", clause)) < 2, path


def test_an_edit_that_clears_several_properties_keeps_every_other(memory):
    """The engine's fault needs the last property to be among those that are cleared."""
    entry, read = memory.say("a", body="One."), "MATCH (e:Entry) RETURN keys(e)"
    before = memory.cypher(read).rows[0][0]
    derived = (
        "MATCH (e:Entry) SET e.vectors = 'v' WITH e SET e.tried = 1 WITH e SET e.vector_model = 'm'"
    )
    memory._graph.connection.query(memory._graph.name, derived, {}, write=True)
    memory.edit(entry.entry_id, body="Two.")
    assert sorted(memory.cypher(read).rows[0][0]) == sorted([*before, "tried"])
