"""Lists that finish a sentence: 'reads three formats: A, B and C', or bullets under 'needs:'."""

from collections.abc import Sequence
from dataclasses import replace

from threadgraph.facts.extraction.noun_phrases import noun_phrase, noun_phrase_list
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Token, Tokens
from threadgraph.facts.extraction.vocabulary import LINKING_VERBS, NEGATIONS, SURE_VERBS

_LONGEST_ITEM = 4


def with_items(lead_in: list[Token], items: Sequence[list[Token]]) -> list[Token]:
    """The lead-in with its bullets as one list after the colon, if each is a short noun phrase."""
    if not items or not all(map(_is_thing, items)):
        return lead_in
    items = [[replace(item[0], gap=" "), *item[1:]] for item in items]
    joined = [*lead_in, *items[0]]
    for number, item in enumerate(items[1:], 2):
        word, tag = ("and", Tag.CONJUNCTION) if number == len(items) else (",", Tag.OTHER)
        joined += [Token(word, word, item[0].start, item[0].start, " ", tag), *item]
    return joined


def without_announcement(sentence: Tokens) -> Tokens:
    """Rewrites 'reads the following formats: A and B' as 'reads A and B'."""
    colon = next((i for i, token in enumerate(sentence) if token.word == ":"), 0)
    if colon < 2:
        return sentence
    listed = noun_phrase_list(sentence, colon + 1)
    if not listed or sentence.words(listed[-1].end, 2) not in ("", "."):
        return sentence
    start = _announcement_start(sentence, colon, len(listed))
    if start < 2 or not _lacks_object(sentence, start, is_announced=start < colon):
        return sentence
    return Tokens(sentence[:start] + sentence[colon + 1 :])


def _lacks_object(sentence: Tokens, end: int, *, is_announced: bool) -> bool:
    """'Server logs:' and 'Root cause:' are labels, though each could end in a verb."""
    last, before = sentence[end - 1], sentence[end - 2]
    if last.tag is Tag.PREPOSITION:
        return last.word != "of"
    if before.word in NEGATIONS:
        return Form.BASE in last.form
    is_finite = last.form is Form.THIRD_PERSON or (Form.BASE in last.form and before.plural)
    is_verb = is_announced or last.tag is Tag.VERB or last.lemma in SURE_VERBS
    return is_finite and is_verb and last.lemma not in LINKING_VERBS


def _announcement_start(sentence: Tokens, colon: int, count: int) -> int:
    """Where 'the following formats' or 'three formats' begins; `colon` if there is none."""
    for start in range(max(colon - 4, 0), colon):
        is_counted = sentence[start].tag is Tag.NUMBER and count > 1
        is_pointer = sentence.words(start, 2) == "the following" or sentence[start].word == "these"
        if is_counted or is_pointer:
            phrase = noun_phrase(sentence, start)
            is_plural = phrase and phrase.end == colon and phrase.head.plural
            if is_plural or sentence.words(start, 3) == "the following :":
                return start
    return colon


def _is_thing(item: list[Token]) -> bool:
    phrase = noun_phrase(Tokens(item), 0)
    is_whole = phrase is not None and phrase.end == len(item) <= _LONGEST_ITEM
    return is_whole and item[0].tag is not Tag.VERB
