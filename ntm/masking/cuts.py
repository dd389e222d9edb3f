"""A message can cut a line at any byte, and so part a secret from its name, or from its own first half."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ntm.masking.looks import Look, look_of
from ntm.masking.spans import Span
from ntm.screen.pieces import MAX_PIECES, rejoined

_WORD = re.compile(r"(?<!\S)(?![%#])\S++(?<!:)")  # but not those of a message's header
_FIRST_PLAIN_WORD = re.compile(r"[A-Za-z]?[a-z-]*(?:\s|$)")
_PLAIN_WORDS = re.compile(r"(?<=\S) [A-Za-z-]+(?: |$)")
_KEPT = 1000
_SHORTEST_ODD_WORD = 7
_ANY_VALUE = "Xx1x2x3x"
Find = Callable[[str], Sequence[Span]]


class Cuts:
    def __init__(self) -> None:
        self._pieces: list[str] = []  # the last line, after those that only messages part from it
        self._wrapped = "", ""  # the last part of a line that the device has broken, and the whole of it
        self.is_interrupted = False  # a message has come since
        self._had_ended = False  # a blank line has come too, so the line was probably whole
        self.last_message = ""  # if nothing has come since; with no line end, it may end in the start of a line

    def forget(self) -> None:
        self.last_message = ""
        self._pieces, self.is_interrupted, self._had_ended = [], False, False

    def note_lines(self, lines: str) -> None:
        end, self.last_message = lines[-_KEPT:], "" if lines else self.last_message
        if body := end.rstrip():
            last = body.rpartition("\n")[2]
            last = self._wrapped[1] if last == self._wrapped[0] else last
            if self._pieces[-1:] != [last]:
                self._pieces = [last]
            self.is_interrupted, self._had_ended = False, end.count("\n", len(body)) > 1
        elif end:
            self._had_ended = True

    def note_wrapped(self, last_part: str, whole: str) -> None:
        if self._pieces[-1:] == [last_part]:
            self._pieces[-1] = whole
        self._wrapped = last_part, whole[-_KEPT:]

    def readings_of(self, line: str) -> list[str]:
        """Each ends in the line."""
        return rejoined([*self._pieces, line]) if self.is_interrupted else [line]

    def note_rest(self, line: str) -> None:
        """This is the first line after the messages, and further ones may cut it again."""
        self._pieces, self.is_interrupted = [*self._pieces[2 - MAX_PIECES :], line], False

    def note_message(self, message: str) -> None:
        self.last_message = message[-_KEPT:]
        self.is_interrupted = bool(self._pieces)

    @property
    def last_line(self) -> str:
        return self._pieces[-1] if self._pieces else ""

    @property
    def open_line(self) -> str:
        """The line that a message would be cutting; "" if it had ended."""
        return "" if self._had_ended else "".join(self._pieces)

    def is_near_secret(self, find: Find) -> bool:
        """Whether the next word of that line would be one, or a part of one."""
        return bool(self.open_line) and any(end == len(_ANY_VALUE) for _, end in self._spans_in_rest(_ANY_VALUE, find))

    def ends_message_near_secret(self, find: Find) -> bool:
        """The same for a line that began on the last message."""
        reading = self.last_message + _ANY_VALUE
        return any(end == len(reading) for _, end in find(reading))

    def spans_across(self, line: str, find: Find) -> Iterable[Span]:
        """What `find` sees in the line when that is read as the rest of the one before the messages."""
        if not self.is_interrupted:
            return ()
        spans = list(self._spans_in_rest(line, find))
        if self._pieces[-1:] == [self._wrapped[1]] and (indent := len(line) - len(line.lstrip())):
            spans += [(start + indent, end + indent) for start, end in self._spans_in_rest(line[indent:], find)]
        return spans

    def _spans_in_rest(self, line: str, find: Find) -> Iterator[Span]:
        for reading in rejoined([*self._pieces, line])[1:]:
            offset = len(reading) - len(line)
            for start, end in find(reading):
                if start >= offset:
                    yield start - offset, end - offset
                elif end > offset and self._may_continue(reading[start:offset], line):
                    plain_rest = _PLAIN_WORDS.search(line, 0, end - offset)
                    yield 0, plain_rest.start() if plain_rest else end - offset

    def _may_continue(self, value: str, line: str) -> bool:
        """A value at the end of a line may be whole, and then the line after it is no part of it."""
        is_next_line = self._had_ended and _FIRST_PLAIN_WORD.match(line)
        has_taken_a_line = len(self._pieces) > 1 and value.strip().count(" ") > 1
        return not (is_next_line or has_taken_a_line)


def odd_words(message: str, needed: Look, *, is_unfinished: bool) -> Iterator[Span]:
    """A message with no line end has the rest of the cut line on it, and nothing shows where that starts."""
    for word in _WORD.finditer(message):
        text = word[0].rstrip(",.;")
        may_grow = is_unfinished and word.end() == len(message) and not _FIRST_PLAIN_WORD.match(text)
        if may_grow or (len(text) >= _SHORTEST_ODD_WORD and look_of(text) >= needed):
            yield word.span()
