"""Facts from a project's documents, which a reader meets far from the page that they stand on."""

import re
from dataclasses import replace

from threadgraph.facts.extraction.hedges import is_hedged
from threadgraph.facts.extraction.markdown import Paragraph
from threadgraph.facts.extraction.statements import TEAM, Proposition
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Tokens, spelling
from threadgraph.facts.extraction.vocabulary import TECHNICAL_VERBS, words

_PAST = re.compile(r"(?:was|were|had|did|has (?:been )?\w+(?:ed|en)|\w+(?<!e)ed|wrote|ran|made)\b")
_CONDITION = words("for in on with after before at during under without given then also now")
_PASSING = re.compile(r"\b(?:currently|today|at the moment|at present|for now|existing)\b", re.I)
_EXAMPLE = re.compile(r"\b(?:for (?:example|instance)|e\.g\.)", re.IGNORECASE)
_BEFORE_THE_CHANGE = re.compile(r"context|background|problem|motivation|current|status quo", re.I)
_POINTING = words(
    """it its they them their this these those there here above below following follows such both
    former latter option approach solution proposal : ?"""
)
_RESOLVE = re.compile(
    r"(?:(?:therefore|so|instead|as a result) ,? ?)?(?:we|the team) "
    r"(?:will(?: therefore| now| also)?|shall|are going to"
    r"|(?:have |has )?(?:decided|agreed|chose|chosen) to) "
)
_SHORTEST, _LONGEST = 3, 24


def stands_alone(
    statement: Proposition, sentence: Tokens, paragraph: Paragraph, *, is_record: bool
) -> bool:
    """A step, an example and a story hold only on their page, and so does 'the scheduler'."""
    said = sentence.words(0, len(sentence))
    is_past = is_record and _BEFORE_THE_CHANGE.search(paragraph.section)
    is_choice = statement.predicate.endswith(("uses", "use")) and not statement.object.islower()
    return not (
        paragraph.is_step
        or (is_past and (statement.subject == TEAM or _PASSING.search(said)))
        or _PAST.match(statement.predicate)
        or _EXAMPLE.search(said)
        or (sentence[0].word in _CONDITION and not is_choice)
        or (
            statement.subject.removeprefix("The ").islower()
            and statement.subject != TEAM
            and not is_choice
            and not _is_code(statement.subject)
        )
        or (statement.object.isalpha() and statement.object.islower())
    )


def resolution(sentence: Tokens, *, is_title: bool) -> Proposition | None:
    """What a record resolves: 'We will run one cluster', or a title in the imperative."""
    found = _RESOLVE.match(sentence.words(0, 9) + " ")
    if found is None and not is_title:
        return None
    rest = sentence.between(found[0].count(" ") if found else 0)
    is_negated = rest.at(0).word == "not"
    rest = rest.between(int(is_negated))
    end = next((at for at in range(len(rest)) if _gives_reason(rest, at)), len(rest))
    deed = rest.between(0, end - (rest.at(end - 1).word in (".", ",")))
    verb = deed.at(0)
    is_order = Form.BASE in verb.form and (
        bool(found) or (verb.lemma in TECHNICAL_VERBS and deed.at(1).tag is not Tag.PREPOSITION)
    )
    if found is None and end < len(rest):
        return None
    if not is_order or not _SHORTEST <= len(deed) <= _LONGEST or is_hedged(deed):
        return None
    if not _POINTING.isdisjoint(token.word for token in deed):
        return None
    text = verb.word + spelling(deed).removeprefix(verb.text)
    predicate = "decided not to" if is_negated else "decided to"
    return Proposition(TEAM, predicate, text, sentence[0].start, deed[-1].end)


def as_duty(sentence: Tokens) -> Tokens:
    """In what a record decides, 'will' binds as 'must' does, and the grammar reads only that."""
    return Tokens(
        replace(t, word="must", text="must") if t.word in ("will", "shall") else t for t in sentence
    )


def _gives_reason(tokens: Tokens, at: int) -> bool:
    is_a_pair = tokens.words(at, 2) in (", which", ", as", ", so", "so that", "in order")
    return is_a_pair or tokens[at].word in ("because", ";", "-", "–", "—")


def _is_code(name: str) -> bool:
    return re.search(r"\w[_.:/]\w", name) is not None
