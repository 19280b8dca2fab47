"""The parts that a choice and a change of choice have in common."""

import re
from collections.abc import Iterator
from functools import cache

from threadgraph.facts.extraction.noun_phrases import Phrase, noun_phrase
from threadgraph.facts.extraction.specificity import (
    is_abstract,
    is_specific_object,
    is_specific_subject,
)
from threadgraph.facts.extraction.statements import TEAM, Proposition
from threadgraph.facts.extraction.tagging import Tag
from threadgraph.facts.extraction.tokens import Tokens
from threadgraph.facts.extraction.vocabulary import MONTHS, WEEKDAYS, words

_FILLER = r"(?:(?:have|has|are|am|is|now|still|also|all|finally|just|currently|already) )*"
WE = rf"(?:(?:we|(?:the |our )?team) {_FILLER})"
# 'I use Vim' is a habit, but 'I chose Vite' and a bare 'Chose Vite' record a decision.
DECIDER = rf"(?:{WE}|i {_FILLER})?"
DECIDED = r"(?:decided|agreed|chose|opted)"
_SCOPE = "for|as|in|on"
# 'for speed' and 'on Monday' say why and when, not what for.
_NOT_A_SCOPE = (MONTHS | WEEKDAYS) | words(
    """speed simplicity performance reasons cost safety consistency convenience while end meeting
    call q1 q2 q3 q4 years months weeks days"""
)
_NOT_LIMITING = words(
    """anymore yet either now today yesterday recently already too again instead entirely completely
    altogether earlier finally"""
)
NOT_A_PRODUCT = re.compile(r"^(?:option|plan|approach)\b|/|\.(?!js\b)[a-z]{1,4}$", re.IGNORECASE)


def stated(
    tokens: Tokens, scope: Phrase | None, predicate: str, phrase: Phrase
) -> Iterator[Proposition]:
    # 'tests' alone is no subject, but beside a product it says what that is for.
    is_purpose = scope and len(scope.tokens) == 1 and scope.head.plural and is_product(phrase)
    is_purpose = scope and is_purpose and not is_abstract(scope)
    if is_specific_object(phrase) and (scope is None or is_purpose or is_specific_subject(scope)):
        subject = scope.text if scope else TEAM
        span = tokens[0].start, tokens[-1].end
        yield Proposition(subject, predicate, phrase.text, *span, is_choice=True)


def scope_at(tokens: Tokens, index: int) -> tuple[Phrase | None, int]:
    scope, end = introduced(_SCOPE, tokens, index)
    if scope is None or scope.head.text.lower() in _NOT_A_SCOPE:
        return None, index
    return (None, index) if scope.tokens[0].tag is Tag.NUMBER else (scope, end)


def introduced(cue: str, tokens: Tokens, index: int) -> tuple[Phrase | None, int]:
    """The phrase after the cue and the index after that; None and `index` if there is none."""
    start = after(cue, tokens, index)
    phrase = noun_phrase(tokens, start) if start else None
    return (phrase, phrase.end) if phrase else (None, index)


def after(cue: str, tokens: Tokens, index: int) -> int:
    """The index after the cue if it stands at `index`, else 0."""
    match = _pattern(cue).match(tokens.words(index, 9) + " ")
    return index + match[0].count(" ") if match else 0


@cache
def _pattern(cue: str) -> re.Pattern[str]:
    return re.compile(f"(?:{cue}) ")


def ends_choice(tokens: Tokens, index: int) -> bool:
    token = tokens.at(index)
    is_boundary = token.word in (",", "and", "last") or token.tag in (Tag.PREPOSITION, Tag.ADVERB)
    return index == len(tokens) or is_boundary


def ends_denial(tokens: Tokens, index: int) -> bool:
    """ "Locally" or "in two services" leaves it in use elsewhere."""
    token, following = tokens.at(index), tokens.at(index + 1)
    is_counted = token.word == "in" and following.tag is Tag.NUMBER and tokens.at(index + 2).plural
    is_limited = token.tag is Tag.ADVERB and token.word not in _NOT_LIMITING
    return ends_choice(tokens, index) and not (is_counted or is_limited)


def is_product(phrase: Phrase) -> bool:
    """Whether it is named like a tool, unlike 'option B', 'the simple way' or a file."""
    is_lower_case_name = len(phrase.tokens) == 1 and phrase.head.is_jargon
    return (phrase.is_named or is_lower_case_name) and not NOT_A_PRODUCT.search(phrase.text)
