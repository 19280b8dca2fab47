"""Inline markdown as tagged tokens that remember where they came from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from threadgraph.facts.extraction.tagging import Form, Tag, Tagged, read_word

# A word is a path, version, flag or call as a whole: `./a/b.py`, `3.11+`, `--all`, `run()`.
# Every repetition that can fail is bounded, which keeps scanning linear.
_TOKEN = re.compile(
    r"""(?P<code>``(?![^`]{1,300}'')[^\n]{1,300}?``|`(?!`)[^`]{1,300}`)
    |(?P<quoted>"[^"]{1,600}"|``[^`]{1,600}?''|“[^“”]{1,600}”
        |(?<![\w`*])'(?!s\b)(?=\w)[^'\n]{1,200}'(?!\w))
    |(?P<struck>~~[^~]{1,600}~~|<!--[^<>]{0,600}-->)
    |(?P<image>!\[[^\[\]]{0,200}\])
    |(?P<markup>\]\([^()\s]{0,500}\)|\]\[[^\[\]]{0,200}\]|\*(?!\.\w+\b)
        |\[(?=[^\[\]]{1,200}\][(\[])|</?(?:b|i|em|strong)>)
    |(?P<clitic>(?i:n['’]t|['’](?:s|re|ve|ll|d|m)|(?<=s)['’])(?!\w))
    |(?P<word>(?i:[a-z]{2,6}(?=n['’]t\b)|can(?=not\b))
        |(?:[A-Za-z]\.){2,4}(?!\w)|(?:Mr|Mrs|Ms|Dr|St|Jr|Inc|Corp|Ltd|Co|Prof|Gen|Sen|Mt|vs|etc|approx|cf)\.
        |(?:Jan|Feb|Aug|Sept?|Oct|Nov|Dec|No)\.(?=\ \d)
        |[a-z][a-z0-9+]{1,15}://[^\s<>()`*]{0,500}[\w/]
        |(?:~?/|\.{1,2}/|--?(?=[a-zA-Z])|\*\.|(?<![\w.])\.|[$€£]\ (?=\d)|[$€£@\#~^])?
         \w[\w\u0300-\u036f]*
         (?:(?:::|/[.:{]|[-–./:@=+&]|(?<=\d),(?=\d{3})|['’](?=[A-Z])|-\u034f)\w[\w\u0300-\u036f]*\}?)*
         (?:\([\w.,=]{0,40}\)|\+\+?|[\#%]|(?<=\d)\ %|/(?!\S))?)
    |(?P<mark>->|=>|--|\.{2,}|\S)""",
    re.VERBOSE,
)
_UNDERSCORE_EMPHASIS = re.compile(
    r"(?<![\w`/.])(?!__[a-z0-9]{1,60}__)(__?)([^\W_][^_`\n]{0,200})\1(?![\w`]|\.\w)"
)
_SPACED_HYPHEN = re.compile(r"(?<=\w) - (?=\w)")
_JOINT = "\u034f-\u034f"  # As long as what it stands for, so that positions hold.
_QUOTED_NAME = re.compile(r"[\w./-]{1,40}(?: [\w-]{1,20}){0,3}(?<!\.)")
_VERB_AFTER_NAME = re.compile(r" (?:is|was|has|had|does|did|uses|needs|requires)\b")
_CLITICS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}
_CLIPPED = {"ca": "can", "wo": "will"}
_CLAUSE_OPENERS = frozenset(".!?:;|—–-") | {"->", "--"}
_SHOUTED_HEDGES = frozenset({"todo", "tbd", "fixme", "afaik", "afaict", "iirc", "imo", "imho"})
_LONGEST_NAME = 80


@dataclass(slots=True)
class Token:
    text: str
    """The token as it is spelled, without markup."""
    word: str
    """The text in lower case, for matching. Empty for code and quotations, which are no grammar."""
    start: int
    end: int
    gap: str
    """The white space before it."""
    tag: Tag
    form: Form = Form.NONE
    lemma: str = ""
    plural: bool = False
    is_jargon: bool = False
    doubted: bool = False

    @property
    def is_symbol(self) -> bool:
        """An emoji, a tick or the like."""
        return self.tag is Tag.OTHER and len(self.text) == 1 and self.text > "\u2100"


EDGE = Token("", "", 0, 0, "", Tag.OTHER)


class Tokens(list[Token]):
    def at(self, index: int) -> Token:
        """The token there, or EDGE beyond either end, so that rules can look around freely."""
        return self[index] if 0 <= index < len(self) else EDGE

    def between(self, start: int, end: int | None = None) -> "Tokens":
        return Tokens(self[start:end])

    def words(self, start: int, count: int) -> str:
        return " ".join([token.word for token in self[start : start + count]])


def spelling(tokens: Sequence[Token]) -> str:
    return "".join(" " + token.text if token.gap else token.text for token in tokens).strip()


def tokenize(prose: str, offset: int = 0) -> Iterator[Token]:
    """The tokens of one paragraph, which starts at `offset` in its document."""
    prose = _UNDERSCORE_EMPHASIS.sub(lambda m: m[2].join(["*" * len(m[1])] * 2), prose)
    if prose.rstrip("'\n ").endswith(" ."):
        # Text that was split into tokens before has spaces around its hyphens too.
        prose = _SPACED_HYPHEN.sub(_JOINT, prose)
    previous, position, gap = EDGE, 0, ""
    markup_start: int | None = None
    for match in _TOKEN.finditer(prose):
        space, position = prose[position : match.start()], match.end()
        gap = gap or space
        if match.lastgroup == "struck":
            continue
        if match.lastgroup == "markup":
            # Marks join the token they touch, so that a quote has them in pairs.
            if previous is not EDGE and not gap:
                previous.end = offset + position
            elif markup_start is None:
                markup_start = match.start()
            continue
        opens = previous is EDGE or previous.word in _CLAUSE_OPENERS or "\n" in gap
        opens = opens or previous.is_symbol
        text, word, reading = _read(match, previous, opens)
        start = match.start() if markup_start is None else markup_start
        previous = Token(text, word, offset + start, offset + position, gap, *reading)
        gap, markup_start = "", None
        yield previous
        if match.lastgroup == "quoted" and match[0].rstrip("\"”' ").endswith(","):
            previous = Token(",", ",", previous.end, previous.end, "", Tag.OTHER)
            yield previous


def _read(match: re.Match[str], previous: Token, opens: bool) -> tuple[str, str, Tagged]:
    text, kind = match[0].replace(_JOINT, "-"), match.lastgroup
    word = text.lower().replace("’", "'")
    if kind == "word" and len(text) <= _LONGEST_NAME:
        if word in _CLIPPED and match.string.startswith(("n'", "n’"), match.end()):
            return text, _CLIPPED[word], Tagged(Tag.AUXILIARY)
        if match.string[match.start() - 1 : match.start()] == "`":  # An ending, as in `grep`s.
            return text, "", Tagged(Tag.OTHER)
        is_numeral = text == "I" and previous.tag is Tag.NAME and previous.text.istitle()
        reading = Tagged(Tag.NAME) if is_numeral else read_word(text, opens)
        is_adjective = reading.tag is Tag.ADJECTIVE and text.istitle()
        if is_adjective and _VERB_AFTER_NAME.match(match.string, match.end()):
            reading = Tagged(Tag.NAME)  # 'Black is the formatter'
        # A name such as 'May' or 'IT' must not pass for grammar.
        is_grammar = reading.tag is not Tag.NAME or word in _SHOUTED_HEDGES
        return text, word if is_grammar else "", reading
    if kind == "code":
        name = " ".join(text.replace("`", "").split())
        is_name = 0 < len(name) <= _LONGEST_NAME and name.count(" ") < 5
        return name, "", Tagged(Tag.NAME if is_name else Tag.OTHER)
    if kind == "quoted":
        name = text[1:-1].replace("`", "").strip("', ")
        is_name = bool(_QUOTED_NAME.fullmatch(name))
        return (name, "", Tagged(Tag.NAME)) if is_name else (text, "", Tagged(Tag.OTHER))
    if kind == "clitic":
        if word in _CLITICS:
            return text, _CLITICS[word], read_word(_CLITICS[word], False)
        if previous.tag in (Tag.PRONOUN, Tag.SUBORDINATOR):
            return text, "is", Tagged(Tag.AUXILIARY)
        return text, word, Tagged(Tag.POSSESSIVE)
    if kind == "mark":
        return text, word, Tagged(Tag.CONJUNCTION if text == "&" else Tag.OTHER)
    return text, "", Tagged(Tag.OTHER)
