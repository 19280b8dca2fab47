"""Choices that a team records, restated as what uses what."""

import re
from collections.abc import Iterator

from threadgraph.extraction.noun_phrases import Phrase, noun_phrase, noun_phrase_list
from threadgraph.extraction.preambles import clause_start
from threadgraph.extraction.specificity import is_specific_object, is_specific_subject
from threadgraph.extraction.statements import Statement
from threadgraph.extraction.subjects import clause_opening
from threadgraph.extraction.tagging import Form, Tag
from threadgraph.extraction.tokens import Tokens

TEAM = "team"
"""The subject when a choice is made by 'we' and for nothing in particular."""

_WE = r"(?:we|i|(?:the |our )?team) (?:(?:have|has|are|am|is|now|still|also|all|finally|just) )*"
_ADOPT = (
    r"(?:use|adopt|keep|go with|stick with|stay on|standardi[sz]e on|(?:switch|move|migrate) to)"
)
_DECIDED = r"(?:decided|agreed|chose|opted)"
_CHOSEN = (
    r"(?:chose|chosen|picked|selected|adopted|went with|gone with|settled on|decided on|opted for"
    r"|standardi[sz]ed on|(?:going|sticking|moving forward|going ahead|proceeding) with)"
)
_AVOID = r"(?:drop|abandon|retire|stop using)"


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern}) ")


_CUES = (
    (_cue(rf"(?:{_WE})?(?:{_DECIDED} (?:not to|to not) {_ADOPT}|decided against(?: using)?)"), "does not use"),
    (_cue(rf"{_WE}(?:(?:do not|never) use|not using|rejected|ruled out)"), "does not use"),
    (_cue(rf"{_WE}(?:no longer (?:use|using)|stopped using|(?:moved|migrated) (?:off|away from))"), "no longer uses"),
    (_cue(rf"(?:{_WE})?{_DECIDED} to {_AVOID}|{_WE}(?:dropped|abandoned|retired)"), "no longer uses"),
    (_cue(rf"(?:{_WE})?(?:{_DECIDED} to {_ADOPT}|{_CHOSEN})|{_WE}(?:use|uses|using)"), "uses"),
)  # fmt: skip
_ORDERS = (
    (_cue(rf"(?:{_WE})?(?:will )?{_ADOPT}"), "uses"),
    (_cue(r"(?:do not|never) use"), "does not use"),
    (_cue(_AVOID), "no longer uses"),
)
_SWITCHED = _cue(
    rf"(?:{_WE})?(?:switched|migrated|moved|upgraded|replaced"
    rf"|{_DECIDED} to (?:switch|migrate|move|replace))"
)
_SWITCH_ORDER = _cue("switch|migrate|move|replace")
_CONTRAST = _cue("(?:, )?(?:over|instead of|rather than|not)")
_SCOPE = _cue("for|as|in|on")


def decision_statements(tokens: Tokens, *, is_decision: bool) -> list[Statement]:
    """With `is_decision`, the text is labelled as one, so 'Use X' is a choice and not a task."""
    tokens = (
        tokens.between(clause_start(tokens) or 0) if clause_start(tokens) is not None else Tokens()
    )
    if len(tokens) < 2:
        return []
    for cue, predicate in _CUES + (_ORDERS if is_decision else ()):
        if start := _after(cue, tokens, 0):
            return list(_choice(tokens, start, predicate))
    start = _after(_SWITCHED, tokens, 0) or (is_decision and _after(_SWITCH_ORDER, tokens, 0))
    if start:
        is_replacement = tokens[start - 1].lemma == "replace"
        return list((_replacement if is_replacement else _switch)(tokens, start, None))
    if any(token.word in ("switched", "migrated", "moved") for token in tokens):
        opening = clause_opening(tokens, 0)
        if opening and opening.verb.verb.word in ("switched", "migrated", "moved"):
            verb, subject = opening.verb, opening.subjects[0]
            is_plain = verb.is_asserted and not verb.negation and len(opening.subjects) == 1
            if (
                is_plain
                and tokens.at(verb.end).word == "from"
                and subject.head.tag is not Tag.PRONOUN
            ):
                return list(_switch(tokens, verb.end, subject))
    return []


