"""Reading where a document says that it replaces another, or is replaced.

That retires a decision, so only a plain statement about the document itself counts.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from threadgraph.decision_rules import standing
from threadgraph.decision_rules.mentions import AMENDS, SUPERSEDES
from threadgraph.decision_rules.supersessions import NEXT_CLAUSE, TRAILING_CONDITION
from threadgraph.domain import sources
from threadgraph.sources.documents import references, statuses
from threadgraph.sources.documents.header import STATUS, ParsedPage
from threadgraph.sources.documents.references import MARK, NAME, NUMBER, Target
from threadgraph.text import extracts

_PARTLY = r"(?:partly|partially|in part|mostly|largely)"
_ONLY_A_PART = f"amend|overrid|{_PARTLY}"
_ACTIVE = r"super[sc]edes|replaces|obsoletes|reverses|overrides|amends"
_PASSIVE = r"super[sc]e+ded|replaced|obsoleted|deprecated|reversed|overridden|amended"
_LABEL = re.compile(rf"(?:{_PARTLY} )?(?:{_ACTIVE}|updates|(?:{_PASSIVE}|updated) by)")
_VERB = re.compile(
    rf"\b(?:(?P<active>{_ACTIVE})|(?:{_PASSIVE})(?: \(?{_PARTLY}\)?| on [\d-]+)?"
    r"[ *_-]+(?:by|with|in favou?r of))(?![^\W_])[*_:\s]*",
    re.IGNORECASE,
)
HAS_VERB = re.compile(rf"{_ACTIVE}|{_PASSIVE}", re.IGNORECASE)
# A line that starts with a label or the verb is a statement of its own, full stop or not.
_NEW_LINE = re.compile(r"\n(?=\W*(?:Super[sc]ede|Replace|Amend|Part|[A-Z][\w -]{1,20}\W*:))")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\d\.)(?<!\bNo\.)[*_]*\s+")
_DOUBT = re.compile(
    r"\b(?:not|no|never|nor|neither|nothing|if|unless|whether|once|until|when|will|would|should|"
    r"could|can|may|might|must|to be|e\.g|example)\b|n['’]t\b|[\"“]",
    re.IGNORECASE,
)
_FILLER = re.compile(
    rf"\b(?:is|are|was|were|has|have|been|now|also|hereby|since|later|then|fully|completely|entirely"
    rf"|effectively|{_PARTLY}|\w+s and|{_PASSIVE}|accepted|and|but)\b|[\W_\d]+",
    re.IGNORECASE,
)
_KIND = r"(?:adr|rfc|\w{1,2}[ei]p|document|doc|decision|proposal|record|design|spec\w*|page|plan)"
_SELF = re.compile(rf"(?:^| )(?:this|the present) {_KIND}(?: record)?\Z", re.IGNORECASE)
_PART_OF_SELF = re.compile(
    r"(?:^| )(?:this|these|(?:parts?|some|sections?) of this)(?: \w+){1,4}\Z", re.IGNORECASE
)
_BY_SELF = re.compile(rf"this {_KIND}\b", re.IGNORECASE)
_ONLY_A_MARK = re.compile(rf"{MARK.pattern} (?:is|was|has been) (?:now |hereby |{_PARTLY} )?")
_BARE_SUBJECTS = ("", "it", "this", "note", "warning", "status", "note this", "update")
_LEAD = re.compile(
    rf"(?:[\W_]|the |(?:earlier|previous|older|original|newer) |{_KIND}s? |no\. )*", re.IGNORECASE
)
_NUMBER_OR_MARK = re.compile(r"\ue000(\d+)\ue001|#?(\d{1,6})(?![\w-]|\.\d)")
_JOINT = re.compile(
    rf"[^\ue000]{{0,80}}?(?:,? and|,|&) (?:{_KIND} )?(?=\ue000)|(?:,? and|,) ", re.I
)
_A_PART = re.compile(r"(?:[\w'’-]+ ){1,8}?(?:of|in|from) (?:the )?(?=\ue000)", re.IGNORECASE)
_LIMITED = re.compile(
    rf"[\s*_(,]*(?:['’]s |{_PARTLY}|with respect to|regarding|as regards"
    r"|for the|only|sections? |§)",
    re.IGNORECASE,
)
_LONGEST_MENTION = 200


class StatedLink(NamedTuple):
    relation: str
    is_reversed: bool
    """Whether the target replaces this document."""
    target: Target
    mention: str


def in_header(page: ParsedPage, status: str) -> Iterator[StatedLink]:
    """Reads fields such as `Superseded-By: 12, 14`, and a status such as "Ersetzt durch ADR-12"."""
    definitions = page.outline.definitions
    for field in (each for each in page.fields if _LABEL.fullmatch(each.label)):
        text, targets = references.mark(field.text, definitions)
        is_part = re.search(f"update|{_ONLY_A_PART}", f"{field.label} {text}", re.IGNORECASE)
        relation, is_reversed = AMENDS if is_part else SUPERSEDES, field.label.endswith(" by")
        mention = _mention(f"{field.label.capitalize()}: {text}", targets)
        for item in re.split(r",|\band\b", text) if not _DOUBT.search(text) else ():
            bare, mark = item.strip(" \"'#*_"), MARK.search(item)
            plain = Target(NUMBER, f" {bare}") if bare.isdecimal() else Target(NAME, bare)
            target = targets[int(mark[1])] if mark else plain
            yield StatedLink(relation, is_reversed, target, mention)
    if standing.of_status(status, sources.DOCUMENT) == standing.SUPERSEDED:
        stated = " ".join(each.text for each in page.fields if each.label == STATUS)
        text, targets = references.mark(stated, definitions)
        for at in re.findall(rf"(?i)\b(?:see|{_PASSIVE}|{statuses.BY}):? {MARK.pattern}", text):
            yield StatedLink(SUPERSEDES, True, targets[int(at)], _mention(text, targets))


def in_prose(text: str, definitions: Mapping[str, str], is_record: bool) -> Iterator[StatedLink]:
    for line in _NEW_LINE.split(text):
        marked, targets = references.mark(line, definitions)
        for sentence in _SENTENCE_END.split(marked):
            if not sentence.endswith("?"):
                yield from _in_sentence(sentence, targets, is_record)


def _in_sentence(sentence: str, targets: list[Target], is_record: bool) -> Iterator[StatedLink]:
    """Outside a decision record, a bare "Replaces" is about something else."""
    start, subject = 0, ""
    for verb in _VERB.finditer(sentence):
        before, after = sentence[start : verb.start()], sentence[verb.end() :]
        named, names_a_part, end = _named(after, targets)
        if _DOUBT.search(sentence[: verb.start()]) or TRAILING_CONDITION.match(after, end):
            return
        clause = re.split(r"[:;]\s|--|—|, (?=this\b)", before)[-1]
        words = " ".join(_FILLER.sub(" ", MARK.sub(" other ", clause)).split())
        subject, start = words or subject, verb.end() + end
        is_self = _SELF.search(subject) and not re.search(r"\b(?:of|in) this\b", subject, re.I)
        is_whole = is_self or (is_record and subject.casefold() in _BARE_SUBJECTS)
        is_passive, is_part = not verb["active"], re.search(_ONLY_A_PART, clause + verb[0], re.I)
        if is_passive and _BY_SELF.match(after) and (other := _ONLY_A_MARK.fullmatch(clause)):
            relation = AMENDS if is_part else SUPERSEDES
            yield StatedLink(relation, False, targets[int(other[1])], _mention(sentence, targets))
        elif is_whole or (is_record and _PART_OF_SELF.search(subject)):
            relation = AMENDS if is_part or names_a_part or not is_whole else SUPERSEDES
            mention = _mention(sentence, targets)
            yield from (StatedLink(relation, is_passive, each, mention) for each in named)


def _named(text: str, targets: list[Target]) -> tuple[list[Target], bool, int]:
    """The documents that a text starts with, whether only a part is meant, and where they end."""
    lead = _LEAD.match(text.replace("\ue000", "x"))
    at, named = lead.end() if lead else 0, list[Target]()
    part = None if _NUMBER_OR_MARK.match(text, at) else _A_PART.match(text, at)
    at = end = part.end() if part else at
    while found := _NUMBER_OR_MARK.match(text, at):
        if named and NEXT_CLAUSE.match(text, found.end()):
            break
        end = found.end()
        if found[1]:
            named.append(targets[int(found[1])])
        elif found[2][0] == "0" or not re.match(r" (?!and\b)[a-z]", text[end:]):
            named.append(Target(NUMBER, f" {found[2]}"))  # Not "replaces 3 scripts".
        joint = _JOINT.match(text, end)
        if not joint or re.search(r"\b(?:see|which|as|per)\b|;", joint[0], re.IGNORECASE):
            break
        at = joint.end()
    return named, bool(part or _LIMITED.match(text, end)), end if named else 0


def _mention(marked: str, targets: list[Target]) -> str:
    text = MARK.sub(lambda found: (each := targets[int(found[1])]).text or each.value, marked)
    return extracts.shorten(text.strip("*_> "), _LONGEST_MENTION)
