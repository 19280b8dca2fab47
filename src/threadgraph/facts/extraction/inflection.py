"""English word forms, from spelling alone."""

import re

_IRREGULAR_FORMS = """
    be was been, have had had, do did done, become became become, begin began begun,
    bind bound bound, break broke broken, bring brought brought, build built built,
    buy bought bought, catch caught caught, choose chose chosen, come came come, cost cost cost,
    cut cut cut, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen,
    feed fed fed, fight fought fought, find found found, fly flew flown, forbid forbade forbidden,
    forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone,
    grow grew grown, hang hung hung, hide hid hidden, hit hit hit, hold held held,
    keep kept kept, know knew known, lead led led, leave left left, let let let, lose lost lost,
    make made made, mean meant meant, meet met met, override overrode overridden,
    overwrite overwrote overwritten, pay paid paid, put put put, read read read,
    rebuild rebuilt rebuilt, rerun reran rerun, reset reset reset, rewrite rewrote rewritten,
    rise rose risen, run ran run, say said said, see saw seen, sell sold sold, send sent sent,
    set set set, show showed shown, shrink shrank shrunk, shut shut shut, sit sat sat,
    speak spoke spoken, spend spent spent, spin spun spun, split split split, stand stood stood,
    stick stuck stuck, take took taken, teach taught taught, tear tore torn, tell told told,
    think thought thought, throw threw thrown, understand understood understood, win won won,
    write wrote written, bear bore born, beat beat beaten, blow blew blown, deal dealt dealt,
    feel felt felt, hear heard heard, lay laid laid, lend lent lent, overcome overcame overcome,
    oversee oversaw overseen, quit quit quit, ride rode ridden, seek sought sought,
    shoot shot shot, sing sang sung, sink sank sunk, sleep slept slept, spread spread spread,
    steal stole stolen, strike struck struck, sweep swept swept, undergo underwent undergone,
    undo undid undone, wake woke woken, wear wore worn, withdraw withdrew withdrawn
"""
_IRREGULAR = [row.split() for row in _IRREGULAR_FORMS.split(",")]
IRREGULAR_PAST = {past: base for base, past, _ in _IRREGULAR}
IRREGULAR_PARTICIPLE = {participle: base for base, _, participle in _IRREGULAR}
_BASES = {
    **IRREGULAR_PAST,
    **IRREGULAR_PARTICIPLE,
    **dict.fromkeys(("is", "are", "am", "were", "being"), "be"),
    "has": "have",
    "does": "do",
    "goes": "go",
}
_INFLECTION = re.compile(r"(?<=..)(?:(?<!e)ed|(?<![su])s|(?<=ee)d(?<![cnsfp]eed))$")
# A word with a digit or a mark is code, and one with no vowel is an acronym.
_PLURAL = re.compile(r"(?=.*[aeiouy])[a-z]+(?:-[a-z]+)*(?<=...)(?<![siu])s|(?:api|uri|[cg]pu|id)s")
_ADDS_ES = re.compile(r"(?:ss|x|zz|sh|(?<!ca)ch|status|alias|bus)es$")
_NO_PLURALS = frozenset(
    "alias atlas canvas cors jenkins kubernetes macos nats news pandas postgres series".split()
)


def singular(word: str) -> str:
    """'lockers' gives 'locker'. A name such as 'postgres' or 'redis' stays as it is."""
    if word in _NO_PLURALS or not _PLURAL.fullmatch(word):
        return word
    if word.endswith("ies") and word not in ("cookies", "movies", "ties", "zombies"):
        return word[:-3] + "y"
    return word[: -2 if _ADDS_ES.search(word) else -1]


def third_person(base: str) -> str:
    """'use' gives 'uses', 'retry' gives 'retries'."""
    if base in ("be", "have"):
        return "is" if base == "be" else "has"
    if base.endswith(("s", "x", "z", "ch", "sh", "o")):
        return base + "es"
    if base.endswith("y") and base[-2:-1] not in "aeiou":
        return base[:-1] + "ies"
    return base + "s"


def is_past_form(verb: str) -> bool:
    """Whether a verb is plainly past. 'set' and 'need' are not: they are spelt as the present."""
    is_regular = verb.endswith("ed") and not verb.endswith(("eed", "embed", "shred"))
    return (is_regular and verb != "shed") or IRREGULAR_PAST.get(verb, verb) != verb


def possible_bases(word: str, suffix: str) -> list[str]:
    """The spellings that could give `word` by adding 's', 'ed' or 'ing', likeliest first."""
    root = word.removesuffix(suffix)
    if suffix == "s":
        guesses = [root, root[:-1], root[:-2] + "y"]
        return [guess for guess in guesses if third_person(guess) == word]
    guesses = [root + "e", root]
    if root[-1:] == root[-2:-1]:
        guesses.append(root[:-1])
    if suffix == "ed" and root.endswith("i"):
        guesses.append(root[:-1] + "y")
    return guesses


def stem(verb: str) -> str:
    """A key shared by a verb's base, third-person and past forms. It need not be a word."""
    root = _BASES.get(verb, verb)
    # Twice, because a base can look inflected itself: 'embeds' and 'embed', 'aliases' and 'alias'.
    for _ in range(2):
        root = _INFLECTION.sub("", root)
        if len(root) > 2:
            root = root.removesuffix("e")
        if len(root) > 3 and root[-1] == root[-2] and root[-1] not in "se":
            root = root[:-1]
    if root == "us":
        return "use"
    return root[:-1] + "y" if root.endswith("i") else root
