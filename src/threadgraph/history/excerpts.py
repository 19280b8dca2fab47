"""Some lines of one version of a file, and finding them unchanged in another. Pure."""

from typing import NamedTuple

from threadgraph.symbols import definitions
from threadgraph.symbols.definitions import Symbol

# It stands for the start and the end of a file, as no text that is followed has one.
_EDGE = "\0"


class Excerpt(NamedTuple):
    path: str
    first: int
    last: int
    text: str
    above: str
    below: str
    """Enough of the text around it that the three together occur once in the file."""
    name: str = ""
    """The full name of the definition that it is. Empty if it is only some lines."""

    def found_in(self, file: str) -> "Excerpt | None":
        """Its place in another version, if it is there once, with the same neighbours."""
        whole, wanted = _framed(file), self.above + self.text + self.below
        if (at := whole.find(wanted)) < 0 or whole.find(wanted, at + 1) >= 0:
            return None
        first = whole.count("\n", 0, at + len(self.above))
        return self._replace(first=first, last=first + self.last - self.first)

    def definition(self, file: str) -> Symbol | None:
        """The definition that it is, or else the one that it lies in."""
        symbols = definitions.in_file(self.path, file)
        name = self.name.rpartition(".")[2]
        own = (each for each in symbols if (each.name, each.first) == (name, self.first))
        return next(own, None) or definitions.around(symbols, self.first, self.last)


def of_lines(path: str, file: str, first: int, last: int, name: str = "") -> Excerpt:
    whole = _framed(file)
    lines, reach = whole.split("\n"), 1
    text = "\n".join(lines[first : last + 1])
    while True:
        above = "\n".join([*lines[max(first - reach, 0) : first], ""])
        below = "\n".join(["", *lines[last + 1 : last + 1 + reach]])
        found = Excerpt(path, first, last, text, above, below, name)
        if reach > len(lines) or (above.strip() and below.strip() and found.found_in(file)):
            return found
        reach *= 2


def of_symbol(path: str, file: str, symbol: Symbol) -> Excerpt:
    return of_lines(path, file, symbol.first, symbol.last, symbol.full_name)


def _framed(file: str) -> str:
    return f"{_EDGE}\n{file}\n{_EDGE}"
