"""Facts that a writer gives, and words that retire a fact."""

import pytest

from threadgraph import InputError, SecretError
from threadgraph.facts import identity
from threadgraph.facts.extraction import names
from threadgraph.facts.extraction.rules import extract_claims
from threadgraph.memory import Triple, TripleExtractor
from threadgraph.storage.falkordb import task_queries
from threadgraph.storage.sync import migrations

TOOLS = "The worker uses Celery. The mailer uses Celery."
VALUES = "The session timeout is 15 minutes. The log format is text."


def current(memory):
    memory.consolidate()
    return {fact.text for fact in memory.facts().facts}


def claims(text):
    return [" | ".join(claim[:3]) for claim in extract_claims(text)]


def test_a_change_of_tool_retires_its_use_where_it_says(memory):
    for change, users in {
        "We replaced Celery with Dramatiq in the worker.": {"mailer"},
        "Celery was replaced by Dramatiq in the worker.": {"mailer"},
        "Dramatiq replaced Celery in the worker.": {"mailer"},
        "The worker swapped Celery for Dramatiq.": {"mailer"},
        "We removed Celery from the worker.": {"mailer"},
        "The worker dropped Celery.": {"mailer"},
        "We dropped Celery.": set(),
        "Celery has been removed.": set(),
        "We swapped out Celery for Dramatiq.": set(),
        "We have not removed Celery from the worker.": {"mailer", "worker"},
        "We switched from Celery to Dramatiq in staging.": {"mailer", "worker"},
        "In staging, we replaced Celery with Dramatiq.": {"mailer", "worker"},
        "We no longer use Celery locally.": {"mailer", "worker"},
        "We removed Celery in 2 services.": {"mailer", "worker"},
        "We might replace Celery with Dramatiq.": {"mailer", "worker"},
        "We dropped Celery tasks that time out.": {"mailer", "worker"},
    }.items():
        memory.say("jobs", body=TOOLS)
        memory.say("jobs", body=change)
        found = {each for each in ("worker", "mailer") if f"{each} uses Celery" in current(memory)}
        assert found == users, change


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("We changed the session timeout from 15 minutes to 45 minutes.", ("45 minutes", "text")),
        ("The session timeout is now 45 minutes.", ("45 minutes", "text")),
        ("The session timeout was raised to 45 minutes.", ("45 minutes", "text")),
        ("The session timeout went from 15 to 45 minutes.", ("45 minutes", "text")),
        ("The session timeout has gone up from 15 minutes to 1 hour.", ("1 hour", "text")),
        ("The session timeout dropped from 15 minutes to 5 minutes.", ("5 minutes", "text")),
        ("The log format moved from text to JSON.", ("15 minutes", "JSON")),
        ("We changed the log format from text to JSON.", ("15 minutes", "JSON")),
    ],
)
def test_a_new_value_retires_the_old(memory, change, expected):
    memory.say("config", body=VALUES)
    memory.say("config", body=change)
    held = {each for each in current(memory) if "no longer" not in each}
    assert held == {f"session timeout is {expected[0]}", f"log format is {expected[1]}"}


def test_a_change_elsewhere_or_at_times_retires_nothing(memory):
    memory.say("config", body=VALUES, facts=["API|uses|Redis", "table|holds|2³² rows"])
    memory.say("config", body="The session timeout is now 5 minutes in staging.")
    memory.say("config", body="At times.", facts=["API|does not always use|Redis"])
    held = {"session timeout is 15 minutes", "API uses Redis", "table holds 2^32 rows"}
    assert held <= current(memory)


def test_a_forgotten_lesson_is_stored_once_more(memory):
    memory.forget(memory.remember("Sort first.", kind="procedural").id)
    assert len({memory.remember("Sort first.", kind="procedural").id for _ in "12"}) == 1


def test_a_change_that_is_only_proposed_retires_nothing(memory):
    memory.say("jobs", body=TOOLS)
    memory.say("idea", body="We dropped Celery.", status="PROPOSED")
    assert current(memory) == {"worker uses Celery", "mailer uses Celery"}


def test_a_given_fact_needs_no_consolidation_and_comes_first(memory, open_memory, tmp_path):
    memory.say("jobs", body=TOOLS)
    memory.say("jobs", body=TOOLS)
    entry = memory.say("jobs", body="Settled.", facts=["worker|retries|x | y, twice"])
    (fact,) = memory.facts("worker").facts
    assert (fact.object, fact.is_given, fact.sources[0].id) == (
        "x | y, twice",
        True,
        entry.entry_id,
    )
    memory.consolidate()
    assert [each.predicate for each in memory.facts("worker").facts] == ["retries", "uses"]
    copy = open_memory(tmp_path / "copy")
    copy.import_(memory.threads_dir)
    assert copy.facts("worker").facts[0].is_given
    memory.forget(entry.entry_id)
    assert [each.predicate for each in memory.facts("worker", retired=True).facts] == ["uses"]


@pytest.mark.parametrize("fact", ["worker uses Celery", "worker||Celery", "a|b|--"])
def test_a_bad_fact_is_refused_with_its_entry(memory, fact):
    with pytest.raises(InputError, match="subject"):
        memory.say("jobs", body="Text.", facts=[fact])
    assert memory.list().threads == []


