"""One row of a grid, and the edits that a device can make to it."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from ntm.screen.rows import Row, width_of

SECOND_HALF = ""  # the cell after a wide character
_MAX_CELL_LENGTH = 8


class Cover(NamedTuple):
    """A stretch of a row's text that must not show."""

    start: int
    end: int
    label: str = ""  # stands there if it fits; otherwise stars do


def cells_of(text: str) -> list[str]:
    """A mark joins the character before it. Only the first cell can be marks alone."""
    cells: list[str] = []
    for character in text:
        if width := width_of(character):
            cells += [character, SECOND_HALF][:width]
        elif cells:
            _add_marks(cells, len(cells) - 1, character)
        else:
            cells.append(character)
    return cells


def _add_marks(cells: list[str], index: int, marks: str) -> None:
    if cells[index] == SECOND_HALF:
        index -= 1
    cells[index] = (cells[index] + marks)[:_MAX_CELL_LENGTH]


class Cells:
    """It is only as long as what has been drawn in it."""

    __slots__ = ("_cells", "_covers", "_row", "_styles", "_text", "wraps")

    def __init__(self) -> None:
        self._cells: list[str] = []
        self._styles: list[str] = []
        self.wraps = False
        self._text: str | None = ""
        self._row: Row | None = None
        self._covers: Sequence[Cover] = ()

    def __len__(self) -> int:
        return len(self._cells)

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = "".join(self._cells)
        return self._text

    def offset_of(self, column: int) -> int:
        """In the text."""
        return len("".join(self._cells[:column]))

    def put(self, column: int, cells: Sequence[str], style: str) -> None:
        self._replace(column, column + len(cells), cells, style)

    def add_marks(self, column: int, marks: str) -> None:
        if 0 <= column < len(self):
            _add_marks(self._cells, column, marks)
            self._text = self._row = None

    def insert_blanks(self, column: int, count: int, style: str) -> None:
        if column < len(self):
            self._replace(column, column, " " * count, style)

    def delete(self, column: int, count: int) -> None:
        if column < len(self):
            self._replace(column, column + count, "", "")

    def cut(self, column: int) -> None:
        self.delete(column, len(self))

    def as_row(self, covers: Sequence[Cover] = (), columns: int = 0) -> Row:
        """Covers move nothing, so the device's next edit still lands in its place."""
        if self._row is None or covers != self._covers or self._row.wraps != self.wraps:
            cells, styles = self._covered(covers, columns) if covers else (self._cells, self._styles)
            self._row, self._covers = _row_of(cells, styles, wraps=self.wraps), covers
        return self._row

    def _replace(self, start: int, end: int, cells: Sequence[str], style: str) -> None:
        own, styles = self._cells, self._styles
        if start > len(own):
            styles += [""] * (start - len(own))
            own += " " * (start - len(own))
        for edge in (start, end):
            if edge < len(own) and own[edge] == SECOND_HALF:
                own[edge - 1 : edge + 1] = "  "
        own[start:end], styles[start:end] = cells, [style] * len(cells)
        self._text = self._row = None

    def _covered(self, covers: Sequence[Cover], columns: int) -> tuple[list[str], list[str]]:
        cells, styles = self._cells.copy(), self._styles.copy()
        ends = list(accumulate(map(len, cells)))
        for cover in covers:
            start, end = bisect_right(ends, cover.start), bisect_right(ends, cover.end)
            is_last = not self.text[cover.end :].strip()
            fits = cover.label and start + len(cover.label) <= (columns if is_last else end)
            shown = cover.label.ljust(end - start) if fits else "*" * (end - start)
            # In one style, or the highlights of a search would tell where its letters are.
            cells[start : start + len(shown)], styles[start : start + len(shown)] = shown, [""] * len(shown)
        return cells, styles


def _row_of(cells: list[str], styles: list[str], *, wraps: bool) -> Row:
    runs, start = [], 0
    for style, alike in groupby(styles):
        end = start + len(list(alike))
        runs.append(("".join(cells[start:end]), style))
        start = end
    if runs and not runs[-1][1] and not wraps and (text := runs.pop()[0].rstrip(" ")):
        runs.append((text, ""))
    return Row(tuple(runs), wraps)
