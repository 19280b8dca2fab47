"""What a write will retire, said beforehand, and what then stands in a retired decision's place."""

import pytest

from tests.decisions.conftest import standing
from threadgraph import InputError


def changes(preview):
    return {each.entry.entry_id: each.becomes for each in preview.changes}


def logged(memory):
    return [each.entry.entry_id for each in memory.decisions().decisions]


def test_a_status_changes_what_its_preview_said(memory, decide, notices):
    decide("d1", "Poll.", topic="queue")
    decide("d2", "Push.", topic="queue", supersedes=["d1"])
    memory.say("queue", body="Too heavy.", entry_id="n1")
    before = memory.revision()
    assert changes(memory.preview("queue", status="closed")) == {}
    assert changes(memory.preview("queue", status="rejected")) == {
        "d2": "rejected",
        "n1": "rejected",
    }
    assert memory.revision() == before

    memory.set_status("queue", "rejected")
    assert notices[-1].endswith("decisions are rejected: D2")
    assert [e.standing for e in memory.read("queue").entries] == ["superseded", *["rejected"] * 2]
    assert memory.preview("queue", body="More.").standing == "rejected"
    assert changes(memory.preview("queue", status="open")) == {"d2": "current", "n1": "current"}


@pytest.mark.parametrize(
    ("words", "becomes", "saved_as", "stand"),
    [
        ("Push instead. Supersedes [[d1]].", "superseded", "Decision", {"reply", "d2"}),
        ("This replaces the job-queue thread.", "superseded", "Decision", {"reply", "d2"}),
        ("Superseded by [[d2]].", "superseded", "Note", {"d2"}),
        ("Amends [[d1]].", "amended", "Note", {"d1", "d2"}),
        ("Is it true that this supersedes [[d1]]?", None, "Note", {"d1", "d2"}),
    ],
)
def test_a_reply_that_supersedes_a_decision_takes_its_place(
    memory, decide, words, becomes, saved_as, stand
):
    decide("d1", "Poll.", topic="job-queue")
    decide("d2", "Stream.")
    preview = memory.preview("job-queue", body=words)
    assert (changes(preview).get("d1"), preview.entry_type) == (becomes, saved_as)
    assert memory.ack("job-queue", body=words, entry_id="reply").entry_type == saved_as
    assert standing(memory, "d1")[0] == (becomes or "current")
    assert set(logged(memory)) == stand


def test_a_flag_or_a_later_link_leaves_no_gap_in_the_log(memory, decide):
    decide("d1", "Poll.")
    assert memory.say("queue", body="Push.", supersedes=["d1"], entry_id="n1").is_decision
    memory.say("queue", body="Stream.", entry_type="Plan", entry_id="n2")
    memory.link("n2", "supersedes", "n1")
    assert logged(memory) == ["n2"]


def test_only_standing_decisions_are_near(memory, decide):
    decide("d1", "The reverse proxy is Nginx.", title="Nginx as the reverse proxy")
    decide(
        "d2", "The reverse proxy is Caddy.", title="Caddy as the reverse proxy", supersedes=["d1"]
    )
    decide("d3", "Invoices go out monthly.")
    preview = memory.preview(title="Envoy as the reverse proxy", entry_type="Decision")
    assert ([each.entry_id for each in preview.near], preview.thread) == (["d2"], None)


@pytest.mark.parametrize("blank", ["   ", "\n\t", "\u00a0\u200b"])
def test_no_write_makes_a_blank_entry(memory, blank):
    memory.say("queue", body="Poll.", entry_id="n1")
    for write in (
        lambda: memory.ack("queue", body=blank),
        lambda: memory.ack("queue", title=blank),
        lambda: memory.say("queue", title=blank, body=blank),
        lambda: memory.append_entry("queue", body=blank, agent="Ann", role="pm"),
        lambda: memory.edit("n1", body=blank),
    ):
        with pytest.raises(InputError, match="blank"):
            write()
    assert [entry.body for entry in memory.read("queue").entries] == ["Poll."]
    assert memory.handoff("queue", to="Bo", note=blank).body.startswith("handoff to Bo")
