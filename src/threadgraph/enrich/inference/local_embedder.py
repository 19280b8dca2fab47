"""Embeddings from a model on this machine. Cheap to import: the runtime loads on first use."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from threadgraph.enrich.inference import model_files
from threadgraph.enrich.inference.failures import ModelChangedError, ModelUnavailableError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from threadgraph.enrich.inference.onnx_encoder import OnnxEncoder

_encoders_by_name: dict[str, OnnxEncoder] = {}
_loading = threading.Lock()


@cache
def _has_runtime() -> bool:
    return find_spec("onnxruntime") is not None


def shrink_all() -> None:
    for each in [*_encoders_by_name.values()]:
        each.shrink()


class LocalEmbedder:
    """The default model from the Hugging Face cache, or the ONNX model in a folder."""

    def __init__(self, folder: Path | None = None, *, name: str | None = None) -> None:
        """With a `name`, the folder must hold that model."""
        self._folder = folder
        self._has_loaded = False
        self._name = name or (None if folder else model_files.DEFAULT_NAME)

    @property
    def name(self) -> str:
        """The model's identity. A folder with no model has none: ModelUnavailableError."""
        if self._name is None:
            self._name = model_files.name_from_content(self._files())
        return self._name

    @property
    def folder(self) -> Path:
        return self._folder or model_files.default_folder()

    def is_present(self) -> bool:
        """Tell whether the model's files are on disk, or were when this loaded them."""
        has_files = self._has_loaded or model_files.find_files(self._folder) is not None
        return has_files and _has_runtime()

    def fetch(self, *, progress: bool, seconds: float | None = None) -> None:
        """Download the default model if it is missing. A named folder is only checked."""
        if not _has_runtime():
            raise ModelUnavailableError(
                "The local model needs onnxruntime, which has no build for this machine. "
                "THREADGRAPH_EMBEDDING_API_BASE can name an embedding server."
            )
        if self._folder is None and not self.is_present():
            from threadgraph.enrich.inference import download

            download.in_background(seconds, progress=progress)
        self._files()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return a unit vector for each text, of up to 2,048 tokens. Never uses the network."""
        return self._encoder().encode(texts)

    def _encoder(self) -> OnnxEncoder:
        with _loading:
            if self.name not in _encoders_by_name:
                from threadgraph.enrich.inference.onnx_encoder import OnnxEncoder

                files = self._files()
                if model_files.name_from_content(files) != self.name:
                    raise self._changed()
                _encoders_by_name[self.name] = OnnxEncoder(files)
            self._has_loaded = True
            return _encoders_by_name[self.name]

    def _changed(self) -> ModelUnavailableError:
        if self.folder != model_files.default_folder():
            return ModelChangedError(
                f"The embedding model in {self._folder} was replaced while in use. "
                "Restart Threadgraph to use the new one."
            )
        repository = model_files.default_folder().parents[1]
        return ModelUnavailableError(
            f"The downloaded embedding model is damaged. Delete {repository} to fetch it again."
        )

    def _files(self) -> model_files.ModelFiles:
        if files := model_files.find_files(self._folder):
            return files
        if self._folder:
            raise ModelUnavailableError(
                f"There is no embedding model in {self._folder}. Put {model_files.TOKENIZER_FILE} "
                f"there, with one of {', '.join(model_files.WEIGHTS_FILES)}."
            )
        raise ModelUnavailableError(
            f"The embedding model {model_files.DEFAULT_REPOSITORY} is not downloaded. "
            "Run `threadgraph build` while online, or name a folder that holds the model."
        )
