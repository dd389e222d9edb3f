"""Which part of the device's screen a smaller window shows."""

from ntm.screen.pictures import Frame
from ntm.screen.rows import BLANK, Row, columns_in, last_used

_TRICKLE_ROWS = 3


class Viewport:
    """It follows the cursor. But a program that draws from the top down leaves its cursor wherever it has got to,
    and most keep a row for prompts at the foot. Such a row is shown last in the window, and the view stays."""

    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._cursor = (0, 0)
        self._top = self._left = 0
        self._is_drawing_down = False

    def take(self, frame: Frame) -> None:
        old_row, old_foot = self._cursor[0], self._foot
        self._rows, self._cursor = frame.applied_to(self._rows), frame.cursor
        row, changed = frame.cursor[0], [index for index, _ in frame.changes]
        has_grown = bool(changed) and old_foot <= changed[0] and 0 < self._foot - old_foot <= _TRICKLE_ROWS
        are_lines_of_output = row == self._foot and (frame.scrolled or has_grown)
        # A program that draws the same text again leaves its cursor further down, with no change.
        is_cursor_placed = row < max(1, changed[-1]) if changed else row < old_row
        if are_lines_of_output:
            self._top, self._is_drawing_down = len(self._rows), False
        elif is_cursor_placed:
            self._is_drawing_down = False
        elif changed[:1] == [0]:
            self._top, self._is_drawing_down = 0, True
        elif row < old_row:
            self._is_drawing_down = False

    def view(self, columns: int, height: int) -> tuple[list[Row], tuple[int, int]]:
        """The rows for a window of this size, and the cursor's place among them."""
        (row, column), foot = self._cursor, self._foot
        is_followed = row < foot and not self._is_drawing_down
        footer = foot if is_followed and foot == len(self._rows) - 1 and height > 1 else row
        self._top = max(0, min(self._top, row, foot + 1 - height))
        if is_followed:
            self._top = max(self._top, row + (1 if footer == row else 2) - height)
        shown = list(range(self._top, min(self._top + height, len(self._rows))))
        if footer not in shown:
            shown[-1] = footer
        left = self._left_for(column, columns) if is_followed or self._is_after_text else 0
        self._left = left if is_followed else 0
        lefts = [left if index == row else self._left for index in shown]
        rows = [self._rows[index].clipped(start, start + columns) for index, start in zip(shown, lefts, strict=True)]
        return rows + [BLANK] * (height - len(rows)), (shown.index(row), min(column - left, columns - 1))

    @property
    def _foot(self) -> int:
        return max(last_used(self._rows), self._cursor[0])

    @property
    def _is_after_text(self) -> bool:
        row, column = self._cursor
        return bool(self._rows[row].clipped(column - 2, column).text.strip())

    def _left_for(self, column: int, columns: int) -> int:
        has_just_filled_row = column == columns >= columns_in(self._rows[self._cursor[0]].text)
        if column < columns or has_just_filled_row:
            return 0
        return self._left if self._left <= column < self._left + columns else column - columns // 2
