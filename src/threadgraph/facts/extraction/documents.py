"""Which statements of a long text hold for a reader who meets them far from their page."""

import re
from collections.abc import Iterator

from threadgraph.facts.extraction import reasons
from threadgraph.facts.extraction.names import stance
from threadgraph.facts.extraction.statements import TEAM, Proposition, Sentence
from threadgraph.facts.extraction.tagging import Tag
from threadgraph.facts.extraction.tokens import Tokens, spelling
from threadgraph.facts.extraction.vocabulary import words

_SINGULAR = re.compile(r"(?:\w+s|can|cannot|must|no longer)\b")
_POINTING = words(
    """it its they them their this these those there here above below following follows such both
    former latter option approach solution proposal reasons same other existing current : ? ..."""
)
_VARIABLE = re.compile(r"^[^/]*[_=<(]|^[a-z]+[A-Z]|^\W|^v?\d")
_USING = ("uses", "requires", "depends on", "is built on", "is written in", "runs on")


def says_all(statement: Proposition, sentence: Sentence) -> bool:
    """Whether it is concrete, is in the present, and loses nothing that its sentence hangs on."""
    said = reasons.without(sentence.tokens)
    is_whole = len(sentence.statements) == 1 and statement.end == said.at(len(said) - 1).end
    return (
        statement.is_grounded
        and statement.start == said.at(0).start
        and (is_whole or _names_a_tool(statement, said))
        and not (points_elsewhere(said) or stance(statement.predicate)[0].endswith("(past)"))
    )


def standing_alone(sentence: Sentence) -> Iterator[Proposition]:
    """In a document, 'the scheduler' may be anything, so a statement must be about a name."""
    said = reasons.without(sentence.tokens)
    # An item of a list leans on what introduces it, and a heading or a label is no sentence.
    if sentence.paragraph.is_item or sentence.tokens[-1].word != "." or points_elsewhere(said):
        return
    for each in sentence.statements:
        if said.at(0).word == "we":
            # 'We use a StatefulSet' does not say for what.
            is_bare = re.search(rf"us(?:e|ing) {re.escape(each.object)}", spelling(said))
            if is_bare and _names_a_tool(each, said):
                yield each._replace(subject=TEAM)
        elif spelling(said).startswith(each.subject) and _is_a_name(each.subject, said):
            holds = _SINGULAR.match(each.predicate) and says_all(each, sentence)
            yield from [each] if holds else []


def _names_a_tool(statement: Proposition, said: Tokens) -> bool:
    return statement.predicate in _USING and _is_a_name(statement.object, said)


def _is_a_name(text: str, said: Tokens) -> bool:
    """A product or a path is known everywhere. A variable is known only where it is defined."""
    names = {token.text for token in said if token.tag is Tag.NAME}
    return names.issuperset(text.split()) and not _VARIABLE.search(text)


def points_elsewhere(tokens: Tokens) -> bool:
    return any(token.word in _POINTING for token in tokens)
