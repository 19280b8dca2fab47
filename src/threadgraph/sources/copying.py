"""Imported text as records of the mirror. Ids follow from it, so a repeat adds nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from threadgraph.domain import ids, limits, mentions, records, secrets, sources, times
from threadgraph.domain.fold import EntryState
from threadgraph.domain.records import Line, Record
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.storage.sync.thread_plan import ThreadView

_IMPORT = "import"
_LONGEST_BODY = limits.BODY_BYTES // 4


def merged(threads: Iterable[SourceThread]) -> list[SourceThread]:
    """An issue and its comments may come in different files. The newer copy of a part wins."""
    by_key: dict[str, SourceThread] = {}
    for thread in sorted(threads, key=lambda each: (each.title is not None, each.as_of or 0)):
        earlier = by_key[thread.key].entries if thread.key in by_key else []
        entries = {each.entry_id: each for each in (*earlier, *thread.entries)}
        by_key[thread.key] = replace(thread, entries=list(entries.values()))
    return [each for each in by_key.values() if each.entries]


def make_safe(thread: SourceThread) -> int:
    """Masks credentials, and cuts an overlong entry into parts. Returns how many were masked."""
    entries, count = list[SourceEntry](), 0
    for entry in thread.entries:
        title, body = secrets.masked(entry.title), secrets.masked(entry.body)
        count += (title, body) != (entry.title, entry.body)
        entry.title, entry.body = title[: limits.TITLE_CHARACTERS], body[:_LONGEST_BODY]
        if headings := entry.fields.get("source_headings"):
            entry.fields["source_headings"] = [*map(secrets.masked, headings)]
        entries.append(entry)
        for part, at in enumerate(range(_LONGEST_BODY, len(body), _LONGEST_BODY), 2):
            rest = body[at : at + _LONGEST_BODY]
            entries.append(replace(entry, entry_id=f"{entry.entry_id}.{part}", body=rest, links=[]))
    thread.entries = entries
    if thread.title is not None:
        is_excerpt = thread.kind == sources.CONVERSATION  # Its cut may go through a credential.
        title = entries[0].body[:80] if is_excerpt else secrets.masked(thread.title)
        thread.title = " ".join(title.split())[: limits.TITLE_CHARACTERS]
    return count


@dataclass(frozen=True)
class Copy:
    """The change that brings a thread of the mirror up to date with its source."""

    source: SourceThread

    def records(self, thread: ThreadView) -> list[Record]:
        source, topic = self.source, thread.state.topic
        wanted = [
            each for each in source.entries if each.entry_id not in thread.forgotten.entry_ids
        ]
        known = {each.entry_id: each for each in thread.local_state.entries}
        imported = (r for r in thread.local_state.shown if r.line.get("source") == _IMPORT)
        last = max((record.time for record in imported), default=0)
        is_current = source.as_of is None or source.as_of >= last
        # A change sorts after what it changes, and otherwise takes the source's own time.
        changed_at = max(source.as_of or times.now(), last + 1)
        new = list(self._state(thread, changed_at)) if wanted and is_current else []
        for index, entry in enumerate(wanted):
            if (old := known.get(entry.entry_id)) is None:
                new.append(self._entry(entry, topic, index))
            elif is_current:
                new += _edit(entry, old, topic, changed_at, source.kind)
            linked = {each[:2] for each in mentions.linked(old)} if old else set()
            new += [_link(entry, each, topic) for each in entry.links if each[:2] not in linked]
        return list({each.id: each for each in new}.values())

    def _state(self, thread: ThreadView, changed_at: int) -> Iterator[Record]:
        """Only what differs from the last import, so that a change made here stands."""
        source, state = self.source, thread.local_state
        before: Line = {}
        for event in state.events:
            if event.kind == records.STATE and event.line.get("source") == _IMPORT:
                before |= event.line["set"]
        stated = {"title": source.title, "status": source.status}
        stated |= (
            {"source_kind": source.kind, "source_ref": source.ref}
            if source.title or not before
            else {}
        )
        stated |= {} if state.exists else {"ball": sources.NO_BALL}
        if values := {k: v for k, v in stated.items() if v is not None and before.get(k) != v}:
            first_at = source.status_at or min(each.instant for each in source.entries)
            instant = (
                changed_at if before else max(first_at, (thread.forgotten.thread_until or 0) + 1)
            )
            name = ids.digest(source.key, values, instant)
            yield records.make_event(
                name, records.STATE, state.topic, instant, set=values, source=_IMPORT
            )

    def _entry(self, entry: SourceEntry, topic: str, index: int) -> Record:
        fields = {name: getattr(entry, name) for name in records.EDITABLE} | entry.fields
        fields |= {
            "source_kind": self.source.kind,
            "source_ref": self.source.ref,
            "file_refs": entry.files,
        }
        return records.make_entry(
            entry.entry_id, topic, index, times.to_text(entry.instant), **fields
        )


def _edit(entry: SourceEntry, old: EntryState, topic: str, instant: int, kind: str) -> list[Record]:
    if any(
        line["body"] == entry.body and entry.title in ("", line["title"])
        for _, line in old.versions()
    ):
        return []
    is_cut_short = kind == sources.CONVERSATION and old.body.startswith(entry.body)
    if (is_cut_short or not entry.body) and entry.title == old.title:
        return []  # An export without bodies, or an older copy of a transcript.
    values = {"title": entry.title or old.title, "body": entry.body or old.body}
    name, instant = (
        ids.digest(entry.entry_id, values, instant),
        max(instant, old.record.instant + 1),
    )
    fields = {"entry_id": entry.entry_id, "set": values, "source": _IMPORT}
    return [records.make_event(name, records.EDIT, topic, instant, **fields)]


def _link(entry: SourceEntry, link: mentions.Reference, topic: str) -> Record:
    name = ids.digest(entry.entry_id, *link)
    fields = link._asdict() | {"entry_id": entry.entry_id, "source": _IMPORT}
    fields["mention"] = secrets.masked(link.mention)
    return records.make_event(name, records.LINK, topic, entry.instant + 1, **fields)
