"""One document as a thread. A decision record is one entry, and a long page one a section."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import pairwise
from pathlib import Path

from threadgraph.decision_rules import mentions
from threadgraph.domain import sources
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.errors import InputError, LimitError
from threadgraph.sources.documents import records, references, replacements, statuses
from threadgraph.sources.documents.authorship import Authorship
from threadgraph.sources.documents.header import ParsedPage
from threadgraph.sources.documents.outline import LONGEST_BLOCK, MOST_YAML, PageOutline, rendered
from threadgraph.sources.documents.records import Verdict
from threadgraph.sources.documents.replacements import StatedLink
from threadgraph.sources.documents.resolving import PageProfile
from threadgraph.sources.documents.selection import SYNTAXES
from threadgraph.storage.mirror import files
from threadgraph.text import decoding, extracts, secrets
from threadgraph.values import ids, limits, times

_SECTION_CHARACTERS = 3000
_SHORT_SECTION = 400
_LONGEST_ENTRY = limits.BODY_BYTES // 4
_MOST_REFERENCES = 2000
_RELEASE = re.compile(r"(?i)\W*(?:unreleased|(?:[\w@/-]+[ @])?v?\d+(?:\.\d+)+|(?=\d{4}-\d\d))")
_CHANGELOG = re.compile(r"change|history|news|release", re.IGNORECASE)
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|pdf)\Z", re.IGNORECASE)


def parse(file: Path, path: str, sidecar: Path | None) -> ParsedPage | None:
    """Parses a file whose name in the repository is `path`. A blank file gives None."""
    text = secrets.masked(_text_of(file, limits.DOCUMENT_BYTES), keep_lines=True)
    if not text.strip():
        return None
    # Each parser takes a while to load.
    parser = import_module(f"{__package__}.{SYNTAXES[posixpath.splitext(path)[1].lower()]}")
    try:
        outline = parser.parse(re.sub("[\xa0\u202f\u3000]", " ", text))
    except Exception as error:  # A parser can fail on one odd file, whose words still count.
        problem = f"could not be parsed ({error!r:.80}), and has no sections"
        outline = PageOutline(problems=[problem])
    if sidecar:
        with suppress(InputError):  # So large a file, such as an API's schema, is no header.
            outline.add_fields(secrets.masked(_text_of(sidecar, MOST_YAML)), sidecar.name)
    return ParsedPage(path, text, outline)


def document(
    page: ParsedPage, verdict: Verdict, written: Authorship
) -> tuple[SourceThread, PageProfile]:
    shape = records.shape_of(page)
    has_status = verdict.is_record or (statuses.is_known(page.status) and shape.kind != "template")
    status = page.status if has_status else sources.NO_STATUS
    title, entries = _title_and_entries(page, verdict, written)
    profile = PageProfile(
        path=page.path,
        entry_ids=[entry.entry_id for entry in entries],
        is_decision=verdict.is_record,
        status=status,
        number=page.number,
        title=title,
        anchors=page.outline.anchors + page.values("feature name")[:1],
        problems=page.outline.problems,
        shape=shape,
        verdict=verdict,
    )
    if shape.kind != "template":
        _add_references(profile, entries, page)
    topic = sources.topic_for(page.name, written.first_name)
    thread = SourceThread(
        kind=sources.DOCUMENT, ref=page.path, topic=topic, title=title, status=status
    )
    thread.entries = entries
    return thread, profile


def is_split(page: ParsedPage, verdict: Verdict) -> bool:
    """Whether the page may become several entries."""
    has_release = any(_RELEASE.match(each.text) for each in page.headings)
    return not verdict.is_record and (len(page.text) > _SECTION_CHARACTERS or has_release)


def _text_of(file: Path, most: int) -> str:
    with files.open_regular(file) as source:
        if len(data := source.read(most + 1)) > most:
            raise LimitError(f"{file.name} is over the limit of {most:,} bytes")
    if "\0" in (text := decoding.decode(data)):
        raise InputError(f"{file.name} is not text: it holds a NUL")
    return re.sub(r"\r\n?", "\n", text)


def _title_and_entries(
    page: ParsedPage, verdict: Verdict, written: Authorship
) -> tuple[str, list[SourceEntry]]:
    """Of two ways to read a date, the one that is nearer to the text's commit is taken."""
    lines, at = page.text.split("\n"), [each.line for each in page.headings]
    shown = [" ".join(rendered(each.text).split())[:200] for each in page.headings]
    releases = {} if verdict.is_record else _releases(page, shown)
    title = page.name if at and at[0] in releases else page.title(is_record=verdict.is_record)
    days, authors = [page.days[order] for order in verdict.date_orders], page.authors
    entries, seen, release = list[SourceEntry](), Counter[str](), ""
    is_long = not verdict.is_record and sum(map(len, lines)) > _SECTION_CHARACTERS
    sections = list(_sections(lines, set(at) if is_long else set(), set(releases)))
    ends = dict(pairwise([*releases, len(lines) + 1]))
    for start, body in sections:
        above = bisect_right(at, start) - 1 if entries else -1
        name, key = (shown[above], _id_name(page.headings[above].text)) if above >= 0 else ("", "")
        own = range(bisect_left(at, start), bisect_right(at, start + body.count("\n")))
        release, days = releases.get(start, (release, days))
        if start in ends or not release:
            whole = lines[start - 1 : ends[start] - 1] if release else body.split("\n")
            instant, author = written.of_section(whole) if len(sections) > 1 else written.added
        seen[key] += 1
        entry = SourceEntry(
            entry_id=f"doc-{ids.digest(written.first_name, key, seen[key])[:16]}",
            instant=min(days, key=lambda day: abs(day - instant), default=instant),
            agent=authors or author,
            title=": ".join(dict.fromkeys(filter(None, (title, release, name)))),
            body=body,
            entry_type="Decision" if verdict.is_record and not entries else "Note",
            fields={"source_line": start, "source_headings": [f"{at[n]} {shown[n]}" for n in own]},
        )
        entries.append(entry)
    return title, entries


