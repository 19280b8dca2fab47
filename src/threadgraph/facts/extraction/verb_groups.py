"""A finite verb with its auxiliaries and negation, and how it is worded in a predicate."""

from dataclasses import replace
from typing import NamedTuple

from threadgraph.facts.extraction.inflection import third_person
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Token, Tokens
from threadgraph.facts.extraction.vocabulary import (
    BE,
    DO,
    HAVE,
    MODALS,
    NAMING_VERBS,
    NEGATIONS,
    SURE_VERBS,
    TECHNICAL_VERBS,
    phrases,
    words,
)

_ASSERTING_MODALS = words("can must")
# Dropping one of these would change what is claimed.
_WEAKENING = words(
    "rarely seldom hardly barely scarcely almost nearly previously formerly once necessarily"
)
# These change it too, but less, so they stay in the predicate.
_QUALIFYING = words("sometimes occasionally originally initially partly partially")
_INSERTIONS = phrases("so far, in turn, in fact, most often, most commonly")
_SINGULAR = {"are": "is", "am": "is", "have": "has"}
_GET = {"gets": "is", "get": "are", "got": "was"}
_STATIVE = words("use run depend rely store host serve listen")
_FINITE = Form.BASE | Form.THIRD_PERSON | Form.PAST


class VerbGroup(NamedTuple):
    auxiliaries: tuple[str, ...]
    verb: Token
    negation: str
    """This is 'not', 'never', 'no longer' or empty."""
    end: int
    is_asserted: bool
    has_manner: bool = False
    """An adverb such as 'poorly' was left out."""
    qualifier: str = ""

    @property
    def lemma(self) -> str:
        word = self.verb.word
        if self.verb.tag is Tag.AUXILIARY:
            return "be" if word in BE else "have" if word in HAVE else "do"
        return self.verb.lemma or word

    @property
    def is_passive(self) -> bool:
        after_be = bool(self.auxiliaries) and self.auxiliaries[-1] in BE
        return after_be and Form.PARTICIPLE in self.verb.form

    @property
    def is_modal(self) -> bool:
        return not MODALS.isdisjoint(self.auxiliaries)

    @property
    def is_past(self) -> bool:
        first = self.auxiliaries[0] if self.auxiliaries else self.verb.word
        if self.auxiliaries or self.verb.tag is Tag.AUXILIARY:
            return first in ("was", "were", "had", "did")
        return Form.PAST in self.verb.form and Form.BASE not in self.verb.form

    @property
    def is_event(self) -> bool:
        is_perfect = bool(self.auxiliaries) and self.auxiliaries[0] in HAVE
        return self.is_past or is_perfect or self.auxiliaries == ("be",)

    @property
    def tells_story(self) -> bool:
        """It is an event, and not one of technical work."""
        return self.is_event and self.lemma not in TECHNICAL_VERBS

    @property
    def is_plural(self) -> bool:
        if self.auxiliaries or self.verb.tag is Tag.AUXILIARY:
            return (*self.auxiliaries, self.verb.word)[0] in ("are", "have", "do")
        return Form.BASE in self.verb.form and Form.PAST not in self.verb.form

    def wording(self, *, is_plural: bool) -> str:
        """The verb in the third person: 'uses', 'do not use', 'is no longer owned', or 'owned'."""
        if self.auxiliaries == ("be",):
            return self.verb.word
        chain = [*(word for word in self.auxiliaries if word not in DO), self.verb.word]
        is_progressive = self.verb.form is Form.GERUND and chain[0] in ("is", "are", "has", "have")
        if is_progressive and self.lemma in _STATIVE:
            chain = [self.lemma]
        if len(chain) > 1 or self.lemma == "be":
            first = chain[0] if is_plural else _SINGULAR.get(chain[0], chain[0])
            wording = " ".join(filter(None, [first, self.negation or self.qualifier, *chain[1:]]))
            return wording.replace("can not", "cannot")
        if self.negation == "not" or (self.is_past and self.auxiliaries):
            support = "did" if self.is_past else "do" if is_plural else "does"
            return " ".join(filter(None, [support, self.negation, self.lemma]))
        present = self.lemma if is_plural else third_person(self.lemma)
        is_unchanged = self.is_past or (Form.PAST in self.verb.form and self.verb.lemma != "read")
        verb = self.verb.word if is_unchanged else present
        return f"{self.negation or self.qualifier} {verb}".lstrip()


