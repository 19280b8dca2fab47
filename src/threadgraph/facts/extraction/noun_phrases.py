"""Noun phrases, alone and in lists."""

import re
from collections.abc import Callable
from itertools import dropwhile
from typing import NamedTuple

from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import EDGE, Token, Tokens, spelling
from threadgraph.facts.extraction.vocabulary import (
    ARTICLES,
    IDIOMS,
    MONTHS,
    SURE_VERBS,
    TECHNICAL_VERBS,
    TIME_UNITS,
    WEEKDAYS,
    phrases,
    words,
)

_CONTENT = (Tag.NAME, Tag.NOUN, Tag.NUMBER, Tag.ADJECTIVE, Tag.VERB)
_NOMINAL = (Tag.NAME, Tag.NOUN, Tag.NUMBER)
_APPROXIMATIONS = phrases(
    """about, around, roughly, approximately, nearly, almost, over, under, only, exactly, up to,
    at least, at most, more than, less than, fewer than"""
)
_DROPPED_DETERMINERS = ARTICLES | {"our", "both"}
_DEGREES = words("most more less least very fully highly")
_OPEN_BOUNDS = phrases("or later, or newer, or higher, or above, or more, and above, and later")
_TIME_POINTERS = words("last next this that following previous same")
_TIME_OFFSETS = words("later ago earlier")
_TRAILING = words("worldwide nationwide overnight overseas")
_DIMENSIONS = words("tall long wide deep high old")
_SHARES = phrases("each of, all of, both of, one of, most of, many of, some of, much of")
_YEAR = re.compile(r"(?:1\d|20)\d\d(?:s|[-/–]\d\d){0,2}")
_ADJECTIVE_ENDING = re.compile(r"(?:ical|ional|ural|ern)$(?<!pattern)(?<!concern)")
_LONGEST_RUN = 8
_LONGEST_LIST = 12
OF = frozenset({"of", "per"})


class Phrase(NamedTuple):
    tokens: Tokens
    """Its tokens include any determiner."""
    head: Token
    end: int
    """The index after it in the tokens that it was read from."""

    @property
    def determiner(self) -> str:
        return self.tokens[0].word if self.tokens[0].tag is Tag.DETERMINER else ""

    @property
    def text(self) -> str:
        return spelling(list(dropwhile(lambda t: t.word in _DROPPED_DETERMINERS, self.tokens)))

    @property
    def is_named(self) -> bool:
        return any(token.tag is Tag.NAME for token in self.tokens)

    @property
    def is_proper(self) -> bool:
        """It is a name as a whole, even one that opens a sentence and is also a word: 'Vault'."""
        is_lone_capital = (
            len(self.tokens) == 1 and self.head.text.istitle() and not self.head.plural
        )
        return not self.determiner and (self.head.tag is Tag.NAME or is_lone_capital)


def noun_phrase(tokens: Tokens, start: int, attach: frozenset[str] = OF) -> Phrase | None:
    """The phrase at `start`, with the phrases that follow it after a preposition in `attach`."""
    phrase = _simple_phrase(tokens, start)
    if phrase is None:
        return None
    end = phrase.end
    while tokens.at(end).word in attach and not starts_infinitive(tokens, end):
        attached = _simple_phrase(tokens, end + 1)
        if attached is None or starts_idiom(tokens, end):
            break
        end = attached.end
    return Phrase(tokens.between(start, end), phrase.head, end)


def with_restriction(tokens: Tokens, phrase: Phrase) -> Phrase | None:
    """The phrase with the short clause that narrows it: 'jobs that fail', 'files sent by bots'."""
    index = phrase.end
    first = tokens.at(index)
    if first.word in ("that", "which", "who"):
        index += 1 + (tokens.at(index + 1).word in ("is", "are"))
        is_verb = tokens.at(index).tag is Tag.VERB or tokens.at(index).lemma in TECHNICAL_VERBS
    else:
        is_linked = tokens.at(index + 1).tag is Tag.PREPOSITION
        is_verb = is_linked and (Form.PARTICIPLE in first.form or first.tag is Tag.ADJECTIVE)
    if not is_verb or starts_infinitive(tokens, index + 1):
        return None
    index += 1
    if index < len(tokens):
        rest = noun_phrase(tokens, index + (tokens[index].tag is Tag.PREPOSITION))
        if rest is None:
            return None
        index = rest.end
    return Phrase(tokens.between(phrase.end - len(phrase.tokens), index), phrase.head, index)


