"""`history`: the commits that changed a definition, some lines, a file or a folder."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from threadgraph.code import targets
from threadgraph.code.checkout import Checkout
from threadgraph.code.targets import Place, Typed
from threadgraph.errors import InputError, NotFoundError
from threadgraph.git import blame, diff, index, log
from threadgraph.git.diff import ChangedFile
from threadgraph.git.log import Commit
from threadgraph.git.repository import Repository
from threadgraph.history import diffs, pairing
from threadgraph.history.lineage import Lineage, Step, opened
from threadgraph.results.answers import Change, History
from threadgraph.storage.falkordb import standings
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.symbols import languages, tokens
from threadgraph.text import reasons
from threadgraph.text.notices import Notify
from threadgraph.values import limits, times

CUT_OFF = (
    "This clone is shallow, so earlier changes are missing. `git fetch --unshallow` gets them."
)
_USUAL_CHANGES = 30
_KINDS = {diff.ADDED: pairing.ADDED, diff.DELETED: pairing.REMOVED, diff.RENAMED: pairing.RENAMED}


def listed(
    graph: Graph,
    checkout: Checkout | None,
    working_dir: Path,
    target: str,
    *,
    limit: int | None,
    with_formatting: bool,
    committed: bool,
    notify: Notify,
) -> History:
    most, typed = limits.check_limit(limit) or _USUAL_CHANGES, targets.parse(target)
    if checkout is None:
        raise InputError("There is no git history here. Run `init` in the code's repository.")
    with opened(checkout.repository, checkout.head, committed=committed) as lineage:
        meant = resolve(graph, checkout, lineage, working_dir, typed)
        is_path = isinstance(meant, str)
        found = (
            of_path(checkout, lineage, meant)
            if isinstance(meant, str)
            else _of_place(lineage, meant)
        )
        ignored = {*blame.ignored(checkout.repository)}
        wanted = (
            each
            for each in (_with_kind(change, ignored) for change in found)
            if with_formatting or each.kind != pairing.REFORMATTED
        )
        changes = [*islice(wanted, most + 1)]
    if lineage.is_cut_off or (is_path and checkout.repository.shallow_commits()):
        notify(CUT_OFF)
    if changes and (origin := changes[-1]).kind == pairing.ADDED and len(changes) <= most:
        _note_an_earlier_name(checkout.repository, origin, notify)
    judged = standings.not_current(graph, (each.commit for each in changes))
    for change in changes:
        if verdict := judged.get(f"entry:{change.commit}"):
            change.standing, change.standing_note = verdict.standing, verdict.note
    label = meant if isinstance(meant, str) else meant.label
    return History(target=label, changes=changes[:most], truncated=len(changes) > most)


def _note_an_earlier_name(repository: Repository, origin: Change, notify: Notify) -> None:
    """A definition may take the place of a field or an alias, which has a history of its own."""
    parent = tokens.looks_like_a_name(origin.name) and repository.resolve(f"{origin.commit}^")
    if parent and (files := index.having(repository, origin.name, languages.PATTERNS, parent)):
        notify(
            f"The name is older than this definition: {files[0].partition(':')[2]} had it before "
            f"{origin.commit[:8]}. `git log -S{origin.name}` goes further back."
        )


def resolve(
    graph: Graph, checkout: Checkout, lineage: Lineage, working_dir: Path, typed: Typed
) -> str | Place:
    """The path of the file or the folder that a target means, or else its place in a file."""
    path = typed.path and targets.from_root(checkout, working_dir, typed.path)
    if not (typed.lines or targets.is_bare(typed)):
        within = targets.file_of_name(checkout, working_dir, typed)
        return targets.definition(graph, lineage, typed.name, within)
    if not typed.lines and checkout.files.holds(path):
        return path
    if (file := targets.file_meant(checkout, path)) and typed.lines:
        place = targets.lines(lineage, file, *typed.lines)
        return targets.enclosing(place) if typed.lines[0] == typed.lines[1] else place
    if not typed.lines and (file := file or _former(checkout, path)):
        return file
    if not typed.name:
        raise NotFoundError(f"Git tracks no file {path}.")
    return targets.definition(graph, lineage, typed.name)


def _former(checkout: Checkout, path: str) -> str | None:
    """The file or the folder that had this path. A word with no dot or slash is a name."""
    if "." not in path and "/" not in path:
        return None
    former = checkout.former_files(checkout.renames())
    return path if former.holds(path) else former.locate(path)


def _of_place(lineage: Lineage, place: Place) -> Iterator[Change]:
    steps = place.steps(lineage)
    commits = log.named(lineage.repository, [each.commit for each in steps])
    return (_of_step(each, commits[each.commit]) for each in steps)


def _of_step(step: Step, commit: Commit) -> Change:
    then, now = step.before or step.after, step.after or step.before
    assert then and now
    old_name, name = (each.name.rpartition(".")[2] for each in (then, now))
    if old_name == name and then.name != now.name:  # It is in another class.
        old_name = then.name
    return _change(commit, step.kind, now.path, then.path, name, old_name, now.text)


def of_path(checkout: Checkout, lineage: Lineage, path: str) -> Iterator[Change]:
    """The changes to a file or a folder, newest first."""
    repository, known = checkout.repository, checkout.renames()
    file = (
        known.by_name.get(path)
        if path in checkout.files or not checkout.files.holds(path)
        else None
    )
    names = {each for each in file.names if known.by_name[each] is file} if file else {path}
    paths, cut_off = sorted({*names, *(file.names if file else ())}), repository.shallow_commits()
    for commit in log.commits(repository, checkout.head, paths=paths, renames=bool(file)):
        shown = (each for each in commit.changes if checkout.shows(each.path))
        own = [each for each in shown if not file or each.path in names]
        if own and commit.hash not in cut_off:
            names |= {each.old_path for each in own}
            kinds = {_kind(lineage, commit, each) for each in own[: 1 if file else 20]}
            kind = kinds.pop() if len(kinds) == 1 and (file or len(own) <= 20) else pairing.CHANGED
            now, then = (own[0].path, own[0].old_path) if len(own) == 1 else (path, path)
            yield _change(commit, kind, now, then, "", "")


def _kind(lineage: Lineage, commit: Commit, change: ChangedFile) -> str:
    if change.status in _KINDS or lineage.repository.partial_filter():
        return _KINDS.get(change.status, pairing.CHANGED)
    _, old, path, new = diffs.versions(lineage.read, commit.hash, change)
    is_layout = old != new and tokens.differ_only_in_layout(languages.of(path), old, new)
    return pairing.REFORMATTED if is_layout else pairing.CHANGED


def _with_kind(change: Change, ignored: set[str]) -> Change:
    """The project's own list of formatting commits goes before what the diff seems to say."""
    if change.kind == pairing.CHANGED and change.commit in ignored:
        change.kind = pairing.REFORMATTED
    return change


def _change(
    commit: Commit, kind: str, path: str, old_path: str, name: str, old_name: str, code: str = ""
) -> Change:
    named = [name] if name else []
    return Change(
        commit=commit.hash,
        kind=kind,
        name=name,
        path=path,
        old_name=old_name if old_name != name else None,
        old_path=old_path if old_path != path else None,
        timestamp=times.to_text(commit.instant),
        author=commit.author,
        title=commit.subject,
        reason=" ".join(reasons.best(commit.subject, commit.message.strip(), named, code)),
    )
