"""A row of a screen as a value, and as text for a terminal."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ntm.screen.styles import sequence_for

Run = tuple[str, str]  # text and its style


@lru_cache(maxsize=4096)
def width_of(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def columns_in(text: str) -> int:
    return len(text) if text.isascii() else sum(map(width_of, text))


class Row(NamedTuple):
    runs: tuple[Run, ...] = ()
    wraps: bool = False  # its line goes on in the next row

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)

    @property
    def styled(self) -> str:
        """It starts and ends with no style."""
        return "".join(sequence_for(style) + text + sequence_for("") if style else text for text, style in self.runs)

    def clipped(self, left: int, right: int) -> "Row":
        """These columns of it. Half of a wide character is a blank."""
        runs, column = [], 0
        for text, style in self.runs:
            if kept := _clipped(text, left - column, right - column):
                runs.append((kept, style))
            column += columns_in(text)
        return Row(tuple(runs))


BLANK = Row()


def joined(rows: Iterable[Row]) -> Row:
    return Row(tuple(run for row in rows for run in row.runs))


def as_lines(rows: Iterable[Row]) -> str:
    return "".join(row.styled if row.wraps else f"{row.styled}\r\n" for row in rows)


def line_start(wraps: Sequence[bool], index: int) -> int:
    """The first row of the line that this one is a part of."""
    while index and wraps[index - 1]:
        index -= 1
    return index


def last_used(rows: Sequence[Row]) -> int:
    return next((index for index in reversed(range(len(rows))) if rows[index].runs), 0)


def _clipped(text: str, left: int, right: int) -> str:
    if text.isascii():
        return text[max(0, left) : max(0, right)]
    kept, end = [], 0
    for character in text:
        start, end = end, end + width_of(character)
        if left <= start and left < end <= right:
            kept.append(character)
        elif start < right and left < end:
            kept.append(" ")
    return "".join(kept)
