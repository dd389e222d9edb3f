"""Hides secrets in lines that hold only what a device has added to a row, and so lack the name before the value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ntm.masking.spans import Span
from ntm.screen.rows import columns_in

_WORD = re.compile(r"\S+")
_MAX_PLACES = 20_000


class _Place(NamedTuple):
    line: str  # of the screen
    offset: int
    secret: Span


class Fragments:
    def __init__(self, columns: int) -> None:
        self._columns = columns
        self._places: dict[tuple[int, str], dict[_Place, None]] = {}  # by column and character
        self._count = 0

    def __bool__(self) -> bool:
        return bool(self._places)

    def add(self, line: str, secret: Span) -> None:
        if self._count > _MAX_PLACES:
            self._places, self._count = {}, 0
        for offset in range(line.rfind(" ", 0, secret[0]) + 1, secret[1]):
            for column in {offset, columns_in(line[:offset])}:  # a line counts a wide character as one
                self._places.setdefault((column % self._columns, line[offset]), {})[_Place(line, offset, secret)] = None
            self._count += 1

    def spans_in(self, line: str) -> Iterator[Span]:
        """A word counts if the screen has all of it in the same columns."""
        for word in _WORD.finditer(line):
            for place in self._places.get((word.start() % self._columns, word[0][0]), ()):
                if place.line.startswith(word[0], place.offset):
                    shift = word.start() - place.offset
                    yield max(word.start(), place.secret[0] + shift), min(word.end(), place.secret[1] + shift)
