"""Turning what documents say of each other into links between their entries. Pure."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from threadgraph.domain import sources, standing
from threadgraph.domain.mentions import AMENDS, REFERENCES, SUPERSEDES, Reference
from threadgraph.sources.documents import header, references
from threadgraph.sources.documents.records import Shape, Verdict
from threadgraph.sources.documents.references import Target
from threadgraph.sources.documents.replacements import Statement

_HOSTED_FILE = re.compile(r"/(?:blob|tree)/[^/]+/(.+)")
_PULL_REQUEST = re.compile(r"/pull/(\d+)")


class Profile(BaseModel):
    """All that linking needs of a document, so that an unchanged one is not read again."""

    path: str
    topic: str
    entry_ids: list[str]
    is_decision: bool
    status: str
    number: int | None
    title: str
    anchors: list[str]
    problems: list[str]
    shape: Shape = Shape()
    verdict: Verdict = Verdict()
    statements: list[tuple[int, Statement]] = []
    """Each after the place of the entry that makes it."""

    @property
    def standing(self) -> str:
        return standing.of_status(self.status, sources.DOCUMENT)


def links(profiles: Sequence[Profile]) -> dict[str, list[Reference]]:
    """By the id of the entry that they start at."""
    catalogue = _Catalogue(profiles)
    replaced: dict[tuple[str, str], list[Statement]] = defaultdict(list)
    found: dict[str, dict[str, Reference]] = defaultdict(dict)
    for document in sorted(profiles, key=lambda each: each.path):
        for at, said in document.statements:
            other = catalogue.find(said.target, document)
            if other is None or other is document:
                continue
            if said.relation == REFERENCES:
                link = Reference(REFERENCES, f"entry:{other.entry_ids[0]}", said.mention)
                found[document.entry_ids[at]].setdefault(link.target, link)
            else:
                newer, older = (other, document) if said.is_reversed else (document, other)
                replaced[newer.path, older.path].append(said)
    for pair, statements in replaced.items():
        newer, older = (catalogue.by_path[path] for path in pair)
        relation = _relation(newer, older, statements) if pair[::-1] not in replaced else REFERENCES
        for entry_id in older.entry_ids[: None if relation == SUPERSEDES else 1]:
            link = Reference(relation, f"entry:{entry_id}", statements[0].mention)
            found[newer.entry_ids[0]][link.target] = link
    return {entry_id: sorted(by_target.values()) for entry_id, by_target in found.items()}


def _relation(newer: Profile, older: Profile, statements: Sequence[Statement]) -> str:
    """The older document has the last word on how much of it still holds."""
    admitted = [each for each in statements if each.is_reversed]
    if older.standing == standing.SUPERSEDED:
        is_whole = any(each.relation == SUPERSEDES for each in statements)
        return SUPERSEDES if is_whole else AMENDS
    is_in_force = newer.standing not in (standing.PROPOSED, standing.REJECTED)
    if not (admitted or is_in_force or older.standing in (standing.AMENDED, standing.REJECTED)):
        return REFERENCES
    is_partial = all(each.relation == AMENDS for each in admitted or statements)
    return AMENDS if is_partial or older.standing == standing.AMENDED else SUPERSEDES


class _Catalogue:
    def __init__(self, profiles: Iterable[Profile]) -> None:
        self.by_path = {each.path: each for each in profiles}
        self._index: dict[tuple[str, object], list[Profile]] = defaultdict(list)
        for each in self.by_path.values():
            keys: set[tuple[str, object]] = {
                (references.PATH, header.stem_of(each.path)),
                (references.PATH, posixpath.splitext(each.path)[0]),
                *((references.ANCHOR, _folded(anchor)) for anchor in each.anchors),
            }
            if each.is_decision:
                names = (
                    name := header.name_of(each.path),
                    re.sub(r"^[\d_-]+", "", name),
                    each.title,
                )
                keys |= {(references.NAME, _folded(name)) for name in names}
                keys.add((references.NUMBER, each.number))
            for key in keys:
                self._index[key].append(each)

    def find(self, target: Target, source: Profile) -> Profile | None:
        """None unless it is clear which one is meant."""
        kind, value, text = target
        if kind == references.NUMBER:
            return self._numbered(value, source)
        if kind == references.URL:
            return self._hosted(value, text, source)
        if kind == references.PATH:
            found = self._at(value, source)
        else:
            found = _nearest(self._index.get((kind, _folded(value)), []), source)
            if kind == references.NAME and not found:
                named = self._index.get((references.ANCHOR, _folded(value)), [])
                found = _nearest(named, source) or self._at(value, source)
        # A link that has gone stale still says which record it means.
        by_text = references.numbered(text) if value and not found else None
        return self.find(by_text, source) if by_text else found

    def _at(self, path: str, source: Profile) -> Profile | None:
        beside = posixpath.join(posixpath.dirname(source.path), path)
        for candidate in map(posixpath.normpath, (beside, path.lstrip("/")) if path else ()):
            stem = re.sub(r"\.(?:md|rst|adoc|html)\Z", "", candidate)
            named = self.by_path.get(candidate) or _nearest(
                self._index.get((references.PATH, stem), []), source
            )
            if named:
                return named
        name = header.name_of(
            path.rstrip("/") + (".md" if "." not in posixpath.basename(path) else "")
        )
        moved = (
            self._index.get((references.NAME, _folded(name)), []) if re.search(r"\d", name) else []
        )
        # Records that were written at once get one number, and later one is given another.
        title = re.sub(r"^\d+[_-]", "", name)
        renumbered = self._index.get((references.NAME, _folded(title)), []) if title != name else []
        return _nearest(moved or renumbered, source)

    def _hosted(self, url: str, text: str, source: Profile) -> Profile | None:
        """Another repository may have the same path, so only a record's own name is trusted."""
        if hosted := _HOSTED_FILE.search(url):
            found = self._at(f"/{hosted[1]}", source)
            return found if found and found.is_decision else None
        pull, named = _PULL_REQUEST.search(url), references.numbered(text)
        is_its_pull = pull and named and named.value.endswith(f" {pull[1]}")
        return self._numbered(named.value, source) if named and is_its_pull else None

    def _numbered(self, value: str, source: Profile) -> Profile | None:
        series, _, number = value.rpartition(" ")
        found = self._index.get((references.NUMBER, int(number)), [])
        if not series:
            return _nearest([each for each in found if _home(each) == _home(source)], source)
        return _nearest([each for each in found if series in _series_of(each)], source)


def _home(document: Profile) -> str:
    """The top folder of its series."""
    return document.path.partition("/")[0] if "/" in document.path else ""


def _series_of(document: Profile) -> set[str]:
    """What a number may be called to mean it. Its nearest folder that says so decides."""
    for part in reversed(document.path.casefold().split("/")):
        if named := re.match(r"(adr|decision|rfc|\w{1,2}[ei]p)s?(?![a-z])", part):
            is_adr = named[1] in ("adr", "decision")
            return {"adr", "madr", "decision"} if is_adr else {named[1]}
    titled = references.numbered(document.title)
    return {titled.value.partition(" ")[0]} if titled else {"adr", "rfc", "decision"}


def _nearest(candidates: Sequence[Profile], source: Profile) -> Profile | None:
    def shared(other: Profile) -> int:
        folders = [posixpath.dirname(each.path).split("/") for each in (source, other)]
        return len(posixpath.commonprefix(folders))

    best = max(map(shared, candidates), default=0)
    nearest = [each for each in candidates if shared(each) == best]
    return nearest[0] if len(nearest) == 1 else None


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
