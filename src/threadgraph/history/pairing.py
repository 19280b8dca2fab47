"""Which definition after a commit is which one before it. Pure."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from threadgraph.symbols import definitions, languages, tokens
from threadgraph.symbols.definitions import Symbol
from threadgraph.text import terms

ADDED, CHANGED, RENAMED, MOVED, REMOVED = "added", "changed", "renamed", "moved", "removed"
REFORMATTED = "reformatted"

# How alike two definitions must be if they share only their name, only their file, or neither.
_SAME_NAME, _SAME_FILE, _ELSEWHERE = 0.5, 0.65, 0.8
_FEW_WORDS = 8
_MOST_COMPARISONS = 100_000


class FileVersions(NamedTuple):
    """A file before and after a commit. A side that it lacks has an empty text."""

    old_path: str
    old: str
    path: str
    new: str


class Placed(NamedTuple):
    symbol: Symbol
    file: FileVersions


class Pairing(NamedTuple):
    before: Placed | None
    after: Placed | None

    @property
    def kind(self) -> str | None:
        """None if nothing happened to it."""
        if not (self.before and self.after):
            return ADDED if self.after else REMOVED
        old, new, path = self.before.symbol, self.after.symbol, self.after.file.path
        if old.name != new.name:
            return RENAMED
        if (self.before.file.old_path, old.full_name) != (path, new.full_name):
            return MOVED
        if old.text == new.text:
            return None
        is_layout = tokens.differ_only_in_layout(languages.of(path), old.text, new.text)
        return REFORMATTED if is_layout else CHANGED


def pair(files: Iterable[FileVersions]) -> Iterator[Pairing]:
    """Every definition of these files, on either side, with its counterpart if it has one."""
    gone, new = list[Placed](), list[Placed]()
    for file in files:
        before = defaultdict[str, list[Symbol]](list)
        for symbol in definitions.in_file(file.old_path, file.old):
            before[symbol.key].append(symbol)
        symbols = definitions.in_file(file.path, file.new)
        bearers = Counter(each.key for each in symbols)
        for symbol in symbols:
            olds = before[key := symbol.key]
            # Definitions that share a key, as under #if and #else, are told apart by their text.
            same = (
                olds
                if len(olds) == 1 == bearers[key]
                else [each for each in olds if each.text == symbol.text]
            )
            if same:
                olds.remove(old := same[0])
                yield Pairing(Placed(old, file), Placed(symbol, file))
            else:
                new.append(Placed(symbol, file))
        gone += (Placed(symbol, file) for olds in before.values() for symbol in olds)
    left, arrived = dict(enumerate(gone)), dict(enumerate(new))
    for _, old_at, new_at in sorted(_candidates(gone, new)):
        if old_at in left and new_at in arrived:
            yield Pairing(left.pop(old_at), arrived.pop(new_at))
    yield from (Pairing(each, None) for each in left.values())
    yield from (Pairing(None, each) for each in arrived.values())


def _candidates(gone: Sequence[Placed], new: Sequence[Placed]) -> Iterator[tuple[float, int, int]]:
    """The pairs that could be one definition, by their places. A lower number is a better fit."""
    if not (gone and new):
        return
    old_words, namesakes = [_words(each) for each in gone], defaultdict[object, list[int]](list)
    for at, each in enumerate(gone):
        namesakes[each.symbol.name].append(at)
        namesakes[tuple(old_words[at])].append(at)
    compares_all = len(gone) * len(new) <= _MOST_COMPARISONS
    most = _MOST_COMPARISONS // len(new) + 1
    for new_at, after in enumerate(new):
        words = _words(after)
        near = [*namesakes[tuple(words)][:most], *namesakes[after.symbol.name][:most]]
        for old_at in range(len(gone)) if compares_all else near:
            if fit := _fit(gone[old_at], old_words[old_at], after, words):
                yield -fit, old_at, new_at


def _fit(before: Placed, old_words: list[str], after: Placed, words: list[str]) -> float:
    old, new, is_same_file = before.symbol, after.symbol, before.file is after.file
    if (old.kind in definitions.CALLABLE) != (new.kind in definitions.CALLABLE):
        return 0
    if is_same_file and old.full_name == new.full_name:
        return 1 + tokens.likeness(old_words, words)
    if old.name == new.name:
        likeness = tokens.likeness(old_words, words)
        return likeness + 0.3 if likeness >= _SAME_NAME else 0
    shorter, longer = sorted((len(old_words), len(words)))
    if shorter < _FEW_WORDS:
        # Short definitions look alike, so only one in the same file counts, and with more proof.
        is_close = shorter > 2 and tokens.likeness(old_words, words) >= _ELSEWHERE
        is_sure = (
            is_close
            if new.kind in definitions.CALLABLE
            else old_words == words and _is_renamed(before, after)
        )
        return 0.6 if is_same_file and is_sure else 0
    likeness = tokens.likeness(old_words, words) if longer < 3 * shorter else 0
    return likeness if likeness >= (_SAME_FILE if is_same_file else _ELSEWHERE) else 0


def _is_renamed(before: Placed, after: Placed) -> bool:
    """Whether the names share a word, or a line that used the one now uses the other."""
    old, new, file = before.symbol, after.symbol, before.file
    if {*terms.terms(old.name)} & {*terms.terms(new.name)}:
        return True
    uses = (
        line for line in file.old.split("\n") if old.name in line and line.strip() not in old.text
    )
    return any(line.replace(old.name, new.name) in file.new for line in uses)


def _words(placed: Placed) -> list[str]:
    return [word for word in tokens.words(placed.symbol.text) if word != placed.symbol.name]
