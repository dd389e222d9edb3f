"""A terminal's screen: what a VT100 does, and what programs expect of xterm whatever they are told.

It only draws. A sequence that would ask, set or reach anything else is dropped.
"""

from dataclasses import dataclass, replace

from ntm.screen.cells import SECOND_HALF, Cells, cells_of
from ntm.screen.renderer import TOKEN, without_deception
from ntm.screen.rows import line_start, width_of
from ntm.screen.styles import background_of, restyled

_LINE_DRAWING = str.maketrans("`abcdefghijklmnopqrstuvwxyz{|}~_+,-.0", "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£· →←↑↓▮")
_SHIFTS = {"\x0f": 0, "\x0e": 1}
_TAB = 8
_INSERT, _ORIGIN, _AUTOWRAP = 4, 6, 7
_OTHER_SCREEN, _OTHER_SCREEN_AND_CURSOR = (47, 1047, 1049), 1049


@dataclass(slots=True)
class Cursor:
    row: int = 0
    column: int = 0  # past the last one when a row has just been filled
    style: str = ""
    draws_lines: tuple[bool, bool] = (False, True)  # in each of the two character sets
    character_set: int = 0
    is_in_region: bool = False  # rows count from the top of the scroll region

    @property
    def is_drawing_lines(self) -> bool:
        return self.draws_lines[self.character_set]


