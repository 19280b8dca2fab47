"""Which entries a statement such as "Superseded by [[billing]]" is about."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from threadgraph.decision_rules.mentions import MAY_REPLACE, SUPERSEDES
from threadgraph.decision_rules.supersessions import Supersession
from threadgraph.domain import journal
from threadgraph.domain.records import Record

DISMISSES = "dismisses"
_NUMBERED = re.compile(r"(?:(?:adr|rfc|decision)[-_]?(\d{1,6})|(0\d{1,5}))(?![\d])")


class Known(NamedTuple):
    """An entry that a statement could mean."""

    entry_id: str
    thread_key: str
    instant: int
    path: str | None
    """Its file, if it is a document."""
    decides: bool
    is_superseded: bool
    """Whether it is superseded by an edge that is not itself derived."""


class DerivedLink(NamedTuple):
    newer: str
    relation: str
    older: str
    mention: str


class Directory:
    """Entries by their names. It knows decisions, named entries, and one-entry named threads."""

    def __init__(self, known: Iterable[Known], renamed: Callable[[str], str]) -> None:
        """`renamed` gives a thread's key by any that it has had."""
        self._renamed = renamed
        self._by_name: dict[str, list[Known]] = defaultdict(list)
        for each in sorted(set(known), key=lambda each: (each.instant, each.entry_id)):
            names = [f"entry:{each.entry_id}"]
            numbered = _NUMBERED.match(each.thread_key) if each.decides else None
            if numbered:
                number = int(numbered[1] or numbered[2])
                is_an_rfc = "rfc" in f"{each.path} {each.thread_key}".lower()
                names += [f"number:{number}", *([f"number:rfc{number}"] if is_an_rfc else [])]
            parts = (each.path or "").split("/") if each.decides and each.path else []
            names += [f"file:{'/'.join(parts[at:])}" for at in range(len(parts))]
            for name in [*names, f"thread:{each.thread_key}"]:
                self._by_name[name].append(each)

    def meant(self, names: Sequence[str], speaker: str | None, instant: int) -> list[Known]:
        """The entries that the first known name may mean. A thread stands for its decision."""
        for name in names:
            kind, _, key = name.partition(":")
            today = f"thread:{self._renamed(key)}" if kind == "thread" else name
            found = [each for each in self._by_name.get(today, ()) if each.entry_id != speaker]
            if found and not name.startswith("entry:"):
                found = [each for each in found if each.decides] or found
                found = [each for each in found if each.instant <= instant] or found[:1]
                found = [each for each in found if not each.is_superseded] or found
            if found:
                return found
        return []

    def speaks_for(self, speaker: Known) -> Known:
        """What a note's "superseded by" is about: its thread's one decision, or else itself."""
        found = self.meant([f"thread:{speaker.thread_key}"], speaker.entry_id, speaker.instant)
        is_clear = len(found) == 1 and found[0].decides and found[0].instant <= speaker.instant
        return found[0] if is_clear and not speaker.decides else speaker


def derive(
    said: Mapping[Known, Sequence[tuple[Supersession, str]]],
    directory: Directory,
    rulings: Iterable[Record],
) -> set[DerivedLink]:
    """The links that statements imply. The journal's `rulings`, oldest first, overrule them."""
    found = {each[:3]: each for speaker in said for each in _of(speaker, said[speaker], directory)}
    for event in rulings:
        if event.kind in (journal.RELATE, journal.UNRELATE):
            newer, relation, older = (event.line[name] for name in ("newer", "relation", "older"))
            holds = event.kind == journal.RELATE
            if relation == MAY_REPLACE:
                relation, holds = DISMISSES, not holds
            if holds:
                found[newer, relation, older] = DerivedLink(newer, relation, older, "linked")
            else:
                found.pop((newer, relation, older), None)
    # Two entries that each claim to replace the other would both be retired.
    return {
        e
        for e in found.values()
        if e.relation != SUPERSEDES or (e.older, SUPERSEDES, e.newer) not in found
    }


def _of(
    speaker: Known, said: Sequence[tuple[Supersession, str]], directory: Directory
) -> Iterator[DerivedLink]:
    for statement, mention in said:
        found = directory.meant(statement.names, speaker.entry_id, speaker.instant)
        if len(found) != 1:
            continue
        other = found[0].entry_id
        if statement.is_reversed:
            if (own := directory.speaks_for(speaker).entry_id) != other:
                yield DerivedLink(other, statement.relation, own, mention)
        elif f"entry:{other}" not in statement.names and found[0].instant <= speaker.instant:
            yield DerivedLink(speaker.entry_id, statement.relation, other, mention)
