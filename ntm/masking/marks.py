"""Remembers what each <redacted> of the output hides, so that it can be compared and saved."""

import re

from ntm.masking.vault import REDACTED, TOKEN

_MARKED = re.compile(r"<redacted(?:\x00(\d+))?>")
_MAX_VALUES = 4096


class Marks:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._values: list[str] = []

    def stand_in_for(self, masked: str) -> str:
        """For text that may hold stand-ins itself."""
        values = [self._value_of(found) for found in _MARKED.finditer(masked)] if "<" in masked else []
        if None in values:
            return REDACTED
        return self.hiding(_MARKED.sub(lambda _: values.pop(0) or "", masked) if values else masked)

    def with_look_alikes_hidden(self, text: str) -> str:
        """What a device prints must not pass for a stand-in, which means another value."""
        return TOKEN.sub(lambda found: self.hiding(found[0]), text) if "<" in text else text

    def hiding(self, value: str) -> str:
        if value not in self._numbers:
            if len(self._values) >= _MAX_VALUES:
                return REDACTED
            self._numbers[value] = len(self._values)
            self._values.append(value)
        return f"<redacted\0{self._numbers[value]}>"

    def taken_out(self, text: str) -> tuple[str, list[tuple[int, str | None]]]:
        """The text without marks, and for each <redacted> its line, from 0, and what it hides, if that is known."""
        if "<" not in text or "<redacted" not in text:  # one character is found much faster
            return text, []
        hidden, line, done = [], 0, 0
        for found in _MARKED.finditer(text):
            line, done = line + text.count("\n", done, found.start()), found.start()
            hidden.append((line, self._value_of(found)))
        return _MARKED.sub(REDACTED, text), hidden

    def _value_of(self, found: re.Match[str]) -> str | None:
        return self._values[int(found[1])] if found[1] else None
