"""Turns terminal output into lines of plain text, as a person would have seen them.

Only the line under the cursor can change. Leaving it in any direction finishes it, so a redrawn screen
repeats text and never loses any. No sequence outlives a line end, which lets whole plain lines skip
the parser.
"""

import re
from collections.abc import Callable

from ntm.finder import Finder
from ntm.screen.line import Line

MAX_LINE = 8000  # longer lines are broken, so that any one line fits in a reply
_MAX_ANSWERS = 32  # for each feed: a flood of queries must not become a flood of input

_STRING_BODY = r"\x1b[\]PX^_][^\x07\x1b\r\n\x18\x1a]{0,4096}+"
CONTROL_STRING = re.compile(_STRING_BODY + r"(?:\x07|\x1b\\)?")
SEQUENCE = re.compile(
    rf"\x1b\[(?P<arguments>[0-?]{{0,64}}+)[ -/]{{0,4}}+(?P<action>[@-~])?|{CONTROL_STRING.pattern}"
    r"|\x1b(?P<escape>[ -/]{0,4}+[0-~]?)"
)
TOKEN = re.compile(rf"(?P<text>[^\x00-\x08\x0a-\x1f\x7f-\x9f]+)|(?P<backspaces>\x08+)|{SEQUENCE.pattern}|(?s:.)")
_UNFINISHED = re.compile(rf"(?:{_STRING_BODY}\x1b?|\x1b\[[0-?]{{0,64}}+[ -/]{{0,4}}+|\x1b[ -/]{{0,4}}+)\Z")
COLOUR = re.compile(r"\x1b\[[0-9;]{0,64}m")
_COLOUR_OR_ERASE = re.compile(r"\x1b\[(?:[0-9;]{0,64}m|0?K)")  # at the end of a line there is nothing to erase
_RETURN_IN_LINE = re.compile(r"\r(?!\n)(?<=[^\r\n]\r)\r*+(?!\n)")  # at either end of a line, CR changes nothing
_BLANK_AT_LINE_END = Finder([" \n"])
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CONTROL_BYTES = bytes([*range(0x09), *range(0x0B, 0x20), 0x7F])
_CONTROLS_AS_NUL = bytes.maketrans(_CONTROL_BYTES, bytes(len(_CONTROL_BYTES)))
# These break lines or reorder text for whoever reads the result.
_DECEPTIVE = re.compile("[\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_IDENTITY = "\x1b[?1;2c"


class Renderer:
    def __init__(self, columns: int, rows: int, is_log: Callable[[str], object] = lambda _: False) -> None:
        self._columns, self._rows = columns, rows
        self._is_log = is_log
        self._line = Line()
        self._top = 0  # the screen row on which the line starts, counting each finished line as one
        self._at_margin = False  # a row was just filled, and the cursor has not wrapped yet
        self._moved_up = False
        self._saved = (0, 0)
        self._parked: Line | None = None  # a line that a pager and then a log message interrupted
        self._unfinished = ""
        self._finished: list[str] = []
        self._answers: list[str] = []
        self.overwrites = 0
        self.has_just_erased = False  # nothing has been written since the rest of the line was erased
        self.edited = False  # the last feed may have held text that is no longer visible

    @property
    def line(self) -> str:
        """The unfinished line, with trailing blanks only as far as the cursor."""
        text, cursor = self._line.text, self._line.cursor
        return text if cursor >= len(text) else text.rstrip(" ").ljust(cursor)

    @property
    def cursor(self) -> int:
        return self._line.cursor

    @property
    def rows(self) -> int:
        return self._rows

    @property
    def marker_untouched(self) -> bool:
        return self._line.marker_end > 0

    def resize(self, columns: int, rows: int) -> None:
        self._columns, self._rows, self._top = columns, rows, min(self._top, rows - 1)

    def whole_sequences(self, text: str) -> str:
        """Returns what can be fed now, and keeps a sequence that the read cut short for the next."""
        text, self._unfinished = self._unfinished + text, ""
        if "\x1b" in text and (cut := _UNFINISHED.search(text, max(text.rfind("\n"), len(text) - 4200, 0))):
            text, self._unfinished = text[: cut.start()], cut.group()
        return text

    def feed(self, text: str) -> str:
        """Returns the lines that `text` finished, each ending in LF."""
        self.edited = False
        text = without_deception(text)
        start, end = 0, text.rfind("\n") + 1
        while start < end and (self._parked or self._line.text or self._line.cursor or self._line.home):
            after = text.index("\n", start) + 1
            self._interpret(text[start:after])
            start = after
        if start < end:
            self._whole_lines(text[start:end])
        self._interpret(text[end:])
        return self._take_finished()

    def take_answers(self) -> str:
        """What a terminal would have sent back to the queries seen so far."""
        answers, self._answers = "".join(self._answers), []
        return answers

    def blank_marker(self, start: int) -> None:
        self._line.blank_marker(start)

    def park(self, text: str, marker_start: int) -> None:
        """Takes back a finished line that ends in a pager marker, to be continued by the next page."""
        # Finishing the line cut the blank that closes a marker which also opens with one.
        if text.startswith(" ", marker_start):
            text += " "
        self._parked = Line(text, len(text))
        self._parked.blank_marker(marker_start)

    def unpark(self) -> str:
        """Gives up on continuing the parked line, and returns it."""
        self._release_parked()
        return self._take_finished()

    def _take_finished(self) -> str:
        lines, self._finished = "".join(self._finished), []
        return lines

    def _whole_lines(self, text: str) -> None:
        if (plain := as_plain_lines(text)) and not _has_overlong_line(plain):
            if self._top < self._rows - 1:
                self._top = min(self._rows - 1, self._top + plain.count("\n", 0, self._rows * MAX_LINE))
            if _BLANK_AT_LINE_END.finds_any_in(plain):
                plain = "\n".join([line.rstrip(" ") for line in plain.split("\n")])
            self._finished.append(plain)
        elif len(text) > 2048 and (middle := text.find("\n", len(text) // 2, -1) + 1):
            # Halving keeps one odd line from slowing down a whole table.
            self._whole_lines(text[:middle])
            (self._interpret if self._line.text or self._line.cursor else self._whole_lines)(text[middle:])
        else:
            self._interpret(text)

    def _interpret(self, text: str) -> None:
        for token in TOKEN.finditer(text):
            kind, content = token.lastgroup, token.group()
            if kind == "text":
                self._write(content)
            elif content == "\r":
                self._carriage_return()
            elif content in "\n\x0b\x0c":
                self._line_feed()
            elif kind == "backspaces":
                self._move_left(len(content))
            elif kind == "action":
                self._control_sequence(token["action"], token["arguments"])
            elif kind == "escape":
                self._escape(token["escape"])

    def _write(self, text: str) -> None:
        self.has_just_erased = False
        if self._line.cursor < len(self._line.text):
            self._spare_message()
        for start in range(0, len(text), MAX_LINE):
            piece = text[start : start + MAX_LINE]
            room = max(0, MAX_LINE - self._line.cursor)
            if len(piece) > room:
                self._line.write(piece[:room])
                self._finish_line()
                piece = piece[room:]
            if self._line.write(piece):
                self.overwrites += 1
                self.edited = True
        self._at_margin = self._line.cursor % self._columns == 0

    def _row_in_line(self) -> int:
        return max(0, self._line.cursor - self._at_margin) // self._columns

    def _position(self) -> tuple[int, int]:
        row = self._row_in_line()
        column = min(self._line.cursor - row * self._columns, self._columns - 1)
        return min(self._top + row, self._rows - 1), column

    def _carriage_return(self) -> None:
        line, start = self._line, self._row_in_line() * self._columns
        if start and line.cursor > start + 1 and line.text[self._columns - 1 :].isspace():
            start = 0  # padding by a device that believes the screen is wider
        line.cursor = max(start, line.home)
        self._at_margin = False

    def _line_feed(self) -> None:
        line, next_row = self._line, (self._row_in_line() + 1) * self._columns
        if line.marker_end and not self._is_log(line.text):
            self._release_parked()
            self._parked = line
            self._start_line(self._top + 1)
        elif self._moved_up and line.text[next_row:].strip():
            line.cursor, self._at_margin = next_row, False
        else:
            self._finish_line()

    def _spare_message(self) -> None:
        """A message with no line end must not be lost to edits that are meant for the line above it."""
        if self._is_log(self._line.text):
            self._finish_line()

    def _move_left(self, count: int) -> None:
        self._spare_message()
        if self._parked and self._line.cursor == 0:
            # The pager's erasure, landing on the wrong line because a log message came in between.
            parked, self._parked = self._parked, None
            self._leave_line()
            self._line = parked
            parked.cursor = parked.marker_end
        self._line.move_to(self._line.cursor - count)
        self._at_margin = False

    def _go_to(self, row: int, column: int) -> None:
        row, column = min(max(row, 0), self._rows - 1), min(max(column, 0), self._columns - 1)
        current = self._row_in_line()
        row_in_line = current + row - self._position()[0]
        if 0 <= row_in_line <= max(current, (len(self._line.text) - 1) // self._columns):
            self._moved_up |= row_in_line < current
        else:
            self._leave_line()
            self._top, row_in_line = row, 0
        self._line.move_to(row_in_line * self._columns + column)
        self._at_margin = False

    def _control_sequence(self, action: str, arguments: str) -> None:
        if action == "m" or arguments.strip("0123456789;"):
            return
        first, second, *_ = [int(number or 0) for number in f"{arguments};".split(";")]
        count, line = first or 1, self._line
        row, column = self._position()
        match action:
            case "A" | "F":
                self._go_to(row - count, column if action == "A" else 0)
            case "B" | "e" | "E":
                self._go_to(row + count, 0 if action == "E" else column)
            case "C" | "a":
                self._go_to(row, column + count)
            case "D":
                self._move_left(count)
            case "G" | "`":
                self._go_to(row, count - 1)
            case "d":
                self._go_to(count - 1, column)
            case "H" | "f":
                self._go_to(count - 1, second - 1)
            case "J" if first:
                self._leave_line()
                self._top, self._line.cursor = row, column
            case "J" | "K" | "P" | "X" | "@":
                self._erase(action, first, line.cursor - column)
            case "s":
                self._saved = row, column
            case "u":
                self._go_to(*self._saved)
            case "n" if first in (5, 6):
                self._answer("\x1b[0n" if first == 5 else f"\x1b[{row + 1};{column + 1}R")
            case "c" if not first:
                self._answer(_IDENTITY)
            case "t" if first == 18:
                self._answer(f"\x1b[8;{self._rows};{self._columns}t")

    def _erase(self, action: str, argument: int, row_start: int) -> None:
        if self._line.cursor < len(self._line.text):
            self._spare_message()
            self.overwrites += 1
        self.has_just_erased = action == "K"
        line, count = self._line, min(argument or 1, self._columns)
        row_end = row_start + self._columns
        self.edited = True
        if action == "P":
            line.delete(count)
        elif action == "@":
            line.insert_blanks(count, min(MAX_LINE, max(row_end, len(line.text))))
        elif action == "X":
            line.blank(line.cursor, line.cursor + count)
        elif action == "J" or (argument == 0 and len(line.text) <= row_end):
            line.truncate()
        elif argument <= 2:
            line.blank(row_start if argument else line.cursor, line.cursor + 1 if argument == 1 else row_end)
            line.marker_end = 0

    def _escape(self, name: str) -> None:
        row, column = self._position()
        match name:
            case "7":
                self._saved = row, column
            case "8":
                self._go_to(*self._saved)
            case "D" | "E":
                self._line_feed()
            case "M":
                self._go_to(row - 1, column)
            case "Z":
                self._answer(_IDENTITY)
            case "c":
                self._leave_line()
                self._top = 0

    def _answer(self, text: str) -> None:
        if len(self._answers) < _MAX_ANSWERS:
            self._answers.append(text)

    def _leave_line(self) -> None:
        if self._line.text.strip():
            self._finish_line()
        else:
            self._start_line(self._top)

    def _finish_line(self) -> None:
        text = self._line.text.rstrip(" ")
        if self._parked and text and not self._is_log(text):
            self._release_parked()
        self._finished.append(text + "\n")
        self._start_line(self._top + 1)

    def _release_parked(self) -> None:
        if self._parked and self._parked.text.strip():
            self._finished.append(self._parked.text.rstrip(" ") + "\n")
        self._parked = None

    def _start_line(self, row: int) -> None:
        self._line = Line()
        self._top = min(row, self._rows - 1)
        self._at_margin = self._moved_up = False


def without_deception(text: str) -> str:
    return text if text.isascii() else _DECEPTIVE.sub(lambda found: ascii(found.group())[1:-1], text)


def as_plain_lines(lines: str) -> str | None:
    """Without colour and CR; None if anything else would have to be interpreted."""
    if "\x1b" in lines:
        lines = (COLOUR if "\r\x1b" in lines else _COLOUR_OR_ERASE).sub("", lines)
    if _RETURN_IN_LINE.search(lines):
        return None
    if lines.isascii():
        # bytes.translate is several times faster than a character class, and drops CR in the same pass.
        plain = lines.encode().translate(_CONTROLS_AS_NUL, b"\r").decode()
        return None if "\0" in plain else plain
    plain = lines.replace("\r", "")
    return None if _CONTROL.search(plain) else plain


def _has_overlong_line(lines: str) -> bool:
    start = 0
    while len(lines) - start > MAX_LINE:
        start = lines.rfind("\n", start, start + MAX_LINE + 1) + 1
        if not start:
            return True
    return False
