"""The terms that search matches.

Case and accents are folded and English is stemmed. `getUserName` and `src/app.py` give their parts
and also themselves, so an exact identifier outranks its parts. Scripts written without spaces give
each character and each pair. `re-index` also gives `reindex`, and a hash its short form.
"""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import chain

import Stemmer

from threadgraph.values import patterns

VERSION = 3
"""Raise this with any change to the rules here, so that older indexes are rebuilt."""

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTERS = rf"[\w{_MARKS}{_UNSPACED}]+"
_WORD = patterns.lazy(rf"{_LETTERS}(?:(?:[-./\\'’]|::?){_LETTERS})*(?:\+\+|#(?!\w))?")
_UNSPACED_RUN = patterns.lazy(f"([{_UNSPACED}]+)")
_ACCENTS = patterns.lazy("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i"}
)
_CAMEL_JOINT = patterns.lazy(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CONTRACTION = patterns.lazy(r"(?:n['’]t|['’](?:s|d|m|re|ve|ll))$", re.IGNORECASE)
_PATH_JOINT, _NAME_JOINT = patterns.lazy(r"[/\\:]"), patterns.lazy(r"[-./\\:]")
_PIECE_JOINT = patterns.lazy(r"[-./\\:_+#'’]")
_LONGEST_WORD = 200
# Most text is ordinary words, which these two let skip the other rules.
_PLAIN = patterns.lazy(rf"[(\"]?([A-Za-z][a-z]{{0,{_LONGEST_WORD - 1}}})[)\".,:;?!]*")
_ONE_PART = patterns.lazy(r"[A-Z]?[a-z0-9]+|[A-Z]+[0-9]*")
_MOST_CACHED = 1 << 13
_RESPELT = patterns.lazy(
    r"(?<![\w.])[vV](?=\d+\.\d)|(?<![\w.,])\d{1,3}(?:[,_]\d{3})+(?![\d,]\d|\w)"
)
_HASH = patterns.lazy(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,64}")
_SHORT_HASH = 7
_HYPHENATED = patterns.lazy(r"[A-Za-z][a-z]*-[a-z]+")
# The article, "and" and short prepositions are written as part of the next word.
_ARABIC_PREFIX = patterns.lazy("[وف]?(?:[بك]?ال|لل)|[وفبلك]")
_HEBREW_PREFIX = patterns.lazy("ו?(?:כ?ש)?[בכלמ]?ה?")
_SHORTEST_BARE = 3

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being both but by can
    could did do does doing during each for from had has have having he her here hers him his how i
    if in into is it its just may me might more most must my no nor not of on once only or other our
    ours over same shall she should so some such than that the their theirs them then there these
    they this those through to too under until up very was we were what when where which while who
    whom whose why will with would you your yours ca wo""".split()
)
_STOP_MARK = "~"
_EXACT_MARK = "="
# The stemmer only strips endings. Forms that are also common words (left, saw, bit) stay out.
_IRREGULAR = {
    form: forms.split()[0]
    for forms in """become became, begin began begun, break broke broken, bring brought,
    build built, buy bought, catch caught, child children, choose chose chosen, come came,
    draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feel felt, find found,
    fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
    go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
    index indices, keep kept, know knew known, lose lost, make made, mean meant, meet met,
    override overrode overridden, overwrite overwrote overwritten, pay paid, rebuild rebuilt,
    rewrite rewrote rewritten, run ran, say said, see seen, sell sold, send sent, show shown,
    speak spoke spoken, spend spent, take took taken, teach taught, tell told, think thought,
    throw threw thrown, understand understood, win won, write wrote written""".split(",")
    for form in forms.split()[1:]
}
_stemmers = threading.local()


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def terms(text: str) -> list[str]:
    return list(chain.from_iterable(map(token_terms, text.split())))


def has_any(text: str, wanted: set[str]) -> bool:
    return not wanted.isdisjoint(chain.from_iterable(map(token_terms, text.split())))


@lru_cache(maxsize=1 << 17)
def token_terms(token: str) -> tuple[str, ...]:
    """The terms of a run of text without spaces. Most runs recur, so this is mostly a look-up."""
    if plain := _PLAIN.fullmatch(token):
        return (_stem(plain[1]),)
    return tuple(chain.from_iterable(map(_word_terms, words(respelt(token)))))


def respelt(text: str) -> str:
    """The text with plain numbers: v3.8 becomes 3.8, and 25,000 becomes 25000."""
    return _RESPELT.sub(lambda found: "".join(filter(str.isdecimal, found[0])), text)


def query_terms(text: str) -> list[str]:
    """A query's terms, each once, without stop words unless there is nothing else."""
    found = list(dict.fromkeys(terms(text)))
    return [term for term in found if not is_stop(term)] or found


def is_a_past_form(word: str) -> bool:
    return word.endswith("ed") or word in _IRREGULAR


def is_stop(term: str) -> bool:
    return term.startswith(_STOP_MARK)


def is_exact(term: str) -> bool:
    return term.startswith(_EXACT_MARK)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS).replace("’", "'")


