"""`path`, `related` and `subgraph`."""

import itertools
import json

import networkx
import pytest

from tests.stores import write_thread
from threadgraph.errors import InputError, LimitError, NotFoundError
from threadgraph.graph import paths, related
from threadgraph.storage.falkordb import walking


def ids(nodes):
    return [node.id for node in nodes]


def test_paths_are_the_shortest_that_networkx_finds(project):
    whole = project.subgraph()
    whole.nodes = [node for node in whole.nodes if node.kind != "person"]
    web = networkx.Graph([(e.source, e.target) for e in whole.edges if e.type != "AUTHORED"])
    real = {(edge.source, edge.type, edge.target) for edge in whole.edges}
    for a, b in itertools.islice(itertools.combinations(ids(whole.nodes), 2), 0, None, 5):
        joined = networkx.has_path(web, a, b)
        expected = sorted(networkx.all_shortest_paths(web, a, b)) if joined else []
        found = project.path(a, b, all=True).paths
        assert sorted(ids(path.nodes) for path in found) == expected
        assert {(e.source, e.type, e.target) for path in found for e in path.edges} <= real


def test_each_hop_says_why_it_exists(project):
    [path] = project.path("cache-layer", "s1").paths
    assert [(edge.type, edge.source) for edge in path.edges] == [("REFERENCES", "entry:s1")]
    assert "the cache-layer thread" in path.edges[0].why
    [path] = project.path("s2", "Redis").paths
    assert [edge.why for edge in path.edges] == ["The worker uses Redis.", ""]


def test_via_and_max_hops_narrow_a_path(project):
    assert [edge.type for edge in project.path("a1", "a3").paths[0].edges] == ["SUPERSEDES"] * 2
    assert ids(project.path("a1", "a3", via="cites").paths[0].nodes)[1] == "file:src/auth.py"
    assert project.path("a1", "a3", via=["followed-by"], max_hops=1).paths == []
    assert ids(project.path("a1", "a1").paths[0].nodes) == ["entry:a1"]


@pytest.mark.parametrize(
    ("arguments", "options", "error", "said"),
    [
        (("auth-redesing", "a1"), {}, NotFoundError, "Did you mean auth-redesign"),
        (("file:a1", "a2"), {}, NotFoundError, "no file 'a1'"),
        (("???", "a2"), {}, NotFoundError, "no thread, entry, file or entity"),
        ((" ", "a2"), {}, InputError, "blank"),
        (("a1", "a2"), {"via": "likes"}, InputError, "not an edge type"),
        (("a1", "a2"), {"max_hops": 13}, LimitError, "limit is 12"),
    ],
)
def test_a_path_that_cannot_be_asked_for_is_refused(project, arguments, options, error, said):
    with pytest.raises(error, match=said):
        project.path(*arguments, **options)


def test_related_ranks_near_and_telling_first(project):
    found = project.related("a1", depth=1).results
    assert ids(found) == ["entry:a2", "thread:auth-redesign", "file:src/auth.py"]
    assert (found[0].edge.type, found[0].why) == ("SUPERSEDES", "Supersedes [[a1]]")
    deeper = project.related("a1", depth=4, kind="thread").results
    assert [(each.id, each.hops) for each in deeper] == [
        ("thread:auth-redesign", 1),
        ("thread:login-page", 4),
    ]


def test_a_threads_neighbours_are_those_of_its_entries(project):
    found = project.related("login-page", depth=1, via="references")
    assert ids(found.results) == ["entry:a3", "entry:s2"]
    assert project.related("office-plants").results == []


def test_suggestions_are_alike_and_not_linked(project):
    [found] = project.related("auth-redesign", suggest=True).results
    assert found.id == "thread:token-expiry"
    assert "tokens" in found.why
    assert project.related("office-plants", suggest=True).results == []
    with pytest.raises(InputError, match="compares threads"):
        project.related("src/auth.py", suggest=True)


