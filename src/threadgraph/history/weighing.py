"""Which of the changes to some code gave it its meaning, and which only swept over it. Pure."""

import math
import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence

from threadgraph.git import diff
from threadgraph.git.log import Commit
from threadgraph.history import pairing
from threadgraph.history.lineage import Step
from threadgraph.sources.commits import purpose, undoes_or_redoes
from threadgraph.symbols import languages, tokens
from threadgraph.text import causes, reasons

_CHORE = re.compile(
    r"^(?:style|lint)\b|\b(?:\w*lint(?:s|er|ers|ing)?|ruff|flake8|pyupgrade|isort|clippy"
    r"|prettier|rubocop|gofmt|rustfmt|clang-(?:format|tidy)|checkstyle|pre-commit|codemod"
    r"|(?:with|run|ran|apply) black|black (?:format|style)\w*"
    r"|re-?format\w*|formatting|code ?style|whitespace|typos?|spelling|type (?:hints?|annotations?)"
    r"|renam\w+|moderni[sz]\w+|f-strings?)\b",
    re.IGNORECASE,
)
_SEVERAL_FILES, _MANY_FILES = 5, 20
_ALIKE = 0.5


def ranked(
    steps: Sequence[Step],
    commits: Mapping[str, Commit],
    ignored: Container[str],
    dead: Container[str],
) -> tuple[list[str], list[str]]:
    """The commits that matter, the most telling first, and then the mechanical ones.

    `ignored` are commits listed as formatting, and `dead` those that were reverted.
    """
    kept = [each for each in steps if not _only_places_it(each, ignored)]
    mechanical = [each for each in kept if is_mechanical(each, commits[each.commit])]
    undoing = [
        each
        for each in kept
        if each.commit in dead or undoes_or_redoes(commits[each.commit].message) or not each.after
        if each.after or each is not steps[0]
    ]
    meant = [each for each in kept if each not in mechanical and each not in undoing]
    today = next((each.after for each in steps if each.after), None)
    if today and today.name and "\n" in today.text:
        words = Counter(tokens.words(today.text))
        meant.sort(key=lambda step: -_weight(step, words, commits[step.commit]))
    elif today:
        meant = _by_lines(meant, today.text)
    swept = [each.commit for each in mechanical if each not in undoing]
    return [each.commit for each in (*meant, *undoing)], swept


def _weight(step: Step, today: Counter[str], commit: Commit) -> float:
    """How many of a definition's words a commit wrote, twice if it says why. A removal leads."""
    says_why = bool(reasons.best(commit.subject, commit.message))
    return (_written(step) & today).total() * (2 if says_why else 1) if step.after else math.inf


def _by_lines(steps: Sequence[Step], text: str) -> list[Step]:
    """A line belongs to the last step that wrote a word of it. Those with most lines come first."""
    written, lines = [*map(_written, steps)], Counter[int]()
    for words in filter(None, map(tokens.words, text.split("\n"))):
        lines[next((at for at, e in enumerate(written) if not e or e.keys() & words), 0)] += 1
    order = dict.fromkeys([*(at for at, _ in lines.most_common()), *range(len(steps))])
    return [steps[at] for at in order] if steps else []


def _written(step: Step) -> Counter[str]:
    old, new = (Counter(tokens.words(text)) for text in _edit(step))
    return new - old


def _edit(step: Step) -> tuple[str, str]:
    """The lines that it took out, and those that it put in."""
    old, new = (each.text.split("\n") if each else [] for each in (step.before, step.after))
    kept = {*old} & {*new}
    removed, added = ("\n".join(e for e in lines if e not in kept) for lines in (old, new))
    return removed, added


def _only_places_it(step: Step, ignored: Container[str]) -> bool:
    """Whether it only reformatted or moved the code."""
    if not (step.before and step.after):
        return False
    texts = step.before.text, step.after.text
    if step.kind == pairing.MOVED:
        return tokens.words(texts[0]) == tokens.words(texts[1])
    return step.kind == pairing.REFORMATTED or step.commit in ignored


def is_mechanical(step: Step, commit: Commit) -> bool:
    """Whether it only renamed things in the code, or did as a linter said."""
    if not (step.before and step.after):
        return False
    language = languages.of(step.after.path)
    old, new = (tokens.code(language, text) for text in _edit(step))
    is_chore = _CHORE.search(commit.subject) is not None
    # A feature or a fix may touch many files too, but it adds some or says what was wrong.
    width = len(commit.changes) if _adds_no_file(commit) and not _mends_something(commit) else 0
    if old == new:
        # Only comments changed, which matters if the place is nothing but a comment.
        return (
            bool(tokens.code(language, step.after.text)) and _written(step) != Counter()
        ) or is_chore
    if _only_names_differ(old, new, step.after.text):
        return is_chore or width >= _SEVERAL_FILES or step.kind in (pairing.RENAMED, pairing.MOVED)
    old_words, new_words = (tokens.words(" ".join(each)) for each in (old, new))
    keeps_numbers = {*filter(str.isdecimal, old_words)} <= {*new_words}
    is_sweep = is_chore or width >= _MANY_FILES
    return is_sweep and keeps_numbers and tokens.likeness(old_words, new_words) >= _ALIKE


def _mends_something(commit: Commit) -> bool:
    return purpose(commit.message) is not None or causes.names_one(commit.message)


def _adds_no_file(commit: Commit) -> bool:
    """A renamed file shows as one that is added and one that is deleted."""
    statuses = Counter(each.status for each in commit.changes)
    return statuses[diff.ADDED] <= statuses[diff.DELETED]


def _only_names_differ(old: Sequence[str], new: Sequence[str], whole: str) -> bool:
    if len(old) != len(new):
        return False
    swaps = {pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]}
    values = {"true", "false", "none", "null", "nil", "and", "or"}
    are_names = all(e.isidentifier() and e.lower() not in values for pair in swaps for e in pair)
    return (
        are_names
        and len(dict(swaps)) == len(swaps)
        and not dict(swaps).keys() & tokens.words(whole)
    )
