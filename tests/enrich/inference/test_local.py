"""Runs the real default model, which the first test downloads."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from tests.model_server import ModelServer
from threadgraph.enrich.inference import model_files
from threadgraph.enrich.inference.failures import ModelChangedError, ModelUnavailableError
from threadgraph.enrich.inference.local_embedder import LocalEmbedder

IMPORT = "import sys; from threadgraph.enrich.inference.local_embedder import LocalEmbedder; "


@pytest.fixture(scope="module")
def embedder() -> LocalEmbedder:
    default = LocalEmbedder()
    default.fetch(progress=False)
    return default


@pytest.fixture
def folder(embedder: LocalEmbedder, tmp_path: Path) -> Path:
    source = model_files.default_folder()
    shutil.copyfile(source / "tokenizer.json", tmp_path / "tokenizer.json")
    shutil.copyfile(source / "onnx/model_quantized.onnx", tmp_path / "model.onnx")
    return tmp_path


def run_python(code: str, **variables: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", IMPORT + code]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_a_paraphrase_is_nearer_than_another_subject(embedder: LocalEmbedder) -> None:
    query, paraphrase, other = embedder.embed(
        ["Why did the database crash?", "Postgres went down, out of memory.", "Lunch is at noon."]
    )
    assert query @ paraphrase > query @ other + 0.2


def test_odd_texts_get_unit_rows(embedder: LocalEmbedder) -> None:
    vectors = embedder.embed(["", " ", "\0\ud800", "🙂", "word " * 200_000])
    assert (vectors.shape, vectors.dtype) == ((5, 384), np.float32)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert embedder.embed([]).shape == (0, 0)


def test_text_past_the_models_window_is_read(embedder: LocalEmbedder) -> None:
    start = "x1 " * 130
    cats, taxes, asked = embedder.embed([start + "cats purr " * 9, start + "tax law " * 9, "cats"])
    assert cats @ asked > taxes @ asked + 0.02


def test_a_vector_depends_on_neither_batch_nor_thread(embedder: LocalEmbedder) -> None:
    texts = [f"Deploy {number} failed. " * number for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: embedder.embed([text])[0], texts))
    assert np.array_equal(embedder.embed(texts), alone)


def test_a_copy_of_the_default_has_its_name(embedder: LocalEmbedder, folder: Path) -> None:
    assert LocalEmbedder(folder).name == embedder.name


def test_another_model_has_another_name(embedder: LocalEmbedder, folder: Path) -> None:
    tokenizer = folder / "tokenizer.json"
    tokenizer.write_bytes(tokenizer.read_bytes() + b"\n")
    other = LocalEmbedder(folder)
    assert other.name != embedder.name
    assert other.embed(["text"]).shape == (1, 384)

    with (folder / "model.onnx").open("r+b") as weights:
        weights.seek(10_000_000)
        weights.write(bytes(200_000))
    assert LocalEmbedder(folder).name not in {other.name, embedder.name}


def test_a_replaced_or_broken_model_is_refused(folder: Path) -> None:
    (folder / "model.onnx").write_bytes(b"not a model")
    broken = LocalEmbedder(folder)
    with pytest.raises(ModelUnavailableError, match="Cannot run"):
        broken.embed(["text"])
    (folder / "model.onnx").write_bytes(b"something else")
    with pytest.raises(ModelChangedError):
        broken.embed(["text"])


def test_an_empty_folder_says_what_it_needs(tmp_path: Path) -> None:
    assert not LocalEmbedder(tmp_path).is_present()
    with pytest.raises(ModelUnavailableError, match=r"Put tokenizer\.json there"):
        LocalEmbedder(tmp_path).fetch(progress=False)


def test_naming_and_looking_import_nothing_heavy() -> None:
    result = run_python(
        "from threadgraph.enrich.inference import embedder, prompts; "
        "from threadgraph.enrich import models; from threadgraph.facts import llm_extraction; "
        "LocalEmbedder().name; LocalEmbedder().is_present(); print(*sys.modules)"
    )
    assert result.returncode == 0, result.stderr
    heavy = {
        "numpy",
        "httpx",
        "huggingface_hub.file_download",
        "tenacity",
        "onnxruntime",
        "tokenizers",
    }
    assert not heavy & set(result.stdout.split())


@pytest.mark.parametrize(
    ("call", "offline", "message", "requests"),
    [
        ("embed(['text'])", "0", "is not downloaded", 0),
        ("fetch(progress=False)", "1", "OfflineModeIsEnabled", 0),
        ("fetch(progress=False)", "0", "Could not download", 1),
    ],
)
def test_with_no_model_and_no_hub(
    server: ModelServer, tmp_path: Path, call: str, offline: str, message: str, requests: int
) -> None:
    server.fail(503)
    result = run_python(
        f"LocalEmbedder().{call}",
        HF_HOME=str(tmp_path),
        HF_HUB_CACHE=str(tmp_path),
        HF_ENDPOINT=server.url,
        HF_HUB_OFFLINE=offline,
    )
    assert message in result.stderr.splitlines()[-1]
    assert len(server.requests) == requests
