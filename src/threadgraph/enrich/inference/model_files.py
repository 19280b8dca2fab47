"""Finds a local model's files and names the model by their content."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from threadgraph.enrich.inference.failures import ModelUnavailableError

DEFAULT_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# The revision is pinned, so that the name means the same weights on every machine.
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_NAME = f"{DEFAULT_REPOSITORY}:int8"
_DEFAULT_DIGEST = "53e285265bacace6"

TOKENIZER_FILE = "tokenizer.json"
DEFAULT_WEIGHTS_FILE = "onnx/model_quantized.onnx"
WEIGHTS_FILES = (DEFAULT_WEIGHTS_FILE, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")

_SAMPLE_COUNT = 256
_SAMPLE_BYTES = 4096


class ModelFiles(NamedTuple):
    """The two files that make a model."""

    tokenizer: Path
    weights: Path


def hub_cache() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def default_folder() -> Path:
    """Return where the default model lies once it is downloaded."""
    repository = "models--" + DEFAULT_REPOSITORY.replace("/", "--")
    return hub_cache() / repository / "snapshots" / DEFAULT_REVISION


def find_files(folder: Path | None) -> ModelFiles | None:
    """Return the model in a folder, or with no folder the default model, if it is all there."""
    candidates = WEIGHTS_FILES if folder else (DEFAULT_WEIGHTS_FILE,)
    folder = folder or default_folder()
    # Unlike Path.is_file, os.path.isfile does not raise for an unreadable folder.
    if os.path.isfile(folder / TOKENIZER_FILE):
        for candidate in candidates:
            if os.path.isfile(folder / candidate):
                return ModelFiles(folder / TOKENIZER_FILE, folder / candidate)
    return None


def name_from_content(files: ModelFiles) -> str:
    """Name a model so that a copy has the same name and another model has another."""
    # A large model keeps its tensors beside the graph, as in model.onnx_data.
    tensors = sorted(files.weights.parent.glob(f"{files.weights.name}[._]data*"))
    try:
        digest = hashlib.sha256(files.tokenizer.read_bytes())
        for path in (files.weights, *tensors):
            digest.update(_sample(path))
    except OSError as error:
        raise ModelUnavailableError(
            f"Cannot read the embedding model in {files.tokenizer.parent}: {error.strerror}. "
            "Check the permissions of its files."
        ) from error
    short = digest.hexdigest()[:16]
    return DEFAULT_NAME if short == _DEFAULT_DIGEST else f"onnx:{short}"


def _sample(path: Path) -> bytes:
    """Read a megabyte spread over a file. Training changes weights throughout, so it will do."""
    size = path.stat().st_size
    blocks = [str(size).encode()]
    with path.open("rb", buffering=0) as file:
        for offset in range(0, size, max(_SAMPLE_BYTES, size // _SAMPLE_COUNT)):
            file.seek(offset)
            blocks.append(file.read(_SAMPLE_BYTES))
    return b"".join(blocks)
