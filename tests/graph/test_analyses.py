"""Each analysis, against an answer worked out from the entries in conftest.py."""

import csv
import datetime

import pytest

from tests.graph.conftest import ANA, BOT, KIM
from threadgraph.errors import InputError, NotFoundError

BUILT_IN = """clusters co-changes conflicts decisions experts handoffs hotspots influence lineage
owners reverts stalled themes""".split()


def columns(table, *names):
    return [tuple(row[table.columns.index(name)] for name in names) for row in table.rows]


def groups(table):
    found = {}
    for label, thread in columns(table, "label", "thread"):
        found.setdefault(label, set()).add(thread)
    return found


def test_the_decision_log(project):
    assert columns(project.analyze("decisions"), "entry_id", "supersedes", "superseded_by") == [
        ("a1", [], ["a2"]),
        ("a2", ["a1"], ["a3"]),
        ("a3", ["a2"], []),
        ("c1", [], []),
    ]
    one = project.analyze("decisions", params={"thread": "Cache-Layer"})
    assert columns(one, "date", "title") == [("2020-03-06", "Cache")]


def test_a_lineage_runs_both_ways(project):
    assert columns(project.analyze("lineage", params={"entry": "a3"}), "id", "relation") == [
        ("entry:a1", "predecessor"),
        ("entry:a2", "predecessor"),
        ("entry:a3", "this entry"),
        ("entry:l1", "refers to it"),
        ("entry:l2", "refers to it"),
    ]
    relations = columns(project.analyze("lineage", params={"entry": "a1"}), "relation")
    assert relations == [("this entry",), ("successor",), ("successor",)]


def test_influence_is_pagerank(project):
    cites = {"a2": ["a1"], "a3": ["a2"], "l1": ["a3"], "l2": ["a3"], "c2": ["c1"]}
    cites |= {"s1": ["c2"], "s2": ["c1", "l1"], "a1": [], "c1": [], "t1": [], "p1": []}
    rank = dict.fromkeys(cites, 1 / len(cites))
    for _ in range(100):
        spare = sum(rank[name] for name in cites if not cites[name])
        rank = {
            name: (0.15 + 0.85 * spare) / len(cites)
            + 0.85
            * sum(rank[other] / len(cited) for other, cited in cites.items() if name in cited)
            for name in cites
        }
    found = dict(columns(project.analyze("influence"), "entry_id", "pagerank"))
    cited = {name for each in cites.values() for name in each}
    assert list(found) == sorted(cited, key=rank.get, reverse=True)
    assert found == pytest.approx({name: rank[name] for name in cited}, abs=0.002)
    assert len(project.analyze("influence", limit=2).rows) == 2


def test_clusters_by_links(project):
    found = {
        label.split(",")[0]: each for label, each in groups(project.analyze("clusters")).items()
    }
    assert found == {
        "login": {"auth-redesign", "login-page"},
        "cache": {"cache-layer", "cache-sizing"},
    }


def test_clusters_by_meaning(project):
    (first, logins), (second, caches) = groups(project.analyze("themes")).items()
    assert logins == {"auth-redesign", "login-page", "token-expiry"}
    assert caches == {"cache-layer", "cache-sizing"}
    assert "login" in first
    assert "cache" in second


def test_who_hands_off_to_whom(project):
    assert project.analyze("handoffs").rows == [
        [BOT, KIM, 2, 0, 2],
        [BOT, ANA, 1, 0, 1],
        [KIM, ANA, 0, 1, 1],
        [ANA, BOT, 1, 0, 1],
    ]


def test_stalled_threads_are_unclosed_and_quiet(project):
    topics = ["auth-redesign", "cache-layer", "cache-sizing", "token-expiry", "office-plants"]
    assert [topic for (topic,) in columns(project.analyze("stalled"), "thread")] == topics
    fifth = datetime.datetime(2020, 3, 5, 10, tzinfo=datetime.UTC)
    days = (datetime.datetime.now(datetime.UTC) - fifth) / datetime.timedelta(days=1)
    [(topic, quiet)] = columns(
        project.analyze("stalled", params={"days": days}), "thread", "days_quiet"
    )
    assert (topic, quiet) == ("auth-redesign", pytest.approx(days + 2, abs=1))


