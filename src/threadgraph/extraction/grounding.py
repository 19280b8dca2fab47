"""Whether a statement survives being taken out of a long text.

In a short note, 'the driver' is the project's driver. In a long one it is mostly something from
three paragraphs up, and the prose turns figurative, so a statement needs a name or a recognisable
part of a system to hold on to.
"""

from threadgraph.extraction.noun_phrases import Phrase
from threadgraph.extraction.specificity import is_among
from threadgraph.extraction.tagging import Tag
from threadgraph.extraction.tokens import Token
from threadgraph.extraction.vocabulary import FREQUENCIES, TECHNICAL_VERBS, words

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
    field variable constant test suite build release version branch dependency workflow runner
    page form button menu pane window editor model log metric alert event message request
    response header cookie session migration backup mode runtime toolchain language wrapper
    helper watcher loader resolver renderer reader writer logger policy license target"""
)
_STATES = words(
    """deprecated disabled enabled required optional mandatory stateless stateful idempotent
    immutable mutable synchronous asynchronous atomic encrypted public private flaky obsolete
    unsupported supported unmaintained deterministic experimental offline unused removed"""
)
_PLAIN_VERBS = TECHNICAL_VERBS | words("be have introduce offer communicate integrate fall sit")


def is_grounded(subject: Phrase, lemma: str, phrase: Phrase) -> bool:
    if lemma not in _PLAIN_VERBS:
        return subject.head.tag is phrase.head.tag is Tag.NAME
    if not (_is_identified(subject) or (_is_compound(subject) and _is_name(phrase.head))):
        return False
    head = phrase.head
    if _is_name(head) or head.word in FREQUENCIES or _is_measure(phrase):
        return True
    if head.word in _STATES or head.word.endswith(("-only", "-safe")):
        return True
    if lemma == "be":
        return is_among(head, _PARTS) and len(_content(phrase)) > 1
    if len(_content(phrase)) == 1:
        return is_among(head, _SYSTEMS) or (not phrase.determiner and is_among(head, _PARTS))
    return is_among(head, _PARTS) or phrase.is_named or _is_compound(phrase)


def _is_identified(phrase: Phrase) -> bool:
    if _is_name(phrase.head) or is_among(phrase.head, _SYSTEMS):
        return True
    return is_among(phrase.head, _PARTS) and (phrase.is_named or _is_compound(phrase))


def _is_name(token: Token) -> bool:
    return token.tag is Tag.NAME or token.is_jargon


def _is_measure(phrase: Phrase) -> bool:
    return any(token.tag is Tag.NUMBER and not token.text.isalpha() for token in phrase.tokens)


def _is_compound(phrase: Phrase) -> bool:
    """Its head follows another noun, as in 'retry budget'."""
    position = next((i for i, token in enumerate(phrase.tokens) if token is phrase.head), 0)
    return phrase.tokens.at(position - 1).tag in (Tag.NOUN, Tag.NAME, Tag.VERB)


def _content(phrase: Phrase) -> list[Token]:
    return [token for token in phrase.tokens if token.tag is not Tag.DETERMINER]
