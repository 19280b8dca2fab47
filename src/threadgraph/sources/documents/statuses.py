"""What a record's stated status means, be it a word, a ticked box, a sentence or a history."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.text import extracts
from threadgraph.values import times

BY = "by|durch|par|por|da|door"
# The words of the translated templates, and denials, under the English word that is stored.
_SYNONYMS = {
    "PROPOSED": r"not yet \w+|vorgeschlagen|vorschlag|entwurf|offen|proposée?|brouillon|en cours"
    r"|propuest[oa]|borrador|pendi?ente|propost[oa]|rascunho|bozza|voorgesteld|предложено?а?"
    r"|черновик|提案|提议|草案|下書き|ドラフト|検討|保留|제안|초안",
    "ACCEPTED": r"akzeptiert|angenommen|beschlossen|entschieden|acceptée?|adoptée?|validée?"
    r"|approuvée?|ac(?:eptad|eit|cettat)[oa]|apro[bv]ad[oa]|approvat[oa]|geaccepteerd|принят[оа]?"
    r"|утвержден[оа]?|承認|採用|採択|受理|決定|接受|采纳|通过|批准|승인|채택|수락",
    "REJECTED": r"not (?:accepted|approved|adopted)|abgelehnt|verworfen|rejetée?|refusée?"
    r"|rechazad[oa]|rejeitad[oa]|rifiutat[oa]|afgewezen|отклон[её]н[оа]?|却下|不採用|拒否|拒绝|거부",
    "DEPRECATED": r"no longer \w+|veraltet|überholt|dépréciée?|obsolète|obsolet[oa]"
    r"|depreca[dt][oa]|descontinuad[oa]|verouderd|устарел[оа]?|非推奨|廃止|弃用|废弃|폐기",
    "SUPERSEDED": r"ersetzt|abgelöst|remplacée?|reemplazad[oa]|s(?:ub?|o)stitu[ií][dt][oa]|대체"
    r"|vervangen|замен[её]н[оа]?|(?:.{1,60}によ(?:り|って) ?)?置き?換え?|(?:被.{0,60})?[取替]代",
}
_ENGLISH = "|".join(sorted(standing.BY_DOCUMENT_STATUS, reverse=True)).replace(" ", "[ _-]")
_PART = r"\b(?:partly|partially|in part|mostly|largely|teilweise|partiellement|parcialmente)\b"
_SUBJECT = r"(?:in short,? )?this (?:adr|rfc|\w{1,2}[ei]p|document|decision|proposal|record|page) "
_CLAUSE = re.compile(
    rf"(?::[a-z]\w*:|[\W_])*(?P<subject>{_SUBJECT})?"
    rf"(?:(?:has|is|was|been|now|then|but|and|later|currently|{_PART}) )*"
    rf"已?(?:(?P<word>{_ENGLISH})|{'|'.join(f'(?P<{k}>{v})' for k, v in _SYNONYMS.items())})"
    r"(?:済み?|中|됨)?(?![^\W_])(?P<rest>.*)",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"[,;(（。、→]|\.\s|\s[-/]+\s|[–—]|[-=]+>|\s(?=and |but |then )")
# What may follow a word that is the record's status, and not the start of some sentence.
_GOES_ON = re.compile(rf"(?i)[\W_]*\Z|\W*(?:{BY}|in favou?r|in part|on|as of|since|because)\b")
_VOID = re.compile(
    r"(?i)\W*(?:by\W*(?:n/?a|none|tbd|\w*\W?[xn]{3,})?\W*\Z|(?:if|when|once|unless) )"
)


class Stage(NamedTuple):
    status: str
    date: str = ""
    """As written."""

    @property
    def rank(self) -> int:
        """Its place in a record's life. "Amended by" follows the verdict, and leaves it be."""
        stands = standing.of_status(self.status, sources.DOCUMENT)
        if stands == standing.PROPOSED or self.status == "AMENDED":
            return int(stands == standing.AMENDED)
        return 2 if stands == standing.CURRENT or self.status == "REJECTED" else 3


