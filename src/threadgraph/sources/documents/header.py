"""What a page says of itself: its title, status, date and authors, whatever its syntax."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from threadgraph.sources.documents import statuses
from threadgraph.sources.documents.outline import MOST_RENDERED, Element, PageOutline, rendered
from threadgraph.text import extracts
from threadgraph.values import times

STATUS, DATE, AUTHORS = "status", "date", "authors"
_LABELS = {
    STATUS: r"(?:(?:adr|decision|current) )?status(?: history)?|state|statut|état|estado|estatus"
    r"|stato|статус|ステータス|状態|状态|狀態|상태",
    DATE: r"(?:(?:decision|creation|start) |rev)?date(?: (?:created|proposed|decided|accepted))?"
    r"|(?:created|decided)(?: on| at)?|datum|fecha|data|дата|日付|作成日|決定日|日期|날짜",
    AUTHORS: r"authors?|deciders|decision makers|owners?|auto?r(?:es|en)?|auteurs?|entscheider"
    r"|décideurs|авторы?|作成者|決定者|作者|작성자",
}
_FRONT = (*_LABELS, "metadata", "header", "preamble")
_LABEL = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _LABELS.items()))
_REPLACING = re.compile(r"(?:super[sc]ede[sd]|replace[sd]|amend(?:s|ed))(?: by)?")
_LABELLED = re.compile(r"(?s)[\W_]*([^\W\d_][\w ()/-]{0,30}?)[*_` ]*[:：]+(?!//)[*_`]*\s*(.*)")
_NEXT_FIELD = re.compile(r"(?<![,:])\n(?![ \t])|\n(?=.{1,30}: )|<br ?/?>| [|·•] (?=.{1,30}:)")
_BOLD_LABEL = re.compile(r"(?s)\W*?(?:\*\*|__)([\w ()]{2,30}?)(?:\*\*|__)(?:[\s:]+|\Z)(.*)")
_NUMBER = re.compile(r"(?:([a-z]{2,8})[-_ ]?)?(\d{1,6})(?![-_.]\d\d[-_.]\d\d)(?:[-_. ]|\Z)")
_SECTIONS = ("summary", "abstract", STATUS, "context", "motivation", "table of contents")
_INDEX_NAMES = ("readme", "index", "_index", "proposal")
_OPENING_BLOCKS, _LONGEST_LABEL = 8, 200


def label_of(text: str) -> str:
    """A heading or a label in lower case. Each name for a status, date or author gives the same."""
    parts = re.split(r"[/(（]", re.sub(r"^[\W\d]+|:\w+: ", "", text[:_LONGEST_LABEL].casefold()))
    words = [" ".join(re.findall(r"[^\W_]+", part)) for part in parts]
    known = next(filter(None, map(_LABEL.fullmatch, words)), None)
    return str(known.lastgroup) if known else " ".join(words).strip()


def stem_of(path: str) -> str:
    """The path without its ending, or for a README its folder."""
    folder, name = posixpath.split(stem := posixpath.splitext(path)[0])
    return folder if folder and name.casefold() in _INDEX_NAMES else stem


def name_of(path: str) -> str:
    return posixpath.basename(stem_of(path))


class ParsedPage:
    def __init__(self, path: str, text: str, outline: PageOutline) -> None:
        self.path, self.text, self.outline, self.name = path, text, outline, name_of(path)
        self.headings = [each for each in outline.blocks if each.level]
        self.fields = list(_fields(outline))
        named = _NUMBER.match(self.name.casefold())
        self.number = int(named[2]) if named else None
        self.stages = statuses.history(self.values(STATUS))

    def values(self, label: str) -> list[str]:
        shown = (rendered(each.text) for each in self.fields if each.label == label)
        return [re.sub("^Status: ", "", each) for each in shown if each]

    def title(self, *, is_record: bool) -> str:
        """The title. A lesser heading counts only on an ordinary page that states none."""
        stated = self.values("title")
        for first in self.headings[:1]:
            text = rendered(first.text).partition("\nStatus: ")[0]
            if text and label_of(text) not in _SECTIONS and (first.level == 1 or not is_record):
                stated.insert(0 if first.level == 1 else len(stated), text)
        stated.append(re.sub(r"[-_]+", " ", self.name))
        return extracts.shorten(" ".join(stated[0].split()), _LONGEST_LABEL)

    @cached_property
    def status(self) -> str:
        """The status that holds. A notice at the top outranks a field that nobody updated."""
        stated = statuses.latest(self.stages, self.values(STATUS))
        opening = [each.text for each in self.outline.blocks if not each.label][:_OPENING_BLOCKS]
        notices = (statuses.notice(rendered(each)) for each in opening)
        is_retired = self.stages and (stated == "REJECTED" or statuses.Stage(stated).rank == 3)
        return stated if is_retired else next(filter(None, notices), stated)

    @cached_property
    def days(self) -> dict[str, int]:
        """What its date can mean. With no date of its own, it dates from its first status."""
        named = re.match(r"(\d{4})[-_]?(\d\d)[-_]?(\d\d)(?!\d)", self.name)
        texts = [*self.values(DATE), "-".join(named.groups()) if named else ""]
        stated = [times.readings(date) for text in texts for date in times.dates_in(text)]
        begun = [times.readings(e.date) for e in self.stages if e.date and e.rank in (0, 2)]
        return stated[0] if stated else min(begun, key=lambda each: min(each.values()), default={})

    @property
    def authors(self) -> str:
        stated = next((e.text for e in self.fields if e.label == AUTHORS and e.text.strip()), "")
        stated = re.sub(r"\s*<[^>]*>|[`@]", "", stated[:MOST_RENDERED])
        names = [" ".join(rendered(e).split()) for e in re.split(r"[,;]|\n\s*[-*\n]", stated)]
        kept = ", ".join(name for name in names if re.search(r"\w", name))
        is_blank = re.match(r"\{|\[list|(?:tbd|n/a|none|todo)\W*\Z", kept, re.IGNORECASE)
        return "" if is_blank else extracts.shorten(kept, _LONGEST_LABEL)


def _fields(outline: PageOutline) -> Iterator[Element]:
    """Labelled values before the first real section, and the sections that are named as one."""
    is_top, section, headings, has_status, awaited = True, "", 0, False, ""
    for block in outline.blocks:
        found = []
        if block.level:
            section, headings, awaited = label_of(block.text), headings + 1, ""
            found = [each for each in _labelled(block) if each.text] if is_top else []
            is_front = any(each in _FRONT for each in (section, *(e.label for e in found)))
            is_top = headings == 1 or (is_top and is_front)
            # Further down, a heading "State" or "Data", or an option's status, is something else.
            is_other = re.search("(?i)state|data", block.text) or (block.level > 2 and has_status)
            section = "" if is_other and not is_top else section
        elif block.rows:
            found = _table(block, section) if is_top or section == STATUS else []
        elif block.label:
            found = [block._replace(label=label_of(block.label))] if is_top else []
        elif is_top or _is_field(section):
            found, label = list(_labelled(block)), awaited or section
            first = _LABELLED.match(block.text.partition("\n")[0])
            if _is_field(label) and not (first and label_of(first[1]) in _LABELS):
                found.insert(0, block._replace(label=label))
            # A label that stands alone is for the next paragraph, or for each box that follows.
            is_box = re.match(r"\[[ xX]\]", block.text)
            awaited = found[-1].label if found and not found[-1].text else awaited if is_box else ""
        has_status = has_status or any(each.label == STATUS for each in found)
        yield from found


def _is_field(label: str) -> bool:
    return label in _LABELS or _REPLACING.fullmatch(label) is not None


def _labelled(block: Element) -> Iterator[Element]:
    """As in an email's header, a line that is indented or follows a comma goes on from the last."""
    for line in _NEXT_FIELD.split(block.text):
        bold = _BOLD_LABEL.match(line)
        if re.search(r"!\[|<img", line) and "Status: " in (shown := rendered(line)):
            yield Element(block.line, shown.partition("Status: ")[2], label=STATUS)
        elif stated := bold if bold and label_of(bold[1]) in _LABELS else _LABELLED.match(line):
            yield Element(block.line, stated[2], label=label_of(stated[1]))
        elif len(line) < 30 and (label := label_of(line)) in _LABELS:
            yield Element(block.line, "", label=label)
        elif len(line) < 30 and times.dates_in(line) == [line.strip("*_ ")]:
            yield Element(block.line, line, label=DATE)


def _table(table: Element, section: str) -> list[Element]:
    """Labels run along the top or down the side, whichever has more that are known."""
    rows = [row for row in table.rows if any(row)] or [[""]]
    top, side = [label_of(cell) for cell in rows[0]], [label_of(row[0]) for row in rows]
    is_across = sum(e in _LABELS for e in top[1:]) >= max(sum(e in _LABELS for e in side[1:]), 1)
    if len(rows) == 2 and (is_across or len(top) > 2):
        pairs = list(zip(top, rows[1], strict=False))
    elif is_across and STATUS in top and (section == STATUS or top[0] in (DATE, STATUS)):
        kept = [top.index(label) for label in (STATUS, DATE) if label in top]
        pairs = [(STATUS, ", ".join(row[at] for at in kept if at < len(row))) for row in rows[1:]]
    elif section == STATUS and STATUS not in side:
        pairs = [(STATUS, ", ".join(row)) for row in rows]
    else:
        pairs = [(label, row[1]) for label, row in zip(side, rows, strict=True) if len(row) == 2]
    return [Element(table.line, value, label=label) for label, value in pairs]
