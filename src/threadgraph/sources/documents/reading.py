"""One document as a thread. A decision record is one entry, and a long page one a section."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from threadgraph.domain import ids, limits, mentions, sources, standing
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.domain.text import decoding, extracts
from threadgraph.errors import InputError, LimitError
from threadgraph.sources.documents import header, references, replacements
from threadgraph.sources.documents.header import Header
from threadgraph.sources.documents.outline import MOST_YAML_CHARACTERS, Block, Outline
from threadgraph.sources.documents.replacements import Statement
from threadgraph.sources.documents.resolving import Profile
from threadgraph.sources.documents.selection import SYNTAXES
from threadgraph.storage.mirror import files

_SECTION_CHARACTERS = 3000
_SHORT_SECTION = 400
_LONGEST_ENTRY = limits.BODY_BYTES // 4
_MOST_REFERENCES = 2000
_LONGEST_BLOCK = 20_000
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|pdf)\Z", re.IGNORECASE)


class Birth(NamedTuple):
    """Where and when a file began, and by whom."""

    identity: str
    instant: int
    author: str


class Document(NamedTuple):
    thread: SourceThread
    profile: Profile


def read(file: Path, path: str, sidecar: Path | None, birth: Birth) -> Document | None:
    """None if it is blank. `path` is its name in the repository."""
    text = _text_of(file, limits.DOCUMENT_BYTES)
    if not text.strip():
        return None
    try:
        outline = _parser(path)(text)
    except Exception as error:  # A parser can fail on one odd file, whose words still count.
        outline = Outline(problems=[f"could not be parsed ({error!r:.80}), and has no sections"])
    try:
        if sidecar:
            outline.add_yaml(_text_of(sidecar, MOST_YAML_CHARACTERS), sidecar.name)
    except InputError:
        pass  # So large a file, such as an API's schema, is no header.
    stated = Header(path, outline)
    entries = _entries(text.split("\n"), outline, stated, birth)
    profile = Profile(
        path=path,
        topic=sources.topic_for(stated.name, birth.identity),
        entry_ids=[entry.entry_id for entry in entries],
        is_decision=stated.is_decision,
        status=sources.NO_STATUS if stated.is_template else stated.status,
        number=stated.number,
        title=stated.title,
        anchors=outline.anchors + stated.names,
        problems=outline.problems,
    )
    if not stated.is_template:
        _add_references(profile, entries, outline, stated)
    thread = SourceThread(
        kind=sources.DOCUMENT,
        ref=path,
        topic=profile.topic,
        title=profile.title,
        status=profile.status,
        entries=entries,
    )
    return Document(thread, profile)


def _text_of(file: Path, most: int) -> str:
    with files.open_regular(file) as source:
        if len(data := source.read(most + 1)) > most:
            raise LimitError(f"{file.name} is over the limit of {most:,} bytes")
    if "\0" in (text := decoding.decode(data)):
        raise InputError(f"{file.name} is not text: it holds a NUL")
    return re.sub(r"\r\n?", "\n", text)


def _parser(path: str) -> Callable[[str], Outline]:
    """Each parser takes a while to load."""
    syntax = SYNTAXES[posixpath.splitext(path)[1].lower()]
    if syntax == "rst":
        from threadgraph.sources.documents.rst import parse
    elif syntax == "asciidoc":
        from threadgraph.sources.documents.asciidoc import parse
    else:
        from threadgraph.sources.documents.markdown import parse
    return parse


def _entries(lines: list[str], outline: Outline, stated: Header, birth: Birth) -> list[SourceEntry]:
    headings = [each._replace(text=header.plain(each.text)[:200]) for each in outline.headings]
    instant, agent = stated.instant or birth.instant, stated.authors or birth.author
    entries, seen = list[SourceEntry](), Counter[str]()
    for start, body in _sections(lines, [] if stated.is_decision else headings):
        own = [each for each in headings if start <= each.line <= start + body.count("\n")]
        above = next((each.text for each in reversed(headings) if each.line <= start), "")
        name = above if entries else ""
        seen[name] += 1
        entry = SourceEntry(
            entry_id=f"doc-{ids.digest(birth.identity, name, seen[name])[:16]}",
            instant=instant,
            agent=agent,
            title=f"{stated.title}: {name}" if name else stated.title,
            body=body,
            entry_type="Decision" if stated.is_decision and not entries else "Note",
            fields={"source_line": start, "source_headings": [f"{h.line} {h.text}" for h in own]},
        )
        entries.append(entry)
    return entries


def _sections(lines: list[str], headings: list[Block]) -> Iterator[tuple[int, str]]:
    """Each with its first line. Together they hold every line."""
    is_long = sum(map(len, lines)) > _SECTION_CHARACTERS
    breaks = {each.line for each in headings} if is_long else set()
    starts, size = [1], 0
    for number, line in enumerate(lines, 1):
        if size and (
            size + len(line) > _LONGEST_ENTRY or (number in breaks and size > _SHORT_SECTION)
        ):
            starts.append(number)
            size = 0
        size += len(line) + 1
    for start, end in pairwise([*starts, len(lines) + 1]):
        body = "\n".join(lines[start - 1 : end - 1]) + "\n" * (end <= len(lines))
        yield from (
            (start, body[at : at + _LONGEST_ENTRY]) for at in range(0, len(body), _LONGEST_ENTRY)
        )


def _add_references(
    profile: Profile, entries: list[SourceEntry], outline: Outline, stated: Header
) -> None:
    said = [
        each
        for field in stated.fields
        for each in replacements.in_field(field, outline.definitions)
    ]
    if profile.standing == standing.SUPERSEDED:
        status = " ".join(each.text for each in stated.fields if each.label in header.STATUS)
        said += replacements.in_status(status, outline.definitions)
    profile.statements += [(0, each) for each in said]
    entries[0].files.append(profile.path)
    met, at = set[tuple[int, str, str]](), 0
    for block in outline.blocks:
        while at + 1 < len(entries) and entries[at + 1].fields["source_line"] <= block.line:
            at += 1
        text, targets = references.mark(block.text[:_LONGEST_BLOCK], outline.definitions)
        is_near_top = at == 0 and not block.level
        if replacements.HAS_VERB.search(text) and (stated.is_decision or is_near_top):
            for each in _lines_of(block, outline):
                found = replacements.in_prose(*each, is_record=stated.is_decision)
                profile.statements += [(0, statement) for statement in found]
        for target in targets:
            if target.value and (at, *target[:2]) not in met and len(met) < _MOST_REFERENCES:
                met.add((at, *target[:2]))
                mention = extracts.shorten(target.text or target.value, 120)
                profile.statements.append(
                    (at, Statement(mentions.REFERENCES, False, target, mention))
                )
                entries[at].files += _linked_file(profile.path, target)


def _lines_of(block: Block, outline: Outline) -> Iterator[tuple[str, list[references.Target]]]:
    """A line that starts with a label or the verb is a statement of its own, full stop or not."""
    for text in re.split(
        r"\n(?=\W*(?:Super[sc]ede|Replace|Amend|Part|[A-Z][\w -]{1,20}\W*:))", block.text
    ):
        yield references.mark(text[:_LONGEST_BLOCK], outline.definitions)


def _linked_file(path: str, target: references.Target) -> list[str]:
    """A link is relative to its document. A path in prose is found as any entry's is."""
    is_file = re.search(r"\.[A-Za-z]\w{0,9}\Z", target.value) and not _IMAGE.search(target.value)
    if target.kind != references.PATH or not (target.text and is_file):
        return []
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(path), target.value)).lstrip("/")
    return [] if joined.startswith("..") or not joined.isprintable() else [joined]
