"""Runs a sentence embedding model with onnxruntime."""

import math
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.enrich.inference.model_files import ModelFiles
from threadgraph.enrich.inference.model_text import storable
from threadgraph.enrich.inference.vectors import unit_rows
from threadgraph.errors import ModelError
from threadgraph.system import cores

MAX_TOKENS = 256
# Tokenisers read the whole text before they truncate it.
_MAX_CHARACTERS = MAX_TOKENS * 64
_MOST_WINDOWS = 8
_TEXTS_PER_WORKER = 2


class OnnxEncoder:
    """A loaded model. It is safe to share between threads, and runs no thread while idle."""

    def __init__(self, files: ModelFiles) -> None:
        try:
            self._tokenizer = _load_tokenizer(files)
            self._session = _load_session(files)
            self._inputs = [declared.name for declared in self._session.get_inputs()]
            self._outputs = [self._session.get_outputs()[0].name]
            # A model of the wrong kind should fail here, once, and not for every text.
            unit_rows([self._pooled("test")])
        except Exception as error:  # Both libraries raise bare Exception subclasses.
            raise ModelUnavailableError(
                f"Cannot run the embedding model in {files.tokenizer.parent} "
                f"({type(error).__name__}). Replace its files with an intact ONNX sentence "
                "embedding model and its tokenizer."
            ) from error

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Embed each text in a run of its own.

        A quantised model scales by the range of its whole batch, so batching would let
        neighbours move a vector. It is also slower on a CPU than one run on each core.
        """
        if not texts:
            return np.empty((0, 0), dtype=np.float32)
        workers = min(cores.usable(), len(texts) // _TEXTS_PER_WORKER)
        try:
            if workers < 2:
                rows = [self._pooled(text) for text in texts]
            else:
                from concurrent.futures import ThreadPoolExecutor

                with ThreadPoolExecutor(workers, thread_name_prefix="embed") as pool:
                    rows = list(pool.map(self._pooled, texts))
        except Exception as error:
            raise ModelError(
                f"The local embedding model failed on a text ({type(error).__name__}). Check "
                f"that the tokenizer is the model's own and that it takes {MAX_TOKENS} tokens."
            ) from None
        return unit_rows(rows)

    def shrink(self) -> None:
        """Free the room that the runtime has kept from its longest texts."""
        import onnxruntime

        options = onnxruntime.RunOptions()
        options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        self._run([0], options)

    def _pooled(self, text: str) -> NDArray[np.float32]:
        readable = storable(text.strip()[:_MAX_CHARACTERS])
        # A tokenizer that adds no special tokens leaves nothing of an empty text.
        tokens = self._tokenizer.encode(readable).ids or [0]
        if len(tokens) <= MAX_TOKENS:
            return self._run(tokens)
        # Code and Chinese take many tokens. Each window is read between the text's two end marks.
        first, *inner, last = tokens
        size = math.ceil(len(inner) / math.ceil(len(inner) / (MAX_TOKENS - 2)))
        windows = [[first, *inner[at : at + size], last] for at in range(0, len(inner), size)]
        mean: NDArray[np.float32] = np.mean([*map(self._run, windows)], axis=0)
        return mean

    def _run(self, tokens: list[int], options: Any = None) -> NDArray[np.float32]:
        ids = np.array([tokens], dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        inputs = {name: known[name] for name in self._inputs}
        (output,) = self._session.run(self._outputs, inputs, options)
        # Some exports pool inside the graph.
        pooled: NDArray[np.float32] = output[0].mean(axis=0) if output.ndim == 3 else output[0]
        return pooled


def _load_tokenizer(files: ModelFiles) -> Any:
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(files.tokenizer)
    tokenizer.padding = None
    tokenizer.truncation = Truncation(max_length=MAX_TOKENS * _MOST_WINDOWS)
    return tokenizer.compile()


def _load_session(files: ModelFiles) -> Any:
    # Official builds report usage unless this is set before they start.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # One thread means no pool to spin, and is the quickest for a short query.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.log_severity_level = 4  # Failures reach the caller as exceptions.
    return onnxruntime.InferenceSession(
        str(files.weights), options, providers=["CPUExecutionProvider"]
    )
