"""A command loads only what its verb needs, as imports are most of a cold command's time."""

import re
import subprocess
import sys

import pytest

from tests.running import PROGRAM
from tests.sources.conftest import project as project

pytestmark = pytest.mark.embedded
FOR_A_MODEL = {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}
FOR_A_WRITE = {"threadgraph.storage.sync.reconcile", "threadgraph.facts.consolidation"}
FOR_A_SERVER = {"redis", "falkordb", "fastapi", "httpx", "asyncio"}


def loaded_by(folder, *arguments):
    command = [sys.executable, "-X", "importtime", PROGRAM, *arguments]
    done = subprocess.run(command, capture_output=True, check=True, text=True, cwd=folder)
    found = set(re.findall(r"(?m)^import time:.*\| +(\S+)$", done.stderr))
    assert "typer" in found
    return found


def test_questions_load_no_model_no_writer_and_no_servers_client(with_model, project):
    project.commit("Add uploads", {"net.py": "def upload():\n    return 1\n"})
    project.memory.init()
    project.memory.build()
    for words in (["why", "net.py"], ["why", "net.py:2"], ["history", "upload"], ["check"]):
        assert not loaded_by(project.root, *words) & (FOR_A_MODEL | FOR_A_WRITE | FOR_A_SERVER)
    assert not loaded_by(project.root, "search", "uploads") & (FOR_A_WRITE | FOR_A_SERVER)


def test_help_starts_nothing(tmp_path):
    assert not loaded_by(tmp_path, "--help") & (FOR_A_MODEL | FOR_A_WRITE | FOR_A_SERVER)
    assert not (tmp_path / "threads").exists()
