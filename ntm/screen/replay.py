"""The device's own bytes, less its secrets: what transcripts record, watchers draw and `screen` shows.

A piece of output passes as it came when masking found nothing in it. Any other piece is replaced by a
repaint of the masked lines or picture, so a secret cannot survive in bytes that were overwritten or split.
"""

from collections.abc import Callable

from ntm.screen.broadcast import Broadcast
from ntm.screen.grid import Grid
from ntm.screen.pictures import Picture, painted
from ntm.screen.renderer import COLOUR, CONTROL_STRING

# Back to the main screen, with no scroll region, mode, style or line drawing, and nothing on it.
_RESET = "\x1b[?1049l\x1b[r\x1b[?6l\x1b[4l\x1b[?7h\x1b[0m\x0f\x1b(B\x1b[H\x1b[J"
_MAX_COLOURED = 1 << 15


class Replay:
    def __init__(self, columns: int, rows: int, listener: Callable[[str], None]) -> None:
        """The `listener` gets text for a terminal of the device's size."""
        self._columns, self._listener = columns, listener
        self.broadcast = Broadcast(columns, rows)
        self._painted = ""
        self._picture: Picture | None = None
        self._texts: list[str] = []  # of the picture's rows
        self._is_painting_pictures = False
        self.is_faithful = True  # the last line, or the picture, stands as the device wrote it

    def resize(self, columns: int, rows: int) -> None:
        self._columns = columns
        self.broadcast.resize(columns, rows)
        self._is_painting_pictures = False  # terminals differ in what they keep, so the next is painted whole

    def pass_on(self, text: str, line: str) -> None:
        self._painted = line
        self._append(_without_strings(text))

    def repaint(self, lines: str, line: str, cursor_back: int, *, is_faithful: bool, original: str = "") -> None:
        """Lines that masking has not changed keep the colours that they have in the `original`."""
        text = lines + line
        if text.startswith(self._painted) and not self.is_faithful:
            text = text[len(self._painted) :]
        else:
            rows_up = max(0, len(self._painted) - 1) // self._columns
            text = "\r\x1b[0m\x1b[K" + "\x1b[A\x1b[K" * rows_up + _coloured(text, original)
        self._painted, self.is_faithful = line, is_faithful
        self._append(text.replace("\n", "\r\n") + "\b" * cursor_back)

    def begin_pictures(self) -> Grid:
        """Returns the screen as it stands. Until `end_pictures`, only `show` draws."""
        grid = self.broadcast.drawer()()
        self._picture = Picture([cells.as_row() for cells in grid.rows], (grid.cursor.row, grid.cursor.column), [])
        self._is_painting_pictures = False
        self.broadcast.begin_pictures(self._picture)
        return grid

    def show(self, picture: Picture, texts: list[str], original: str | None) -> None:
        """`texts` are its rows for a reader. The `original` drew it, and is None if that may hold a secret."""
        before, self._picture, self._texts = self._picture, picture, texts
        if original is not None and self.is_faithful:
            self._listener(_without_strings(original))
        elif before and self._is_painting_pictures:
            self._listener(painted(before.rows, picture) if picture != before else "")
        else:
            self.is_faithful, self._is_painting_pictures = False, True
            self._listener(_RESET + painted([], picture))
        if picture != before or picture.scrolled:
            self.broadcast.add_picture(picture)

    def end_pictures(self, line: str, *, is_faithful: bool) -> None:
        self._picture, self._painted, self.is_faithful = None, line, is_faithful
        self.broadcast.end_pictures()

    def snapshot(self) -> Callable[[], str]:
        """A function that gives the screen as it is now. It is slow, and safe to run in a thread."""
        if self._picture:
            texts = self._texts
            return lambda: _as_text(texts)
        draw = self.broadcast.drawer()
        return lambda: _as_text([cells.text for cells in draw().rows])

    def _append(self, text: str) -> None:
        if text:
            self._listener(text)
            self.broadcast.add_text(text)


def _without_strings(text: str) -> str:
    return CONTROL_STRING.sub("", text) if "\x1b" in text else text


def _as_text(rows: list[str]) -> str:
    return "\n".join(row.rstrip() for row in rows).strip("\n")


def _coloured(text: str, original: str) -> str:
    if "\x1b" not in original or len(original) > _MAX_COLOURED:
        return text
    # grep erases after each change of colour.
    originals = [line.strip("\r").replace("m\x1b[K", "m") for line in original.split("\n") if "\x1b" in line]
    by_text = {COLOUR.sub("", line): f"{line}\x1b[0m" for line in originals}
    return "\n".join(by_text.get(line, line) for line in text.split("\n"))
