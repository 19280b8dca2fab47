"""A passage of markdown as one readable line, cut down to the sentences that bear on a query."""

import re
from collections.abc import Collection

from threadgraph.domain.text import extracts, terms

_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})")
_NO_WORDS = re.compile(r"[-=*_|:\s]*|\s*<!--.*-->\s*|\s*Spec: [\w-]+\s*")
_HEADING = re.compile(r"\s*#{1,6}\s+")
_ITEM = re.compile(r"\s*(?:(?:[-*+>]|\d{1,3}[.)])\s+)+")
_BOLD = re.compile(r"(?<![\w*/])\*\*(?=[^\s*/])(.+?)(?<=[^\s*/])\*\*(?![\w*])")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)\s+(?![a-z])|(?<=。)")


def sentences_of(passage: str) -> list[str]:
    """Headings, items, rows and lines of code each count as one, and end in a mark."""
    blocks, is_code = [""], False
    for line in passage.splitlines():
        if _FENCE.match(line):
            is_code = not is_code
            blocks.append("")
        elif _NO_WORDS.fullmatch(line):
            blocks.append("")
        elif is_code:
            blocks += [_ended(line, ";"), ""]
        elif heading := _HEADING.match(line):
            blocks += [_ended(line[heading.end() :], ":"), ""]
        elif line.lstrip().startswith("|"):
            blocks += [line.strip("| \t"), ""]
        elif item := _ITEM.match(line):
            blocks.append(line[item.end() :])
        else:
            blocks[-1] += f" {line}"
    plain = [text for block in blocks if (text := _BOLD.sub(r"\1", " ".join(block.split())))]
    ended = [_ended(text, ".") for text in plain[:-1]] + plain[-1:]
    return [sentence for text in ended for sentence in _SENTENCE_END.split(text) if sentence]


def excerpt(sentences: list[str], wanted: Collection[str], length: int) -> str:
    """The run of sentences within `length` that has most of the wanted terms, or else the first."""
    shared = [set(wanted).intersection(terms.terms(sentence)) for sentence in sentences]
    best, most = (0, 0), (-1, False)
    for start in range(len(sentences)):
        end = start + 1
        while end < len(sentences) and len(" ".join(sentences[start : end + 1])) <= length:
            end += 1
        # Among equals, start at the top, or else at a sentence that matches.
        score = len(set().union(*shared[start:end])), start == 0 or bool(shared[start])
        if score > most:
            best, most = (start, end), score
    text = extracts.shorten(" ".join(sentences[slice(*best)]), length)
    is_cut = best[1] < len(sentences) and not text.endswith("…")
    return ("… " if best[0] > 0 else "") + text + (" …" if is_cut else "")


def _ended(text: str, mark: str) -> str:
    text = text.strip()
    return text if text.rstrip("\"')*”").endswith((*".!?:;,。{",)) else text + mark
