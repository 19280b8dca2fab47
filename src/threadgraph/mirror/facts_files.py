"""facts.md and knowledge.json: projections of what is believed."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from itertools import groupby

from threadgraph.mirror import files, jsonl
from threadgraph.model.beliefs import Belief

_HEADING = "# Facts\n"
_ADVICE = "Made by `threadgraph consolidate`. To correct a fact, use `threadgraph retract`."
_STAMP = re.compile(r"^<!-- threadgraph: (\w+) -->\n", re.MULTILINE)
_GENERATED = re.compile(r"#{1,2} .*|- .* \(`fact:\w+`, \d+ sources?\)|<!-- threadgraph: \w+ -->")
_MARKUP = re.compile(r"[\\`*_\[\]<>&#!|~]")


def render_page(beliefs: Iterable[Belief], entity_key: Callable[[str], str]) -> bytes:
    """By entity, heaviest first."""
    lines = [_HEADING, _ADVICE]

    def subject(belief: Belief) -> str:
        return entity_key(belief.fact.subject)

    for _, group in groupby(sorted(beliefs, key=subject), subject):
        facts = list(group)
        lines.append(f"\n## {_plain(facts[0].fact.subject)}\n")
        lines += [
            f"- {_plain(f'{each.fact.predicate} {each.fact.object}')} "
            f"(`{each.fact.id}`, {each.weight} source{'s' * (each.weight > 1)})"
            for each in facts
        ]
    text = "\n".join(lines) + "\n"
    return f"<!-- threadgraph: {_digest(text)} -->\n{text}".encode()


def typed_into_page(data: bytes, wanted: bytes, *, may_be_stale: bool) -> bytes:
    """The lines that a person added or changed."""
    text = files.decode(data).text.replace("\r\n", "\n")
    stamps = _STAMP.findall(text)
    if stamps == [_digest(_STAMP.sub("", text))]:
        return b""
    # After a merge or a forgetting, a line in our own form is an old fact and not an edit.
    is_stale = may_be_stale or len(stamps) > 1
    known = {"", _ADVICE, *wanted.decode().split("\n")}
    return "".join(
        f"{line}\n"
        for line in text.split("\n")
        if line.strip() not in known
        and not _STAMP.match(f"{line}\n")
        and not jsonl.CONFLICT_MARKER.fullmatch(line)
        and not (is_stale and _GENERATED.fullmatch(line))
    ).encode()


def render_knowledge(beliefs: Iterable[Belief]) -> bytes:
    """In riptide's format: an array indented by two. The C encoder does not indent, so we do."""
    quoted = json.encoder.encode_basestring_ascii
    triples = ",\n".join(
        f'  {{\n    "subject": {quoted(fact.subject)},\n'
        f'    "predicate": {quoted(fact.predicate)},\n'
        f'    "object": {quoted(fact.object)},\n    "source": {quoted(fact.sources[0][0])},\n'
        f'    "weight": {len(fact.sources)}.0\n  }}'
        for fact, _ in beliefs
    )
    return (f"[\n{triples}\n]\n" if triples else "[]\n").encode()


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
