"""Facts over time: denials, supersession, retraction, aliases and lost evidence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import stores
from tests.facts.beliefs import CountingExtractor, journal_file, rebuild, statuses, weights
from threadgraph import InputError, NotFoundError
from threadgraph.domain.facts import FactSummary, Observation
from threadgraph.facts import beliefs


def on(day, body, **fields):
    return {"body": body, "timestamp": f"2026-{day}T12:00:00Z", **fields}


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
def test_only_a_later_denial_retires_a_fact(memory, order):
    story = {
        "january": on("01-10", "The API uses Redis."),
        "february": on("02-10", "The API uses Postgres. The API uses Redis."),
        "march": on("03-10", "The API does not use Redis."),
    }
    for topic, entry in list(story.items())[::order]:
        stores.write_thread(memory.threads_dir, topic, [entry])
        memory.consolidate()
    assert statuses(memory) == {
        "API uses Redis": "contradicted",
        "API uses Postgres": "current",
        "API does not use Redis": "current",
    }
    assert list(weights(memory, limit=1)) == ["API uses Postgres"]
    assert weights(memory, as_of="2026-01-09") == {}
    assert weights(memory, "redis", as_of="2026-01-10") == {"API uses Redis": 1}
    assert weights(memory, as_of="2026-03-01") == {"API uses Redis": 2, "API uses Postgres": 1}
    assert {each.name: each.facts for each in memory.entities().entities} == {
        "API": 2,
        "Postgres": 1,
        "Redis": 1,
    }
    assert "API uses Redis" not in journal_file(memory, "facts.md").read_text()
    assert memory.consolidate().triples == 2

    memory.remember("The API uses Redis. The mailer uses SES. The mailer no longer uses SES.")
    memory.consolidate()
    assert weights(memory) == {
        "API uses Redis": 3,
        "API uses Postgres": 1,
        "mailer no longer uses SES": 1,
    }
    with pytest.raises(InputError, match="date"):
        memory.facts(as_of="the other day")


def test_a_fact_retires_with_its_last_standing_source(memory):
    entries = [
        on("01-10", "The queue uses Kafka.", entry_id="early"),
        on("02-10", "The queue uses Kafka. The queue needs ZooKeeper.", entry_id="old"),
        on("03-10", "The queue uses NATS.", entry_id="new"),
    ]
    stores.write_thread(memory.threads_dir, "queue", entries)
    memory.consolidate()
    memory.link("new", "supersedes", "old")
    assert statuses(memory) == {
        "queue uses Kafka": "current",
        "queue needs ZooKeeper": "superseded",
        "queue uses NATS": "current",
    }
    assert [each.facts for each in memory.entities(limit=1).entities] == [2]
    assert "queue needs ZooKeeper" in weights(memory, as_of="2026-02-20")
    memory.sync()
    assert "Kafka" in journal_file(memory, "facts.md").read_text()
    memory.link("new", "supersedes", "early")
    assert list(weights(memory)) == ["queue uses NATS"]
    memory.sync()
    assert "Kafka" not in journal_file(memory, "facts.md").read_text()
    assert "Kafka" not in memory.recall("what does the queue use?").text


SESSIONS, NOT_SESSIONS = "uses Redis for sessions", "no longer uses Redis for sessions"


@pytest.mark.parametrize(
    ("said", "current", "conflicts"),
    [
        ([SESSIONS, NOT_SESSIONS], [NOT_SESSIONS], 1),
        ([NOT_SESSIONS, f"{SESSIONS}, which is quick"], ["uses Redis"], 1),
        (["uses Redis for queues", SESSIONS, NOT_SESSIONS], ["uses Redis", NOT_SESSIONS], 1),
        ([NOT_SESSIONS, "uses Redis for queues"], [NOT_SESSIONS, "uses Redis"], 0),
        (["uses Redis", "stopped using Redis after the outage"], ["no longer uses Redis"], 1),
        (["no longer uses Redis", "used Redis"], ["no longer uses Redis", "used Redis"], 0),
        (["needs Redis", "does not require Redis"], ["does not require Redis"], 1),
    ],
)
def test_a_denial_reaches_as_far_as_its_scope_and_tense(memory, said, current, conflicts):
    for words in said:
        memory.remember(f"The API {words}.")
    foretold = memory.consolidate(dry_run=True).triples
    memory.consolidate()
    expected = [f"API {words}" for words in current]
    assert list(weights(memory)) == list(weights(memory, as_of="today")) == expected
    assert list(weights(memory, "API", limit=5)) == expected
    assert list(weights(memory, "Redis")) == [each for each in expected if each.endswith("Redis")]
    assert (foretold, len(memory.analyze("conflicts").rows)) == (len(expected), conflicts)


def test_a_retraction_outlives_new_evidence_aliases_and_a_rebuild(memory):
    stores.write_thread(memory.threads_dir, "api", [on("01-10", "The API uses `pg`.")])
    memory.consolidate()
    fact = memory.retract("the api", "uses", "PG")
    assert fact.status == "retracted"
    assert memory.retract(fact.id.removeprefix("fact:").upper()) == fact
    assert len(stores.read_jsonl(journal_file(memory, "facts.jsonl"))) == 2
    assert list(weights(memory, as_of="2026-01-11")) == ["API uses pg"]
    assert "API uses" not in journal_file(memory, "facts.md").read_text()

    memory.remember("The API uses Postgres.")
    memory.alias("pg", "Postgres")
    memory.consolidate()
    assert statuses(memory) == {"API uses Postgres": "retracted"}
    rebuild(memory)
    memory.consolidate()
    assert statuses(memory) == {"API uses Postgres": "retracted"}
    assert memory.retract("The API uses pg", undo=True).status == "current"
    assert weights(memory) == {"API uses Postgres": 2}
    for unknown in ("fact:0123456789ab", "API uses Oracle", "é"):
        with pytest.raises(NotFoundError, match="threadgraph facts"):
            memory.retract(unknown)


def test_spellings_and_aliases_name_one_entity(memory, notices):
    for text in (
        "The kiosk uses `pg`.",
        "The `kiosk` uses Postgres.",
        "A kiosk needs PostgreSQL.",
        "The Kiosk screen uses Wayland.",
    ):
        memory.remember(text)
    memory.consolidate()
    assert len(weights(memory, "the `KIOSK`")) == 3
    memory.alias("pg", "Postgres")
    entity = memory.alias("Postgres", "PostgreSQL")
    assert (entity.name, entity.facts, entity.aliases) == ("PostgreSQL", 2, ["Postgres", "pg"])
    assert memory.alias("PostgreSQL", "pg") == entity
    assert weights(memory, "pg") == {"kiosk uses PostgreSQL": 2, "kiosk needs PostgreSQL": 1}
    assert entity in memory.entities().entities
    assert memory.stats().entities == len(memory.entities().entities) == 4
    assert memory.recall("pg").items[0].text == "kiosk uses PostgreSQL"
    assert notices == []

    assert weights(memory, "screen") == weights(memory, "wayladn") == {}
    assert [notice.partition("mean ")[2] for notice in notices] == ["Kiosk screen?", "Wayland?"]
    with pytest.raises(InputError, match="two different names"):
        memory.alias("The kiosk", "`kiosk`")


@pytest.mark.parametrize(
    ("parted", "other", "expected"),
    [
        ("pg", "Postgres", {"kiosk uses pg": 1, "kiosk uses Postgres": 2}),
        ("Postgres", "pg", {"kiosk uses pg": 2, "kiosk uses Postgres": 1}),
    ],
)
def test_an_alias_can_be_undone_and_the_other_names_stay_one(memory, parted, other, expected):
    for name in ("`pg`", "Postgres", "PostgreSQL"):
        memory.remember(f"The kiosk uses {name}.")
    memory.consolidate()
    memory.alias("pg", "Postgres")
    memory.alias("PostgreSQL", "Postgres")
    entity = memory.alias(parted, other, undo=True)
    assert (entity.name, entity.aliases) == (other, ["PostgreSQL"])
    assert memory.alias(parted, other, undo=True) == entity
    assert weights(memory) == expected
    rebuild(memory)
    assert weights(memory) == expected
    memory.alias(parted, other)
    assert weights(memory) == {f"kiosk uses {other}": 3}
    assert memory.check_health().healthy


def test_editing_a_source_withdraws_its_evidence(memory, notices):
    memory.remember("The API uses Redis.")
    memory.say("api", title="Storage", body="The API uses Redis. The API needs Vault.")
    memory.consolidate()
    page = memory.threads_dir / "api.md"
    stores.edit(page, "The API uses Redis. The API needs Vault.", "Nothing to see.")
    memory.sync()
    assert weights(memory) == {"API uses Redis": 1}
    report = memory.consolidate()
    assert (report.pruned, report.records_scanned) == (1, 2)

    stores.edit(page, "Nothing to see.", "The API uses Redis. The API needs Vault.")
    memory.sync()
    memory.consolidate()
    assert weights(memory) == {"API uses Redis": 2, "API needs Vault": 1}
    assert notices == []


@pytest.mark.embedded
def test_forgetting_leaves_no_word_in_facts_caches_or_mirror(memory):
    entry = memory.say("api", title="Cache", body="The API uses Zorblatt. The API uses Redis.")
    episode = memory.remember("The mailer uses Zorblatt.")
    lesson = memory.remember("Restart Zorblatt first.", kind="procedural")
    memory.remember("The API uses Redis.")
    memory.consolidate()
    memory.retract("mailer uses Zorblatt")
    assert "Zorblatt" in memory.recall("Zorblatt").text
    for target in (entry.entry_id, episode.id, lesson.id):
        assert "Git history" in memory.forget(target).note
    assert weights(memory, retired=True) == {"API uses Redis": 1}
    assert memory.recall("Zorblatt").items == []
    for word in ("Zorblatt", "zorblatt"):
        assert stores.files_holding(memory.threads_dir, word) == []
    assert memory.remember(lesson.text, kind="procedural").id != lesson.id
    assert lesson.text in memory.recall("Zorblatt").text


def test_evidence_of_a_source_forgotten_while_it_was_read_does_not_stay(open_memory):
    memory, other = open_memory(), open_memory()
    episode = memory.remember("The API uses Zorblatt.")

    class Overtaken(CountingExtractor):
        async def extract(self, text):
            other.forget(episode.id)
            return await super().extract(text)

    memory.consolidate(extractor=Overtaken())
    assert weights(memory) == {}
    assert stores.files_holding(memory.threads_dir / "tenants", "Zorblatt") == []
    assert memory.cypher("MATCH (n:Note) RETURN n.kind").rows == [["forget"]]


@given(st.lists(st.booleans(), min_size=1, max_size=8), st.integers(0, 8))
def test_of_a_claim_and_its_denial_the_last_word_is_believed(denials, as_of):
    observations = {}
    for instant, negated in enumerate(denials):
        fact_id = beliefs.fact_id("abc", negated=negated)
        observations.setdefault(fact_id, []).append(Observation(instant, f"record:{instant}"))
    facts = [
        FactSummary(key, "a", "b", "c", None).seen_in(seen) for key, seen in observations.items()
    ]
    (fact,) = beliefs.current(beliefs.believed(facts, observations, {}, as_of))
    said = denials[: as_of + 1]
    assert fact.id == beliefs.fact_id("abc", negated=said[-1])
    assert fact.weight == said.count(said[-1])
