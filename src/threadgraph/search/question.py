"""Reading a query: its terms, its quoted phrases, and any author or date that it names."""

import calendar
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

from threadgraph.domain import agents, times
from threadgraph.domain.text import cues, terms
from threadgraph.search.corpus import Corpus

_PHRASE = re.compile(r'"([^"]+)"|“([^”]+)”')
_NOBODY_IN_PARTICULAR = {"team", "unknown", "user", "agent", "system", "bot", "dashboard"}
_SIGNS_OF_A_SUBJECT = 0.25
_SHARE_OF_A_SUBJECT = 0.3
_SHARE_OF_A_LATER_NAME = 0.5
_HYPHENATED_PROSE = re.compile(r"[A-Za-z][a-z]*(?:-[a-z]+)+")
_FRAMING = re.compile(
    r"\b(?:how (?:many|much|long|often)(?: times)?|wh(?:at|ich) (?:kind|type|sort)s? of"
    # The answer may put the same choice in any of these words.
    r"|why (?:did|do|are|have) (?:we|you|they|the team) (?:(?:us|cho?os|pick|adopt|select)\w*"
    r"|(?:mov|switch|migrat|chang|go|decid|opt)\w* (?:to|with|on|for)))\b",
    re.IGNORECASE,
)

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_DATES = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        rf"\b{_YEAR}-(?P<month>[01]\d)(?:-(?P<day>[0-3]\d))?\b",
        rf"\b{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH} {_DAY}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
        rf"\b(?:in|during|of|last|early|late|mid|since)[ -]{_MONTH}",
        rf"\b(?:in|during|of|from) {_YEAR}",
    )
]
_RECENT = re.compile(r"\b(today|yesterday|(?:last|this|past) (?:week|month))\b", re.IGNORECASE)
_DAYS_BACK = {"today": 0, "yesterday": 1, "week": 7, "month": 31}


@dataclass
class Question:
    text: str
    """What is left to match by meaning."""
    terms: list[str]
    phrases: list[str] = field(default_factory=list)
    has_more_than_phrases: bool = False
    """Whether it has both a quoted phrase and other words."""
    identifiers: list[str] = field(default_factory=list)
    """The terms that stand for its identifiers as wholes."""
    is_several_words: bool = False
    authors: dict[str, float] = field(default_factory=dict)
    """The agents that it names, and how sure it is that their entries are wanted."""
    name_terms: list[str] = field(default_factory=list)
    is_only_a_name: bool = False
    periods: list[tuple[int, int]] = field(default_factory=list)
    wanted_cue: cues.Cue | None = None
    wants_decision: bool = False


def plain(query: str) -> Question:
    words = terms.words(query)
    is_several_words = len(words) > 1
    # In a sentence, `third-party` is no identifier.
    coded = [word for word in words if not (is_several_words and _HYPHENATED_PROSE.fullmatch(word))]
    phrases = [straight or curly for straight, curly in _PHRASE.findall(query)]
    return Question(
        text=query,
        terms=terms.query_terms(_FRAMING.sub(" ", query)) or terms.query_terms(query),
        phrases=[phrase for phrase in phrases if terms.words(phrase)],
        has_more_than_phrases=bool(phrases and terms.words(_PHRASE.sub(" ", query))),
        identifiers=list(dict.fromkeys(filter(None, map(terms.identifier_term, coded)))),
        is_several_words=is_several_words,
    )


def in_context(query: str, corpus: Corpus, now: int) -> Question:
    """Also reads the authors and dates that it names, and what kind of answer it asks for."""
    question = plain(query)
    instants = corpus["instant"][: corpus.size]
    first, last = (times.to_datetime(int(each)).year for each in (instants.min(), instants.max()))
    question.periods = _periods(query, range(first, last + 1), now)
    question.wanted_cue = cues.asked_for(query)
    question.wants_decision = cues.asks_for_decision(query)
    _read_authors(question, corpus)
    return question