def _choice(tokens: Tokens, start: int, predicate: str) -> Iterator[Statement]:
    """'X', 'X for Y', 'X over Z for Y', 'X for Y instead of Z', 'X for Y and Z for W'."""
    chosen = noun_phrase_list(tokens, start)
    if not chosen or any(token.word == "or" for token in tokens[start : chosen[-1].end]):
        return
    rejected, end = _introduced(_CONTRAST, tokens, chosen[-1].end)
    role = tokens.at(end).word == "as"
    scope, end = _introduced(_SCOPE, tokens, end)
    if rejected is None:
        rejected, end = _introduced(_CONTRAST, tokens, end)
    if not _ends_choice(tokens, end) or (predicate != "uses" and _is_qualified(tokens, end)):
        return
    for phrase in chosen:
        if scope or _is_product(phrase):
            yield from _uses(
                tokens, scope, "is" if role and predicate == "uses" else predicate, phrase
            )
    was_excluded = rejected and tokens[rejected.end - len(rejected.tokens) - 1].word != "over"
    if rejected and was_excluded and scope and not role and predicate == "uses":
        yield from _uses(tokens, scope, "does not use", rejected)
    if scope and tokens.at(end).word == "and":
        further = noun_phrase(tokens, end + 1)
        if further and tokens.at(further.end).word == "for":
            yield from _choice(tokens, end + 1, predicate)


def _switch(tokens: Tokens, start: int, scope: Phrase | None) -> Iterator[Statement]:
    """'(the API) from X to Y (for the API)'."""
    if scope is None and (scope := noun_phrase(tokens, start)):
        start = scope.end
    old, end = _introduced(_cue("from"), tokens, start)
    new, end = _introduced(_cue("to"), tokens, end)
    if old is None:
        old, end = _introduced(_cue("from"), tokens, end)
    if scope is None:
        scope, end = _introduced(_cue("for"), tokens, end)
    # 'Moved the helper to utils.py' is about a place, not about what the helper uses.
    if new and _is_product(new) and (old is None or _is_product(old)) and _ends_choice(tokens, end):
        yield from _uses(tokens, scope, "uses", new)
        if old:
            yield from _uses(tokens, scope, "no longer uses", old)


def _replacement(tokens: Tokens, start: int, scope: Phrase | None) -> Iterator[Statement]:
    old = noun_phrase(tokens, start)
    new, end = _introduced(_cue("with|by"), tokens, old.end) if old else (None, 0)
    if old and new and _ends_choice(tokens, end):
        yield from _uses(tokens, new, "replaced", old)


def _uses(
    tokens: Tokens, scope: Phrase | None, predicate: str, phrase: Phrase
) -> Iterator[Statement]:
    if is_specific_object(phrase) and (scope is None or is_specific_subject(scope)):
        subject = scope.text if scope else TEAM
        yield Statement(subject, predicate, phrase.text, tokens[0].start, tokens[-1].end)


def _introduced(cue: re.Pattern[str], tokens: Tokens, index: int) -> tuple[Phrase | None, int]:
    start = _after(cue, tokens, index)
    phrase = noun_phrase(tokens, start) if start else None
    if phrase is None or phrase.head.word in ("speed", "simplicity", "performance", "reasons"):
        return None, index
    is_date = phrase.head.tag is Tag.NUMBER or phrase.head.text.lower() in _DATES
    return (
        (None, index)
        if is_date and tokens[start - 1].word in ("in", "on")
        else (phrase, phrase.end)
    )


_DATES = frozenset(
    """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday q1 q2 q3 q4 end meeting""".split()
)


def _after(cue: re.Pattern[str], tokens: Tokens, index: int) -> int:
    """The index after the cue if it stands at `index`, else 0."""
    match = cue.match(tokens.words(index, 9) + " ")
    return index + match[0].count(" ") if match else 0


def _ends_choice(tokens: Tokens, index: int) -> bool:
    token = tokens.at(index)
    if index == len(tokens) or token.word in (",", "and", "last"):
        return True
    return token.tag in (Tag.PREPOSITION, Tag.ADVERB) and token.form is Form.NONE


def _is_qualified(tokens: Tokens, index: int) -> bool:
    return tokens.at(index).tag is Tag.PREPOSITION


def _is_product(phrase: Phrase) -> bool:
    """Named like a tool, unlike 'option B', 'the simple way' or a file."""
    text = phrase.text
    if re.search(r"(?i)^(?:option|plan|approach)\b|/|\.(?!js\b)[a-z]{1,4}$", text):
        return False
    is_bare_noun = (
        len(phrase.tokens) == 1 and phrase.head.tag is Tag.NOUN and not phrase.head.plural
    )
    return phrase.is_named or is_bare_noun
