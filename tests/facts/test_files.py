"""The journal's files when they are damaged, edited, or saved by another program."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests import stores
from tests.facts.beliefs import journal_file, rebuild, weights
from threadgraph.domain import journal, records
from threadgraph.domain.claims import Claim
from threadgraph.domain.facts import FactSummary, Observation
from threadgraph.facts.identity import NO_OVERRIDES
from threadgraph.storage.mirror import facts_files

BOTH = {"API uses Redis": 1, "mailer uses SES": 1}


@pytest.fixture
def learned(memory):
    memory.remember("The API uses Redis.")
    memory.remember("The mailer uses SES.")
    memory.consolidate()
    return memory


def test_damaged_lines_are_named_and_kept_and_the_rest_is_read(learned, notices):
    damage = {
        "records.jsonl": [b'{"id":"record:x","text":7}', b"\xff\xfe?", b'{"id":"record:y","te'],
        "facts.jsonl": [b"[1]", b'{"id":"event:z","type":"event","kind":"evidence","claims":[3]}'],
    }
    whole = stores.mirror_files(learned.threads_dir)
    for name, lines in damage.items():
        stores.append(journal_file(learned, name), b"\n".join(lines))
    rebuild(learned)
    assert weights(learned) == BOTH
    assert [notice.partition(": ")[0].rpartition("/")[2] for notice in notices] == [
        *(f"records.jsonl:{line}" for line in (3, 4, 5)),
        *(f"facts.jsonl:{line}" for line in (3, 4)),
    ]
    kept = learned.remember("Written after a torn line.")
    for line in (line for lines in damage.values() for line in lines):
        assert line in stores.set_aside_text(learned.threads_dir)
    assert stores.read_jsonl(journal_file(learned, "records.jsonl"))[2]["id"] == kept.id
    assert journal_file(learned, "facts.jsonl").read_bytes() == whole["tenants/default/facts.jsonl"]


def test_missing_shuffled_and_resaved_files_change_nothing(learned, notices):
    whole = stores.mirror_files(learned.threads_dir)
    paths = [journal_file(learned, name) for name in ("records.jsonl", "facts.jsonl", "facts.md")]
    for path in paths:
        path.unlink()
    assert weights(learned) == BOTH
    learned.sync()
    assert stores.mirror_files(learned.threads_dir) == whole

    for path in paths[:2]:
        first, second = path.read_text().splitlines()
        lines = ["<<<<<<< HEAD", second, "=======", "", first, second, ">>>>>>> theirs"]
        path.write_bytes("\r\n".join(lines).encode("utf-16"))
    paths[2].write_bytes(paths[2].read_text().replace("\n", " \r\n").encode("utf-8-sig"))
    rebuild(learned)
    assert weights(learned) == BOTH
    assert learned.sync().set_aside == notices == []
    assert stores.mirror_files(learned.threads_dir) == whole


def test_what_was_typed_into_a_projection_is_set_aside(learned, notices):
    page, triples = (journal_file(learned, name) for name in ("facts.md", "knowledge.json"))
    learned.forget(learned.remember("A tombstone must not hide an edit.").id)
    stores.edit(page, "uses SES", "uses Postmark")
    stores.append(page, "\n## To check\nAsk about the queue.\n")
    added = {"subject": "moon", "predicate": "is", "object": "far", "source": "", "weight": 1.0}
    triples.write_text(json.dumps([*json.loads(triples.read_text()), added]))
    learned.retract("API uses Redis")
    kept = stores.set_aside_text(learned.threads_dir).decode()
    assert all(text in kept for text in ("uses Postmark", "## To check", "the queue.", "moon"))
    assert "API" not in kept
    assert len(notices) == 2

    triples.write_text('[{"subject": "half a fi')
    assert learned.sync().found_damage
    assert b"half a fi" in stores.set_aside_text(learned.threads_dir)
    assert [each["object"] for each in json.loads(triples.read_text())] == ["SES"]


def test_keys_and_events_of_a_later_version_are_kept(learned):
    line = {"id": "record:n", "text": "Hello.", "timestamp": "2030-01-01T00:00:00Z", "mood": [1]}
    event = {"id": "event:n", "type": "event", "kind": "vote", "timestamp": line["timestamp"]}
    stores.append(journal_file(learned, "records.jsonl"), json.dumps(line))
    stores.append(journal_file(learned, "facts.jsonl"), json.dumps(event))
    assert learned.sync().set_aside == []
    assert stores.read_jsonl(journal_file(learned, "records.jsonl"))[-1]["mood"] == [1]
    assert stores.read_jsonl(journal_file(learned, "facts.jsonl"))[-1] == event
    assert learned.consolidate().triples == 2


words = st.text("ab1.#*_<>[]()&;!|~\\-+=:/$", min_size=1, max_size=7)


@given(st.lists(words, min_size=1, max_size=3).map(" ".join), words)
def test_a_fact_stays_text_on_the_page_and_is_never_taken_for_an_edit(subject, obj):
    fact_id = NO_OVERRIDES.id_of(subject, "uses", obj)
    fact = FactSummary(fact_id, subject, "uses", obj, None).seen_in([Observation(0, "record:a")])
    page = facts_files.render_page([fact], str.lower)
    heading, item = [t for t in MarkdownIt().parse(page.decode()) if t.type == "inline"][2:]
    assert {child.type for child in heading.children + item.children} <= {"text", "code_inline"}
    assert "".join(child.content for child in heading.children) == subject
    assert "".join(child.content for child in item.children).startswith(f"{fact.text} (1 source")
    merged, empty = page + page, facts_files.render_page([], str.lower)
    assert facts_files.typed_into_page(merged, empty, NO_OVERRIDES.possible_ids) == b""


def test_the_evidence_of_a_huge_source_stays_within_the_line_limit():
    claims = [Claim(f"s{number}", "uses", "o", "é" * 300) for number in range(10_000)]
    lines = journal.make_evidence("record:a", "wording", 0, "rules/1", claims)
    assert max(len(records.encode(each.line)) for each in lines) < 16 << 20
    assert [claim for each in lines for claim in journal.claims_in(each)] == claims
