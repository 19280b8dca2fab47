"""Finding the threads folder. The launcher imports this, so it uses nothing slow."""

import os


def threads_dir(given: str | None, working_dir: str) -> str:
    """The flag, else the environment, else threads/ at the git root or in the current folder."""
    if named := given or named_dir():
        return os.path.realpath(os.path.join(working_dir, os.path.expanduser(named)))
    top = working_dir
    while not os.path.exists(f"{top}/.git") and top != os.path.dirname(top):
        top = os.path.dirname(top)
    top = top if os.path.exists(f"{top}/.git") else working_dir
    # In a repository or worktree of the threads' own, the top is the store.
    is_a_store = os.path.exists(f"{top}/graph/threadgraph.json") or os.path.isdir(
        f"{top}/graph/baseline"
    )
    return os.path.realpath(top if is_a_store else _shared_threads(top) or f"{top}/threads")


def named_dir() -> str | None:
    return own_variable("DIR") or os.environ.get("WATERCOOLER_DIR", "").strip() or None


def _shared_threads(top: str) -> str | None:
    """The main worktree's threads, if `top` is another worktree and they have their own branch."""
    if os.path.isfile(f"{top}/.git") and not os.path.exists(f"{top}/threads"):
        with open(f"{top}/.git", encoding="utf-8", errors="replace") as marker:
            main = marker.read().removeprefix("gitdir: ").rpartition("/.git/worktrees/")[0]
        if main and os.path.isfile(os.path.join(top, main, "threads/.git")):
            return os.path.join(top, main, "threads")
    return None


def own_variable(name: str) -> str | None:
    return os.environ.get(f"THREADGRAPH_{name}", "").strip() or None


def is_on(name: str) -> bool:
    return (own_variable(name) or "").lower() not in ("0", "off", "no", "false", "none")