class Grid:
    def __init__(self, columns: int, rows: int) -> None:
        self.columns = columns
        self.rows = [Cells() for _ in range(rows)]
        self.cursor, self._saved = Cursor(), Cursor()
        self.feeds_return = False  # LF also returns the carriage, as it does in lines of output
        self.has_just_written = False
        self._scrolled: list[Cells] = []
        self._main_screen: list[Cells] | None = None  # while the other one shows
        self._region = range(rows)
        self._wraps, self._inserts = True, False
        self._last_character = ""

    @property
    def is_on_other_screen(self) -> bool:
        return self._main_screen is not None

    @property
    def line_start(self) -> int:
        """The first row of the cursor's line."""
        return line_start([cells.wraps for cells in self.rows[: self.cursor.row]], self.cursor.row)

    def feed(self, text: str) -> None:
        """The text must not end inside a sequence."""
        for token in TOKEN.finditer(without_deception(text)):
            kind, content = token.lastgroup, token.group()
            if kind == "text":
                self._write(content)
            elif kind == "action":
                self._control_sequence(token["action"], token["arguments"], content[-2])
            elif kind == "escape":
                self._escape(token["escape"])
            elif kind == "backspaces":
                self._go_to(self.cursor.row, self.cursor.column - len(content))
            else:
                self._control(content)

    def take_scrolled(self) -> list[Cells]:
        """The rows that have left at the top."""
        scrolled, self._scrolled = self._scrolled, []
        return scrolled

    def scroll_to_cursor_line(self) -> None:
        count = self.line_start
        self._scroll_up(range(len(self.rows)), count)
        self.cursor.row -= count

    def resize(self, columns: int, rows: int) -> None:
        """The cursor's row stays on the screen. Rows are cut, since a program that cares draws them again."""
        if self._main_screen is not None:
            self._main_screen = _fitted(self._main_screen[max(0, self._saved.row + 1 - rows) :], columns, rows)
        excess = max(0, self.cursor.row + 1 - rows)
        self._scroll_up(range(len(self.rows)), excess)
        self.rows, self._region = _fitted(self.rows, columns, rows), range(rows)
        if columns != self.columns:
            for cells in self.rows:
                cells.wraps = False
        self.columns = columns
        self._go_to(self.cursor.row - excess, self.cursor.column)

    def _write(self, text: str) -> None:
        first, *after_tabs = text.split("\t")
        self._write_cells(first)
        for part in after_tabs:
            self._tab(1)
            self._write_cells(part)

    def _write_cells(self, text: str) -> None:
        if not text:
            return
        cursor = self.cursor
        self._last_character, self.has_just_written = text[-1], True
        if cursor.is_drawing_lines:
            text = text.translate(_LINE_DRAWING)
        cells = text if text.isascii() else self._without_leading_marks(cells_of(text))
        done = 0
        while done < len(cells):
            end = min(len(cells), done + self.columns - cursor.column)
            if end < len(cells) and cells[end] == SECOND_HALF:
                end -= 1
            if end > done:
                row = self.rows[cursor.row]
                if self._inserts:
                    self._insert_blanks(end - done)
                row.put(cursor.column, cells[done:end], cursor.style)
                cursor.column, done = cursor.column + end - done, end
            elif self._wraps:
                self.rows[cursor.row].wraps, cursor.column = True, 0
                self._line_feed()
            else:  # each further character replaces the last
                done = len(cells) - (2 if cells[-1] == SECOND_HALF else 1)
                cursor.column = self.columns - (len(cells) - done)

    def _without_leading_marks(self, cells: list[str]) -> list[str]:
        if width_of(cells[0][0]):
            return cells
        self.rows[self.cursor.row].add_marks(self.cursor.column - 1, cells[0])
        return cells[1:]

    def _control(self, character: str) -> None:
        if character == "\r":
            self._go_to(self.cursor.row, 0)
        elif character in "\n\x0b\x0c":
            self._line_feed()
            self._go_to(self.cursor.row, 0 if self.feeds_return else self.cursor.column)
        elif character in _SHIFTS:
            self.cursor.character_set = _SHIFTS[character]

    def _escape(self, name: str) -> None:
        cursor = self.cursor
        match name:
            case "7":
                self._saved = replace(cursor)
            case "8":
                self._restore_cursor()
            case "D" | "E":
                self._line_feed()
                self._go_to(cursor.row, 0 if name == "E" else cursor.column)
            case "M" if cursor.row == self._region.start:
                self._scroll_down(self._region, 1)
            case "M":
                self._move_vertically(-1)
            case "c":
                self._show_other_screen(False)
                self.cursor, self._region = Cursor(), range(len(self.rows))
                self._wraps, self._inserts = True, False
                self._erase_rows(self._region)
            case _ if name.startswith("("):
                cursor.draws_lines = (name == "(0", cursor.draws_lines[1])
            case _ if name.startswith(")"):
                cursor.draws_lines = (cursor.draws_lines[0], name == ")0")

    def _control_sequence(self, action: str, arguments: str, before_action: str) -> None:
        is_private = arguments.startswith("?")
        digits = arguments.removeprefix("?").replace(";", "")
        if " " <= before_action <= "/":
            return
        if action == "m" and not is_private and f"0{digits}".replace(":", "").isdigit():
            self.cursor.style = restyled(self.cursor.style, arguments)
        elif f"0{digits}".isdigit():
            numbers = [int(number or 0) for number in arguments.removeprefix("?").split(";")]
            if action in "hl":
                for mode in numbers:
                    self._set_mode(mode, is_private=is_private, is_on=action == "h")
            elif not is_private:
                self._move(action, numbers[0] or 1, [*numbers, 0][1])
                self._edit(action, numbers[0])

    def _move(self, action: str, first: int, second: int) -> None:
        cursor = self.cursor
        match action:
            case "H" | "f":
                self._address(first - 1, second - 1)
            case "d":
                self._address(first - 1, cursor.column)
            case "A" | "F" | "B" | "e" | "E":
                self._move_vertically(-first if action in "AF" else first)
                self._go_to(cursor.row, 0 if action in "EF" else cursor.column)
            case "C" | "a":
                self._go_to(cursor.row, cursor.column + first)
            case "D":
                self._go_to(cursor.row, cursor.column - first)
            case "G" | "`":
                self._go_to(cursor.row, first - 1)
            case "I":
                self._tab(first)
            case "Z":
                self._go_to(cursor.row, ((cursor.column - 1) // _TAB + 1 - first) * _TAB)
            case "s":
                self._saved = replace(cursor)
            case "u":
                self._restore_cursor()
            case "r" if len(region := range(first - 1, min(second or len(self.rows), len(self.rows)))) > 1:
                self._region = region
                self._address(0, 0)

    def _edit(self, action: str, argument: int) -> None:
        cursor, count = self.cursor, argument or 1
        below = range(cursor.row, self._region.stop)
        match action:
            case "K" | "J" if argument <= 2:
                self._erase(0 if argument else cursor.column, cursor.column + 1 if argument == 1 else self.columns)
                if action == "J":
                    start = 0 if argument else cursor.row + 1
                    self._erase_rows(range(start, cursor.row if argument == 1 else len(self.rows)))
            case "X":
                self._erase(cursor.column, cursor.column + min(count, self.columns))
            case "P":
                self.rows[cursor.row].delete(cursor.column, min(count, self.columns))
            case "@":
                self._insert_blanks(min(count, self.columns))
            case "L" if cursor.row in self._region:
                self._scroll_down(below, count)
            case "M" if cursor.row in self._region:
                self._remove_rows(below, count)
            case "S":
                self._scroll_up(self._region, count)
            case "T":
                self._scroll_down(self._region, count)
            case "b":
                self._write_cells(self._last_character * min(count, self.columns - cursor.column))

    def _set_mode(self, mode: int, *, is_private: bool, is_on: bool) -> None:
        if not is_private:
            self._inserts = is_on if mode == _INSERT else self._inserts
        elif mode == _AUTOWRAP:
            self._wraps = is_on
        elif mode == _ORIGIN:
            self.cursor.is_in_region = is_on
            self._address(0, 0)
        elif mode in _OTHER_SCREEN and is_on != self.is_on_other_screen:
            self._show_other_screen(is_on)
            if mode == _OTHER_SCREEN_AND_CURSOR:
                self._escape("7" if is_on else "8")

    def _show_other_screen(self, is_on: bool) -> None:
        if is_on:
            self._main_screen, self.rows = self.rows, [Cells() for _ in self.rows]
        elif self._main_screen is not None:
            self.rows = self._main_screen
            self._main_screen = None

    def _go_to(self, row: int, column: int) -> None:
        self.cursor.row = min(max(row, 0), len(self.rows) - 1)
        self.cursor.column = min(max(column, 0), self.columns - 1)
        self.has_just_written = False

    def _address(self, row: int, column: int) -> None:
        if self.cursor.is_in_region:
            row = min(self._region.start + row, self._region[-1])
        self._go_to(row, column)

    def _move_vertically(self, count: int) -> None:
        row, region = self.cursor.row, self._region
        top = region.start if row >= region.start else 0
        bottom = region[-1] if row < region.stop else len(self.rows)
        self._go_to(min(max(row + count, top), bottom), self.cursor.column)

    def _tab(self, count: int) -> None:
        if self.cursor.column < self.columns:
            self._go_to(self.cursor.row, (self.cursor.column // _TAB + count) * _TAB)

    def _restore_cursor(self) -> None:
        self.cursor = replace(self._saved)
        self._go_to(self.cursor.row, self.cursor.column)

    def _line_feed(self) -> None:
        if self.cursor.row == self._region[-1]:
            self._scroll_up(self._region, 1)
        elif self.cursor.row < len(self.rows) - 1:
            self.cursor.row += 1

    def _scroll_up(self, region: range, count: int) -> None:
        removed = self._remove_rows(region, count)
        if region.start == 0 and not self.is_on_other_screen:
            self._scrolled += removed

    def _remove_rows(self, region: range, count: int) -> list[Cells]:
        removed = self.rows[region.start : min(region.start + count, region.stop)]
        self.rows[region.stop : region.stop] = [self._blank_row() for _ in removed]
        del self.rows[region.start : region.start + len(removed)]
        return removed

    def _scroll_down(self, region: range, count: int) -> None:
        count = min(count, len(region))
        del self.rows[region.stop - count : region.stop]
        self.rows[region.start : region.start] = [self._blank_row() for _ in range(count)]

    def _insert_blanks(self, count: int) -> None:
        row = self.rows[self.cursor.row]
        row.insert_blanks(self.cursor.column, count, background_of(self.cursor.style))
        row.cut(self.columns)

    def _erase(self, start: int, end: int) -> None:
        row, end = self.rows[self.cursor.row], min(end, self.columns)
        background = background_of(self.cursor.style)
        if start < end == self.columns:
            row.wraps = False
        if end >= len(row) and not background:
            row.cut(start)
        elif start < end:
            row.put(start, " " * (end - start), background)

    def _erase_rows(self, rows: range) -> None:
        self.rows[rows.start : rows.stop] = [self._blank_row() for _ in rows]

    def _blank_row(self) -> Cells:
        row = Cells()
        if background := background_of(self.cursor.style):
            row.put(0, " " * self.columns, background)
        return row


def _fitted(rows: list[Cells], columns: int, count: int) -> list[Cells]:
    for row in rows:
        row.cut(columns)
    return rows[:count] + [Cells() for _ in range(count - len(rows))]
