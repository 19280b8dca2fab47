"""Finding where an entry says that it replaces another, or is replaced.

That retires a decision, so a question, a denial, a condition or a quotation does not count.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from threadgraph.text import code_spans
from threadgraph.values import choices, ids, patterns, topics
from threadgraph.values.ids import ULID_SHAPE

_, SUPERSEDES, AMENDS = choices.RELATIONS

_PARTLY = r"(?:partly|partially|in part)"
_VERB = patterns.lazy(
    r"\b(?:(?P<active>super[sc]edes|replaces|reverses|amends)"
    r"|(?:super[sc]eded|replaced|reversed|amended)(?: in part)?[ -]by)[*_:\s]+"
    r"(?:(?:the|our|decision|plan|thread|entry|(?:decision|plan) in)\s+)*",
    re.IGNORECASE,
)
# Looking for these first is many times quicker than the pattern.
_VERB_STEMS = ("supersede", "supercede", "replace", "reverse", "amend")
_SURE_ID = rf"{ULID_SHAPE}|doc-[0-9a-f]{{16}}"
_TARGET = patterns.lazy(
    r"\[\[(?P<wiki>[^\[\]|#\n]{1,200})[^\[\]\n]{0,200}\]\]"
    r"|\[[^\[\]\n]{0,200}\]\(<?(?P<link>[^\s()<>#]{1,300})[^()\n]{0,200}\)"
    r"|\[[^\[\]\n]{1,200}\]\[(?P<label>[^\[\]\n]{1,100})\]"
    r"|(?P<numbered>(?i:adr|rfc|decision)[ -]?#?\d{1,6}|#?0\d{2,5})(?![\w-]|\.\w)"
    r"|[\[`(]*(?P<bare>(?:entry:|thread:)?[\w][\w./-]{0,199}(?<![.]))[\]`)]*(?P<thread> thread\b)?"
)
# A caller's own id, such as a UUID, is told from a word or a count by having letters and digits.
_OWN_ID = patterns.lazy(r"(?=.*\d)(?=.*[A-Za-z])[\w-]+")
_JOINT = patterns.lazy(r"(?:,?\s+and|,)\s+")
_PART = patterns.lazy(rf"['’]s |,? \(?(?:{_PARTLY}|with respect to|regarding)", re.IGNORECASE)
_DOCUMENT = patterns.lazy(r".*\.(?:md|rst|adoc)", re.IGNORECASE)
_REACH = 300
_MOST = 50
_SENTENCE_END = patterns.lazy(r"[.!?](?:\s|\Z)|\n")
_CLAUSE_END = patterns.lazy(r"[,;:(—–]| - | and | so | but ")
_CONDITION = patterns.lazy(r"\b(?:if|unless|whether|once|until|assuming|maybe|perhaps)\b", re.I)
_WRAPPED = patterns.lazy(r"^(.{50,}[\w,])\n(?=[a-z](?![\w -]*:))", re.MULTILINE)
TRAILING_CONDITION = patterns.lazy(
    r"[\s,(]*(?:but |only )*(?:if|unless|once|when|assuming)\b", re.I
)
NEXT_CLAUSE = patterns.lazy(r" (?:is|are|still|remains?|stays?)\b")
"""A verb that shows that the last name of a list is the subject of the next clause."""
_DENIAL = patterns.lazy(
    r"\b(?:not|no|nothing|none|neither|nor|never|should|would|could|might|will|may|be)\b|n['’]t\b",
    re.IGNORECASE,
)
_ANOTHER_SUBJECT = patterns.lazy(
    rf"\W*(?:entry )?(?:(?:{_SURE_ID})\W*|[\w.:-]+\]\]|[^\[\]]+\]\(\S+\)|adr[ -]?\d+)"
    r"\s+(?:now |also )?\Z",
    re.IGNORECASE,
)
_ITSELF = patterns.lazy(
    rf"\W*(?:(?:this|it|which)(?: (?:decision|entry|note|plan|thread|adr|proposal|one))? )?"
    rf"(?:(?:is|was|has|been|now|also|hereby|{_PARTLY}|status)\W+)*\W*\Z",
    re.IGNORECASE,
)


class Supersession(NamedTuple):
    relation: str
    is_reversed: bool
    """Whether the target replaces this entry."""
    names: tuple[str, ...]
    """Possible targets, likeliest first: `entry:ID`, `file:PATH`, `thread:KEY` or `number:N`."""
    written: str
    """The target as typed. Empty if it may be an ordinary word, which deserves no warning."""
    span: tuple[int, int]


def statements_in(text: str) -> list[Supersession]:
    folded = text.casefold()
    if not (any(stem in folded for stem in _VERB_STEMS) and _VERB.search(text)):
        return []
    prose, found = _WRAPPED.sub(r"\1 ", code_spans.without_blocks(text)), list[Supersession]()
    for verb in _VERB.finditer(prose):
        targets = list(_targets(prose, verb))
        if not targets or (clause := _clause(prose, verb, targets[-1].end())) is None:
            continue
        if any(TRAILING_CONDITION.match(prose, target.end()) for target in targets):
            continue
        is_partial = re.search(f"amend|{_PARTLY}", clause + verb[0], re.IGNORECASE)
        relation = AMENDS if is_partial or _PART.match(prose, targets[-1].end()) else SUPERSEDES
        span = verb.start(), targets[-1].end()
        for target in targets:
            names, is_sure = _names(target, prose, is_plain=verb[0].lower().startswith("super"))
            written = target[0].strip("`[]()") if is_sure else ""
            if names:
                found.append(Supersession(relation, not verb["active"], names, written, span))
        if len(found) >= _MOST:
            break
    return found


def names_of(typed: str) -> tuple[str, ...]:
    """What an id, a topic, a document's path or a number such as ADR-4 may mean."""
    name = typed.strip().removeprefix("./")
    if name.startswith("thread:"):
        return (f"thread:{topics.topic_key(name.removeprefix('thread:'))}",)
    entries = [f"entry:{each}" for each in ids.spellings(name)]
    if name.startswith("entry:") or re.fullmatch(_SURE_ID, name):
        return tuple(entries)
    if _DOCUMENT.fullmatch(name):
        path = posixpath.normpath(name).lstrip("./")
        stem = posixpath.splitext(posixpath.basename(path))[0]
        return f"file:{path}", f"thread:{topics.topic_key(stem)}"
    numbered = re.fullmatch(
        r"(?:(?:adr|(rfc)|decision)[ -]?#?|#?(?=0))(\d{1,6})", name, re.IGNORECASE
    )
    number = [f"number:{'rfc' if numbered[1] else ''}{int(numbered[2])}"] if numbered else []
    return *entries, f"thread:{topics.topic_key(name.rpartition('/')[2])}", *number


