"""The words that say why a statement holds."""

import re
from collections.abc import Iterator, Sequence

from threadgraph.facts.extraction.statements import Proposition
from threadgraph.facts.extraction.tokens import Tokens, spelling
from threadgraph.facts.extraction.vocabulary import words

_OPENS_A_REASON = re.compile(
    r"(?:because|due to|so that|in order to|, (?:since|as) (?:it|they|we|this)|since (?:it|they)"
    r"|to (?:avoid|prevent|reduce|save|ensure|allow|enable|improve|simplify))(?!\S)"
)
_EXPLAINS_THE_LAST = re.compile(
    r"(?:this|that) (?:is because|is to|(?:will )?(?:allow|avoid|ensure|keep|let|prevent|reduce"
    r"|simplifie)s?) |because |(?:the )?(?:reason|rationale) (?:is|:) "
)
_FIRST_WORDS = ("because", "due", "so", "in", "since", ",", "to")
_NO_REASON_AFTER = words("not decided agreed chose chosen going want wants need needs is are how")
_OPENS_A_LIST = re.compile(r"(because(?: it)?):?")
# A reason is no use if it only announces others, or has the words of the MADR template.
_SAYS_NOTHING = re.compile(r":\Z|comes out best|resolves all forces|\b(?:above|below|following)\Z")
_LONGEST = 400


def without(sentence: Tokens, *, keeps_aim: bool = False) -> Tokens:
    """The sentence up to its reason. 'Set up nginx to allow uploads' needs its aim."""
    end = _start(sentence)
    while keeps_aim and sentence.at(end).word == "to":
        end = _start(sentence, sentence[end].start)
    return sentence.between(0, end - (sentence.at(end - 1).word in (".", ",")))


def given(clause: Tokens, sentence: Tokens, following: Tokens) -> str:
    """The reason for a clause: within it, right after it, or in the sentence that follows it."""
    start = _start(sentence, clause[0].start)
    if any(t.start > clause[-1].start and t.word not in (",", ".") for t in sentence[:start]):
        return ""
    if start == len(sentence):
        return quoted(following) if _EXPLAINS_THE_LAST.match(_words(following, 0)) else ""
    if opening := _OPENS_A_LIST.fullmatch(spelling(sentence[start:])):
        return (first := quoted(following)) and f"{opening[1]}: {first}"
    return quoted(sentence.between(start))


def attached(
    found: Sequence[Proposition], clause: Tokens, sentence: Tokens, following: Tokens
) -> Iterator[Proposition]:
    """In "A uses B and C uses D, because E", the reason is only known to be that of C."""
    reason = given(clause, sentence, following) if found else ""
    end = clause.at(_start(clause)).start or clause[-1].end
    before = [each for each in found if each.start < end]
    for each in found:
        is_explained = each in before and each.subject == before[-1].subject
        yield each._replace(reason=reason) if is_explained else each


def quoted(tokens: Tokens) -> str:
    text = spelling(tokens).strip(" ,.")
    return "" if len(text) > _LONGEST or _SAYS_NOTHING.search(text) else text


def _start(sentence: Tokens, after: int = 0) -> int:
    """The index at which its reason starts, past a place in the text. Its length if it has none."""
    later = (at for at in range(1, len(sentence)) if sentence[at].start > after)
    found = (at for at in later if sentence[at].word in _FIRST_WORDS)
    found = (at for at in found if _OPENS_A_REASON.match(_words(sentence, at)))
    return next(
        (at for at in found if sentence[at - 1].word not in _NO_REASON_AFTER), len(sentence)
    )


def _words(tokens: Tokens, start: int) -> str:
    return " ".join(token.text.lower() for token in tokens[start : start + 4])
