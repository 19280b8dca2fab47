"""What a decision record decides. Its context is not read, as the decision may change that."""

import re
from collections.abc import Iterator, Sequence

from threadgraph.facts.extraction import documents, reasons
from threadgraph.facts.extraction.hedges import is_hedged
from threadgraph.facts.extraction.markdown import DECIDING
from threadgraph.facts.extraction.statements import TEAM, Proposition, Sentence
from threadgraph.facts.extraction.tagging import Form
from threadgraph.facts.extraction.tokens import Tokens, spelling
from threadgraph.facts.extraction.vocabulary import words
from threadgraph.text import terms

_RESOLVE = re.compile(
    r"(?:(?:therefore|so|instead|as a result) ,? ?)?(?:we|the team) "
    r"(?:will(?: therefore| now| also)?|shall|are going to"
    r"|(?:have |has )?(?:decided|agreed|chose|chosen) to) "
)
_ORDER = re.compile(
    r"(?i)(?:do (?=not ))|(?=(?:use|adopt|add|allow|avoid|deprecate|disable|drop|enable|implement"
    r"|introduce|keep|merge|migrate|move|prefer|remove|rename|replace|require|retire|stop|store"
    r"|standardi[sz]e|switch|upgrade) (?!of |cases? ))"
)
# With these, a writer plans the next piece of work and decides nothing.
_CHORES = words("need have be try see continue review revisit consider investigate explore aim")
# The MADR template has this line.
_CHOSEN = re.compile(r"(?i)Chosen option: (?:Option \w+ ?[:–—-] )?(?!Option )(.{2,100})")
_RATIONALE = re.compile(r"(?i)[\W\d]*(?:rationale|reason(?:s|ing)?|why)\W*")
_SHORTEST, _LONGEST = 2, 24
_REPEATS = 0.6


def decided(title: Tokens, sentences: Sequence[Sentence]) -> list[tuple[Proposition, Tokens]]:
    """Each decision with its sentence. The title counts unless the text says the same."""
    prose = [each for each in sentences if not each.paragraph.is_heading]
    deciding = [each for each in prose if DECIDING.match(each.paragraph.section)]
    rationale = (each.tokens for each in prose if _RATIONALE.fullmatch(each.paragraph.section))
    why = (deciding[0].reason if deciding else "") or reasons.quoted(next(rationale, Tokens()))
    headline = _resolution(title, _ORDER.match(spelling(title)))
    found = [
        (statement, each.tokens)
        for each in deciding
        for statement in _statements(each, spelling(title), headline, is_first=each is deciding[0])
    ]
    if headline and not (found and _repeats(found[0][0].object, headline.object)):
        found.insert(0, (headline, title))
    if found and (headline or found[0][1] is deciding[0].tokens):
        main, sentence = found[0]
        found[0] = main._replace(reason=main.reason or why), sentence
    return found


def _statements(
    sentence: Sentence, title: str, headline: Proposition | None, *, is_first: bool
) -> Iterator[Proposition]:
    tokens = sentence.tokens
    opening = _RESOLVE.match(tokens.words(0, 9) + " ")
    # Later orders are mostly the steps of the work.
    if is_first and not headline and tokens[-1].word == ".":
        opening = opening or _ORDER.match(spelling(tokens))
    if chosen := _CHOSEN.fullmatch(re.sub('["“”`]', "", spelling(reasons.without(tokens)))):
        option, span = chosen[1], (tokens[0].start, tokens[-1].end)
        choice = f"“{option}”" if _repeats(option, title) else f"“{option}” for “{title}”"
        if not (headline and _repeats(title, option)):
            yield Proposition(TEAM, "decided on", choice, *span, reason=sentence.reason)
    elif resolved := _resolution(tokens, opening):
        yield resolved._replace(reason=sentence.reason)
    else:
        yield from documents.standing_alone(sentence)


def _resolution(sentence: Tokens, opening: re.Match[str] | None) -> Proposition | None:
    """Reads what follows 'We will', or an order."""
    if opening is None:
        return None
    rest = sentence.between(opening[0].count(" "))
    is_negated = rest.at(0).text.lower() == "not"
    deed = reasons.without(rest.between(int(is_negated)), keeps_aim=True)
    is_order = opening.re is _ORDER or Form.BASE in deed.at(0).form
    if not (is_order and _SHORTEST <= len(deed) <= _LONGEST) or deed[0].word in _CHORES:
        return None
    if is_hedged(deed) or documents.points_elsewhere(deed):
        return None
    text = deed[0].text.lower() + spelling(deed).removeprefix(deed[0].text)
    predicate = "decided not to" if is_negated else "decided to"
    return Proposition(TEAM, predicate, text, sentence[0].start, deed[-1].end)


def _repeats(text: str, other: str) -> bool:
    """Whether a text has most of the words of another."""
    wanted = {*terms.query_terms(other)}
    return len(wanted.intersection(terms.query_terms(text))) >= _REPEATS * len(wanted)
