"""Choices that a team records, restated as what uses what."""

from collections.abc import Iterator

from threadgraph.facts.extraction import changes
from threadgraph.facts.extraction.choices import (
    DECIDED,
    DECIDER,
    NOT_A_PRODUCT,
    WE,
    after,
    ends_choice,
    ends_denial,
    introduced,
    is_product,
    scope_at,
    stated,
)
from threadgraph.facts.extraction.noun_phrases import noun_phrase, noun_phrase_list
from threadgraph.facts.extraction.preambles import clause_start
from threadgraph.facts.extraction.statements import Proposition
from threadgraph.facts.extraction.tagging import Tag
from threadgraph.facts.extraction.tokens import Tokens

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

# Each cue is matched against the words that open a stretch.
_CHOICES = {
    rf"{DECIDER}{DECIDED} (?:not to|to not) {_ADOPT}": "does not use",
    rf"{DECIDER}decided against(?: using)?": "does not use",
    rf"{WE}(?:(?:do not|never) use|not using|ruled out)": "does not use",
    rf"{WE}{_ABANDONED}|{DECIDER}{DECIDED} to {_ABANDON}": "no longer uses",
    rf"{DECIDER}(?:{DECIDED} to {_ADOPT}|{_CHOSEN})|{WE}(?:use|uses|using)": "uses",
}
_LABELLED_CHOICES = _CHOICES | {
    rf"{WE}?(?:will )?{_ADOPT}": "uses",
    rf"{WE}?(?:do not|will not|never) use": "does not use",
    _ABANDON: "no longer uses",
}
_CONTRAST = "(?:, )?(?:over|instead of|rather than|not)"


def decision_statements(tokens: Tokens, *, is_decision: bool) -> list[Proposition]:
    """With `is_decision`, the text is labelled as one, so 'Use X' is a choice and not a task."""
    first = clause_start(tokens)
    if first is None:
        return []
    tokens = tokens.between(first)
    for cue, predicate in (_LABELLED_CHOICES if is_decision else _CHOICES).items():
        if start := after(cue, tokens, 0):
            return list(_choice(tokens, start, predicate))
    return changes.statements(tokens, is_decision=is_decision)


def _choice(tokens: Tokens, start: int, predicate: str) -> Iterator[Proposition]:
    """Reads 'X', 'X for Y', 'X over Z for Y', 'X for Y instead of Z' or 'X for Y and Z for W'."""
    chosen = noun_phrase_list(tokens, start)
    if not chosen or any(token.word == "or" for token in tokens[start : chosen[-1].end]):
        return
    rejected, end = introduced(_CONTRAST, tokens, chosen[-1].end)
    role = tokens.at(end).word == "as"
    scope, end = scope_at(tokens, end)
    if rejected is None:
        rejected, end = introduced(_CONTRAST, tokens, end)
    is_whole_denial = ends_denial(tokens, end) and tokens.at(end).tag is not Tag.PREPOSITION
    if not (ends_choice(tokens, end) if predicate == "uses" else is_whole_denial):
        return
    for phrase in chosen:
        if is_product(phrase) or (scope and not NOT_A_PRODUCT.match(phrase.text)):
            yield from stated(
                tokens, scope, "is" if role and predicate == "uses" else predicate, phrase
            )
    was_excluded = rejected and tokens[rejected.end - len(rejected.tokens) - 1].word != "over"
    if rejected and was_excluded and scope and not role and predicate == "uses":
        yield from stated(tokens, scope, "does not use", rejected)
    if scope and tokens.at(end).word == "and":
        further = noun_phrase(tokens, end + 1)
        if further and tokens.at(further.end).word == "for":
            yield from _choice(tokens, end + 1, predicate)
