"""The device's side of the console relay: Telnet negotiation, or none on a raw port. No I/O."""

import re

IAC, SE, BREAK, SB, WILL, WONT, DO, DONT = 255, 240, 243, 250, 251, 252, 253, 254
BINARY, ECHO, SUPPRESS_GO_AHEAD, TERMINAL_TYPE, WINDOW_SIZE = 0, 1, 3, 24, 31
_WE_WILL = (BINARY, SUPPRESS_GO_AHEAD, TERMINAL_TYPE, WINDOW_SIZE)
_THEY_MAY = (BINARY, ECHO, SUPPRESS_GO_AHEAD)

_SUBNEGOTIATION = rb"\xff\xfa(?>(?:[^\xff]|\xff\xff){0,512})"
# Before a byte that is no command, IAC stands alone: a proxy has dropped the urgent byte after it.
_COMMAND = re.compile(
    rb"\xff[\xfb-\xfe].|" + _SUBNEGOTIATION + rb"\xff\xf0|\xff[\xec-\xf9\xff]|\xff(?=[\x00-\xeb])", re.DOTALL
)
_UNFINISHED = re.compile(rb"(?:\xff[\xfb-\xfe]?|" + _SUBNEGOTIATION + rb"\xff?)\Z")
# On a port of unknown kind, only the options that servers open with count: 0xFF is also a letter, and noise.
_OPENING = re.compile(rb"\xff[\xfb-\xfe][\x00\x01\x03\x18\x1f\x22]")
_OPENING_WINDOW = 1024
_LINE_ENDS = {"cr": b"\r", "lf": b"\n", "crlf": b"\r\n", "crnul": b"\r\0"}


def escaped(data: bytes) -> bytes:
    return data.replace(b"\xff", b"\xff\xff")


class TelnetPeer:
    def __init__(self, speaks_telnet: bool, columns: int, rows: int) -> None:
        self.speaks_telnet = speaks_telnet
        self._is_console = not speaks_telnet
        self.line_end: str | None = None  # the wish of the device's family
        self._size = (columns, rows)
        self._unfinished = b""
        self._received = 0
        self._ours: set[int] = set()
        self._theirs: set[int] = set()

    def receive(self, data: bytes) -> tuple[bytes, bytes]:
        """Returns the text in the data, and the answers to send back."""
        data, self._unfinished = self._unfinished + data, b""
        if not self.speaks_telnet:
            opening = self._received < _OPENING_WINDOW
            if not self._received and data in (b"\xff", b"\xff\xfb", b"\xff\xfd"):
                self._unfinished = data
                return b"", b""
            self.speaks_telnet = opening and bool(_OPENING.search(data, 0, _OPENING_WINDOW))
            self._received += len(data)
        if not self.speaks_telnet or IAC not in data:
            return data, b""
        text, answers, done = [], [], 0
        while (start := data.find(IAC, done)) >= 0:
            text.append(data[done:start])
            if command := _COMMAND.match(data, start):
                done = command.end()
                if command[0] == b"\xff\xff":
                    text.append(b"\xff")
                elif len(command[0]) > 2:
                    answers.append(self._answer(command[0]))
            elif _UNFINISHED.match(data, start):
                self._unfinished, done = data[start:], len(data)
            else:
                done = start + 2  # a subnegotiation without an end
        return b"".join(text) + data[done:], b"".join(answers)

    def encode(self, data: bytes) -> bytes:
        if not self.speaks_telnet:
            return data
        return escaped(data).replace(b"\r", _LINE_ENDS[self.line_end or self._usual_line_end()])

    def resize(self, columns: int, rows: int) -> bytes:
        """Returns what to send. That is nothing unless the device has asked for sizes, or it would be typed there."""
        is_new, self._size = self._size != (columns, rows), (columns, rows)
        return self._size_report() if is_new and WINDOW_SIZE in self._ours else b""

    def _usual_line_end(self) -> str:
        """As plain telnet has it. A server that does not suppress go-aheads reads whole lines."""
        reads_lines = SUPPRESS_GO_AHEAD not in self._theirs
        if BINARY in self._ours:  # a console server passes this on as it is, to a line that expects CR
            return "lf" if reads_lines and not self._is_console else "cr"
        return "crlf" if reads_lines else "crnul"

    def _answer(self, command: bytes) -> bytes:
        verb = command[1]
        if verb == SB and command[2:4] == bytes([TERMINAL_TYPE, 1]):
            return bytes([IAC, SB, TERMINAL_TYPE, 0, *b"VT100", IAC, SE])
        if verb not in (WILL, WONT, DO, DONT):
            return b""
        option, about_us = command[2], verb in (DO, DONT)
        enabled, yes, no = (self._ours, WILL, WONT) if about_us else (self._theirs, DO, DONT)
        wanted = verb in (DO, WILL)
        if wanted == (option in enabled):
            return b""  # confirming the present state would start a loop
        if not wanted or option not in (_WE_WILL if about_us else _THEY_MAY):
            enabled.discard(option)
            return bytes([IAC, no, option])
        enabled.add(option)
        return bytes([IAC, yes, option]) + (self._size_report() if option == WINDOW_SIZE else b"")

    def _size_report(self) -> bytes:
        return bytes([IAC, SB, WINDOW_SIZE, *escaped(b"".join(part.to_bytes(2) for part in self._size)), IAC, SE])


class LostSynch:
    """A server answers an interrupt with IAC DM, one byte of it urgent. Proxies and jump hosts drop that byte."""

    _INTERRUPTS = re.compile(rb"[\x03\x0f\x1a\x1c]")
    _DATA_MARK = b"\xf2"

    def __init__(self, *, is_utf_8: bool) -> None:
        self._is_utf_8, self._is_due = is_utf_8, False

    def note_input(self, data: bytes) -> None:
        if data:
            self._is_due = bool(self._INTERRUPTS.search(data))

    def without_mark(self, text: bytes) -> bytes:
        """DM starts no character that UTF-8 has in use. Elsewhere it may be a letter, unless it comes first."""
        if not (self._is_due and text):
            return text
        before, mark, after = text.partition(self._DATA_MARK)
        self._is_due = self._is_utf_8 and not mark
        return before + after if self._is_utf_8 or not before else text
