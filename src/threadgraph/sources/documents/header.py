"""What a document says of itself, and whether its shape is a decision record's."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from threadgraph.domain import sources, standing, times
from threadgraph.domain.text import extracts
from threadgraph.sources.documents.outline import Block, Outline

_DATES = ("date", "decision date", "decided", "created", "creation date", "start date", "revdate")
_AUTHORS = ("author", "authors", "author(s)", "deciders", "decision makers", "owner", "owners")
STATUS = ("status", "state", "adr status", "decision status")
_SERIES = ("adr", "rfc", "pep", "oep", "kep", "eip", "bip", "jep", "nep", "sep", "dep", "cep")
_SERIAL = re.compile(rf"(?:{'|'.join(_SERIES)})[-_]?\d")
_PROPOSAL_LABELS = {f"{name}{rest}" for name in _SERIES for rest in ("", " number", " pr")}
_SECTION_LABELS = re.compile(r"(?:super[sc]ede[sd]|replace[sd]|amend(?:s|ed))(?: by)?")
_INDEX_NAMES = ("readme", "index", "_index", "proposal")

_LABELLED = re.compile(r"[\s>*_`-]*([A-Za-z][\w ()-]{1,30}?)[*_`]*\s*:[*_`]*(?:\s+(.*)|$)")
_BOLD_LABEL = re.compile(r"\A([\s>-]*(\*\*|__)([\w ()]{2,30}?)\2) ")
_DECISION = re.compile(r"(?:the |our )?decisions?(?: outcome| made)?")
_REASONS = re.compile(r"context|problem|consequences|considered options|options|rationale|status")
_PROPOSAL = re.compile(r"abstract|motivation|proposal|rationale|alternatives|drawbacks")
_NUMBER = re.compile(r"(?:([a-z]{2,8})[-_ ]?)?(\d{1,6})(?![-_.]\d\d[-_.]\d\d)(?:[-_. ]|\Z)")
_TEMPLATE = re.compile(r"(?:^|[-_. /])templates?(?:[-_. /]|\Z)")
_CHOICES = re.compile(r"\s*[<{\[(]?[\w ]+(?:\s*[|/]\s*[\w …]+){2}|\s*[<{][^>}]*[>}]\s*\Z")
_DAY = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?(?:st|nd|rd|th)?[- ][A-Za-z]{3,9}\.?,?[- ]\d{4}"
    r"|[A-Za-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
)
_STATUSES = "|".join(sorted(standing.BY_DOCUMENT_STATUS, reverse=True)).replace(" ", "[ _-]")
_KNOWN_STATUS = re.compile(
    rf"[\W_]*({_STATUSES})(?![^\W_])",
    re.IGNORECASE,
)
_LISTED_STATUSES = re.compile(rf"\W*(?:(?:{_STATUSES}), ){{3}}", re.IGNORECASE)
_IN_PART = re.compile(r"\b(?:part(?:ly|ially)?|in part)\b", re.IGNORECASE)
_NOTICE = re.compile(
    r"(?:^|[.:]\W* )\W*(?:in short,? )?this "
    r"(?:adr|rfc|\w{1,2}[ei]p|document|decision|proposal|record|page) "
    r"(?:has|is|was) (?:now )?(?P<part>partly |partially |mostly |largely )?(?:been )?(?:now )?"
    r"(?P<later>partly |partially )?[*_]*"
    r"(?P<status>super[sc]eded|replaced|deprecated|obsolete|withdrawn|rejected)"
    r"\b(?![*_]* (?:in part|if|when|once|unless|only|for))",
    re.IGNORECASE,
)
_RETIRED = (*standing.DEAD, standing.AMENDED)
_OPENING_BLOCKS = 8
_LINK = re.compile(r"!?\[([^\]]*)\]\([^)]*\)")
_LONGEST_LABEL = 200


def plain(text: str) -> str:
    """A heading or a label, without its markup."""
    return " ".join(re.sub(r"\*\*|``|^[*_`]+|[*_`]+$|\{#.*\}", "", _LINK.sub(r"\1", text)).split())


def label_of(text: str) -> str:
    return " ".join(re.sub(r"^[\d.\s]+|[^\w()]|_", " ", plain(text).casefold()).split())


def name_of(path: str) -> str:
    """The file's name without its ending, or for a README its folder's."""
    folder, file = posixpath.split(path)
    stem = posixpath.splitext(file)[0]
    return posixpath.basename(folder) if folder and stem.casefold() in _INDEX_NAMES else stem


class Header:
    def __init__(self, path: str, outline: Outline) -> None:
        self._path, self._outline, self.name = path, outline, name_of(path)
        self._headings = [label_of(each.text) for each in outline.headings]
        self.fields = list(_fields(outline))
        named = _NUMBER.match(self.name.casefold())
        self.number = int(named[2]) if named else None

    @cached_property
    def title(self) -> str:
        first = next(iter(self._outline.headings), None)
        is_title = first and (first.level == 1 or not self.is_decision)
        if first and is_title and not _is_section(self._headings[0]):
            return extracts.shorten(plain(first.text), _LONGEST_LABEL) or self.name
        stated = plain(self._value("title"))
        return extracts.shorten(stated, _LONGEST_LABEL) or re.sub(r"[-_]+", " ", self.name)

    @cached_property
    def status(self) -> str:
        """A notice at the top outranks a status that nobody updated."""
        stated = self._stated_status
        opening = [each.text for each in self._outline.blocks if not each.label][:_OPENING_BLOCKS]
        notice = next(
            filter(None, (_NOTICE.search(" ".join(text.split())) for text in opening)), None
        )
        if notice is None or standing.of_status(stated, sources.DOCUMENT) in _RETIRED:
            return stated
        return (
            "PARTLY SUPERSEDED" if notice["part"] or notice["later"] else notice["status"].upper()
        )

    @property
    def names(self) -> list[str]:
        """By which others may cite it."""
        return [*filter(None, [self._value("feature name").strip("` ")])]

    @cached_property
    def _stated_status(self) -> str:
        """The last one stated, as some records list each that they have had."""
        stated = [each.text for each in self.fields if each.label in STATUS]
        lines = [line for text in stated for line in re.sub(r"~~.*?~~", "", text).split("\n")]
        lines = [line for line in lines if line.strip() and not _offers_choices(line)]
        known = [status for line in lines if (status := _known_status(line))]
        # "Amended by" or "Review in a year" follows the verdict, and does not take its place.
        stated = [each for each in known if each != "AMENDED"]
        verdicts = [
            e for e in stated if standing.of_status(e, sources.DOCUMENT) != standing.PROPOSED
        ]
        if known:
            return (verdicts or stated or known)[-1]
        first = plain(lines[0]).rstrip(".").upper() if lines else ""
        return first if re.fullmatch(r"[^\W\d][\w -]{1,24}", first) else sources.NO_STATUS

    @property
    def instant(self) -> int | None:
        days = (_DAY.search(self._value(label)) for label in _DATES)
        named = re.match(r"(\d{4})-?(\d\d)-?(\d\d)(?!\d)", self.name)
        stated = [*(day[0] for day in days if day), *(["-".join(named.groups())] if named else [])]
        return next(filter(None, map(times.parse, stated)), None)

    @property
    def authors(self) -> str:
        stated = _LINK.sub(r"\1", self._value(*_AUTHORS))
        names = re.split(r"[,;]|\n\s*\n|\n\s*[-*] ", re.sub(r"\s*<[^>]*>|[`@]", "", stated))
        kept = [plain(name) for name in names if re.search(r"\w", name)]
        is_blank = _CHOICES.match(stated) or label_of(stated) in ("tbd", "n a", "none", "todo")
        return "" if is_blank else extracts.shorten(", ".join(kept), _LONGEST_LABEL)

    @cached_property
    def is_template(self) -> bool:
        """A numbered record about templates is none."""
        has_choices = any(_offers_choices(self._value(label)) for label in STATUS)
        is_named_so = _TEMPLATE.search(self._path.casefold()) is not None
        is_dated = re.match(r"\d{4}-?\d\d-?\d\d", self.name) is not None
        is_only_so = re.fullmatch(r"[\W\d_]*(?:\w{3}[-_])?template", self.name.casefold())
        return bool(is_only_so) or ((has_choices or is_named_so) and not (self.number or is_dated))

    @cached_property
    def is_decision(self) -> bool:
        labels = {each.label for each in self.fields}
        decides = "decision" in labels or any(map(_DECISION.fullmatch, self._headings))
        reasons = sum(bool(_REASONS.match(each)) for each in self._headings)
        proposes = sum(bool(_PROPOSAL.match(each)) for each in self._headings)
        has_status = self._stated_status.casefold() in standing.BY_DOCUMENT_STATUS
        is_filed = self.number is not None or self.instant is not None or bool(self.authors)
        # An overview or a guide may have a heading "Decisions" among many.
        is_a_record = decides and reasons and (is_filed or has_status or len(self._headings) <= 8)
        return not self.is_template and bool(
            is_a_record
            or (has_status and (decides or self.number is not None))
            or (has_status and is_filed and self._is_among_records(reasons + proposes))
            or (labels & _PROPOSAL_LABELS and (has_status or is_filed))
            or (self.number is not None and proposes >= 2)
            or (bool(_SERIAL.match(name_of(self._path).casefold())) and reasons + proposes > 0)
        )

    def _is_among_records(self, typical_headings: int) -> bool:
        """A blog post has a status and a date too."""
        words = re.findall(r"[a-z]+", self._path.casefold())
        names = {*_SERIES, "decision", "proposal", "design"}
        return typical_headings > 0 or any(word.removesuffix("s") in names for word in words)

    def _value(self, *labels: str) -> str:
        return next((e.text for e in self.fields if e.label in labels and e.text.strip()), "")


def _is_section(label: str) -> bool:
    return label in ("summary", "abstract", "status", "context", "motivation", "table of contents")


def _offers_choices(status: str) -> bool:
    return bool(_CHOICES.match(status) or _LISTED_STATUSES.match(status))


def _known_status(line: str) -> str | None:
    found = _KNOWN_STATUS.match(_DAY.sub("", _LINK.sub(r"\1", line)))
    if found is None:
        return None
    later = re.search(r"[,;(]\s*(?:now |but )?(super[sc]eded|deprecated)\b", line, re.IGNORECASE)
    status = re.sub("[_-]", " ", (later or found)[1].upper())
    is_replaced = standing.of_status(status, sources.DOCUMENT) == standing.SUPERSEDED
    return (
        "PARTLY SUPERSEDED"
        if is_replaced and _IN_PART.search(line.partition(" by ")[0])
        else status
    )


def _fields(outline: Outline) -> Iterator[Block]:
    """Labelled values before the first real section, and the sections that are named as one."""
    is_top, section, headings = True, "", 0
    for block in outline.blocks:
        if block.level:
            section, headings = label_of(block.text), headings + 1
            is_front = section in (*STATUS, *_DATES, *_AUTHORS, "metadata", "header", "preamble")
            is_top = headings == 1 or (is_front and is_top)
            if (stated := _LABELLED.match(block.text)) and stated[2] and headings <= 3:
                yield Block(block.line, stated[2], label=label_of(stated[1]))
        elif block.label:
            if is_top:
                yield block._replace(label=label_of(block.label))
        elif section in (*STATUS, *_DATES, *_AUTHORS) or _SECTION_LABELS.fullmatch(section):
            if section != "state" or is_top:
                yield block._replace(label=section)
                yield from _labelled_lines(block)
        elif is_top:
            yield from _labelled_lines(block)


def _labelled_lines(block: Block) -> Iterator[Block]:
    """As in an email's header, a line that is indented or follows a comma goes on from the last."""
    for line in re.split(r"(?<!,)\n(?![ \t])|<br ?/?>| [|·] (?=\W*\w+\W*:)", block.text):
        if stated := _LABELLED.match(_BOLD_LABEL.sub(_with_colon, " ".join(line.split()))):
            yield Block(block.line, stated[2] or "", label=label_of(stated[1]))


def _with_colon(bold: re.Match[str]) -> str:
    """A known label in bold needs none, as in `**Status** Proposed`."""
    return f"{bold[1]}: " if label_of(bold[3]) in (*STATUS, *_DATES, *_AUTHORS) else bold[0]
