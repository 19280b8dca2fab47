"""The mirror's fixed files: its format version, and what git should merge and ignore."""

import json
import re

from threadgraph.domain.settings import DEFAULT_TENANT
from threadgraph.domain.text import decoding
from threadgraph.errors import FormatError, InputError, MirrorError
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout

FORMAT = 1

_RECORD_FOLDERS = ("**/graph/baseline/threads/*/", "**/graph/events/", "/tenants/*/")
_GIT_LINES = {
    # `-text` keeps git from changing line ends, in a body or in a file that we would change back.
    ".gitattributes": [f"{name} merge=union -text" for name in ("*.jsonl", "*.md", "meta.json")],
    ".gitignore": [
        # The code's own rules, such as `build/` or `*.jsonl`, must not keep records out of git.
        *(f"!{folder}" for folder in _RECORD_FOLDERS),
        *(f"!{folder}[!.]*.jsonl" for folder in _RECORD_FOLDERS),
        *(".threadgraph/", "_set-aside/", ".*.lock", ".tmp_*"),
        *("search-index.jsonl", "state.json", "knowledge.json"),
    ],
}
_MANIFEST = {"version": "2.0", "format": "per-thread"}


def check_format(layout: Layout) -> None:
    try:
        data = files.read_if_present(layout.format_file) or b""
    except OSError as error:
        raise MirrorError(f"Cannot read {layout.format_file}: {error.strerror}.") from error
    # A pattern, not a parser: after a merge the file may hold conflict markers and two versions.
    found = re.findall(
        r'"(?:format|version|format_version)"\s*:\s*"?(\d{1,9})', decoding.decode(data)
    )
    if (newest := max(map(int, found), default=FORMAT)) > FORMAT:
        raise FormatError(
            f"{layout.root} is in mirror format {newest}, newer than the {FORMAT} that this "
            "version reads. Upgrade Threadgraph. Nothing was changed."
        )


def check_tenant_spelling(layout: Layout) -> None:
    """Two tenants that differ only in case would share a folder on macOS and Windows."""
    tenant = layout.tenant
    others = [tenant] if tenant == DEFAULT_TENANT else layout.all_tenants()
    clash = next((other for other in others if other.lower() == tenant.lower()), tenant)
    if tenant not in others and clash != tenant:
        raise InputError(
            f"The tenant {tenant!r} differs only in case from {clash!r}, and on some disks they "
            f"would share a folder. Use {clash!r} or choose another name."
        )


def missing_files(layout: Layout) -> dict[str, bytes]:
    """What to write so that the fixed files are complete. A user's own lines are kept."""
    wanted: dict[str, bytes] = {}
    for name, lines in _GIT_LINES.items():
        with files.translating_errors(layout.root / name):
            data = files.read_if_present(layout.root / name) or b""
        present = {line.strip() for line in decoding.decode(data).splitlines()}
        if absent := [line for line in lines if line not in present]:
            start = data if data.endswith(b"\n") or not data else data + b"\n"
            wanted[str(layout.root / name)] = start + "".join(f"{x}\n" for x in absent).encode()
    constants = {
        layout.format_file: {"format": FORMAT},
        layout.baseline / "manifest.json": _MANIFEST,
    }
    for path, content in constants.items():
        if not path.exists():
            wanted[str(path)] = json.dumps(content, indent=2).encode() + b"\n"
    return wanted


def complete(layout: Layout) -> list[str]:
    wanted = missing_files(layout)
    for path, data in wanted.items():
        files.write(path, data)
    return list(wanted)
