"""Finding the engine's binaries, and keeping a store on the engine that wrote it."""

import importlib.util
import json
import sys
from pathlib import Path
from typing import NamedTuple

from threadgraph.errors import EngineError

DEFAULT = "falkordb-bin"
NEWER = "falkordblite"
_IMPORT_NAMES = {DEFAULT: "falkordb_bin", NEWER: "redislite"}
_RECORD = "engine.json"

USE_A_SERVER = "Or set THREADGRAPH_URL to a FalkorDB server, such as redis://localhost:6379."


class Binaries(NamedTuple):
    package: str
    server: str
    module: str


def installed(package: str) -> Binaries | None:
    spec = importlib.util.find_spec(_IMPORT_NAMES[package])
    if spec is None or spec.origin is None:
        return None
    folder = Path(spec.origin).parent / "bin"
    server, modules = folder / "redis-server", sorted(folder.glob("falkordb.*"))
    return Binaries(package, str(server), str(modules[0])) if server.exists() and modules else None


def choose(state: Path, wanted: str | None) -> Binaries:
    """The engine that the user asked for, else the store's own, else whichever is installed."""
    if wanted not in (None, DEFAULT, NEWER):
        raise EngineError(f"THREADGRAPH_ENGINE is {wanted!r}. Set it to {DEFAULT} or {NEWER}.")
    recorded = recorded_engine(state).get("package")
    if recorded == NEWER and wanted == DEFAULT:
        raise EngineError(
            f"This store was upgraded to {NEWER}, whose data {DEFAULT} cannot read. Unset "
            f"THREADGRAPH_ENGINE, or run `threadgraph project` and delete {state} to go back."
        )
    package = wanted or (recorded if recorded in _IMPORT_NAMES else None)
    found = installed(package) if package else installed(DEFAULT) or installed(NEWER)
    if found is None:
        import platform

        raise EngineError(
            f"The embedded engine ({package or DEFAULT}) is not installed for Python "
            f"{platform.python_version()} on {sys.platform} {platform.machine()}. Run "
            f"`pip install {package or DEFAULT}`, or choose with THREADGRAPH_ENGINE. {USE_A_SERVER}"
        )
    return found


def recorded_engine(state: Path) -> dict[str, str]:
    try:
        return dict(json.loads((state / _RECORD).read_text()))
    except (OSError, ValueError, TypeError):
        return {}


def record_engine(state: Path, package: str, version: str) -> None:
    record = {"package": package, "version": version}
    if recorded_engine(state) != record:
        (state / _RECORD).write_text(json.dumps(record))


def explain_failure(output: str) -> str:
    """Turn the last output of an engine that would not start into advice."""
    import platform

    last_lines = " ".join(output.strip().splitlines()[-3:])[-500:]
    advice = {
        "libgomp": "Install OpenMP: `apt install libgomp1` or `dnf install libgomp`.",
        "libomp": "Install OpenMP: `brew install libomp`.",
        "libssl": "Install OpenSSL 3: `apt install libssl3` or `dnf install openssl-libs`.",
        "libcrypto": "Install OpenSSL 3: `apt install libssl3` or `dnf install openssl-libs`.",
        "GLIBC": "It needs glibc 2.35 or later, as in Ubuntu 22.04 or Debian 12.",
        "Exec format": f"Its binaries do not run on {sys.platform} {platform.machine()}.",
        "No space left": "Free some disk space.",
    }
    if sys.platform == "darwin":
        brew = "Run `brew install libomp openssl@3`. The engine also needs macOS 15."
        advice |= dict.fromkeys(("libgomp", "libomp", "libssl", "libcrypto", "dyld"), brew)
    step = next((text for sign, text in advice.items() if sign in output), "Reinstall it.")
    return f"The embedded engine could not start: {last_lines} {step} {USE_A_SERVER}"
