"""What watchers are sent: text while output only goes on downwards, and frames while a device goes back over it."""

from collections.abc import Callable
from enum import Enum, auto

from ntm.screen.grid import Grid
from ntm.screen.pictures import Drawing, Frame, Picture, Width
from ntm.screen.recent import RecentText
from ntm.screen.rows import BLANK, as_lines, columns_in, joined

_ROWS_OF_CONTEXT = 24  # are repeated above the prompt that follows a picture


class _Form(Enum):
    LINES = auto()
    FRAMES = auto()


class Broadcast:
    def __init__(self, columns: int, rows: int) -> None:
        self._columns, self._rows = columns, rows
        self.watchers: list[Callable[[Drawing], None]] = []
        self._history, self._on_screen = RecentText(), RecentText()
        self._form = _Form.LINES
        self._picture = Picture([BLANK], (0, 0), [])
        self._printed = 0  # rows at the top of the picture that have been sent as finished lines

    def opening(self, lines: int) -> list[Drawing]:
        """Brings a new watcher to the present."""
        drawings: list[Drawing] = [Width(self._columns), self._history.last_lines(lines)]
        if self._form is _Form.FRAMES:
            drawings.append(Frame.between([], self._picture._replace(scrolled=[])))
        return drawings

    def drawer(self) -> Callable[[], Grid]:
        """A function that draws the screen that the text so far has left. It is safe to run in a thread."""
        text, size = self._on_screen.last_lines(self._rows), (self._columns, self._rows)

        def draw() -> Grid:
            grid = Grid(*size)
            grid.feeds_return = True
            grid.feed(text)
            grid.feeds_return = False
            grid.take_scrolled()
            return grid

        return draw

    def resize(self, columns: int, rows: int) -> None:
        self._columns, self._rows = columns, rows
        self._send(Width(columns))

    def add_text(self, text: str) -> None:
        self._history.append(text)
        self._on_screen.append(text)
        self._send(text)

    def begin_pictures(self, picture: Picture) -> None:
        """It shows what the text so far has drawn."""
        self._picture, self._printed = picture, picture.cursor_line.start

    def add_picture(self, picture: Picture) -> None:
        before, self._picture = self._picture, picture
        rows, scrolled = picture.scrolled + picture.rows, len(picture.scrolled)
        pairs = enumerate(zip(before.rows[: self._printed], rows, strict=False))
        intact = next((index for index, (old, new) in pairs if old != new), self._printed)
        line_start = scrolled + picture.cursor_line.start
        only_goes_on = intact == self._printed <= line_start and picture.ends_at_cursor
        if self._form is _Form.LINES and only_goes_on:
            erasure = _moved_up(before.cursor[0] - before.cursor_line.start) + "\x1b[0m\x0f\x1b(B\x1b[J"
            self.add_text(erasure + as_lines(rows[intact:line_start]) + _cursor_line(picture))
            self._printed = line_start - scrolled
            return
        frame = Frame.between(before.rows if self._form is _Form.FRAMES else [], picture)
        frame = frame._replace(history=picture.scrolled[intact:])
        if self._form is _Form.LINES:
            self._history.append(_moved_up(0) + "\x1b[J")
        self._form, self._printed = _Form.FRAMES, max(0, intact - scrolled)
        self._history.append(as_lines(frame.history))
        self._send(frame)

    def end_pictures(self) -> None:
        """The last one becomes lines again."""
        if self._form is _Form.FRAMES:
            picture, self._form, self._on_screen = self._picture, _Form.LINES, RecentText()
            end = picture.cursor_line.start
            start = max(0, min(self._printed, end - _ROWS_OF_CONTEXT))
            self._on_screen.append(as_lines(picture.rows[:start]))
            self.add_text("\r" + as_lines(picture.rows[start:end]) + _cursor_line(picture))

    def _send(self, drawing: Drawing) -> None:
        for watcher in self.watchers:
            watcher(drawing)


def _cursor_line(picture: Picture) -> str:
    line, (row, column) = picture.cursor_line, picture.cursor
    last = picture.rows[line[-1]]
    text = joined(picture.rows[line.start : line.stop]).styled
    if len(line) > 1 and not last.runs:
        text += " \b"  # which makes the row above wrap
    if (row, column) == (line[-1], columns_in(last.text)):
        return text
    return f"{text}{_moved_up(line[-1] - row)}\x1b[{column + 1}G"


def _moved_up(rows: int) -> str:
    return f"\r\x1b[{rows}A" if rows else "\r"
