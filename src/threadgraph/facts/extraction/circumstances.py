"""When, where, why and by whom something happened: 'was founded in 1851 by settlers'.

A standing fact is complete without these. They are much of what is worth knowing of an event, and
each links the subject to one more entity.
"""

from collections.abc import Iterator
from typing import NamedTuple

from threadgraph.facts.extraction.complements import Complement
from threadgraph.facts.extraction.noun_phrases import (
    Phrase,
    is_date,
    noun_phrase,
    noun_phrase_list,
    starts_idiom,
    starts_infinitive,
    time_phrase_end,
)
from threadgraph.facts.extraction.specificity import is_specific_object
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Tokens, spelling
from threadgraph.facts.extraction.vocabulary import (
    CONTROL_VERBS,
    LINKING_VERBS,
    MONTHS,
    PARTICLES,
    PREPOSITIONS,
    TECHNICAL_VERBS,
    TIME_LINKS,
    WEEKDAYS,
    words,
)

_LINKS = PREPOSITIONS - PARTICLES - words("per than like unlike between except despite")
_SETTINGS = words("in on at during after since by")
_FAMILIAR_VERBS = TECHNICAL_VERBS | LINKING_VERBS | words("have get go take work sit")
_CLOSERS = (Tag.PREPOSITION, Tag.SUBORDINATOR, Tag.CONJUNCTION, Tag.ADVERB)
_LONGEST_INNER_OBJECT = 8


class _Linked(NamedTuple):
    start: int
    link: str
    """The words that tie it to the verb: 'in', 'after leaving' or 'to protect'."""
    phrases: list[Phrase]
    is_detached: bool
    """It is about the event, whatever stands between; other phrases may be about that."""


def circumstances(
    tokens: Tokens, complement: Complement, *, opens_stretch: bool
) -> Iterator[Complement]:
    """One further complement for each phrase after an event's object, and for an opening one."""
    verb = complement.verb
    # Of a familiar verb, the complement already holds the phrase that matters.
    is_open = verb.is_event or verb.lemma not in _FAMILIAR_VERBS
    if not is_open or verb.negation or complement.rejected or verb.lemma in CONTROL_VERBS:
        return
    start = complement.end - len(complement.objects[-1].tokens)
    first = noun_phrase(tokens, start, frozenset())
    if first is None or len(complement.objects) > 1:
        return
    other_name = _name_after(tokens, first) if verb.tells_story else None
    if other_name:
        yield complement._replace(objects=[other_name])
    found = list(_linked_phrases(tokens, (other_name or first).end))
    if opens_stretch and (setting := _opening_setting(tokens)):
        found.append(setting)
    object_ = noun_phrase(tokens, start) or first
    for linked in found:
        # In a report of technical work, only a further name or date is worth a second claim.
        is_news = _is_entity(linked.phrases[0]) and not start < linked.start < complement.end
        if _is_relative_time(linked.phrases[0]) or not (verb.tells_story or is_news):
            continue
        inner = object_.tokens if linked.is_detached else tokens.between(start, linked.start)
        if _stands_alone(complement, first, linked):
            link = linked.link
        elif len(inner) <= _LONGEST_INNER_OBJECT and is_specific_object(first):
            link = f"{complement.link} {spelling(inner)} {linked.link}".lstrip()
        else:
            continue
        yield complement._replace(link=link, objects=linked.phrases)


def _stands_alone(complement: Complement, first: Phrase, linked: _Linked) -> bool:
    """'was founded by settlers' holds without the 'in 1851' before it."""
    if complement.link not in _LINKS or linked.link in ("of", "to"):
        return False
    is_free = linked.link == "by" or is_date(linked.phrases[0])
    return is_date(first) or (complement.verb.is_passive and is_free)


def _name_after(tokens: Tokens, phrase: Phrase) -> Phrase | None:
    """The name that places or identifies it: 'in Austin, Texas', 'its founder, Ada Hale'."""
    name = noun_phrase(tokens, phrase.end + 1) if tokens.at(phrase.end).word == "," else None
    if name is None or is_date(phrase) or any(t.tag is not Tag.NAME for t in name.tokens):
        return None
    is_last = name.end == len(tokens) or tokens[name.end].tag is Tag.PREPOSITION
    is_closed = tokens.at(name.end).word == "," and tokens.at(name.end + 1).tag is not Tag.NAME
    return name if is_last or is_closed else None


