"""Finds the cells of a table whose column has a secret's name."""

import re
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from math import inf
from typing import NamedTuple

from ntm.masking.delimited import DelimitedTable, delimited_table_under
from ntm.masking.looks import Look, look_of
from ntm.masking.marks import printed_length
from ntm.masking.spans import Span
from ntm.masking.vocabulary import Strength, Vocabulary

_WORD = re.compile(r"[^\s|]+")
_PARTS_CELLS = re.compile(r"[,;|\t]|  ")
_GAP = re.compile(r"\S(?: {2,}|\s*[\t|]\s*)(?=\S)")
_HEADING_WORD = re.compile(r"#|[(\[]?[A-Za-z][A-Za-z()\[\]/_.+#-]*\d?[)\]]?|[/&-]")
_UNDERLINE = re.compile(r"[\s|+]*[-=~_]{2}[-=~_\s|+]*")
_REMARK = re.compile(r"\s*(?:\d+ +)?(?:[A-Z*]+ +)?;;;|\s*[A-Za-z][\w ]*: ")
_TOTAL = re.compile(r"(?i)\s*(?:total|number of)\b")
_NUMBER = re.compile(r"0x[\da-fA-F]{1,8}|\d{1,5}|[\d.:/]*[.:][\d.:/]*|(?:no-|local-as|target:|origin:).*")
_MAX_OTHER_LINES = 2
_SHORTEST_WEAK_CELL = 4


class Column(NamedTuple):
    start: int  # these count the screen's columns
    heading_end: int
    next_start: float
    strength: Strength


class _Stage(Enum):
    NEEDS_UNDERLINE = auto()  # the heading could also be a label with its value
    ROWS = auto()
    BELOW_BLANK = auto()
    OVER = auto()


class _Word(NamedTuple):
    text: str
    span: Span
    column: int


def _words_of(line: str) -> list[_Word]:
    has_shifts = "\t" in line or "\0" in line
    return [
        _Word(word[0], word.span(), printed_length(line[: word.start()]) if has_shifts else word.start())
        for word in _WORD.finditer(line)
    ]


class Table:
    def __init__(self, columns: list[Column], starts: set[int], vocabulary: Vocabulary, *, is_sure: bool) -> None:
        self._columns, self._starts, self._words = columns, starts, vocabulary
        self._stage = _Stage.ROWS if is_sure else _Stage.NEEDS_UNDERLINE
        self._other_lines = 0  # in a row

    @property
    def is_over(self) -> bool:
        return self._stage is _Stage.OVER

    @property
    def likeness(self) -> Hashable:
        return tuple(self._columns), self._stage, self._other_lines

    def next_column(self, after: int) -> int:
        return min((start for start in self._starts if start > after), default=after)

    def note(self, line: str) -> None:
        """Takes each finished line below the heading."""
        if _UNDERLINE.fullmatch(line):
            self._stage = _Stage.ROWS
        elif self._stage is _Stage.NEEDS_UNDERLINE or _TOTAL.match(line):
            self._stage = _Stage.OVER
        elif not line.strip():
            self._stage = _Stage.BELOW_BLANK
        elif self._is_row(line):
            self._stage, self._other_lines = _Stage.ROWS, 0
        elif ";;;" not in line:
            self._other_lines += 1
            if self._stage is _Stage.BELOW_BLANK or self._other_lines > _MAX_OTHER_LINES:
                self._stage = _Stage.OVER

    def cells(self, line: str, *, is_unfinished: bool) -> Iterator[Span]:
        is_one_cell = self._stage is _Stage.ROWS and len(line.split()) == 1 and look_of(line.strip()) > Look.PLAIN
        if self._stage is _Stage.NEEDS_UNDERLINE or not (is_unfinished or is_one_cell or self._is_row(line)):
            return
        words = _words_of(line)
        for column in self._columns:
            inside = _cell(words, column)
            text = line[inside[0].span[0] : inside[-1].span[1]] if inside else ""
            if text and (is_unfinished or self._is_secret(text, column)):
                yield inside[0].span[0], inside[-1].span[1]
        # A long cell may have pushed the others aside.
        first_start = self._columns[0].start
        yield from (word.span for word in words if word.column > first_start and look_of(word.text) is Look.RANDOM)

    def _is_row(self, line: str) -> bool:
        if any((_UNDERLINE.fullmatch(line), _REMARK.match(line), _TOTAL.match(line))):
            return False
        aligned = sum(word.column in self._starts for word in _words_of(line))
        has_gap = bool(_GAP.search(line)) or line.startswith("  ")
        if self._stage is _Stage.BELOW_BLANK:
            return has_gap and aligned > 1
        return has_gap or aligned == len(self._starts)

    def _is_secret(self, text: str, column: Column) -> bool:
        if self._words.is_no_value(text):
            return False
        return column.strength is Strength.STRONG or not (
            len(text) < _SHORTEST_WEAK_CELL or _NUMBER.fullmatch(text.split()[0])
        )


