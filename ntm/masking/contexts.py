"""The sections and the table above a line, under each reading of the lines that messages may have cut."""

from collections.abc import Iterator
from typing import NamedTuple

from ntm.masking.rules import LineRules, MaskRules
from ntm.masking.sections import Sections
from ntm.masking.spans import Span, merged

_MAX_READINGS = 8
_LOST_BLANKS = " " * 40  # a finished line has lost those at its end, and may have had nothing else


class _Cut(NamedTuple):
    """It waits for the rest of its line."""

    above: Sections
    start: str


class Contexts:
    def __init__(self, rules: MaskRules) -> None:
        self._rules = rules
        self._as_shown = Sections(rules)
        self._others: list[Sections] = []
        self._cuts: list[_Cut] = []
        self._last_line = ""  # that was not blank
        self._last_readings: list[_Cut] = []  # what a message would cut, if it came now

    def __bool__(self) -> bool:
        return bool(self._as_shown or self._others or self._cuts)

    def end(self) -> None:
        self._as_shown.end()
        self.forget_cuts()
        self._others = []

    def forget_cuts(self) -> None:
        self._cuts, self._last_line, self._last_readings = [], "", []

    def note_message(self, last_line: str) -> None:
        if self._cuts or not last_line:
            return
        noted = self._last_readings if last_line == self._last_line else []
        readings = noted or [_Cut(Sections(self._rules), last_line)]
        # Or the line was whole, and any blank one after it was the message's own.
        whole = [self._after(cut.above, cut.start) for cut in readings]
        self._cuts = [*readings, *(_Cut(above, "") for above in whole if above)]

    def spans(self, line: str, rules: LineRules, *, is_unfinished: bool = False) -> list[Span]:
        spans = self._as_shown.spans(line, rules, is_unfinished=is_unfinished)
        if not (self._others or self._cuts):
            return spans
        for above in filter(None, [*self._others, *(cut.above for cut in self._cuts)]):
            spans += above.spans(line, rules, is_unfinished=is_unfinished)
        for above, start in self._cuts:
            if above and (before := above.with_lost_blanks(start, line) if start else _LOST_BLANKS):
                found = above.spans(before + line, rules, is_unfinished=is_unfinished)
                spans += [(first - len(before), end - len(before)) for first, end in found if first >= len(before)]
        return merged(spans)

    def note(self, line: str, rules: LineRules) -> None:
        """Takes each finished line that has a rule's word or may be in a section, after its spans have been found."""
        if not self:
            self._last_readings = []
            self._as_shown.note(line, rules)
            return
        rejoined: list[_Cut] = []
        if line:  # a blank one may be a message's own, so the cuts wait on
            uncut = [_Cut(above.copy(), line) for above in (self._as_shown, *self._others)]
            rejoined, self._cuts = list(self._rejoined(line)), []
            self._last_line, self._last_readings = line.rstrip(), [*uncut, *rejoined][:_MAX_READINGS]
        for above in (self._as_shown, *self._others):
            above.note(line, rules)
        self._others += [self._after(above, reading) for above, reading in rejoined]
        if self._others:
            distinct = {above.likeness: above for above in self._others if above}
            distinct.pop(self._as_shown.likeness, None)
            self._others = list(distinct.values())[-_MAX_READINGS:]

    def _rejoined(self, rest: str) -> Iterator[_Cut]:
        for above, start in self._cuts:
            gaps = ("", " ", _LOST_BLANKS) if start else ("", _LOST_BLANKS)
            yield from (_Cut(above, start + gap + rest) for gap in gaps)

    def _after(self, above: Sections, line: str) -> Sections:
        below = above.copy()
        below.note(line, self._rules.rules_for(line), has_true_columns=_LOST_BLANKS not in line)
        return below