def _id_name(heading: str) -> str:
    """A section's id is made from this spelling of its heading, so it must never change."""
    unlinked = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", heading[:LONGEST_BLOCK])
    return " ".join(re.sub(r"\*\*|``|^[*_`]+|[*_`]+$|\{#.*\}", "", unlinked).split())[:200]


def _releases(page: ParsedPage, shown: list[str]) -> dict[int, tuple[str, list[int]]]:
    """A changelog's releases by line, each with its heading and the days its date can mean."""
    under = {each.line: after.text for each, after in pairwise(page.outline.blocks)}
    found = {}
    for heading, text in zip(page.headings, shown, strict=True):
        if version := _RELEASE.match(text):
            below = under.get(heading.line, "")
            dates = times.dates_in(f"{text[version.end() :]}; {below if len(below) < 50 else ''}")
            found[heading.line] = text, times.readings(dates[0]) if dates else {}
    is_dated = sum(bool(days) for _, days in found.values()) > 1
    if not (is_dated or _CHANGELOG.search(page.name)):
        return {}
    agreed = times.agreed_orders(days for _, days in found.values())
    return {
        line: (text, [days[order] for order in agreed.intersection(days) or days])
        for line, (text, days) in found.items()
    }


def _sections(lines: list[str], breaks: set[int], fixed: set[int]) -> Iterator[tuple[int, str]]:
    """Cuts lines into sections, each with its start. A short one ends only at a `fixed` line."""
    starts, size = {1, *fixed}, 0
    for number, line in enumerate(lines, 1):
        is_full = size + len(line) > _LONGEST_ENTRY
        if size and (is_full or (number in breaks and size > _SHORT_SECTION)):
            starts.add(number)
            size = 0
        size += len(line) + 1
    for start, end in pairwise([*sorted(starts), len(lines) + 1]):
        body = "\n".join(lines[start - 1 : end - 1]) + ("\n" if end <= len(lines) else "")
        for at in range(0, len(body), _LONGEST_ENTRY):
            yield start, body[at : at + _LONGEST_ENTRY]


def _add_references(profile: PageProfile, entries: list[SourceEntry], page: ParsedPage) -> None:
    definitions, is_record = page.outline.definitions, profile.is_decision
    profile.statements += [(0, each) for each in replacements.in_header(page, profile.status)]
    entries[0].files.append(profile.path)
    met, at = set[tuple[int, str, str]](), 0
    for block in page.outline.blocks:
        while at + 1 < len(entries) and entries[at + 1].fields["source_line"] <= block.line:
            at += 1
        for written in [cell for row in block.rows for cell in row] or [block.text]:
            text, targets = references.mark(written[:LONGEST_BLOCK], definitions)
            if replacements.HAS_VERB.search(text) and (is_record or not (at or block.level)):
                found = replacements.in_prose(written[:LONGEST_BLOCK], definitions, is_record)
                profile.statements += [(0, statement) for statement in found]
            for target in targets:
                if target.value and (at, *target[:2]) not in met and len(met) < _MOST_REFERENCES:
                    met.add((at, *target[:2]))
                    mention = extracts.shorten(target.text or target.value, 120)
                    statement = StatedLink(mentions.REFERENCES, False, target, mention)
                    profile.statements.append((at, statement))
                    entries[at].files += _linked_file(profile.path, target)


def _linked_file(path: str, target: references.Target) -> list[str]:
    """A link is relative to its document. A path in prose is found as any entry's is."""
    is_file = re.search(r"\.[A-Za-z]\w{0,9}\Z", target.value) and not _IMAGE.search(target.value)
    if target.kind != references.PATH or not (target.text and is_file):
        return []
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(path), target.value)).lstrip("/")
    return [] if joined.startswith("..") or not joined.isprintable() else [joined]
