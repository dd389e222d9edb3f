"""`ntm attach`: shows a session live, and passes the operator's keys on once they take the keyboard."""

import codecs
import contextlib
import os
import re
import select
import signal
import socket
import sys
import termios
import tty
from collections.abc import Iterator
from pathlib import Path

from ntm.operator.client import Connection
from ntm.operator.display import PlainDisplay, TerminalDisplay, window_size
from ntm.operator.protocol import Message

DETACH, TAKE = "\x1d", "\x14"
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


def attach(session: Message, *, take: bool = False) -> str:
    """Returns why it ended. With `take`, it starts with the keyboard taken, if there is a terminal to type in."""
    connection = Connection(Path(session["socket"]))
    connection.send(op="attach", id=session["id"])
    connection.send(op="draw" if sys.stdout.isatty() else "print")
    connection.socket.settimeout(None)
    display = TerminalDisplay(session) if sys.stdout.isatty() else PlainDisplay()
    has_keys = sys.stdout.isatty() and sys.stdin.isatty()
    with connection.socket, _raw_input() if has_keys else contextlib.nullcontext():
        try:
            attachment = _Attachment(connection, display)
            if take and has_keys:
                attachment.toggle_keyboard()
            return attachment.run(has_keys)
        except ConnectionResetError:
            return "the server has exited"
        finally:
            with contextlib.suppress(OSError):
                display.close()


@contextlib.contextmanager
def _raw_input() -> Iterator[None]:
    saved = termios.tcgetattr(0)
    try:
        tty.setraw(0)
        yield
    finally:
        with contextlib.suppress(termios.error):  # the terminal itself may be gone
            termios.tcsetattr(0, termios.TCSAFLUSH, saved)


def _room() -> tuple[int, int]:
    """The window, less the status row."""
    columns, rows = window_size()
    return columns, rows - 1


class _Attachment:
    def __init__(self, connection: Connection, display: TerminalDisplay | PlainDisplay) -> None:
        self._connection, self._display = connection, display
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        self._wants_keyboard = False

    def run(self, has_keys: bool) -> str:
        signals, wakeup = socket.socketpair()
        wakeup.setblocking(False)
        signal.set_wakeup_fd(wakeup.fileno())
        if isinstance(self._display, TerminalDisplay):
            for number in (*_ENDING_SIGNALS, signal.SIGWINCH, signal.SIGCONT):
                signal.signal(number, lambda *_: None)
        else:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # nothing to restore, and a full pipe must not delay it
        sources = [self._connection.socket.fileno(), signals.fileno(), *([0] if has_keys else [])]
        while True:
            readable = select.select(sources, [], [])[0]
            if signals.fileno() in readable:
                received = set(signals.recv(64))
                if received & set(_ENDING_SIGNALS):
                    return "detached"
                if signal.SIGCONT in received and has_keys:
                    tty.setraw(0, termios.TCSANOW)  # the shell put its own modes back while this was stopped
                self._follow_window()
            if 0 in readable and not self._pass_keys(os.read(0, 4096)):
                return "detached"
            if sources[0] in readable:
                for update in self._connection.receive():
                    self._display.show(update)
                    self._wants_keyboard = update.get("holding", self._wants_keyboard)
                    if update.get("closed"):
                        return f"the session has closed: {update['closed']}"

    def toggle_keyboard(self) -> None:
        self._wants_keyboard = not self._wants_keyboard
        if self._wants_keyboard:
            self._connection.send(op="take", size=_room())
        else:
            self._connection.send(op="give")

    def _follow_window(self) -> None:
        if isinstance(self._display, TerminalDisplay):
            self._display.redraw()
            if self._wants_keyboard:
                self._connection.send(op="resize", size=_room())

    def _pass_keys(self, data: bytes) -> bool:
        """Returns whether to stay."""
        if isinstance(self._display, TerminalDisplay):
            self._display.drop_notice()
        for part in filter(None, re.split(f"([{DETACH}{TAKE}])", self._decode(data))):
            if part == DETACH or (part == "\x03" and not self._wants_keyboard):
                return False
            if part == TAKE:
                self.toggle_keyboard()
            elif self._wants_keyboard:
                self._connection.send(op="type", text=part)
            else:
                self._display.show({"ignored_keys": True})
        return bool(data)
