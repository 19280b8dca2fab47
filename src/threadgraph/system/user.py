"""The user's own daemon, which has no engine. It runs the runners and the model for all stores.

The launcher imports this, so it uses nothing slow.
"""

import os
import resource
import sys
from binascii import crc32

from threadgraph.version import __version__

IDLE_SECONDS = 2
"""How long the user's daemon stays after its last worker has ended."""
_LIMITS = (resource.RLIMIT_FSIZE, resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_CPU)
_CONFINING = (b"Seccomp", b"NoNewPrivs", b"CapEff")


def state_folder() -> str:
    """The folder of the user's daemon. It ignores TMPDIR, which not every client passes on."""
    owner = (sys.prefix, __file__, __version__, os.environ.get("HOME"), confinement())
    return f"/tmp/threadgraph-{os.geteuid()}-{short_name(owner)}"


def confinement() -> list[object]:
    """What this process may do and see. A worker stands in only for a caller that is the same."""
    rights = (os.geteuid(), os.getegid(), sorted(os.getgroups()), os.stat("/").st_ino)
    found: list[object] = [rights, limits()]
    try:
        found += [os.readlink(f"/proc/self/ns/{name}") for name in ("mnt", "net", "user")]
        with open("/proc/self/status", "rb") as status:
            found += [line for line in status if line.startswith(_CONFINING)]
        with open("/proc/self/attr/current", "rb") as label:
            found.append(label.read())
    except OSError:
        pass  # Only Linux has these, and only some kernels the last.
    return found


def limits() -> list[int]:
    return [resource.getrlimit(name)[0] % 2**64 for name in _LIMITS]


def sees_the_files_of(pid: int) -> bool:
    """Whether we share that process's mounts. A sandbox's own seldom outlast one command."""
    try:
        return os.readlink(f"/proc/{pid}/ns/mnt") == os.readlink("/proc/self/ns/mnt")
    except OSError:
        return not os.path.exists("/proc/self/ns")


def short_name(value: object) -> str:
    return f"{crc32(ascii(value).encode()):08x}"