def _is_entity(phrase: Phrase) -> bool:
    return phrase.is_named or is_date(phrase)


def _is_relative_time(phrase: Phrase) -> bool:
    """'Monday' and 'March' do not say which."""
    has_number = any(token.tag is Tag.NUMBER for token in phrase.tokens)
    return phrase.head.text.lower() in WEEKDAYS | MONTHS and not has_number


def _opening_setting(tokens: Tokens) -> _Linked | None:
    """Reads an opening time or place: 'In 2019 Sox moved', 'During the war, the mill closed'."""
    if tokens[0].word not in _SETTINGS or starts_idiom(tokens, 0):
        return None
    setting = noun_phrase(tokens, 1)
    is_set_off = setting and tokens.at(setting.end).word == ","
    if not (setting and is_set_off and (setting.determiner or _is_entity(setting))):
        dates = (noun_phrase(tokens.between(0, end), 1) for end in range(6, 1, -1))
        setting = next((date for date in dates if date and is_date(date)), None)
    return _Linked(0, tokens[0].word, [setting], is_detached=True) if setting else None


def _linked_phrases(tokens: Tokens, index: int) -> Iterator[_Linked]:
    while True:
        follows_comma = tokens.at(index).word == ","
        index += follows_comma or _is_manner(tokens, index)
        start = index + _link_length(tokens, index)
        core = noun_phrase(tokens, start, frozenset())
        if start == index or core is None or _opens_clause(tokens, index, core):
            return
        link = tokens.words(index, start - index)
        phrases = noun_phrase_list(tokens, start)
        is_list = len(phrases) > 1 and all(phrase.head.tag is Tag.NAME for phrase in phrases)
        phrases = phrases if is_list else phrases[:1]
        # 'a row of seats' is one thing; 'the mayor of Oslo' involves a second.
        is_second = core.head.tag in (Tag.NAME, Tag.NUMBER) and tokens[index - 1].tag is Tag.NOUN
        is_action = len(core.tokens) == 1 and core.head.form is Form.GERUND
        if (link != "of" or is_second) and not is_action and _is_complete(tokens, phrases[-1]):
            is_dated = is_date(phrases[0]) and link not in ("of", "to")
            yield _Linked(index, link, phrases, is_detached=follows_comma or is_dated)
        if follows_comma:
            return
        if name := _name_after(tokens, core):
            yield _Linked(index, link, [name], is_detached=False)
        index = (name or core).end


def _opens_clause(tokens: Tokens, index: int, phrase: Phrase) -> bool:
    """Whether the phrase is the subject of a clause, as in 'after the disk filled up'."""
    return tokens[index].word in TIME_LINKS and Form.PAST in tokens.at(phrase.end).form


def _link_length(tokens: Tokens, index: int) -> int:
    if tokens.at(index).word not in _LINKS or starts_idiom(tokens, index):
        return 0
    verb, following = tokens.at(index + 1), tokens.at(index + 2)
    if starts_infinitive(tokens, index):
        return 2 + (following.word in _LINKS) if verb.form else 0
    return 1 + (verb.form is Form.GERUND and following.tag in (Tag.DETERMINER, Tag.NAME))


def _is_manner(tokens: Tokens, index: int) -> bool:
    return tokens.at(index).tag is Tag.ADVERB and tokens[index].word.endswith("ly")


def _is_complete(tokens: Tokens, phrase: Phrase) -> bool:
    following = tokens.at(phrase.end)
    is_described = Form.PARTICIPLE in following.form or following.form is Form.GERUND
    is_closed = following.word == "," or (following.tag in _CLOSERS and following.word != "of")
    is_timed = bool(time_phrase_end(tokens, phrase.end))
    return phrase.end == len(tokens) or is_closed or is_described or is_timed
