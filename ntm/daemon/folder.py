"""The daemon's private folder: its socket, and the scratch folders of its sessions."""

import shutil
import socket
from collections.abc import Callable
from pathlib import Path

from ntm.errors import NtmError
from ntm.operator import client, protocol


class RuntimeFolder:
    def __init__(self, name: str, roots: list[Path]) -> None:
        self._name, self._roots = name, roots
        self._path: Path | None = None
        self.listener: socket.socket | None = None
        self.on_listener: Callable[[socket.socket], None] = lambda _: None

    def restore(self) -> Path:
        """Makes it anew if it is gone: a logout removes /run/user/UID, and cleaners empty /tmp."""
        if self._path and (self._path / protocol.SOCKET_NAME).exists():
            return self._path
        if not (root := protocol.usable_root(self._roots)):
            raise NtmError(
                "policy_denied",
                f"{self._roots[-1]} cannot hold the control socket: it must be this user's, with mode 0700 and a path "
                f"of at most {protocol.MAX_ROOT_LENGTH} bytes. Ask the operator to mend it, or to set "
                "NETWORK_MCP_RUNTIME_DIR.",
            )
        list(client.live_sockets([root]))
        try:
            self.listener, self._path = _listen_in(root / self._name), root / self._name
        except OSError as error:
            raise NtmError("limit_exceeded", f"Cannot write under {root}: {error.strerror}. Free some space.") from None
        self.on_listener(self.listener)
        return self._path

    def hide(self) -> None:
        """Whoever comes now starts another daemon."""
        if self._path:
            (self._path / protocol.SOCKET_NAME).unlink(missing_ok=True)

    def remove(self) -> None:
        if self._path:
            shutil.rmtree(self._path, ignore_errors=True)


def _listen_in(folder: Path) -> socket.socket:
    folder.mkdir(mode=0o700, exist_ok=True)
    (draft := folder / "new").unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(draft))
    listener.listen(socket.SOMAXCONN)
    draft.chmod(0o600)
    draft.rename(folder / protocol.SOCKET_NAME)  # under this name it must already listen, or it would seem stale
    return listener
