"""Which file a cited path means. People write `state.rs` for src/app/state.rs."""

from collections.abc import Iterable


class Tree:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = set(paths)
        self._by_name: dict[str, list[str]] = {}
        for path in self._paths:
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def holds(self, path: str) -> bool:
        """Whether it is a file or a folder here."""
        return path == "." or path in self or any(e.startswith(f"{path}/") for e in self._paths)

    def has_part(self, name: str) -> bool:
        """Whether any file or folder has this name."""
        return name in self._by_name or any(f"/{name}/" in f"/{each}" for each in self._paths)

    def ending_in(self, cited: str) -> list[str]:
        """The longer paths that `cited` could be short for."""
        namesakes = self._by_name.get(cited.rpartition("/")[2], [])
        return sorted(path for path in namesakes if path.endswith(f"/{cited}"))

    def locate(self, cited: str) -> str | None:
        """The path itself, or else the only one that ends in it."""
        found = [cited] if cited in self._paths else self.ending_in(cited)
        return found[0] if len(found) == 1 else None
