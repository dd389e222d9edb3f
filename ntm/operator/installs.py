"""Tells which daemon may serve this process."""

import contextlib
import os
import sys
import zlib
from collections.abc import Iterator

import ntm


def daemon_key() -> str:
    """It changes with an upgrade, and with whatever else a daemon could not take over from its client."""
    package = os.path.dirname(ntm.__file__)
    facts: list[object] = [os.path.realpath(sys.prefix), sys.version, ntm.__version__, sorted(_files_in(package))]
    # A group may be what opens a serial port, and another namespace has other networks or other files.
    facts.append(sorted({os.getgid(), *os.getgroups()}))
    for kind in ("net", "mnt"):
        with contextlib.suppress(OSError):
            facts.append(os.readlink(f"/proc/self/ns/{kind}"))
    return f"{zlib.crc32(ascii(facts).encode()):08x}"


def _files_in(folder: str) -> Iterator[tuple[str, int, int]]:
    """An install from a checkout changes with no change of its version."""
    for entry in os.scandir(folder):
        if entry.name.endswith((".py", ".yml", ".md")):
            yield entry.path, entry.stat().st_mtime_ns, entry.stat().st_size
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _files_in(entry.path)
