"""Where the local model comes from, and what happens without it."""

import hashlib
import os
import shutil

import pytest

from tests.enrich.conftest import first_id
from tests.model_server import Reply
from threadgraph.enrich.inference import model_files
from threadgraph.enrich.inference.local_embedder import LocalEmbedder


@pytest.fixture
def real_files():
    LocalEmbedder().fetch(progress=False)
    return model_files.default_folder()


@pytest.fixture
def hub(with_model, server, tmp_path, monkeypatch):
    """An empty model cache, and a stand-in for Hugging Face that has nothing."""
    for name in ("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "models"))
    monkeypatch.setenv("HF_ENDPOINT", server.url.removesuffix("/v1"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return server


def test_a_hanging_download_is_given_up_and_mentioned_once(hub, cold_cli, threads_dir, monkeypatch):
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1")
    hub.hang()
    cold_cli("say", "pump", "--title", "", "--body", "The pump leaks.")
    assert hub.requests == []
    first = cold_cli("search", "what leaks?")
    assert "The pump leaks." in first.stdout
    assert "keywords only" in first.stderr
    hub.recover()
    hub.requests.clear()
    second = cold_cli("search", "what leaks?")
    assert (second.stdout, second.stderr, hub.requests) == (first.stdout, "", [])
    assert "keywords only" in cold_cli("search", "what leaks?", "--semantic").stderr
    for marker in threads_dir.glob(".threadgraph/no-model*"):
        os.utime(marker, (0, 0))
    assert cold_cli("search", "what leaks?").stderr == ""
    assert hub.requests


def test_build_says_why_it_has_no_model_and_does_the_rest(hub, cold_cli):
    cold_cli("say", "pump", "--title", "", "--body", "The pump leaks.")
    report = cold_cli.json("build")
    assert (report["summarised"], report["embedded"]) == (1, 0)
    assert "Could not download" in report["problems"][0]


def test_the_first_search_downloads_the_model(real_files, hub, cold_cli):
    def serve(request):
        name = request.path.partition(f"{model_files.DEFAULT_REVISION}/")[2]
        headers = {
            "ETag": hashlib.sha256(name.encode()).hexdigest(),
            "X-Repo-Commit": model_files.DEFAULT_REVISION,
        }
        return Reply((real_files / name).read_bytes(), headers=headers) if name else None

    hub.intercept = serve
    cold_cli("say", "pump", "--title", "", "--body", "The pump leaks.")
    done = cold_cli("search", "dripping water")
    assert (done.stderr, "The pump leaks." in done.stdout) == ("", True)


def test_a_named_folder_is_used_without_the_network(
    real_files, hub, open_memory, notices, tmp_path, monkeypatch
):
    monkeypatch.setenv("THREADGRAPH_EMBEDDING_FOLDER", str(tmp_path / "mine"))
    memory = open_memory()
    written = memory.say("pump", body="The pump leaks.")
    assert memory.search("dripping water").total == 0
    assert f"no embedding model in {tmp_path / 'mine'}" in notices[0]
    shutil.copytree(real_files, tmp_path / "mine")
    assert first_id(memory, "dripping water") == written.entry_id
    assert hub.requests == []
