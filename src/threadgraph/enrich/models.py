"""The embedder and the chat model that the settings call for."""

import contextlib
import math
import sys
import time
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from threadgraph.enrich.inference.embedder import Embedder
from threadgraph.enrich.inference.local_embedder import LocalEmbedder
from threadgraph.enrich.inference.shared_embedder import SharedEmbedder
from threadgraph.errors import InputError, ModelError
from threadgraph.settings import Settings
from threadgraph.storage.falkordb import enrich_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import passages
from threadgraph.text.notices import Notify
from threadgraph.values import ids

if TYPE_CHECKING:
    from threadgraph.enrich.inference.chat import ChatClient
    from threadgraph.enrich.inference.remote_embedder import EndpointEmbedder

_RETRY_DOWNLOAD_SECONDS = 3600
_RETRY_SERVER_SECONDS = 30
_FAIL_FAST_SECONDS = 10
_DOWNLOAD_WAIT_SECONDS = 7


class Models:
    def __init__(self, settings: Settings, graph: Graph, state: Path, notify: Notify) -> None:
        self._settings, self._graph, self._state, self._notify = settings, graph, state, notify
        self.chat_workers, self.embeddings_on = settings.llm_workers, settings.embeddings_on
        self.chat_name = settings.llm.model if settings.llm else None
        """The chat model's name as the mirror has it, without the server's address."""
        self.embeds_here = settings.embedding is None
        """Whether the local model embeds. If not, an endpoint does, and gets no private text."""
        source = settings.embedding or settings.model_folder or ""
        # The time of this file is that of the last failure, so that no process waits for it again.
        self._failure = state / f"no-model-{ids.digest(str(source))[:8]}"
        self._remotes: dict[bool, EndpointEmbedder] = {}

    def announce(self) -> None:
        """Say once for each store that we use an address which was set for Watercooler."""
        for name, each in (("LLM", self._settings.llm), ("EMBEDDING", self._settings.embedding)):
            if each and (file := each.watercooler_file):
                told = self._state / f"told-{ids.digest(name, each.api_base)[:8]}"
                if _age(told) == math.inf:
                    _mark(told, present=True)
                    self._notify(
                        f"Entries are sent to {urlsplit(each.api_base).hostname}, as "
                        f"{file} says. THREADGRAPH_{name}_API_BASE=off ignores that."
                    )

    @cached_property
    def chat(self) -> "ChatClient | None":
        if self._settings.llm is None:
            return None
        from threadgraph.enrich.inference.chat import ChatClient

        return ChatClient(self._settings.llm)

    def embedder(self, *, fail_fast: bool = False) -> Embedder | None:
        """The embedder that is usable with no download. `fail_fast` is for a waiting search."""
        if not self._settings.embeddings_on:
            return None
        if (endpoint := self._settings.embedding) is None:
            return self._local if self._local.is_present() else None
        if fail_fast not in self._remotes:
            from threadgraph.enrich.inference.remote_embedder import EndpointEmbedder

            brief = replace(endpoint, timeout=min(endpoint.timeout, _FAIL_FAST_SECONDS))
            made = EndpointEmbedder(brief, attempts=1) if fail_fast else EndpointEmbedder(endpoint)
            self._remotes[fail_fast] = made
        return self._remotes[fail_fast]

    def fetched_embedder(self, *, required: bool) -> Embedder | None:
        """Downloads the local model if need be. Unless `required`, a failure warns only once."""
        if (ready := self.embedder()) or not self._settings.embeddings_on:
            return ready
        age = _age(self._failure)
        if not required and age < _RETRY_DOWNLOAD_SECONDS:
            return None
        try:
            self._local.fetch(
                progress=sys.stderr.isatty(), seconds=None if required else _DOWNLOAD_WAIT_SECONDS
            )
        except ModelError as error:
            _mark(self._failure, present=True)
            if required:
                raise
            if age == math.inf:
                self._notify(f"Searching by keywords only. {error}")
            return None
        _mark(self._failure, present=False)
        return self.embedder()

    def family(self) -> str | None:
        """What the mark of the embedder's vectors starts with. Contacts nothing."""
        if self.embeddings_on and (endpoint := self._settings.embedding):
            return f"{endpoint.identity}#{passages.VERSION}#"
        return f"{self._local.name}#{passages.VERSION}#" if self.embedder() else None

    def vector_model(self, *, fail_fast: bool = False) -> str:
        """The mark of the embedder's vectors. Vectors are compared only within one mark.

        A server can swap its model and keep the name, so it is asked to embed a fixed text.
        """
        embedder, family = self.embedder(fail_fast=fail_fast), self.family()
        if embedder is None or family is None:
            raise InputError("Embeddings are switched off. Unset THREADGRAPH_EMBEDDINGS.")
        if embedder is self._local:
            return family
        from threadgraph.enrich.inference import vectors

        graph, fingerprint = self._graph, self._fingerprint(embedder, fail_fast)
        for key, known in enrich_queries.fingerprints(graph, family).items():
            if vectors.same_model(fingerprint, known):
                return key
        key = family + ids.digest([round(value, 2) for value in fingerprint])[:8]
        enrich_queries.add_fingerprint(graph, family, key, fingerprint)
        return key

    def close(self) -> None:
        for client in filter(None, (vars(self).pop("chat", None), *self._remotes.values())):
            client.close()
        self._remotes.clear()
        vars(self).pop("_local", None)

    def _fingerprint(self, embedder: Embedder, fail_fast: bool) -> list[float]:
        from threadgraph.enrich.inference import failures, vectors

        if fail_fast and _age(self._failure) < _RETRY_SERVER_SECONDS:
            raise failures.ModelUnavailableError(
                "The embedding server failed a moment ago. `threadgraph build` tries it at once."
            )
        try:
            fingerprint = vectors.fingerprint(embedder)
        except failures.ModelChangedError:
            self._remotes.pop(fail_fast, None)
            return self._fingerprint(self.embedder(fail_fast=fail_fast) or embedder, fail_fast)
        except ModelError:
            _mark(self._failure, present=True)
            raise
        _mark(self._failure, present=False)
        return fingerprint

    @cached_property
    def _local(self) -> LocalEmbedder:
        if self._settings.warm:
            return SharedEmbedder(self._settings.model_folder, self._settings.idle_seconds)
        return LocalEmbedder(self._settings.model_folder)


def _age(marker: Path) -> float:
    """The seconds since a marker file was touched, or infinity if there is none."""
    try:
        return abs(time.time() - marker.stat().st_mtime)
    except OSError:
        return math.inf


def _mark(marker: Path, *, present: bool) -> None:
    with contextlib.suppress(OSError):
        if present:
            marker.touch()
        else:
            marker.unlink()
