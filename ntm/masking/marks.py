"""Remembers what the stand-ins of the output hide where no number tells, so that it can be compared and saved."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ntm.masking.vault import REDACTED, TOKEN

# A value's number in the table and its length; or nothing, where the device has printed this very text.
_MARKED = re.compile(r"<(?:redacted|secret:\d+)\x00(?:(\d+),(\d+))?>")
_MARK = re.compile(r"\x00[\d,]*")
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


def printed_length(text: str) -> int:
    """What it was before any marks were put in."""
    if "\0" not in text:
        return len(text.expandtabs())
    return len(_MARKED.sub(lambda mark: " " * int(mark[2] or len(mark[0]) - 1), text).expandtabs())


def with_look_alikes_marked(text: str) -> str:
    """What a device prints in the form of a stand-in shows as it is, and stands for itself."""
    return TOKEN.sub(lambda found: f"{found[0][:-1]}\0>", text) if "<" in text else text


class Marks:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._values: list[str] = []

    def stand_in_for(self, masked: str) -> str:
        """For text that may hold stand-ins itself."""
        if REDACTED in masked:
            return REDACTED  # a part of it is not known
        return self.hiding(_MARKED.sub(self._value_of, masked))

    def hiding(self, value: str) -> str:
        if TOKEN.fullmatch(value):
            return with_look_alikes_marked(value)
        if value not in self._numbers:
            if len(self._values) >= _MAX_VALUES:
                return REDACTED
            self._numbers[value] = len(self._values)
            self._values.append(value)
        return f"<redacted\0{self._numbers[value]},{len(value)}>"

    def taken_out(self, text: str, first_line: int = 0) -> tuple[str, list[tuple[Spot, str]]]:
        """The text without marks, and what each of them hid."""
        if "\0" not in text:
            return text, []
        marked = ((spot, _MARKED.fullmatch(found[0])) for spot, found in stand_ins(text, first_line))
        return _MARK.sub("", text), [(spot, self._value_of(mark)) for spot, mark in marked if mark]

    def _value_of(self, mark: re.Match[str]) -> str:
        return self._values[int(mark[1])] if mark[1] else mark[0].replace("\0", "")
