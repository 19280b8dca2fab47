"""Which symbols a text names beyond doubt. Pure."""

from collections import defaultdict
from collections.abc import Iterable

from threadgraph.storage.falkordb.symbol_queries import SymbolNode
from threadgraph.symbols import names


class SymbolNames:
    def __init__(self, symbols: Iterable[SymbolNode]) -> None:
        self._bearers = defaultdict[str, list[SymbolNode]](list)
        for symbol in symbols:
            # A constructor's name means its class.
            if not symbol.full_name.endswith(f"{symbol.name}.{symbol.name}"):
                for name in symbol.names:
                    self._bearers[name].append(symbol)

    def mentioned_in(self, text: str) -> set[str]:
        """The symbols' keys."""
        return {each.key for name in names.in_prose(text) if (each := self._meant(name))}

    def _meant(self, written: str) -> SymbolNode | None:
        *owners, name = written.split(".")
        found = self._bearers.get(name, [])
        if owners and owners[-1] not in ("self", "this"):
            found = [each for each in found if owners[-1] in _places(each)]
        # Today's bearer of a name goes before those that had it once.
        found = [each for each in found if each.name == name and not each.removed] or found
        return found[0] if len(found) == 1 else None


def _places(symbol: SymbolNode) -> list[str]:
    """The names that may stand before its own: its class, its file and its folder."""
    return [*symbol.full_name.split(".")[-2:-1], *symbol.path.rpartition(".")[0].split("/")[-2:]]
