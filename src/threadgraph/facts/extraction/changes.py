"""Changes of a tool or a value, restated as what holds now and what no longer does."""

import re
from collections.abc import Iterator

from threadgraph.facts.extraction.choices import (
    DECIDED,
    DECIDER,
    WE,
    after,
    ends_choice,
    ends_denial,
    introduced,
    is_product,
    scope_at,
    stated,
)
from threadgraph.facts.extraction.noun_phrases import OF, Phrase, noun_phrase
from threadgraph.facts.extraction.statements import Proposition
from threadgraph.facts.extraction.subjects import clause_opening
from threadgraph.facts.extraction.tagging import Tag
from threadgraph.facts.extraction.tokens import Tokens
from threadgraph.facts.extraction.vocabulary import SETTINGS, words

_SWITCH = "switch|migrate|move"
_SWITCHING_VERBS = words("switched migrated moved")
_REPLACED = "replaced|swapped out|swapped"
_REMOVED = "removed|dropped|retired|ditched|got rid of|ripped out"
_SET = "changed|raised|lowered|increased|decreased|reduced|bumped|extended|shortened|cut"
_WENT = "went|gone|rose|risen|grew|grown|fell|fallen|dropped|jumped|climbed|shrank|doubled|moved"
_TOLD = f"{_REPLACED}|{_REMOVED}|{_SET}|{_WENT}|replaces"
_VERBS = frozenset(re.findall(r"(?:^|\|)(\w+)", _TOLD))
_HAS = "(?:(?:has|have) )?(?:(?:now|finally|just) )?"
_WAS = "(?:was|were|(?:has|have) (?:now )?been|is now|got) "
_BY = "(?:out )?(?:with|by|for)"


def statements(tokens: Tokens, *, is_decision: bool) -> list[Proposition]:
    # A long list of "Removed X" and "Changed Y" is about pieces of code.
    is_terse = re.fullmatch(f"{_REMOVED}|{_SET}", tokens.at(0).word) is not None
    return [
        each._replace(is_grounded=False, is_choice=not is_terse)
        for each in _stated(tokens, is_decision=is_decision)
    ]


def _stated(tokens: Tokens, *, is_decision: bool) -> list[Proposition]:
    def opening(past: str, plain: str) -> int:
        decided = f"{DECIDER}(?:{past}|{DECIDED} to (?:{plain}))"
        return after(f"{decided}|{WE}?(?:will )?(?:{plain})" if is_decision else decided, tokens, 0)

    if start := opening("switched|migrated|moved|upgraded", _SWITCH):
        return list(_switch(tokens, start, None))
    if start := opening(_REPLACED, "replace|swap out|swap"):
        return list(_replacement(tokens, start, None))
    if start := opening(_REMOVED, "remove"):
        return list(_removal(tokens, start, None))
    if start := opening(_SET, "change|raise|lower|increase|reduce|extend|shorten"):
        setting = noun_phrase(tokens, start, OF | {"for"})
        return list(_new_value(tokens, setting, setting.end)) if setting else []
    is_a_switch = any(token.word in _SWITCHING_VERBS for token in tokens)
    return list(_own_switch(tokens) if is_a_switch else ()) or list(_told_of(tokens))


def _told_of(tokens: Tokens) -> Iterator[Proposition]:
    """Reads a change whose subject is the tool, the setting or the part of the system."""
    if _VERBS.isdisjoint(token.word for token in tokens):
        return
    cue = f"(?:{_WAS}|{_HAS})(?:{_TOLD})"
    at = next((at for at in range(1, len(tokens)) if after(cue, tokens, at)), 0)
    subject = noun_phrase(tokens.between(0, at), 0, OF | {"for"}) if at else None
    if subject is None or subject.end != at:
        return
    is_numbered = subject.head.text[-1:].isdigit()
    went = after(f"{_HAS}(?:{_WENT})(?: up| down)?(?= from )", tokens, at)
    if start := after(f"(?:{_WAS}|{_HAS})(?:{_SET})", tokens, at):
        yield from _new_value(tokens, subject, start)
    # 'The request went from the proxy to the API' tells of no value.
    elif went and (tokens.at(went + 1).tag is Tag.NUMBER or subject.head.word in SETTINGS):
        yield from _new_value(tokens, subject, went)
    elif start := after(f"{_WAS}(?:{_REPLACED})", tokens, at):
        yield from _replaced(tokens, subject, *introduced(_BY, tokens, start), None)
    elif start := after(f"{_WAS}(?:{_REMOVED})", tokens, at):
        yield from _removed(tokens, subject, start, None)
    elif start := after(f"{_HAS}(?:{_REPLACED}|replaces)", tokens, at):
        old = noun_phrase(tokens, start)
        if old and after(_BY if "swapped" in tokens.words(at, 3) else "with", tokens, old.end):
            yield from _replacement(tokens, start, subject)
        elif old and _is_tool(subject) and scope_at(tokens, old.end)[0]:
            yield from _replaced(tokens, old, subject, old.end, None)
    elif (start := after(f"{_HAS}(?:{_REMOVED})", tokens, at)) and not is_numbered:
        yield from _removal(tokens, start, subject)


