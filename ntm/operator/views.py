"""The two ways to fill a watcher's window. Each returns text for it, and leaves its last row to the status.

They set no mode and no scroll region, so even a killed watcher leaves the terminal usable.
"""

from typing import NamedTuple

from ntm.operator.viewport import Viewport
from ntm.screen.pictures import Frame
from ntm.screen.rows import BLANK, Row, columns_in, last_used, width_of

# From the second column, since tmux copies a screen that is erased from its corner into the history.
_ERASE_FROM_ROW = "\r\x1b[2K\x1b[C\x1b[J\r"
_HOME = "\x1b[H"


class Window(NamedTuple):
    columns: int
    rows: int


class LinesView:
    """Lines scroll into the terminal's own history, and the unfinished line follows them."""

    def __init__(self) -> None:
        self._before_cursor = ""

    def draw(self, lines: str, tail: Row, cursor: int, window: Window) -> str:
        columns = window.columns
        room = max(1, window.rows - 2) * (columns // 2)  # what has scrolled off the screen could not be erased
        start = max(0, cursor - room + 1)
        tail = Row((*tail.runs, (" " * (cursor - columns_in(tail.text)), ""))).clipped(start, start + room)
        erasure, self._before_cursor = self.erase(window), tail.clipped(0, cursor - start).text
        (row, column), (last_row, _) = _place(self._before_cursor, columns), _place(tail.text, columns)
        # The blank makes a full row wrap, and the line feed keeps a row free for the status.
        return f"{erasure}{lines}{tail.styled} \r\n\x1b[{last_row + 1 - row}A\x1b[{column + 1}G"

    def erase(self, window: Window) -> str:
        """From the start of the unfinished line, which the terminal has wrapped anew if it was resized."""
        row, _ = _place(self._before_cursor, window.columns)
        return f"\x1b[{row}A{_ERASE_FROM_ROW}" if row else _ERASE_FROM_ROW


class ScreenView:
    """The device's screen, drawn in place."""

    def __init__(self) -> None:
        self._viewport = Viewport()
        self._drawn: list[Row] = []
        self._window: Window | None = None

    def take(self, frame: Frame) -> None:
        self._viewport.take(frame)

    def forget(self) -> None:
        """Something else may have drawn in the window."""
        self._window = None

    def draw(self, lines: str, window: Window) -> str:
        """The lines go straight into the history."""
        parts, height = [], max(1, window.rows - 1)
        if lines or window != self._window:
            parts.append(self.erase(window) + (lines + scroll_away(window) if lines else ""))
            self._drawn, self._window = [BLANK] * height, window
        rows, (row, column) = self._viewport.view(window.columns, height)
        for index, (old, new) in enumerate(zip(self._drawn, rows, strict=True)):
            if old != new:
                rest = "\x1b[K" if columns_in(new.text) < window.columns else ""
                parts.append(f"\x1b[{index + 1}H{new.styled}{rest}")
        self._drawn = rows
        return "".join(parts) + f"\x1b[{row + 1};{column + 1}H"

    def erase(self, _: Window) -> str:
        return _HOME + _ERASE_FROM_ROW

    def leave(self) -> str:
        """The picture stays, with the cursor below it."""
        return f"\x1b[{last_used(self._drawn) + 2}H{_ERASE_FROM_ROW}"


def scroll_away(window: Window) -> str:
    """Moves all above the cursor into the history."""
    return "\n" * (window.rows - 1) + _HOME


def _place(text: str, columns: int) -> tuple[int, int]:
    """The row and column of the character that would follow the text."""
    if text.isascii():
        return divmod(len(text), columns)
    row = column = 0
    for width in map(width_of, text):
        row, column = (row + 1, width) if column + width > columns else (row, column + width)
    return (row + 1, 0) if column == columns else (row, column)