def verb_group(tokens: Tokens, start: int) -> VerbGroup | None:
    if ended := _ended_habit(tokens, start):
        return ended
    chain: list[Token] = []
    adverbs: list[str] = []
    index = end = start
    while index < len(tokens):
        token = tokens[index]
        if (
            not chain
            and token.word in _GET
            and Form.PARTICIPLE in tokens.at(index + 1).form
            and tokens.at(index + 2).tag not in (Tag.NOUN, Tag.NAME)
        ):
            token = replace(token, word=_GET[token.word], tag=Tag.AUXILIARY)
            chain.append(token)
        elif tokens.words(index, 2) == "no longer":
            adverbs.append("no longer")
            index += 1
        elif chain and tokens.words(index, 2) in _INSERTIONS:
            index += 1
        elif token.tag is Tag.ADVERB and not _is_verb_in_disguise(tokens, index):
            adverbs.append(token.word)
        elif (
            chain
            and token.word in ("all", "both", "first", "since", "long", "best", "most")
            and tokens.at(index + 1).tag is Tag.VERB
        ):
            pass
        elif _can_follow(chain[-1].word if chain else "", tokens, index):
            chain.append(token)
            end = index + 1
            if token.tag is not Tag.AUXILIARY:
                break
        else:
            break
        index += 1
    if not chain:
        return None
    negations = [word for word in adverbs if word in NEGATIONS or word == "no longer"]
    if chain[-1].tag is Tag.AUXILIARY:
        # 'too slow' is a complement; 'now' and 'not' belong to the verb.
        end = index - (index > end and tokens[index - 1].word in ("too", "only", "about"))
    is_asserted = (
        len(negations) < 2
        and _WEAKENING.isdisjoint(adverbs)
        and not (negations and {"only", "just", "always", "fully"}.intersection(adverbs))
        and (negations != ["not"] or chain[0].tag is Tag.AUXILIARY)
        and (chain[0].word not in MODALS or chain[0].word in _ASSERTING_MODALS)
        and chain[-1].word not in MODALS
    )
    has_manner = any(
        word.endswith("ly") and word not in ("currently", "officially") for word in adverbs
    )
    auxiliaries = tuple(token.word for token in chain[:-1])
    negation = "".join(negations[:1])
    qualifier = next((word for word in adverbs if word in _QUALIFYING), "")
    is_asserted = is_asserted and not (negation and qualifier)
    return VerbGroup(auxiliaries, chain[-1], negation, end, is_asserted, has_manner, qualifier)


def _ended_habit(tokens: Tokens, start: int) -> VerbGroup | None:
    """'stopped using' says 'no longer uses'."""
    index = start + (tokens.at(start).word in ("has", "have"))
    verb = tokens.at(index + 1)
    if tokens.at(index).word == "stopped" and verb.form is Form.GERUND:
        return VerbGroup((), verb, "no longer", index + 2, is_asserted=True)
    return None


def _is_verb_in_disguise(tokens: Tokens, index: int) -> bool:
    return bool(tokens[index].form) and tokens.at(index + 1).word == "up"


def _can_follow(auxiliary: str, tokens: Tokens, index: int) -> bool:
    token, following = tokens[index], tokens.at(index + 1)
    if not auxiliary:
        is_auxiliary = token.tag is Tag.AUXILIARY and token.word not in ("be", "been", "being")
        return is_auxiliary or bool(token.form & _FINITE)
    if auxiliary in MODALS or auxiliary in DO:
        if auxiliary in DO and tokens[index - 1].word == auxiliary and token.tag is not Tag.VERB:
            return token.lemma in SURE_VERBS  # 'does use X', but 'does rate limiting'
        return token.word in ("be", "have", "do") or Form.BASE in token.form
    if token.word in ("been", "being") or (auxiliary in HAVE and token.word == "had"):
        return True
    # Before a bare noun, a participle is an adjective: 'is managed storage'.
    modifies_noun = following.tag in (Tag.NOUN, Tag.ADJECTIVE) and following.word[-2:] != "ly"
    if auxiliary in HAVE:
        # 'has gained support' is a perfect, as most are; 'has signed builds' is the exception.
        is_technical = token.lemma in TECHNICAL_VERBS and following.plural
        return Form.PARTICIPLE in token.form and not (modifies_noun and is_technical)
    if token.form is Form.GERUND:
        return token.tag is Tag.VERB and following.tag is not Tag.OTHER
    return Form.PARTICIPLE in token.form and (not modifies_noun or token.lemma in NAMING_VERBS)
