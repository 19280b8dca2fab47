"""Keeping each turn of a conversation once, however it arrives. Pure.

A hook sees an agent's last words and a transcript all of them, and a fork repeats its parent. So
two entries may be the same though their ids or their texts differ.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.text import addresses, secrets
from threadgraph.values import ids, times

# A hook notes a prompt this long after its client did, at most.
_HOOK_DELAY = 60 * times.SECOND
_OPENING_LENGTH = 60


@dataclass(slots=True, kw_only=True)
class Transcript(SourceThread):
    """A conversation from its start, where a hook brings only the newest entries."""

    family: str = ""
    """The id of the first session in a line of forks."""


class Notes(SourceThread):
    """A page from a client's own folder."""


class Fingerprint(NamedTuple):
    """A way to recognise an entry without holding its text."""

    digest: str
    """This covers the last paragraph, which a captured answer and an imported one share."""
    instant: int


class Sighting(NamedTuple):
    topic: str
    family: str
    instant: int


def fingerprint(entry: SourceEntry) -> Fingerprint:
    return Fingerprint(_digests(entry)[-1], entry.instant)


def fingerprints(entry: SourceEntry) -> list[Fingerprint]:
    """A fingerprint for each paragraph, as a fork may have copied an unfinished answer."""
    return [Fingerprint(each, entry.instant) for each in _digests(entry)]


def inherited(thread: Transcript, seen: Mapping[str, Collection[Sighting]]) -> set[str]:
    """The ids of the entries that another conversation has too. `seen` is by digest.

    A prompt is another's if it was typed at the same time or in the same family, and an answer if
    it follows such a prompt. The same prompt with a different answer makes no fork.
    """
    found, certain, holders = list[str](), 0, set[str]()
    for entry in thread.entries:
        others = [s for s in seen.get(fingerprint(entry).digest, ()) if s.topic != thread.topic]
        near = {
            each.topic
            for each in others
            if each.family == thread.family or abs(each.instant - entry.instant) <= _HOOK_DELAY
        }
        is_answer = entry.role != "user"
        is_same_turn = is_answer and any(each.topic in holders for each in others)
        if near or is_same_turn:
            found.append(entry.entry_id)
        # A copied row keeps its time, to the millisecond.
        is_exact = entry.instant % times.SECOND and entry.instant in (s.instant for s in others)
        certain = len(found) if is_same_turn or is_exact else certain
        holders = near if is_answer else holders | near
    return set(found if len(found) == len(thread.entries) else found[:certain])


def merged(
    kept: Sequence[SourceEntry], thread: SourceThread, unwanted: Collection[str]
) -> list[SourceEntry]:
    """The kept entries with the thread's new ones in their places. No kept text is removed."""
    places = _places(kept, thread)
    result, claimed = [[each] for each in kept], set(places.values())
    taken, new = {each.entry_id for each in kept}, list[SourceEntry]()
    for number, entry in enumerate(thread.entries):
        if (at := places.get(number)) is not None:
            body, old, later = entry.body, kept[at], at + 1
            # A hook keeps a second answer to one prompt as an entry of its own.
            while later < len(kept) and later not in claimed:
                if entry.role == kept[later].role == "assistant" and kept[later].body:
                    body = "".join(body.rsplit(kept[later].body, 1)).strip()
                later += 1
            body = old.body if entry.entry_id in unwanted else max(old.body, body, key=len)
            files = list(dict.fromkeys([*old.files, *entry.files]))
            result[at], new = [*new, replace(old, body=body, files=files)], []
        elif entry.entry_id not in unwanted:
            spare = f"{entry.entry_id}.{entry.digest[-6:]}"
            entry_id = spare if entry.entry_id in taken else entry.entry_id
            if entry_id not in taken and entry_id not in unwanted:
                new.append(replace(entry, entry_id=entry_id))
    return [*(each for group in result for each in group), *new]


def repeating(thread: SourceThread, gone: Mapping[str, Fingerprint]) -> set[str]:
    """The ids of the entries that hold a forgotten or shared text under another id."""
    own = {each.entry_id for each in thread.entries}
    digests = {each.digest for entry_id, each in gone.items() if entry_id not in own}
    is_whole = isinstance(thread, Transcript)
    return {e.entry_id for e in thread.entries if is_whole and digests.intersection(_digests(e))}


def _places(kept: Sequence[SourceEntry], thread: SourceThread) -> dict[int, int]:
    """Where the thread's entries are among the kept: by id, or else by their turn's words."""
    by_id, places = {each.entry_id: at for at, each in enumerate(kept)}, {}
    is_whole = isinstance(thread, Transcript)
    for number, entry in enumerate(thread.entries):
        if (at := by_id.get(entry.entry_id)) is None:
            continue
        # A hook may count the repeats of a prompt differently, so its time must fit too.
        is_timely = is_whole or abs(kept[at].instant - entry.instant) <= _HOOK_DELAY
        if is_timely if entry.role == "user" else _is_a_version(kept[at].body, entry.body):
            places[number] = at
    free = sorted(set(range(len(kept))).difference(places.values()))
    if not free or not is_whole:
        return places
    old, new = list(_with_other_side(kept)), list(_with_other_side(thread.entries))
    for number in (each for each in range(len(new)) if each not in places):
        if (at := next((at for at in free if _is_same(old[at], new[number])), None)) is not None:
            places[number] = at
            free.remove(at)
    return places


class _Said(NamedTuple):
    role: str
    text: str
    other_side: str
    """The prompts that it answers, or the answer that it got."""


def _with_other_side(entries: Sequence[SourceEntry]) -> Iterator[_Said]:
    prompts, asked = list[str](), ""
    for entry in entries:
        text = _squeezed(entry.body)
        if entry.role == "user":
            prompts.append(text)
        else:
            yield from (_Said("user", each, text) for each in prompts)
            prompts, asked = [], "".join(prompts) or asked
            yield _Said(entry.role, text, asked)
    yield from (_Said("user", each, "") for each in prompts)


def _is_same(old: _Said, new: _Said) -> bool:
    if old.role != new.role or not (old.text and new.text):
        return False
    if old.role == "user" and not (old.other_side and new.other_side):
        return old.text == new.text
    return _overlap(old.text, new.text) and _overlap(old.other_side, new.other_side)


def _is_a_version(old: str, new: str) -> bool:
    """An earlier release may have masked less."""
    if old == new:
        return True
    old, new = _squeezed(secrets.masked(old)), _squeezed(new)
    return _overlap(old, new) or old[:_OPENING_LENGTH] == new[:_OPENING_LENGTH]


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one


def _squeezed(text: str) -> str:
    """A text to compare by: without spaces, which clients vary, and with addresses masked."""
    return "".join(addresses.masked(text).split())


def _digests(entry: SourceEntry) -> list[str]:
    """A prompt counts whole, and an answer by its paragraphs."""
    parts = [entry.body] if entry.role == "user" else entry.body.split("\n\n")
    return [ids.digest(entry.role, _squeezed(each))[:16] for each in parts]
