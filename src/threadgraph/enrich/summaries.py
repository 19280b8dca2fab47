"""Summarising entries and threads: by a chat model if there is one, else by extraction.

A model's summary cannot be made again, so it is a record. An extract lives only in the graph.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from threadgraph.domain import records
from threadgraph.domain.records import Line
from threadgraph.domain.tombstones import Forgotten
from threadgraph.enrich.inference import prompts
from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.enrich.models import Models
from threadgraph.errors import ModelError
from threadgraph.storage.falkordb import changes, enrich_queries, logs
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.enrich_queries import Derived, Text
from threadgraph.storage.falkordb.logs import StoredLog, ThreadCommit
from threadgraph.storage.sync.store import Store
from threadgraph.text import extracts
from threadgraph.values import ids, limits, times
from threadgraph.values.batching import batches

_MOST_FAILURES = 8


class Summariser:
    def __init__(self, store: Store, models: Models, *, use_model: bool) -> None:
        self._graph, self._origin, self._progress = store.graph, store.origin, store.progress
        self._chat, self._workers = models.chat if use_model else None, models.chat_workers
        self.model = models.chat_name if use_model else None
        self.problems: list[str] = []

    def extract_entries(self, keys: Sequence[str]) -> None:
        for done, batch in enumerate(batches(keys, 500)):
            self._progress("Summarising", done * 500, len(keys))
            texts = enrich_queries.texts(self._graph, batch)
            enrich_queries.save_extracts(self._graph, [_extract_of(text) for text in texts])
        self._progress("Summarising", len(keys), len(keys))

    def ask_for_entries(self, keys: Sequence[str]) -> None:
        size, failed, answered = self._workers * 2, list[Derived](), 0
        for done, batch in enumerate(batches(keys, size)):
            if (chat := self._chat) is None or (len(failed) >= _MOST_FAILURES and not answered):
                break
            self._progress("Asking for summaries", done * size, len(keys))
            texts = enrich_queries.texts(self._graph, batch)
            asks = [partial(prompts.summarise_entry, chat, t.title, t.body) for t in texts]
            for text, answer in zip(texts, self._ask(asks), strict=True):
                key, _, entry_id = text.key.partition("/")
                if answer:
                    fields = {"entry_id": entry_id, "of": text.content_hash, "summary": answer}
                    self._record(key, fields)
                    answered += 1
                elif self._chat:
                    failed.append(_extract_of(text))
        # A model that answers for most and fails on a few is not asked about those again.
        if failed and answered >= len(failed):
            enrich_queries.save_extracts(self._graph, failed, tried=self.model)
        self._progress("Asking for summaries", len(keys), len(keys))

    def threads(self, keys: Sequence[str], *, by_model: bool) -> None:
        for batch in batches(keys, self._workers * 2):
            outlines = {
                key: found for key in batch if (found := enrich_queries.outline(self._graph, key))
            }
            answers: list[str | None] = [None] * len(outlines)
            if by_model and (chat := self._chat):
                asks = [
                    partial(prompts.summarise_thread, chat, each.title, each.entries)
                    for each in outlines.values()
                ]
                answers = self._ask(asks)
            for (key, outline), answer in zip(outlines.items(), answers, strict=True):
                if answer:
                    self._record(key, {"of": outline.digest, "summary": answer})
                else:
                    extract = Derived(key, outline.digest, extracts.thread_extract(outline.entries))
                    enrich_queries.save_thread_extract(self._graph, extract)

    def _ask(self, asks: Sequence[Callable[[], str]]) -> list[str | None]:
        def answer(ask: Callable[[], str]) -> str | None:
            try:
                return limits.replace_unstorable(ask()) if self._chat else None
            except ModelError as error:
                self.problems.append(str(error))
                if isinstance(error, ModelUnavailableError):
                    self._chat = None
                return None

        pool = ThreadPoolExecutor(self._workers)
        try:
            return list(pool.map(answer, asks))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _record(self, key: str, fields: Line) -> None:
        for _ in logs.attempts(key):
            stored = logs.load(self._graph, [key]).get(key)
            context = WriteContext(origin=self._origin(), routes=self._graph.routes)
            commit = stored and _plan_summary(stored, fields | {"model": self.model}, context)
            if not commit or logs.commit(self._graph, commit):
                return


def _extract_of(text: Text) -> Derived:
    return Derived(text.key, text.content_hash, extracts.entry_extract(text.title, text.body))


def _plan_summary(stored: StoredLog, fields: Line, context: WriteContext) -> ThreadCommit | None:
    """None if the text was edited or forgotten while the model was at work."""
    state = stored.state()
    subject = state.entry(fields["entry_id"]) if "entry_id" in fields else state
    if subject is None or subject.digest != fields["of"]:
        return None
    fields = fields | {"tombstones": Forgotten(stored.log.values()).count}
    instant = max(times.now(), state.last_instant + 1)
    event = records.make_event(ids.new_id(), records.SUMMARY, state.topic, instant, **fields)
    log = stored.log | {event.id: event.written_at(times.now())}
    after = replace(stored, log=log).state()
    return changes.plan_change(stored, log, after, context, stored.unmerged)
