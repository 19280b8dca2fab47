"""Whether a statement survives being taken out of a long text.

In a short note, 'the driver' is the project's driver. In a long one it is mostly something from
three paragraphs up, and the prose turns figurative, so a statement needs a name or a recognisable
part of a system to hold on to.
"""

import re

from threadgraph.facts.extraction.noun_phrases import Phrase
from threadgraph.facts.extraction.specificity import is_abstract, is_among, is_local_label
from threadgraph.facts.extraction.tagging import Tag
from threadgraph.facts.extraction.tokens import Token
from threadgraph.facts.extraction.vocabulary import (
    FREQUENCIES,
    PREPOSITIONAL_VERBS,
    PREPOSITIONS,
    RELATION_VERBS,
    SURE_VERBS,
    TECHNICAL_VERBS,
    words,
)

_SYSTEMS = words(
    """service server client worker job daemon agent app application database cache queue broker
    gateway proxy cluster pipeline scheduler importer exporter indexer crawler parser compiler
    linter installer backend frontend dashboard site website api cli sdk repo repository project
    team bot engine router balancer collector platform firewall kernel browser"""
)
_PARTS = _SYSTEMS | words(
    """library package crate module plugin tool framework script binary executable endpoint table
    column index schema bucket topic socket port host node container image volume directory folder
    file config configuration setting timeout limit token key certificate secret credential
    permission protocol format driver adapter handler hook middleware layer controller manager
    store pool lock thread process command flag function method class struct enum interface type
    field variable constant test suite build release version branch dependency workflow runner page
    form button menu pane window editor model log metric alert event message request response
    header cookie session migration backup mode runtime toolchain language wrapper helper watcher
    loader resolver renderer reader writer logger policy license target
    budget size quota threshold interval gate retention"""
)
_STATES = words(
    """deprecated disabled enabled required optional mandatory stateless stateful idempotent
    immutable mutable synchronous asynchronous atomic encrypted public private flaky obsolete
    unsupported supported unmaintained deterministic experimental offline unused removed"""
)
_MEASURING_VERBS = words("be have take allow need require keep wait retry")
_EXPRESSION = re.compile(r"^[(\[#]| (?:[=!]?=|&&|\|\|) ")
_RELATIVE_WORDS = words("its his her their other same different separate further additional extra")
_PLAIN_VERBS = TECHNICAL_VERBS | words(
    "be have offer communicate integrate fall sit follow take carry"
)
_STRUCTURAL_VERBS = SURE_VERBS | RELATION_VERBS


def is_grounded(subject: Phrase, predicate: str, lemma: str, phrase: Phrase) -> bool:
    if is_abstract(subject) or _needs_context(phrase, predicate, lemma):
        return False
    is_exact = lemma in _STRUCTURAL_VERBS and _is_name(phrase)
    is_known = _is_identified(subject) or (_is_compound(subject) and is_exact)
    return is_known and _is_literal(predicate, lemma) and _is_concrete(phrase, lemma)


def _needs_context(phrase: Phrase, predicate: str, lemma: str) -> bool:
    if any(token.word in _RELATIVE_WORDS for token in phrase.tokens):
        return True
    if is_abstract(phrase) or is_local_label(phrase) or _EXPRESSION.search(phrase.text):
        return True
    # 'The script reads `make all`' quotes the script.
    if predicate == "reads" and " " in phrase.head.text:
        return True
    return lemma not in _MEASURING_VERBS and " " not in predicate and _is_tally(phrase)


def _is_literal(predicate: str, lemma: str) -> bool:
    """An odd verb, or a plain one with an odd preposition, is mostly a figure of speech."""
    *verb, last = predicate.split()
    if len(verb) == 1 and last in PREPOSITIONS and lemma != "be":
        return f"{lemma} {last}" in PREPOSITIONAL_VERBS
    return lemma in _PLAIN_VERBS


def _is_concrete(phrase: Phrase, lemma: str) -> bool:
    """'uses a cache' and 'opens the file' tell a reader nothing."""
    head = phrase.head
    is_value = head.word in _STATES | FREQUENCIES or _content(phrase)[0].tag is Tag.NUMBER
    is_term = _is_compound(phrase) and phrase.determiner != "the"
    is_part = is_among(head, _PARTS) and (_is_compound(phrase) or phrase.is_named)
    return is_value or is_term or is_part or _is_name(phrase) or (phrase.is_named and lemma != "be")


def _is_tally(phrase: Phrase) -> bool:
    """'two steps' and '399 lines' do not say which."""
    return _content(phrase)[0].tag is Tag.NUMBER and phrase.head.plural and not phrase.is_named


def _is_identified(phrase: Phrase) -> bool:
    if _is_name(phrase) or is_among(phrase.head, _SYSTEMS):
        return True
    return is_among(phrase.head, _PARTS) and (phrase.is_named or _is_compound(phrase))


def _is_name(phrase: Phrase) -> bool:
    if phrase.head.tag is Tag.NAME:
        return phrase.text not in ("PR", "PRs")
    return phrase.head.is_jargon and not phrase.determiner


def _is_compound(phrase: Phrase) -> bool:
    """Whether its head follows another noun, as in 'retry budget'."""
    position = next((i for i, token in enumerate(phrase.tokens) if token is phrase.head), 0)
    return phrase.tokens.at(position - 1).tag in (Tag.NOUN, Tag.NAME, Tag.VERB)


def _content(phrase: Phrase) -> list[Token]:
    return [token for token in phrase.tokens if token.tag is not Tag.DETERMINER]
