import pytest

from tests.search.conftest import LAST_LINE, ids
from tests.stores import write_thread
from threadgraph import NotFoundError
from threadgraph.text import cues
from threadgraph.text.cues import Cue


def signals(memory, query):
    return {hit.node_id: hit.signals for hit in memory.search(query, explain=True).results}


@pytest.mark.parametrize("mode", ["semantic", "hybrid"])
def test_other_words_find_the_entry(by_meaning, mode):
    found = by_meaning.search("how is authentication handled for sessions?", mode=mode)
    assert (found.mode, ids(found)[0]) == (mode, "jwt")
    assert found.results[0].matched_fields == ["embedding"]


@pytest.mark.parametrize(
    ("mode", "query"),
    [
        ("keyword", "espresso"),
        ("hybrid", "Where is the spare cabinet key?"),
        ("hybrid", "something hidden beneath a coffee maker"),
        ("semantic", "something hidden beneath a coffee maker"),
    ],
)
def test_the_last_line_of_a_long_entry_is_found_and_shown(by_meaning, mode, query):
    hit = by_meaning.search(query, mode=mode).results[0]
    assert len(hit.entry.body) > 20_000
    assert hit.passage.endswith(LAST_LINE)
    assert len(hit.passage) <= 800


def test_similar_entries(by_meaning):
    found = ids(by_meaning.search(similar_to="compare"))
    assert set(found[:2]) == {"graphql", "lower"}
    assert "compare" not in found
    with pytest.raises(NotFoundError):
        by_meaning.search(similar_to="no-such-entry")


def test_similar_entries_without_an_embedder(by_words, notices):
    assert ids(by_words.search(similar_to="january"))[0] == "august"
    assert "keywords only" in notices[0]


def test_an_answer_is_found_by_the_words_of_its_question(by_words):
    found = signals(by_words, "what database holds invoices?")
    assert set(list(found)[:2]) == {"ask", "answer"}
    assert "words" not in found["answer"]
    assert found["answer"]["neighbours"] > 0


def test_one_word_brings_no_neighbours(by_words):
    assert ids(by_words.search("invoices")) == ["ask"]


def test_an_ack_does_not_ride_on_a_long_entry(by_words):
    assert ids(by_words.search("spare key for the cabinet"))[:2] == ["long", "lock"]


def test_neighbours_stay_in_their_thread(by_words):
    assert ids(by_words.search("locksmith door")) == ["lock"]


def test_the_thread_lifts_its_entries(by_words):
    assert ids(by_words.search("january's billing export"))[0] == "january"


@pytest.mark.parametrize(
    ("query", "first", "signal"),
    [
        ("What export did Alice ship?", "january", "author"),
        ("alice moreno's export", "january", "author"),
        ("What export did Bob ship?", "august", "author"),
        ("What was shipped on 9 Jan 2025?", "january", "date"),
        ("What was shipped in 2025-01?", "january", "date"),
        ("What was shipped on Aug 10th?", "august", "date"),
        ("What did we decide about graphql?", "graphql", "answer"),
    ],
)
def test_what_a_query_names_is_preferred(by_words, query, first, signal):
    (best, shares), *_ = signals(by_words, query).items()
    assert best == first
    assert shares[signal] > 0


def test_a_name_alone_finds_that_authors_entries(by_words):
    assert {"symbols", "jwt", "graphql"} <= set(ids(by_words.search("Alice", limit=20)))


def test_an_agents_name_can_be_the_subject(by_words):
    assert ids(by_words.search("Why do we restart Claude?"))[0] == "about"


def test_when_prefers_an_entry_that_tells_the_time(memory, threads_dir):
    write_thread(threads_dir, "a", ["The queue was migrated last Tuesday by the night shift."])
    write_thread(threads_dir, "b", ["The queue was migrated without fuss."])
    assert ids(memory.search("When was the queue migrated?")) == ["a-0", "b-0"]


@pytest.mark.parametrize(
    ("question", "cue"),
    [
        ("When did it ship?", Cue.TIME),
        ("In which month did it ship?", Cue.TIME),
        ("Who shipped it?", Cue.NAME),
        ("crash when printing", None),
    ],
)
def test_what_a_question_asks_for(question, cue):
    assert cues.asked_for(question) == cue


def test_a_reference_lifts_what_the_best_match_cites(memory):
    cited, other = (memory.say(topic, body="The pool is resized.") for topic in ("one", "two"))
    citing = memory.say("incident", body="Timeouts came from the exhausted pool.")
    assert ids(memory.search("exhausted pool timeouts"))[1] == other.entry_id
    memory.link(citing.entry_id, "references", cited.entry_id)
    assert ids(memory.search("exhausted pool timeouts"))[1] == cited.entry_id


@pytest.mark.parametrize("mode", ["keyword", "hybrid", "semantic"])
def test_the_shares_add_up_to_the_score(by_meaning, mode):
    query = "When did Alice pick GraphQL in March 2025?"
    explained = by_meaning.search(query, mode=mode, explain=True)
    assert ids(explained) == ids(by_meaning.search(query, mode=mode))
    scores = [hit.score for hit in explained.results]
    assert scores == sorted(scores, reverse=True)
    assert [sum(hit.signals.values()) for hit in explained.results] == pytest.approx(
        scores, abs=1e-3
    )


def test_the_current_decision_ranks_above_those_it_replaced(with_model, memory, cold_cli):
    first = memory.say("queue", title="Use RabbitMQ", body="RabbitMQ is our message broker.")
    second = memory.say("later", body=f"Supersedes {first.entry_id}. Moving to Kafka.")
    third = memory.say("latest", body="A table in Postgres will do.", agent="Bob")
    memory.link(third.entry_id, "supersedes", second.entry_id)
    for mode in ("keyword", "hybrid", "semantic"):
        found = memory.search("RabbitMQ message broker", mode=mode)
        assert ids(found) == [third.entry_id, second.entry_id, first.entry_id]
        assert found.results[2].entry.superseded_by == [second.entry_id]
    assert ids(memory.search("RabbitMQ", thread_topic="queue")) == [first.entry_id]
    assert f"Superseded by {second.entry_id}" in cold_cli("search", "RabbitMQ").stdout
