"""Reading a query: its terms, its quoted phrases, and any author or date that it names."""

import re
from dataclasses import dataclass, field

import numpy as np

from threadgraph.search import periods, spelling, subjects
from threadgraph.search.corpus import Corpus
from threadgraph.search.segment import Array
from threadgraph.text import cues, terms
from threadgraph.text.cues import Asks
from threadgraph.values import ids, times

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

_MANNER = re.compile(
    r"\b(?:(?:can|could) you|(?:give|tell|walk) me(?: through)?|provide|list"
    r"|(?:comprehensive |clear |brief )?(?:summar\w+|overview|recap)|in order|order in which"
    r"|discuss\w*|talk\w*|think|thought|say|said|opinions?|brought up|mention\w*"
    r"|(?:the )?(?:team|group|meeting)|(?:our|my) (?:conversations?|sessions|chats)"
    r"|across|throughout|over time)\b",
    re.IGNORECASE,
)
# In "what happened last week", only the time says what is wanted.
_ONLY_DOING = set(
    terms.terms("happen change work new done decide write say ship update news anything go")
)
_AN_ID = re.compile(r"(?=.*\d)[\w:.-]{6,200}")
_MOST_IDS = 5


@dataclass
class Question:
    text: str
    """The query without names and framing words. This is what is matched by meaning."""
    terms: list[str]
    phrases: list[str] = field(default_factory=list)
    has_more_than_phrases: bool = False
    """Whether it has both a quoted phrase and other words."""
    identifiers: list[str] = field(default_factory=list)
    """The terms that stand for its identifiers as wholes."""
    is_several_words: bool = False
    is_a_sentence: bool = False
    """Whether it is a sentence rather than a few words to look up."""
    authors: dict[str, float] = field(default_factory=dict)
    """The agents that it names, and how sure it is that their entries are wanted."""
    name_terms: list[str] = field(default_factory=list)
    is_only_a_name: bool = False
    periods: list[tuple[int, int]] = field(default_factory=list)
    is_only_a_time: bool = False
    time_words: frozenset[str] = frozenset()
    asks: cues.Asks = field(default_factory=lambda: cues.Asks(0))
    wanted_cue: cues.Cue | None = None
    wants_decision: bool = False

    @property
    def wants_origin(self) -> bool:
        return Asks.FOR_A_REASON in self.asks and subjects.is_asked(self.text)


def plain(query: str) -> Question:
    words = terms.words(terms.respelt(query))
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
        is_a_sentence=len(words) > 3,
        asks=cues.manner_of(query),
    )


def in_context(query: str, corpus: Corpus, now: int) -> Question:
    """Read a query as `plain` does, and also its authors, dates and the kind of answer it wants."""
    question = plain(query)
    instants = corpus["instant"][: corpus.size]
    first, last = (times.to_datetime(int(each)).year for each in (instants.min(), instants.max()))
    question.periods, undated = periods.named_in(query, range(first, last + 1), now)
    question.time_words = frozenset(terms.words(query)).difference(terms.words(undated))
    question.wanted_cue = cues.asked_for(query)
    question.wants_decision = cues.asks_for_decision(query)
    _read_authors(question, corpus)
    _without_manner(question)
    about = set(terms.terms(undated)) - _ONLY_DOING - set(question.name_terms)
    question.is_only_a_time = bool(question.periods) and all(map(terms.is_stop, about))
    return question


def respell(question: Question, count: spelling.Count) -> dict[str, str]:
    """Correct the words that the store lacks. Returns what each was replaced by."""
    if question.phrases:
        return {}
    corrections = spelling.corrections(question.text, count)
    for typed, meant in corrections.items():
        others = [term for term in question.terms if term not in terms.terms(typed)]
        question.terms = others + terms.query_terms(meant)
        question.text = re.sub(rf"\b{typed}\b", meant, question.text)
    joined = spelling.joined_terms(question.text, count)
    question.terms = list(dict.fromkeys(question.terms + joined))
    return corrections


def named_entries(question: Question, corpus: Corpus) -> Array | None:
    """For each row, whether the query has its id, or the start of a commit's."""
    words = [w for w in terms.words(question.text) if _AN_ID.fullmatch(w) or w == question.text]
    found = [
        corpus.with_id(name, as_prefix=re.fullmatch("[0-9a-f]{7,}", name) is not None)
        for word in words[:_MOST_IDS]
        for name in ids.spellings(word)
        if re.search(r"\d", name)
    ]
    return np.logical_or.reduce(found) if found else None


def _without_manner(question: Question) -> None:
    """ "Summarise the discussion of X" is about X, and not about summaries or discussions."""
    rest = _MANNER.sub(" ", question.text)
    if Asks.FOR_MANY in question.asks and not all(map(terms.is_stop, terms.terms(rest))):
        dropped = set(terms.terms(question.text)) - set(terms.terms(rest))
        question.terms = [term for term in question.terms if term not in dropped]
        question.text = " ".join(rest.split())


def _read_authors(question: Question, corpus: Corpus) -> None:
    """A name says whose entries to prefer, and tells little as a word: everyone addresses them."""
    text, known = question.text.lower(), corpus.agents_by_name
    by_name = {e: known[e] for e in known if e in text and _is_said(e, question.text)}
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


def _is_said(name: str, query: str) -> bool:
    # `Will` and `May` are names only with a capital, and not at the start.
    is_there = name.title() in query[1:] if name in terms.STOP_WORDS else True
    return is_there and len(name) > 1 and name not in _NOBODY_IN_PARTICULAR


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
    found = terms.terms(" ".join(_exact_words(" ".join(question.phrases))))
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
    return re.findall(r"\w+(?:\+\+|#)?", terms.fold(terms.respelt(text)))
