"""When two spellings name one entity, and when two predicates state one relation."""

import re
import unicodedata

from threadgraph.facts.extraction.inflection import (
    IRREGULAR_PARTICIPLE,
    is_past_form,
    singular,
    stem,
)

_INVISIBLE = dict.fromkeys(map(ord, "`\u00ad\u200b\u2060\ufeff"))
_POWER = re.compile(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹⁺⁻])")
_ARTICLES = re.compile(r"^(?:(?:the|an?) )+(?=\S)", re.IGNORECASE)
# Marks count only in pairs around words, which spares `*.py`, `snake_case` and `__init__`.
_EMPHASIS = re.compile(
    r"(?<![\w*/.])(?!__[a-z0-9_]{1,60}__)(\*{1,3}|_{1,3})"
    r"(?=[^\s*/.])(.{1,200}?)(?<=[^\s*/])\1(?![\w*])"
)
_FILE_LINES = re.compile(
    r"([\w./-]{0,200}(?:\.(?:py|rs|go|[jt]sx?|java|kt|rb|c|cpp|h|cs|sh|md|toml|ya?ml|json)|file))"
    r"::?\d+(?:-\d+)?"
)
_NAMES_IN_S = frozenset({"rails", "requests", "teams", "windows"})
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not"}
_CONTRACTIONS |= {f"{verb}nt": f"{verb} not" for verb in ("do", "does", "did", "is", "are", "has")}
_NEGATIONS = frozenset({"not", "never", "no", "neither"})
_FILLERS = frozenset(
    {"also", "now", "still", "currently", "always", "already", "anymore", "yet", "a", "an", "the"}
)
_STOPPING = frozenset({"stop", "stops", "stopped", "ceased", "quit"})
# riptide stores each of these pairs as one verb.
_SYNONYMS = {
    stem(verb): stem(meant)
    for verb, meant in (("require", "need"), ("include", "contain"), ("produce", "cause"))
}


def entity_label(name: str) -> str:
    """The name without markup, a leading article or odd spacing, in its own case."""
    name = _POWER.sub("^", name)  # Or 2³² would become 232.
    label = " ".join(unicodedata.normalize("NFKC", name).translate(_INVISIBLE).split())
    for _ in range(3):  # Emphasis nests: **_name_**.
        if "*" in label or "_" in label:
            label = _EMPHASIS.sub(r"\2", label)
    return unicodedata.normalize("NFKC", _ARTICLES.sub("", label.replace("’", "'")))


def caseless(text: str) -> str:
    return unicodedata.normalize("NFKC", entity_label(text).casefold())


def entity_key(name: str) -> str:
    """A key that is equal for all spellings of one entity, in the singular or the plural."""
    start, space, last = caseless(name).rpartition(" ")
    # Alone, "requests" may be the library, but "pull requests" are only several of a kind.
    return start + space + (last if not start and last in _NAMES_IN_S else singular(last))


def without_lines(name: str) -> str:
    """Shortens 'app.py:3-9' to 'app.py'. Anything else, such as 'db.example.org:5432', stays."""
    match = _FILE_LINES.fullmatch(name)
    return match[1] if match else name


def stance(predicate: str) -> tuple[str, bool]:
    """The relation that a predicate names, and whether it denies it.

    The relation is a key to compare, not text to show: its verb is a stem. What was so is
    another relation than what is so, and so a look back never overturns the present.
    """
    words = _predicate_words(predicate)
    kept = [word for word in words if word not in _NEGATIONS and word not in _FILLERS]
    negated = not _NEGATIONS.isdisjoint(words)
    if negated and "always" in words:
        kept.append("always")  # "Does not always use" does not deny "uses".
    if len(kept) > 1 and kept[0] in _STOPPING and kept[1].endswith("ing"):
        kept, negated = ["is", *kept[1:]], not negated
    if kept[:1] in (["lacks"], ["lack"]):
        kept, negated = ["has", *kept[1:]], not negated
    if not kept:
        return ("be" if words else ""), negated
    verb, *rest = _without_auxiliary(kept)
    tense = ["(past)"] if _is_past(kept) else []
    return " ".join([_SYNONYMS.get(stem(verb), stem(verb)), *rest, *tense]), negated


def _is_past(words: list[str]) -> bool:
    first, second = [*words, ""][:2]
    if first in ("has", "have"):
        return second != "been" and _is_participle(second)
    return first == "were" or (is_past_form(first) and second != "by")


def _is_participle(word: str) -> bool:
    return word.endswith("ed") or word in IRREGULAR_PARTICIPLE


def _predicate_words(predicate: str) -> list[str]:
    # Models also write DOES_NOT_USE and dependsOn.
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", entity_label(predicate)).casefold()
    spelled = " ".join(_CONTRACTIONS.get(word, word) for word in spaced.split())
    return re.sub(r"\b(no|any) longer\b", r"\1", spelled.replace("n't", " not")).split()


def _without_auxiliary(words: list[str]) -> list[str]:
    if len(words) == 1:
        return words
    first, second = stem(words[0]), words[1]
    if first == "do" or (first == stem("have") and _is_participle(second)):
        return _without_auxiliary(words[1:])
    if first == "be" and second.endswith("ing") and len(second) > 4:
        return [second.removesuffix("ing"), *words[2:]]
    is_agent = second == "by" and words[0].endswith(("ed", "en", "lt"))
    is_only_participle = words[0] in IRREGULAR_PARTICIPLE and words[0].endswith(("en", "wn"))
    if first != "be" and (is_agent or is_only_participle):
        return ["is", *words]  # 'owned by' is short for 'is owned by'.
    return words