def _targets(prose: str, verb: re.Match[str]) -> Iterator[re.Match[str]]:
    at: int | None = verb.end()
    while at and (target := _TARGET.match(prose, at)):
        if at > verb.end() and NEXT_CLAUSE.match(prose, target.end()):
            return
        yield target
        joint = _JOINT.match(prose, target.end())
        at = joint.end() if joint and at - verb.end() < 20 * _REACH else None


def _names(target: re.Match[str], prose: str, *, is_plain: bool) -> tuple[tuple[str, ...], bool]:
    """What a target may name, and whether it surely names something.

    `is_plain` says that the verb is "supersedes", after which even a bare word may be a topic.
    """
    link = target["link"]
    if label := target["label"]:
        defined = re.search(rf"^ *\[{re.escape(label)}\]: *<?([^\s#>]+)", prose, re.I | re.M)
        link = defined[1] if defined else None
    if link:
        is_local = _DOCUMENT.fullmatch(link) and "://" not in link
        return (names_of(unquote(link)), True) if is_local else ((), False)
    if named := target["wiki"] or target["numbered"]:
        return names_of(named), True
    if not (bare := target["bare"]):
        return (), False
    if target["thread"] or ":" in bare or re.fullmatch(_SURE_ID, bare):
        return names_of(f"thread:{bare}" if target["thread"] else bare), True
    stands_alone = _SENTENCE_END.match(prose, target.end()) or target.end() == len(prose)
    if _OWN_ID.fullmatch(bare) or _DOCUMENT.fullmatch(bare):
        return names_of(bare), is_plain
    is_topic = "-" in bare or (is_plain and bool(stands_alone) and not bare.isdecimal())
    return (names_of(f"thread:{bare}"), is_plain and "-" in bare) if is_topic else ((), False)


def _clause(text: str, verb: re.Match[str], end: int) -> str | None:
    """The words before the verb, if the entry asserts this of itself."""
    line = text[max(verb.start() - _REACH, 0) : verb.start()].rpartition("\n")[2]
    if line.lstrip().startswith(">") or line.count("`") % 2 or line.endswith(('"', "“")):
        return None
    before, rest = _SENTENCE_END.split(line)[-1], text[end : end + _REACH]
    ending = _SENTENCE_END.search(rest)
    after = rest[: ending.end()] if ending else rest
    clause = _CLAUSE_END.split(before)[-1]
    # Anything can replace something, but only a record supersedes.
    is_plain = verb["active"] and verb["active"].lower().startswith("super")
    is_doubtful = (
        after.rstrip().endswith("?")
        or _CONDITION.search(f"{before} {_CLAUSE_END.split(after)[0]}")
        or _DENIAL.search(clause)
        or _ANOTHER_SUBJECT.match(clause)
        or not (is_plain or _ITSELF.match(clause))
    )
    return None if is_doubtful else clause
