"""Finding where an entry names another thread or entry.

The rules look at the text alone and give candidates. A candidate becomes an edge if and when its
target exists, so a mention may come before what it mentions.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from threadgraph.decision_rules import supersessions
from threadgraph.decision_rules.supersessions import Supersession
from threadgraph.domain import records
from threadgraph.domain.fold import EntryState
from threadgraph.domain.sources import Reference
from threadgraph.text import code_spans
from threadgraph.values import choices, ids, limits, patterns, topics

RELATIONS = REFERENCES, SUPERSEDES, AMENDS = choices.RELATIONS
MAY_REPLACE = "may_replace"
"""An offer: an earlier decision that the writer was asked about. Only `review` acts on it."""

_MENTION_REACH = 80
_MOST_CANDIDATES = 2_000
_LONG_TOPIC = 10

_WORD = r"[^\W_](?:[\w.-]{0,200}[^\W_])?"
_BARE_ID = patterns.lazy(rf"0(?<!\w0){ids.ULID_SHAPE[1:]}\b")
_WIKI_LINK = patterns.lazy(r"\[\[([^\[\]|#\n]{1,200})[^\[\]\n]{0,200}\]\]")
_PREFIXED = patterns.lazy(rf"\b(thread|entry):({_WORD})")
_FILE_LINK = patterns.lazy(r"\]\(<?(?!\w+://)(?:[^()\s]{0,200}/)?([^()/\s]{1,200})\.md[>#)\s]")
_LINK_DEFINITION = patterns.lazy(
    r"\]: *<?(?!\w+://)(?:\S{0,200}/)?([^/\s]{1,200})\.md(?:[>#\s]|\Z)"
)
_LINK_SYNTAX = patterns.lazy(
    r"\[\[[^\[\]\n]{1,400}\]\]|\[[^\[\]\n]{0,200}\](?:\([^()\n]{1,400}\)|: *\S+)"
)
_BACKTICKED = patterns.lazy(rf"`({_WORD})`")
# Starts at the hyphen, which is rare, and looks back for the word only on a hit.
_JOINT = patterns.lazy(r"-(?<=[^\W_]-)[\w.-]{0,200}[^\W_]")
_WORD_END = patterns.lazy(r"(?<![\w./-])[\w.]+\Z")
_THREAD_WORD = patterns.lazy(r"[Tt]hread\b(?<!\w[Tt]hread)(?!-)")
_WORDS_BEFORE = patterns.lazy(rf"(?<![\w./-])((?:{_WORD} ){{0,3}}{_WORD})[`*\"'”’]{{0,2}}\s\Z")
_NAME_AFTER = patterns.lazy(rf" ([`\"'“‘]?)({_WORD})")
_POINTS_TO_THREAD = patterns.lazy(r"\b(?:in|see|from|per|of|to|on)\s(?:the\s)?\Z", re.IGNORECASE)
_SENTENCE_BREAK = patterns.lazy(r"[.!?]\s|\n")


class Edge(NamedTuple):
    """A reference whose target exists, between two node ids."""

    source: str
    target: str
    type: str
    mention: str


def references_of(entry: EntryState, thread_key: str) -> list[Reference]:
    """One reference for each relation and target, from the entry's text and from its links."""
    found: dict[tuple[str, str], Reference] = {}
    in_text = [*references_in(entry.body), *references_in(entry.title)]
    for reference in [*in_text, *linked(entry)]:
        if reference.target not in (f"thread:{thread_key}", entry.record.id):
            found.setdefault((reference.relation, reference.target), reference)
    undone = unlinked(entry)
    return [reference for key, reference in found.items() if key not in undone]


def indirect_statements(entry: EntryState) -> list[tuple[Supersession, str]]:
    """The supersessions whose edge depends on the rest of the graph, each with its sentence."""
    return [
        (said, _phrase(text, *said.span))
        for text in (entry.body, entry.title)
        for said in supersessions.statements_in(text)
        if said.is_reversed or not all(name.startswith("entry:") for name in said.names)
    ]


def unlinked(entry: EntryState) -> set[tuple[str, str | None]]:
    """The relations and targets that were taken back, and not linked again since."""
    last = {
        (event.line["relation"], node_target(event.line["target"])): event.kind
        for event in entry.events
        if event.kind in (records.LINK, records.UNLINK)
    }
    return {key for key, kind in last.items() if kind == records.UNLINK}


def references_in(text: str, *, in_code_too: bool = False) -> list[Reference]:
    spans: dict[tuple[str, str], tuple[int, int]] = {}
    for relation, target, span in _candidates(text, in_code_too):
        if len(spans) == _MOST_CANDIDATES:
            break
        if len(target.encode()) <= limits.TOPIC_BYTES + len("thread:"):
            spans.setdefault((relation, target), span)
    return [Reference(*key, _phrase(text, *span)) for key, span in spans.items()]


