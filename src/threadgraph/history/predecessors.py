"""What a definition or some lines were before one commit. Pure."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from threadgraph.history import alignment, excerpts, pairing
from threadgraph.history.alignment import Source
from threadgraph.history.excerpts import Excerpt
from threadgraph.history.pairing import FileVersions, Pairing
from threadgraph.symbols import languages, tokens
from threadgraph.symbols.definitions import Symbol

_DISTINCT_LINE = 16
_SURE = 0.8


class Predecessor(NamedTuple):
    excerpt: Excerpt
    kind: str | None
    """What the commit did to it. None if it did nothing."""


def find(
    now: Excerpt, own: FileVersions, others: Callable[[], Sequence[FileVersions]]
) -> Predecessor | None:
    """`own` is its file. `others` gives the commit's other files, and is called only if need be."""
    symbol = now.definition(own.new)
    paired = symbol and _paired(symbol, own, others)
    if now.name and symbol and symbol.first == now.first:
        if not (paired and paired.before):
            return None
        old, file = paired.before
        return Predecessor(excerpts.of_symbol(file.old_path, file.old, old), paired.kind)
    in_place = _in_place(now, own, paired)
    if in_place and in_place[1].likeness >= _SURE:
        return _of_lines(now, own, *in_place)
    found = [*filter(None, [in_place]), *_moved(now, own, others)]
    best = max(found, key=lambda each: each[1].likeness, default=None)
    return _of_lines(now, own, *best) if best else None


def _paired(
    symbol: Symbol, own: FileVersions, others: Callable[[], Sequence[FileVersions]]
) -> Pairing:
    def among(files: Sequence[FileVersions]) -> Pairing:
        return next(each for each in pairing.pair(files) if each.after == (symbol, own))

    near = among([own])
    if near.before and near.before.symbol.name == symbol.name:
        return near
    return among(
        [own, *(each for each in others() if _lost_part_of(each, symbol.text, symbol.name))]
    )


def _lost_part_of(file: FileVersions, text: str, name: str = "") -> bool:
    """A quick test that spares parsing most files of a large commit."""
    lines = sorted({line.strip() for line in text.split("\n")}, key=len)[-20:]
    parts = [*filter(None, [name]), *(line for line in lines if len(line) >= _DISTINCT_LINE)]
    return any(file.old.count(part) > file.new.count(part) for part in parts)


def _in_place(
    now: Excerpt, own: FileVersions, paired: Pairing | None
) -> tuple[FileVersions, Source] | None:
    """Their source in the definition that they lie in, or else in their file."""
    file, old_span, new_span = own, slice(0, None), slice(0, None)
    if paired and paired.after:
        if not paired.before:
            return None
        (old, file), new = paired.before, paired.after.symbol
        old_span, new_span = slice(old.first - 1, old.last), slice(new.first - 1, new.last)
    wanted = range(now.first - 1 - new_span.start, now.last - new_span.start)
    found = alignment.source(file.old.split("\n")[old_span], own.new.split("\n")[new_span], wanted)
    if not found:
        return None
    if (
        paired
        and paired.kind == pairing.CHANGED
        and tokens.words(old.text) == tokens.words(new.text)
    ):
        # Only marks or indentation differ, which the lines alone may not show.
        return file, found.shifted(old_span.start, new_span.start)._replace(new_edit=range(0))
    return file, found.shifted(old_span.start, new_span.start)


def _moved(
    now: Excerpt, own: FileVersions, others: Callable[[], Sequence[FileVersions]]
) -> Iterator[tuple[FileVersions, Source]]:
    new, wanted = own.new.split("\n"), range(now.first - 1, now.last)
    nearby = "\n".join(new[max(wanted.start - 3, 0) : wanted.stop + 3])
    for file in [own, *(each for each in others() if _lost_part_of(each, nearby))]:
        kept = new if file is own else file.new.split("\n")
        if found := alignment.moved(file.old.split("\n"), kept, new, wanted):
            yield file, found


def _of_lines(now: Excerpt, own: FileVersions, file: FileVersions, found: Source) -> Predecessor:
    then = excerpts.of_lines(file.old_path, file.old, found.lines.start + 1, found.lines.stop)
    if then.text == now.text:
        return Predecessor(then, None if then.path == now.path else pairing.MOVED)
    language = languages.of(now.path)
    edits = _text(file.old, found.old_edit), _text(own.new, found.new_edit)
    is_layout = bool(found.new_edit) and (
        tokens.differ_only_in_layout(language, *edits)
        or tokens.differ_only_in_layout(language, then.text, now.text)
    )
    same = pairing.REFORMATTED if then.path == now.path else pairing.MOVED
    return Predecessor(then, same if is_layout else pairing.CHANGED)


def _text(file: str, lines: range) -> str:
    return "\n".join(file.split("\n")[lines.start : lines.stop])
