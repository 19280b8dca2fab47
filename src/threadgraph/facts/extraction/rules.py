"""The rule extractor: claims from markdown, by grammar alone."""

import re
from collections.abc import Iterator

from threadgraph.domain.claims import DECISION_LABEL, DOCUMENT_LABEL, Claim
from threadgraph.facts.extraction import documents, language, reasons, records
from threadgraph.facts.extraction.clauses import ClauseReader, Topic
from threadgraph.facts.extraction.decisions import decision_statements
from threadgraph.facts.extraction.denials import scoped
from threadgraph.facts.extraction.enumerations import with_items, without_announcement
from threadgraph.facts.extraction.markdown import Paragraph, paragraphs
from threadgraph.facts.extraction.names import entity_key, entity_label
from threadgraph.facts.extraction.sentences import asserted_stretches, split_sentences
from threadgraph.facts.extraction.statements import Proposition, Sentence
from threadgraph.facts.extraction.tokens import Token, Tokens, tokenize

RULES_VERSION = "6"
"""Raise it whenever the same text may give other claims."""

_LONGEST_QUOTE = 500
_MOST_TOKENS = 300
_LONGEST_SHORT_NOTE = 1000
_RECORD_TITLE = re.compile(
    rf"{DECISION_LABEL}(?i:(?:adr|decision(?: record)?)(?:\W*\d+\W*|:) |\d+\W*\s)?(.{{0,200}})"
)


def extract_claims(text: str) -> list[Claim]:
    """What the text asserts, in order and without repeats."""
    is_document, text = text.startswith(DOCUMENT_LABEL), text.removeprefix(DOCUMENT_LABEL)
    claims: dict[str, Claim] = {}
    for statement, sentence in _of_document(text) if is_document else _of_note(text):
        subject, object_ = entity_label(statement.subject), entity_label(statement.object)
        key = (entity_key(subject), statement.predicate, entity_key(object_))
        # The quote reaches back to the subject that a pronoun stands for.
        start = min(sentence[0].start, statement.start)
        quote = text[start : sentence[-1 - (sentence[-1].word == "|")].end]
        if len(quote) <= _LONGEST_QUOTE and all(key) and key[0] != key[2]:
            claim = Claim(subject, statement.predicate, object_, quote, statement.reason)
            earlier = claims.setdefault(" ".join(key), claim)
            if claim.reason and not earlier.reason:
                claims[" ".join(key)] = claim
    return list(claims.values())


def _of_note(text: str) -> list[tuple[Proposition, Tokens]]:
    return [
        (statement, sentence.tokens)
        for sentence in _sentences(text)
        for statement in sentence.statements
        if len(text) <= _LONGEST_SHORT_NOTE
        or statement.is_choice
        or documents.says_all(statement, sentence)
    ]


def _of_document(text: str) -> list[tuple[Proposition, Tokens]]:
    if title := _RECORD_TITLE.match(text):
        words = next(split_sentences([*tokenize(title[1], title.start(1))]), Tokens())
        return records.decided(words, [*_sentences(text, is_record=True)])
    return [(e, each.tokens) for each in _sentences(text) for e in documents.standing_alone(each)]


def _sentences(text: str, *, is_record: bool = False) -> Iterator[Sentence]:
    """The sentences that are in English, each with its statements and its reason."""
    found = [
        (paragraph, sentence)
        for paragraph in paragraphs(text, is_record=is_record)
        for sentence in split_sentences(_tokens(text, paragraph))
    ]
    topic: Topic | None = None
    for at, (paragraph, sentence) in enumerate(found):
        below, following = found[at + 1] if at + 1 < len(found) else (paragraph, Tokens())
        if below.is_heading or (sentence[-1].word in (":", "because") and not below.is_item):
            following = Tokens()
        # A sentence that is skipped may bring a new topic, so 'it' cannot reach across one.
        earlier, topic = topic if found[at - 1][0] is paragraph else None, None
        if len(sentence) > _MOST_TOKENS or not language.is_english(sentence):
            continue
        statements = list[Proposition]()
        for tokens, after, is_decision in asserted_stretches(without_announcement(sentence)):
            # In 'A uses B because it is fast', 'it' may be either.
            is_unclear = after == "because" and earlier and earlier.rival
            reader = ClauseReader(tokens, None if is_unclear else earlier)
            read = decision_statements(tokens, is_decision=is_decision or paragraph.under_decision)
            read = read or list(reader.statements(continues_subject=after == "but"))
            read = [scoped(each, tokens) for each in read]
            statements += reasons.attached(read, tokens, sentence, following)
            earlier = topic = reader.topic
        reason = reasons.given(sentence, sentence, following)
        yield Sentence(sentence, paragraph, statements, reason)


def _tokens(text: str, paragraph: Paragraph) -> list[Token]:
    spans = ((paragraph.start, paragraph.end), *paragraph.items)
    own, *items = (list(tokenize(text[start:end], start)) for start, end in spans)
    return with_items(own, items)
