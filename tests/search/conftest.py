"""One store for the checks that only read."""

import pytest

from tests.stores import write_thread
from threadgraph.daemon import control

FILLER = "The rota for the office plants was read out again, and nobody objected to it. "
LAST_LINE = "The spare key to the server cabinet is taped under the espresso machine."


def entry(entry_id, day, body, **fields):
    return {"entry_id": entry_id, "timestamp": f"{day}T12:00:00Z", "body": body} | fields


ALICE, BOB = {"agent": "Alice Moreno (dev)"}, {"agent": "Bob (dev)", "role": "implementer"}
THREADS = {
    "api-design": [
        entry("compare", "2025-03-01", "Evaluated REST and GraphQL for mobile clients.", **ALICE),
        entry(
            "graphql",
            "2025-03-02",
            "We picked GraphQL because phones fetch only the fields that they need.",
            title="Decision: GraphQL",
            entry_type="Decision",
            **ALICE,
        ),
        entry("lower", "2025-03-03", "Deployed the graphql gateway to staging.", **BOB),
    ],
    "storage": [
        entry("ask", "2025-04-01", "Which database should hold the invoices?", **ALICE),
        entry("answer", "2025-04-02", "Postgres, with a nightly dump.", **BOB),
        entry("aside", "2025-04-03", "Lunch is at the Café Noir on the corner.", **BOB),
    ],
    "auth-redesign": [
        entry("jwt", "2025-05-01", "Logins now issue a signed token that expires hourly.", **ALICE),
        entry("camel", "2025-05-02", "Renamed getUserName in src/app/main.py.", **BOB),
        entry("parts", "2025-05-03", "Get the name of each user, then get the user name.", **BOB),
        entry("chinese", "2025-05-04", "我们决定用令牌验证用户身份并记录日志。", **BOB),
        entry("symbols", "2025-05-05", r"The C++ helper is in C:\repo\tool.py, by @alice.", **BOB),
    ],
    "caching": [
        entry("warm", "2025-06-01", "The cache warming job broke at midnight.", **ALICE),
        entry("apart", "2025-06-20", "Warming the office broke the cache of sweets.", **BOB),
    ],
    "release-january": [entry("january", "2025-01-10", "Shipped the billing export.", **ALICE)],
    "release-august": [entry("august", "2025-08-10", "Shipped the billing export.", **BOB)],
    "minutes": [
        entry("long", "2025-07-01", FILLER * 260 + f"\n{LAST_LINE}", title="Minutes", **ALICE),
        entry("ack", "2025-07-02", "ack", title="Ack", **BOB),
    ],
    "facilities": [
        entry("lock", "2025-07-05", "The locksmith cut one more key for the front door.", **BOB)
    ],
    "bots": [
        entry("self", "2025-09-01", "Claude drafted the changelog.", agent="Claude (dev)"),
        entry("chore", "2025-09-02", "Restarted the indexer.", agent="Claude (dev)"),
    ],
    "billing-limits": [
        entry("about", "2025-09-03", "We restart Claude after each upgrade.", **BOB)
    ],
}


def ids(found):
    return [hit.node_id for hit in found.results]


@pytest.fixture(scope="session")
def project_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project") / "threads"
    for topic, entries in THREADS.items():
        write_thread(folder, topic, entries, status="CLOSED" if topic == "storage" else "OPEN")
    yield folder
    control.stop(folder / ".threadgraph")


@pytest.fixture
def by_words(open_memory, project_dir):
    return open_memory(project_dir)


@pytest.fixture
def by_meaning(with_model, open_memory, project_dir):
    return open_memory(project_dir)
