"""The analyses of code and the graph of coupling, on one small history."""

import datetime

import networkx
import pytest

from tests.graph.test_analyses import columns
from tests.sources.conftest import Project
from tests.stores import new_repository
from threadgraph.errors import InputError, NotFoundError
from threadgraph.graph.export import formats
from threadgraph.history import progress

BO = "Bo <bo@example.invalid>"
WITH_CY = "\n\nCo-authored-by: Cy <git@example.invalid>\nCo-authored-by: x[bot] <x@example.invalid>"
WHY = "The server does not deduplicate, so a retry stored some files twice."


def ago(days):
    return str(datetime.date.today() - datetime.timedelta(days=days))


def net(send, close=0):
    return f"def send():\n    return {send}\n\n\ndef close():\n    return {close}\n"


@pytest.fixture
def project(tmp_path, open_memory):
    """Ada wrote it all long ago. Of late Bo has fixed `send`, once with Cy."""
    made = Project(new_repository(tmp_path / "code"), open_memory)
    for turn in range(4):
        files = {"src/net.py": net(0, turn), "src/api.py": f"A = {turn}\n", "gone.py": f"#{turn}"}
        made.commit("Write", files | {"CHANGELOG.md": f"{turn}"}, on=ago(2000 - turn))
    made.commit("Add a script", {"tools/src": ""}, by="Di <di@example.invalid>", on=ago(900))
    made.git("rm", "-q", "gone.py")
    made.commit("Fix a crash", {"src/net.py": net(1, 3)}, by=BO, on=ago(30))
    made.commit(f"Fix a leak{WITH_CY}", {"src/net.py": net(2, 3)}, by=BO, on=ago(20))
    made.tried = made.commit("Retry the upload", {"src/net.py": net(3, 3)}, by=BO, on=ago(10))
    undo = f'Revert "Retry the upload"\n\nThis reverts commit {made.tried}.\n\n{WHY}'
    made.commit(undo, {"src/net.py": net(2, 3)}, by=BO, on=ago(9))
    made.again = made.commit("Retry the upload", {"src/net.py": net(3, 3)}, by=BO, on=ago(8))
    made.commit("Bump", {"src/api.py": "A = 9\n"}, by="dependabot[bot] <d@example.invalid>")
    sweep = {f"srcs/{n}.txt": "" for n in range(60)} | {"src/api.py": "A =  9\n"}
    made.commit("Reformat", sweep, by="Di <di@example.invalid>")
    made.memory.init()
    return made


def asking(project, name, *names):
    return lambda **params: columns(project.memory.analyze(name, params=params), *names)


def test_who_knows_the_code(project):
    owners = asking(project, "owners", "code", "owner", "commits", "sole", "others")
    assert owners(target="src") == [
        ("src/net.py", "Bo", 5, True, ["Cy", "Ada"]),
        ("src/api.py", "Ada", 4, True, []),
    ]
    assert owners(target="close") == [("src/net.py::close", "Ada", 4, True, [])]
    assert owners(target="src", days=25) == [("src/net.py", "Bo", 4, True, ["Cy"])]
    assert owners(target="src/net.py", half_life=100_000)[0][3] is False
    assert [row[0] for row in owners(target="src", sole=True, half_life=100_000)] == ["src/api.py"]
    experts = asking(project, "experts", "agent", "commits")
    assert experts(node="src") == experts(target="src/") == [("Bo", 5), ("Cy", 1), ("Ada", 4)]
    assert experts(node="src/net.py:2", days=25) == [("Bo", 4), ("Cy", 1)]
    assert experts(node="close") == [("Ada", 4)]
    with pytest.raises(NotFoundError, match="nothing"):
        owners(target="nothing")
    for wrong in ({"days": "soon"}, {"days": -1}, {"half_life": 0}, {"sole": 1}):
        with pytest.raises(InputError, match="must be"):
            owners(**wrong)


