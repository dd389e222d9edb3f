"""What the lines above say about the next ones: the headings that still apply, and a table's columns."""

import copy
from collections.abc import Hashable
from dataclasses import dataclass, replace

from ntm.dialects.schema import Mask
from ntm.masking.delimited import DelimitedTable
from ntm.masking.rules import LineRules, MaskRules, compiled
from ntm.masking.spans import Span, merged
from ntm.masking.tables import Table, table_under

_MAX_SECTIONS = 8


@dataclass(slots=True)
class _Section:
    rule: Mask
    indent: int
    lines_left: int

    def is_ended_by(self, line: str) -> bool:
        rule, text = self.rule, line.lstrip()
        if not self.lines_left or (rule.until_blank and not text):
            return True
        if rule.indented and text and _indent(line) + text.startswith(("{", "}")) <= self.indent:
            return True
        return bool(rule.until and compiled(rule.until).search(line))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class Sections:
    def __init__(self, rules: MaskRules) -> None:
        self._rules = rules
        self._open: list[_Section] = []
        self._table: Table | DelimitedTable | None = None

    def __bool__(self) -> bool:
        return bool(self._open or self._table)

    @property
    def likeness(self) -> Hashable:
        """Equal for those that mask the next lines alike."""
        sections = tuple((id(section.rule), section.indent, min(section.lines_left, 2)) for section in self._open)
        return sections, self._table and self._table.likeness

    def copy(self) -> "Sections":
        twin = Sections(self._rules)
        twin._open, twin._table = [replace(section) for section in self._open], copy.copy(self._table)
        return twin

    def with_lost_blanks(self, start: str, rest: str) -> str:
        """The start of a table's row as it was, if it has been cut between two cells; otherwise ""."""
        if not isinstance(self._table, Table):
            return ""
        return start.ljust(self._table.next_column(len(start.rstrip())) - _indent(rest))

    def end(self) -> None:
        self._open, self._table = [], None

    def spans(self, line: str, rules: LineRules, *, is_unfinished: bool = False) -> list[Span]:
        """The secrets of the next line."""
        if not (self._open or self._table):
            return self._rules.spans(line, rules, is_unfinished=is_unfinished)
        under = [section.rule for section in self._open if is_unfinished or not section.is_ended_by(line)]
        spans = self._rules.spans(line, rules, under, is_unfinished=is_unfinished)
        if self._table and not (rules.has_names and table_under(line, self._rules.vocabulary)):
            return merged([*spans, *self._table.cells(line, is_unfinished=is_unfinished)])
        return spans

    def note(self, line: str, rules: LineRules, *, has_true_columns: bool = True) -> None:
        """Takes each finished line, after its spans have been found."""
        if self._open:
            self._open = [section for section in self._open if not section.is_ended_by(line)]
            for section in self._open:
                section.lines_left -= 1
        for rule in rules.headings:
            if compiled(rule.after or "").search(line):
                others = [section for section in self._open if section.rule is not rule]
                self._open = [*others[1 - _MAX_SECTIONS :], _Section(rule, _indent(line), rule.lines)]
        if self._table:
            self._table.note(line)
        if rules.has_names and (table := table_under(line, self._rules.vocabulary, has_true_columns=has_true_columns)):
            self._table = table
        elif self._table and self._table.is_over:
            self._table = None
