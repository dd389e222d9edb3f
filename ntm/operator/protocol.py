"""Where the control sockets are, and the JSON lines that go over them."""

import json
import os
import stat
from pathlib import Path
from typing import Any

VERSION = 1
SOCKET_NAME = "control.sock"
Message = dict[str, Any]
MAX_ROOT_LENGTH = 64  # a socket's whole path must fit in about 100 bytes


def encode(message: Message) -> bytes:
    return json.dumps(message).encode() + b"\n"


def roots() -> list[Path]:
    """The folders that may hold this user's servers. A server takes the first that it can use.

    A client looks in all of them, since an MCP client may start a server without the user's environment.
    NETWORK_MCP_RUNTIME_DIR names the only one, which keeps a lab or a test apart from the user's other servers.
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
