"""Parts of speech: TextBlob's lexicon tagger, corrected for engineering prose."""

import re
from collections.abc import Callable, Mapping
from enum import Enum, Flag, auto
from functools import cache, lru_cache
from typing import NamedTuple

from threadgraph.facts.extraction import vocabulary
from threadgraph.facts.extraction.inflection import (
    IRREGULAR_PARTICIPLE,
    IRREGULAR_PAST,
    possible_bases,
)


class Tag(Enum):
    NAME = auto()
    NOUN = auto()
    NUMBER = auto()
    ADJECTIVE = auto()
    VERB = auto()
    ADVERB = auto()
    AUXILIARY = auto()
    DETERMINER = auto()
    PRONOUN = auto()
    PREPOSITION = auto()
    CONJUNCTION = auto()
    SUBORDINATOR = auto()
    POSSESSIVE = auto()
    OTHER = auto()


class Form(Flag):
    """The verb forms that a word could be, whatever its likeliest tag."""

    NONE = 0
    BASE = auto()
    THIRD_PERSON = auto()
    PAST = auto()
    PARTICIPLE = auto()
    GERUND = auto()


class Tagged(NamedTuple):
    tag: Tag
    form: Form = Form.NONE
    lemma: str = ""
    plural: bool = False
    is_jargon: bool = False
    """The lexicon lacks it, so it is a term or a name in lower case."""


_CLOSED_CLASSES = {
    word: tag
    for tag, members in (
        (Tag.NOUN, vocabulary.NOUNS - vocabulary.TECHNICAL_VERBS),
        (Tag.ADVERB, vocabulary.ADVERBS | vocabulary.NEGATIONS),
        (Tag.ADJECTIVE, vocabulary.FREQUENCIES | {"fast"}),
        (Tag.NUMBER, vocabulary.NUMBERS),
        (Tag.DETERMINER, vocabulary.DETERMINERS),
        (Tag.PRONOUN, vocabulary.PRONOUNS),
        (Tag.PREPOSITION, vocabulary.PREPOSITIONS),
        (Tag.CONJUNCTION, vocabulary.CONJUNCTIONS),
        (Tag.SUBORDINATOR, vocabulary.SUBORDINATORS),
        (Tag.AUXILIARY, vocabulary.BE | vocabulary.HAVE | vocabulary.DO | vocabulary.MODALS),
    )
    for word in members
}
_PENN_TAGS = {"NN": Tag.NOUN, "JJ": Tag.ADJECTIVE, "VB": Tag.VERB, "RB": Tag.ADVERB}
_PENN_TAGS |= {"CD": Tag.NUMBER, "IN": Tag.PREPOSITION, "UH": Tag.OTHER}
_QUANTITY = re.compile(r"[~$€£<>+-]? ?\d[\d.,:/–-]* ?[a-zA-Z%+]{0,3}")
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


@lru_cache(maxsize=50_000)
def read_word(text: str, opens_clause: bool) -> Tagged:
    """A word's likeliest reading. A capital marks a name, except where a clause opens."""
    lower = text.lower()
    if _QUANTITY.fullmatch(text):
        return Tagged(Tag.NUMBER)
    if not _PLAIN_WORD.fullmatch(text):
        return Tagged(Tag.NAME)
    if text == lower or text == "I" or (text.isupper() and lower in vocabulary.NEGATIONS):
        return _read_common_word(lower)
    if not text.istitle() and text[1:] != lower[1:]:
        return Tagged(Tag.NAME, plural=text.endswith("s") and text[:-1].isupper())
    if lower in ("the", "we", "it", "our", "all", "this", "these", "each") or (
        opens_clause and _is_common_word(text)
    ):
        return _read_common_word(lower)
    return Tagged(Tag.NAME)


def _is_common_word(capitalised: str) -> bool:
    lower = capitalised.lower()
    if lower in _CLOSED_CLASSES or _verb_forms(lower)[1] in vocabulary.TECHNICAL_VERBS:
        return True
    return not _lexicon().get(lower.rpartition("-")[2], "NNP").startswith("NNP")