def test_suggestions_and_themes_go_by_meaning_when_no_word_is_shared(with_model, memory):
    memory.say("vet", body="The puppy needs vaccines and a flea treatment.")
    memory.say("pets", body="Our dog was taken to an animal clinic for shots.")
    memory.say("tax", body="Quarterly revenue must be reported to auditors.")
    memory.say("books", body="Accountants reviewed company earnings and financial statements.")
    assert ids(memory.related("vet", suggest=True).results) == ["thread:pets"]
    groups = [(row[0], row[3]) for row in memory.analyze("themes").rows]
    assert sorted(groups) == [(1, "books"), (1, "tax"), (2, "pets"), (2, "vet")]


def test_hubs_are_not_walked_through_needlessly(memory, threads_dir, notices, monkeypatch):
    crowd = related.HUB_EDGES + 1
    write_thread(threads_dir, "crowd", ["See README.md and NEWS.md."] * crowd)
    write_thread(threads_dir, "near", ["See README.md."])
    write_thread(threads_dir, "far", ["One.", "Two.", "Three, in README.md."])
    taken, steps = [], walking.steps

    def counting(*arguments):
        taken.extend(found := steps(*arguments))
        return found

    monkeypatch.setattr(walking, "steps", counting)
    assert len(memory.path("near-0", "far-0").paths[0].edges) == 4
    assert "file:README.md" in ids(memory.related("near", depth=12).results)
    assert len(taken) < 30
    assert len(memory.path("README.md", "NEWS.md", all=True).paths) == paths.MOST_PATHS
    assert "first 100 paths" in notices[-1]
    assert len(memory.related("README.md", limit=5).results) == 5


def test_a_path_prefers_a_quiet_file_and_avoids_a_retracted_fact(memory):
    first = memory.say("one", body="In README.md and src/z.py. The API uses Redis.")
    second = memory.say("two", body="In README.md and src/z.py. The API uses Redis.")
    memory.say("three", body="In README.md.")
    memory.consolidate()
    assert memory.path(first.id, second.id, via="cites").paths[0].nodes[1].id == "file:src/z.py"
    assert memory.path(first.id, second.id, via="asserts").paths
    memory.retract(memory.facts("Redis").facts[0].id)
    assert memory.path(first.id, second.id, via="asserts").paths == []


def test_the_whole_graph_is_what_stats_counts(project):
    whole, stats = project.subgraph(), project.stats()
    assert (len(whole.nodes), len(whole.edges)) == (stats.nodes, stats.edges)
    assert project.subgraph(nodes=[*ids(whole.nodes), "entry:none", "odd"]) == whole


def test_an_overview_rolls_links_up_to_threads(project):
    overview = project.subgraph(overview=True)
    counts = {node.id: node.properties["entry_count"] for node in overview.nodes}
    assert (len(counts), counts["thread:auth-redesign"]) == (6, 3)
    assert [(edge.source, edge.target, edge.weight) for edge in overview.edges] == [
        ("thread:cache-sizing", "thread:cache-layer", 3),
        ("thread:cache-sizing", "thread:login-page", 1),
        ("thread:login-page", "thread:auth-redesign", 2),
    ]
    newest = project.subgraph(overview=True, limit=1)
    assert (ids(newest.nodes), newest.truncated) == (["thread:office-plants"], True)


def test_a_subgraph_of_a_thread_or_a_neighbourhood(project):
    own = ["thread:login-page", "entry:l1", "entry:l2"]
    assert ids(project.subgraph(thread="Login-Page", depth=0).nodes) == own
    linked = {"entry:a3", "entry:s2", "file:auth.py", "file:src/web/form.py"}
    assert set(ids(project.subgraph(thread="login-page").nodes)) == {*own, *linked}
    cut = project.subgraph(around="a1", limit=2)
    assert (ids(cut.nodes), cut.truncated) == (["entry:a1", "entry:a2"], True)
    assert not project.subgraph(around="a1", limit=4).truncated
    with pytest.raises(InputError, match="one part"):
        project.subgraph(around="a1", overview=True)


def test_path_and_related_at_the_terminal(run):
    assert run("path", "a1", "a2").splitlines() == [
        "entry:a1  Sessions in cookies [superseded]  (auth-redesign)",
        '    <-SUPERSEDES-  "Supersedes [[a1]]"',
        "entry:a2  Tokens for login [superseded]  (auth-redesign)",
    ]
    assert json.loads(run("path", "a1", "p1", "--json")) == {"paths": []}
    assert "1 hop · SUPERSEDES to entry:a1" in run("related", "a1")
