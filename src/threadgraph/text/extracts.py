"""Summaries made of a text's own sentences."""

import re
from collections.abc import Sequence

from threadgraph.text import prose, terms

_ENTRY_LENGTH = 280
_THREAD_LENGTH = 480
_READ_AT_MOST = 20_000
_SENTENCES_WEIGHED = 40

_CONCLUSION = re.compile(
    r"\b(?:decid|decision|chos|agreed|going with|moving forward|will use|root cause|fixed|"
    r"resolved|shipped|conclu|approved|rejected|purpose|in short|tl;dr)",
    re.IGNORECASE,
)
_OUTCOMES = {"decision": "Decided", "closure": "Closed"}


def entry_extract(title: str, body: str) -> str:
    """The one or two sentences that open the entry, state a conclusion, or echo its title."""
    found = prose.sentences(body[:_READ_AT_MOST])[:_SENTENCES_WEIGHED]
    if len(found) > 2:
        about = set(terms.query_terms(title))
        best = sorted(range(len(found)), key=lambda at: -_worth(found[at], at, about))
        found = [found[at] for at in sorted(best[:2])]
    fits = sum(map(len, found)) < _ENTRY_LENGTH
    return shorten(" ".join(found if fits else found[:1]) or title or body, _ENTRY_LENGTH)


def thread_extract(outline: Sequence[tuple[str, str, str]]) -> str:
    """Outcomes and decisions, newest first, and then how the thread began and where it stands.

    `outline` has each entry's type, title and summary.
    """
    lines = [
        f"{_OUTCOMES[kind.lower()]}: {_headline(title, summary)}"
        for kind, title, summary in reversed(outline)
        if kind.lower() in _OUTCOMES
    ]
    rest = [entry for entry in outline if entry[0].lower() not in _OUTCOMES and entry[1] != "Ack"]
    lines += [_headline(*entry[1:]) for entry in rest[:1]]
    lines += [f"Latest: {_headline(*entry[1:])}" for entry in rest[1:][-1:]]
    return shorten(" ".join(shorten(line, _THREAD_LENGTH // 2) for line in lines), _THREAD_LENGTH)


def shorten(text: str, length: int) -> str:
    text = " ".join(text[: length * 20].split())
    if len(text) <= length:
        return text
    return (text[:length].rpartition(" ")[0] or text[: length - 1]) + "…"


def _headline(title: str, summary: str) -> str:
    title = re.sub(r"^(?:decision|closure):\s*", "", title.strip(), flags=re.IGNORECASE)
    return summary if not title or summary.startswith(title) else f"{title.rstrip('.')}. {summary}"


def _worth(sentence: str, position: int, about: set[str]) -> float:
    is_a_fragment = len(sentence) < 25 or sentence.endswith((":", "?"))
    shared = len(about.intersection(terms.terms(sentence))) / max(len(about), 1)
    concludes = _CONCLUSION.search(sentence) is not None
    return 1.5 / (1 + position) + shared + 0.8 * concludes - is_a_fragment