def _read_common_word(word: str) -> Tagged:
    if word in _CLOSED_CLASSES:
        return Tagged(_CLOSED_CLASSES[word])
    form, lemma = _verb_forms(word)
    penn = _tagger()([word])[0][1]
    tag = Tag.ADJECTIVE if penn == "RBR" else _PENN_TAGS.get(penn[:2], Tag.NOUN)
    if tag is Tag.ADVERB and form is Form.THIRD_PERSON:  # 'forwards'
        tag = Tag.VERB
    if tag is Tag.VERB and not form:
        tag = Tag.ADJECTIVE if word.endswith("ed") else Tag.NOUN
    if "-" in word and word not in _lexicon() and not form:
        tag = Tag.ADJECTIVE if word.endswith(("ed", "ly", "safe", "free", "able")) else Tag.NOUN
    # The lexicon has one tag a word; 'keys' shows that the adjective 'key' is a noun too.
    has_plural = penn == "JJ" and _lexicon().get(word + "s") == "NNS"
    has_plural &= word != "other" and not word.endswith("ic")
    if word in vocabulary.NOUNS or has_plural:
        tag = Tag.NOUN
    plural = word.endswith("s") and not word.endswith(("ss", "us", "is", "species", "series"))
    is_jargon = tag is Tag.NOUN and not form and "-" not in word and word not in _lexicon()
    if is_jargon and plural and (bases := possible_bases(word, "s")):
        # Any unknown noun may be used as a verb: 'the worker acks the message'.
        form, lemma = Form.THIRD_PERSON, bases[-1] if word.endswith("ies") else bases[0]
    plural = plural or word in ("people", "children", "men", "women")
    return Tagged(tag, form, lemma, plural, is_jargon)


def _verb_forms(word: str) -> tuple[Form, str]:
    form = Form.BASE if _is_verb(word) else Form.NONE
    if word in IRREGULAR_PAST or word in IRREGULAR_PARTICIPLE:
        lemma = IRREGULAR_PAST.get(word) or IRREGULAR_PARTICIPLE[word]
        form = form if lemma == word else Form.NONE
        form |= Form.PAST if word in IRREGULAR_PAST else Form.NONE
        return form | (Form.PARTICIPLE if word in IRREGULAR_PARTICIPLE else Form.NONE), lemma
    if word in vocabulary.TECHNICAL_VERBS:
        return form, word
    suffixes = (("s", Form.THIRD_PERSON), ("ed", Form.PAST | Form.PARTICIPLE), ("ing", Form.GERUND))
    for suffix, inflected in suffixes:
        if word.endswith(suffix):
            bases = [base for base in possible_bases(word, suffix) if _is_verb(base)]
            if bases:
                return inflected, min(bases, key=lambda b: b not in vocabulary.TECHNICAL_VERBS)
    if _lexicon().get(word) in ("VBD", "VBN"):
        either = Form.PAST | Form.PARTICIPLE if word.endswith("ed") else Form.NONE
        return either | (Form.PAST if _lexicon()[word] == "VBD" else Form.PARTICIPLE), word
    if not form and word.endswith("ed") and len(word) > 5 and word.isalpha():
        # Engineers make verbs freely: 'ported', 'backfilled'.
        bases = possible_bases(word, "ed")
        if _lexicon().get(word, "VBN") == "VBN" or any(base in _lexicon() for base in bases):
            return Form.PAST | Form.PARTICIPLE, next((b for b in bases if b in _lexicon()), word)
    return form, word if form else ""


def _is_verb(base: str) -> bool:
    """The lexicon has one tag a word, so a noun shows that it is a verb too by its past form."""
    base = base.removeprefix("re-").removeprefix("auto-")
    lexicon = _lexicon()
    if base in vocabulary.TECHNICAL_VERBS or lexicon.get(base) in ("VB", "VBP"):
        return True
    if len(base) > 5 and base.endswith(("ify", "ize")):
        return True
    if len(base) < 3 or base not in lexicon:
        return False
    pasts = (base.removesuffix("e") + "ed", base + base[-1] + "ed", base.removesuffix("y") + "ied")
    return base in IRREGULAR_PAST.values() or any(lexicon.get(p) in ("VBD", "VBN") for p in pasts)


# TextBlob imports NLTK, which takes half a second, so it waits until there is text to read.
@cache
def _lexicon() -> Mapping[str, str]:
    from textblob.en import lexicon

    return dict(lexicon.items())


@cache
def _tagger() -> Callable[[list[str]], list[list[str]]]:
    from textblob.en import parser

    find_tags: Callable[[list[str]], list[list[str]]] = parser.find_tags
    return find_tags
