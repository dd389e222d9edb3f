"""A message can cut a line at any byte, and so part a secret from its name, or from its own first half."""

import re
from collections.abc import Callable, Iterator, Sequence

from ntm.masking.looks import look_of
from ntm.masking.spans import Span
from ntm.screen.pieces import MAX_PIECES, rejoined

_WORD = re.compile(r"(?<!\S)(?![%#])\S++(?<!:)")  # but not those of a message's header
_FIRST_PLAIN_WORD = re.compile(r"[A-Za-z]?[a-z-]*(?:\s|$)")
_KEPT = 1000
_SHORTEST_ODD_WORD = 7
_ANY_VALUE = "Xx1x2x3x"


class Cuts:
    def __init__(self) -> None:
        self._pieces: list[str] = []  # the last line, after those that only messages part from it
        self.is_interrupted = False  # a message has come since
        self._had_ended = False  # a blank line came before that message, so the line was probably whole

    def forget(self) -> None:
        self._pieces, self.is_interrupted, self._had_ended = [], False, False

    def note_lines(self, lines: str) -> None:
        end = lines[-_KEPT:]
        if body := end.rstrip():
            last = body.rpartition("\n")[2]
            if self._pieces[-1:] != [last]:
                self._pieces = [last]
            self.is_interrupted = False
        if not self.is_interrupted:
            self._had_ended = end.count("\n", len(body)) > bool(body)

    def note_rest(self, line: str) -> None:
        """This is the first line after the messages, and further ones may cut it again."""
        self._pieces, self.is_interrupted = [*self._pieces[2 - MAX_PIECES :], line], False

    def note_message(self) -> None:
        self.is_interrupted = bool(self._pieces)

    @property
    def open_line(self) -> str:
        """The line that a message would be cutting; "" if it had ended."""
        return "" if self._had_ended else "".join(self._pieces)

    def is_near_secret(self, find: Callable[[str], Sequence[Span]]) -> bool:
        """Whether the next word of that line would be one, or a part of one."""
        readings = rejoined([*self._pieces, _ANY_VALUE])[1:] if self.open_line else []
        return any(end == len(reading) for reading in readings for _, end in find(reading))

    def spans_across(self, line: str, find: Callable[[str], Sequence[Span]]) -> Iterator[Span]:
        """What `find` sees in the line when that is read as the rest of the one before the messages."""
        for reading in rejoined([*self._pieces, line])[1:] if self.is_interrupted else []:
            offset = len(reading) - len(line)
            for start, end in find(reading):
                is_next_line = start < offset and self._had_ended and _FIRST_PLAIN_WORD.match(line)
                if end > offset and not is_next_line:
                    yield max(0, start - offset), end - offset


def odd_words(message: str, *, is_unfinished: bool) -> Iterator[Span]:
    """A message with no line end has the rest of the cut line on it, and nothing shows where that starts."""
    for word in _WORD.finditer(message):
        text = word[0].rstrip(",.;")
        if (len(text) >= _SHORTEST_ODD_WORD and look_of(text)) or (is_unfinished and word.end() == len(message)):
            yield word.span()