def _read_authors(question: Question, corpus: Corpus) -> None:
    """A name says whose entries to prefer, and tells little as a word: everyone addresses them."""
    by_name = _agents_by_name(corpus.agents, question.text)
    if not by_name:
        return
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w./-])({names})(?:['’]s)?(?![\w/-]|\.\w)", re.IGNORECASE)
    subjects = {name for name, named in by_name.items() if _is_a_subject(name, named, corpus)}
    for place, name in enumerate(each.lower() for each in pattern.findall(question.text)):
        share = _SHARE_OF_A_SUBJECT if name in subjects else _SHARE_OF_A_LATER_NAME if place else 1
        question.authors = dict.fromkeys(by_name.get(name, ()), share) | question.authors
    question.is_only_a_name = not terms.words(pattern.sub(" ", question.text))
    rest = pattern.sub(lambda name: name[0] if name[1].lower() in subjects else " ", question.text)
    remaining = terms.terms(rest)
    if rest != question.text and not all(map(terms.is_stop, remaining)):
        question.text = " ".join(rest.split())
        question.name_terms = [term for term in question.terms if term not in remaining]


def _agents_by_name(known: list[str], query: str) -> dict[str, list[str]]:
    """`Ada Lovelace (dev)` goes by `ada lovelace` and by `ada`."""
    found: dict[str, list[str]] = {}
    lowered = query.lower()
    for agent in known:
        full = agents.split_name(agent)[0].lower()
        for name in dict.fromkeys((full, full.partition(" ")[0])):
            is_distinct = len(name) > 1 and name not in _NOBODY_IN_PARTICULAR
            # `Will` and `May` are names only with a capital, and not at the start.
            is_said = name.title() in query[1:] if name in terms.STOP_WORDS else name in lowered
            if is_distinct and is_said:
                found.setdefault(name, []).append(agent)
    return found


def _is_a_subject(name: str, named: list[str], corpus: Corpus) -> bool:
    """People seldom write their own name. An agent that often does is named after a thing."""
    if not (name_terms := terms.terms(name)):
        return False
    own = corpus.where("agent", named.__contains__)
    mentions = own[corpus.postings(name_terms[0])[0]].sum()
    return bool(mentions > _SIGNS_OF_A_SUBJECT * own.sum())


def unquoted(query: str) -> str:
    return re.sub('["“”]', " ", query)


def phrase_terms(question: Question) -> list[str]:
    """Terms that any text with the phrases must have, whatever its case and punctuation."""
    found = terms.terms(terms.fold(" ".join(question.phrases)))
    return [term for term in found if not terms.is_exact(term)]


def has_phrases(question: Question, text: str) -> bool:
    spaced = f" {' '.join(_exact_words(text))} "
    folded = terms.fold(text)
    return all(
        f" {' '.join(_exact_words(phrase))} " in spaced
        or (not phrase.isascii() and terms.fold(phrase) in folded)
        for phrase in question.phrases
    )


def _exact_words(text: str) -> list[str]:
    return re.findall(r"\w+(?:\+\+|#)?", terms.fold(text))


def _periods(query: str, years: range, now: int) -> list[tuple[int, int]]:
    """The stretches of time that a query names. A date without a year is in any of the store's."""
    for pattern in _DATES:
        if found := pattern.search(query):
            parts = found.groupdict()
            candidates = [int(parts["year"])] if parts.get("year") else years[-20:]
            spans = (_span(year, parts.get("month"), parts.get("day")) for year in candidates)
            return [span for span in spans if span]
    if recent := _RECENT.search(query):
        *which, unit = recent[1].lower().split()
        days = _DAYS_BACK[unit] * (2 if which == ["last"] else 1)
        start = (now // times.DAY - days) * times.DAY
        return [(start, start + times.DAY if unit == "yesterday" else now)]
    return []


def _span(year: int, month: str | None, day: str | None) -> tuple[int, int] | None:
    number = None
    if month is not None:
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
    try:
        start = times.from_datetime(datetime(year, number or 1, int(day or 1), tzinfo=UTC))
    except ValueError:
        return None
    days = 1 if day else calendar.monthrange(year, number)[1] if number else 366
    return start, start + days * times.DAY
