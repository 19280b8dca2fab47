"""When, where and by whom something happened: 'was founded in 1851 by settlers'.

A standing fact is complete without these. They are much of what is worth knowing of an event, and
each links the subject to one more entity.
"""

from collections.abc import Iterator

from threadgraph.extraction.complements import Complement
from threadgraph.extraction.noun_phrases import (
    Phrase,
    is_date,
    noun_phrase,
    noun_phrase_list,
    starts_idiom,
    starts_infinitive,
    time_phrase_end,
)
from threadgraph.extraction.specificity import is_specific_object
from threadgraph.extraction.tagging import Form, Tag
from threadgraph.extraction.tokens import Tokens, spelling
from threadgraph.extraction.vocabulary import (
    LINKING_VERBS,
    MONTHS,
    PARTICLES,
    PREPOSITIONS,
    TECHNICAL_VERBS,
    WEEKDAYS,
    words,
)

_LINKS = (
    PREPOSITIONS - PARTICLES - {"per", "than", "like", "between", "except", "despite", "unlike"}
)
_FAMILIAR_VERBS = TECHNICAL_VERBS | LINKING_VERBS | {"have", "get", "go", "take", "work", "sit"}
_SETTINGS = words("in on at during after since by")
_CLOSERS = (Tag.PREPOSITION, Tag.SUBORDINATOR, Tag.CONJUNCTION, Tag.ADVERB)
_LONGEST_INNER_OBJECT = 8


def circumstances(
    tokens: Tokens, complement: Complement, *, opens_stretch: bool
) -> Iterator[Complement]:
    """One further complement for each phrase after an event's object, and for an opening date."""
    verb, whole = complement.verb, complement.objects[-1]
    # Of a familiar verb, the complement already holds the phrase that matters.
    is_open = verb.is_event or verb.lemma not in _FAMILIAR_VERBS
    if not is_open or verb.negation or len(complement.objects) > 1 or complement.rejected:
        return
    start = whole.end - len(whole.tokens)
    first = noun_phrase(tokens, start, frozenset())
    if first is None:
        return
    linked = list(_linked_phrases(tokens, first.end))
    if opens_stretch and (setting := _opening_setting(tokens)):
        linked.append((0, [setting]))
    is_story = verb.is_event and verb.lemma not in TECHNICAL_VERBS
    object_ = noun_phrase(tokens, start) or first
    for index, phrases in linked:
        is_news = _is_entity(phrases[0]) and not start < index < whole.end
        if _is_relative_time(phrases[0]) or not (is_story or is_news):
            continue
        link, is_dated = tokens[index].word, is_date(phrases[0]) or index == 0
        is_free = link not in ("of", "to") and (
            is_date(first) or (verb.is_passive and link == "by")
        )
        if complement.link in _LINKS and (
            is_free or (is_dated and verb.is_passive and link != "to")
        ):
            yield complement._replace(link=link, objects=phrases, is_circumstance=True)
            continue
        # A date is about the event, whatever stands between; other phrases may be about that.
        inner = (
            object_.tokens
            if is_dated and link not in ("of", "to")
            else tokens.between(start, index)
        )
        if len(inner) <= _LONGEST_INNER_OBJECT and is_specific_object(first):
            link = f"{complement.link} {spelling(inner)} {link}".lstrip()
            yield complement._replace(link=link, objects=phrases, is_circumstance=True)


def examples(tokens: Tokens, complement: Complement) -> Iterator[Complement]:
    """'reads many formats, including WAV' says that it reads WAV."""
    index = complement.end + (tokens.at(complement.end).word == ",")
    length = 2 if tokens.words(index, 2) == "such as" else tokens.at(index).word == "including"
    kind = complement.objects[-1]
    is_plain = kind.head.plural and all(t.tag is not Tag.PREPOSITION for t in kind.tokens)
    if length and is_plain and complement.verb.lemma not in LINKING_VERBS:
        listed = noun_phrase_list(tokens, index + length)
        if listed and _is_complete(tokens, listed[-1]):
            yield complement._replace(objects=listed)


def _is_entity(phrase: Phrase) -> bool:
    return phrase.is_named or is_date(phrase)


def _is_relative_time(phrase: Phrase) -> bool:
    """'Monday' and 'March' do not say which."""
    has_number = any(token.tag is Tag.NUMBER for token in phrase.tokens)
    return phrase.head.text.lower() in WEEKDAYS | MONTHS and not has_number


def _opening_setting(tokens: Tokens) -> Phrase | None:
    """'In 2019 Sox ...', 'During the Apollo programme, ...'."""
    if tokens[0].word not in _SETTINGS:
        return None
    whole = noun_phrase(tokens, 1)
    if whole and tokens.at(whole.end).word == "," and _is_entity(whole):
        return whole
    dates = (noun_phrase(tokens.between(0, end), 1) for end in range(6, 1, -1))
    return next((date for date in dates if date and is_date(date)), None)


def _linked_phrases(tokens: Tokens, index: int) -> Iterator[tuple[int, list[Phrase]]]:
    """Each preposition's index, with its objects."""
    while tokens.at(index).word in _LINKS:
        if starts_idiom(tokens, index) or starts_infinitive(tokens, index):
            return
        core = noun_phrase(tokens, index + 1, frozenset())
        phrases = noun_phrase_list(tokens, index + 1)
        if core is None:
            return
        is_list = len(phrases) > 1 and all(phrase.head.tag is Tag.NAME for phrase in phrases)
        phrases = phrases if is_list else phrases[:1]
        # 'a row of seats' is one thing; 'the mayor of Oslo' involves a second.
        is_second = core.head.tag in (Tag.NAME, Tag.NUMBER) and tokens[index - 1].tag is Tag.NOUN
        is_entity = tokens[index].word != "of" or is_second
        is_action = len(core.tokens) == 1 and core.head.form is Form.GERUND
        if is_entity and not is_action and _is_complete(tokens, phrases[-1]):
            yield index, phrases
        index = core.end


def _is_complete(tokens: Tokens, phrase: Phrase) -> bool:
    following = tokens.at(phrase.end)
    is_described = Form.PARTICIPLE in following.form or following.form is Form.GERUND
    is_closed = following.word == "," or (following.tag in _CLOSERS and following.word != "of")
    is_timed = bool(time_phrase_end(tokens, phrase.end))
    return phrase.end == len(tokens) or is_closed or is_described or is_timed