def test_a_given_fact_holds_no_credential(memory):
    with pytest.raises(SecretError):
        memory.say("jobs", body="Text.", facts=["bot|has|ghp_" + "a1B2" * 9])


def test_facts_of_a_name_fall_back_on_entries(memory):
    memory.say("db", title="RDS", body="Move to it soon?", entry_id="rds")
    memory.consolidate()
    assert [entry.entry_id for entry in memory.facts("RDS").entries] == ["rds"]
    assert memory.facts("Kafka").entries == []


def test_again_replaces_what_a_model_said(memory):
    class Model(TripleExtractor):
        answer = "Redis"

        async def extract(self, text):
            return [Triple(subject="cache", predicate="uses", object=self.answer, quote=text)]

    memory.say("cache", body="Redis, or Valkey.")
    memory.consolidate(extractor=Model())
    Model.answer = "Valkey"
    assert memory.consolidate(extractor=Model()).extracted == 0
    assert memory.consolidate(extractor=Model(), again=True).extracted == 1
    assert [fact.object for fact in memory.facts().facts] == ["Valkey"]
    assert memory.check_health().healthy


@pytest.mark.parametrize(
    "text",
    [
        "Los viernes no hay guardia.",
        "Le service utilise Redis pour les sessions.",
        "Der Server ist nicht schnell.",
        "The PEP was accepted by Guido.",
    ],
)
def test_no_fact_is_made_of(text):
    assert claims(text) == []


def test_a_record_gives_what_it_decides_and_not_what_went_before():
    text = """Document: Decision: 4. Store logs in S3

## Context

Currently Logstash uses NFS. We use Syslog.

## Decision

We will keep build logs for 30 days, because disks fill. We will review it.
We have decided to allow reads to avoid copies.

1. Logstash reads Kafka.
"""
    assert claims(text) == [
        "team | decided to | store logs in S3",
        "team | decided to | keep build logs for 30 days",
        "team | decided to | allow reads to avoid copies",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We chose Opus because it is free.", ["because it is free"]),
        ("The mixer uses LMDB to avoid a server.", ["to avoid a server"]),
        ("The mixer uses LMDB. This avoids a server.", ["This avoids a server"]),
        ("The mixer uses LMDB, not because it is fast.", [""]),
        ("The mixer uses ALSA; Sox uses OSS, because it is old.", ["", "because it is old"]),
        ("The mixer uses ALSA and Sox uses OSS because it is old.", ["", "because it is old"]),
    ],
)
def test_a_reason_goes_with_the_statement_that_it_explains(text, expected):
    assert [claim.reason for claim in extract_claims(text)] == expected


def test_documents_give_what_holds_away_from_their_page(project):
    head = "\n\n## Status\n\nAccepted\n\n## Decision\n\n"
    decision = 'Chosen option: "Option 2: Lunr", because\n\n- It needs no server.'
    project.commit(
        "Add the manual",
        {
            "doc/adr/0002-queue.md": f"# 2. Use Celery for jobs{head}We will use [Redis] too.",
            "doc/adr/0003-search.md": f"# 3. Search{head}{decision}",
            "README.md": "# Mixd\n\nMixd requires ALSA. Mixd supports Basic and Digest logins.\n",
            "CHANGELOG.md": "# Changes\n\nMixd requires OSS.\n",
        },
    )
    memory = project.memory
    memory.init()
    memory.consolidate()
    assert {e.text: (e.sources[0].quote[:19], e.reason) for e in memory.facts().facts} == {
        "team decided to use Celery for jobs": ("Use Celery for jobs", ""),
        "team decided on “Lunr” for “Search”": (decision[:19], "because: It needs no server"),
        "Mixd requires ALSA": ("Mixd requires ALSA.", ""),
    }
    memory.say("jobs", body="We dropped Celery.")
    assert "team decided to use Celery for jobs" not in current(memory)


def test_a_plural_is_its_singular_in_an_older_store_too(memory, open_memory, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(names, "singular", str)
        identity.name_of.cache_clear()
        memory.say("t", body="The locker uses MQTT.", facts=["lockers|have|batteries"])
        memory.say("t", body="The lockers use MQTT. The lockers use Zigbee.")
        memory.consolidate()
        memory.retract("lockers use Zigbee")
        memory.say("t", body="The kiosks need queues.", facts=["kiosk|needs|queue"])
        memory.consolidate()
        memory.retract("kiosks need queues")
        assert len(memory.facts("locker").facts) == 1
    identity.name_of.cache_clear()
    memory._graph.note_schema(migrations.STEPS.index(task_queries.derive_all_facts_again) + 1)
    assert [each.is_given for each in open_memory().facts("kiosk").facts] == [True]
    found = open_memory().facts("Lockers", retired=True).facts
    assert [(e.object, e.weight, e.status) for e in found] == [
        ("batteries", 1, "current"),
        ("MQTT", 2, "current"),
        ("Zigbee", 1, "retracted"),
    ]
