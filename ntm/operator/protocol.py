"""Where the control sockets are, and the JSON lines that go over them."""

import contextlib
import json
import os
import signal
import socket
import stat
import struct
from pathlib import Path
from typing import Any, NamedTuple

VERSION = 2
SOCKET_NAME = "control.sock"
Message = dict[str, Any]
MAX_ROOT_LENGTH = 64  # a socket's whole path must fit in about 100 bytes
RESTORE_SIGNAL = signal.SIGURG  # has a daemon make its socket anew; one that is not ready for it ignores it


class Peer(NamedTuple):
    pid: int | None
    is_this_user: bool


def encode(message: Message) -> bytes:
    return json.dumps(message).encode() + b"\n"


def roots() -> list[Path]:
    """The folders that may hold this user's daemons. A daemon takes the first that it can use.

    A client looks in all of them, since an MCP client may start a server without the user's environment.
    NETWORK_MCP_RUNTIME_DIR names the only one, which keeps a lab or a test apart from the user's other daemons.
    """
    if only := os.environ.get("NETWORK_MCP_RUNTIME_DIR"):
        return [Path(only).expanduser().absolute()]
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    chosen = [Path(runtime) / "ntm"] if runtime.startswith("/") else []
    return list(dict.fromkeys([*chosen, Path(f"/run/user/{os.getuid()}/ntm"), Path(f"/tmp/ntm-{os.getuid()}")]))


def is_private(folder: Path) -> bool:
    try:
        status = folder.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid() and not status.st_mode & 0o077


def usable_root(candidates: list[Path]) -> Path | None:
    for root in candidates:
        if len(os.fsencode(root)) <= MAX_ROOT_LENGTH:
            with contextlib.suppress(OSError):
                root.mkdir(mode=0o700, parents=len(candidates) == 1)  # /run/user/UID is not ntm's to make
            if is_private(root):
                return root
    return None


def peer_of(connection: socket.socket) -> Peer:
    if not hasattr(socket, "SO_PEERCRED"):
        return Peer(None, True)  # the private folder is the only guard there
    pid, uid, _ = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return Peer(pid or None, uid == os.getuid())
