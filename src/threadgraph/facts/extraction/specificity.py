"""Whether a phrase still names something once it is taken out of its note."""

import re

from threadgraph.facts.extraction.noun_phrases import Phrase
from threadgraph.facts.extraction.tagging import Tag
from threadgraph.facts.extraction.tokens import Token
from threadgraph.facts.extraction.vocabulary import words

# Words that point at something said elsewhere.
_POINTERS = words(
    """this these those my your such another others former latter above below following
    previous preceding earlier aforementioned ones rest"""
)
_OPEN_SUBJECT = words(
    """its his her their other same remaining any no either neither few much more first second third
    fourth fifth last next final only one"""
)
_DENYING = words("no any neither either few")
# Talk about the work and the note itself, rather than about the system.
_DISCOURSE_NOUNS = words(
    """thing stuff way point idea reason result outcome answer question problem issue fix change
    diff approach solution goal plan purpose intent aim case example difference part piece bit lot
    detail note section paragraph sentence move shape story reading framing choice option
    alternative decision conclusion finding observation claim fact truth thought concern catch
    trick lesson takeaway upshot downside upside benefit tradeoff trade-off rationale cause effect
    consequence implication situation work effort attempt kind sort side half end rest summary
    context evidence scope reader author news hope assumption theory hypothesis proposal suggestion
    recommendation priority focus sense today yesterday moment thanks mechanism behavior behaviour
    distinction relationship interpretation narrative wording phrase phrasing word"""
)
# As a subject these need a name or a modifier: 'the billing module', not 'the module'.
_PLACEHOLDERS = words(
    """pr commit patch bug feature function method class module file code test field value variable
    flag helper guard call comment name number version error failure state struct enum thread doc
    docs document review check rule path block argument parameter output input implementation
    refactor design logic gap risk phase arc tail head set count order user entry line list item
    step pattern type status time title subject body text description"""
)
_EMPTY_MODIFIERS = words(
    """new old main real actual original whole entire full big small good bad right wrong current
    existing final obvious simple simplest best better important interesting overall general
    specific particular exact underlying single missing different relevant resulting"""
)
_OPINIONS = words(
    """fine good great bad ok okay nice cool awesome terrible weird odd strange interesting
    important clear obvious true false right wrong correct sure easy hard simple tricky better
    worse best done ready possible impossible necessary worth different similar enough welcome
    happy glad sorry real explicit implicit visible present deliberate intentional small large
    unchanged straightforward useful helpful"""
)
# Numbered within one document only, or not numbered at all.
_LOCAL_LABEL = re.compile(
    r"(?:step|phase|stage|round|part|option|case|item|point|section|chapter|arc|figure|finding"
    r"|day)s? (?:#?\d|[a-z]\b)|(?:new )?[pm]rs?$|(?:adr|rfc|[pk]ep)$",
    re.IGNORECASE,
)
_EXPRESSION = re.compile(r" (?:[=!]?=|&&|\|\|) ")
_LONGEST_SUBJECT = 12
_LONGEST_OBJECT = 13
_MOST_CHARACTERS = 100


def is_specific_subject(subject: Phrase) -> bool:
    tokens = subject.tokens
    content = [token for token in tokens if token.tag is not Tag.DETERMINER]
    if len(tokens) > _LONGEST_SUBJECT or not _is_self_contained(subject):
        return False
    # 'The first run' needs its context; 'the first release of Sox' has it.
    is_anchored = subject.determiner in ("a", "an") or subject.head.tag is Tag.NAME
    is_anchored &= bool(subject.determiner) and subject.determiner not in _DENYING
    is_part = tokens.words(0, 2) in ("one of", "much of")
    is_anchored |= (subject.determiner == "the" or is_part) and subject.is_named
    if {tokens[0].word, content[0].word} & _OPEN_SUBJECT and not is_anchored:
        return False
    # 'Two tests' does not say which; 'two replicas of the ledger' is close enough.
    is_number = content[0].tag is Tag.NUMBER and (subject.head.plural or not subject.determiner)
    is_pair = tokens[0].word == "both" and subject.head.plural
    is_count = (is_number or is_pair or tokens[0].word in ("some", "several")) and len(tokens) < 4
    is_count &= len(tokens) < 3 or not subject.is_named
    if (
        is_count
        or _EXPRESSION.search(subject.text)
        or not any(letter.isalpha() for letter in subject.text)
    ):
        return False
    if is_local_label(subject):
        return False
    if subject.head.tag is Tag.NAME:
        return True
    if is_abstract(subject):
        # 'the cause of the outage' says of what.
        is_owned = any(token.word == "of" for token in tokens) and _is_informative(tokens[-1])
        return (subject.is_named or is_owned) and subject.head.word not in ("fix", "change", "diff")
    is_term = len(content) > 1 and all(is_among(token, _PLACEHOLDERS) for token in content)
    return is_term or any(_is_informative(token) for token in content)


def is_local_label(phrase: Phrase) -> bool:
    return bool(_LOCAL_LABEL.match(phrase.text))


def is_abstract(phrase: Phrase) -> bool:
    return is_among(phrase.head, _DISCOURSE_NOUNS)


def is_specific_object(phrase: Phrase) -> bool:
    if len(phrase.tokens) > _LONGEST_OBJECT or not _is_self_contained(phrase):
        return False
    if phrase.head.word in _OPINIONS or phrase.head.word == "one":
        return False
    is_bare_plural = len(phrase.tokens) == 1 and phrase.head.plural  # 'caches results'
    if not is_abstract(phrase) or (is_bare_plural and phrase.head.word != "things"):
        return True
    modifiers = [token for token in phrase.tokens if token is not phrase.head]
    return any(
        token.tag in (Tag.NAME, Tag.NOUN, Tag.VERB, Tag.NUMBER)
        or (_is_informative(token) and token.word not in _OPINIONS)
        for token in modifiers
    )


def _is_self_contained(phrase: Phrase) -> bool:
    text = phrase.text
    if len(text) > _MOST_CHARACTERS or not any(letter.isalnum() for letter in text):
        return False
    if phrase.tokens.words(0, 2) in ("the other", "the same") and len(phrase.tokens) < 4:
        return False
    prose = phrase.tokens.words(0, len(phrase.tokens)).replace("such as", "")
    pointers = _POINTERS.intersection(prose.split())
    return not pointers or (phrase.determiner in ("a", "an") and pointers <= {"earlier", "former"})


def _is_informative(token: Token) -> bool:
    if token.tag not in (Tag.NAME, Tag.NOUN, Tag.VERB, Tag.ADJECTIVE, Tag.NUMBER):
        return False
    is_generic = is_among(token, _PLACEHOLDERS) or is_among(token, _DISCOURSE_NOUNS)
    return not is_generic and token.word not in _EMPTY_MODIFIERS


def is_among(token: Token, nouns: frozenset[str]) -> bool:
    word = token.word
    return not nouns.isdisjoint((word, word.removesuffix("s"), word.removesuffix("es"))) or (
        word.endswith("ies") and word[:-3] + "y" in nouns
    )
