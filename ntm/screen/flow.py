"""Turns replayed text into styled lines that a window of any width can wrap for itself."""

from ntm.screen.grid import Grid
from ntm.screen.renderer import MAX_LINE, as_plain_lines, without_deception
from ntm.screen.rows import Row, as_lines, columns_in, joined, last_used


class Flow:
    def __init__(self, columns: int) -> None:
        """`columns` are the device's. The grid holds only the unfinished line."""
        self._grid = Grid(columns, MAX_LINE // columns + 1)
        self._grid.feeds_return = True

    def feed(self, text: str) -> str:
        """Returns the lines that it finished, with no sequences but ntm's own for their styles."""
        start, end = text.find("\n") + 1, text.rfind("\n") + 1
        finished, between = self._draw(text[:start]), text[start:end]
        if self._is_clean and "\x1b" not in between and (plain := as_plain_lines(without_deception(between))):
            return finished + plain.replace("\n", "\r\n") + self._draw(text[end:])
        return finished + self._draw(text[start:])

    def unfinished(self) -> tuple[Row, int]:
        """The line, and the cursor's column in it."""
        grid = self._grid
        rows = [cells.as_row() for cells in grid.rows]
        before_cursor = sum(columns_in(row.text) for row in rows[: grid.cursor.row]) + grid.cursor.column
        return joined(rows[: last_used(rows) + 1]), before_cursor

    def clear(self) -> None:
        self._grid.feed("\x1bc")

    def with_columns(self, columns: int) -> "Flow":
        line, cursor = self.unfinished()
        flow = Flow(columns)
        flow.feed(f"{line.styled}\x1b[{cursor // columns + 1};{cursor % columns + 1}H")
        return flow

    @property
    def _is_clean(self) -> bool:
        cursor = self._grid.cursor
        return not (cursor.style or cursor.is_drawing_lines or any(self._grid.rows))

    def _draw(self, text: str) -> str:
        self._grid.feed(text)
        self._grid.scroll_to_cursor_line()
        return as_lines(cells.as_row() for cells in self._grid.take_scrolled())
