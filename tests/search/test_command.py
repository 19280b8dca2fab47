import json
import shlex

import pytest

from tests.search.conftest import THREADS
from tests.stores import write_thread

WATERCOOLER_SEARCHES = {
    '--query "authentication"': "jwt",
    '--query "how do we handle user sessions?" --semantic': "sessions",
    '--query "database" --entry-type Decision --agent Alice': "database",
    '--role planner --start-time "2026-03-01T00:00:00Z"': "plan",
    '--query "implementation" --thread-topic api-design': "plan",
    '--similar-to "01H2K3M4N5P6Q7R8S9T0"': "jwt",
    '--query "Redis cache"': "redis",
    '--query "caching strategies" --semantic': "redis",
}


def test_watercoolers_searches(with_model, cold_cli, threads_dir, monkeypatch):
    def by(agent, entry_id, body, **fields):
        return {"agent": agent, "role": "critic", "entry_id": entry_id, "body": body} | fields

    write_thread(
        threads_dir,
        "api-design",
        [
            by("Alice", "database", "The database will be Postgres.", entry_type="Decision"),
            by("Bob", "other", "The database needs a database backup.", entry_type="Decision"),
            by("Alice", "plan", "Implementation starts on Monday.", role="planner"),
        ],
    )
    write_thread(
        threads_dir,
        "auth-redesign",
        [
            by("Bob", "jwt", "Finished the implementation of JWT authentication."),
            by("Bob", "01H2K3M4N5P6Q7R8S9T0", "JWT tokens are signed and verified."),
            by("Bob", "sessions", "A visitor's session lasts until they log out."),
            by("Bob", "redis", "Redis is the cache, with a one-minute expiry."),
        ],
    )
    monkeypatch.delenv("THREADGRAPH_WARM")  # Or each command would load the model.
    cold_cli.warm_up()
    for flags, first in WATERCOOLER_SEARCHES.items():
        done = cold_cli("baseline-graph", "search", *shlex.split(flags), "--threads-dir=./threads")
        found = json.loads(done.stdout)
        hit = found["results"][0]
        assert (hit["node_type"], hit["node_id"]) == ("entry", first), flags
        assert {"score", "matched_fields"} <= hit.keys()
        assert {"entry_id", "thread_topic", "title", "body", "agent", "role"} <= hit["entry"].keys()
        assert found["total"] == len(found["results"])


def test_the_command_prints_what_the_library_returns(with_model, cli, memory, threads_dir):
    for topic in ("api-design", "storage", "caching"):
        write_thread(threads_dir, topic, THREADS[topic])
    memory.build()
    query = "why did Alice pick GraphQL?"
    expected = memory.search(query, explain=True).model_dump(mode="json")
    assert cli.json("search", query, "--explain") == expected
    title, byline, passage, score, *_ = cli("search", query, "--explain").stdout.splitlines()
    assert title == "1. Decision: GraphQL"
    assert all(part in byline for part in ("2025-03-02", "Alice Moreno", "api-design"))
    assert "phones fetch only the fields" in passage
    assert all(name in score for name in ("Score", "words", "meaning", "author"))


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ((), 2, "Give a query"),
        (("zeppelin",), 0, "Nothing matches"),
        (("x", "--start-time", "soon"), 2, "is not a time"),
    ],
)
def test_what_goes_to_stderr(cold_cli, project_dir, arguments, code, said):
    done = cold_cli("search", *arguments, "--threads-dir", project_dir, expect=code)
    assert (done.stdout, said in done.stderr) == ("", True)
