"""One standing on every surface, and the words that set it."""

import json

import pytest

from tests.decisions.conftest import standing
from threadgraph import InputError, NotFoundError


@pytest.mark.parametrize(
    ("status", "expected"),
    [("REJECTED", "rejected"), ("obsolete", "rejected"), ("Draft", "proposed")],
)
def test_every_surface_shows_it(memory, decide, status, expected):
    decide("kafka", "The queue uses Kafka. See src/queue.py.")
    decide("nats", "Messages leave by NATS, in src/queue.py. Unlike [[kafka]], it is light.")
    memory.consolidate()
    memory.say("kafka", body="Too heavy for three people.", status=status, entry_id="why-not")
    hits = {
        hit.entry.entry_id: hit.entry for hit in memory.search("kafka queue").results if hit.entry
    }
    assert hits["kafka"].standing == expected
    assert memory.search("src/queue.py").results[0].entry.entry_id == "nats"
    assert expected == "proposed" or "Too heavy" in hits["kafka"].standing_note
    assert {h.entry.entry_id for h in memory.search(standing=expected).results if h.entry} == {
        "kafka",
        "why-not",
    }
    item = next(each for each in memory.recall("why not kafka?").items if each.id == "kafka")
    assert item.marks[0].startswith(expected)
    assert [e.standing for e in memory.why("src/queue.py").entries] == ["current", expected]
    assert {entry.standing for entry in memory.read("kafka").entries} == {expected}
    log = memory.analyze("decisions")
    assert [row[log.columns.index("standing")] for row in log.rows] == [expected, "current"]
    assert (
        memory.path("entry:kafka", "entry:nats").paths[0].nodes[0].properties["standing"]
        == expected
    )
    nodes = {node["id"]: node["properties"] for node in json.loads(memory.export("json"))["nodes"]}
    assert nodes["entry:kafka"]["standing"] == expected
    assert f"[{expected}]" in memory.export("dot")
    assert [(f.object, f.status) for f in memory.facts("queue", retired=True).facts] == [
        ("Kafka", expected)
    ]
    memory.set_status("kafka", "OPEN")
    assert [fact.object for fact in memory.facts("queue").facts] == ["Kafka"]


def test_an_amended_decision_keeps_its_other_parts(memory, decide):
    decide("net", "The network uses WireGuard. Addresses come from 10.1.0.0/16.")
    decide("ranges", "Take 10.9.0.0/16 in future.", amends=["net"])
    memory.consolidate()
    assert standing(memory, "net") == ("amended", ["ranges"])
    assert "amended by ranges" in memory.recall("wireguard").text
    assert [fact.object for fact in memory.facts("network").facts] == ["WireGuard"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Supersedes [[d1]].", "superseded"),
        ("This replaces [the first](0004-queue.md).", "superseded"),
        ("Reverses ADR-4.", "superseded"),
        ("Supersedes the 0004-queue thread.", "superseded"),
        ("Supersedes [it][a].\n\n[a]: ../0004-queue.md", "superseded"),
        ("This partially supersedes [[d1]]: only the timeout changes.", "amended"),
        ("The cron job replaces ADR-4.", "current"),
        ("This does not reverse ADR-4.", "current"),
    ],
)
def test_a_newer_entry_names_the_older(memory, decide, words, expected):
    decide("d1", "Poll.", topic="0004-queue")
    decide("d2", f"Push. {words}")
    assert standing(memory, "d1") == (expected, ["d2"] * (expected != "current"))


@pytest.mark.parametrize(
    "words", ["Superseded by [[d2]].", "This was replaced by the push-model thread."]
)
def test_a_note_on_the_older_names_the_newer_even_before_it_comes(memory, decide, words):
    decide("d1", "Poll.", topic="queue")
    memory.say("queue", body=words)
    decide("d2", "Push.", topic="push-model")
    assert (standing(memory, "d1"), standing(memory, "d2")) == (
        ("superseded", ["d2"]),
        ("current", []),
    )
    memory.link("d2", "supersedes", "d1", undo=True)
    assert standing(memory, "d1") == ("current", [])


def test_a_target_that_is_missing_or_unclear_gets_a_warning(memory, decide, notices):
    decide("d1", "Poll.", topic="two-things")
    decide("d2", "Log in JSON.", topic="two-things")
    decide("d3", "Supersedes 01KPQN5GTGGEY0RC1AJ4G7SGPM.")
    assert "names no entry" in notices[-1]
    decide("d4", "Supersedes [[two-things]].")
    assert "could mean several decisions: d1, d2" in notices[-1]
    assert standing(memory, "d1") == standing(memory, "d2") == ("current", [])
    with pytest.raises(NotFoundError):
        decide("d5", "Push.", supersedes=["nothing"])
    with pytest.raises(InputError, match="several"):
        decide("d5", "Push.", supersedes=["two-things"])
    assert memory.stats().entries == 4


def test_lineage_follows_a_chain_in_which_each_replaces_the_last_two(memory):
    for at in range(45):
        earlier = " and ".join(f"[[d{each}]]" for each in range(max(at - 2, 0), at))
        memory.say("chain", body=f"Supersedes {earlier}." if at else "First.", entry_id=f"d{at}")
    table = memory.analyze("lineage", params={"entry": "d44"})
    assert len({row[table.columns.index("id")] for row in table.rows}) == 45
