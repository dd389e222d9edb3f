"""Whole screens, and the changes from one to the next."""

from typing import NamedTuple

from ntm.screen.rows import BLANK, Row, last_used, line_start


class Picture(NamedTuple):
    rows: list[Row]
    cursor: tuple[int, int]  # its row and column
    scrolled: list[Row]  # have left at the top since the picture before

    @property
    def cursor_line(self) -> range:
        """The rows of the line that the cursor is in."""
        end = self.cursor[0]
        while end < len(self.rows) - 1 and self.rows[end].wraps:
            end += 1
        return range(line_start([row.wraps for row in self.rows], self.cursor[0]), end + 1)

    @property
    def ends_at_cursor(self) -> bool:
        """As lines of output do."""
        return last_used(self.rows) < self.cursor_line.stop


class Frame(NamedTuple):
    height: int
    scrolled: int  # rows by which the screen moves up first
    changes: list[tuple[int, Row]]
    cursor: tuple[int, int]
    history: list[Row]  # those of the rows that have left which were not shown as lines before

    @classmethod
    def between(cls, before: list[Row], picture: Picture) -> "Frame":
        moved = _moved_up(before, len(picture.scrolled), len(picture.rows))
        changes = [(index, row) for index, row in enumerate(picture.rows) if row != moved[index]]
        return cls(len(picture.rows), len(picture.scrolled), changes, picture.cursor, picture.scrolled)

    def applied_to(self, before: list[Row]) -> list[Row]:
        rows = _moved_up(before, self.scrolled, self.height)
        for index, row in self.changes:
            rows[index] = row
        return rows


class Width(NamedTuple):
    """Of the device's screen, from here on."""

    columns: int


Drawing = str | Frame | Width  # what a watcher is sent; text is for a `Flow`


def painted(before: list[Row], picture: Picture) -> str:
    """Text that takes a terminal of the device's size from one to the other, and scrolls it as the device did."""
    height, parts = len(picture.rows), []
    shown = _moved_up(before, 0, height)
    for row in picture.scrolled:
        if shown.pop(0) != row:
            parts.append(_painted_row(0, row))
        parts.append(f"\x1b[{height}H\n")
        shown.append(BLANK)
    parts += [_painted_row(index, row) for index, row in enumerate(picture.rows) if row != shown[index]]
    return "".join(parts) + f"\x1b[{picture.cursor[0] + 1};{picture.cursor[1] + 1}H"


def _painted_row(index: int, row: Row) -> str:
    return f"\x1b[{index + 1}H\x1b[K{row.styled}"


def _moved_up(rows: list[Row], count: int, height: int) -> list[Row]:
    kept = rows[count : count + height]
    return kept + [BLANK] * (height - len(kept))
