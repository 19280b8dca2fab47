"""The credential guard. What a caller writes is refused, and all other text is masked.

A credential is known by its issuer's prefix, or by the name that it is given. Entropy is no sign,
as every ULID and commit hash has it. The rules of detect-secrets do not fit prose:
`benchmarks/credentials.py` compares the two.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from threadgraph.errors import SecretError
from threadgraph.text.json_texts import map_texts
from threadgraph.text.messages import Arg, message

MASK = "[masked]"
_EXAMPLE = re.compile(r"EXAMPLE|(?:[xX]{16}|0{16})$")


class Credential(NamedTuple):
    start: int
    end: int
    kind: str


class _Rule(NamedTuple):
    kind: str
    signs: str
    """Only a text with one of these words, in lower case, is searched."""
    pattern: str
    """Its group `value` is the credential. Without that group, the whole match is."""
    is_real: Callable[[re.Match[str]], bool] = lambda found: not _EXAMPLE.search(found[0])
    precondition: str = ""
    """A quick pattern that the text must have too, in lower case, for signs that are common."""


_PLACEHOLDER = re.compile(
    r"^[$<{\[(%*@~/\\`!&]\W*[A-Za-z_ ./-]*\W*$|^\$[{(A-Z_]|^[<{\[]|\$\{|\{\{|%\(|\.\.\.|…|\*\*\*"
    r"|^(.)\1*$|^\w+://|^\.{0,2}/[\w.-]+/|^[A-Z]+(?:_[A-Z0-9]+)+$|^#\{"
    r"|(?i:example|your|xxx|change.?(?:me|it|this)|placeholder|redacted|dummy|replace|insert)"
)
_PLACEHOLDER_WORDS = frozenset(
    """a an the my some any no not new old here is to be api access auth key token secret pass
    passwd password pwd pw phrase passphrase user username name value string str text test fake foo
    bar baz true false null none nil empty unset required optional hidden masked wrong invalid
    admin root guest default db database todo""".split()
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_CODE = re.compile(r"[A-Za-z_][\w:]*(?:[(\[<].*|(?:(?:\.|->)[A-Za-z_]+\d{0,3})+(?:[(\[].*)?)")
_NAMES = (
    r"(?P<password>pass(?:word|wd|phrase)|(?<=[_-])(?:pass|pwd)|(?<=;)pwd)|secret|token"
    r"|(?:api|access|account|secret|private|signing|encryption|master|license|auth)[_-]?key"
    r"|secret_key_base"
)


def _is_placeholder(value: str) -> bool:
    words = {word.lower() for word in _WORD.findall(value)}
    return words <= _PLACEHOLDER_WORDS or _PLACEHOLDER.search(value) is not None


def _looks_random(value: str, shortest: int) -> bool:
    """Whether it has letters and digits, or its case changes more often than in a name."""
    has_both = re.search(r"\d", value) and re.search("[A-Za-z]", value)
    is_jumbled = len(re.findall("[a-z][A-Z]", value)) > max(len(value) / 8, 3)
    return len(value) >= shortest and bool(has_both or is_jumbled)


def _is_assigned_credential(found: re.Match[str]) -> bool:
    """Any word may be a password, if it is quoted or set as in a shell. Prose is neither."""
    value, is_quoted = found["value"], bool(found["quote"])
    if _is_placeholder(value) or (not is_quoted and _CODE.fullmatch(value)):
        return False
    if not found["password"]:
        return _looks_random(value, 12)
    is_variable = found["sign"] == "=" and (found["password"].isupper() or "_" not in value)
    return is_quoted or is_variable or _looks_random(value, 7)


def _is_given_password(found: re.Match[str]) -> bool:
    return found["value"] != found["user"] and not _is_placeholder(found["value"])


def _is_random_value(found: re.Match[str]) -> bool:
    return _looks_random(found["value"], 8) and not _is_placeholder(found["value"])


_RULES = (
    # The header alone is prose. A key's data follows it, perhaps after fields such as `Version:`,
    # and perhaps quoted, indented or escaped.
    _Rule(
        "a private key",
        "-----begin",
        r"-----BEGIN (?:[A-Z0-9]+ ){0,4}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:\W{1,20}(?:[rn]\W{0,2}){0,2}[A-Z][\w-]{1,20}: [^\n\\]{1,200}(?=[\n\\])){0,5}"
        r"\W{0,40}(?:[rn]\W{1,20}){0,4}[A-Za-z0-9+/]{32}"
        r"(?:[A-Za-z0-9+/=]|[\s>\\\"',]++[rn]?(?=\S{16}|\S*\W+END ))*"
        r"(?:\W{0,20}-----END [A-Z0-9 ]{1,60}-----)?",
        lambda _: True,
    ),
    _Rule("an AWS access key", "akia asia", r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b"),
    _Rule(
        "an AWS secret key",
        "aws_secret",
        r"(?i:aws_secret_access_key)\W{1,5}(?P<value>[A-Za-z0-9/+]{40})",
    ),
    _Rule(
        "a GitHub token",
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
        r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    ),
    _Rule("a GitLab token", "glpat-", r"\bglpat-[\w-]{20,}"),
    _Rule("a Slack token", "xox xapp-", r"\b(?:xox[abprs]|xapp)-\d[A-Za-z0-9-]{10,}"),
    _Rule(
        "a webhook's address",
        "hooks",
        r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}|discord\.com/api/webhooks/\d+/[\w-]{60,}",
    ),
    _Rule(
        "an API key",
        "sk- gsk_ sg. aiza gocspx- ya29. dop_v1_ shpat_ hvs. glsa_ age-secret-key",
        r"\b(?:sk-(?:(?:ant|proj|svcacct|or)-[\w-]{30,}|[A-Za-z0-9]{32,})|AIza[\w-]{35}"
        r"|SG\.[\w-]{22}\.[\w-]{43}|(?:GOCSPX-|ya29\.|hvs\.|AGE-SECRET-KEY-1)[\w-]{24,}"
        r"|(?:gsk|dop_v1|shpat|glsa)_[A-Za-z0-9]{32,})",
    ),
    _Rule("a Threadgraph token", "tg_", r"\btg_[\w-]{43}(?![\w-])"),
    _Rule("a Stripe key", "k_live_ whsec_", r"\b(?:[sr]k_live|whsec)_[A-Za-z0-9]{16,}"),
    _Rule(
        "a package or model hub token",
        "npm_ hf_ pypi- dckr_pat_",
        r"\b(?:(?:npm|hf)_[A-Za-z0-9]{34,}|pypi-AgE[\w-]{50,}|dckr_pat_[\w-]{24,})",
    ),
    _Rule("a signed JSON web token", "eyj", r"(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}"),
    _Rule(
        "a password in a URL",
        "://",
        r"://(?P<user>[^\s/:'\"<>]{0,64}):(?!\d+[?#,;)])(?P<value>[^\s/'\"]{4,128})@[\w\[]",
        _is_given_password,
    ),
    _Rule(
        "a password in a command",
        "-u --password",
        r"(?:\bcurl\b[^\n|;]{0,300}? (?:-u|--user) ?['\"]?(?P<user>[^\s:'\"]{1,64}):"
        r"|--password ['\"]?(?=[^\s'\"]{0,64}\d))(?P<value>[^\s'\"`]{6,128})",
        _is_given_password,
    ),
    _Rule(
        "an authorization header",
        "bearer authorization",
        r"(?i:\bbearer|authorization\W{1,5}(?:basic|token)) +(?P<value>[\w.~+/-]{11,}[\w+/]=*)",
        _is_random_value,
    ),
    _Rule(
        "a signed address",
        "sig= signature=",
        r"(?i:[?&](?:sig|x-(?:amz|goog)-signature)=)(?P<value>[\w%+/=-]{32,})",
        _is_random_value,
    ),
    _Rule(
        "a password or key that is given a name",
        "pass pwd secret token key",
        rf"(?i:{_NAMES})(?:\\?['\"]|\*\*|`)?(?P<sign>[ \t]{{0,20}}(?:=>|:=|[=:])[ \t]{{0,20}})"
        r"(?:\*\* )?(?P<quote>\\?['\"`])?"
        r"(?P<value>(?(quote)[^\s'\"`\\]{6,500}|[^\s'\"`,;\\]{5,500}[^\s'\"`,;.:)}\]\\]))"
        r"(?(quote)\\?['\"`])",
        _is_assigned_credential,
        r"(?:pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?)\W{0,22}[=:]",
    ),
)
_RULES_BY_SIGN = [(sign, rule) for rule in _RULES for sign in rule.signs.split()]


def find(text: str) -> list[Credential]:
    """The credentials in a text, in order. Where two overlap, the first stands for both."""
    kept: list[Credential] = []
    for each in sorted(_matches(text), key=lambda each: each.start):
        if kept and each.start < kept[-1].end:
            kept[-1] = kept[-1]._replace(end=max(each.end, kept[-1].end))
        else:
            kept.append(each)
    return kept


def _matches(text: str) -> Iterator[Credential]:
    lowered = text.lower()
    for rule in dict.fromkeys([rule for sign, rule in _RULES_BY_SIGN if sign in lowered]):
        if re.search(rule.precondition, lowered):
            pattern = re.compile(rule.pattern)
            group = pattern.groupindex.get("value", 0)
            for found in filter(rule.is_real, pattern.finditer(text)):
                yield Credential(*found.span(group), rule.kind)


def masked(
    text: str, *, allowed: Callable[[str], bool] = lambda _: False, keep_lines: bool = False
) -> str:
    """The text with a mask in place of each credential that is not `allowed`.

    With `keep_lines`, what follows a private key stays on the line where it was.
    """
    parts, done = [], 0
    for start, end, _ in find(text):
        if not allowed(text[start:end]):
            line_ends = text.count("\n", start, end) if keep_lines else 0
            parts += [text[done:start], MASK, "\n" * line_ends]
            done = end
    return "".join([*parts, text[done:]])


def masked_json(value: Any, *, allowed: Callable[[str], bool] = lambda _: False) -> Any:
    """A JSON value with each of its texts masked."""
    return map_texts(lambda text: masked(text, allowed=allowed), value)


def refuse_secrets(**texts: str | None) -> None:
    for name, text in texts.items():
        if text and (found := find(text)):
            line = text.count("\n", 0, found[0].start) + 1
            allow = message(", or pass ", Arg("allow_secrets", True), " if it is safe in git")
            problem = f"Line {line} of the {name} holds what looks like {found[0].kind}"
            raise SecretError(message(f"{problem}, so nothing was written. Remove it", allow, "."))
