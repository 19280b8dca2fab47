"""The words by which a sentence or a heading gives a reason. English only."""

from threadgraph.values import patterns

_CAUSE = patterns.lazy(
    r", so\b|\b(?:because|since|so (?:that|we|it|the|they|an?|there|this|let)|otherwise"
    r"|in order to|due to|hence|therefore|thus|as a result|reasons?|avoid\w*|prevent\w*|ensures?"
    r"|caus\w+|leads? to|led to|result(?:s|ed|ing) in|work ?arounds?|given that"
    r"|(?<!such )(?<!same )as (?:we|it|they|this|there|these)"
    r"|(?:this|which) (?:\w+ )?(?:means|allows?|makes?|lets|gives|saves|keeps|enables?|reduces?)"
    r"|to (?:allow|keep|stop|save|make|reduce|support|simplify|enable|improve))\b"
)
_TROUBLE = patterns.lazy(
    r"\b(?:problem\w*|bug|crash\w*|leak\w*|race|deadlock\w*|hangs?|regress\w+|br[eo]aks?|broken?"
    r"|fail\w*|wrong\w*|incorrect\w*|slow\w*|too \w+|cannot|must|needs?|needed|requir\w+"
    r"|would|however|but|instead|no longer|not|never)\b|n['’]t\b"
)
_HEADING = patterns.lazy(
    r"\b(?:why|decision|rationale|reason\w*|motivation|justification|problem|context"
    r"|pros|cons|benefits|drawbacks|(?:dis)?advantages)\b"
)


def names_one(sentence: str) -> bool:
    return _CAUSE.search(sentence.lower()) is not None


def strength(sentence: str) -> float:
    """From 0 to 1. Naming a cause counts twice as much as telling of trouble."""
    lower = sentence.lower()
    return (2 * bool(_CAUSE.search(lower)) + bool(_TROUBLE.search(lower))) / 3


def are_under(heading: str) -> bool:
    return _HEADING.search(heading.lower()) is not None