def identifier_term(word: str) -> str | None:
    """The term that only this identifier has, in any case. None for an ordinary word."""
    if _HASH.fullmatch(word.lower()):
        return _EXACT_MARK + word[:_SHORT_HASH].lower()
    if _HYPHENATED.fullmatch(word):
        return _stem(word.replace("-", ""))
    if _exact_term(word := respelt(word)) is None:
        return None
    return _exact_term(fold(word)) or _stem(_CONTRACTION.sub("", word))


@lru_cache(maxsize=_MOST_CACHED)
def _exact_term(word: str) -> str | None:
    if _ONE_PART.fullmatch(word):
        return None
    whole = fold(_CONTRACTION.sub("", word)).replace("\\", "/")
    is_compound = len(_parts(word)) > 1 or whole.endswith(("+", "#"))
    return _EXACT_MARK + whole if is_compound and not _UNSPACED_RUN.search(word) else None


@lru_cache(maxsize=_MOST_CACHED)
def _word_terms(word: str) -> tuple[str, ...]:
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word)
        if len(runs := _UNSPACED_RUN.split(word)) > 1:
            spaced = [term for run in runs[::2] for term in terms(run)]
            pairs = [run[at : at + 2] for run in runs[1::2] for at in range(len(run) - 1)]
            return (*spaced, *pairs, *"".join(runs[1::2]))
    if len(word) > _LONGEST_WORD:
        return tuple(_stem(part[:_LONGEST_WORD]) for part in _parts(word))
    if _HASH.fullmatch(word.lower()):
        return word.lower(), _EXACT_MARK + word[:_SHORT_HASH].lower()
    if _ONE_PART.fullmatch(word):
        return (_stem(word),)
    found = [*map(_stem, _parts(word))]
    if _HYPHENATED.fullmatch(word):
        return (*found, _stem(word.replace("-", "")))
    found += [] if word.isascii() else _without_prefixes(fold(word))
    names = [*_PATH_JOINT.split(word), *_NAME_JOINT.split(word)]
    # `GraphQL` must also match `graphql`, and `src/main.py` must match `main.py`.
    whole_names = [_stem(piece) for piece in _pieces(word) if _CAMEL_JOINT.search(piece)]
    wholes = map(_exact_term, dict.fromkeys([word, *names]))
    return (*found, *whole_names, *dict.fromkeys(filter(None, wholes)))


def _without_prefixes(word: str) -> list[str]:
    """The word without each Arabic or Hebrew prefix that it may have. All readings count."""
    ends = range(1, min(len(word) - _SHORTEST_BARE, 5) + 1)
    return [
        word[end:]
        for end in ends
        if _ARABIC_PREFIX.fullmatch(word, 0, end) or _HEBREW_PREFIX.fullmatch(word, 0, end)
    ]


def _pieces(word: str) -> list[str]:
    return _PIECE_JOINT.split(_CONTRACTION.sub("", word))


@lru_cache(maxsize=_MOST_CACHED)
def _parts(word: str) -> tuple[str, ...]:
    pieces = _pieces(word)
    parts = pieces if word.islower() else chain.from_iterable(map(_CAMEL_JOINT.split, pieces))
    return tuple(filter(None, parts))


@lru_cache(maxsize=_MOST_CACHED)
def _stem(part: str) -> str:
    folded = fold(part)
    if folded in STOP_WORDS:
        return _STOP_MARK + folded
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)
    return str(_stemmers.english.stemWord(_IRREGULAR.get(folded, folded)))
