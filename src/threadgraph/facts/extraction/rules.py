"""The rule extractor: claims from markdown, by grammar alone."""

from collections.abc import Iterator

from threadgraph.domain.claims import Claim
from threadgraph.facts.extraction.clauses import ClauseReader, Topic
from threadgraph.facts.extraction.decisions import decision_statements
from threadgraph.facts.extraction.denials import scoped
from threadgraph.facts.extraction.enumerations import with_items, without_announcement
from threadgraph.facts.extraction.markdown import Paragraph, paragraphs
from threadgraph.facts.extraction.names import entity_key, entity_label
from threadgraph.facts.extraction.sentences import Stretch, asserted_stretches, split_sentences
from threadgraph.facts.extraction.statements import Statement
from threadgraph.facts.extraction.tokens import Tokens, tokenize

RULES_VERSION = "4"
"""Raise it whenever the same text may give other claims."""

_LONGEST_QUOTE = 300
_LONGEST_SHORT_NOTE = 1000


def extract_claims(text: str) -> list[Claim]:
    """What the text asserts, in order and without repeats."""
    claims: dict[str, Claim] = {}
    is_long = len(text) > _LONGEST_SHORT_NOTE
    for paragraph in paragraphs(text):
        for statement, sentence in _statements(text, paragraph):
            if is_long and not statement.is_grounded:
                continue
            subject, object_ = entity_label(statement.subject), entity_label(statement.object)
            key = (entity_key(subject), statement.predicate, entity_key(object_))
            quote = _quote(text, statement, sentence)
            if quote and all(key) and key[0] != key[2]:
                claims.setdefault(
                    " ".join(key), Claim(subject, statement.predicate, object_, quote)
                )
    return list(claims.values())


def _statements(text: str, paragraph: Paragraph) -> Iterator[tuple[Statement, Tokens]]:
    spans = ((paragraph.start, paragraph.end), *paragraph.items)
    own, *items = (list(tokenize(text[start:end], start)) for start, end in spans)
    tokens = with_items(own, items)
    topic: Topic | None = None
    for sentence in split_sentences(tokens):
        # A sentence that is skipped may bring a new topic, so 'it' cannot reach across one.
        earlier, topic = topic, None
        for stretch in asserted_stretches(without_announcement(sentence)):
            reader = ClauseReader(stretch.tokens, earlier)
            found = _read(stretch, reader, under_decision=paragraph.under_decision)
            earlier = topic = reader.topic
            yield from ((statement, sentence) for statement in found)


def _read(stretch: Stretch, reader: ClauseReader, *, under_decision: bool) -> list[Statement]:
    if len(stretch.tokens) < 2:
        return []
    if stretch.is_hedged:
        return list(reader.passing_statements())
    is_decision = stretch.is_decision or under_decision
    decided = decision_statements(stretch.tokens, is_decision=is_decision)
    found = decided or list(reader.statements(continues_subject=stretch.after == "but"))
    return [scoped(statement, stretch.tokens) for statement in found]


def _quote(text: str, statement: Statement, sentence: Tokens) -> str:
    """The sentence, from the subject's first mention; if that is long, the statement alone."""
    start, end = sentence[0].start, sentence[-1 - (sentence[-1].word == "|")].end
    for span in ((min(start, statement.start), end), (statement.start, statement.end)):
        if span[1] - span[0] <= _LONGEST_QUOTE:
            return text[span[0] : span[1]]
    return ""
