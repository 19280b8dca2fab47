"""Turning what documents say of each other into links between their entries. Pure."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from threadgraph.decision_rules import standing
from threadgraph.decision_rules.mentions import AMENDS, REFERENCES, SUPERSEDES
from threadgraph.domain import sources
from threadgraph.domain.sources import Reference
from threadgraph.sources.documents import header, references
from threadgraph.sources.documents.records import Shape, Verdict
from threadgraph.sources.documents.references import ANCHOR, NAME, NUMBER, PATH, URL, Target
from threadgraph.sources.documents.replacements import StatedLink

_HOSTED_FILE = re.compile(r"/(?:blob|tree)/[^/]+/(.+)")
_PULL_REQUEST = re.compile(r"/pull/(\d+)")


class PageProfile(BaseModel):
    """All that linking needs of a document, so that an unchanged one is not read again."""

    path: str
    entry_ids: list[str]
    is_decision: bool
    status: str
    number: int | None
    title: str
    anchors: list[str]
    problems: list[str]
    shape: Shape = Shape()
    verdict: Verdict = Verdict()
    statements: list[tuple[int, StatedLink]] = []
    """What it says of other documents, each after the index of the entry that says it."""

    @property
    def standing(self) -> str:
        return standing.of_status(self.status, sources.DOCUMENT)


def links(profiles: Sequence[PageProfile]) -> dict[str, list[Reference]]:
    """All links between these documents, by the id of the entry that they start at."""
    catalogue = _Catalogue(profiles)
    replaced: dict[tuple[str, str], list[StatedLink]] = defaultdict(list)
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


def _relation(newer: PageProfile, older: PageProfile, statements: Sequence[StatedLink]) -> str:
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
    """Finds the document that a reference means. If several fit equally, it finds none."""

    def __init__(self, profiles: Sequence[PageProfile]) -> None:
        self.by_path = {each.path: each for each in profiles}
        self._index = defaultdict[tuple[str, object], list[PageProfile]](list)
        for each in profiles:
            for key in _keys_of(each):
                self._index[key].append(each)

    def find(self, target: Target, source: PageProfile) -> PageProfile | None:
        kind, value, text = target
        if kind == NUMBER:
            return self._numbered(value, source)
        if kind == URL:
            return self._hosted(value, text, source)
        found = _nearest(self._named(kind, value), source) if kind != PATH else None
        if kind == NAME:
            found = found or _nearest(self._named(ANCHOR, value), source)
        if kind != ANCHOR:
            found = found or self._at(value, source)
        # A link that has gone stale still says which record it means.
        by_text = references.numbered(text) if value and not found else None
        return self._numbered(by_text.value, source) if by_text else found

    def _named(self, kind: str, name: str) -> list[PageProfile]:
        return self._index[kind, _folded(name)]

    def _at(self, path: str, source: PageProfile) -> PageProfile | None:
        beside = posixpath.join(posixpath.dirname(source.path), path)
        for whole in map(posixpath.normpath, (beside, path.lstrip("/")) if path else ()):
            stem = re.sub(r"\.(?:md|rst|adoc|html)\Z", "", whole)
            if found := self.by_path.get(whole) or _nearest(self._index[PATH, stem], source):
                return found
        name = header.name_of(path.rstrip("/") + ("" if "." in posixpath.basename(path) else ".md"))
        # A record may have moved, or got another number because two were written at once.
        title = re.sub(r"^\d+[_-]", "", name)
        fitting = self._named(NAME, name) or self._named(NAME, title)
        return _nearest(fitting, source) if re.search(r"\d", name) else None

    def _hosted(self, url: str, text: str, source: PageProfile) -> PageProfile | None:
        """Another repository may have the same path, so only a record's own name is trusted."""
        if hosted := _HOSTED_FILE.search(url):
            found = self._at(f"/{hosted[1]}", source)
            return found if found and found.is_decision else None
        pull, named = _PULL_REQUEST.search(url), references.numbered(text)
        is_its_pull = pull and named and named.value.endswith(f" {pull[1]}")
        return self._numbered(named.value, source) if named and is_its_pull else None

    def _numbered(self, value: str, source: PageProfile) -> PageProfile | None:
        series, _, number = value.rpartition(" ")
        found = self._index[NUMBER, int(number)]
        if not series:
            return _nearest([each for each in found if _home(each) == _home(source)], source)
        return _nearest([each for each in found if series in _series_of(each)], source)


def _keys_of(document: PageProfile) -> set[tuple[str, object]]:
    """Any document is known by its path and its anchors, and a record by name and number too."""
    path, name = document.path, header.name_of(document.path)
    keys = {(PATH, header.stem_of(path)), (PATH, posixpath.splitext(path)[0])}
    keys |= {(ANCHOR, _folded(each)) for each in document.anchors}
    names = {(NAME, _folded(e)) for e in (name, re.sub(r"^[\d_-]+", "", name), document.title)}
    return {*keys, *names, (NUMBER, document.number)} if document.is_decision else {*keys}


def _home(document: PageProfile) -> str:
    """The top folder that a document is in. A bare number means a record in the same one."""
    return document.path.partition("/")[0] if "/" in document.path else ""


def _series_of(document: PageProfile) -> set[str]:
    """The words, such as "rfc", that may go before its number. The nearest folder decides."""
    for part in reversed(document.path.casefold().split("/")):
        if named := re.match(r"(adr|decision|rfc|\w{1,2}[ei]p)s?(?![a-z])", part):
            is_adr = named[1] in ("adr", "decision")
            return {"adr", "madr", "decision"} if is_adr else {named[1]}
    titled = references.numbered(document.title)
    return {titled.value.partition(" ")[0]} if titled else {"adr", "rfc", "decision"}


def _nearest(candidates: Sequence[PageProfile], source: PageProfile) -> PageProfile | None:
    def shared(other: PageProfile) -> int:
        folders = [posixpath.dirname(each.path).split("/") for each in (source, other)]
        return len(posixpath.commonprefix(folders))

    best = max(map(shared, candidates), default=0)
    nearest = [each for each in candidates if shared(each) == best]
    return nearest[0] if len(nearest) == 1 else None


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