def is_known(status: str) -> bool:
    return status == sources.NO_STATUS or status.casefold() in standing.BY_DOCUMENT_STATUS


def offers_choices(text: str) -> bool:
    """Whether it is still the template's list of statuses, or its placeholder."""
    listed = [e for part in re.split("[|/,]", text) if (e := _CLAUSE.match(part))]
    is_list = len({_word(each) for each in listed}) >= 3
    return (is_list and not times.dates_in(text)) or bool(re.fullmatch(r"[<{][^>}]*[>}]", text))


def history(paragraphs: Sequence[str]) -> list[Stage]:
    """The statuses that some rendered paragraphs state. Of boxes, only the ticked ones count."""
    stages = list[Stage]()
    for paragraph in paragraphs:
        # A line that starts in lower case is a wrapped one.
        for line in re.split(r"\n(?![a-z])|(?=\[[ xX]\]|[☐☑☒])", paragraph):
            if line.strip() and not re.match(r"\W*(?:\[ \]|☐)", line) and not offers_choices(line):
                found = list(_stages(re.sub(r"\[[xX]\]", "", line), is_first=not stages))
                stages += found
                if stages and not found and len(line) > 50:
                    break
    return stages


def latest(stages: Sequence[Stage], paragraphs: Sequence[str]) -> str:
    """The status that holds now. One that is not understood is given as written."""
    verdicts = [each for each in stages if each.rank > 1] or stages
    days = [times.readings(each.date).values() if each.date else () for each in verdicts]
    is_dated = all(len(set(each)) == 1 for each in days)
    order = [(is_dated and min(days[at]), each.rank, at) for at, each in enumerate(verdicts)]
    written = next((e for e in paragraphs if re.search(r"\w", e) and not e.startswith("[ ]")), "")
    unknown = extracts.shorten(" ".join(written.split()), 60) or sources.NO_STATUS
    return verdicts[max(order)[2]].status if order else unknown


def notice(paragraph: str) -> str | None:
    """The status that a sentence such as "This ADR is deprecated" gives to its page."""
    for sentence in re.split(r"[.:]\W* ", " ".join(paragraph.split())):
        if (found := _CLAUSE.match(sentence)) and found["subject"]:
            is_void = _VOID.match(found["rest"]) or re.match(" (?:only|for) ", found["rest"])
            if not is_void and (Stage(word := _word(found)).rank == 3 or word == "REJECTED"):
                return word
    return None


def _stages(line: str, *, is_first: bool) -> Iterator[Stage]:
    """A line states statuses until it turns to something else."""
    dates = times.dates_in(line := line.replace("\n", " "))
    for date in dates:
        line = line.replace(date, " ")
    clauses, count = [each for each in _BETWEEN.split(line) if re.search(r"[^\W\d]", each)], 0
    for at, clause in enumerate(clauses):
        found = _CLAUSE.match(clause)
        if found and not _VOID.match(found["rest"]):
            stage = Stage(_word(found), dates[count] if count < len(dates) else "")
            # Words such as "final" and "ersetzt" also start phrases that mean something else.
            is_plain = stage.rank == 0 or (stage.status.endswith("ED") and not found["SUPERSEDED"])
            leads = at == 0 and (is_first or found["subject"] or (dates and ":" in clause))
            if _GOES_ON.match(found["rest"]) or (leads and is_plain):
                count += 1
                yield stage
                continue
        if count or not is_first or len(clause) > 30:
            return


def _word(found: re.Match[str]) -> str:
    word = re.sub("[_-]", " ", found["word"] or next(filter(found.group, _SYNONYMS))).upper()
    is_replaced = standing.of_status(word, sources.DOCUMENT) == standing.SUPERSEDED
    return "PARTLY SUPERSEDED" if is_replaced and re.search(_PART, found[0], re.I) else word