def _end(word: _Word) -> int:
    return word.column + printed_length(word.text)


def _cell(words: list[_Word], column: Column) -> list[_Word]:
    cell: list[_Word] = []
    for word in words:
        if _is_in(word, column) and (not cell or word.column == _end(cell[-1]) + 1):
            cell.append(word)
    return cell


def _is_in(word: _Word, column: Column) -> bool:
    """Values may be centred or set to the right, and so start before their heading."""
    is_under_heading = word.column < column.heading_end and _end(word) > column.start
    return is_under_heading or (column.start <= word.column and _end(word) < column.next_start)


def table_under(line: str, vocabulary: Vocabulary, *, has_true_columns: bool = True) -> Table | DelimitedTable | None:
    """The table that this line heads, if it has a column of secrets."""
    if not _PARTS_CELLS.search(line):
        return None
    if delimited := delimited_table_under(line, vocabulary):
        return delimited
    if not (gaps := len(_GAP.findall(line))):
        return None
    words = _words_of(line)
    if not all(_HEADING_WORD.fullmatch(word.text) for word in words):
        return None
    columns = [column for index in range(len(words)) if (column := _column_at(words, index, vocabulary))]
    if not columns:
        return None
    if not has_true_columns:  # so that whatever looks random in a row counts as pushed aside
        columns.insert(0, Column(0, 0, 0, Strength.NONE))
    firsts = [word for index, word in enumerate(words) if not index or word.column > _end(words[index - 1]) + 1]
    is_capitalised = not any(word.text[0].islower() for word in firsts)
    is_sure = line.isupper() or (gaps > 1 and (is_capitalised or words[0].text == "#"))
    return Table(columns, {word.column for word in firsts}, vocabulary, is_sure=is_sure)


def _column_at(words: list[_Word], index: int, vocabulary: Vocabulary) -> Column | None:
    def adjoins(left: int) -> bool:
        return 0 <= left < len(words) - 1 and words[left + 1].column == _end(words[left]) + 1

    first = last = index
    name = words[index].text.partition("(")[0]
    strength = vocabulary.strength(name)
    if strength and adjoins(index - 1):
        qualified = vocabulary.strength(f"{words[index - 1].text} {name}")
        # Headings in capitals are one word each, and may stand one blank apart.
        first, strength = index if name.isupper() else index - 1, qualified
    if strength is Strength.NONE or (strength is Strength.VAGUE and not vocabulary.has_context(name, "snmp")):
        return None
    if adjoins(index) and vocabulary.is_ending(words[index + 1].text):
        last = index + 1
    elif adjoins(index) and vocabulary.is_setting(words[index + 1].text) and not name.isupper():
        return None
    next_start = words[last + 1].column if last + 1 < len(words) else inf
    return Column(words[first].column, _end(words[last]), next_start, strength)
