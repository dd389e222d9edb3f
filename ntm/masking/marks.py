"""Remembers what the stand-ins of the output hide where no number tells, so that it can be compared and saved."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ntm.masking.vault import REDACTED, TOKEN

_MARKED = re.compile(r"<redacted(?:\x00(\d+))?>")
_MAX_VALUES = 4096


class Spot(NamedTuple):
    line: int
    ordinal: int  # among the stand-ins of that line


def stand_ins(text: str, first_line: int) -> Iterator[tuple[Spot, re.Match[str]]]:
    line, ordinal, done = first_line, 0, 0
    for found in TOKEN.finditer(text):
        if lines_between := text.count("\n", done, found.start()):
            line, ordinal = line + lines_between, 0
        yield Spot(line, ordinal), found
        ordinal, done = ordinal + 1, found.end()


class Marks:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._values: list[str] = []

    def stand_in_for(self, masked: str) -> str:
        """For text that may hold stand-ins itself."""
        if REDACTED in masked:
            return REDACTED  # a part of it is not known
        return self.hiding(_MARKED.sub(lambda found: self._values[int(found[1])], masked))

    def with_look_alikes_marked(self, text: str) -> str:
        """What a device prints in the form of a stand-in shows as it is, and stands for itself."""
        return TOKEN.sub(lambda found: self.hiding(found[0]), text) if "<" in text else text

    def hiding(self, value: str) -> str:
        if value not in self._numbers:
            if len(self._values) >= _MAX_VALUES:
                return REDACTED
            self._numbers[value] = len(self._values)
            self._values.append(value)
        return f"<redacted\0{self._numbers[value]}>"

    def taken_out(self, text: str, first_line: int = 0) -> tuple[str, list[tuple[Spot, str]]]:
        """The text without marks, and what each of them hid."""
        if "\0" not in text:
            return text, []
        marked = ((spot, _MARKED.fullmatch(found[0])) for spot, found in stand_ins(text, first_line))
        hidden = [(spot, self._values[int(mark[1])]) for spot, mark in marked if mark and mark[1]]
        return _MARKED.sub(self._shown_as, text), hidden

    def _shown_as(self, mark: re.Match[str]) -> str:
        value = self._values[int(mark[1])] if mark[1] else REDACTED
        return value if TOKEN.fullmatch(value) else REDACTED
