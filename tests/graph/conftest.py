"""One small project's history, shared by the tests that only read."""

import os

import pytest

import threadgraph
from tests.conftest import ENGINE
from tests.stores import write_thread
from threadgraph.cli import command, main
from threadgraph.daemon import control

ANA, BOT, KIM = "Planner (a)", "Builder (b)", "Critic (c)"


def entry(entry_id, day, agent, title, body, entry_type="Note"):
    return {
        "entry_id": entry_id,
        "timestamp": f"2020-03-{day:02}T10:00:00Z",
        "agent": agent,
        "title": title,
        "body": body,
        "entry_type": entry_type,
    }


THREADS = {
    "auth-redesign": [
        entry("a1", 1, ANA, "Sessions in cookies", "Login state: `src/auth.py:10`.", "Decision"),
        entry("a2", 2, BOT, "Tokens for login", "Supersedes [[a1]]. In src/auth.py.", "Decision"),
        entry("a3", 3, ANA, "Short tokens", "Supersedes [[a2]]. See src/auth.py.", "Decision"),
    ],
    "login-page": [
        entry("l1", 4, BOT, "Login form", "Login tokens as in [[a3]], via `auth.py`."),
        entry(
            "l2", 5, KIM, "Handoff to Planner (a)", "Login review of src/web/form.py and [[a3]]."
        ),
    ],
    "cache-layer": [
        entry("c1", 6, BOT, "Cache", "The API uses Redis. Cache eviction is next.", "Decision"),
        entry("c2", 7, KIM, "Cache eviction", "The API does not use Redis. Compare [[c1]]."),
    ],
    "cache-sizing": [
        entry("s1", 8, BOT, "Cache eviction sizes", "From the cache-layer thread, and [[c2]]."),
        entry("s2", 9, BOT, "Cache workers", "The worker uses Redis. See [[c1]] and [[l1]]."),
    ],
    "token-expiry": [entry("t1", 10, KIM, "Login tokens", "Short login tokens, not cookies.")],
    "office-plants": [entry("p1", 11, KIM, "=1+1", "Water ferns weekly.")],
}


@pytest.fixture(scope="session")
def project(tmp_path_factory, server_url):
    folder = tmp_path_factory.mktemp("project")
    for topic, entries in THREADS.items():
        status = "Closed" if topic == "login-page" else "OPEN"
        write_thread(folder / "threads", topic, entries, status=status)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("THREADGRAPH_", "WATERC"))]:
            patch.delenv(name)
        chosen = {"EMBEDDINGS": "off", "BACKGROUND": "off", "URL": server_url, "ENGINE": ENGINE}
        for name, value in chosen.items():
            if value:
                patch.setenv(f"THREADGRAPH_{name}", value)
        patch.setenv("HOME", str(folder))
        patch.chdir(folder)
        memory = threadgraph.open(folder / "threads")
        memory.consolidate()
    yield memory
    memory.close()
    control.stop(folder / "threads" / ".threadgraph")


@pytest.fixture
def run(project, capsys):
    """A command on that project, in this process. Gives what it printed."""

    def run_one(*arguments):
        status = main.run([*arguments, "--threads-dir", str(project.threads_dir)])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    yield run_one
    while command.open_memories:
        command.open_memories.popitem()[1].close()
