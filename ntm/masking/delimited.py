"""Finds the secrets of a table whose cells are parted by a comma, a semicolon or one tab."""

import re
from collections.abc import Hashable, Iterator

from ntm.masking.spans import Span
from ntm.masking.vocabulary import Strength, Vocabulary

_NAME = r'"?[A-Za-z][\w -]{0,30}"?'
_HEADING = re.compile(rf"#? ?{_NAME}([,;\t]){_NAME}(?:\1{_NAME})*")


class DelimitedTable:
    def __init__(self, delimiter: str, columns: list[int], vocabulary: Vocabulary) -> None:
        self._delimiter, self._columns, self._words = delimiter, columns, vocabulary
        self._cell = re.compile(rf'(?:^|{delimiter})(?:"((?:[^"]|"")*)"?|([^{delimiter}]*))')
        self.is_over = False

    @property
    def likeness(self) -> Hashable:
        return self._delimiter, tuple(self._columns)

    def note(self, line: str) -> None:
        self.is_over = self._delimiter not in line

    def cells(self, line: str, *, is_unfinished: bool) -> Iterator[Span]:
        if not (is_unfinished or self._delimiter in line):
            return
        for index, cell in enumerate(self._cell.finditer(line)):
            group = cell.lastindex or 0
            if index in self._columns and not self._words.is_no_value(cell[group]):
                yield cell.span(group)


def delimited_table_under(line: str, vocabulary: Vocabulary) -> DelimitedTable | None:
    if not (heading := _HEADING.fullmatch(line)):
        return None
    names = [name.strip('"# ') for name in line.split(heading[1])]
    columns = [
        index
        for index, name in enumerate(names)
        if vocabulary.strength(name) is Strength.STRONG or vocabulary.has_context(name, "snmp")
    ]
    return DelimitedTable(heading[1], columns, vocabulary) if columns else None
