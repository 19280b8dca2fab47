"""The rule extractor: claims from markdown, by grammar alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from threadgraph.domain.claims import DECISION_LABEL, DOCUMENT_LABEL, Claim
from threadgraph.facts.extraction import documents, language
from threadgraph.facts.extraction.clauses import ClauseReader, Topic
from threadgraph.facts.extraction.decisions import decision_statements
from threadgraph.facts.extraction.denials import scoped
from threadgraph.facts.extraction.enumerations import with_items, without_announcement
from threadgraph.facts.extraction.markdown import DECIDING, Paragraph, paragraphs
from threadgraph.facts.extraction.names import entity_key, entity_label
from threadgraph.facts.extraction.sentences import Stretch, asserted_stretches, split_sentences
from threadgraph.facts.extraction.statements import TEAM, Proposition
from threadgraph.facts.extraction.tagging import Tag
from threadgraph.facts.extraction.tokens import Token, Tokens, tokenize

RULES_VERSION = "5"
"""Raise it whenever the same text may give other claims."""

_LONGEST_QUOTE = 300
_LONGEST_SHORT_NOTE = 1000
_LONGEST_TITLE = 80
_NUMBERING = re.compile(r"\A(?:(?i:adr|decision|decision record)\W*)?\d+\W*\s")
_ITSELF = re.compile(
    r"(?:this|the) (?:proposal|adr|rfc|[pkojnsdc]ep)|this (?:decision|plan|design)"
)


class _Text(NamedTuple):
    text: str
    is_document: bool
    is_record: bool
    title: str
    """It stands in for 'this proposal'. Empty if the text has none."""


def extract_claims(text: str) -> list[Claim]:
    """What the text asserts, in order and without repeats."""
    claims: dict[str, Claim] = {}
    source = _described(text)
    is_long = len(text) > _LONGEST_SHORT_NOTE or (source.is_document and not source.is_record)
    for paragraph in paragraphs(source.text, is_record=source.is_record):
        for statement, sentence in _statements(source, paragraph):
            if is_long and not statement.is_grounded:
                continue
            subject, object_ = entity_label(statement.subject), entity_label(statement.object)
            key = (entity_key(subject), statement.predicate, entity_key(object_))
            quote = _quote(source.text, statement, sentence)
            if quote and all(key) and key[0] != key[2]:
                claims.setdefault(
                    " ".join(key), Claim(subject, statement.predicate, object_, quote)
                )
    return list(claims.values())


def _described(text: str) -> _Text:
    is_document, text = text.startswith(DOCUMENT_LABEL), text.removeprefix(DOCUMENT_LABEL)
    title, has_body, _ = text.removeprefix(DECISION_LABEL).partition("\n\n")
    is_a_title = (
        has_body and len(title) <= _LONGEST_TITLE and not title.endswith(".") and " " in title
    )
    is_record = is_document and text.startswith(DECISION_LABEL)
    return _Text(text, is_document, is_record, _NUMBERING.sub("", title) if is_a_title else "")


def _statements(source: _Text, paragraph: Paragraph) -> Iterator[tuple[Proposition, Tokens]]:
    spans = ((paragraph.start, paragraph.end), *paragraph.items)
    own, *items = (list(tokenize(source.text[start:end], start)) for start, end in spans)
    topic: Topic | None = None
    for sentence in split_sentences(with_items(own, items)):
        # A sentence that is skipped may bring a new topic, so 'it' cannot reach across one.
        earlier, topic, found = topic, None, list[Proposition]()
        if not language.is_english(sentence):
            continue
        for stretch in asserted_stretches(
            without_announcement(_with_title(sentence, source.title))
        ):
            reader = ClauseReader(stretch.tokens, earlier)
            found += _read(stretch, reader, under_decision=paragraph.under_decision)
            earlier = topic = reader.topic
        if source.is_document:
            found = _alone(found, sentence, paragraph, source) or _decided(
                sentence, paragraph, source
            )
        yield from ((statement, sentence) for statement in found)


def _alone(
    found: list[Proposition], sentence: Tokens, paragraph: Paragraph, source: _Text
) -> list[Proposition]:
    return [
        e
        for e in found
        if documents.stands_alone(e, sentence, paragraph, is_record=source.is_record)
    ]


def _decided(sentence: Tokens, paragraph: Paragraph, source: _Text) -> list[Proposition]:
    """What a record's title and decision put in the imperative or the future."""
    is_title = paragraph.start == 0
    if not (source.is_record and (is_title or DECIDING.match(paragraph.section))):
        return []
    words = Tokens(tokenize(source.title, source.text.find(source.title))) if is_title else sentence
    if resolved := documents.resolution(words, is_title=is_title):
        return [resolved]
    found = [
        each._replace(predicate=each.predicate.replace("must", "will", 1))
        for stretch in asserted_stretches(documents.as_duty(sentence))
        for each in _read(stretch, ClauseReader(stretch.tokens, None), under_decision=False)
        if each.subject != TEAM and each.predicate.startswith("must")
    ]
    return _alone(found, sentence, paragraph, source)


def _with_title(sentence: Tokens, title: str) -> Tokens:
    """Puts the title, as one name, in place of 'this proposal'. With no title it gives no fact."""
    if len(sentence) < 3 or not _ITSELF.fullmatch(f"{sentence[0].word} {sentence[1].text.lower()}"):
        return sentence
    if not title or (
        sentence[0].word == "the" and sentence[2].tag is not Tag.AUXILIARY and not sentence[2].form
    ):
        return sentence if title else Tokens()
    name = Token(title, "", sentence[0].start, sentence[1].end, sentence[0].gap, Tag.NAME)
    return Tokens([name, *sentence[2:]])


def _read(stretch: Stretch, reader: ClauseReader, *, under_decision: bool) -> list[Proposition]:
    if len(stretch.tokens) < 2:
        return []
    if stretch.is_hedged:
        return list(reader.passing_statements())
    is_decision = stretch.is_decision or under_decision
    decided = decision_statements(stretch.tokens, is_decision=is_decision)
    found = decided or list(reader.statements(continues_subject=stretch.after == "but"))
    return [scoped(statement, stretch.tokens) for statement in found]


def _quote(text: str, statement: Proposition, sentence: Tokens) -> str:
    """The sentence, from the subject's first mention; if that is long, the statement alone."""
    start, end = sentence[0].start, sentence[-1 - (sentence[-1].word == "|")].end
    for span in ((min(start, statement.start), end), (statement.start, statement.end)):
        if span[1] - span[0] <= _LONGEST_QUOTE:
            return text[span[0] : span[1]]
    return ""
