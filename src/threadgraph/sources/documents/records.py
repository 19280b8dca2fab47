"""Which pages are decision records: by their own shape, or by the company that they keep."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from threadgraph.sources.documents import header, statuses
from threadgraph.values import times

_SERIES = r"(?:adr|rfc|(?:[pokjnsdc]e|[eb]i)p)"
_FOLDER = rf"(?<![a-z])(?:{_SERIES}|decision|proposal|design)s?(?:[^a-z].*)?/"
_DECISION = r"(?:the |our )?decisions?(?: outcome| made)?|entscheidung|d[eé]cisi[oó]ne?|decisão"
_DECISION += r"|besluit|решение|決定(?:事項|内容)?|决[定策]|결정"
_REASONS = r"[ck]ontext|contesto|problem|consequences|(?:considered )?options|rationale|status\Z"
_REASONS += r"|контекст|コンテキスト|背景|上下文|맥락|배경"
_PROPOSAL = r"abstract|motivation|proposal|rationale|alternatives|drawbacks"
_TEMPLATE = r"(?:templates?|vorlage|modèle|plantilla|шаблон|テンプレート|模板)"
_CUSTOMARY = r"contributing|change_?log|code.of.conduct|licen[cs]e|toc|summary"
_MOST_HEADINGS, _SAME_HEADINGS = 40, 3


class Shape(NamedTuple):
    """What a page shows by itself, which is all that its siblings need to know of it."""

    kind: str = "other"
    """A template, record, filed (by number or day), foreign (numbered, not English) or other."""
    headings: tuple[str, ...] = ()
    date_orders: tuple[str, ...] = ()


class Verdict(NamedTuple):
    is_record: bool = False
    date_orders: tuple[str, ...] = ()
    """The ways to read its date that its siblings' dates leave open."""


def shape_of(page: header.ParsedPage) -> Shape:
    texts = (each.text for each in page.headings[:_MOST_HEADINGS])
    headings = [header.label_of(part) for text in texts for part in re.split(" [-–—] |: ", text)]
    kind, shared = _kind(page, headings), tuple(sorted({*headings} - {""}))
    return Shape(kind, () if kind == "template" else shared, tuple(page.days))


def _kind(page: header.ParsedPage, headings: list[str]) -> str:
    name, path, labels = page.name.casefold(), page.path.casefold(), {e.label for e in page.fields}
    has_status, is_numbered = bool(page.stages), page.number is not None
    is_serial = re.search(rf"(?:^{_SERIES}|[-_](?:adr|rfc))(?:[-_][a-z]+[-_]|[-_])?\d", name)
    is_filed = is_numbered or is_serial or re.match(r"\d{4}[-_]?\d\d[-_]?\d\d", name)
    is_blank = re.search(rf"(?<![^\W_]){_TEMPLATE}(?![^\W_])", path)
    # A record about templates has a number of its own, and more to its name.
    if re.fullmatch(rf"(?:[\W\d_x]|{_SERIES}|madr)*{_TEMPLATE}", name) or (
        (is_blank or any(map(statuses.offers_choices, page.values(header.STATUS))))
        and (not is_filed or (re.search(r"(?<!\d)0+\b", name) and (is_blank or not has_status)))
    ):
        return "template"
    decides = "decision" in labels or any(re.fullmatch(_DECISION, each) for each in headings)
    reasons, proposes = (sum(bool(re.match(k, e)) for e in headings) for k in (_REASONS, _PROPOSAL))
    is_signed = is_filed or page.days or page.authors
    is_of_series = any(re.fullmatch(f"{_SERIES}(?: number| pr)?", each) for each in labels)
    # A blog post has a status and a date too, and a guide may have "Decisions" among many headings.
    is_placed = re.search(_FOLDER, path)
    if not re.fullmatch(_CUSTOMARY, name) and (
        (decides and reasons and (is_signed or len(page.headings) <= 8))
        or (has_status and (decides or is_numbered or is_of_series))
        or (is_signed and (is_of_series or (has_status and (reasons or proposes or is_placed))))
        or (is_numbered and proposes >= 2)
        or (is_serial and (reasons or proposes or header.STATUS in labels))
        or (is_filed and re.search(r"(?<![a-z])(?:adr|decision)s?(?:.records?)?/[^/]+\Z", path))
    ):
        return "record"
    # A tutorial's chapters are numbered too, but they have no date, and code or short numbers.
    is_dated = any(times.dates_in(each.text[:80]) for each in page.fields[:9] if is_numbered)
    is_formal = is_dated or (is_numbered and re.search(r"\d{3}", name) and "```" not in page.text)
    is_english = len(re.findall(r"(?i)\b(?:the|and|of|with)\b", page.text[:3000])) > 2
    return "foreign" if is_formal and not is_english else "filed" if is_filed else "other"


def judge(shapes: Mapping[str, Shape]) -> Iterator[tuple[str, Verdict]]:
    """Gives each path its verdict. It needs all the pages of a folder. A README stands for one.

    Any two of three signs make a record: the usual headings, a number, and a folder of records.
    """
    folders = defaultdict[str, dict[str, Shape]](dict)
    for path, shape in shapes.items():
        folders[posixpath.dirname(header.stem_of(path))][path] = shape
    for pages in folders.values():
        known = [each for each in pages.values() if each.kind in ("record", "foreign")]
        counts = Counter(heading for each in known for heading in each.headings)
        usual = {heading for heading, count in counts.items() if count >= max(len(known) / 2, 2)}
        is_series = sum(each.kind == "record" for each in known) > max(len(pages) / 2 - 1, 1)
        agreed = times.agreed_orders(each.date_orders for each in pages.values())
        for path, (kind, headings, orders) in pages.items():
            is_alike = len(usual.intersection(headings)) >= _SAME_HEADINGS
            is_filed = kind in ("filed", "foreign") and len(headings) > 1
            is_record = kind == "record" or sum([is_alike, is_filed, is_series]) >= 2
            below = folders.get(header.stem_of(path), {}).values()
            is_index = any(each.kind in ("record", "filed", "foreign") for each in below)
            is_index = is_index and not re.search(r"\d", header.name_of(path))
            orders = tuple(each for each in orders if each in agreed) or orders
            yield path, Verdict(is_record and not is_index, orders)
