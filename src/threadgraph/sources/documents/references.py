"""Finding the places where a text names another document: by link, role, number or path."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

PATH, URL, ANCHOR, NUMBER, NAME = "path", "url", "anchor", "number", "name"

MARK = re.compile("\ue000(\\d+)\ue001")
"""This stands for a reference in a marked text."""

_SERIES_NUMBER = (
    r"(?P<series>[A-Z]{2,5}|(?i:adr|rfc|kep|pep|decision))s?[-_ ]?#?(?P<number>\d{1,6})\b"
)
_INLINE = re.compile(
    "|".join(
        (
            r"<!--.*?-->|~~[^~]+~~",
            r":(?P<role>[\w:]+):`(?P<role_text>[^`]+)`",
            r"`(?P<rst_text>[^`]+)`__?(?!\w)",
            r"(?P<ticks>`+)(?P<code>[^`]+)(?P=ticks)",
            r"(?:xref|link):(?P<macro>[^\s\[]+)\[(?P<macro_text>[^\]]*)\]",
            r"<<(?P<cross>[^\s,<>]+)(?:,(?P<cross_text>[^<>]*))?>>",
            r"(?P<image>!?)\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\]){1,300})\]"
            r"(?:\(\s*<?(?P<href>[^\s)>]*)[^)]{0,300}\)|\[(?P<name>[^\[\]]{0,200})\])?",
            r"(?P<url>https?://[^\s<>\[\])]*[^\s<>\[\]).,;])(?:\[[^\]]*\])?",
            rf"\b{_SERIES_NUMBER}(?![-_][\w-]*\.\w|\.\d)",
            r"(?<![\w/.-])(?P<path>[\w./-]{1,200}\.(?:md|rst|adoc)\b|/?[\w-]+(?:/[\w.-]+){2,8})",
        )
    ),
    re.DOTALL,
)
_NUMBERED = re.compile(rf"\W*{_SERIES_NUMBER}")
_TITLED = re.compile(r"(.*?)\s*<([^<>]+)>", re.DOTALL)


class Target(NamedTuple):
    kind: str
    value: str
    text: str = ""
    """The words that show, which may name a document where the link leads elsewhere."""


def mark(text: str, definitions: Mapping[str, str]) -> tuple[str, list[Target]]:
    """The text on one line with a `MARK` for each reference, and their targets."""
    targets: list[Target] = []

    def replace(found: re.Match[str]) -> str:
        target = _target(found, definitions)
        if isinstance(target, str):
            return target
        targets.append(target)
        return f"\ue000{len(targets) - 1}\ue001"

    return _INLINE.sub(replace, " ".join(text.replace("\ue000", "").split())), targets


def numbered(text: str) -> Target | None:
    """`ADR-0012: Use X` is number 12 in the series adr."""
    if found := _NUMBERED.match(text):
        return Target(NUMBER, f"{found['series'].lower()} {int(found['number'])}", text)
    return None


def _target(found: re.Match[str], definitions: Mapping[str, str]) -> Target | str:
    """What a piece of inline markup refers to, or else the plain words to put in its place."""
    if found["role"]:
        return _role(found["role"], found["role_text"])
    if found["rst_text"]:
        text, href = _titled(found["rst_text"])
        href = definitions.get(href.casefold().removesuffix("_"), href)
        return _link(href, text) if href != text else Target(ANCHOR, href, text)
    if code := found["code"]:
        is_name = re.fullmatch(r"[\w./]+-[\w./-]+|[\w./]+\.(?:md|rst|adoc)", code)
        return Target(NAME, code, code) if is_name else "code"
    if href := found["macro"] or found["cross"]:
        text = found["macro_text"] or found["cross_text"] or href
        return _link(href, text) if re.search("[./#]", href) else Target(ANCHOR, href, text)
    if text := found["text"]:
        href = found["href"] or definitions.get((found["name"] or text).casefold(), "")
        if href and not found["image"]:
            return _link(href, text)
        return numbered(text) or (Target(NAME, text[1:-1], text) if text[0] == "[" else text)
    if href := found["url"] or found["path"]:
        return _link(href, "")
    return numbered(found[0]) or "" if found["series"] else ""


def _role(role: str, written: str) -> Target | str:
    text, value = _titled(written)
    if role in ("ref", "any", "doc"):
        return Target(PATH if role == "doc" else ANCHOR, value, text)
    number = value.partition("#")[0]
    if re.fullmatch("[0-9]{1,6}", number):
        return Target(NUMBER, f"{role} {int(number)}", f"{role.upper()} {number}")
    return text


def _titled(written: str) -> tuple[str, str]:
    found = _TITLED.fullmatch(written)
    return (found[1], found[2]) if found else (written, written)


def _link(href: str, text: str) -> Target:
    address = unquote(re.split("[#?]", href)[0])
    return Target(URL if re.match(r"\w+:|//", href) else PATH, address, text)
