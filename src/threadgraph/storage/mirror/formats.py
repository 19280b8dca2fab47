"""The mirror's formats: telling which one a store is in, and the fixed files of each.

In format 1, git tracks the projections and merges them by union. In format 2 it tracks segments
under log/, and ignores the projections. All other code asks only `Layout.has_log`.
"""

import contextlib
import json
import os
import re
import shlex
import shutil

from threadgraph.errors import FormatError, InputError, MirrorError
from threadgraph.git import index, objects
from threadgraph.git.repository import Repository, repository_of
from threadgraph.settings import DEFAULT_TENANT
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout
from threadgraph.text import decoding

FORMAT = 2

_PROJECTIONS = ["*.md", "**/graph/baseline/threads/*/", "**/graph/events/*.jsonl"]
_PROJECTIONS += ["/tenants/*/*.jsonl"]
"""The paths of format 1, which git ignores in format 2."""
_CACHES = ["search-index.jsonl", "state.json", "knowledge.json"]
_PRIVATE = [".threadgraph/", "_set-aside/", ".*.lock", ".tmp_*", *_CACHES]
# The code's own rules, such as `build/`, `log/` or `*.jsonl`, must not keep records out of git.
_RECORD_FOLDERS = ("**/graph/baseline/threads/*/", "**/graph/events/", "/tenants/*/")
_KEPT_IN_1 = [f"!{folder}{name}" for name in ("", "[!.]*.jsonl") for folder in _RECORD_FOLDERS]
_KEPT_IN_2 = ["!README.md", "!/tenants/*/"]
_KEPT_IN_2 += [f"!{top}/log/{rest}" for top in ("", "/tenants/*") for rest in ("", "*/", "*/[!.]*")]
# `-text` keeps git from changing line ends, in a body or in a file that we would change back.
_MERGED = [f"{name} merge=union -text" for name in ("*.jsonl", "*.md", "meta.json")]
_GENERATED = ["**/log/*/*.jsonl linguist-generated=true"]
_GENERATED += ["format-1.* merge=union -text linguist-generated=true"]
_GIT_LINES = {
    1: {".gitattributes": _MERGED, ".gitignore": _KEPT_IN_1 + _PRIVATE},
    2: {".gitattributes": _MERGED + _GENERATED, ".gitignore": _PROJECTIONS + _KEPT_IN_2 + _PRIVATE},
}
_MANIFEST = {"version": "2.0", "format": "per-thread"}


def read(layout: Layout) -> None:
    """Sets `layout.format`, and refuses a newer one."""
    try:
        data = files.read_if_present(layout.format_file) or b""
    except OSError as error:
        raise MirrorError(f"Cannot read {layout.format_file}: {error.strerror}.") from error
    # A pattern, not a parser: after a merge the file may hold conflict markers and two versions.
    found = re.findall(
        r'"(?:format|version|format_version)"\s*:\s*"?(\d{1,9})', decoding.decode(data)
    )
    newest = max([1, *map(int, found)]) if found else _unstated_format(layout)
    if newest > FORMAT:
        raise FormatError(
            f"{layout.root} is in mirror format {newest}, newer than the {FORMAT} that this "
            "version reads. Upgrade Threadgraph. Nothing was changed."
        )
    layout.format, layout.has_log = newest, newest > 1


def write(layout: Layout, number: int) -> None:
    files.write(layout.format_file, _as_json({"format": number}), durable=True)
    layout.format, layout.has_log = number, number > 1


def check_tenant_spelling(layout: Layout) -> None:
    """Refuse a tenant that differs from another only in case: some disks would mix them up."""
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
    constants = {
        layout.format_file: {"format": layout.format},
        layout.baseline / "manifest.json": _MANIFEST,
    }
    wanted = {str(path): _as_json(value) for path, value in constants.items() if not path.exists()}
    for name, lines in _GIT_LINES[layout.format].items():
        with files.translating_errors(layout.root / name):
            data = files.read_if_present(layout.root / name) or b""
        present = {line.strip() for line in decoding.decode(data).splitlines()}
        if absent := [line for line in lines if line not in present]:
            if layout.format > 1 and present.issuperset(_KEPT_IN_1):
                data, absent = _without(data, _KEPT_IN_1 + lines), lines
            start = data if data.endswith(b"\n") or not data else data + b"\n"
            wanted[str(layout.root / name)] = start + "".join(f"{x}\n" for x in absent).encode()
    return wanted


