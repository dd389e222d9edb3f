"""The device's own bytes, less its secrets: what transcripts record and `screen` shows.

A piece of output passes as it came when masking found nothing in it. Any other piece is replaced by a
repaint of the masked lines, so a secret cannot survive in bytes that were overwritten or split.
"""

from collections import deque
from collections.abc import Callable
from functools import partial

from ntm.screen.renderer import CONTROL_STRING

_KEPT = 96_000  # several full screens, with their control sequences


class Replay:
    def __init__(self, columns: int, rows: int, listener: Callable[[str], None]) -> None:
        self._columns, self._rows, self._listener = columns, rows, listener
        self._recent: deque[str] = deque()
        self._size = 0
        self._painted = ""
        self.is_faithful = True  # the last line stands as the device wrote it

    def pass_on(self, text: str, line: str) -> None:
        self._painted = line
        self._append(CONTROL_STRING.sub("", text) if "\x1b" in text else text)

    def repaint(self, lines: str, line: str, cursor_back: int, *, is_faithful: bool) -> None:
        text = lines + line
        if text.startswith(self._painted) and not self.is_faithful:
            text = text[len(self._painted) :]
        else:
            rows_up = max(0, len(self._painted) - 1) // self._columns
            text = "\r\x1b[K" + "\x1b[A\x1b[K" * rows_up + text
        self._painted, self.is_faithful = line, is_faithful
        self._append(text.replace("\n", "\r\n") + "\b" * cursor_back)

    def snapshot(self) -> Callable[[], str]:
        """A function that draws the screen as it is now. It is slow, and safe to run in a thread."""
        return partial(_draw, "".join(self._recent), self._columns, self._rows)

    def _append(self, text: str) -> None:
        if not text:
            return
        self._listener(text)
        if len(text) > _KEPT:
            text = text[text.find("\n", -_KEPT) + 1 :][-_KEPT:]
        if self._recent and len(self._recent[-1]) < 2048:
            self._recent[-1] += text
        else:
            self._recent.append(text)
        self._size += len(text)
        while self._size - len(self._recent[0]) > _KEPT:
            self._size -= len(self._recent.popleft())


def _draw(text: str, columns: int, rows: int) -> str:
    import pyte  # slow to import, and seldom needed

    screen = pyte.Screen(columns, rows)
    screen.set_mode(pyte.modes.LNM)
    stream = pyte.Stream(screen)
    for line in text.splitlines(keepends=True):
        try:
            stream.feed(line)
        except (TypeError, ValueError, LookupError):  # pyte's handlers trust their arguments
            stream = pyte.Stream(screen)
    drawn = ("".join(screen.buffer[row][column].data for column in range(columns)) for row in range(rows))
    return "\n".join(row.rstrip() for row in drawn).strip("\n")
