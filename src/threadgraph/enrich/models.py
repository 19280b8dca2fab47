"""The embedder and the chat model that the settings call for."""

import contextlib
import json
import sys
import time
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from threadgraph.errors import InputError, ModelError
from threadgraph.inference.embedder import Embedder
from threadgraph.inference.local import LocalEmbedder
from threadgraph.model import ids
from threadgraph.text import passages
from threadgraph.workspace import Workspace

if TYPE_CHECKING:
    from threadgraph.inference.chat import ChatClient
    from threadgraph.inference.remote_embedder import EndpointEmbedder

_RETRY_DOWNLOAD_SECONDS = 3600
_RETRY_SERVER_SECONDS = 30
_HURRIED_SECONDS = 10


class _Setback:
    """A failure that every process remembers, so that each search does not wait for it again."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def age(self) -> float | None:
        try:
            return abs(time.time() - self._path.stat().st_mtime)
        except OSError:
            return None

    def note(self) -> None:
        with contextlib.suppress(OSError):
            self._path.touch()

    def clear(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()


class Models:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._settings = workspace.settings
        source = self._settings.embedding or self._settings.model_folder or ""
        self._setback = _Setback(workspace.layout.state / f"no-model-{ids.digest(str(source))[:8]}")
        self._remotes: dict[bool, EndpointEmbedder] = {}

    @cached_property
    def chat(self) -> "ChatClient | None":
        if self._settings.llm is None:
            return None
        from threadgraph.inference.chat import ChatClient

        return ChatClient(self._settings.llm)

    @property
    def chat_name(self) -> str | None:
        """Without the server's address, as it is written to the mirror."""
        return self._settings.llm.model if self._settings.llm else None

    def embedder(self, *, hurried: bool = False) -> Embedder | None:
        """The one that can be used now. Downloads nothing. A hurried one soon gives up."""
        if not self._settings.embeddings_on:
            return None
        if (endpoint := self._settings.embedding) is None:
            return self._local if self._local.is_present() else None
        if hurried not in self._remotes:
            from threadgraph.inference.remote_embedder import EndpointEmbedder

            brief = replace(endpoint, timeout=min(endpoint.timeout, _HURRIED_SECONDS))
            made = EndpointEmbedder(brief, attempts=1) if hurried else EndpointEmbedder(endpoint)
            self._remotes[hurried] = made
        return self._remotes[hurried]

    def fetched_embedder(self, *, insist: bool) -> Embedder | None:
        """Downloads the local model if need be. Short of `insist`, it complains only once."""
        if (ready := self.embedder()) or not self._settings.embeddings_on:
            return ready
        age = self._setback.age()
        if not insist and age is not None and age < _RETRY_DOWNLOAD_SECONDS:
            return None
        try:
            self._local.fetch(progress=sys.stderr.isatty())
        except ModelError as error:
            self._setback.note()
            if insist:
                raise
            if age is None:
                self._workspace.notify(f"Searching by keywords only. {error}")
            return None
        self._setback.clear()
        return self.embedder()

    def family(self) -> str | None:
        """What the mark of the embedder's vectors starts with. Contacts nothing."""
        embedder = self.embedder()
        return f"{embedder.name}#{passages.VERSION}#" if embedder else None

    def vector_model(self, *, hurried: bool = False) -> str:
        """The mark of the embedder's vectors. Vectors are compared only within one mark.

        A server can swap its model and keep the name, so it is asked to embed a fixed text.
        """
        embedder, family = self.embedder(hurried=hurried), self.family()
        if embedder is None or family is None:
            raise InputError("Embeddings are switched off. Unset THREADGRAPH_EMBEDDINGS.")
        if embedder is self._local:
            return family
        from threadgraph.inference import vectors

        graph, fingerprint = self._workspace.graph, self._fingerprint(embedder, hurried)
        for key, known in sorted(graph.value("enrich/fingerprints", name=family)):
            if vectors.same_model(fingerprint, json.loads(known)):
                return str(key)
        key = family + ids.digest([round(value, 2) for value in fingerprint])[:8]
        graph.write(
            "enrich/add_fingerprint", name=family, key=key, fingerprint=json.dumps(fingerprint)
        )
        return key

    def close(self) -> None:
        for client in filter(None, (vars(self).get("chat"), *self._remotes.values())):
            client.close()

    def _fingerprint(self, embedder: Embedder, hurried: bool) -> list[float]:
        from threadgraph.inference import failures, vectors

        age = self._setback.age()
        if hurried and age is not None and age < _RETRY_SERVER_SECONDS:
            raise failures.ModelUnavailableError(
                "The embedding server failed a moment ago. `threadgraph build` tries it at once."
            )
        try:
            fingerprint = vectors.fingerprint(embedder)
        except failures.ModelChangedError:
            self._remotes.pop(hurried, None)
            return self._fingerprint(self.embedder(hurried=hurried) or embedder, hurried)
        except ModelError:
            self._setback.note()
            raise
        self._setback.clear()
        return fingerprint

    @cached_property
    def _local(self) -> LocalEmbedder:
        return LocalEmbedder(self._settings.model_folder)
