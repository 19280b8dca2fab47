"""The sentences of a text that say why. English only."""

import re
from collections.abc import Collection
from itertools import filterfalse, islice

from threadgraph.text import extracts, terms

_TRAILERS = re.compile(
    r"^(?:[A-Z][\w]*-[\w-]+: .*|#? ?Conflicts:\n(?:#?\s+\S+\n?)*|This reverts commit.*"
    r"|changes made to [0-9a-f]{40}.*|git-svn-id:.*|\(cherry picked from.*|[* ]*Merge .*)$",
    re.MULTILINE,
)
_NOT_PROSE = re.compile(
    r"<!--[\s\S]*?(?:-->|\Z)|(?<=\n\n)(?:(?: {4}|\t).*\n?)+|^[ \t]*[-*] \[[ xX]\].*"
    r"|^(?:clos|fix|resolv|ref|bug|issue|see|revert|pr\b)\w*:? (?:(?=\S*[#/\d])\S++ *+)++$",
    re.MULTILINE | re.IGNORECASE,
)
_RUNS_ON = re.compile(r" *\n\w")
_BULLET = re.compile(r"^[ \t]*[-*+] +(.*)", re.MULTILINE)
_CAUSE = re.compile(
    r"\b(?:because|since|so that|so (?:we|it|the|they|a|an)|otherwise|in order to|due to|hence"
    r"|therefore|thus|as a result|reason|avoid\w*|prevent\w*|ensures?|caus\w+|leads? to|led to"
    r"|result(?:s|ed|ing) in|work ?arounds?"
    r"|to (?:allow|keep|stop|save|make sure|reduce|support))\b",
    re.IGNORECASE,
)
_TROUBLE = re.compile(
    r"\b(?:problem|bug|crash\w*|leak\w*|race|deadlock\w*|hangs?|regress\w+|br[eo]aks?|broken?"
    r"|fail\w*|wrong\w*|incorrect\w*|slow\w*|too \w+|cannot|can't|must|needs?|needed|requir\w+"
    r"|would|however|but|instead|no longer|not|never)\b|n't\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"(?:This|That|These|It|They|So|Hence|Thus|But|However|Otherwise)\b")
_READ_OF_CODE = 4000
_FEWEST_WORDS, _LONGEST_TITLE, _LONG_TEXT = 3, 16, 12
_MOST_SENTENCES, _MOST_CHARACTERS = 3, 480


def without_trailers(message: str) -> str:
    return _TRAILERS.sub("", message).strip()


def names_a_cause(sentence: str) -> bool:
    return _CAUSE.search(sentence) is not None


def gives_one(sentence: str) -> bool:
    return bool(_CAUSE.search(sentence) or _TROUBLE.search(sentence))


def best(title: str, body: str, names: Collection[str] = (), code: str = "") -> list[str]:
    """The few that explain most, in their order, above all of these names and this code."""
    whole = body.replace("\r", "")
    # A message's first line may be only the start of its first sentence.
    rest = whole if _RUNS_ON.match(whole.removeprefix(title)) else whole.removeprefix(title)
    text = _NOT_PROSE.sub("", "\n\n" + without_trailers(rest))
    found = [each for each in extracts.sentences(text) if len(each.split()) >= _FEWEST_WORDS]
    # A squashed commit lists the titles of its parts, which say what was done and not why.
    items = tuple({" ".join(item.split()) for item in _BULLET.findall(text)} - {""})

    about = {at for at, each in enumerate(found) if any(name in each for name in names)}
    of_the_code = {*terms.query_terms(code[:_READ_OF_CODE])} if len(found) > 2 else set()
    shared = [len(of_the_code.intersection(terms.terms(each))) for each in found]

    def worth(at: int) -> float:
        sentence = found[at]
        says = 2 * bool(_CAUSE.search(sentence)) + bool(_TROUBLE.search(sentence))
        is_item = sentence.startswith(items) and len(sentence.split()) < _LONGEST_TITLE
        is_bare = says < 2 if is_item else (not says and _is_short(sentence)) or sentence[-1] == "?"
        # A long text has several subjects, and only one of them was asked about.
        is_near = about & {at - 1, at, at + 1} if about else not code or at < 2 or shared[at] > 2
        is_off_topic = len(found) > _LONG_TEXT and not is_near
        if (is_bare and at not in about) or is_off_topic or sentence == title:
            return 0
        return says + 1.5 * (at in about) + 0.5 * min(shared[at], 4) + 1 / (1 + at)

    chosen, room = set[int](), _MOST_CHARACTERS
    for at in sorted(filter(worth, range(len(found))), key=worth, reverse=True):
        needed = {at, at - 1} if at and _POINTS_BACK.match(found[at]) else {at}
        needed |= {at + 1} if found[at][-1] == ":" and at + 1 < len(found) else set()
        size = sum(len(found[each]) for each in needed - chosen)
        adds_enough = size <= room and worth(at) >= max(map(worth, chosen), default=0) / 2
        if not chosen or (adds_enough and len(chosen | needed) <= _MOST_SENTENCES):
            chosen, room = chosen | needed, room - size
    gaps = {at: "" if at == min(chosen) or at - 1 in chosen else "… " for at in sorted(chosen)}
    said = [gap + extracts.shorten(found[at], _MOST_CHARACTERS) for at, gap in gaps.items()]
    # A name may stand only in a table or a heading, which are no sentences.
    lines = (e.strip("|# ") for e in text.split("\n") if any(name in e for name in names))
    spare = [title] if _CAUSE.search(title) else [*islice(filterfalse(_is_short, lines), 1)]
    return said or [extracts.shorten(each, _MOST_CHARACTERS) for each in spare]


def _is_short(sentence: str) -> bool:
    return len(sentence.split()) < _FEWEST_WORDS + 2
