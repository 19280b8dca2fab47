"""Downloads the default embedding model into the Hugging Face cache."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future
from typing import Any

from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.enrich.inference.model_files import (
    DEFAULT_REPOSITORY,
    DEFAULT_REVISION,
    DEFAULT_WEIGHTS_FILE,
    TOKENIZER_FILE,
    hub_cache,
)

_REACH_SECONDS = 5.0
_LONGEST_SECONDS = 900
_ALTERNATIVE = "or name a folder that holds the model"


def download_default_model(*, progress: bool) -> None:
    """Fetch the missing files. The hub client locks each and moves it into place when whole."""
    for variable in ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"):
        if os.environ.get(variable, "").upper() in {"1", "ON", "TRUE", "YES"}:
            raise ModelUnavailableError(
                f"The embedding model {DEFAULT_REPOSITORY} is not downloaded and {variable} is "
                f"set. Unset it, {_ALTERNATIVE}."
            )
    # Read when the hub client is imported.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        try:
            _require_hub(token=None)
            _download(progress=progress, token=None)
        except Exception as error:
            if getattr(getattr(error, "response", None), "status_code", None) not in (401, 403):
                raise
            # The model is public, so a token that has expired need not be sent.
            _require_hub(token=False)
            _download(progress=progress, token=False)
    except Exception as error:  # The hub client's errors share no base.
        raise ModelUnavailableError(
            f"Could not download the embedding model {DEFAULT_REPOSITORY} from Hugging Face "
            f"({type(error).__name__}). Check the network and that {hub_cache()} is writable "
            f"and has room, {_ALTERNATIVE}."
        ) from error


def in_background(seconds: float) -> None:
    """In a process that goes on if it takes longer than that."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        problem = child.communicate(timeout=seconds)[0].decode(errors="replace")
    except subprocess.TimeoutExpired:
        problem = "The embedding model is still being downloaded. `threadgraph build` waits for it."
    if problem:
        raise ModelUnavailableError(problem)


def _require_hub(token: bool | None) -> None:
    """Fail early with no network, where a download would keep retrying."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    # Someone behind a slow mirror has set this to wait longer.
    seconds = float(os.environ.get("HF_HUB_ETAG_TIMEOUT") or _REACH_SECONDS)
    url = hf_hub_url(DEFAULT_REPOSITORY, TOKENIZER_FILE, revision=DEFAULT_REVISION)
    outcome: Future[object] = Future()

    def ask() -> None:
        try:
            outcome.set_result(get_hf_file_metadata(url, token=token, timeout=seconds))
        except Exception as error:
            outcome.set_exception(error)

    # A socket's time-out does not cover name look-up, and starts again for each address.
    threading.Thread(target=ask, daemon=True).start()
    outcome.result(seconds)


def _download(*, progress: bool, token: bool | None) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "disable": not progress})  # type: ignore[no-untyped-call]

    for filename in (TOKENIZER_FILE, DEFAULT_WEIGHTS_FILE):
        hf_hub_download(
            DEFAULT_REPOSITORY,
            filename,
            revision=DEFAULT_REVISION,
            cache_dir=hub_cache(),
            tqdm_class=Bar,
            token=token,
        )


if __name__ == "__main__":
    signal.alarm(_LONGEST_SECONDS)
    try:
        download_default_model(progress=False)
    except ModelUnavailableError as failure:
        print(failure, end="")
