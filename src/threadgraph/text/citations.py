"""Finding the files, pull requests and commits that a text cites."""

import re

_EXTENSIONS = frozenset(
    "c cc cfg cjs clj cmake conf cpp cs css csv cypher dart ex exs go gradle graphql h hpp hs html "
    "ini ipynb java js json jsonl jsx kt lock lua md mjs mk nix php pl proto ps1 py pyi rb rs rst "
    "scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml zig".split()
)
_KNOWN_NAME = r"(?:Make|Docker|Just|Gem|Proc)file|go\.(?:mod|sum)|\.env(?:\.\w+)?|\.\w+ignore"
_BARE_NAMES = re.compile(rf"`((?:[\w.-]+/)*(?:{_KNOWN_NAME}))(?::[\d,-]+)?`")
# Starts at the extension and looks back for the rest, which is far quicker than trying each word.
_EXTENSION = re.compile(r"\.(?<=[\w\]]\.)([A-Za-z][A-Za-z0-9]{0,9})(?![\w/(-]|\.\w)")
# Web frameworks name routes so: `app/(shop)/[id]/+page.svelte`.
_ROUTE_PART = r"[+$][\w.-]+|\[\[?[\w.=-]+\]\]?|\([\w.-]+\)"
_PATH_END = re.compile(
    rf"(?<![\w./\\@~:$+-])(?:\./)?"
    rf"([\w.@-]+[/\\](?:(?:[\w.@-]+|{_ROUTE_PART})[/\\])*(?:[\w.-]+|{_ROUTE_PART})|[\w.-]+)\Z"
)
_PRODUCT_NAME = re.compile(r"[A-Z]\w*\.js")
_MOST_FILES = 500

_WATERCOOLER_FILE = re.compile(r"`([A-Za-z0-9_/.-]+\.[A-Za-z0-9]+)`")
_PULL_REQUEST = re.compile(r"#(\d{1,9})\b")
_COMMIT = re.compile(r"\b[0-9a-fA-F]{10,40}\b")


def cited_files(text: str) -> list[str]:
    """The paths that a text cites, relative to the repository and without line numbers."""
    paths = dict.fromkeys(_BARE_NAMES.findall(text) if "`" in text else [])
    for extension in _EXTENSION.finditer(text):
        start = _PATH_END.search(text, max(extension.start() - 200, 0), extension.start())
        if start and len(paths) < _MOST_FILES:
            path = (start[1] + extension[0]).replace("\\", "/")
            is_quoted = text[start.start() - 1 : start.start()] == "`"
            if _is_a_file(path, extension[1].lower(), is_quoted):
                paths[path] = None
    return list(paths)


def _is_a_file(path: str, extension: str, is_quoted: bool) -> bool:
    if ".." in path.replace("[...", "") or re.match(r"[\w.-]+\.(?:com|org|net|io|dev)/", path):
        return False
    if "/" in path:
        return is_quoted or extension in _EXTENSIONS
    is_abbreviation = len(path) <= 3
    is_prose = is_abbreviation or _PRODUCT_NAME.fullmatch(path) is not None
    return extension in _EXTENSIONS and (is_quoted or not is_prose)


def watercooler_refs(body: str) -> dict[str, list[str] | list[int]]:
    """The three lists that Watercooler stores with an entry, by its rules."""
    files = set(_WATERCOOLER_FILE.findall(body))
    return {
        "file_refs": sorted(
            path for path in files if not path.startswith("/") and ".." not in path
        ),
        "pr_refs": sorted({int(number) for number in _PULL_REQUEST.findall(body)}),
        "commit_refs": sorted(set(_COMMIT.findall(body))),
    }
