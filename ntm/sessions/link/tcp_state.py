"""What Linux knows of a client program's TCP connections. Other systems tell nothing."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

_RETRANSMITS, _PROBES, _INODE = 6, 8, 9  # columns of /proc/net/tcp


def is_retrying(pid: int) -> bool:
    """Whether the process, or one that it started, has sent something again and still had no acknowledgement."""
    files = set(_open_files(pid))
    rows = [row.split() for table in ("tcp", "tcp6") for row in _read(f"/proc/{pid}/net/{table}").splitlines()[1:]]
    return any(int(row[_RETRANSMITS], 16) or int(row[_PROBES]) for row in rows if f"socket:[{row[_INODE]}]" in files)


def _open_files(pid: int) -> Iterator[str]:
    with contextlib.suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            yield os.readlink(descriptor)
    for child in _read(f"/proc/{pid}/task/{pid}/children").split():
        yield from _open_files(int(child))


def _read(path: str) -> str:
    try:
        return Path(path).read_text()
    except OSError:
        return ""