def complete(layout: Layout) -> list[str]:
    update_excludes(layout)
    wanted = missing_files(layout)
    for path, data in wanted.items():
        files.write(path, data)
    return list(wanted)


def update_excludes(layout: Layout) -> None:
    """Hide the projections from git on branches that lack the store's .gitignore.

    Git leaves ignored files behind on a checkout. On a branch from before the store they would show
    as new files. A branch of format 1 tracks those same paths, so there the rules are taken out.
    """
    repository = repository_of(layout.root)
    if repository is None or repository.root == layout.root:
        return
    folder = re.sub(r"[][*?\\]", r"\\\g<0>", str(layout.root.relative_to(repository.root)))
    rules = [_under(folder, rule) for rule in (*_PROJECTIONS, *_CACHES, *_KEPT_IN_2)]
    block = "\n".join(["", f"# threadgraph: {folder}", *rules, ""]).encode(errors="replace")
    path = repository.common_dir / "info/exclude"
    with contextlib.suppress(OSError, MirrorError):
        data = files.read_if_present(path) or b""
        if layout.has_log != (block in data):
            files.write(path, data + block if layout.has_log else data.replace(block, b""))


def adopt(layout: Layout, worktree: Repository) -> None:
    """Take on the format of a team's branch that the folder has just become a worktree of."""
    blobs = objects.blobs_at(worktree, [("HEAD", layout.relative(layout.format_file))])
    is_format_2 = "2" in "".join(objects.texts(worktree, blobs.values()).values())
    has_threads = any("baseline/" in p or p.endswith(".md") for p in index.tracked(worktree))
    if layout.has_log and layout.logged_ids.exists() and has_threads and not is_format_2:
        # The graph has what was here, and writes it out again.
        for folder in (layout.logged_ids, layout.root / "log", *layout.tenants.glob("*/log")):
            shutil.rmtree(folder, ignore_errors=True)
        for name in _GIT_LINES[1]:
            (layout.root / name).unlink(missing_ok=True)
        index.restore(worktree, index.deleted(worktree))
        write(layout, 1)
    elif is_format_2 and not layout.has_log:
        write(layout, 2)


def _under(folder: str, rule: str) -> str:
    sign, pattern = ("!", rule[1:]) if rule.startswith("!") else ("", rule)
    anywhere = "" if pattern.startswith(("/", "**")) else "**/"
    return f"{sign}/{folder}/{anywhere}{pattern.lstrip('/')}"


def _unstated_format(layout: Layout) -> int:
    """Guess the format. Another tool's store is in format 1, and a new one in the newest."""
    repository = repository_of(layout.root)
    if repository and index.outside_sparse_checkout(repository, layout.root):
        folder = shlex.quote(str(layout.root.relative_to(repository.root)))
        raise InputError(
            f"The store is outside this sparse checkout. Run `git sparse-checkout add {folder}`."
        )
    if layout.logged_ids.exists():
        # A branch in format 2 left its projections. Only tracked files are this branch's.
        tracked = index.tracked(repository, layout.root) if repository else []
        return 1 if re.search(r"baseline/threads/|nodes\.jsonl", " ".join(tracked)) else FORMAT
    signs = (layout.thread_folders, layout.events, *layout.monolith, layout.records)
    if any(os.path.exists(str(path)) for path in signs):
        return 1
    if any(layout.log.glob("*/*Z-*.jsonl")):
        return FORMAT
    pages = (path for path in layout.root.rglob("*.[mM][dD]") if path.stem.upper() != "README")
    has_pages = any(path.relative_to(layout.root).parts[0][0] not in "._" for path in pages)
    return 1 if has_pages or any(layout.tenants.glob("*/graph")) else FORMAT


def _without(data: bytes, lines: list[str]) -> bytes:
    unwanted = {line.encode() for line in lines}
    return b"".join(each for each in data.splitlines(keepends=True) if each.strip() not in unwanted)


def _as_json(value: object) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"
