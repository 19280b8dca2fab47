"""Choices that a team records, restated as what uses what."""

import re
from collections.abc import Iterator

from threadgraph.facts.extraction.noun_phrases import Phrase, noun_phrase, noun_phrase_list
from threadgraph.facts.extraction.preambles import clause_start
from threadgraph.facts.extraction.specificity import (
    is_abstract,
    is_specific_object,
    is_specific_subject,
)
from threadgraph.facts.extraction.statements import TEAM, Statement
from threadgraph.facts.extraction.subjects import clause_opening
from threadgraph.facts.extraction.tagging import Tag
from threadgraph.facts.extraction.tokens import Tokens
from threadgraph.facts.extraction.vocabulary import MONTHS, WEEKDAYS, words

_FILLER = r"(?:(?:have|has|are|am|is|now|still|also|all|finally|just|currently|already) )*"
_WE = rf"(?:(?:we|(?:the |our )?team) {_FILLER})"
# 'I use Vim' is a habit, but 'I chose Vite' and a bare 'Chose Vite' record a decision.
_DECIDER = rf"(?:{_WE}|i {_FILLER})?"
_DECIDED = r"(?:decided|agreed|chose|opted)"
_ADOPT = (
    r"(?:use|adopt|keep|go with|stick with|stay on|standardi[sz]e on|(?:switch|move|migrate) to)"
)
_CHOSEN = (
    r"(?:chose|chosen|picked|selected|adopted|went with|gone with|settled on|decided on|opted for"
    r"|agreed on|ended up (?:using|with|choosing|going with)"
    r"|standardi[sz]ed on|(?:going|sticking|moving forward|going ahead|proceeding) with)"
)
_ABANDON = r"(?:drop|abandon|retire|stop using)"
_ABANDONED = r"(?:no longer (?:use|using)|stopped using|(?:moved|migrated) (?:off|away from))"
_SWITCH = r"(?:switch|migrate|move|replace)"

# Each cue is matched against the words that open a stretch.
_CHOICES = {
    rf"{_DECIDER}{_DECIDED} (?:not to|to not) {_ADOPT}": "does not use",
    rf"{_DECIDER}decided against(?: using)?": "does not use",
    rf"{_WE}(?:(?:do not|never) use|not using|ruled out)": "does not use",
    rf"{_WE}{_ABANDONED}|{_DECIDER}{_DECIDED} to {_ABANDON}": "no longer uses",
    rf"{_DECIDER}(?:{_DECIDED} to {_ADOPT}|{_CHOSEN})|{_WE}(?:use|uses|using)": "uses",
}
_LABELLED_CHOICES = _CHOICES | {
    rf"{_WE}?(?:will )?{_ADOPT}": "uses",
    rf"{_WE}?(?:do not|will not|never) use": "does not use",
    _ABANDON: "no longer uses",
}
_SWITCHED = rf"{_DECIDER}(?:switched|migrated|moved|upgraded|replaced|{_DECIDED} to {_SWITCH})"
_SWITCHING_VERBS = words("switched migrated moved")
_CONTRAST = "(?:, )?(?:over|instead of|rather than|not)"
_SCOPE = "for|as|in|on"
# 'for speed' and 'on Monday' say why and when, not what for.
_NOT_A_SCOPE = (MONTHS | WEEKDAYS) | words(
    """speed simplicity performance reasons cost safety consistency convenience while end meeting
    call q1 q2 q3 q4 years months weeks days"""
)
_NOT_A_PRODUCT = re.compile(r"^(?:option|plan|approach)\b|/|\.(?!js\b)[a-z]{1,4}$", re.IGNORECASE)


def decision_statements(tokens: Tokens, *, is_decision: bool) -> list[Statement]:
    """With `is_decision`, the text is labelled as one, so 'Use X' is a choice and not a task."""
    first = clause_start(tokens)
    if first is None:
        return []
    tokens = tokens.between(first)
    for cue, predicate in (_LABELLED_CHOICES if is_decision else _CHOICES).items():
        if start := _after(cue, tokens, 0):
            return list(_choice(tokens, start, predicate))
    if start := _after(f"{_SWITCHED}|{_SWITCH}" if is_decision else _SWITCHED, tokens, 0):
        is_replacement = tokens[start - 1].lemma == "replace"
        return list(_replacement(tokens, start) if is_replacement else _switch(tokens, start, None))
    if any(token.word in _SWITCHING_VERBS for token in tokens):
        return list(_own_switch(tokens))
    return []


def _own_switch(tokens: Tokens) -> Iterator[Statement]:
    """'The mailer switched from X to Y'."""
    opening = clause_opening(tokens, 0)
    if opening is None or len(opening.subjects) > 1 or opening.subjects[0].head.tag is Tag.PRONOUN:
        return
    verb = opening.verb
    is_affirmed = verb.is_asserted and not verb.negation and not verb.is_modal
    if is_affirmed and verb.verb.word in _SWITCHING_VERBS and tokens.at(verb.end).word == "from":
        yield from _switch(tokens, verb.end, opening.subjects[0])


