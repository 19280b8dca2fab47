"""Every test gets a store of its own, on a real engine, in an environment of its own.

The engine is the embedded one, unless THREADGRAPH_TEST_URL names a server or is `docker`.
"""

import os
import signal
from pathlib import Path

import huggingface_hub.constants  # noqa: F401  It reads HF_HOME once, so do that before any test.
import pytest
from hypothesis import HealthCheck, settings

import threadgraph
from tests.running import Cli
from threadgraph.daemon import control
from threadgraph.enrich.inference.local_embedder import LocalEmbedder

pytest.register_assert_rewrite("tests.storage.sync.team")

FALKORDB_IMAGE = "falkordb/falkordb:v4.16.3"
SERVER = os.environ.get("THREADGRAPH_TEST_URL")
ENGINE = os.environ.get("THREADGRAPH_TEST_ENGINE")
LONG = bool(os.environ.get("THREADGRAPH_TEST_LONG"))
MODEL_CACHE = os.environ.get("HF_HOME") or str(Path.home() / ".cache" / "huggingface")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if SERVER and item.get_closest_marker("embedded"):
            item.add_marker(pytest.mark.skip(reason="needs the embedded engine"))


@pytest.fixture(scope="session")
def server_url():
    if SERVER != "docker":
        yield SERVER
        return
    from testcontainers.core.container import DockerContainer
    from testcontainers.core.wait_strategies import LogMessageWaitStrategy

    container = (
        DockerContainer(FALKORDB_IMAGE)
        .with_exposed_ports(6379)
        .with_env("REDIS_ARGS", "--appendonly yes --appendfsync always")
        .waiting_for(LogMessageWaitStrategy("Ready to accept connections"))
    )
    with container:
        yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch, server_url):
    """Models, background work and warm runners are off, and a test turns on what it is about."""
    for name in list(os.environ):
        if name.startswith(
            ("THREADGRAPH_", "WATERCOOLER_", "GIT_", "PYTHONUNBUFFERED", "XDG_CONFIG", "XDG_CACHE")
        ):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
    )
    chosen = {
        "HOME": str(home),
        "HF_HOME": MODEL_CACHE,
        "GIT_CONFIG_NOSYSTEM": "1",
        "THREADGRAPH_AGENT_TAG": "dev",
        "THREADGRAPH_EMBEDDINGS": "off",
        "THREADGRAPH_BACKGROUND": "off",
        "THREADGRAPH_WARM": "off",
        "THREADGRAPH_IDLE_SECONDS": "120",
        "THREADGRAPH_URL": server_url,
        "THREADGRAPH_ENGINE": ENGINE,
    }
    for name, value in chosen.items():
        if value:
            monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    yield
    for state in tmp_path.rglob(".threadgraph"):
        control.stop(state)
    control.stop_user_daemon()


@pytest.fixture
def threads_dir(tmp_path):
    return tmp_path / "threads"


@pytest.fixture(params=[1, 2], ids="format {}".format)
def mirror_format(request):
    return request.param


@pytest.fixture
def notices():
    """The warnings of every Memory that `open_memory` opened."""
    return []


@pytest.fixture
def open_memory(threads_dir, notices):
    opened = []

    def open_one(folder=threads_dir, **options):
        opened.append(threadgraph.open(folder, notify=notices.append, **options))
        return opened[-1]

    yield open_one
    for memory in opened:
        memory.close()


@pytest.fixture
def memory(open_memory):
    return open_memory()


@pytest.fixture
def with_model(monkeypatch):
    """Turns on the real local embedding model. Ask for it before `memory`."""
    monkeypatch.delenv("THREADGRAPH_EMBEDDINGS")
    LocalEmbedder().fetch(progress=False)


@pytest.fixture(params=["cold", "warm"])
def cli(request, tmp_path, monkeypatch):
    """The installed command, in a process of its own and again through a warm runner."""
    runner = Cli(tmp_path)
    if request.param == "warm":
        monkeypatch.delenv("THREADGRAPH_WARM")
        runner.warm_up()
    return runner


@pytest.fixture
def cold_cli(tmp_path):
    """For commands that never go to a runner."""
    return Cli(tmp_path)
