"""Shows a watched session, as plain text for a pipe or drawn in a terminal."""

import os
import re
import sys

from ntm.operator.drawings import decoded
from ntm.operator.protocol import Message
from ntm.operator.status_row import notice_row, status_row
from ntm.operator.views import LinesView, ScreenView, Window, scroll_away
from ntm.screen.flow import Flow
from ntm.screen.pictures import Frame, Width
from ntm.screen.rows import Row, as_lines

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_USUAL_WINDOW = Window(80, 24)


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def _new_lines(update: Message) -> str:
    missed = update.get("missed")
    note = f"[ntm: this watcher fell behind, and missed lines {missed[0]}-{missed[1]}]\n" if missed else ""
    notice = f"[ntm: {update['notice']}]\n" if "notice" in update else ""
    return printable(note + notice + update.get("lines", ""))


def write_out(text: str) -> None:
    sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))
    sys.stdout.buffer.flush()


class PlainDisplay:
    """For a pipe: text only, and nothing is ever taken back."""

    def __init__(self) -> None:
        self._written = ""  # of the unfinished line

    def show(self, update: Message) -> None:
        lines = _new_lines(update)
        # A marker or a half-typed line will be erased, so only what lasts is written early.
        tail = (
            printable(update.get("tail", "")).rstrip()
            if update.get("state") in ("prompt", "question", "secret", "quiet")
            else ""
        )
        text = lines + tail
        if text.startswith(self._written):
            write_out(text[len(self._written) :])
        elif lines:
            write_out(f"\n{text}")
        else:
            return
        self._written = tail

    def close(self) -> None:
        if self._written:
            write_out("\n")


class TerminalDisplay:
    """It writes only what ntm's own grids hold, so no sequence of a device's reaches the terminal."""

    def __init__(self, session: Message) -> None:
        self._session = session | {"route": printable(session["route"])}
        self._state, self._keyboard = session["state"], "model"
        self._flow = Flow(_USUAL_WINDOW.columns)
        self._view: LinesView | ScreenView = LinesView()
        self._notice = ""  # a picture leaves it no place but the status row

    def show(self, update: Message) -> None:
        window, keyboard = window_size(), update.get("keyboard", self._keyboard)
        if keyboard != self._keyboard:
            self._notice = ""
        self._state, self._keyboard = update.get("state", self._state), keyboard
        self._notice = printable(update.get("notice", self._notice))
        parts, lines = [], _new_lines(update).replace("\n", "\r\n")
        for drawing in map(decoded, update.get("drawings", ())):
            if isinstance(drawing, Width):
                self._flow = self._flow.with_columns(drawing.columns)
            elif isinstance(drawing, Frame):
                if isinstance(self._view, LinesView):
                    parts.append(self._view.erase(window) + lines + scroll_away(window))
                    self._view, lines, self._notice = ScreenView(), "", ""
                    self._flow.clear()
                self._view.take(drawing)
                lines += as_lines(drawing.history)
            else:
                if isinstance(self._view, ScreenView):
                    parts.append(self._view.erase(window))
                    self._view = LinesView()
                lines += self._flow.feed(drawing)
        if isinstance(self._view, ScreenView):
            parts.append(self._view.draw(lines, window))
        else:
            parts.append(self._view.draw(lines, *self._flow.unfinished(), window))
        status = self._status(window.columns - 1, ignored_keys=update.get("ignored_keys", False))
        write_out(f"{''.join(parts)}\x1b7\x1b[{window.rows}H{status.styled}\x1b8")

    def redraw(self) -> None:
        if isinstance(self._view, ScreenView):
            self._view.forget()
        self.show({})

    def drop_notice(self) -> None:
        self._notice = ""

    def close(self) -> None:
        if isinstance(self._view, ScreenView):
            write_out(f"\x1b[0m{self._view.leave()}")
        else:
            tail = self._flow.unfinished()[0].styled
            write_out(f"\x1b[0m{self._view.erase(window_size())}" + (f"{tail}\r\n" if tail else ""))

    def _status(self, width: int, *, ignored_keys: bool) -> Row:
        if self._notice and isinstance(self._view, ScreenView):
            return notice_row(self._notice, width)
        return status_row(self._session, self._state, self._keyboard, width, ignored_keys=ignored_keys)


def window_size() -> Window:
    columns, rows = os.get_terminal_size(sys.stdout.fileno())
    return Window(max(2, columns or _USUAL_WINDOW.columns), rows or _USUAL_WINDOW.rows)