def noun_phrase_list(
    tokens: Tokens,
    start: int,
    attach: frozenset[str] = OF,
    ends_list: Callable[[int], bool] = lambda _: False,
) -> list[Phrase]:
    """Reads 'A', 'A and B' or 'A, B and C'. Commas without a closing conjunction make no list."""
    found: list[Phrase] = []
    while len(found) < _LONGEST_LIST and (phrase := noun_phrase(tokens, start, attach)):
        found.append(phrase)
        if len(found) > 1 and tokens[start - 1].tag is Tag.CONJUNCTION:
            return found
        if tokens.words(phrase.end, 3) == "as well as":
            further = noun_phrase(tokens, phrase.end + 3, attach)
            return [*found, further] if further else found[:1]
        start = phrase.end + (tokens.at(phrase.end).word == ",")
        start += tokens.at(start).tag is Tag.CONJUNCTION
        # ', drawing complaints' and 'and continue to run' go on with a verb, not with the list.
        first = tokens.at(start)
        is_action = (
            first.form is Form.GERUND
            and tokens[start - 1].word == ","
            and phrase.head.form is not Form.GERUND
        )
        is_action |= first.tag is Tag.VERB and starts_infinitive(tokens, start + 1)
        is_action |= bool(first.form) and tokens.at(start + 1).tag in (Tag.DETERMINER, Tag.PRONOUN)
        if start == phrase.end or is_action or ends_list(start):
            break
    return found[:1]


def is_date(phrase: Phrase) -> bool:
    """Whether it is a date, such as '2019', 'late March' or 'May 4, 2024'."""
    tokens = phrase.tokens
    dated = [bool(_YEAR.fullmatch(t.text)) or t.text.lower().rstrip(".") in MONTHS for t in tokens]
    return any(dated) and all(
        is_dated or t.tag in (Tag.NUMBER, Tag.ADJECTIVE) or t.word in (",", "the")
        for t, is_dated in zip(tokens, dated, strict=True)
    )


def time_phrase_end(tokens: Tokens, index: int) -> int:
    """The index after 'last week', 'the following year' or 'two days later'; else 0."""
    index += tokens.at(index).word == "the"
    first, unit = tokens.at(index), tokens.at(index + 1)
    if first.word in ("last", "next", "this") and unit.text.lower() in WEEKDAYS | MONTHS:
        return index + 2
    if unit.word.removesuffix("s") not in TIME_UNITS:
        return 0
    if first.word in _TIME_POINTERS:
        return index + 2
    is_count = first.tag is Tag.NUMBER or first.word in ("a", "an", "several")
    return index + 3 if is_count and tokens.at(index + 2).word in _TIME_OFFSETS else 0


def starts_idiom(tokens: Tokens, index: int) -> bool:
    return tokens.words(index, 2) in IDIOMS


def starts_infinitive(tokens: Tokens, index: int) -> bool:
    verb, following = tokens.at(index + 1), tokens.at(index + 2)
    if tokens.at(index).word != "to":
        return False
    if verb.tag in (Tag.AUXILIARY, Tag.ADVERB):
        return True
    takes_object = following.tag in (Tag.DETERMINER, Tag.PRONOUN, *_CONTENT)
    return Form.BASE in verb.form and (verb.tag is Tag.VERB or takes_object)


