"""Saying that nothing is on record."""

import pytest

from tests.mcp.client import connected
from tests.stores import write_thread
from threadgraph.mcp import server

NOTES = [
    "We chose PostgreSQL for billing, because its backups are proven.",
    "We rejected Redis for sessions: a restart would log everybody out.",
    "The signing key is kept in a vault. It is rotated each month.",
    "Reports are built on Azure, and sent by mail.",
    "Images are served from the CDN, since most visitors are far away.",
    "Each deploy runs continuous integration testing first.",
    "The LineDecoder keeps the lockers' codes apart.",
]


@pytest.fixture
def store(with_model, memory):
    write_thread(memory.threads_dir, "notes", NOTES)
    return memory


def test_a_subject_that_occurs_nowhere_is_named(store, cli):
    for question, subject in {
        "Why did we choose Kafka for billing?": "Kafka",
        "why did we drop grpc": "grpc",
        "Why did we reject Redis Sentinel?": "Redis Sentinel",
        "How does Azure Key Vault work here?": "Azure Key Vault",
        "what is our policy on chaos engineering?": "chaos engineering",
    }.items():
        said, answer = f"Nothing on record names {subject}.", store.recall(question)
        assert store.search(question).note == said
        assert (answer.text, answer.items, answer.confidence) == (said, [], "none")
    question = "Why did we reject Redis Sentinel?"
    first, _, best, *_ = cli("search", question).stdout.splitlines()
    assert (first.startswith("Nothing on record names Redis Sentinel."), best[:2]) == (True, "1.")
    assert cli.json("search", question)["is_only_near"]
    with connected(server.build(store)) as agent:
        assert agent("search", query=question).startswith("Nothing on record names Redis Sentinel.")


def test_another_form_of_the_subject_is_no_absence(store):
    for question in (
        "Why did we choose Postgres?",
        "why did we choose postgersql",
        "What does the LineDecodr do?",
        "where is the code of a locker?",
        "Why serve images from a Content Delivery Network?",
        "why are pictures hosted close to visitors?",
        "sessions reports",
    ):
        assert (store.search(question).note, bool(store.recall(question).items)) == ("", True)


def test_a_task_with_a_new_name_still_gets_what_is_near(store):
    answer = store.recall("Send the billing events from PostgreSQL to Kafka")
    assert answer.text.startswith("These may not answer it. Nothing on record names Kafka.")
    assert answer.items


def test_without_meaning_only_a_name_can_be_missing(memory):
    write_thread(memory.threads_dir, "notes", NOTES)
    assert (
        memory.search("Why not Redis Sentinel?").note == "Nothing on record names Redis Sentinel."
    )
    assert memory.search("why are the pictures on the CDN?").note == ""
