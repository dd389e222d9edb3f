"""Rows of a screen, put together into the lines that they may be parts of."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ntm.masking.rules import MaskRules
from ntm.masking.spans import Span
from ntm.screen.cells import Cells

_MAX_GUESSED_ROWS = 16
_SIDES_OF_BOXES = tuple("|│║┃*#")


class Part(NamedTuple):
    """The share of one row."""

    row: Cells
    start: int  # in the row's text
    span: Span  # in the whole text


class ScreenLine(NamedTuple):
    text: str
    start: int
    parts: list[Part]


class ScreenText:
    def __init__(self, rows: Sequence[Cells], columns: int, rules: MaskRules) -> None:
        self.lines: list[ScreenLine] = []
        self.is_open = False  # the last line goes on below these rows
        self._parts: list[Part] = []
        line, start, first_part, is_broken = "", 0, 0, False
        for row in rows:
            may_guess = len(self._parts) - first_part < _MAX_GUESSED_ROWS
            goes_on = row.wraps or (may_guess and _is_full(row, columns))
            text = row.text + " " * (columns - len(row)) if goes_on else row.text.rstrip()
            indent = len(text) - len(text.lstrip()) if is_broken else 0
            offset, line = len(line), line + text[indent:]
            point = rules.rules_for(line).wrap_point(line.rstrip()) if text.strip() else None
            if is_broken := point is not None:
                line = line[: max(offset, point or 0)]
            self._parts.append(Part(row, indent, (start + offset, start + len(line))))
            self.is_open = goes_on or is_broken
            if not self.is_open or row is rows[-1]:
                self.lines.append(ScreenLine(line, start, self._parts[first_part:]))
                line, start, first_part = "", start + len(line) + 1, len(self._parts)
        self.text = "\n".join(line.text for line in self.lines)

    def parts_in(self, span: Span) -> Iterator[tuple[Part, Span]]:
        """Each with the stretch of its row's text that the span takes."""
        index = max(0, bisect_right(self._parts, span[0], key=lambda part: part.span[0]) - 1)
        while index < len(self._parts) and (part := self._parts[index]).span[0] < span[1]:
            start, end, shift = max(span[0], part.span[0]), min(span[1], part.span[1]), part.start - part.span[0]
            if start < end:
                yield part, (start + shift, end + shift)
            index += 1

    def offset_of(self, row: Cells, column: int) -> int | None:
        part = next((part for part in self._parts if part.row is row), None)
        return None if part is None else part.span[0] + row.offset_of(column) - part.start


def _is_full(row: Cells, columns: int) -> bool:
    """A program may place each row of a long line by itself, so such a row is taken to go on."""
    text = row.text
    if len(row) < columns - 1 or text[-2:].isspace():
        return False
    return not (text[0] == text[-1] and text.startswith(_SIDES_OF_BOXES))
