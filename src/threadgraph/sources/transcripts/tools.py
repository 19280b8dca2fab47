"""Which files a tool's call changes, as far as its arguments show."""

import posixpath
import re
from collections.abc import Iterator

from threadgraph.sources.json_values import Json

_EDITING_TOOL = re.compile(
    r"(?:multi|notebook)?edit(?:_file)?|write(?:_?file)?|(?:str_?|search_)?replace|delete(?:_file)?",
    re.I,
)
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_HERE_DOCUMENT = re.compile(r"""<<-?\s*['"]?(\w+)['"]?([^\n]*).*?(?:^\t*\1$|\Z)""", re.S | re.M)
_SHELL_TOKEN = re.compile(
    r"""#.*|[\d&]?[<>]+&?|[;&|()\n]|(?:'[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\.|[^\s;&|()<>'"\\])+"""
)
_PLAIN_PATH = re.compile(r"(?!(?:.*/)?\.git/)[^$`*?{}~\\\n]*[^$`*?{}~\\\n/.]")


def changed_by(tool: str, arguments: Json) -> list[str]:
    if _EDITING_TOOL.fullmatch(tool):
        return [path] if (path := named_file(arguments)) else []
    script = command_in(arguments)
    patches = (each for each in (script, *arguments.values()) if "*** Begin Patch" in str(each))
    patched = [path.strip() for each in patches for path in _PATCHED.findall(str(each))]
    return patched or list(_written_by(script, arguments.text("workdir", "dir_path")))


def named_file(arguments: Json) -> str:
    keys = ("file_path", "notebook_path", "absolute_path", "path", "target_file")
    return arguments.text(*keys).strip()


def command_in(arguments: Json) -> str:
    """A call's shell command. Codex may give a list, such as ["bash", "-lc", SCRIPT]."""
    given = arguments.get("command") or arguments.text("cmd")
    return str(given[-1] if isinstance(given, list) else given)


def _written_by(script: str, folder: str) -> Iterator[str]:
    """The targets of redirections and of the usual commands that write or remove a file."""
    words, paths = list[str](), list[str]()
    tokens = iter([*_SHELL_TOKEN.findall(_HERE_DOCUMENT.sub(r"\2", script)), ";"])
    for token in tokens:
        if re.fullmatch(r"[\d&]?[<>]+&?", token):
            target = next(tokens, "").strip("'\"")
            paths += [target] if token.endswith(">") else []
        elif token in ";&|()\n":
            if words[:1] == ["cd"]:
                folder = posixpath.join(folder, words[-1] if words[1:] else "~")
            full = (posixpath.join(folder, each) for each in (*paths, *_operands(words)))
            yield from filter(_PLAIN_PATH.fullmatch, full)
            words, paths = [], []
        elif token[0] != "#":
            words.append(token.strip("'\""))


def _operands(words: list[str]) -> list[str]:
    name, *rest = (words[1:] if words[:1] == ["git"] else words) or [""]
    named = [each for each in rest if each and each[0] != "-"]
    if name in ("sed", "perl") and any(re.match(r"-[pE]?i|--in-place", each) for each in rest):
        return named[max(rest.count("-e"), 1) :]
    return named[-1:] if name == "cp" else named if name in ("mv", "rm", "tee", "touch") else []