def _choice(tokens: Tokens, start: int, predicate: str) -> Iterator[Statement]:
    """'X', 'X for Y', 'X over Z for Y', 'X for Y instead of Z', 'X for Y and Z for W'."""
    chosen = noun_phrase_list(tokens, start)
    if not chosen or any(token.word == "or" for token in tokens[start : chosen[-1].end]):
        return
    rejected, end = _introduced(_CONTRAST, tokens, chosen[-1].end)
    role = tokens.at(end).word == "as"
    scope, end = _scope(tokens, end)
    if rejected is None:
        rejected, end = _introduced(_CONTRAST, tokens, end)
    if not _ends_choice(tokens, end) or (
        predicate != "uses" and tokens.at(end).tag is Tag.PREPOSITION
    ):
        return
    for phrase in chosen:
        if _is_product(phrase) or (scope and not _NOT_A_PRODUCT.match(phrase.text)):
            yield from _stated(
                tokens, scope, "is" if role and predicate == "uses" else predicate, phrase
            )
    was_excluded = rejected and tokens[rejected.end - len(rejected.tokens) - 1].word != "over"
    if rejected and was_excluded and scope and not role and predicate == "uses":
        yield from _stated(tokens, scope, "does not use", rejected)
    if scope and tokens.at(end).word == "and":
        further = noun_phrase(tokens, end + 1)
        if further and tokens.at(further.end).word == "for":
            yield from _choice(tokens, end + 1, predicate)


def _switch(tokens: Tokens, start: int, scope: Phrase | None) -> Iterator[Statement]:
    """'(the API) from X to Y (for the API)'."""
    if scope is None and (scope := noun_phrase(tokens, start)):
        start = scope.end
    old, end = _introduced("from", tokens, start)
    new, end = _introduced("to", tokens, end)
    if old is None:
        old, end = _introduced("from", tokens, end)
    if scope is None:
        scope, end = _introduced("for", tokens, end)
    # 'Moved the helper to utils.py' is about a place, not about what the helper uses.
    if new and _is_product(new) and (old is None or _is_product(old)) and _ends_choice(tokens, end):
        yield from _stated(tokens, scope, "uses", new)
        if old:
            yield from _stated(tokens, scope, "no longer uses", old)


def _replacement(tokens: Tokens, start: int) -> Iterator[Statement]:
    old = noun_phrase(tokens, start)
    new, end = _introduced("with|by", tokens, old.end) if old else (None, 0)
    if old and new and (_is_product(old) or _is_product(new)) and _ends_choice(tokens, end):
        yield from _stated(tokens, new, "replaced", old)


def _stated(
    tokens: Tokens, scope: Phrase | None, predicate: str, phrase: Phrase
) -> Iterator[Statement]:
    # 'tests' alone is no subject, but beside a product it says what that is for.
    is_purpose = scope and len(scope.tokens) == 1 and scope.head.plural and _is_product(phrase)
    is_purpose = scope and is_purpose and not is_abstract(scope)
    if is_specific_object(phrase) and (scope is None or is_purpose or is_specific_subject(scope)):
        subject = scope.text if scope else TEAM
        yield Statement(subject, predicate, phrase.text, tokens[0].start, tokens[-1].end)


def _scope(tokens: Tokens, index: int) -> tuple[Phrase | None, int]:
    scope, end = _introduced(_SCOPE, tokens, index)
    if scope is None or scope.head.text.lower() in _NOT_A_SCOPE:
        return None, index
    return (None, index) if scope.tokens[0].tag is Tag.NUMBER else (scope, end)


def _introduced(cue: str, tokens: Tokens, index: int) -> tuple[Phrase | None, int]:
    """The phrase after the cue and the index after that; None and `index` if there is none."""
    start = _after(cue, tokens, index)
    phrase = noun_phrase(tokens, start) if start else None
    return (phrase, phrase.end) if phrase else (None, index)


def _after(cue: str, tokens: Tokens, index: int) -> int:
    """The index after the cue if it stands at `index`, else 0."""
    match = re.match(f"(?:{cue}) ", tokens.words(index, 9) + " ")
    return index + match[0].count(" ") if match else 0


def _ends_choice(tokens: Tokens, index: int) -> bool:
    token = tokens.at(index)
    is_boundary = token.word in (",", "and", "last") or token.tag in (Tag.PREPOSITION, Tag.ADVERB)
    return index == len(tokens) or is_boundary


def _is_product(phrase: Phrase) -> bool:
    """Named like a tool, unlike 'option B', 'the simple way' or a file."""
    is_lower_case_name = len(phrase.tokens) == 1 and phrase.head.is_jargon
    return (phrase.is_named or is_lower_case_name) and not _NOT_A_PRODUCT.search(phrase.text)
