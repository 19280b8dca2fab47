"""facts.md and knowledge.json: projections of what is believed."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from threadgraph.domain.facts import FactSummary
from threadgraph.domain.records import Line
from threadgraph.storage.mirror import jsonl
from threadgraph.text import decoding
from threadgraph.text.controls import inert

_HEADING = "# Facts"
_ADVICE = (
    "Made by `threadgraph consolidate`. For the evidence, run `threadgraph facts ENTITY --quotes`. "
    "To correct a fact, run `threadgraph retract ID`."
)
_LONGEST_HEADING_WORDS = 30
_STAMP = re.compile(r"^<!-- threadgraph: (\w+) -->\n", re.MULTILINE)
_FACT_LINE = re.compile(r"- (.*) \(\d+ sources?, \d{4}-\d\d-\d\d, (fact:\w+)\)")
# What markdown would take for markup. An underscore inside a word is none.
_MARKUP = re.compile(r"[\\`*\[\]<>~$]|&#?\w+;|(?<![^\W_])_|_(?![^\W_])|^#+$|://")
_OPENS_A_BLOCK = re.compile(r"[-+=]+|\d+[.)]")
_CODE_SPAN = re.compile(r"(?<!\S)(`+) ?(\S+?) ?\1(?!\S)")


def render_page(facts: Iterable[FactSummary], entity_key: Callable[[str], str]) -> bytes:
    """facts.md: the subjects in alphabetical order, each with its facts in the given order."""
    by_subject: dict[str, list[FactSummary]] = defaultdict(list)
    for fact in facts:
        by_subject[entity_key(fact.subject)].append(fact)
    lines = [_HEADING, "", _ADVICE]
    for key in sorted(by_subject, key=lambda key: (re.sub(r"^[\W_]+", "", key), key)):
        lines += ["", f"## {_plain(by_subject[key][0].subject)}", ""]
        lines += [
            f"- {_plain(fact.text)} "
            f"({fact.weight} source{'s' if fact.weight > 1 else ''}, {fact.last_date}, {fact.id})"
            for fact in by_subject[key]
        ]
    text = inert("\n".join(lines) + "\n")
    return f"<!-- threadgraph: {_digest(text)} -->\n{text}".encode()


def typed_into_page(data: bytes, wanted: bytes, readings: Callable[[str], Iterable[str]]) -> bytes:
    """The lines that a person added or changed.

    A fact's id is a digest of its words, so an untouched line is known by itself, even in a page
    that is stale or that git has merged. `readings` gives the ids that some words could have.
    """
    text = decoding.decode(data)
    if _is_untouched(text):
        return b""
    known = set(wanted.decode().split("\n"))
    lines = [(line, " ".join(line.split())) for line in text.splitlines()]
    facts = [found for _, plain in lines if (found := _FACT_LINE.fullmatch(plain))]
    known |= {
        fact[0]
        for fact in facts
        if fact[0] not in known and fact[2] in readings(_CODE_SPAN.sub(r"\2", fact[1]))
    }
    headings = {
        " ".join(["##", *words[:end]])
        for words in (fact[1].casefold().split() for fact in facts)
        for end in range(1, min(len(words), _LONGEST_HEADING_WORDS))
    }
    return "".join(
        f"{line}\n"
        for line, plain in lines
        if plain not in known
        and plain.casefold() not in headings
        and not _STAMP.match(f"{plain}\n")
        and not jsonl.CONFLICT_MARKER.fullmatch(plain)
    ).encode()


def ids_in_untouched_page(data: bytes) -> set[str] | None:
    """The ids of its facts, or None if the page is missing or someone has changed it."""
    text = decoding.decode(data)
    facts = filter(None, map(_FACT_LINE.fullmatch, text.splitlines()))
    return {fact[2] for fact in facts} if _is_untouched(text) else None


def render_knowledge(facts: Iterable[FactSummary]) -> bytes:
    """knowledge.json, as riptide indents it. We indent, because the C encoder cannot."""
    quoted = json.encoder.encode_basestring_ascii
    triples = ",\n".join(
        f'  {{\n    "subject": {quoted(fact.subject)},\n'
        f'    "predicate": {quoted(fact.predicate)},\n'
        f'    "object": {quoted(fact.object)},\n    "source": {quoted(fact.first_source)},\n'
        f'    "weight": {fact.weight}.0\n  }}'
        for fact in facts
    )
    return (f"[\n{triples}\n]\n" if triples else "[]\n").encode()


def triples_beyond(data: bytes, facts: Iterable[FactSummary]) -> list[Line] | None:
    """The items of a knowledge.json that are none of these facts. None if it is damaged."""
    text = decoding.decode(data)
    known = {(fact.subject, fact.predicate, fact.object) for fact in facts}
    try:
        items = json.loads(text) if text.strip() else []
        beyond = [each for each in items if triple_in(each) not in known]
    except (ValueError, RecursionError, LookupError, TypeError):
        return None
    return beyond if isinstance(items, list) and not decoding.first_bad_line(data) else None


def triple_in(item: Line) -> tuple[str, str, str]:
    return str(item["subject"]), str(item["predicate"]), str(item["object"])


def _is_untouched(text: str) -> bool:
    return _STAMP.findall(text) == [_digest(_STAMP.sub("", text))]


def _plain(text: str) -> str:
    """A word that looks like markup goes in a code span, which reads better than backslashes."""
    words = [_as_code(word) if _MARKUP.search(word) else word for word in text.split()]
    if words and _OPENS_A_BLOCK.fullmatch(words[0]):
        words[0] = _as_code(words[0])
    return " ".join(words)


def _as_code(word: str) -> str:
    if "`" not in word:
        return f"`{word}`"
    fence = "`" * (max(map(len, re.findall("`+", word))) + 1)
    return f"{fence} {word} {fence}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
