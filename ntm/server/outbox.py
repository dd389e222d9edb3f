"""Knows which replies a client has not taken from its pipe or socket."""

import fcntl
import os
import socket
import stat
import termios
from collections.abc import Callable

OnLost = Callable[[], None]


class Outbox:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._socket = socket.socket(fileno=descriptor) if stat.S_ISSOCK(os.fstat(descriptor).st_mode) else None
        self._next: list[OnLost] = []  # of replies that are about to be written
        self._untaken: list[OnLost] = []
        self._has_dropped = False

    def add(self, on_lost: OnLost) -> None:
        self._next.append(on_lost)

    def note_writing(self, *, is_behind: bool) -> None:
        """Before each message, so that one which nobody takes says nothing of an earlier reply."""
        if not is_behind:
            self._forget_taken()
        self._untaken += self._next
        self._next.clear()

    def note_dropped(self) -> None:
        self._has_dropped = True

    def close(self) -> None:
        self._forget_taken()
        if self._socket:
            self._socket.detach()  # the descriptor is the caller's
        for on_lost in reversed([*self._untaken, *self._next]):
            on_lost()

    def _forget_taken(self) -> None:
        if self._untaken and not (self._holds_bytes() or self._has_dropped_bytes()):
            self._untaken.clear()

    def _holds_bytes(self) -> bool:
        try:
            return any(fcntl.ioctl(self._descriptor, termios.TIOCOUTQ if self._socket else termios.FIONREAD, bytes(4)))
        except OSError:  # not every system tells
            return False

    def _has_dropped_bytes(self) -> bool:
        """Closing a socket drops what was unread, and leaves an error at the other end that can be read once."""
        if self._socket and self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            self._has_dropped = True
        return self._has_dropped
