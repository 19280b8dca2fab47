"""Recognising obvious credentials, because what is written ends up in git.

Only shapes that are unmistakable: entropy checks would flag every ULID and commit hash.
"""

import re

from threadgraph.domain.messages import Arg, message
from threadgraph.errors import SecretError

MASK = "[masked]"

_URL_PASSWORD = "a password in a URL"
_SHAPES = {
    # The header alone is prose. A key's data follows it, perhaps after fields such as `Version:`,
    # and perhaps quoted, indented or escaped.
    "a private key": (
        r"-----BEGIN (?:[A-Z0-9]+ ){0,4}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:\W{1,20}(?:[rn]\W{0,2}){0,2}[A-Z][\w-]{1,20}: [^\n\\]{1,200}(?=[\n\\])){0,5}"
        r"\W{0,40}(?:[rn]\W{1,20}){0,4}[A-Za-z0-9+/]{32}"
    ),
    "an AWS access key": r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "an AWS secret key": r"(?i:aws_secret_access_key)\W{1,5}[A-Za-z0-9/+]{40}",
    "a GitHub token": r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    "a GitLab token": r"\bglpat-[\w-]{20,}",
    "a Slack token": r"\bxox[abprs]-\d[A-Za-z0-9-]{10,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "an API key": r"\bsk-(?:(?:ant|proj|svcacct)-[\w-]{30,}|[A-Za-z0-9]{32,})",
    "a Threadgraph token": r"\btg_[\w-]{43}(?![\w-])",
    "a Stripe key": r"\b[sr]k_live_[A-Za-z0-9]{16,}",
    "a Google API key": r"\bAIza[\w-]{35}",
    "a package or model hub token": r"\b(?:(?:npm|hf)_[A-Za-z0-9]{34,}|pypi-AgE[\w-]{50,})",
    "a signed JSON web token": r"(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}",
    _URL_PASSWORD: r"://[\w.-]{0,64}:(?=[^\s@/]{0,64}\d)[^\s@/$<{*]{8,64}@[\w.-]+",
}
_PATTERNS = {kind: re.compile(shape) for kind, shape in _SHAPES.items()}
_WHOLE_KEY = re.compile(
    _SHAPES["a private key"] + r"(?:[A-Za-z0-9+/=]|[\s>\\\"',]+[rn]?(?=\S{16}|\S*\W+END ))*"
    r"(?:\W{0,20}-----END [A-Z0-9 ]{1,60}-----)?"
)


def masked(text: str) -> str:
    """For text that nobody can be asked to correct, such as a transcript's."""
    text = _WHOLE_KEY.sub(MASK, text) if "PRIVATE KEY" in text else text
    for kind, pattern in _PATTERNS.items():
        text = pattern.sub(_mask_password if kind == _URL_PASSWORD else MASK, text)
    return text


def _mask_password(found: re.Match[str]) -> str:
    return f"://{found[0][3:].partition(':')[0]}:{MASK}@{found[0].rpartition('@')[2]}"


def refuse_secrets(**texts: str | None) -> None:
    for name, text in texts.items():
        for kind, pattern in _PATTERNS.items():
            if text and (found := pattern.search(text)):
                line = text.count("\n", 0, found.start()) + 1
                allow = message(", or pass ", Arg("allow_secrets", True), " if it is safe in git")
                problem = f"Line {line} of the {name} holds what looks like {kind}"
                raise SecretError(
                    message(f"{problem}, so nothing was written. Remove it", allow, ".")
                )