def node_target(node_id: str) -> str | None:
    """The target that a node id names, as other tools write it in edges and annotations."""
    if node_id.startswith("thread:"):
        return _thread(node_id.removeprefix("thread:"))
    entry_id = node_id.removeprefix("entry:")
    return f"entry:{entry_id}" if ids.is_usable(entry_id) else None


def linked(entry: EntryState) -> Iterator[Reference]:
    for event in entry.events:
        line = event.line
        if event.kind == records.LINK and line["relation"] in RELATIONS:
            if target := node_target(line["target"]):
                yield Reference(line["relation"], target, str(line.get("mention") or "linked"))
        elif event.kind == records.ANNOTATION and line.get("kind") == "xref":
            for target in _either(str(line.get("value"))):
                yield Reference(REFERENCES, target, "cross-reference annotation")


def _candidates(text: str, in_code_too: bool) -> Iterator[tuple[str, str, tuple[int, int]]]:
    """All that a text may refer to. The surest forms come first, as a cap cuts off the last."""
    for said in supersessions.statements_in(text):
        direct = [name for name in said.names if name.startswith("entry:")]
        if direct and not said.is_reversed:
            yield said.relation, direct[0], said.span
    for target, span in _references(text if in_code_too else _without_links_in_code(text)):
        yield REFERENCES, target, span


def _references(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for found in _WIKI_LINK.finditer(text):
        names = dict.fromkeys([found[1].strip(), _page(found[1])])
        yield from ((target, found.span()) for name in names for target in _either(name))
    for found in _BARE_ID.finditer(text):
        yield f"entry:{found[0]}", found.span()
    if "thread:" in text or "entry:" in text:
        for found in _PREFIXED.finditer(text):
            yield from ((target, found.span()) for target in _either(found[0]))
    for found in chain(_FILE_LINK.finditer(text), _LINK_DEFINITION.finditer(text)):
        yield _thread(found[1].replace("%20", " ")), found.span()
    for found in _THREAD_WORD.finditer(text) if "hread" in text else ():
        yield from ((_thread(name), found.span()) for name in _named_beside(text, found))
    for found in _BACKTICKED.finditer(text):
        if len(found[1]) >= _LONG_TOPIC or "_" in found[1]:
            yield _thread(found[1]), found.span()
    for found in _JOINT.finditer(text):
        if head := _WORD_END.search(text, max(found.start() - 40, 0), found.start()):
            yield _thread(head[0] + found[0]), (head.start(), found.end())


def _without_links_in_code(text: str) -> str:
    has_links = "]" in text and _LINK_SYNTAX.search(text)
    return code_spans.blanked_in_code(_LINK_SYNTAX, text) if has_links else text


def _page(wiki_link: str) -> str:
    """A wiki link's page, without the folder and ending that editors such as Obsidian add."""
    return re.sub(r"(?i)\.md\Z", "", wiki_link.strip().rpartition("/")[2])


def _named_beside(text: str, word: re.Match[str]) -> Iterator[str]:
    """The topics that "the api thread", "auth redesign thread" or "in thread api" may mean."""
    start = max(word.start() - 120, 0)
    if before := _WORDS_BEFORE.search(text, start, word.start()):
        words = before[1].split()
        yield from ("-".join(words[first:]) for first in range(len(words)))
    after = _NAME_AFTER.match(text, word.end())
    if after and (after[1] or _POINTS_TO_THREAD.search(text, start, word.start())):
        yield after[2]


def _either(name: str) -> list[str]:
    if name.startswith("thread:"):
        return [_thread(name.removeprefix("thread:"))]
    entries = [f"entry:{entry_id}" for entry_id in ids.spellings(name)]
    return entries if name.startswith("entry:") else [*entries, _thread(name)]


def _thread(name: str) -> str:
    return f"thread:{topics.topic_key(name)}"


def _phrase(text: str, start: int, end: int) -> str:
    """The sentence around a mention, cut at whole words if it is long."""
    *earlier, before = _SENTENCE_BREAK.split(text[max(start - _MENTION_REACH, 0) : start])
    after, *later = _SENTENCE_BREAK.split(text[end : end + _MENTION_REACH])
    if not earlier and start > _MENTION_REACH:
        before = before.partition(" ")[2]
    if not later and end + _MENTION_REACH < len(text):
        after = after.rpartition(" ")[0]
    return " ".join(f"{before}{text[start:end]}{after}".split()).lstrip("-*#> ").rstrip(".")