def test_who_knows_about_a_file_or_an_entity(project):
    def experts(node):
        return [row[:6] for row in project.analyze("experts", params={"node": node}).rows]

    assert experts("src/auth.py") == [
        [ANA, 2, 2, 1, "2020-03-03", 0],
        [BOT, 1, 1, 1, "2020-03-02", 0],
    ]
    assert experts("redis") == [
        [BOT, 2, 1, 2, "2020-03-09", 0],
        [KIM, 1, 0, 1, "2020-03-07", 0],
    ]
    assert [row[0] for row in experts("src/")] == [ANA, KIM, BOT]


def test_facts_in_conflict(project):
    found = columns(project.analyze("conflicts"), "earlier", "later", "later_source")
    assert found == [("API uses Redis", "API does not use Redis", "entry:c2")]


def test_an_empty_store_has_empty_answers_and_a_settled_conflict_is_none(memory):
    for name in set(BUILT_IN) - {"experts", "lineage"}:
        assert memory.analyze(name).rows == []
    old = memory.say("api", body="The API uses Redis. The worker uses Kafka.")
    for name in ("clusters", "themes", "influence"):
        assert memory.analyze(name).rows == []
    new = memory.say("api", body="The API does not use Redis. The worker does not use Kafka.")
    memory.consolidate()
    memory.retract("worker", "uses", "Kafka")
    assert len(memory.analyze("conflicts").rows) == 1
    memory.link(new.entry_id, "supersedes", old.entry_id)
    assert memory.analyze("conflicts").rows == []


@pytest.mark.parametrize(
    ("name", "params", "error", "said"),
    [
        ("staled", {}, NotFoundError, "Did you mean stalled"),
        ("../threads/topics", {}, NotFoundError, "no analysis"),
        ("lineage", {}, InputError, "needs `entry`"),
        ("lineage", {"entry": "nothing"}, NotFoundError, "nothing"),
        ("lineage", {"entry": "cache-layer"}, InputError, "must be an entry"),
        ("stalled", {"day": 1}, InputError, "It takes days"),
        ("stalled", {"days": "soon"}, InputError, "must be a number"),
    ],
)
def test_a_bad_request_names_the_cause(project, name, params, error, said):
    with pytest.raises(error, match=said):
        project.analyze(name, params=params)


def test_a_stores_own_files_are_analyses_too(memory, threads_dir, tmp_path):
    memory.say("api", body="b", role="critic")
    folder = threads_dir / "analyses"
    folder.mkdir()
    source = '\n// By role.\n// $role = "critic": which.\n'
    source += "MATCH (e:Entry {role: $role})\nRETURN count(e) AS n; // all\n\n"
    (folder / "Roles.cypher").write_text(source, encoding="utf-8-sig", newline="\r\n")
    (folder / "wipe.cypher").write_text("//\rMATCH (n) DETACH DELETE n")
    (tmp_path / "private.txt").write_text("// private")
    (folder / "link.cypher").symlink_to(tmp_path / "private.txt")
    own = [
        (each.name, each.description) for each in memory.analyses().analyses if not each.built_in
    ]
    assert own == [("Roles", "By role."), ("wipe", "")]
    assert memory.analyze("roles").rows == [[1]]
    assert memory.analyze("roles", params={"role": "pm"}).rows == [[0]]
    with pytest.raises(InputError, match="read-only"):
        memory.analyze("wipe")
    with pytest.raises(NotFoundError):
        memory.analyze("roles", built_in_only=True)


def test_an_empty_file_does_not_hide_the_analysis_that_is_to_fill_it(memory, threads_dir):
    (threads_dir / "analyses").mkdir(parents=True)
    (threads_dir / "analyses" / "stalled.cypher").touch()
    assert memory.analysis("stalled").built_in


def test_what_show_prints_runs_as_a_file_and_as_a_query(project, run, tmp_path):
    assert [line.split()[0] for line in run("analyze").split("\n") if line[:1].isalpha()] == (
        BUILT_IN
    )
    shown = run("analyze", "stalled", "--show")
    assert project.cypher(shown).rows == project.analyze("stalled").rows
    (tmp_path / "mine.cypher").write_text(shown.replace("WHERE NOT", "WHERE"))
    printed = run("analyze", "mine.cypher", "1", "--format", "csv")
    assert [row["thread"] for row in csv.DictReader(printed.splitlines())] == ["login-page"]
