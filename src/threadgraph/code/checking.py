"""`check`: what the history and the decisions have to say about a change."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from threadgraph.code import file_decisions
from threadgraph.code.proposal import Proposal
from threadgraph.decision_rules import decisions, standing
from threadgraph.domain import sources
from threadgraph.git import diff, log, objects
from threadgraph.git.log import Commit
from threadgraph.git.repository import Repository
from threadgraph.history import companions, edits, past, progress, reverts, undoing
from threadgraph.history.edits import Edit
from threadgraph.history.past import Past
from threadgraph.results.answers import (
    DECISION,
    MISSING_COMPANION,
    REPEATS_REVERT,
    UNDOES_FIX,
    ChangeFinding,
    Check,
    Evidence,
)
from threadgraph.results.nodes import Entry
from threadgraph.sources import commits
from threadgraph.storage.falkordb import code_queries, history_queries, standings
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync.store import Store
from threadgraph.symbols import definitions, names, tokens
from threadgraph.text import extracts, reasons
from threadgraph.text.notices import Notify
from threadgraph.values import times

_HASH = re.compile(r"\b[0-9a-f]{7,64}\b")
_MOST_CITED = 3
_GIST = 320


@dataclass
class Checker:
    repository: Repository
    change: Proposal
    graph: Graph | None
    """None where there is no store."""
    has_history: bool
    """Whether the graph has the commits up to the change's base."""
    spare_folder: Path

    @classmethod
    def of(cls, store: Store, repository: Repository, change: Proposal) -> "Checker":
        """The store's own files are no part of the change."""
        own = f"{repository.relative(store.layout.root)}/"
        change = change._replace(files=[e for e in change.files if not e.path.startswith(own)])
        graph = store.graph if store.layout.is_a_store() else None
        has_history = graph is not None and progress.head_of(graph) == change.base
        return cls(repository, change, graph, has_history, store.layout.state)

    def report(self, notify: Notify) -> Check:
        repository, files = self.repository, self.change.files
        if repository.shallow_commits():
            seen = f"only {log.count(repository, self.change.base):,} of its commits were seen"
            notify(f"This clone is shallow, so {seen}. `git fetch --unshallow` gets the rest.")
        if repository.partial_filter():
            notify(
                "This clone is partial, so it lacks the diffs of reverts and fixes to compare with."
            )
        return Check(
            findings=[*self.alarms(), *self._decisions(), *self._companions()],
            files=len(files),
            unread=[e.path for e in files if not e.hunks and e.blob and e.blob != e.old_blob],
        )

    def alarms(self) -> list[ChangeFinding]:
        """Where it repeats a reverted change or undoes a fix. Each place has one finding."""
        # Nobody deletes a whole file unawares.
        own = edits.of_files(each for each in self.change.files if each.status != diff.DELETED)
        if self.repository.partial_filter() or not own:
            return []
        purposes, texts = self._purposes(), self._old_texts
        edited = texts.keys() & {each.path for each in own}
        words = {word for path in edited for word in tokens.words(texts[path])}
        comparison, matches = undoing.Comparison(own, words), []
        for commit, earlier in past.edits_of(
            self.repository, self.spare_folder, [*purposes]
        ).items():
            is_revert = purposes[commit] == sources.REVERT
            if match := comparison.undoes(
                earlier, undoing.FOR_A_REVERT if is_revert else undoing.FOR_A_FIX
            ):
                matches.append((match[0], is_revert, commit, match[1]))
        found = dict[tuple[str, int], ChangeFinding | None]()
        for _, is_revert, commit, edit in sorted(
            matches, key=lambda e: (-round(e[0], 1), not e[1])
        ):
            if (edit.path, edit.line) not in found:
                undone = history_queries.undone(self.graph, [commit]) if self.graph else []
                involved = self._involved(commit, is_revert, [each for _, each, _ in undone])
                is_back = self.has_history and any(relanded for *_, relanded in undone)
                if not is_back and self._still_holds(involved, edit):
                    is_meant = self._is_deliberate(involved)
                    found[edit.path, edit.line] = (
                        None if is_meant else _alarm(involved, is_revert, edit)
                    )
        return [finding for _, finding in sorted(found.items()) if finding]

    def _purposes(self) -> dict[str, str]:
        if self.graph and self.has_history:
            return history_queries.purposes(self.graph, self._old_paths)
        return self._past_from_git.purposes

    def _recent(self) -> dict[str, dict[str, list[str]]]:
        if self.graph and self.has_history:
            most = companions.RECENT_COMMITS, companions.MOST_FILES
            return history_queries.recent(self.graph, self._old_paths, *most)
        return self._past_from_git.recent

    @cached_property
    def _past_from_git(self) -> Past:
        return past.from_git(self.repository, self.change.base, self._old_paths)

    @cached_property
    def _old_paths(self) -> list[str]:
        return sorted({each.old_path for each in self.change.files})

    @cached_property
    def _old_texts(self) -> dict[str, str]:
        blobs = {e.path: e.old_blob for e in self.change.files if e.old_blob and e.hunks}
        texts = objects.texts(self.repository, {*blobs.values()})
        return {path: texts.get(blob, "") for path, blob in blobs.items()}

    def _involved(self, commit: str, is_revert: bool, undone: Sequence[str]) -> list[Commit]:
        """The fix alone, or what was tried and then its revert. `undone` is from the graph."""
        own = log.named(self.repository, [commit])[commit]
        stated = (
            e.target.removeprefix("entry:")
            for e in commits.named_commits(own)
            if e.relation == sources.REVERTS
        )
        tried = [*objects.commits(self.repository, stated).values(), *undone] if is_revert else []
        known = log.named(self.repository, [*dict.fromkeys(tried)][:_MOST_CITED])
        return [*sorted(known.values(), key=lambda each: each.instant), own]

    def _still_holds(self, involved: Sequence[Commit], edit: Edit) -> bool:
        """Not if the fix or the revert was itself reverted, or if what was tried came back."""
        *tried, own = involved
        if self.graph and self.has_history:
            verdict = standings.not_current(self.graph, [own.hash]).get(f"entry:{own.hash}")
            if verdict and verdict.standing == standing.REJECTED:
                return False
        titles = {reverts.plain_title(each.subject) for each in tried}
        since = log.commits(
            self.repository, f"{own.hash}..{self.change.base}", paths=[edit.path], renames=False
        )
        return not any(
            reverts.plain_title(each.subject) in titles
            or f"reverts commit {own.hash}" in each.message
            for each in since
        )

    def _is_deliberate(self, involved: Sequence[Commit]) -> bool:
        """Whether a message names one of the commits, or a decision supersedes it."""
        hashes, cited = [each.hash for each in involved], tuple(_HASH.findall(self.change.messages))
        judged = standings.not_current(self.graph, hashes).values() if self.graph else ()
        return any(each.startswith(cited) for each in hashes) or any(
            e.superseded_by for e in judged
        )

    def _decisions(self) -> Iterator[ChangeFinding]:
        if not self.graph:
            return
        files = {each.old_path: each for each in self.change.files}
        found = dict[str, ChangeFinding]()
        for entry, (path, line) in self._naming_symbols(self.graph):
            found.setdefault(entry.entry_id, _decision(entry, path, line))
        for entry, path in file_decisions.decisions(self.graph, self.repository, [*files]):
            line = files[path].hunks[0].line if files[path].hunks else 1
            found.setdefault(entry.entry_id, _decision(entry, files[path].path, line))
            if entry.source_ref in files:  # The change edits the decision's own record.
                del found[entry.entry_id]
        yield from found.values()

    def _naming_symbols(self, graph: Graph) -> Iterator[tuple[Entry, tuple[str, int]]]:
        written = dict(code_queries.decision_texts(graph))
        named = {
            key: {name.rpartition(".")[2] for name in names.in_prose(text)}
            for key, text in written.items()
        }
        wanted, touched = set[str]().union(*named.values()), dict[str, tuple[str, int]]()
        texts = self._old_texts if wanted else {}
        for file in (each for each in self.change.files if each.path in texts):
            if not wanted.isdisjoint(tokens.words(text := texts[file.path])):
                for symbol in definitions.in_file(file.old_path, text):
                    inside = (e for e in file.hunks if symbol.first <= e.old_line <= symbol.last)
                    if symbol.name in wanted and (hunk := next(inside, None)):
                        touched.setdefault(symbol.name, (file.path, hunk.line))
        places = {
            key: touched[min(both)] for key, own in named.items() if (both := own & touched.keys())
        }
        for key, entry in file_decisions.in_force(graph, [*places]).items():
            yield entry, places[key]

    def _companions(self) -> Iterator[ChangeFinding]:
        files = {each.old_path: each for each in self.change.files}
        changed = {*files, *(each.path for each in self.change.files)}
        edited = {path: each for path, each in self._recent().items() if files[path].hunks}
        others = {path for each in edited.values() for paths in each.values() for path in paths}
        present = objects.blobs_at(
            self.repository, ((self.change.base, each) for each in others - changed)
        )
        for each in companions.missing(edited, changed, {path for _, path in present}):
            count = f"{len(each.commits)} of its last {each.out_of} commits"
            yield ChangeFinding(
                kind=MISSING_COMPANION,
                path=each.path,
                line=1,
                entry_ids=each.commits[:_MOST_CITED],
                reason=f"{each.path} changed with {each.of} in {count}.",
            )


def _alarm(involved: Sequence[Commit], is_revert: bool, edit: Edit) -> ChangeFinding:
    own = involved[-1]
    said = reasons.best(own.subject, own.message.strip(), code=f"{edit.old} {edit.new}")
    return ChangeFinding(
        kind=REPEATS_REVERT if is_revert else UNDOES_FIX,
        path=edit.path,
        line=edit.line,
        entry_ids=[each.hash for each in involved],
        reason=" ".join(said) or own.subject,
        evidence=[
            Evidence(id=e.hash, title=e.subject, timestamp=times.to_text(e.instant))
            for e in involved
        ],
    )


def _decision(entry: Entry, path: str, line: int) -> ChangeFinding:
    return ChangeFinding(
        kind=DECISION,
        path=path,
        line=line,
        entry_ids=[entry.entry_id],
        reason=extracts.shorten(decisions.gist(entry.body) or entry.title, _GIST),
        evidence=[Evidence(id=entry.entry_id, title=entry.title, timestamp=entry.timestamp)],
    )