def _own_switch(tokens: Tokens) -> Iterator[Proposition]:
    """Reads 'The mailer switched from X to Y'."""
    opening = clause_opening(tokens, 0)
    if opening is None or len(opening.subjects) > 1 or opening.subjects[0].head.tag is Tag.PRONOUN:
        return
    verb = opening.verb
    is_affirmed = verb.is_asserted and not verb.negation and not verb.is_modal
    if is_affirmed and verb.verb.word in _SWITCHING_VERBS and tokens.at(verb.end).word == "from":
        yield from _switch(tokens, verb.end, opening.subjects[0])


def _switch(tokens: Tokens, start: int, scope: Phrase | None) -> Iterator[Proposition]:
    """Reads '(the API) from X to Y (for the API)'."""
    if scope is None and (scope := noun_phrase(tokens, start)):
        start = scope.end
    old, new, end = _from_and_to(tokens, start)
    if scope is None:
        scope, end = scope_at(tokens, end)
    # 'Moved the helper to utils.py' is about a place, not about what the helper uses.
    if new and is_product(new) and (old is None or is_product(old)) and ends_choice(tokens, end):
        yield from stated(tokens, scope, "uses", new)
        if old:
            yield from stated(tokens, scope, "no longer uses", old)


def _replacement(tokens: Tokens, start: int, scope: Phrase | None) -> Iterator[Proposition]:
    """Reads 'X with Y (in S)', or 'X in S with Y'."""
    if old := noun_phrase(tokens, start):
        within, end = introduced("in", tokens, old.end)
        yield from _replaced(tokens, old, *introduced(_BY, tokens, end), within or scope)


def _replaced(
    tokens: Tokens, old: Phrase, new: Phrase | None, end: int, scope: Phrase | None
) -> Iterator[Proposition]:
    if scope is None:
        scope, end = scope_at(tokens, end)
    if not (new and (_is_tool(old) or is_product(new)) and ends_choice(tokens, end)):
        return
    if scope is None or not (_is_tool(old) and _is_tool(new)):
        yield from stated(tokens, new, "replaced", old)
    else:
        yield from stated(tokens, scope, "uses", new)
        yield from stated(tokens, scope, "no longer uses", old)


def _removal(tokens: Tokens, start: int, scope: Phrase | None) -> Iterator[Proposition]:
    if old := noun_phrase(tokens, start):
        yield from _removed(tokens, old, old.end, scope)


def _removed(tokens: Tokens, old: Phrase, end: int, scope: Phrase | None) -> Iterator[Proposition]:
    """Reads what follows a removed tool: '(from S) (in favour of Y)'."""
    new, end = introduced("in favou?r of", tokens, end)
    if scope is None:
        is_from = tokens.at(end).word == "from"
        scope, end = introduced("from", tokens, end) if is_from else scope_at(tokens, end)
    if new is None:
        new, end = introduced("in favou?r of", tokens, end)
    is_a_tool = _is_tool(old) and (
        old.head.is_jargon or old.head.tag is Tag.NAME or len(old.tokens) == 1
    )
    # "Dropped Redis for Memcached" names a successor, and "dropped Redis for sessions" a use.
    if scope and is_product(scope) and tokens.at(old.end).word == "for":
        yield from _replaced(tokens, old, scope, end, None)
    elif is_a_tool and ends_denial(tokens, end):
        yield from stated(tokens, scope, "no longer uses", old)
        yield from stated(tokens, scope, "uses", new) if new and is_product(new) else ()


def _new_value(tokens: Tokens, setting: Phrase, start: int) -> Iterator[Proposition]:
    """Reads a setting's new value: '(from X) to Y'."""
    old, new, end = _from_and_to(tokens, start)
    if new is None or not ends_choice(tokens, end):
        return
    is_amount = new.tokens[0].tag is Tag.NUMBER
    if is_amount or old or is_product(new):
        yield from stated(tokens, setting, "is", new)
    # A new amount ends the old one unasked, but a thing can be many other things at once.
    if old and not is_amount:
        yield from stated(tokens, setting, "is no longer", old)


def _from_and_to(tokens: Tokens, start: int) -> tuple[Phrase | None, Phrase | None, int]:
    """Reads 'from X' and 'to Y', in either order. Returns X, Y and the index after them."""
    old, end = introduced("from", tokens, start)
    new, end = introduced("to", tokens, end)
    if old is None:
        old, end = introduced("from", tokens, end)
    return old, new, end


def _is_tool(phrase: Phrase) -> bool:
    """At the start of a sentence, only the lack of an article marks "Celery" as a name."""
    is_bare = len(phrase.tokens) == 1 and phrase.text.istitle() and not phrase.head.plural
    return is_product(phrase) or (is_bare and phrase.head.tag is Tag.NOUN)
