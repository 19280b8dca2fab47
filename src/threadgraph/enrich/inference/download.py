"""Downloads the default embedding model into the Hugging Face cache, in a process of its own."""

import os
import subprocess
import sys

from threadgraph.enrich.inference import model_files
from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.enrich.inference.model_files import DEFAULT_REPOSITORY, DEFAULT_REVISION


def in_background(seconds: float | None, *, progress: bool = False) -> None:
    """Start the download and wait for it. If `seconds` pass first, it goes on without us."""
    may_outlive_us, cache = seconds is not None, str(model_files.hub_cache())
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env={"HF_HUB_DISABLE_TELEMETRY": "1", **os.environ, "HF_HUB_CACHE": cache},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=None if progress and not may_outlive_us else subprocess.DEVNULL,
        start_new_session=may_outlive_us,
    )
    try:
        problem = child.communicate(timeout=seconds)[0].decode(errors="replace")
    except subprocess.TimeoutExpired:
        problem = "The embedding model is still being downloaded. `threadgraph build` waits for it."
    if problem:
        raise ModelUnavailableError(problem)


def _download() -> None:
    import huggingface_hub as hub

    # Ask once first. With no network that fails at once, where a download retries for 24 s.
    url = hub.hf_hub_url(DEFAULT_REPOSITORY, model_files.TOKENIZER_FILE, revision=DEFAULT_REVISION)
    seconds = float(os.environ.get("HF_HUB_ETAG_TIMEOUT") or 5)
    # The model is public, so a token that is refused need not be sent.
    for token in (None, False):
        try:
            hub.get_hf_file_metadata(url, token=token, timeout=seconds)
            break
        except hub.errors.HfHubHTTPError as error:
            if token is False or error.response.status_code not in (401, 403):
                raise
    for name in (model_files.TOKENIZER_FILE, model_files.DEFAULT_WEIGHTS_FILE):
        hub.hf_hub_download(DEFAULT_REPOSITORY, name, revision=DEFAULT_REVISION, token=token)


if __name__ == "__main__":
    try:
        _download()
    except Exception as failure:  # The hub client's errors share no base.
        sys.stdout.write(
            f"Could not download the embedding model {DEFAULT_REPOSITORY} from Hugging Face "
            f"({type(failure).__name__}). Check the network, that HF_HUB_OFFLINE is not set, and "
            f"that {model_files.hub_cache()} is writable and has room, or name a folder that "
            "holds the model."
        )
