"""The embedder and the chat model that the settings call for."""

import json
import sys
import time
from functools import cached_property
from typing import TYPE_CHECKING

from threadgraph.errors import InputError, ModelError
from threadgraph.inference.embedder import Embedder
from threadgraph.inference.local import LocalEmbedder
from threadgraph.model import ids
from threadgraph.text import passages
from threadgraph.workspace import Workspace

if TYPE_CHECKING:
    from threadgraph.inference.chat import ChatClient

_RETRY_DOWNLOAD_SECONDS = 3600


class Models:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._settings = workspace.settings
        self._no_model_marker = workspace.layout.state / "no-model"
        self._remote: Embedder | None = None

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

    def embedder(self) -> Embedder | None:
        """The one that can be used now. Downloads nothing."""
        if not self._settings.embeddings_on:
            return None
        if self._settings.embedding is None:
            return self._local if self._local.is_present() else None
        if self._remote is None:
            from threadgraph.inference.remote_embedder import EndpointEmbedder

            self._remote = EndpointEmbedder(self._settings.embedding)
        return self._remote

    def fetched_embedder(self, *, insist: bool) -> Embedder | None:
        """Downloads the local model if need be. Short of `insist`, it complains only once."""
        if (ready := self.embedder()) or not self._settings.embeddings_on:
            return ready
        marker = self._no_model_marker
        has_complained = marker.exists()
        if (
            has_complained
            and not insist
            and time.time() - marker.stat().st_mtime < _RETRY_DOWNLOAD_SECONDS
        ):
            return None
        try:
            self._local.fetch(progress=sys.stderr.isatty())
        except ModelError as error:
            marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            marker.touch()
            if insist:
                raise
            if not has_complained:
                self._workspace.notify(f"Searching by keywords only. {error}")
            return None
        marker.unlink(missing_ok=True)
        return self.embedder()

    def family(self) -> str | None:
        """What the mark of the embedder's vectors starts with. Contacts nothing."""
        embedder = self.embedder()
        return f"{embedder.name}#{passages.VERSION}#" if embedder else None

    def vector_model(self) -> str:
        """The mark of the embedder's vectors. Vectors are compared only within one mark.

        A server can swap its model and keep the name, so it is asked to embed a fixed text.
        """
        embedder, family, graph = self.embedder(), self.family(), self._workspace.graph
        if embedder is None or family is None:
            raise InputError("Embeddings are switched off. Unset THREADGRAPH_EMBEDDINGS.")
        if embedder is self._local:
            return family
        from threadgraph.inference import failures, vectors

        try:
            fingerprint = vectors.fingerprint(embedder)
        except failures.ModelChangedError:
            self._remote = None
            return self.vector_model()
        for key, known in sorted(graph.value("enrich/fingerprints", name=family)):
            if vectors.same_model(fingerprint, json.loads(known)):
                return str(key)
        key = family + ids.digest([round(value, 2) for value in fingerprint])[:8]
        graph.write(
            "enrich/add_fingerprint", name=family, key=key, fingerprint=json.dumps(fingerprint)
        )
        return key

    def close(self) -> None:
        for client in (vars(self).get("chat"), self._remote):
            if close := getattr(client, "close", None):
                close()

    @cached_property
    def _local(self) -> LocalEmbedder:
        return LocalEmbedder(self._settings.model_folder)
