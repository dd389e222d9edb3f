"""The operator's side of the control sockets. It imports little, so that commands start at once."""

import json
import shutil
import socket
from collections.abc import Iterator
from pathlib import Path

from ntm.operator import protocol
from ntm.operator.protocol import Message

_ANSWER_S = 3


class OperatorError(Exception):
    pass


class Connection:
    def __init__(self, path: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(_ANSWER_S)
        self._buffer = b""
        try:
            self.socket.connect(str(path))
        except OSError:
            self.socket.close()
            raise

    def send(self, **message: object) -> None:
        try:
            self.socket.sendall(protocol.encode({"v": protocol.VERSION, **message}))
        except BrokenPipeError:  # which callers would take for the end of their own output
            raise ConnectionResetError from None

    def receive(self) -> list[Message]:
        """Reads once, and returns the messages that are now complete."""
        data = self.socket.recv(1 << 20)
        if not data:
            raise ConnectionResetError
        *lines, self._buffer = (self._buffer + data).split(b"\n")
        messages: list[Message] = [json.loads(line) for line in lines]
        for message in messages:
            if "error" in message:
                raise OperatorError(message["error"])
        return messages

    def ask(self, **message: object) -> Message:
        with self.socket:
            self.send(**message)
            while not (answers := self.receive()):
                pass
            return answers[0]


def live_sockets(roots: list[Path]) -> Iterator[Path]:
    """Also removes what servers that were killed have left."""
    for root in filter(protocol.is_private, roots):
        for path in sorted(root.glob(f"*/{protocol.SOCKET_NAME}")):
            try:
                Connection(path).socket.close()
            except ConnectionRefusedError:
                shutil.rmtree(path.parent, ignore_errors=True)
            except BlockingIOError:
                yield path  # a stopped server, whose queue is full
            except OSError:
                continue
            else:
                yield path


def list_sessions() -> tuple[list[Message], list[str]]:
    """The live sessions of all this user's servers, and what went wrong with any server."""
    sessions, problems = [], []
    for path in live_sockets(protocol.roots()):
        try:
            sessions += [{**session, "socket": str(path)} for session in Connection(path).ask(op="list")["sessions"]]
        except (TimeoutError, BlockingIOError):
            problems.append(f"The server at {path} does not answer. Is it stopped?")
        except OperatorError as error:
            problems.append(f"{path}: {error}")
        except OSError:
            continue  # it has just exited
    return sessions, problems


def matching(sessions: list[Message], prefix: str) -> list[Message]:
    exact = [session for session in sessions if session["id"] == prefix]
    return exact or [session for session in sessions if session["id"].lower().startswith(prefix.lower())]
