"""Recall: what it picks, how it reads, and its budget."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import stores
from tests.facts.beliefs import weights
from threadgraph import InputError
from threadgraph.code import staleness
from threadgraph.results import recall_format
from threadgraph.results.answers import RecallItem
from threadgraph.search.budget import RecallCandidate, within_budget

SESSIONS = [
    {"title": "Use Memcached for sessions", "body": "It is simple.", "entry_type": "Decision"},
    {
        "title": "Use Redis for sessions",
        "body": "## Why\n\n- **Sessions** must outlive a restart\n- We run it already",
        "entry_type": "Decision",
    },
    {"title": "Expiry", "body": "Sessions are swept by a nightly job, after thirty days."},
    {"title": "Copy", "body": "Sessions are swept by a nightly job, after thirty days."},
]


@pytest.fixture
def known(memory):
    stores.write_thread(memory.threads_dir, "auth", SESSIONS)
    stores.write_thread(memory.threads_dir, "mail", ["The mailer needs SES."])
    memory.link("auth-1", "supersedes", "auth-0")
    memory.remember("Grumbling all day. The session store needs 2 GB.", task="load test")
    memory.remember("Flush sessions after a key change.", kind="procedural", outcome="failure")
    memory.remember("Water the office plants.", kind="procedural")
    memory.consolidate()
    return memory


def test_recall_gives_current_facts_lessons_and_passages(known):
    found = known.recall("what do sessions use?")
    facts, lessons, entries = (part.splitlines() for part in found.text.split("\n\n"))
    assert facts[0] == "Facts:"
    assert facts[1].startswith("- sessions uses Redis [fact:")
    assert known.recall("session store").items[0].text == "session store needs 2 GB"
    assert [line.partition(" [")[0] for line in lessons] == [
        "Lessons:",
        "- Flush sessions after a key change.",
    ]
    assert lessons[1].endswith(", from a failure]")
    assert entries[:3] == [
        "From the threads:",
        "- Decision: Use Redis for sessions: Why (Codex (dev) in auth)",
        "  Sessions must outlive a restart. We run it already [entry:auth-1, 2026-03-01]",
    ]
    assert sum("nightly job" in line for line in entries) == 1
    assert not any(word in found.text for word in ("Memcached", "Grumbling", "SES", "plants"))
    assert all(f"{item.id}, {item.date}" in found.text for item in found.items)

    for budget in (1, 30, 60, 120, 200):
        small = known.recall("what do sessions use?", budget=budget)
        assert small.tokens == recall_format.count_tokens(small.text) <= budget
        assert bool(small.items) == (budget >= 60)
    assert known.recall("zeppelins").items == []
    for query, budget in ((" ", 10), ("sessions", 0)):
        with pytest.raises(InputError):
            known.recall(query, budget=budget)


def test_a_passage_is_marked_by_its_code_and_by_its_retired_facts(known, monkeypatch):
    known.retract("mailer needs SES")

    def marks(_, entries):
        return {entry.entry_id: ["stale: app/[id].py"] for entry in entries}

    monkeypatch.setattr(staleness, "marks", marks)
    found = known.recall("mailer", budget=500)
    assert found.text == (
        "From the threads:\n- (Codex (dev) in mail)\n  The mailer needs SES. "
        "[entry:mail-0, 2026-03-01, states a retracted fact, stale: app/(id).py]"
    )


def test_recalled_text_that_is_pasted_back_adds_no_weight(known):
    before, text = weights(known), known.recall("sessions mailer").text
    wrapped = "\n".join(textwrap.fill(line, 30) for line in text.splitlines())
    listing = (
        "mailer uses SES  (1 source, 2026-03-01, fact:0123456789ab)\n"
        "    2026-03-01 mail-0: The mailer uses SES.\n"
    )
    page = (known.threads_dir / "tenants/default/facts.md").read_text()
    for pasted in (text, textwrap.indent(wrapped, "> "), listing, page):
        known.remember(pasted)
    known.say("notes", title="Context", body=f"{text}\n\nThe importer uses Arrow.")
    known.consolidate()
    assert weights(known) == before | {"importer uses Arrow": 1}
    assert known.recall("sessions mailer").text.count("Flush sessions") == 1


def test_an_entry_and_its_fact_have_one_date_whatever_its_zone(memory, threads_dir):
    late = {"body": "The kiln uses propane.", "timestamp": "2026-03-01T23:30:00-05:00"}
    stores.write_thread(threads_dir, "kiln", [late])
    memory.consolidate()
    assert {item.date for item in memory.recall("kiln").items} == {"2026-03-02"}


def test_a_lesson_is_found_by_its_meaning(with_model, memory):
    lesson = memory.remember("Take a database backup before any migration.", kind="procedural")
    memory.remember("Water the office plants.", kind="procedural")
    memory.build()
    assert [item.id for item in memory.recall("upgrading the postgres schema").items] == [lesson.id]


candidates = st.lists(st.text("ab Z9.\n用-", max_size=120), max_size=4)


@given(candidates, candidates, candidates, st.integers(1, 400))
def test_no_text_takes_the_result_over_budget(facts, lessons, entries, budget):
    found = {
        kind: [
            RecallCandidate(
                RecallItem(id="a1", kind=kind, text=text, date="2026-01-01"), text, [text[:9]]
            )
            for text in texts
        ]
        for kind, texts in {"fact": facts, "lesson": lessons, "entry": entries}.items()
    }
    text = recall_format.render(within_budget(found, budget))
    assert len(text) / 4 <= recall_format.count_tokens(text) <= budget


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("", 0), ("The kiosk reboots.", 5), ("v1.25", 5), ("01KR0YXX", 8), ("用户", 4), ("getURL", 3)],
)
def test_tokens_are_counted_as_documented(text, tokens):
    assert recall_format.count_tokens(text) == tokens


def test_a_denial_is_no_repeat_and_a_quotation_stays_one(memory):
    said = "We will {}use Redis for the session cache of the billing service in production."
    for topic, body in (("a", said.format("")), ("b", said.format("not ")), ("c", "> Drop Redis")):
        memory.say(topic, title="Cache", body=body)
    text = memory.recall('Redis "now in cache"').text
    assert all(each in text for each in ("will use Redis", "will not use Redis", "> Drop Redis"))
