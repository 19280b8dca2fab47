"""A paragraph's tokens as sentences, and a sentence as the stretches that it asserts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from threadgraph.facts.extraction.hedges import casts_doubt, introduces_tentative, is_hedged
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Token, Tokens
from threadgraph.facts.extraction.vocabulary import BE, DO, HAVE, MODALS, words

_ENDINGS = words(". ! ? | ... 。")
_SEPARATORS = words("; : — – - -- ->")
_CONNECTIVES = words("but because so whereas although though while")
_UNFINISHED = (Tag.DETERMINER, Tag.PREPOSITION, Tag.CONJUNCTION, Tag.AUXILIARY, Tag.SUBORDINATOR)
_DECISION_LABELS = words("decision decided resolution agreed")
_PAST_READINGS = {
    "when": ("while", Tag.SUBORDINATOR),
    "soon": ("then", Tag.ADVERB),
    "eventually": ("then", Tag.ADVERB),
}
_PAST = words("was were had did")
_PRESENT = (BE | HAVE | DO | MODALS) - _PAST - {"be", "been", "being"}
_WRAPPED_LINE = 60
_LONGEST_STRETCH = 70


class Stretch(NamedTuple):
    """Roughly one clause, or several joined by 'and'."""

    tokens: Tokens
    after: str
    """The separator or connective before it; empty at the start of a sentence."""
    is_decision: bool


def split_sentences(tokens: list[Token]) -> Iterator[Tokens]:
    tokens = _without_asides(tokens)
    sentence = Tokens()
    line_start = tokens[0].start if tokens else 0
    for index, token in enumerate(tokens):
        if "\n" in token.gap or "\r" in token.gap:
            if sentence and _line_ends_sentence(sentence[-1], token, line_start):
                yield sentence
                sentence = Tokens()
            line_start = token.start
        sentence.append(token)
        is_followed_by_space = index + 1 == len(tokens) or tokens[index + 1].gap
        ends_quotation = token.tag is Tag.OTHER and token.text[-2:] in ('."', ".”", '?"')
        if (token.word in _ENDINGS and is_followed_by_space) or ends_quotation:
            yield sentence
            sentence = Tokens()
    if sentence:
        yield sentence


def asserted_stretches(sentence: Tokens) -> Iterator[Stretch]:
    """Yields what a sentence asserts: no question, and nothing after a doubt or tentative label."""
    if any(token.word == "?" for token in sentence[-2:]):
        return
    after, is_decision = "", False
    for tokens, separator in _split(_with_past_time(sentence)):
        label = _as_label(tokens, separator)
        if introduces_tentative(label) or is_hedged(tokens):
            return
        # An arrow usually links values ('1.2 -> 1.3'); only a fresh sentence may follow it.
        follows_value = after == "->" and not tokens.at(0).text[:1].isupper()
        if 1 < len(tokens) <= _LONGEST_STRETCH and separator != "->" and not follows_value:
            yield Stretch(tokens, after, is_decision)
        after = separator
        is_decision = len(label) <= 2 and any(token.word in _DECISION_LABELS for token in label)


def _with_past_time(sentence: Tokens) -> Tokens:
    """In a sentence about the past, 'when' is not a condition and 'soon' is not a plan."""
    if all(token.word not in _PAST_READINGS for token in sentence):
        return sentence
    verbs = [token for token in sentence if token.tag in (Tag.VERB, Tag.AUXILIARY)]
    is_present = any(t.form is Form.THIRD_PERSON or t.word in _PRESENT for t in verbs)
    clauses = 1 + sum(token.word == "when" for token in sentence)
    if is_present or sum(Form.PAST in t.form or t.word in _PAST for t in verbs) < clauses:
        return sentence
    retold = Tokens(sentence)
    for index, token in enumerate(sentence):
        if reading := _PAST_READINGS.get(token.word):
            retold[index] = replace(token, word=reading[0], tag=reading[1])
    return retold


def _as_label(tokens: Tokens, separator: str) -> list[Token]:
    if len(tokens) <= 3 and separator in _SEPARATORS and separator not in (";", "->"):
        # In a label, capitals are style and do not mark a name: 'Next Steps:'.
        return [replace(token, word=token.text.lower()) for token in tokens]
    return tokens if separator == ":" else []


def _split(sentence: Tokens) -> Iterator[tuple[Tokens, str]]:
    tokens = Tokens()
    for index, token in enumerate(sentence):
        is_spaced = token.word in ";:—" or bool(token.gap)
        following = sentence.at(index + 1).word
        is_connective = token.word in _CONNECTIVES and following not in ("of", "far")
        if is_connective or (token.word in _SEPARATORS and is_spaced):
            after_comma = tokens.at(len(tokens) - 1).word == ","
            yield (tokens.between(0, -1) if after_comma else tokens), token.word
            # Without a comma, or with 'that', 'so' gives an aim rather than a result.
            is_aim = following == "that" or (tokens and not after_comma)
            if token.word == "so" and is_aim:
                return
            tokens = Tokens()
        elif token.word not in _ENDINGS or index < len(sentence) - 1:
            tokens.append(token)
    yield tokens, ""


def _without_asides(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    openings: list[int] = []
    for token in tokens:
        if token.word in ("(", "["):
            openings.append(len(kept))
        if token.word in (")", "]") and openings:
            opening = openings.pop()
            aside = kept[opening + 1 :]
            del kept[opening:]
            if kept:
                # '[Sidekiq]' is a link, without which the sentence lacks a word.
                is_a_link = token.word == "]" and any(t.text.istitle() for t in aside[:1])
                kept[-1].doubted |= is_a_link or casts_doubt(aside)
        else:
            kept.append(token)
    return kept


def _line_ends_sentence(last: Token, first: Token, line_start: int) -> bool:
    """Notes put one statement on each line about as often as they wrap one over several."""
    if first.tag in (Tag.DETERMINER, Tag.PRONOUN) and first.text[0].isupper():
        return last.word != ":"
    if last.tag in _UNFINISHED or last.word in (",", ":", "not"):
        return False
    if last.tag is Tag.VERB and last.form is Form.THIRD_PERSON:
        return False
    if first.text.islower() and first.tag in (*_UNFINISHED[1:], Tag.VERB):
        return False
    is_new_sentence = first.text[:1].isupper() and first.tag is not Tag.NAME
    return is_new_sentence or last.end - line_start < _WRAPPED_LINE
