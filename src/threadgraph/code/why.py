"""`why`: the entries behind a file, a folder, some lines or a definition."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from threadgraph.code import bearing, cited_paths, ordering, targets, timeline
from threadgraph.code.checkout import Checkout
from threadgraph.code.targets import Place
from threadgraph.domain import sources
from threadgraph.errors import GitError, InputError, NotFoundError
from threadgraph.git import objects
from threadgraph.history.lineage import Lineage, opened
from threadgraph.results.answers import Why
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb import code_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.symbols import comments, languages, tokens
from threadgraph.text import reasons
from threadgraph.text.notices import Notify
from threadgraph.values import limits

_USUAL_COMMITS = 10


@dataclass
class Explainer:
    """Answers `why` for one checkout."""

    graph: Graph
    checkout: Checkout | None
    working_dir: Path
    may_read_code: bool
    most: int | None
    """With no limit, only the best commits are given."""
    notify: Notify
    committed: bool = False

    def answer(self, target: str) -> Why:
        self.most, typed = limits.check_limit(self.most), targets.parse(target)
        if not ((checkout := self.checkout) and self.may_read_code):
            return self._of_path(typed.path or typed.name)
        if typed.lines:
            return self._of_lines(checkout, typed.path, *typed.lines)
        is_bare = targets.is_bare(typed)
        if is_bare and targets.is_a_path(checkout, typed):
            return self._of_path(typed.path)
        within = targets.file_of_name(checkout, self.working_dir, typed)
        try:
            with opened(checkout.repository, checkout.head, committed=self.committed) as lineage:
                return self._of_place(
                    lineage, targets.definition(self.graph, lineage, typed.name, within)
                )
        except NotFoundError as error:
            # A word may also be the name of a file or a folder that is gone.
            if is_bare and (found := self._of_path(typed.path)).total:
                return found
            self.notify(str(error))
            return Why(target=typed.name, entries=[], total=0)

    def _of_lines(self, checkout: Checkout, path: str, first: int, last: int) -> Why:
        try:
            if file := targets.file_meant(
                checkout, targets.from_root(checkout, self.working_dir, path)
            ):
                with opened(
                    checkout.repository, checkout.head, committed=self.committed
                ) as lineage:
                    return self._of_place(lineage, targets.lines(lineage, file, first, last))
        except (GitError, InputError) as error:
            self.notify(f"This is about the whole file, and not those lines. {error}")
        return self._of_path(path)

    def _of_path(self, path: str) -> Why:
        graph, checkout = self.graph, self.checkout
        wanted, citing = cited_paths.entries(graph, checkout, self.working_dir, path)
        paths = {each.key: sorted(each.paths) for each in citing}
        written = thread_queries.entries(
            graph, [e.key for e in citing if e.source_kind != sources.COMMIT]
        )
        commits = [
            e.key for e in ordering.best_commits([e for e in citing if e.key not in written])
        ]
        pulls = code_queries.pull_requests(graph, commits) if commits else {}
        shown = _each_with(
            commits[: self.most or _USUAL_COMMITS], {k: [v] for k, v in pulls.items()}
        )
        paths |= {pull: paths[key] for key, pull in reversed(pulls.items()) if pull not in paths}
        history = thread_queries.entries(graph, shown)
        ordered = ordering.for_a_file(written.values(), list(history.values()))
        files = {entry.entry_id: paths[key] for key, entry in (written | history).items()}
        found = self._why(wanted, ordered, files, len(paths), [Path(wanted).name])
        file = checkout.files.locate(wanted) if checkout and self.may_read_code else None
        if checkout and file and languages.is_source(file):
            text = objects.text_on_disk(checkout.repository, file, most_bytes=limits.SOURCE_BYTES)
            found.comments = comments.of_file(file, text)
        return found

    def _of_place(self, lineage: Lineage, place: Place) -> Why:
        graph, steps = self.graph, place.steps(lineage)
        path, first, last, text, *_, name = place.excerpt
        if lineage.is_cut_off:
            self.notify(timeline.CUT_OFF)
        elif not steps:
            self.notify("This is not committed yet.")
        elif lineage.is_edited:
            self.notify("It has changes that are not committed. This is about its last commit.")
        _, citing = cited_paths.entries(
            graph, self.checkout, lineage.repository.root, path, with_origins=False
        )
        commits, nearby = bearing.commits(graph, lineage, place, steps)
        if steps and not commits:
            self.notify(
                f"Its last commit is {steps[0].commit[:12]}. `threadgraph init` reads the history."
            )
        best = commits[: self.most or _USUAL_COMMITS]
        shown = _each_with(best, bearing.behind(graph, best, citing) if best else {})
        history = thread_queries.entries(graph, shown)
        written = bearing.written(graph, lineage, place, steps, citing)
        ordered = ordering.for_a_place(
            written.on_the_place.values(), [*history.values()], written.on_its_file.values()
        )
        total = len(ordered) + len(commits) - len(best)
        if not self.most:
            ordered = ordering.with_few_documents(ordered)
        files = {entry.entry_id: [path] for entry in ordered}
        words = [] if name else filter(tokens.looks_like_a_name, tokens.words(text))
        about = [*bearing.names_of(place, steps), *words]
        found = self._why(place.label, ordered, files, total, about[:20], text)
        found.nearby = [each for each in nearby if each in found.files]
        found.comments = comments.of_lines(
            path, place.file, first, last, is_a_whole=bool(name) and first < last
        )
        return found

    def _why(
        self,
        target: str,
        ordered: list[Entry],
        files: Mapping[str, list[str]],
        total: int,
        about: Sequence[str],
        code: str = "",
    ) -> Why:
        shown = ordered[: self.most]
        return Why(
            target=target,
            entries=shown,
            files={each.entry_id: files[each.entry_id] for each in shown},
            reasons={
                each.entry_id: reasons.best(each.title, each.body, about, code) for each in shown
            },
            total=total,
        )


def _each_with(commits: Iterable[str], behind: Mapping[str, list[str]]) -> list[str]:
    """Each commit, followed by what lies behind it."""
    return [*dict.fromkeys(key for each in commits for key in (each, *behind.get(each, ())))]