def test_what_changes_together_most_and_was_undone(project):
    memory = project.memory
    assert memory.analyze("co-changes").rows == [["src/api.py", "src/net.py", 4, 1.0, 0.44]]
    pairs = asking(project, "co-changes", "file", "partner", "together")
    assert pairs(file="src/net.py") == [("src/net.py", "src/api.py", 4)]
    assert pairs(target="close") == [("src/net.py::close", "src/api.py::A", 4)]
    assert pairs(days=100) == pairs(most_files=3) == []

    memory.say("api", body="We keep `api.py` thin.", entry_type="Decision")
    hotspots = asking(project, "hotspots", "file", "commits", "fixes", "decisions", "hottest")
    assert hotspots() == [("src/net.py", 9, 2, 0, "send"), ("src/api.py", 4, 0, 1, None)]
    functions = [("src/net.py::send", 6, 2, 0, None), ("src/net.py::close", 4, 0, 0, None)]
    assert hotspots(functions=True) == hotspots(target="src/net.py")[1:] == functions
    memory.set_status("api", "REJECTED")
    assert hotspots(target="src/api.py")[0][3] == 0

    reverts = asking(project, "reverts", "tried", "why", "came_back", "commit", "reland")
    undone = [("Retry the upload", WHY, ago(8), project.tried, project.again)]
    assert reverts() == reverts(target="src") == reverts(target="send") == undone
    assert reverts(target="close") == reverts(target="src/api.py") == reverts(days=5) == []


def test_exports_carry_people_symbols_and_weights_but_no_address(project):
    memory = project.memory
    read = networkx.parse_graphml(memory.export("graphml"))
    send, tried = "symbol:src/net.py::send", f"entry:{project.tried}"
    assert (read.nodes[send]["kind"], read.nodes[send]["symbol_kind"]) == ("symbol", "function")
    assert read.edges["person:Bo", tried]["type"] == "AUTHORED"
    assert read.edges[tried, send]["kind"] == "changed"
    assert read.edges[tried, "file:src/net.py"]["added"] == 1
    assert len(read) == memory.stats().nodes
    texts = [*map(memory.export, formats.RENDERERS), *memory.export_falkordb().parts]
    assert not [text for text in texts if "@example" in text]

    coupled = networkx.parse_graphml(memory.export("graphml", coupling=True, around="src"))
    assert {(a, b): (e["type"], e["weight"]) for a, b, e in coupled.edges(data=True)} == {
        ("file:src/api.py", "file:src/net.py"): ("CHANGES_WITH", 4),
        ("person:Ada", "file:src/api.py"): ("KNOWS", 4),
        ("person:Bo", "file:src/net.py"): ("KNOWS", 5),
    }
    lately = memory.subgraph(coupling=True, around="send", days=25)
    assert [(e.source, e.target, e.weight) for e in lately.edges] == [("person:Bo", send, 4)]

    # Of a busy node's neighbours, the decision and the commit that says why come first.
    memory.say("net", title="Small", body="We keep `src/net.py` small.", entry_type="Decision")
    near = memory.subgraph(around="src/net.py", limit=3).nodes
    assert {each.label for each in near} == {
        "src/net.py",
        "Small",
        'Revert "Retry the upload"',
    }
    assert len(memory.subgraph(around="person:Cy").nodes) == 2


def test_unread_diffs_are_not_taken_for_no_changes(tmp_path, open_memory, monkeypatch, notices):
    monkeypatch.setattr(progress, "SMALL", 0)
    project = Project(new_repository(tmp_path / "code"), open_memory)
    for turn in range(22):
        project.commit("Write", {"net.py": net(turn)})
    project.memory.init()
    assert asking(project, "owners", "commits")(target="net.py") == [(22,)]
    assert not any("not read yet" in each for each in notices)
    project.memory.analyze("hotspots")
    assert "not read yet" in notices[-1]
    with pytest.raises(InputError, match="not read yet"):
        project.memory.analyze("owners", params={"target": "send"})
