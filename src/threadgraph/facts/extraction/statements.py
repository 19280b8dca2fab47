"""A parsed statement, made only from parts that are worth keeping."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threadgraph.facts.extraction.complements import Complement
from threadgraph.facts.extraction.grounding import is_grounded
from threadgraph.facts.extraction.markdown import Paragraph
from threadgraph.facts.extraction.names import stance, without_lines
from threadgraph.facts.extraction.noun_phrases import Phrase
from threadgraph.facts.extraction.specificity import is_specific_object, is_specific_subject
from threadgraph.facts.extraction.tagging import Tag
from threadgraph.facts.extraction.tokens import Tokens
from threadgraph.facts.extraction.vocabulary import SURE_VERBS

TEAM = "team"
"""The subject for 'we'."""


class Proposition(NamedTuple):
    subject: str
    predicate: str
    object: str
    start: int
    """Where in the source its subject is named, which may be an earlier sentence."""
    end: int
    is_grounded: bool = True
    """It is concrete enough to be taken out of a long text."""
    is_choice: bool = False
    """It restates a choice or a change, which counts in a text of any length."""
    reason: str = ""


class Sentence(NamedTuple):
    tokens: Tokens
    paragraph: Paragraph
    statements: list[Proposition]
    reason: str


def statements_of(subjects: Sequence[Phrase], complement: Complement) -> Iterator[Proposition]:
    verb = complement.verb
    stated = [(complement, phrase) for phrase in complement.objects]
    if complement.rejected:
        denial = complement._replace(verb=verb._replace(negation="not"))
        stated.append((denial, complement.rejected))
    for each, phrase in stated:
        for subject in subjects:
            is_plural = verb.is_plural and (len(subjects) == 1 or subject.head.plural)
            predicate = each.predicate(is_plural=is_plural and subject.text != TEAM)
            for statement in relate([subject], predicate, phrase, verb.lemma):
                yield statement._replace(is_grounded=False) if _is_doubtful(each) else statement


def _is_doubtful(complement: Complement) -> bool:
    """In a long text, only a claim with an evident verb can be trusted out of context."""
    verb, first = complement.verb, complement.objects[0].tokens[0]
    may_be_noun = verb.verb.tag is Tag.NOUN and verb.is_plural and verb.lemma not in SURE_VERBS
    # 'the release notes track changes' may be nouns from end to end.
    runs_on = first.tag is Tag.NOUN and not (verb.auxiliaries or complement.link)
    return may_be_noun and runs_on


def relate(
    subjects: Sequence[Phrase], predicate: str, phrase: Phrase, lemma: str
) -> Iterator[Proposition]:
    if is_specific_object(phrase):
        for subject in filter(is_specific_subject, subjects):
            tokens = subject.tokens + phrase.tokens
            start, end = min(t.start for t in tokens), max(t.end for t in tokens)
            grounded = is_grounded(subject, predicate, lemma, phrase)
            # Line numbers soon move, and what some lines define, their file defines.
            name = without_lines(subject.text)
            if name != subject.text and (lemma == "be" or stance(predicate)[1]):
                name = subject.text
            yield Proposition(name, predicate, phrase.text, start, end, grounded)
