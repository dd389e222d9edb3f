"""The operator's side of the control sockets. It imports little, so that commands start at once."""

import json
import shutil
import socket
from collections.abc import Iterator, Sequence
from pathlib import Path

from ntm.operator import protocol
from ntm.operator.protocol import Message

_ANSWER_S = 3


class OperatorError(Exception):
    pass


class Connection:
    def __init__(self, to: Path | socket.socket) -> None:
        self.socket = socket.socket(socket.AF_UNIX) if isinstance(to, Path) else to
        self.socket.settimeout(_ANSWER_S)
        self._buffer = b""
        self._unread: list[Message] = []
        try:
            if isinstance(to, Path):
                self.socket.connect(str(to))
        except OSError:
            self.socket.close()
            raise

    def send(self, descriptors: Sequence[int] = (), /, **message: object) -> None:
        data = protocol.encode({"v": protocol.VERSION, **message})
        try:
            sent = socket.send_fds(self.socket, [data], descriptors) if descriptors else 0
            if rest := data[sent:]:
                self.socket.sendall(rest)
        except BrokenPipeError:  # which callers would take for the end of their own output
            raise ConnectionResetError from None

    def receive(self) -> list[Message]:
        """Reads once, and returns the messages that are now complete."""
        return list(map(_checked, self._read()))

    def next_message(self) -> Message:
        while not self._unread:
            self._unread = self._read()
        return _checked(self._unread.pop(0))

    def _read(self) -> list[Message]:
        data = self.socket.recv(1 << 20)
        if not data:
            raise ConnectionResetError
        *lines, self._buffer = (self._buffer + data).split(b"\n")
        return [json.loads(line) for line in lines]

    def ask(self, **message: object) -> Message:
        with self.socket:
            self.send(**message)
            return self.next_message()


def _checked(message: Message) -> Message:
    if "error" in message:
        raise OperatorError(message["error"])
    return message


def live_sockets(roots: list[Path], prefix: str = "") -> Iterator[Path]:
    """Also removes what daemons that were killed have left."""
    for root in filter(protocol.is_private, roots):
        for path in sorted(root.glob(f"{prefix}*/{protocol.SOCKET_NAME}")):
            try:
                Connection(path).socket.close()
            except ConnectionRefusedError:
                shutil.rmtree(path.parent, ignore_errors=True)
            except BlockingIOError:
                yield path  # a stopped daemon, whose queue is full
            except OSError:
                continue
            else:
                yield path


def matching(sessions: list[Message], prefix: str) -> list[Message]:
    exact = [session for session in sessions if session["id"] == prefix]
    return exact or [session for session in sessions if session["id"].lower().startswith(prefix.lower())]
