"""What may stand before a clause's subject: 'After the upgrade,', 'FYI,', 'Note that'."""

from threadgraph.facts.extraction.noun_phrases import time_phrase_end
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Token, Tokens
from threadgraph.facts.extraction.vocabulary import TIME_UNITS, phrases, words

_LONGEST_PREAMBLE = 14
_MOST_PREAMBLES = 3
_INTERJECTIONS = words("fyi btw nb ok okay yes no well thanks heads-up update reminder and")
_LEAD_INS = phrases(
    """note that, remember that, turns out, turns out that, it turns out, it turns out that,
    we found that, i found that, we confirmed that, i confirmed that, confirmed that,
    we verified that, verified that, we learned that, learned that, found that, right now,
    as of today, heads up, going forward, moving forward, last week, last month, last year"""
)
# After these, the main clause holds only in a situation that the triple would lose.
_LIMITING = words(
    """without before previously originally formerly initially earlier per not never sometimes
    rarely occasionally only"""
)
_TIMES = TIME_UNITS | {"time"}
_TIME_OFFSETS = words("later ago")


def clause_start(tokens: Tokens) -> int | None:
    """The index after any preambles; None if one of them limits the clause."""
    start = 0
    for _ in range(_MOST_PREAMBLES):
        if _is_limiting(tokens, start):
            return None
        end = _preamble_end(tokens, start)
        if end == start:
            break
        start = end + (tokens.at(end).word == ",")
    return start


def _is_limiting(tokens: Tokens, start: int) -> bool:
    first, pair = tokens.at(start), tokens.words(start, 2)
    is_earlier_state = first.text.lower().startswith("pre-") and tokens.at(start + 1).word == ","
    is_limit = first.word in _LIMITING and pair != "earlier this"
    return is_limit or is_earlier_state or pair == "with no"


def _preamble_end(tokens: Tokens, start: int) -> int:
    first, second = tokens.at(start), tokens.at(start + 1)
    for length in (4, 3, 2):
        is_choice = tokens.at(start + length).word == "with"  # 'Moving forward with X'
        if tokens.words(start, length) in _LEAD_INS and not is_choice:
            return start + length
    if first.is_symbol or first.word == "and":
        return start + 1
    if first.text.lower() in _INTERJECTIONS and second.word == ",":
        return start + 1
    is_amount = first.word in ("almost", "nearly")
    if first.tag is Tag.ADVERB and second.tag is not Tag.VERB and not is_amount:
        return start + 1
    if (end := time_phrase_end(tokens, start)) and _opens_subject(tokens.at(end)):
        return end
    if second.plural or tokens.at(start + 2).word in _TIME_OFFSETS:
        offsets = (i for i in (start + 2, start + 3) if tokens.at(i).word in _TIME_OFFSETS)
        if offset := next(offsets, 0):
            return offset + 1
    if first.tag is Tag.PREPOSITION or tokens.words(start, 2) in ("because of", "due to"):
        return _prepositional_end(tokens, start)
    return _adverbial_end(tokens, start)


def _opens_subject(token: Token) -> bool:
    return token.tag in (Tag.DETERMINER, Tag.NAME, Tag.PRONOUN)


def _adverbial_end(tokens: Tokens, start: int) -> int:
    """The index after an opening such as 'Written in Go,' or 'That night,'; else `start`."""
    last = min(len(tokens), start + _LONGEST_PREAMBLE)
    comma = next((i for i in range(start + 1, last) if tokens[i].word == ","), start)
    first, second = tokens.at(start), tokens.at(start + 1)
    is_participle = Form.PARTICIPLE in first.form and second.tag is Tag.PREPOSITION
    is_gerund = first.form is Form.GERUND and second.tag in (Tag.DETERMINER, Tag.PREPOSITION)
    is_time = comma - start <= 4 and tokens.at(comma - 1).word in _TIMES
    has_verb = any(token.tag is Tag.AUXILIARY for token in tokens[start:comma])
    return comma if (is_participle or is_gerund or is_time) and not has_verb else start


def _prepositional_end(tokens: Tokens, start: int) -> int:
    for index in range(start + 2, min(len(tokens), start + _LONGEST_PREAMBLE)):
        token, previous = tokens[index], tokens[index - 1]
        is_in_date = previous.tag is tokens.at(index + 1).tag is Tag.NUMBER and index > start + 2
        if token.word == "," and not is_in_date:
            return index
        # Without a comma, the subject shows by its article or by following a number.
        is_complete = (
            previous.tag in (Tag.NOUN, Tag.NAME, Tag.NUMBER)
            and previous.form is not Form.THIRD_PERSON
        )
        is_subject = token.word in ("the", "a", "an", "we") or (
            previous.tag is Tag.NUMBER and token.tag is Tag.NAME
        )
        if is_complete and is_subject and all(t.word != "," for t in tokens[index : index + 4]):
            return index
    return start
