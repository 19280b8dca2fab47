"""Signs that a writer is not asserting something: doubt, conditions, plans and hearsay."""

import re
from collections.abc import Sequence

from threadgraph.facts.extraction.tokens import Token

_UNASSERTED = re.compile(
    r"""(?<!\S)(?:if|unless|whether|when|whenever|until|once(?!\ (?:a|an|per|every)\b|$)|in\ case
    |provided\ that|as\ long\ as|otherwise|except|assum(?:e|es|ed|ing)|suppos(?:e|ed|edly|ing)
    |imagine|pretend|maybe|perhaps|probably|possibly|presumably|apparently|allegedly|reportedly
    |hopefully|ideally|hypothetically|arguably|theoretically|in\ theory|likely|unlikely|potentially
    |might|seems?|seemed|seemingly|appears?\ to|looks\ like|sounds\ like|afaik|afaict|iirc|imo|imho
    |not\ sure|unsure|unclear|unverified|unconfirmed|untested|according\ to|rumou?r\w*|as\ far\ as
    |thinks?|thought|believes?|believed|guess|suspects?|suspected|doubts?|wonder\w*|hopes?|wish
    |says?|said|told|heard|claimed|claims\ (?:that|the)|suggests?|suggested|argues?|argued|insists?
    |proposes?|proposed|recommends?|mentioned|tomorrow|someday|eventually|soon|todo|tbd|fixme
    |next\ (?:week|month|quarter|year|sprint)|in\ (?:the\ )?future|going\ to|plan(?:s|ned|ning)?\ to
    |let\ 's|please|make\ sure|ensure\ that|(?:false|untrue|not\ true|myth)\ that)(?!\S)""",
    re.VERBOSE,
)
_TENTATIVE_LABEL = re.compile(
    r"""\b(?:to-?\ ?dos?|fixme|tbd|tasks?|plans?|planned|proposals?|proposed|ideas?|questions?|q
    |options?|alternatives?|hypothes[ie]s|assumptions?|guess|theory|suggest\w+|recommend\w+|goals?
    |next|future|follow-?ups?|action\ items?|wish\w*|examples?|expected|desired|myths?|rumou?rs?
    |acceptance|done\ when|rejected|considered|draft|roadmap|scenario|risks?|claims?|wrong|false
    |incorrect|untrue|outdated|obsolete|misconceptions?
    |repro|reproduce|previously|before|non-goals?|maybe|if|unverified|unconfirmed|inferred
    |reads?|wrote|writes|says?|said|states?|verbatim|asks?|asked|would|should|could|will)\b""",
    re.VERBOSE,
)
_LONGEST_LABEL = 5
_INTRODUCES_SPEECH = re.compile(r"\b(?:reads|wrote|says?|said|verbatim|would|should|could|will)\b")


def is_hedged(tokens: Sequence[Token]) -> bool:
    return any(token.doubted for token in tokens) or bool(_UNASSERTED.search(_prose(tokens)))


def casts_doubt(aside: Sequence[Token]) -> bool:
    """Whether a short aside, such as '(I think)' or '(?)', takes back what it follows."""
    return len(aside) <= 5 and (is_hedged(aside) or any(token.word == "?" for token in aside))


def introduces_tentative(label: Sequence[Token]) -> bool:
    """Whether what follows this heading or lead-in is a plan, an option or someone's words."""
    prose = _prose(label)
    if len(label) <= _LONGEST_LABEL:
        return bool(_TENTATIVE_LABEL.search(prose))
    opening = _prose(label[:2])
    return bool(_TENTATIVE_LABEL.search(opening) or _INTRODUCES_SPEECH.search(prose))


def _prose(tokens: Sequence[Token]) -> str:
    return " ".join(token.word for token in tokens)
