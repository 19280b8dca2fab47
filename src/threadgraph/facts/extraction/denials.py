"""How far a denial reaches. It retires a fact, so it must say no more than its sentence does."""

import re

from threadgraph.facts.extraction.names import stance
from threadgraph.facts.extraction.noun_phrases import is_date, noun_phrase, starts_idiom
from threadgraph.facts.extraction.preambles import clause_start
from threadgraph.facts.extraction.statements import Proposition
from threadgraph.facts.extraction.tokens import Tokens, spelling
from threadgraph.facts.extraction.vocabulary import words

_SETTINGS = words("in on for under during at with inside outside behind")
_ASIDES = words(
    """fact practice general short summary addition contrast reality particular hindsight present
    moment record reference context end case hand example instance time"""
)
_YEAR_OR_RELEASE = r"(?:\S+ ){0,3}(?:19|20)\d\d\S*|(?:v|version |release )\d\S*"
_SINCE_WHEN = re.compile(rf" (?:after|since) .*| (?:in|on) (?:{_YEAR_OR_RELEASE})\Z")


def scoped(statement: Proposition, tokens: Tokens) -> Proposition:
    """'In tests, X does not use Y' keeps its setting. 'No longer ... after Z' drops its time."""
    if not stance(statement.predicate)[1]:
        return statement
    denied = statement.object + _opening_setting(tokens)
    has_ended = "no longer" in statement.predicate
    return statement._replace(object=_SINCE_WHEN.sub("", denied) if has_ended else denied)


def _opening_setting(tokens: Tokens) -> str:
    if tokens[0].word not in _SETTINGS or starts_idiom(tokens, 0) or not clause_start(tokens):
        return ""
    setting = noun_phrase(tokens, 1)
    if setting is None or is_date(setting) or setting.head.word in _ASIDES:
        return ""
    return f" {tokens[0].word} {spelling(setting.tokens)}"
