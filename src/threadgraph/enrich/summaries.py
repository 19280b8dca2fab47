"""Summarising entries and threads: by a chat model if there is one, else by extraction.

A model's summary cannot be made again, so it is a record. An extract lives only in the graph.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from threadgraph.enrich.models import Models
from threadgraph.errors import ModelError
from threadgraph.inference import prompts
from threadgraph.inference.failures import ModelUnavailableError
from threadgraph.model import fold, ids, limits, records, times
from threadgraph.model.records import Line
from threadgraph.model.tombstones import Forgotten
from threadgraph.store import changes, ledger
from threadgraph.store.changes import Origin
from threadgraph.store.graph import batches
from threadgraph.store.ledger import StoredThread
from threadgraph.text import extracts
from threadgraph.workspace import Workspace


class Summarising:
    def __init__(self, workspace: Workspace, *, use_model: bool) -> None:
        self._workspace, self._graph = workspace, workspace.graph
        models = workspace.kept(Models)
        self._chat = models.chat if use_model else None
        self.model = models.chat_name if use_model else None
        self.problems: list[str] = []

    def extract_entries(self, keys: Sequence[str]) -> None:
        for done, batch in enumerate(batches(keys, 500)):
            self._workspace.progress("Summarising", done * 500, len(keys))
            texts = self._graph.value("enrich/texts", keys=batch)
            rows = [[key, of, extracts.entry_extract(*text), None] for key, of, *text in texts]
            self._graph.write("enrich/save_extracts", rows=rows)
        self._workspace.progress("Summarising", len(keys), len(keys))

    def ask_for_entries(self, keys: Sequence[str]) -> None:
        size = self._workspace.settings.llm_workers * 2
        for done, batch in enumerate(batches(keys, size)):
            if (chat := self._chat) is None:
                break
            self._workspace.progress("Asking for summaries", done * size, len(keys))
            texts = self._graph.value("enrich/texts", keys=batch)
            answers = self._ask([partial(prompts.summarise_entry, chat, *row[2:]) for row in texts])
            for (key, wording, *text), answer in zip(texts, answers, strict=True):
                thread_key, _, entry_id = key.partition("/")
                if answer:
                    self._record(
                        thread_key, {"entry_id": entry_id, "of": wording, "summary": answer}
                    )
                elif self._chat:
                    # The model is up and failed on this one, so it is not asked again.
                    row = [key, wording, extracts.entry_extract(*text), self.model]
                    self._graph.write("enrich/save_extracts", rows=[row])
        self._workspace.progress("Asking for summaries", len(keys), len(keys))

    def threads(self, keys: Sequence[str], *, by_model: bool) -> None:
        for batch in batches(keys, self._workspace.settings.llm_workers * 2):
            outlines = {
                key: row
                for key in batch
                if (row := self._graph.row("enrich/thread_outline", key=key))
            }
            answers: list[str | None] = [None] * len(outlines)
            if by_model and (chat := self._chat):
                asks = [
                    partial(prompts.summarise_thread, chat, row[0], row[2])
                    for row in outlines.values()
                ]
                answers = self._ask(asks)
            for (key, (_, digest, outline)), answer in zip(outlines.items(), answers, strict=True):
                if answer:
                    self._record(key, {"of": digest, "summary": answer})
                else:
                    summary = extracts.thread_extract(outline)
                    self._graph.write(
                        "enrich/save_thread_extract", key=key, digest=digest, summary=summary
                    )

    def _ask(self, asks: Sequence[Callable[[], str]]) -> list[str | None]:
        def answer(ask: Callable[[], str]) -> str | None:
            try:
                return limits.replace_unstorable(ask()) if self._chat else None
            except ModelError as error:
                self.problems += [str(error)] * (str(error) not in self.problems)
                if isinstance(error, ModelUnavailableError):
                    self._chat = None
                return None

        pool = ThreadPoolExecutor(self._workspace.settings.llm_workers)
        try:
            return list(pool.map(answer, asks))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _record(self, key: str, fields: Line) -> None:
        def change(stored: StoredThread) -> changes.Row | None:
            state = fold.fold(stored.topic, stored.log.values())
            wordings = {entry.entry_id: entry.digest for entry in state.entries}
            current = wordings.get(fields["entry_id"]) if "entry_id" in fields else state.digest
            if current != fields["of"]:
                return None  # Reworded or forgotten while the model was at work.
            extra: Line = {"model": self.model, "tombstones": Forgotten(stored.log.values()).count}
            instant = max(times.now(), state.last_instant + 1)
            event = records.make_event(
                ids.new_id(), records.SUMMARY, state.topic, instant, **fields, **extra
            )
            log = stored.log | {event.id: event}
            after = fold.fold(stored.topic, log.values())
            return changes.plan_change(stored, log, after, Origin(home=self._workspace.home()))

        ledger.amend(self._graph, key, change)