def _simple_phrase(tokens: Tokens, start: int) -> Phrase | None:
    first = start
    for length in (2, 1):
        amount = tokens.at(start + length)
        is_share = tokens.at(start).word in ("almost", "nearly") and amount.word in ("all", "every")
        is_amount = amount.tag is Tag.NUMBER or is_share
        if is_amount and tokens.words(start, length) in _APPROXIMATIONS:
            first += length
            break
    first += 2 if tokens.words(first, 2) in _SHARES else 0
    first += tokens.at(first).word in ("all", "both") and tokens.at(first + 1).tag is Tag.DETERMINER
    first += tokens.at(first).tag is Tag.DETERMINER
    end = first
    while _continues_run(tokens, first, end):
        end += 1
        if end - first > _LONGEST_RUN:
            return None
    while end > first and not _can_be_head(tokens, end - 1, end - 1 == first > start):
        end -= 1
    if end == first:
        return None
    head = tokens[end - 1]
    is_day = head.tag is Tag.NUMBER and tokens.at(end - 2).text.lower() in MONTHS
    has_year = is_day and tokens.at(end).word == "," and _YEAR.fullmatch(tokens.at(end + 1).text)
    is_version = any(letter.isdigit() for letter in spelling(tokens[first:end]))
    if has_year or (is_version and tokens.words(end, 2) in _OPEN_BOUNDS):
        end += 2
    elif tokens[first].tag is Tag.NUMBER:
        # '200 requests a second', '2 km long'
        unit = tokens.at(end + 1).word
        is_rate = tokens.at(end).word in ("a", "an") and (unit in TIME_UNITS or unit == "share")
        end += 2 if is_rate and not time_phrase_end(tokens, end) else 0
        end += tokens.at(end).word in _DIMENSIONS
    return Phrase(tokens.between(start, end), head, end)


def _continues_run(tokens: Tokens, first: int, index: int) -> bool:
    token, following = tokens.at(index), tokens.at(index + 1)
    previous = tokens.at(index - 1)
    if index == first or previous.tag is Tag.POSSESSIVE:
        is_determined = previous.tag in (Tag.DETERMINER, Tag.POSSESSIVE)
        is_degree = token.word.endswith("ly") or token.word in ("then", "now", "further")
        is_modifier = token.word in _DEGREES or (is_determined and is_degree)
        return token.tag in _CONTENT or (is_modifier and following.tag in _CONTENT)
    if token.tag is Tag.POSSESSIVE:
        return True
    if token.word in (",", "and"):
        is_pair = _is_quality(previous) and _is_quality(following)
        return is_pair and tokens.at(index + 2).tag in _CONTENT
    if token.tag not in _CONTENT or starts_idiom(tokens, index):
        return False
    if previous.tag in _NOMINAL and (token.word in _TRAILING or time_phrase_end(tokens, index)):
        return False
    if previous.tag not in _NOMINAL and previous.form is not Form.BASE:
        return True
    if token.form is Form.GERUND:
        # 'rate limiting' is a noun; 'a job calling the API' is a noun and a clause.
        takes_object = following.tag in (Tag.DETERMINER, Tag.NAME, Tag.NUMBER, Tag.PRONOUN)
        is_linked = following.tag is Tag.PREPOSITION and token.tag is Tag.VERB
        return not (takes_object or is_linked or previous.plural or token.lemma in SURE_VERBS)
    if token.tag is Tag.VERB and Form.BASE not in token.form:
        is_plural_noun = token.form is Form.THIRD_PERSON and token.lemma not in SURE_VERBS
        return (
            is_plural_noun
            and token.lemma != "get"
            and following.tag not in (Tag.DETERMINER, *_CONTENT)
        )
    # Nouns before the head are singular as a rule, so a plural and a verb are a clause.
    return not (previous.plural and token.tag is Tag.VERB)


def _is_quality(token: Token) -> bool:
    return token.tag is Tag.ADJECTIVE or bool(_ADJECTIVE_ENDING.search(token.word))


def _can_be_head(tokens: Tokens, index: int, follows_determiner: bool) -> bool:
    token = tokens[index]
    if token.tag is Tag.VERB:
        return bool(token.form & (Form.BASE | Form.THIRD_PERSON | Form.GERUND))
    if token.tag is Tag.ADJECTIVE:
        # 'a single', 'the executive': an article needs a noun, whatever the lexicon says.
        following = tokens.at(index + 1)
        is_last = following is EDGE or following.tag in (Tag.AUXILIARY, Tag.PREPOSITION)
        is_noun = follows_determiner and (Form.BASE in token.form or is_last)
        return token.form is Form.GERUND or is_noun
    return token.tag in _NOMINAL
